from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from softsvm_lib import solve, solve_path
from softsvm_lib.certificate import certify
from softsvm_lib.solution import Solution

from .oracle import assert_certified, blobs, problems


@settings(max_examples=120)
@given(problems(), st.booleans())
def test_the_path_is_optimal_with_no_help_from_the_solver(problem, weighted):
    X, y = problem
    weight = np.resize([1, 2, 0, 0.5], len(y)) if weighted else None
    path = solve_path(X, y, sample_weight=weight)
    assert (np.diff(path.breakpoints) > 0).all()
    assert {event.C for event in path.events} == set(path.breakpoints)
    for C in (1e-6, 0.03, 1e3, *path.breakpoints[:: len(path.breakpoints) // 2 + 1]):
        here = replace(path.problem, C=C)
        assert_certified(Solution(here, certify(here.dual, path._read(C))), X, y, C, weight)


@given(problems(kinds=("plain", "grid", "repeats")), st.floats(-3, 3))
def test_at_returns_what_solve_returns(problem, power):
    ours, direct = solve_path(*problem).at(10**power), solve(*problem, 10**power)
    assert ours.w == pytest.approx(direct.w, abs=1e-7)
    assert ours.b_interval == pytest.approx(direct.b_interval, abs=1e-7)


def test_breakpoints_are_where_the_solver_sees_a_change():
    X, y = blobs(25, 2)
    path = solve_path(X, y)

    def states(C):
        lam = solve(X, y, C).lam
        return np.select([lam == 0, lam == C], ["zero", "capped"], "free")

    ends = np.r_[path.breakpoints[0] / 9, path.breakpoints, 1e3]
    between = [states(C) for C in np.sqrt(ends[1:] * ends[:-1])]
    seen = [
        (C, row, before[row], after[row])
        for C, before, after in zip(path.breakpoints, between, between[1:])
        for row in np.flatnonzero(before != after)
    ]
    assert seen == path.events and len(seen) > 20


def test_separable_data_reach_the_hard_margin_at_its_largest_multiplier():
    X, y = blobs(30, 2, apart=4)
    path, hard = solve_path(sparse.csr_array(X), y, np.inf), solve(X, y, np.inf)
    assert path.breakpoints[-1] == pytest.approx(hard.lam.max())
    assert path.at(np.inf).w == pytest.approx(hard.w)
    assert path.at(1e9).w == pytest.approx(hard.w)


def test_limits():
    with pytest.raises(ValueError, match="beyond this path"):
        solve_path([[0], [1]], [0, 1], 10).at(11)
    with pytest.raises(ValueError, match="C_max must be"):
        solve_path([[0], [1]], [0, 1], 0)
    with pytest.raises(ValueError, match="limited to 100,000 rows"):
        solve_path(*blobs(100_001, 1))
