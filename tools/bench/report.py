"""Ratios as tables and as a chart."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

import numpy as np

from .timing import Timing


class Ratio(NamedTuple):
    """The rival's time over ours."""

    title: str
    value: float
    at_least: bool = False  # the rival was cut off

    def __str__(self) -> str:
        digits = 2 if self.value < 1 else 1 if self.value < 10 else 0
        return f"{'> ' if self.at_least else ''}{self.value:,.{digits}f}×"


class Panel(NamedTuple):
    title: str
    rival: str
    ratios: list[Ratio]
    table: str

    def __str__(self) -> str:
        return f"## {self.title}\n\nAgainst {self.rival}. {summary(self.ratios)}\n\n{self.table}"


def summary(ratios: Sequence[Ratio]) -> str:
    least = min(ratios, key=lambda ratio: ratio.value)
    return f"Geometric mean **{_mean(ratios)}**; least {least}."


def _mean(ratios: Sequence[Ratio]) -> Ratio:
    at_least = any(ratio.at_least for ratio in ratios)
    return Ratio("", geometric_mean(ratio.value for ratio in ratios), at_least)


def seconds(timing: Timing) -> str:
    return timing.note or f"{timing.seconds:.2g}"


def table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in (head, ["---"] * len(head), *rows))


def chart(panels: Sequence[Panel], path: Path) -> None:
    """A row of dots for each table, with a stroke at their geometric mean."""
    from softsvm_lib.plots.fonts import TYPE
    from softsvm_lib.plots.style import GREY, INK, RED, axes

    ax = axes(None, height=0.75 * len(panels) + 0.6)
    for row, panel in enumerate(panels):
        values = np.array([ratio.value for ratio in panel.ratios])
        heights = row + np.resize([-0.1, 0, 0.1], len(values))  # so that near values stay apart
        ax.scatter(values, heights, 16, np.where(values < 1, RED, GREY), linewidths=0)
        mean = _mean(panel.ratios)
        ax.vlines(mean.value, row - 0.2, row + 0.2, color=INK, lw=2)
        ax.vlines(1, row - 0.2, row + 0.2, color=GREY, lw=0.8)
        title = f"{panel.title}: {mean}"
        ax.text(0, row - 0.3, title, size=TYPE, transform=ax.get_yaxis_transform())
    ax.set(xscale="log", ylim=(len(panels) - 0.6, -0.6), yticks=[])
    ax.set_xlabel("the rival's time ÷ ours")
    ax.spines["left"].set_visible(False)
    ax.xaxis.set_major_formatter("{x:g}")
    ax.figure.figure.savefig(path, dpi=200)
