"""Memory grows with what a model must hold, and not with pairs × features or pairs × rows."""

import pickle
import tracemalloc

import numpy as np
import pytest
from scipy import sparse
from sklearn.svm import SVC

from softsvm_lib import SoftMarginSVC, solve
from softsvm_lib.estimator import model as model_module
from tools.bench.sets import small_classes, topics

from ..oracle import assert_certified


def peak_megabytes(X, y, kernel):
    SoftMarginSVC(kernel=kernel).fit(X[:99], y[:99] % 3).predict(X[:1])  # loads Numba first
    tracemalloc.start()
    pickle.loads(pickle.dumps(SoftMarginSVC(kernel=kernel).fit(X, y))).predict(X[:1000])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


@pytest.mark.slow
@pytest.mark.parametrize(
    ("data", "kernel"),
    [
        (lambda: topics(100, 20, 100_000), "linear"),
        (lambda: topics(20, 20, 2**20), "linear"),
        (lambda: topics(20, 20, 2**20), "rbf"),
        (lambda: topics(8, 400, 2**22), "linear"),  # too large to be batched
        (lambda: small_classes([300] + [3] * 499), "rbf"),
        (lambda: small_classes([4] * 500), "linear"),
    ],
)
def test_many_classes_fit_pickle_and_predict_in_little_memory(data, kernel):
    assert peak_megabytes(*data(), kernel) < 300


@pytest.mark.slow
def test_empty_columns_cost_no_memory():
    narrow, wide = (peak_megabytes(*topics(20, 20, d), "linear") for d in (2**20, 2**27))
    assert wide < 1.2 * narrow


@pytest.mark.parametrize("kernel", ["linear", "rbf", "poly"])
def test_new_points_may_use_columns_that_training_left_empty(kernel):
    X, y = topics(4, 10, 5000)
    options = dict(C=10, kernel=kernel, gamma=0.7, tol=1e-9, decision_function_shape="ovo")
    ours, peer = (kind(**options).fit(X[:20], y[:20]) for kind in (SoftMarginSVC, SVC))
    for new in X[20:], X[20:].toarray():
        assert ours.decision_function(new) == pytest.approx(
            peer.decision_function(X[20:]), abs=1e-6
        )


def test_a_wide_problem_gets_its_w_in_the_callers_columns():
    X, y = topics(2, 30, 10_000)
    assert_certified(solve(X, y), sparse.csr_array(X), y, 1)


@pytest.mark.parametrize("hold", [sparse.csr_matrix, lambda X: X.toarray()])
def test_a_model_too_large_to_write_out_scores_alike(monkeypatch, hold):
    X, y = topics(500, 1, 300)
    y[y > 40] = 40  # one class too large for a batch, so that its pairs keep a w of their own
    model = SoftMarginSVC(decision_function_shape="ovo").fit(hold(X), y)
    monkeypatch.setattr(model_module, "MOST_DENSE", 0)
    monkeypatch.delattr(model_module, "linear_predictor")  # which would write every w out
    f = model.decision_function(X)
    assert f == pytest.approx(X @ model.coef_.T + model.intercept_, abs=1e-12)
    assert len(model._model.coordinates) >= 40


def test_uneven_classes_are_what_libsvm_finds():
    X, y = small_classes([150, 2, 3, 40, 1, 7, 330])
    options = dict(C=3, kernel="rbf", tol=1e-9, decision_function_shape="ovo")
    ours, peer = (kind(**options).fit(X, y) for kind in (SoftMarginSVC, SVC))
    assert ours.decision_function(X) == pytest.approx(peer.decision_function(X), abs=1e-5)
    assert np.array_equal(ours.support_, peer.support_)
    assert ours.dual_coef_ == pytest.approx(peer.dual_coef_, abs=1e-4)
