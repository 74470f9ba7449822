"""Points, boundaries and margins in the plane."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D

from .._core.arrays import Array, dense
from .._core.cases import IGNORED
from .._core.problem import NOT_HELD, Problem, check
from ..solution import Solution
from .fonts import typeset
from .layout import Entry, add_to_legend
from .numbering import number
from .style import BAND, CLASSES, GREY, INK, axes, key, mark, wrapped

FLAT = 1e-9  # if f varies by less over the view, w is rounding noise and there is no line to draw
WIDEST = 1e6  # in views: with a wider margin, the slacks have no direction worth drawing
FEW_SLACKS = 25  # from this many on they are drawn thin, or they would hide the points
BURYING = 300  # more points than this would bury the boundary and the margins
SLIVER = 3  # a plot more times as long as it is high, or the reverse, gives up its right angles
GRID = 240  # f is sampled this many times each way, at about every second pixel
BOUNDARY = 1.7  # the weight of its line, about twice that of a margin


def plot_points(
    X: Any,
    y: Any,
    ax: Axes | None = None,
    *,
    rows: Sequence[int] = (),
    crossed: Sequence[int] = (),
    legend: bool = True,
) -> Axes:
    """Draw two-feature data, with a colour and a shape for each class.

    :param X: The points, one to a row, with two columns. A DataFrame's columns name the axes.
    :param y: A label for each point, of two kinds.
    :param ax: The axes to draw on; by default, those of a new figure.
    :param rows: A number to write beside each point, in the order of `X`.
    :param crossed: The positions in `X` of points to strike out.
    :param legend: Whether to name the classes under the plot.
    :returns: The axes.

    >>> from softsvm_lib.plots import plot_points
    >>> ax = plot_points([[0, 0], [1, 2], [3, 1]], ["no", "no", "yes"], rows=range(3), crossed=[1])
    >>> [text.get_text() for text in ax.get_legend().get_texts()]
    ['yes (+1)', 'no (−1)']
    """
    problem = check(X, y, 1.0)
    ax, points = _frame(problem, ax, rows)
    mark(ax, points, problem.y)
    ax.plot(*points[list(crossed)].T, "x", color=INK, ms=15, mew=1.3, zorder=6)
    if legend:
        key(ax, problem.classes)
    return ax


def plot_margin(solution: Solution, ax: Axes, color: str = INK, name: str = "") -> Axes:
    """Add a solution's boundary, solid, and its margins, dashed, to a plot of the plane.

    :param solution: A solution with two features, linear or kernel.
    :param ax: The axes to add to. The lines fill their present limits.
    :param color: The colour of the lines. Only in the default colour is the band shaded.
    :param name: What to call the boundary in the legend; by default it has no entry.
    :returns: The axes.

    >>> from softsvm_lib import solve
    >>> from softsvm_lib.plots import RED, plot_margin, plot_points
    >>> X, y = [[0, 0], [1, 2], [3, 1]], [-1, -1, 1]
    >>> ax = plot_margin(solve(X, y, C=10), plot_points(X, y, legend=False), RED, "C = 10")
    >>> [text.get_text() for text in ax.get_legend().get_texts()]
    ['C = 10']
    """
    grid = np.meshgrid(np.linspace(*ax.get_xlim(), GRID), np.linspace(*ax.get_ylim(), GRID))
    f = solution.decision_function(np.dstack(grid).reshape(-1, 2)).reshape(GRID, GRID)
    if color == INK:
        ax.contourf(*grid, f, [-1, 1], colors=BAND, zorder=0)
    if np.ptp(f) <= FLAT:
        return ax
    layer = 5 if len(solution.lam) > BURYING else 2  # over the points, or under them
    ax.contour(*grid, f, [-1, 1], colors=color, linestyles="dashed", linewidths=0.9, zorder=layer)
    ax.contour(*grid, f, [0], colors=color, linewidths=BOUNDARY, zorder=layer)
    if name:
        add_to_legend(ax, [Entry(Line2D([], [], color=color, lw=BOUNDARY), name)])
    return ax


def plot_solution(
    solution: Solution,
    ax: Axes | None = None,
    *,
    numbered: bool = False,
    cases: bool = True,
    legend: bool = True,
    title: str | None = None,
) -> Axes:
    """Draw a two-feature solution, linear or kernel: boundary, margins, slacks and cases.

    A slack is drawn as the path from a point to its own margin. Under a kernel there is no such
    straight path, and the glyph on the point shows the size of its slack.

    :param solution: A solution with two features.
    :param ax: The axes to draw on; by default, those of a new figure.
    :param numbered: Whether to write each point's row number beside it.
    :param cases: Whether a point's fill and glyph show its case. If not, all are drawn alike.
    :param legend: Whether to name the classes and cases under the plot.
    :param title: Plain text to go above the plot; by default, the value of C.
    :returns: The axes.

    >>> from softsvm_lib import solve
    >>> from softsvm_lib.datasets import fifteen_points
    >>> from softsvm_lib.plots import plot_solution
    >>> plot_solution(solve(*fifteen_points(), C=0.5), numbered=True).get_title()
    'C = 0.5'
    """
    problem = solution.problem
    ax, points = _frame(problem, ax, range(len(problem.y)) if numbered else ())
    plot_margin(solution, ax)
    if problem.kernel is None and solution.width < WIDEST * np.ptp(points, axis=0).max():
        rows = np.flatnonzero((solution.slack > 0) & (solution.cases != IGNORED))
        y = problem.y[rows]
        w = solution.w
        ends = points[rows] + np.outer(y * solution.slack[rows], w / (w @ w))
        colours = [CLASSES[sign][0] for sign in y]
        weight = 1.1 if len(rows) < FEW_SLACKS else 0.4
        paths = np.stack([points[rows], ends], axis=1)
        ax.add_collection(LineCollection(list(paths), colors=colours, lw=weight, alpha=0.7))
    used = solution.cases != IGNORED
    mark(ax, points[used], problem.y[used], solution.cases[used] if cases else None)
    ax.plot(*points[~used].T, "+", color=GREY)
    ax.set_title(f"C = {solution.C:g}" if title is None else title, parse_math=False)
    typeset(ax.title)
    if legend:
        key(ax, solution.classes, solution.cases if cases else ())
    return ax


def in_plane(problem: Problem) -> tuple[Array, Array, list[str]]:
    """The points, the corners of a view around them, and the names of the axes."""
    if problem.kernel and problem.kernel.by_rows:
        raise ValueError("a precomputed kernel has no points to draw; plot_staircase needs none")
    if (d := problem.X.shape[1]) != 2:
        raise ValueError(f"this picture needs two features, not {d}; plot_staircase takes any")
    if problem.X.shape[0] == 0:
        raise ValueError(NOT_HELD)
    points = dense(problem.X)
    low, high = points.min(axis=0), points.max(axis=0)
    size = np.where(high > low, high - low, (high - low).max() or 1)
    view = (low + high) / 2 + np.outer([-0.6, 0.6], size)
    return points, view, [str(name) for name in problem.columns or ("feature 1", "feature 2")]


def _frame(problem: Problem, ax: Axes | None, rows: Sequence[int]) -> tuple[Axes, Array]:
    points, view, names = in_plane(problem)
    ax = axes(ax, 4.1)
    ax.set(xlim=view[:, 0], ylim=view[:, 1])
    width, height = view[1] - view[0]
    if 1 / SLIVER < width / height < SLIVER:
        ax.set_aspect("equal")
    alone = ax.get_position(original=True).width > 0.5  # too wide to have a panel beside it
    if problem.columns or alone:
        ax.set_xlabel(wrapped(names[0]), parse_math=False)
        ax.set_ylabel(wrapped(names[1]), parse_math=False)
        typeset(ax.xaxis.label, ax.yaxis.label)
    number(ax, rows, points)
    return ax, points
