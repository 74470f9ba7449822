"""Figures that move, each telling one story. The browser only draws what is solved here."""

from collections.abc import Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from matplotlib.ticker import MaxNLocator

from .._core.arrays import Array
from .._core.cases import CASES, ROUNDING
from .._core.inputs import as_positive
from .._core.problem import check
from ..kernels import RBF
from ..path import solve_path
from ..small import INSEPARABLE
from ..solution import Solution
from ..solving import solve
from .canvas import NUMBERS, Canvas, Explorer, as_shown, rounded
from .hulls import closest_points, least_cap, matching_penalties, reduced_hull
from .outlines import UNITS, levels, outline
from .style import CLASSES

MOST_POINTS = 200  # there are hundreds of frames to solve and store, and every point is drawn
MOST_MOVES = (40, 16)  # of the outlier, across and up: as many frames as fit in 150 KB
CAP_STOPS = 120  # each lowers the cap by about 2%, which looks like smooth motion
PENALTIES = (0.1, 0.3, 1, 3, 10, 30, 100, 300, 1000)
GAMMAS = (0.1, 0.2, 0.5, 1, 2, 5, 10, 20)


class Dial(NamedTuple):
    """A slider, and the place among its stops where it starts."""

    name: str
    stops: Sequence[float]
    start: int


class Scene(NamedTuple):
    """One panel of one frame: its text, a linear f, a path for each layer, and the cases."""

    note: str
    f: list[float] | None = None
    outlines: Sequence[str] = ()
    cases: str | None = None


def explore_outlier(X: Any, y: Any, row: int, C: float = 1.0) -> Explorer:
    """The hard margin beside the soft one, with one point free to be dragged.

    :param X: At most 200 points, with two features.
    :param y: Their labels, of two classes.
    :param row: The position in `X` of the point that moves, on a grid that covers the data.
    :param C: The soft margin's penalty parameter.
    :returns: The figure, which a notebook shows.

    >>> from softsvm_lib.plots import explore_outlier
    >>> explore_outlier([[0, 0], [1, 0], [3, 0]], [-1, -1, 1], row=1)
    Explorer of 3 points with row 1 free to move
    """
    canvas = _canvas(X, y)
    C = as_positive(C, "C")
    if not isinstance(row, int | np.integer) or not 0 <= row < len(canvas.points):
        raise ValueError(f"row must be a whole number from 0 to {len(canvas.points) - 1}")
    dials = []
    places = []
    for k, values in enumerate(canvas.points.T):
        stops = _grid(values, MOST_MOVES[k], values[row])
        dials.append(Dial(canvas.names[k], stops, stops.index(values[row])))
        places.append(rounded((np.array(stops) - canvas.centre[k]) / canvas.size[k]))

    moved = canvas.points.copy()
    frames = []
    for position in product(*(dial.stops for dial in dials)):
        moved[row] = position
        frames.append([_margin(canvas, moved, penalty) for penalty in (np.inf, C)])
    titles = ["Hard margin", f"Soft margin, C = {C:g}"]
    handle = {"row": int(row), "places": places}
    return _explorer(canvas, f"with row {row} free to move", dials, titles, frames, handle=handle)


def explore_hulls(X: Any, y: Any) -> Explorer:
    """The classes' reduced convex hulls, with a slider for the cap μ on a mixture's weights.

    Once they part, it shows their closest points, and the SVM's band at the matching C.

    :param X: At most 200 points, with two features.
    :param y: Their labels, of two classes.
    :returns: The figure, which a notebook shows.

    >>> from softsvm_lib.plots import explore_hulls
    >>> explore_hulls([[0, 0], [2, 1], [1, 0], [3, 1]], [-1, -1, 1, 1])
    Explorer of 4 points and their hulls
    """
    canvas = _canvas(X, y)
    signs = canvas.problem.y
    least = least_cap(signs)
    rising = map(as_shown, np.geomspace(least, 1, CAP_STOPS))
    caps = sorted({cap for cap in rising if cap >= least} | {1.0})
    path = solve_path(X, y, np.inf)
    spots = canvas.place(canvas.points)

    frames = []
    for cap, penalty in zip(caps, matching_penalties(path, caps)):
        hulls = [outline([reduced_hull(spots[signs == sign], cap)]) for sign in CLASSES]
        if penalty == np.inf:
            frames.append([Scene("The hulls meet.", None, hulls)])
            continue
        s = path.at(penalty)
        ends = closest_points(s, canvas.points)
        apart = as_shown(np.hypot(*(ends[0] - ends[1])))
        note = (
            f"The hulls are {apart:g} apart.\nThe band is the SVM's at C = {as_shown(penalty):g}."
        )
        ends = canvas.place(ends)
        frames.append(
            [Scene(note, canvas.score(s), [*hulls, outline([ends]), outline(ends[:, None])])]
        )
    dials = [Dial("cap μ", caps, len(caps) - 1)]
    layers = ["hull plus", "hull minus", "gap", "closest"]
    return _explorer(canvas, "and their hulls", dials, ["Reduced convex hulls"], frames, layers)


