"""Numbers beside points, each on whichever side of its point is clear."""

from collections.abc import Iterable, Iterator

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.text import Annotation

from .._core.arrays import Array
from .fonts import type_size
from .style import INK

MOST = 100  # more numbers than this cannot all be clear, and stay at the upper right
# Lengths are in points.
GAPS = (7, 9, 11, 13, 16)  # from a point to the edge of its number; further, and it is not its own
CLEAR = 2  # a number this far from all ink needs no more room
NEAREST = 400  # discs of ink that a number avoids; where more are in reach, no place is clear
DIGIT = np.array([0.64, 0.76])  # in type sizes: the width and height of a digit's ink
TURNS = np.radians(np.arange(45, 405, 15))  # anticlockwise from the upper right, the first choice
SIDES = np.c_[np.cos(TURNS), np.sin(TURNS)]


def number(ax: Axes, rows: Iterable[int], points: Array) -> None:
    """Write each row's number beside its point."""
    labels = [
        ax.annotate(
            str(row),
            point,
            (2 * GAPS[0], GAPS[0]),
            textcoords="offset points",
            ha="center",
            va="center_baseline",
            size=type_size(),
            color=INK,
            zorder=7,
            in_layout=False,
        )
        for row, point in zip(rows, points)
    ]
    if 0 < len(labels) <= MOST:
        ax.add_artist(Placer(ax, labels))


class Placer(Artist):
    """Moves the numbers just before they are drawn, when all lines and the layout are known."""

    def __init__(self, ax: Axes, labels: list[Annotation]) -> None:
        super().__init__()
        self.ax = ax
        self.labels = labels
        self.set_in_layout(False)

    def draw(self, renderer: RendererBase) -> None:
        pixel = 72 / self.ax.figure.dpi
        ink = np.concatenate(list(_ink(self.ax, pixel)))
        for label in self.labels:
            point = self.ax.transData.transform(label.xy) * pixel
            digits = len(label.get_text())
            size = label.get_fontproperties().get_size_in_points()
            around = ink - (*point, 0)
            order = np.hypot(*around.T[:2]).argpartition(min(NEAREST, len(ink) - 1))
            offset = _clearest(size * DIGIT * (digits, 1) / 2, around[order[:NEAREST]])
            label.xyann = tuple(offset)
            across = (np.arange(digits) - (digits - 1) / 2) * size * DIGIT[0]
            centres = point + offset + np.outer(across, (1, 0))
            ink = np.r_[ink, _discs(centres, size / 2)]


def _clearest(half: Array, ink: Array) -> Array:
    """The centre of the nearest clear box of this half size, or else of the least crowded."""
    offsets = np.concatenate([gap * SIDES + half * np.clip(2 * SIDES, -1, 1) for gap in GAPS])
    outside = np.maximum(np.abs(ink[:, :2] - offsets[:, None]) - half, 0)
    clearance = np.linalg.norm(outside, axis=2) - ink[:, 2]
    intrusion = np.maximum(CLEAR - clearance, 0) ** 2
    return offsets[intrusion.sum(axis=1).argmin()]


def _ink(ax: Axes, pixel: float) -> Iterator[Array]:
    """Discs that cover the frame, the markers and the lines, as rows of x, y and radius."""
    strokes = [(patch.get_path(), patch.get_transform()) for patch in (ax.patch, *ax.patches)]
    for line in ax.lines:
        if line.get_marker() != "None":
            centres = line.get_transform().transform(line.get_xydata()) * pixel
            yield _discs(centres, 0.65 * line.get_markersize())  # out to a square's corners
        if line.get_linestyle() != "None":
            strokes.append((line.get_path(), line.get_transform()))
    for lines in ax.collections:
        strokes += [(path, lines.get_transform()) for path in lines.get_paths()]
    width, height = ax.figure.bbox.max  # what lies beyond is cut off
    for path, transform in strokes:
        for corners in path.to_polygons(transform, width, height, closed_only=False):
            yield _discs(_along(np.asarray(corners) * pixel), 0.5)


def _along(corners: Array) -> Array:
    """Places along a broken line, a point apart."""
    reached = np.r_[0, np.linalg.norm(np.diff(corners, axis=0), axis=1).cumsum()]
    stops = np.arange(reached[-1])
    return np.column_stack([np.interp(stops, reached, values) for values in corners.T])


def _discs(centres: Array, radius: float) -> Array:
    return np.c_[centres, np.full(len(centres), radius)]
