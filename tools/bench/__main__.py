"""Run the races, print the tables, and write them with a chart."""

import argparse
import os
import platform
from collections.abc import Iterable, Sequence
from importlib.metadata import distributions
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

import numpy as np

from . import cases
from .cases import Case
from .timing import Timing, measure

EXACT_PEERS, ROUGH_PEERS = ("SVC", "intelex"), ("LinearSVC", "ReHLine")


class Race(NamedTuple):
    title: str
    cases: list[Case]
    tol: float
    peers: Sequence[str]


RACES = {
    "linear": Race("Linear, at our default tolerance", cases.LINEAR, 1e-8, EXACT_PEERS),
    "rough": Race("Linear, at tol=1e-4", cases.ROUGH, 1e-4, ROUGH_PEERS),
    "rbf": Race("RBF, at tol=1e-5", cases.RBF, 1e-5, EXACT_PEERS),
    "small": Race("Small problems, at our default tolerance", cases.SMALL, 1e-8, ("SVC",)),
}


def run(race: Race) -> tuple[str, dict[str, float]]:
    """The race's table, and for each case the rival's time over that of our slower interface."""
    rows, ratios = [], {}
    for case in race.cases:
        optimum = measure("solve", case, 1e-8).objective
        ours = [measure(solver, case, race.tol) for solver in ("solve", "fit")]
        peers = rivals = {peer: measure(peer, case) for peer in race.peers}
        if race.peers == ROUGH_PEERS:
            rivals = {p: t for p, t in peers.items() if t.objective <= optimum * (1 + 1e-3)}
            rivals = rivals or {peer: measure(peer, case) for peer in EXACT_PEERS}
        name, rival = min(rivals.items(), key=lambda r: np.nan_to_num(r[1].seconds, nan=np.inf))
        ratios[case.title] = ratio = rival.seconds / max(t.seconds for t in ours)
        verdict = f"{'> ' * bool(rival.note)}{ratio:,.{1 if ratio < 10 else 0}f}×"
        if name not in peers:
            verdict += f" ({name}, {rival.seconds:.2g})"
        cells = [_cell(ours[0], optimum), _cell(ours[1]), f"{ours[0].first:.2g}"]
        rows.append([case.title, *cells, *(_cell(t, optimum) for t in peers.values()), verdict])
    head = ["data", "`solve`", "`fit`", "first call", *race.peers, "ratio"]
    mean, least = geometric_mean(ratios.values()), min(ratios.values())
    summary = f"Geometric mean **{mean:.1f}×**; least {least:.2f}×."
    return f"## {race.title}\n\n{summary}\n\n{_table(head, rows)}", ratios


def _cell(timing: Timing, optimum: float | None = None) -> str:
    if timing.note:
        return timing.note
    if optimum is None:
        return f"{timing.seconds:.2g}"
    excess = timing.objective / optimum - 1
    distance = (
        "<1e-8" if excess < 1e-8 else f"{excess:.0e}".replace("e-0", "e-").replace("e+0", "e")
    )
    return f"{timing.seconds:.2g} ({distance})"


def _table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in (head, ["---"] * len(head), *rows))


def _machine() -> str:
    from threadpoolctl import threadpool_info

    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    cpu = next((s.split(": ")[1] for s in lines if s.startswith("model name")), platform.machine())
    blas = next(pool for pool in threadpool_info() if pool["user_api"] == "blas")
    names = ("numpy", "scipy", "numba", "scikit-learn", "scikit-learn-intelex", "rehline")
    versions = sorted(f"{d.name} {d.version}" for d in distributions() if d.name.lower() in names)
    return (
        f"## The machine\n\n{cpu}, {os.cpu_count()} cores, {platform.system()}; "
        f"{blas['internal_api']} with its {blas.get('architecture')} kernels; "
        f"Python {platform.python_version()}, {', '.join(versions)}.\n"
    )


def _chart(ratios: dict[str, dict[str, float]], path: Path) -> None:
    import matplotlib.pyplot as plt

    from softsvm_lib.plots.style import INK, RED, axes

    heights = [len(race) + 1 for race in ratios.values()]
    figure = plt.figure(figsize=(6.8, 0.21 * sum(heights) + 1.6), layout="constrained")
    grid = figure.subplots(len(ratios), sharex=True, height_ratios=heights, squeeze=False)
    for ax, (title, race) in zip(map(axes, grid[:, 0]), ratios.items()):
        values = np.array(sorted(race.values()))
        colours = [INK if value >= 1 else RED for value in values]
        bars = ax.barh(sorted(race, key=race.__getitem__), values - 1, 0.6, 1, color=colours)
        ax.bar_label(bars, [f"{v:,.{1 if v < 10 else 0}f}×" for v in values], padding=3, size=8)
        ax.axvline(1, color=INK, lw=0.8)
        ax.set(xscale="log", xlim=(0.3, 10_000))
        ax.set_title(title, loc="left", size=10)
    ax.set_xlabel("the rival's time ÷ ours")
    figure.savefig(path, dpi=200)


def main() -> None:
    parts = [*RACES, "others", "waits"]
    parser = argparse.ArgumentParser(prog="make.py bench")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--into", type=Path, default=Path("_build/bench"), help="the output folder")
    chosen = parser.parse_args()

    sections, ratios = [], {}
    for name in (name for name in RACES if name in chosen.only):
        table, ratios[RACES[name].title] = run(RACES[name])
        sections.append(table)
    from .others import others, waits  # late, so that the timed processes start without it

    for title, work in (("Prediction, the path and size", others), ("Waiting times", waits)):
        if work.__name__ in chosen.only:
            print(title, flush=True)
            sections.append(f"## {title}\n\n{_table(['what', 'result'], work())}")
    print(text := "\n".join([*sections, _machine()]))
    chosen.into.mkdir(parents=True, exist_ok=True)
    (chosen.into / "results.md").write_text(text, encoding="utf-8")
    if ratios:
        _chart(ratios, chosen.into / "chart.png")
    print(f"Written to {chosen.into}")


if __name__ == "__main__":
    main()
