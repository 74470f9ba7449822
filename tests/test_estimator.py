import pickle

import numpy as np
import pytest
from sklearn.calibration import CalibratedClassifierCV
from sklearn.datasets import load_wine
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, scale
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import parametrize_with_checks

from softsvm_lib import SoftMarginSVC

RAW, LABELS = load_wine(return_X_y=True)
X, NAMES = scale(RAW), np.array(["barolo", "grignolino", "barbera"])[LABELS]


@parametrize_with_checks([SoftMarginSVC(), SoftMarginSVC(kernel="rbf")])
def test_scikit_learn_checks(estimator, check, monkeypatch):
    monkeypatch.setenv("SCIPY_ARRAY_API", "1")  # or one check skips itself
    check(estimator)


@pytest.mark.parametrize("y", [NAMES, LABELS == 1, np.where(X[:, 0] > 1, 3, LABELS)])
@pytest.mark.parametrize("kernel", ["linear", "rbf", "poly", "precomputed"])
@pytest.mark.parametrize("class_weight", [None, "balanced"])
def test_attributes_mean_what_they_do_in_svc(y, kernel, class_weight):
    data = X @ X.T if kernel == "precomputed" else X
    options = dict(C=0.3, kernel=kernel, class_weight=class_weight, coef0=1)
    ours = SoftMarginSVC(**options).fit(data, y)
    peer = SVC(**options, tol=1e-10, break_ties=True).fit(data, y)
    for name in ("classes_", "support_", "n_support_", "support_vectors_"):
        assert np.array_equal(getattr(ours, name), getattr(peer, name)), name
    for name in ("dual_coef_", "intercept_", *["coef_"] * (kernel == "linear")):
        assert getattr(ours, name) == pytest.approx(getattr(peer, name), abs=1e-4), name
    assert ours.decision_function(data) == pytest.approx(peer.decision_function(data), abs=1e-4)
    assert np.array_equal(ours.predict(data), peer.predict(data))
    assert hasattr(ours, "coef_") == (kernel == "linear")
    assert hasattr(ours, "solution_") == (len(ours.classes_) == 2)


@pytest.mark.parametrize("kernel", ["linear", "precomputed"])
def test_a_class_of_weight_zero_is_as_if_absent(kernel):
    kept, data = LABELS != 1, X @ X.T if kernel == "precomputed" else X
    ours = SoftMarginSVC(kernel=kernel).fit(data, LABELS, sample_weight=kept)
    without = SoftMarginSVC().fit(X[kept], LABELS[kept])
    assert ours.decision_function(data) == pytest.approx(without.decision_function(X), abs=1e-6)
    assert np.array_equal(ours.support_, np.flatnonzero(kept)[without.support_])


def test_works_inside_scikit_learn():
    pipeline = make_pipeline(StandardScaler(), SoftMarginSVC())
    search = GridSearchCV(pipeline, {"softmarginsvc__C": [1e-5, 1]}, n_jobs=2).fit(RAW, NAMES)
    assert search.best_params_ == {"softmarginsvc__C": 1} and search.best_score_ > 0.95
    assert np.array_equal(pickle.loads(pickle.dumps(search)).predict(RAW), search.predict(RAW))
    chances = CalibratedClassifierCV(pipeline).fit(RAW, LABELS).predict_proba(RAW)
    assert (chances.argmax(axis=1) == LABELS).mean() > 0.95
    assert cross_val_score(SoftMarginSVC(kernel="precomputed"), X @ X.T, NAMES).mean() > 0.9
