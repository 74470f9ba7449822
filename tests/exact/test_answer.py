import pickle
import re
from fractions import Fraction
from time import process_time

import numpy as np
import pandas as pd
import pytest
import sympy
from scipy import sparse
from scipy.optimize import linprog

from softsvm_lib import Polynomial, solve
from softsvm_lib.exact import exact as in_fractions

from ..awkward import awkward
from ..oracle import blobs

SQUARE = [[0, 0], [0, 1], [2, 0], [2, 1]], [-1, -1, 1, 1]
XOR = [[-1, -1], [-1, 1], [1, -1], [1, 1]], [-1, 1, 1, -1]

as_printed = np.vectorize(lambda value: Fraction(str(value)), otypes=[object])


def margins_if_optimal(exact, K, y, caps):
    """The KKT conditions in plain fractions. Returns each yᵢf(xᵢ)."""
    lam = np.array(exact.lam)
    assert lam @ y == 0 and (lam >= 0).all() and (lam <= caps).all()
    scores = K @ (lam * y)
    margins = y * (scores + exact.b)
    assert (margins[lam > 0] <= 1).all() and (margins[lam < caps] >= 1).all()
    assert exact.primal == exact.dual == lam.sum() - scores @ (lam * y) / 2
    return margins


def spread_of_optima(K, y, caps, lam):
    """How far apart a linear program can put two λ with the same scores and the same dual."""
    A = np.r_[K * y, [y], [np.ones(len(y))]].astype(float)
    problem = dict(A_eq=A, b_eq=A @ np.array(lam, float), bounds=[(0, float(c)) for c in caps])
    direction = np.random.default_rng(0).normal(size=len(y))
    return -linprog(direction, **problem).fun - linprog(-direction, **problem).fun


def test_long_decimals():
    assert solve([[1700000000.1], [1700000000.3]], [0, 1], np.inf).exact().w == (10,)


@pytest.mark.parametrize("hold", [np.asarray, pd.DataFrame, sparse.csr_array])
def test_a_float32_tenth_is_a_tenth(hold):
    assert solve(hold(np.float32([[0], [0.1]])), [0, 1], np.inf).exact().w == (20,)


def test_float32_weights():
    exact = solve([[0], [1]], [0, 1], sample_weight=np.float32([0.1, 0.3])).exact()
    assert exact.lam == (Fraction(1, 10),) * 2


def test_the_corners_of_a_square_share_the_load_as_in_the_solution():
    s = solve(*SQUARE)
    assert np.array(s.exact().lam, float) == pytest.approx(s.lam)
    even = in_fractions(s.problem, np.full(4, 0.25))
    assert "λ = (1/4, 1/4, 1/4, 1/4), one of many" in repr(even)


@pytest.mark.parametrize("seeds", [range(25), pytest.param(range(25, 250), marks=pytest.mark.slow)])
@pytest.mark.parametrize("degree", [None, 2])
def test_cases_are_kept_and_uniqueness_is_told_rightly(degree, seeds):
    told = set()
    for seed in seeds:
        X, y, _ = awkward("grid", seed, rows=(4, 9, 16), features=(1, 2, 3))
        weight = np.resize([1, 0.5, 3] if seed % 3 == 0 else [1], len(y))
        C = [0.1, 0.5, 1, 10][seed % 4]
        s = solve(X, y, C, sample_weight=weight, kernel=degree and Polynomial(degree, 0.5, 1))
        exact, K, caps = s.exact(), as_printed(X @ X.T), as_printed(C) * as_printed(weight)
        K = (K / 2 + 1) ** degree if degree else K
        margins, lam = margins_if_optimal(exact, K, y, caps), np.array(exact.lam)
        cases = np.select(
            [lam == 0, lam < caps, margins == 1, margins > 0, margins == 0],
            ["safe", "free on margin", "capped on margin", "inside margin", "on boundary"],
            "misclassified",
        )
        assert list(cases) == list(s.cases)
        assert lam.astype(float) == pytest.approx(s.lam, abs=1e-6 * C)
        assert exact.unique == (spread_of_optima(K, y, caps, lam) < 1e-7)
        told.add(exact.unique)
    assert told == {True, False}


