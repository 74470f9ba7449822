"""The linear system behind a Newton step and behind the exact finish.

With the free rows X fixed, the KKT conditions are linear. Given what each of them lacks,

    Δw − XᵀΔα = g        the shortfall in (2)
    −Σ Δαᵢ = s           the excess in (3)
    XΔw + Δb + Δα/σ = e  the distance of each free point from its margin

The last term keeps the system regular when rows repeat. It is solved in the smaller of its
two sizes, the features or the free rows. When both are large and a rough answer will do,
conjugate gradients take over.
"""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from scipy.linalg import lapack

from ..inputs import Array, Matrix, dense, inner, squared_norms

Step: TypeAlias = Callable[[Array, float, Any], tuple[Array, float, Any]]  # e and Δα may be None


def too_large(X: Matrix) -> bool:
    """Whether conjugate gradients beat a factorisation."""
    return bool(min(X.shape) > (3000 if isinstance(X, np.ndarray) else 400))


def factorise(X: Matrix, sigma: float, *, rough: bool = False) -> Step:
    """A function from (g, s, e) to (Δw, Δb, Δα). With e = None it takes e = 0 and skips Δα."""
    m, d = X.shape
    if rough and too_large(X):
        return _by_features(X, sigma, _conjugate_gradients(X, sigma))
    if m >= d or d <= 32:
        return _by_features(X, sigma, _cholesky(X, sigma))
    if m == 0:
        return lambda g, s, e: (g, s / sigma, None)
    K = inner(X, X)
    if sigma * K.max() > 1e12 and m * d < 10**7:
        return _in_span(dense(X), sigma)
    solve = by_rows(K, sigma)

    def step(g: Array, s: float, e: Array | None) -> tuple[Array, float, Array]:
        d_alpha, db = solve(s, -(X @ g) if e is None else e - X @ g)
        return g + d_alpha @ X, db, d_alpha

    return step


def by_rows(K: Array, sigma: float) -> Callable[[float, Array], tuple[Array, float]]:
    """A function from (s, e) to (Δα, Δb) that needs only inner products. Overwrites K."""
    m = len(K)
    K.flat[:: m + 1] += 1 / sigma + 1e-15 * m * K.diagonal()
    R = np.linalg.cholesky(K).T
    ones = lapack.dpotrs(R, np.ones(m))[0]

    def solve(s: float, e: Array) -> tuple[Array, float]:
        d_alpha = lapack.dpotrs(R, e)[0]
        db = (d_alpha.sum() + s) / ones.sum()
        return d_alpha - db * ones, db

    return solve


def features(K: Array) -> Array:
    """Rows whose inner products are K, with as few columns as its rank allows."""
    L, order, rank, _ = lapack.dpstrf(K, lower=True)
    return np.tril(L[:, : max(rank, 1)])[np.argsort(order)]


def _by_features(X: Matrix, sigma: float, solve: Callable[[Array], Array]) -> Step:
    def step(g: Array, s: float, e: Array | None) -> tuple[Array, float, Array | None]:
        right = np.empty(len(g) + 1)
        right[:-1], right[-1] = g, s
        right /= sigma
        if e is not None:
            right[:-1] += e @ X
            right[-1] += e.sum()
        both = solve(right)
        dw, db = both[:-1], both[-1]
        return dw, db, None if e is None else sigma * (e - X @ dw - db)

    return step


def _in_span(X: Array, sigma: float) -> Step:
    """For few rows whose inner products would lose the small columns: rotate onto their span."""
    Q, R = np.linalg.qr(X.T)
    within = _by_features(R.T, sigma, _cholesky(R.T, sigma))

    def step(g: Array, s: float, e: Array | None) -> tuple[Array, float, Array | None]:
        dw, db, d_alpha = within(g @ Q, s, e)
        across = g - Q @ (g @ Q)  # and once more below, for what cancellation leaves
        return across + Q @ (dw - across @ Q), db, d_alpha

    return step


def _cholesky(X: Matrix, sigma: float) -> Callable[[Array], Array]:
    """Inverts H = [X 1]ᵀ[X 1] + diag(1/σ, …, 1/σ, 0)."""
    m, d = X.shape
    H = np.empty((d + 1, d + 1))
    Xt = X.T
    H[:d, :d] = inner(Xt, Xt)
    H[d, :d] = H[:d, d] = np.ones(m) @ X
    H.flat[:: d + 2] += 1 / sigma
    H[d, d] = max(m, 1)  # with no free row, b has no curvature: the line search sets its step
    if sigma * H.max() < 1e13:
        R = np.linalg.cholesky(H).T
    else:  # 1/σ is lost beside XᵀX, but not beside X itself
        ridge = np.diag(np.append(np.full(d, sigma**-0.5), float(m == 0)))
        R = np.asarray(np.linalg.qr(np.block([[dense(X), np.ones((m, 1))], [ridge]]), mode="r"))
    return lambda right: lapack.dpotrs(R, right)[0]


def _conjugate_gradients(X: Matrix, sigma: float) -> Callable[[Array], Array]:
    """Roughly inverts the same H, by products with X alone. Centring the rows removes b."""
    from scipy.sparse.linalg import LinearOperator, cg

    (m, d), Xt = X.shape, X.T
    mean = Xt @ np.ones(m) / m
    diagonal = np.maximum(squared_norms(Xt) - m * mean**2, 0) + 1 / sigma
    H = LinearOperator((d, d), lambda v: Xt @ (X @ v - mean @ v) + v / sigma, dtype=float)
    M = LinearOperator((d, d), lambda v: v / diagonal, dtype=float)

    def solve(right: Array) -> Array:
        dw = cg(H, right[:-1] - right[-1] * mean, rtol=1e-2, maxiter=500, M=M)[0]
        return np.append(dw, right[-1] / m - mean @ dw)

    return solve
