"""Checks written from the definitions, sharing no code with the library."""

from fractions import Fraction

import numpy as np
from hypothesis import strategies as st


def signs(labels):
    return np.where(np.asarray(labels) == np.unique(labels)[1], 1, -1)


def assert_feasible(s, y, C, weight):
    assert (s.lam >= 0).all() and (s.lam[weight == 0] == 0).all()
    assert (s.lam[weight > 0] <= C * weight[weight > 0]).all()
    assert abs(s.lam @ y) <= 1e-11 * s.lam.sum()


def assert_certified(s, X, labels, C, weight=None, tol=1e-8):
    """Recompute the certificate from the public answer: in fractions if X is small."""
    y, weight = signs(labels), np.ones(len(labels)) if weight is None else np.asarray(weight)
    assert_feasible(s, y, C, weight)
    w, b, alpha = s.w, s.b, s.lam * y
    if isinstance(X, np.ndarray) and X.size <= 2000:
        exactly = np.vectorize(lambda v: Fraction(float(v)), otypes=[object])
        X, w, alpha, b = exactly(X), exactly(w), exactly(alpha), Fraction(b)
        centred = X - X[0]  # rounding leaves Σλy a hair off zero, which an offset would magnify
    else:
        centred = X
    hinge = np.maximum(1 - y * (X @ w + b), 0).astype(float)[weight > 0]
    assert np.inf > C or hinge.max() == 0
    primal = float(w @ w) / 2 + (C * weight[weight > 0] @ hinge if np.inf > C else 0)
    v = alpha @ centred
    dual = s.lam.sum() - float(v @ v) / 2
    assert abs(primal - dual) <= tol * primal
    assert abs(s.primal - primal) <= tol * primal and abs(s.dual - dual) <= tol * primal


def assert_kernel_certified(s, K, labels, C, weight=None, tol=1e-8):
    y, weight = signs(labels), np.ones(len(labels)) if weight is None else np.asarray(weight)
    assert_feasible(s, y, C, weight)
    scores = K @ (s.lam * y)
    squared, hinge = scores @ (s.lam * y), np.maximum(1 - y * (scores + s.b), 0)
    assert np.inf > C or hinge.max() < 1e-9
    primal = squared / 2 + (C * weight @ hinge if np.inf > C else 0)
    assert abs(primal - (s.lam.sum() - squared / 2)) <= tol * primal


def blobs(n, d, seed=0, apart=1.0):
    random = np.random.default_rng(seed)
    y = np.where(np.arange(n) % 2, 1, -1)
    return random.normal(size=(n, d)) + y[:, None] * apart / np.sqrt(d), y


@st.composite
def problems(draw, kinds=("plain", "grid", "repeats", "unscaled", "far", "dependent", "rare")):
    """(X, y) of one of the kinds that break solvers."""
    random = np.random.default_rng(draw(st.integers(0, 10**6)))
    n, d = draw(st.sampled_from([2, 3, 7, 20, 50])), draw(st.sampled_from([1, 2, 5, 30]))
    kind = draw(st.sampled_from(kinds))
    X = random.normal(size=(n, d))
    if kind == "grid":
        X = random.integers(-1, 2, (n, d)).astype(float)
    if kind == "repeats":
        X = X[random.integers(0, n // 3 + 1, n)]
    if kind == "dependent":
        X = np.c_[X, X[:, :1], np.full(n, 7.0)] * (random.random((n, 1)) < 0.8)
    noise = draw(st.sampled_from([0, 0.5, 100])) * random.normal(size=n)
    y = np.where(X[:, 0] + noise > (1e3 if kind == "rare" else 0), 1, -1)
    y[:2] = 1, -1
    if kind == "unscaled":
        X *= 10 ** random.uniform(-3, 4, d)
    if kind == "far":
        X += 10 ** random.uniform(2, 8, d)
    return X, y
