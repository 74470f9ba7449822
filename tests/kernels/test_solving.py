import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn.metrics.pairwise import polynomial_kernel, rbf_kernel, sigmoid_kernel
from sklearn.svm import SVC

from softsvm_lib import RBF, NotCertified, Polynomial, solve
from softsvm_lib.kernels import gram

from ..oracle import assert_kernel_certified, blobs, problems


def gaussian(X, gamma):
    return np.exp(-gamma * cdist(X, X, "sqeuclidean"))


@given(problems(), st.sampled_from([1e-6, 0.1, 1, 1e4]), st.sampled_from([0.01, 1]), st.booleans())
def test_every_rbf_answer_is_certified(problem, C, gamma, weighted):
    X, y = problem
    weight = np.resize([1, 2, 0, 0.1], len(y)) if weighted else None
    s = solve(X, y, C, sample_weight=weight, kernel=RBF(gamma))
    assert_kernel_certified(s, gaussian(X, gamma), y, C, weight)


@pytest.mark.parametrize("name", ["rbf", "poly"])
def test_named_callable_and_precomputed_kernels_agree_with_libsvm(name):
    (X, y), new = blobs(900, 4), blobs(50, 4, seed=1)[0]
    weight, gamma = np.resize([1, 1, 0, 2, 1], 900), 0.2
    ours = RBF(gamma) if name == "rbf" else Polynomial(3, gamma, 1)
    K = {"rbf": rbf_kernel, "poly": polynomial_kernel}[name]
    peer = SVC(kernel=name, gamma=gamma, coef0=1, tol=1e-9).fit(X, y, sample_weight=weight)
    for kernel, data, points in (
        (ours, X, new),
        (lambda A, B: K(A, B, gamma=gamma), X, new),
        ("precomputed", K(X, gamma=gamma), K(new, X, gamma=gamma)),
    ):
        s = solve(data, y, sample_weight=weight, kernel=kernel)
        assert_kernel_certified(s, K(X, gamma=gamma), y, 1, weight)
        assert s.decision_function(points) == pytest.approx(peer.decision_function(new), abs=2e-3)
        assert not hasattr(s, "w")


def test_a_kernel_on_which_pairs_crawl_still_certifies():
    X, y = blobs(1000, 2)
    s = solve(X * [1, 100], y, 10, kernel=Polynomial(1))
    assert s.primal == pytest.approx(solve(X * [1, 100], y, 10).primal, rel=1e-8)


def test_a_matrix_of_low_rank_at_a_large_c_takes_a_few_rounds():
    def report(number, gap):
        assert number <= 3  # pairs alone would take hundreds

    X, y = blobs(600, 10, apart=0.5)
    s = solve(X, y, 1e5, kernel=Polynomial(1), progress=report)
    assert s.primal == pytest.approx(solve(X, y, 1e5).primal, rel=2e-8)


def test_hard_margin_under_a_kernel():
    X, y = blobs(60, 2)
    assert_kernel_certified(solve(X, y, np.inf, kernel=RBF(3)), gaussian(X, 3), y, np.inf)
    for data, kernel in ((np.r_[X[:1], X[:1], X[2:]], RBF(3)), (X, Polynomial(1))):
        with pytest.raises(ValueError, match="not separable"):
            solve(data, y, np.inf, kernel=kernel)


def test_a_cache_too_small_for_the_support_changes_nothing(monkeypatch):
    X, y = blobs(1500, 120)
    monkeypatch.setattr(gram, "CACHE_BYTES", 8 * 1500 * 420)
    assert_kernel_certified(solve(X, y, kernel=RBF(0.01)), gaussian(X, 0.01), y, 1)


@pytest.mark.slow
def test_with_most_multipliers_free_the_matrix_is_made_about_once():
    made = []

    class Counted(RBF):
        def against(self, A):
            tile = super().against(A)
            return lambda B: (made.append(len(A) * len(B)), tile(B))[1]

    X, y = blobs(2000, 10)
    s = solve(X, y, 100, kernel=Counted(1))
    reference = SVC(C=100, gamma=1, tol=1e-8).fit(X, y)
    assert sum(made) < 1.5 * len(X) ** 2
    assert s.finished and len(s.support) > 1900
    assert s.decision_function(X + 0.1) == pytest.approx(
        reference.decision_function(X + 0.1), abs=1e-5
    )


def test_memory_is_bounded():
    X, y = blobs(20_000, 3, apart=2)
    solve(X[:9], y[:9], kernel="rbf")  # loads Numba, outside the measurement
    tracemalloc.start()
    s = solve(X, y, kernel="rbf")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert s.gap <= 1e-8 and peak < 100e6  # the whole matrix is 3.2 GB


@pytest.mark.parametrize(
    ("kernel", "cause"),
    [
        (sigmoid_kernel, "not positive semidefinite"),
        (Polynomial(2, 1, -1), "not positive semidefinite"),
        (lambda A, B: A @ (B + 1).T, "not symmetric"),
        (lambda A, B: A @ B.T * np.nan, "NaN"),
        (lambda A, B: (A * B).sum(), "shape"),
        (Polynomial(400, 10), "infinity"),
    ],
)
def test_a_bad_kernel_names_its_fault(kernel, cause):
    with pytest.raises(ValueError, match=cause):
        solve(*blobs(30, 2), kernel=kernel)


@pytest.mark.parametrize("hold", [np.array, sparse.csr_array])
def test_a_hard_margin_with_one_point_in_both_classes_is_refused_before_any_round(hold):
    X, y = blobs(60, 3, apart=20)
    rounds = []
    assert solve(hold(X), y, np.inf, kernel="rbf").gap <= 1e-8
    X[np.argmax(y)] = X[np.argmin(y)]
    with pytest.raises(ValueError, match="not separable, as the same point is in both"):
        solve(hold(X), y, np.inf, kernel="rbf", progress=lambda *round: rounds.append(round))
    assert rounds == []
    without_it = np.arange(60) != np.argmax(y)
    assert solve(hold(X), y, np.inf, kernel="rbf", sample_weight=without_it).gap <= 1e-8


def test_a_hard_margin_too_thin_for_float64_is_given_up_within_a_few_rounds():
    random = np.random.default_rng(0)
    X = random.normal(size=(100, 1))
    y = X[:, 0] + random.normal(size=100) > 0
    rounds = []
    with pytest.raises(ValueError, match="too thin for float64"):
        solve(X, y, np.inf, kernel=RBF(3), progress=lambda *round: rounds.append(round))
    assert len(rounds) <= 5


def test_a_hard_margin_is_found_though_the_tolerance_is_out_of_reach():
    X = np.random.default_rng(0).normal(size=(1500, 2))
    with pytest.raises(NotCertified) as caught:
        solve(X, X[:, 0] > 0, np.inf, kernel=RBF(0.5), tol=1e-20)
    assert caught.value.solution.margins.min() > 0.999