def explore_rbf(X: Any, y: Any, fresh: tuple[Any, Any] | None = None) -> Explorer:
    """The RBF kernel's solution, with sliders for C from 0.1 to 1000 and γ from 0.1 to 20.

    :param X: At most 200 points, with two features. The sliders suit features of about unit spread.
    :param y: Their labels, of two classes.
    :param fresh: A second X and y, on which each solution's error rate is shown.
    :returns: The figure, which a notebook shows.

    >>> from softsvm_lib.plots import explore_rbf
    >>> explore_rbf([[0, 0], [1, 1], [0, 1], [1, 0]], [-1, -1, 1, 1])
    Explorer of 4 points for each C and γ
    """
    canvas = _canvas(X, y)
    if fresh is not None and (count := np.shape(fresh[0])[0]) != len(fresh[1]):
        raise ValueError(f"fresh has {count} points and {len(fresh[1])} labels")
    frames = []
    for C, gamma in product(PENALTIES, GAMMAS):
        s = solve(X, y, C, kernel=RBF(gamma=gamma))
        low, boundary, high = levels(canvas, s)
        cases = "".join(str(NUMBERS[case]) for case in s.cases)
        frames.append([Scene(_errors(s, fresh), None, [low + high, boundary], cases)])
    dials = [Dial("C", PENALTIES, PENALTIES.index(3)), Dial("γ", GAMMAS, GAMMAS.index(1))]
    layers = ["band margin", "boundary"]
    key = list(CASES.items())
    return _explorer(canvas, "for each C and γ", dials, ["RBF kernel"], frames, layers, cases=key)


def _canvas(X: Any, y: Any) -> Canvas:
    problem = check(X, y, 1.0)
    if (n := len(problem.y)) > MOST_POINTS:
        raise ValueError(f"this figure takes at most {MOST_POINTS} points, not {n:,}; use a sample")
    return Canvas(problem)


def _explorer(
    canvas: Canvas,
    subject: str,
    dials: list[Dial],
    titles: list[str],
    frames: list[list[Scene]],
    layers: Sequence[str] = (),
    **extras: object,
) -> Explorer:
    """`frames` runs through the dials' stops, the last dial fastest. `layers` are CSS classes."""
    content = {"dials": dials, "titles": titles, "layers": layers, "units": UNITS, "frames": frames}
    return canvas.explorer(content | extras, f"Explorer of {len(canvas.points)} points {subject}")


def _grid(values: Array, most: int, start: float) -> list[float]:
    """Round numbers that span the values in at most this many steps, and `start`."""
    low, high = values.min(), values.max()
    ticks = MaxNLocator(most, steps=[1, 2, 2.5, 5, 10]).tick_values(low, high)
    tidy = (float(f"{tick:.12g}") for tick in ticks)  # 0.6, and not 0.6000000000000001
    return sorted({tick for tick in tidy if low <= tick <= high} | {float(start)})


def _margin(canvas: Canvas, points: Array, C: float) -> Scene:
    try:
        s = solve(points, canvas.problem.y, C)
    except ValueError as error:
        if str(error) != INSEPARABLE:
            raise
        return Scene("No line separates the classes.")
    return Scene(f"width {as_shown(s.width):g}", canvas.score(s))


def _errors(solution: Solution, fresh: tuple[Any, Any] | None) -> str:
    wrong = np.count_nonzero(solution.margins < -ROUNDING)
    note = f"{wrong} of {len(solution.lam)} wrong, {len(solution.support)} support vectors"
    if fresh is None:
        return note
    points, truth = fresh
    rate = np.mean(solution.predict(points) != np.ravel(truth))
    return f"{note}\n{rate:.1%} wrong on fresh points"
