"""Pickles made by earlier releases open whole. `stored/` says how each was made."""

import pickle
from pathlib import Path

import numpy as np
import pytest
from scipy import sparse

RELEASES = {
    version: pickle.loads((Path(__file__).parent / f"stored/{commit}.pickle").read_bytes())
    for version, commit in {"0.1": "0ebc384", "0.2": "57e94ed"}.items()
}

pytestmark = [
    pytest.mark.filterwarnings("ignore:Trying to unpickle estimator"),
    pytest.mark.parametrize("version", RELEASES),
]


def assert_has(thing, facts, tolerance=1e-13):
    for name, then in facts.items():
        now = getattr(thing, name)
        if sparse.issparse(then):
            now, then = now.toarray(), then.toarray()
        if np.asarray(then).dtype.kind == "f":
            np.testing.assert_allclose(now, then, tolerance, tolerance, err_msg=name)
        else:
            assert np.array_equal(now, then), name


@pytest.mark.parametrize("name", RELEASES["0.1"]["solutions"])
def test_solution(name, version):
    stored, X, facts = RELEASES[version]["solutions"][name]
    s, facts = pickle.loads(stored), dict(facts)
    assert s.decision_function(X) == pytest.approx(facts.pop("f"), abs=1e-12)
    assert repr(s) == facts.pop("repr")
    assert_has(s, facts)
    assert s.finished is (None if version == "0.1" else True) and s.repair is None
    if "w" in facts:
        assert np.array(s.exact().w, float) == pytest.approx(s.w, rel=1e-6)


@pytest.mark.parametrize("name", RELEASES["0.1"]["estimators"])
def test_estimator(name, version):
    stored, X, facts = RELEASES[version]["estimators"][name]
    model, facts = pickle.loads(stored), dict(facts)
    f, y, pairs = facts.pop("f"), facts.pop("y"), facts.pop("pairs")
    for each in model, pickle.loads(pickle.dumps(model)):
        assert each.decision_function(X) == pytest.approx(f, abs=1e-12)
        assert np.array_equal(each.predict(X), y)
        assert_has(each, facts)
    estimators = [model] if len(pairs) == 1 else model.one_vs_one_.estimators_
    for estimator, then in zip(estimators, pairs, strict=True):
        s = estimator.solution_
        assert_has(s, then)
        if "w" in then and version == "0.1":  # later estimators leave the other rows out
            assert np.array(s.exact().w, float) == pytest.approx(s.w, rel=1e-6)
    assert list(model.fit(X, np.arange(len(y)) % 2).classes_) == [0, 1]


def test_path(version):
    stored, breakpoints, events, solutions = RELEASES[version]["path"]
    path = pickle.loads(stored)
    assert np.array_equal(path.breakpoints, breakpoints) and path.events == events
    for C, facts in solutions.items():
        assert_has(path.at(C), facts, 1e-8)


def test_exact_solution(version):
    stored, facts = RELEASES[version]["exact"]
    assert {name: getattr(pickle.loads(stored), name) for name in facts} == facts
