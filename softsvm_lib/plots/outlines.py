"""Curves on a canvas as short SVG paths, since a figure holds hundreds of them."""

from collections.abc import Iterable

import numpy as np
from contourpy import contour_generator

from .._core.arrays import Array
from ..solution import Solution
from .canvas import Canvas, rounded

UNITS = 1000  # across the view: a path holds whole numbers of them
STRAY = 1.5  # units by which a path may miss its curve, which is about half a pixel
TICKS = np.arange(-520, 521, 10) / UNITS  # where f is sampled, from just outside the view
RIM = -1e9  # a score put round the samples, so that every level closes into loops out of sight


def outline(loops: Iterable[Array]) -> str:
    """Closed curves, each given by its corners on the canvas."""
    path = ""
    for loop in loops:
        # Whole numbers first, so that every machine drops the same corners.
        corners = np.array(rounded(loop * UNITS, 0), dtype=int)
        kept = _simplified(np.r_[corners, corners[:1]])
        steps = " ".join(map(str, np.diff(kept, axis=0).ravel()))
        path += f"M{kept[0, 0]} {kept[0, 1]}l{steps}z"
    return path.replace(" -", "-")


def levels(canvas: Canvas, solution: Solution) -> list[str]:
    """The curves on which f is −1, 0 and 1."""
    grid = np.meshgrid(TICKS, TICKS)
    samples = canvas.centre + canvas.size * np.dstack(grid).reshape(-1, 2)
    f = solution.decision_function(samples).reshape(grid[0].shape)
    f[[0, -1], :] = f[:, [0, -1]] = RIM
    contours = contour_generator(*grid, rounded(f), name="mpl2014")
    return [outline(map(np.asarray, contours.lines(level)[0])) for level in (-1, 0, 1)]


def _simplified(corners: Array) -> Array:
    """Keep both ends. If a corner is far from the chord between them, split there and repeat."""
    offsets = corners - corners[0]
    chord = offsets[-1]
    along = np.clip(offsets @ chord / max(chord @ chord, 1), 0, 1)
    away = ((offsets - along[:, None] * chord) ** 2).sum(axis=1)
    far = away.argmax()
    if away[far] <= STRAY**2:
        return corners[[0, -1]]
    return np.r_[_simplified(corners[: far + 1])[:-1], _simplified(corners[far:])]
