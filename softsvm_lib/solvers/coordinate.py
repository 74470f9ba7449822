"""Coordinate ascent on (6), for linear problems with many features or sparse rows.

Keeping w = Σ αᵢxᵢ up to date makes the best move of one multiplier cost one row of X. One alone
cannot move under (3), so that constraint becomes a penalty ½ρ(Σ αᵢ)², and after each sweep b, its
multiplier, takes up what is left: b ← b + ρ Σ αᵢ. Sweeps are cheap, but they slow down on badly
scaled data, and then Newton's method takes over from where they got to.
"""

from collections.abc import Iterator

import numpy as np
from numba import njit

from ..certificate import Certificate, Iterate
from ..inputs import Array, squared_norms
from ..problem import Dual


def coordinate(dual: Dual, start: Certificate | None = None) -> Iterator[Iterate]:
    X, y, lo, hi = dual.X, dual.y, dual.lo, dual.hi
    n, d = X.shape
    rho = 0.03 * dual.scale
    step = 1 / (squared_norms(X) + rho)
    if isinstance(X, np.ndarray):
        rows = X.ravel(), None, np.arange(n + 1) * d
    else:
        rows = X.data, X.indices, X.indptr
    alpha, w, b, active = np.zeros(n), np.zeros(d), 0.0, np.arange(n)
    while True:
        b = _sweeps(*rows, y, lo, hi, step, rho, alpha, w, b, active)
        scores = X @ w
        yield Iterate(alpha.copy(), w.copy(), scores)
        e = y - b - scores
        active = np.flatnonzero(((e > -0.02) & (alpha < hi)) | ((e < 0.02) & (alpha > lo)))


@njit(cache=True, nogil=True, fastmath={"reassoc", "contract"})
def _sweeps(
    data: Array, columns: Array | None, starts: Array, y: Array, lo: Array, hi: Array,
    step: Array, rho: float, alpha: Array, w: Array, b: float, active: Array,
) -> float:  # fmt: skip
    """Sweeps over `active` for about the cost of five passes. Updates α and w, and returns b."""
    count, excess, far, visits = len(active), alpha.sum(), np.inf, 5 * len(y)
    random = np.uint64(count)
    while visits > 0 and count > 0:
        for k in range(count):  # a shuffle, by a congruential generator so that runs repeat
            random = random * np.uint64(6364136223846793005) + np.uint64(1)
            other = k + np.int64((random >> np.uint64(32)) * np.uint64(count - k) >> np.uint64(32))
            active[k], active[other] = active[other], active[k]
        kept, moved, squares = 0, 0, 0.0
        for i in active[:count]:
            first = starts[i]
            x, e = data[first : starts[i + 1]], y[i] - b - rho * excess
            for k in range(len(x)):
                e -= x[k] * w[_column(columns, first, k)]
            new = min(max(alpha[i] + e * step[i], lo[i]), hi[i])
            change = new - alpha[i]
            if change != 0:
                for k in range(len(x)):
                    w[_column(columns, first, k)] += change * x[k]
                alpha[i] = new
                excess += change
                moved, squares = moved + 1, squares + e * e
            elif abs(e) > far:
                continue  # held firmly at a bound: leave it out of the remaining sweeps
            active[kept], kept = i, kept + 1
        visits, count, b = visits - count, kept, b + rho * excess
        far = 0.7 * np.sqrt(squares / max(moved, 1))
    return b


@njit(cache=True)
def _column(columns: Array | None, first: int, k: int) -> np.uint64:
    """Where a row's kth stored value belongs. Unsigned, which spares a test for negative ones."""
    if columns is None:
        return np.uint64(k)
    return np.uint64(columns[np.uint64(first + k)])