def test_lam_is_not_unique_when_another_choice_needs_a_row_that_is_at_zero():
    answer = in_fractions(solve(*SQUARE).problem, np.array([0, 0.5, 0, 0.5]))
    assert answer.lam == (0, 0.5, 0, 0.5) and answer.unique is False


@pytest.mark.parametrize("tol", [1e-8, 0.3])
@pytest.mark.parametrize("kind", ["plain", "two scales", "near duplicates", "compositions", "far"])
def test_full_precision_data_and_loose_solutions(kind, tol):
    for seed in range(3):
        X, y, weight = awkward(kind, seed, rows=(9, 20))
        exact, X = solve(X, y, sample_weight=weight, tol=tol).exact(), as_printed(X)
        margins_if_optimal(exact, X @ X.T, y, as_printed(weight))
        assert exact.w == tuple((np.array(exact.lam) * y) @ X)


def test_xor_has_an_answer_key():
    exact = solve(*XOR, np.inf, kernel=Polynomial(degree=2, coef0=1)).exact()
    assert repr(exact) == "b = 0\nλ = (1/8, 1/8, 1/8, 1/8)\nprimal = dual = 1/4"
    assert exact.w is None and exact.unique


def test_a_polynomial_kernel_on_three_features():
    X, y = blobs(12, 3)
    exact, X = solve(X, y, kernel=Polynomial(3, 1 / 3, 0.1)).exact(), as_printed(X)
    margins_if_optimal(exact, (X @ X.T / 3 + Fraction(1, 10)) ** 3, y, 1)


def test_a_kernel_that_may_be_indefinite_has_no_proof():
    with pytest.raises(ValueError, match="coef0 ≥ 0"):
        solve(np.eye(2), [0, 1], kernel=Polynomial(2, 1, -0.1)).exact()


def test_latex():
    assert sympy.latex(solve([[1], [-1]], [-1, 1], C=0.1).exact()) == (
        r"\begin{aligned} w &= \left(-\frac{1}{5}\right) \\ "
        r"b &= 0,\text{ or any in }\left[-\frac{4}{5}, \frac{4}{5}\right] \\ "
        r"\lambda &= \left(\frac{1}{10}, \frac{1}{10}\right) \\ "
        r"\text{primal} = \text{dual} &= \frac{9}{50} \end{aligned}"
    )
    assert r"\text{ one of many}" in sympy.latex(solve(*SQUARE).exact())


def test_fractions_of_any_length_print():
    X, y = blobs(16, 16)
    X[range(16), range(16)] *= 1e-300
    exact = solve(X, y, np.inf).exact()
    for text in (repr(exact), sympy.latex(exact)):
        assert re.search(r"\D\d{4301}", text)


def test_a_pickle_with_no_word_on_uniqueness_claims_none():
    exact = solve(*SQUARE).exact()
    del exact.__dict__["unique"]
    assert pickle.loads(pickle.dumps(exact)).unique is None


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["normal", "float32", "twice", "no signal"])
@pytest.mark.parametrize("shape", [(1000, 50), (50, 1000)])
def test_the_stated_limit_takes_under_ten_seconds(shape, kind):
    X, y = blobs(*shape)
    if kind == "float32":
        X = X.astype("f4")
    if kind == "twice":
        X[len(X) // 2 + 1 :], y[len(X) // 2 + 1 :] = X[1 : len(X) // 2], y[1 : len(X) // 2]
    if kind == "no signal":
        y = np.random.default_rng(1).random(len(y)) < 0.15
    s, start = solve(X, y), process_time()
    exact = s.exact()
    assert process_time() - start < 10
    assert exact.gap == 0 and list(np.flatnonzero(exact.lam)) == list(s.support)
    assert np.array(exact.w, float) == pytest.approx(s.w, abs=1e-5)


@pytest.mark.parametrize("shape", [(1001, 1), (2, 1001), (51, 51)])
def test_a_shape_past_the_limit_is_refused(shape):
    with pytest.raises(ValueError, match="limited to 1000 rows by 50 features"):
        solve(*blobs(*shape)).exact()


def test_fractions_too_long_to_work_with_are_refused_at_once():
    X, y = blobs(50, 60)
    X[0, 0] = 1e-300
    s, start = solve(X, y), process_time()
    with pytest.raises(ValueError, match="would take too long"):
        s.exact()
    assert process_time() - start < 1
