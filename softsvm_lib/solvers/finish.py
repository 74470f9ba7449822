"""The exact finish: once it is known which multipliers are free, the KKT conditions are linear."""

import numpy as np

from ..certificate import EPS, Certificate, Iterate, best_b
from ..inputs import Array, Matrix, take
from ..problem import Dual
from .linalg import Step, by_rows, factorise


def affordable(dual: Dual, start: Certificate) -> bool:
    """Whether the factorisation costs no more than a solve typically does."""
    m = int(np.count_nonzero(dual.free(start.alpha)))
    if dual.gram is not None:
        return m <= 3072
    size = min(m, dual.X.shape[1])
    return size <= 4096 and size**3 <= max(600**3, 3000 * dual.X.size)


def finish(dual: Dual, start: Certificate) -> Iterate | None:
    """An answer that meets the KKT conditions to rounding error; None if `start` is too far off."""
    y, lo, hi = dual.y, dual.lo, dual.hi
    alpha, w, b, scores = start.alpha, start.w, start.b, start.scores
    free, freed, changes = dual.free(alpha), np.zeros(len(y), dtype=bool), len(y)
    sigma = 1e6 * max(np.abs(alpha[free]).max(initial=0), 1 / dual.scale)
    for _ in range(8):
        rows, before = np.flatnonzero(free), alpha
        alpha, noise = alpha.copy(), 0.0
        if len(rows):
            X: Matrix = None if w is None else take(dual.X, rows)
            K = None if dual.gram is None else dual.gram.block(rows)
            step = factorise(X, sigma) if K is None else _kernel_step(K.copy(), sigma)
            e = y[rows] - b - scores[rows]
            g = np.zeros(0) if w is None else alpha @ dual.X - w
            for _ in range(3):  # each repeat removes what 1/σ and rounding left behind
                dw, db, d_alpha = step(g, alpha.sum(), e)
                alpha[rows] += d_alpha
                b, e = b + db, e - db - (X @ dw if K is None else K @ d_alpha)
                if w is not None:
                    w, g = w + dw, g + d_alpha @ X - dw
                if (noise := float(np.abs(e).max())) < 1e-3 * EPS:
                    break
        elif w is not None:
            w = alpha @ dual.X
        scores = dual.X @ w if w is not None else scores + dual.kernel_scores(alpha - before)

        # A multiplier that has reached a bound is put exactly on it; a point on the wrong side
        # of its margin is set free, and its multiplier may then be very small and still count.
        b = b if len(rows) else sum(best_b(dual, scores)) / 2
        e, top, bottom = y - b - scores, scores.max(), scores.min()
        slip = 64 * EPS * (1 + abs(b) + max(top, -bottom))
        slip += 1e-10 * min(top - bottom + 1e-3 * np.abs(alpha).max() * dual.scale, 1)
        mass = np.abs(alpha).sum()
        tiny = np.where(
            freed,
            np.minimum(8 * EPS * mass, 1e-7 / dual.scale + 1e-11 * np.abs(alpha)),
            8 * EPS * mass + 1e-9 * np.abs(alpha[rows]).max(initial=0),
        )
        low, high = free & (alpha <= lo + tiny), free & (alpha >= hi - tiny)
        wrong = ~free & np.where(alpha == lo, e > slip, e < -slip)
        count = int(np.count_nonzero(low | high | wrong))
        if count == 0:
            balance = abs(alpha.sum()) <= 1e-12 * mass
            return Iterate(alpha, w, scores) if noise <= slip and balance else None
        if count > min(changes + 2, 10 + 2 * len(rows)):
            return None
        clipped = np.where(low, lo, np.where(high, hi, alpha))
        if w is None:
            scores = scores + dual.kernel_scores(clipped - alpha)
        alpha, free, changes = clipped, (free & ~low & ~high) | wrong, count
        freed |= wrong
    return None


def _kernel_step(K: Array, sigma: float) -> Step:
    solve = by_rows(K, sigma)

    def step(g: Array, s: float, e: Array) -> tuple[Array, float, Array]:
        d_alpha, db = solve(s, e)
        return g, db, d_alpha

    return step
