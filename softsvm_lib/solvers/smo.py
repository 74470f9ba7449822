"""Sequential minimal optimisation on (6), for kernels.

The smallest move that keeps Σ αᵢ = 0 raises one multiplier and lowers another by as much. SMO
makes the best such move again and again. It does so within a working set whose block of the
kernel matrix is at hand, and then brings the scores of all points up to date in one product.
"""

from collections.abc import Iterator

import numpy as np
from numba import njit

from ..certificate import EPS, Certificate, Iterate, balanced, best_b
from ..inputs import Array
from ..problem import Dual
from .linalg import features
from .newton import newton


def smo(dual: Dual, start: Certificate | None = None) -> Iterator[Iterate]:
    assert dual.gram is not None
    n = len(dual.y)
    alpha, scores = (np.zeros(n), np.zeros(n)) if start is None else (start.alpha, start.scores)
    random = np.random.default_rng(0)
    while True:
        e = dual.y - scores
        rows = _working_set(dual, alpha, e, random)
        K, lo, hi, new = dual.gram.block(rows), dual.lo[rows], dual.hi[rows], alpha[rows]
        if not climb(K, e[rows], new, lo, hi, 0.1 if len(rows) < n else 1e-3, 50 * len(rows)):
            new = _newton_instead(K, e[rows], alpha[rows], lo, hi, new)
        change = np.zeros(n)
        change[rows] = new - alpha[rows]
        alpha, scores = alpha.copy(), scores + dual.gram.times(change)
        alpha[rows] = new
        yield Iterate(alpha, None, scores)
        if not change.any():
            return


@njit(cache=True, nogil=True)
def pair_step(slope: float, curvature: float, room_p: float, room_q: float) -> float:
    """How far to move the pair: to the top of the parabola, or the nearer wall."""
    room = min(room_p, room_q)
    return min(slope / curvature, room) if curvature > 0 else room


@njit(cache=True, nogil=True, error_model="numpy")
def climb(
    K: Array, e: Array, alpha: Array, lo: Array, hi: Array, shrink: float, limit: int
) -> bool:
    """Move pairs until the steepest slope has shrunk by the given factor; False at `limit` steps.

    e is the dual's gradient, y − Kα. Both it and α are updated in place.
    """
    diagonal, gain, goal = np.diag(K).copy(), np.empty(len(e)), -1.0
    flat = 1e-15 * diagonal.max() + 1e-300
    for _ in range(limit):
        p, top, bottom = 0, -np.inf, np.inf
        for i in range(len(e)):  # p: the steepest of those that can rise
            if (e[i] if alpha[i] < hi[i] else -np.inf) > top:
                p, top = i, e[i]
            bottom = min(bottom, e[i] if alpha[i] > lo[i] else np.inf)
        goal = max(shrink * (top - bottom), 1e-15) if goal < 0 else goal
        if top - bottom <= goal:
            return True
        Kp, Kpp = K[p], K[p, p]
        for i in range(len(e)):  # q: the partner that promises the most
            slope = max(top - e[i], 0.0) * (alpha[i] > lo[i])
            gain[i] = slope * slope / max(Kpp + diagonal[i] - 2 * Kp[i], flat)
        q = gain.argmax()
        Kq, room_p, room_q = K[q], hi[p] - alpha[p], alpha[q] - lo[q]
        t = pair_step(top - e[q], Kpp + Kq[q] - 2 * Kp[q], room_p, room_q)
        if t * flat > 1:  # so long a step is lost in rounding, or has no end
            return False
        alpha[p] = hi[p] if t == room_p else min(alpha[p] + t, hi[p])
        alpha[q] = lo[q] if t == room_q else max(alpha[q] - t, lo[q])
        for i in range(len(e)):
            e[i] -= t * (Kp[i] - Kq[i])
    return False


def _working_set(dual: Dual, alpha: Array, e: Array, random: np.random.Generator) -> Array:
    """The free multipliers, and some at a bound that want to leave it, or nearly do."""
    n = len(e)
    if n <= 768:
        return np.arange(n)
    free = np.flatnonzero(dual.free(alpha))
    e = e - (np.median(e[free]) if len(free) else sum(best_b(dual, dual.y - e)) / 2)

    def best(rows: Array, merit: Array, k: int) -> Array:
        return rows if len(rows) <= k else rows[merit.argpartition(-k)[-k:]]

    chosen = [best(free, np.abs(e[free]) * random.random(len(free)), 3072)]
    for sign, bound in ((1, dual.lo), (-1, dual.hi)):
        rows = np.flatnonzero(alpha == bound)
        urge = sign * e[rows]
        # The worst offenders lie close together, and moving one would satisfy the others.
        # A choice by lot among all offenders needs several times fewer rounds.
        merit = np.where(urge > 0, random.random(len(rows)), urge)
        chosen.append(best(rows, merit, min(max(n // 20, 192), 512)))
    return np.concatenate(chosen)


def _newton_instead(K: Array, e: Array, alpha: Array, lo: Array, hi: Array, best: Array) -> Array:
    """Where pairs crawl, find the change in α as a linear problem with the same matrix."""
    block = Dual(features(K), e, lo - alpha, hi - alpha)

    def gain(change: Array) -> float:
        return float(e @ change - np.square(change @ block.X).sum() / 2)

    for change, _, scores in newton(block):
        change = balanced(block, change, scores)
        if gain(change) >= (1 - 1e-9) * gain(best - alpha):
            best = np.select([change == block.lo, change == block.hi], [lo, hi], alpha + change)
        slope = e - scores
        steepest = slope[change < block.hi].max(initial=-np.inf) - slope[change > block.lo].min(
            initial=np.inf
        )
        if steepest < 1e-10 or EPS * block.scale * np.abs(change).sum() > 1:
            break
    return best.clip(lo, hi)
