"""One visual language. Class is colour and shape; case is fill and glyph."""

import textwrap
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.transforms import ScaledTranslation

from .._core.arrays import Array
from .._core.cases import CASES
from .fonts import type_size, typeset
from .layout import Entry, add_to_legend, new_figure
from .ticks import space_ticks

# The class colours are Okabe and Ito's, which stay apart under the common kinds of colour blindness
BLUE = "#0072B2"
GREEN = "#009E73"
RED = "#CC3311"
PURPLE = "#8E4A9E"
INK = "#22262B"
GREY = "#7A828A"
BAND = "#F1EDE4"
CLASSES = {1: (BLUE, "o"), -1: (GREEN, "s")}
# The fill shows λ: empty at 0, half when free, full at C. The glyph shows how large ξ is.
MARKS = {
    "safe": ("none", ""),
    "free on margin": ("bottom", ""),
    "capped on margin": ("full", ""),
    "inside margin": ("full", "."),
    "on boundary": ("full", "_"),
    "misclassified": ("full", "x"),
}
# For curves that are not classes: each differs in dash as well as colour.
CURVES = [(INK, "-"), (RED, "--"), (PURPLE, "-."), (GREY, ":")]
BATCH = 5  # points of one kind that are drawn before the next kind has its turn
MOST_BATCHES = 20  # more would only slow the drawing
LONGEST = 30  # characters in a line of a name from the data; more would not fit beside an axis


def axes(ax: Axes | None, height: float = 3.1) -> Axes:
    """The caller's axes or new ones, with a quiet frame. No global setting is touched."""
    ax = ax or new_figure(height).add_subplot()
    ax.spines[["top", "right"]].set_visible(False)
    ax.spines[["left", "bottom"]].set_color(GREY)
    ax.tick_params(which="both", color=GREY, labelsize=type_size(), pad=0.4 * type_size())
    space_ticks(ax)
    typeset(ax.xaxis.label, ax.yaxis.label, ax.xaxis.offsetText, ax.yaxis.offsetText)
    return ax


def mark(ax: Axes, at: Array, y: Array, cases: Array | None = None, *, apart: bool = False) -> None:
    """Draw points at two coordinates each. Without cases, all are filled.

    `apart` is for the staircase: it moves the classes to opposite sides of it, by half a marker.
    """
    # Markers shrink in a crowd, and in a narrow panel.
    size = float(np.clip(45 / len(y) ** 0.5 + 1.5, 5 if apart else 4, 9.5))
    size *= min(ax.get_position(original=True).width + 0.4, 1)
    cases = np.full(len(y), "capped on margin") if cases is None else cases
    for case, sign, rows in _in_turns(y, cases):
        across = np.array((1, 0) if case == "free on margin" else (0, 1))
        right, up = sign * across * (size / 2 + 1) / 72 if apart else (0, 0)
        moved = ax.transData + ScaledTranslation(right, up, ax.figure.dpi_scale_trans)
        for layer in _layers(*CLASSES[sign], *MARKS[case], size):
            (line,) = ax.plot(*at[rows].T, **layer, zorder=4)
            line.set_transform(moved)  # only now, so that the limits have taken the points in


def key(ax: Axes, classes: Sequence[Any] | Array, cases: Sequence[str] | Array = ()) -> None:
    """A legend for the two classes and for the cases that occur."""
    entries = [
        _entry(wrapped(name), _layers(*look, "full", "", 9))
        for look, name in zip(CLASSES.values(), class_names(classes))
    ]
    for case, look in MARKS.items():
        if case in cases:
            entries.append(_entry(f"{case}\n{CASES[case]}", _layers(GREY, "o", *look, 11)))
    add_to_legend(ax, entries, shared=True)


def wrapped(name: str) -> str:
    return textwrap.fill(name, LONGEST)


def class_names(classes: Sequence[Any] | Array) -> list[str]:
    """For class +1, then class −1."""
    if list(classes) == [-1, 1]:
        return ["y = +1", "y = −1"]
    return [f"{classes[1]} (+1)", f"{classes[0]} (−1)"]


def _in_turns(y: Array, cases: Array) -> Iterator[tuple[str, int, Array]]:
    """The rows of each case and class, a few at a time, so that no kind buries another."""
    kinds = {
        (case, sign): np.flatnonzero((cases == case) & (y == sign))
        for case in MARKS
        for sign in CLASSES
    }
    turns = min(max(map(len, kinds.values())) // BATCH + 1, MOST_BATCHES)
    for turn in reversed(range(turns)):  # a rare kind has only the low turns, and ends on top
        for (case, sign), rows in kinds.items():
            if turn < len(rows):
                yield case, sign, rows[turn::turns]


def _entry(name: str, layers: list[dict[str, Any]]) -> Entry:
    return Entry(tuple(Line2D([], [], **layer) for layer in layers), name)


def _layers(colour: str, shape: str, fill: str, glyph: str, size: float) -> list[dict[str, Any]]:
    """A marker, and the glyph on it if it has one."""
    pen = dict(ls="", mew=size / 7)
    face = "white" if fill == "none" else colour
    part = "bottom" if fill == "bottom" else "full"
    outer = size * (0.9 if shape == "s" else 1)
    inner = size * (0.4 if glyph == "." else 0.55)
    marker = dict(pen, marker=shape, ms=outer, mec=colour, mfc=face, mfcalt="white", fillstyle=part)
    return [marker, dict(pen, marker=glyph, ms=inner, color="white")] if glyph else [marker]
