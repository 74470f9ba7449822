import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from scipy.optimize import linprog

from softsvm_lib import solve, solve_path
from softsvm_lib.datasets import banded, fifteen_points, rings
from softsvm_lib.plots import (
    panels,
    plot_curves,
    plot_hulls,
    plot_path,
    plot_solution,
    plot_staircase,
)

from .oracle import blobs

X, y = fifteen_points()


@pytest.fixture(autouse=True)
def no_global_change():
    before = dict(plt.rcParams)
    yield
    plt.close("all")
    assert dict(plt.rcParams) == before


def drawn_points(ax):
    shapes = (line for line in ax.lines if line.get_marker() in ("o", "s"))
    return sorted(map(tuple, np.concatenate([line.get_xydata() for line in shapes]).round(6)))


@pytest.mark.parametrize(("data", "kernel"), [((X, y), None), (rings(), "rbf")])
def test_the_lines_drawn_are_the_levels_of_f(data, kernel):
    s, given = solve(*data, kernel=kernel), plt.figure().add_subplot()
    assert plot_solution(s, given) is given
    assert drawn_points(given) == sorted(map(tuple, data[0]))
    contours = [c for c in given.collections if getattr(c, "filled", True) is False]
    lines = {level: path for c in contours for level, path in zip(c.levels, c.get_paths())}
    assert set(lines) == {-1, 0, 1}
    for level, path in lines.items():
        assert s.decision_function(path.vertices) == pytest.approx(level, abs=0.01)


def test_each_slack_runs_from_its_point_to_its_own_margin():
    s = solve(X, y)
    starts, ends = np.swapaxes(plot_solution(s).collections[-1].get_segments(), 0, 1)
    assert np.array_equal(starts, X[[5, 12, 13, 14]])
    assert s.decision_function(ends) == pytest.approx(y[[5, 12, 13, 14]])


def test_points_lie_on_the_staircase_in_any_dimension():
    s = solve(*blobs(90, 7), sample_weight=np.resize([1, 0, 3], 90))
    margin, share = np.transpose(drawn_points(plot_staircase(s)))
    assert len(margin) == 60 and set(share[margin < 1]) == {1} and set(share[margin > 1]) == {0}


def test_the_path_plot_shows_the_widths():
    C, width = plot_path(solve_path(X, y), 0.1, 10)[1].lines[0].get_data()
    assert width[::20] == pytest.approx([solve(X, y, value).width for value in C[::20]])


def test_names_stay_text():
    frame = pd.DataFrame(X, columns=[r"$\bad{$", "b"])
    ax = plot_solution(solve(frame, np.where(y > 0, r"_$\no{$", "$5")), title=r"$\oops{$")
    ax.figure.canvas.draw()  # would raise on any of these as TeX
    assert ax.get_legend().get_texts()[0].get_text() == r"_$\no{$ (+1)"


@pytest.mark.parametrize("plot", [plot_solution, plot_staircase])
@pytest.mark.parametrize(("points", "C"), [([[1, 1], [1, 1]], 1), ([[0, 5], [1, 5]], np.inf)])
def test_degenerate_solutions_can_be_drawn(plot, points, C):
    assert len(drawn_points(plot(solve(points, [0, 1], C)))) == 2


def test_a_plane_needs_two_features():
    with pytest.raises(ValueError, match="two features, not 3"):
        plot_solution(solve(*blobs(9, 3)))


@pytest.mark.parametrize("cap", [1, 0.3, 1 / 7])
def test_a_reduced_hull_reaches_as_far_as_a_linear_programme(cap):
    for patch, sign in zip(plot_hulls(X, y, cap).patches, (1, -1), strict=True):
        for direction in np.random.default_rng(0).normal(size=(8, 2)):
            heights = X[y == sign] @ direction
            lowest = linprog(heights, A_eq=[np.ones(len(heights))], b_eq=[1], bounds=(0, cap))
            assert (patch.get_xy() @ direction).min() == pytest.approx(lowest.fun)


def test_a_cap_that_leaves_no_mixture_is_refused():
    with pytest.raises(ValueError, match="at least 0.1429"):
        plot_hulls(X, y, 0.14)


def test_banded_points_have_length_1_and_leave_their_band_empty():
    points, signs = banded(200, 3, 0.4)
    assert np.linalg.norm(points, axis=1) == pytest.approx(1)
    assert solve(points, signs, np.inf).width == pytest.approx(0.4)
    with pytest.raises(ValueError, match="width"):
        banded(200, 3, 2.5)


def test_a_short_last_row_of_panels_is_centred():
    left, right, last = (ax.get_position() for ax in panels(3))
    assert left.y0 == right.y0 > last.y1
    assert last.x0 + last.x1 == pytest.approx(left.x0 + right.x1)


def test_no_panels_and_too_many_curves_are_refused():
    with pytest.raises(ValueError, match="at least 1"):
        panels(0)
    with pytest.raises(ValueError, match="at most 4 curves"):
        plot_curves(dict.fromkeys("abcde", ([0], [0])))


def test_ticks_that_the_caller_chose_are_kept():
    ax = plot_curves({"": ([1, 9], [1, 9])}, xscale="log", xticks=[3, 7])
    assert list(ax.get_xticks()) == [3, 7]
