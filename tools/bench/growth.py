"""Jobs whose cost can outgrow the problem: many classes, wide data, and LIBSVM's usual grid."""

import pickle
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from .report import Panel, Ratio, summary, table
from .sets import available, data
from .timing import Timing, best_of, estimator, measure

MANY = {
    "100 sparse classes": "linear",
    "20 hashed classes": "linear",
    "500 uneven classes": "rbf",
    "500 tiny classes": "rbf",
}
PREDICTED = 1000  # rows
GRID = list(product(range(-5, 16, 2), range(-15, 4, 2)))  # the powers of two of C and of γ
GRID_SETS = ("sonar", "vehicle4", "svmguide1", "magic", "a9a")
GRID_ROWS = 2500
CELL_BUDGET = 0.03  # seconds of calls, of which the best counts


class ManyTrial:
    def __init__(self, name: str) -> None:
        self.kernel = MANY[name]
        self.X, self.y = data(name)

    def load(self, solver: str) -> Callable[[], object]:
        return partial(estimator(solver)(kernel=self.kernel).fit, self.X, self.y)

    def results(self, model: Any) -> tuple[float, ...]:
        """The times to pickle and load, to predict many rows and one; and the peak memory."""
        pickling = best_of(lambda: pickle.loads(pickle.dumps(model)), 0.5)
        many, one = (partial(model.predict, self.X[:rows]) for rows in (PREDICTED, 1))
        return pickling, best_of(many, 0.5), best_of(one, 0.5), _peak_megabytes()


class CornerTrial:
    """The grid's last cell, where nearly every multiplier is free."""

    def __init__(self, name: str, raw: bool) -> None:
        self.X, self.y = data(name, raw=raw, dense_rows=GRID_ROWS)

    def load(self, solver: str) -> Callable[[], object]:
        return _fit_at(GRID[-1], solver, self.X, self.y)

    def results(self, model: Any) -> tuple[float, ...]:
        return (_peak_megabytes(),)


def panels() -> Iterator[Panel]:
    yield _many_classes()
    yield _grid()


def _many_classes() -> Panel:
    ratios, rows = [], []
    for name, kernel in MANY.items():
        title = f"{name}, {kernel}"
        ours, svc = (measure(title, solver, partial(ManyTrial, name)) for solver in ("fit", "SVC"))
        times = [(timing.seconds, *timing.results[:3]) for timing in (ours, svc)]
        ratios.append(Ratio(title, sum(times[1]) / sum(times[0])))
        cells = [f"{own:.2g} / {theirs:.2g}" for own, theirs in zip(*times)]
        rows.append([title, *cells, str(ratios[-1]), _peaks(ours, svc)])
    head = ["ours / SVC", "fit", "pickle", f"{PREDICTED:,} rows", "one row", "ratio", "peak MB"]
    return Panel("Many classes: fit, pickle and predict", "SVC", ratios, table(head, rows))


def _grid() -> Panel:
    ratios, rows = [], []
    for name, raw in product(filter(available, GRID_SETS), (True, False)):
        title = f"{name}, {'raw' if raw else 'standardised'}"
        ours, svc = (measure(title, s, partial(CornerTrial, name, raw)) for s in ("fit", "SVC"))
        corner = f"{ours.seconds:.2g} / {svc.seconds:.2g}"
        cells = list(cells_of(*data(name, raw=raw, dense_rows=GRID_ROWS)))
        ratios += cells
        least = min(cells, key=lambda cell: cell.value)
        rows.append([title, summary(cells), least.title, corner, _peaks(ours, svc)])
    head = ["data", "ratios of its cells", "least at", "last cell, ours / SVC", "its peak MB"]
    return Panel("RBF on LIBSVM's usual grid", "SVC", ratios, table(head, rows))


def cells_of(X: np.ndarray, y: np.ndarray) -> Iterator[Ratio]:
    for C, gamma in GRID:
        ours, svc = (best_of(_fit_at((C, gamma), s, X, y), CELL_BUDGET) for s in ("fit", "SVC"))
        yield Ratio(f"C = 2<sup>{C}</sup>, γ = 2<sup>{gamma}</sup>", svc / ours)


def _fit_at(cell: tuple[int, int], solver: str, X: Any, y: Any) -> Callable[[], object]:
    C, gamma = cell
    return partial(estimator(solver)(kernel="rbf", C=2.0**C, gamma=2.0**gamma).fit, X, y)


def _peaks(ours: Timing, svc: Timing) -> str:
    return f"{ours.results[-1]:.0f} / {svc.results[-1]:.0f}"


def _peak_megabytes() -> float:
    """Of the whole process, where Linux tells it."""
    status = Path("/proc/self/status")
    if not status.exists():
        return np.nan
    return float(status.read_text().split("VmHWM:")[1].split()[0]) * 1024 / 1e6
