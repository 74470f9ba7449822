"""Sequential minimal optimisation (Platt, 1998), on a kernel matrix that is at hand.

The smallest move that keeps Σ αᵢ = 0 raises one multiplier and lowers another by as much. SMO
makes the best such move again and again. As in LIBSVM, the pair is chosen by second-order
information (Fan, Chen and Lin, 2005), and shrinking sets aside the rows that cannot move.

With e = y − Kα, a pair's slope is the difference of its two e. The steepest slope is LIBSVM's
maximal violation of the KKT conditions.

Pairs soon find which multipliers are free, but are slow to settle their values. So while those are
few, a step of the active-set method follows each stage, and moves them all at once.
"""

import numpy as np

from .._core.arrays import Array
from .._core.compiled import compiled, copy_block
from .._core.rounding import EPS, LOOSENESS, NOISE, SOLVED_TO

LEVEL = 4 * EPS  # a slope that is rounding, and the share of K that is a curvature of zero
AT_THE_TOP = 32 * EPS  # a slope that is within what the exact finish leaves
LEAST_SIZE = 1e-290  # of K, so that even a matrix of zeros can be divided by
ROW_BITS = 2**20 - 1  # a float gives these last bits to a row's number, and keeps ten digits
STAGE_REDUCTION = 0.1  # once the slope has fallen by this factor, other rows may matter
LEAST_REDUCTION = 0.5  # a stage that did less would not pay for choosing its rows
FINE = 1e-5  # a slope at which the free rows are nearly always known
CLEARLY = 0.05  # the share of the steepest slope that is no tie
STEP_WORK = 40  # what a step costs beside its visits to the rows, in such visits
SOLVE_WORK = 3000  # what a linear solve costs in such visits, beside its arithmetic
SETTLED = 1 / 8  # the share of the free rows that may change in a stage, for them to be known
STAGES_SAVED = 4  # by such a solve, at the least
STAGE_STEPS = 8  # for each of a stage's rows, so that copying its block costs little beside them


@compiled()
def pair_step(slope: float, curvature: float, room_p: float, room_q: float) -> float:
    """How far to move the pair: to the top of the parabola, or the nearer bound."""
    room = min(room_p, room_q)
    return min(slope / curvature, room) if curvature > 0 else room


def climb(
    K: Array, e: Array, alpha: Array, lo: Array, hi: Array, shrink: float, limit: int
) -> bool:
    """Move pairs until the steepest slope has shrunk by the given factor; False at `limit` steps.

    e is the dual's gradient, y − Kα. Both it and α are updated in place.
    """
    return _steps(K, e, alpha, lo, hi, shrink, limit) < limit


@compiled("contract")
def _steps(
    K: Array, e: Array, alpha: Array, lo: Array, hi: Array, shrink: float, limit: int
) -> int:
    """`climb`, returning the number of steps that it took."""
    diagonal = np.empty(len(e))
    size = LEAST_SIZE
    for i in range(len(e)):
        diagonal[i] = K[i, i]
        size = max(size, abs(K[i, i]), abs(K[0, i]))
    flat = LEVEL * size
    p, top, bottom = _extremes(e, alpha, lo, hi)
    if top <= bottom:
        return 0
    goal = max(shrink * (top - bottom), LEVEL)
    for step in range(limit):
        Kp, top, own = K[p], e[p], diagonal[p]
        steepest = best = 0
        for i in range(len(e)):  # q: the partner that promises the most
            slope = top - e[i] if alpha[i] > lo[i] else 0.0
            gain = slope * abs(slope) / max(own + diagonal[i] - 2 * Kp[i], flat)
            steepest = max(steepest, _ranked(slope, i))
            best = max(best, _ranked(gain, i))
        if steepest <= _ranked(goal, 0):
            return step
        q = _row(best)

        Kq, room_p, room_q = K[q], hi[p] - alpha[p], alpha[q] - lo[q]
        t = pair_step(top - e[q], own + Kq[q] - 2 * Kp[q], room_p, room_q)
        if t * flat > 1:  # so long a step is lost in rounding, or has no end
            break
        alpha[p] = hi[p] if t == room_p else min(alpha[p] + t, hi[p])
        alpha[q] = lo[q] if t == room_q else max(alpha[q] - t, lo[q])

        level = e[q] - t * (Kp[q] - Kq[q])
        best = _ranked(0.0, q)
        for i in range(len(e)):  # p: the steepest of those that can rise, as q now can
            e[i] -= t * (Kp[i] - Kq[i])
            best = max(best, _ranked(e[i] - level if alpha[i] < hi[i] else -1.0, i))
        p = _row(best)
    return limit


@compiled("contract")
def ascend(
    K: Array, e: Array, alpha: Array, lo: Array, hi: Array, goal: float, work: float
) -> float:
    """`climb` with shrinking: in stages, each on only the rows that are in play.

    Stops once the steepest slope is down to `goal`, or after about `work` visits to a row, each
    of which takes a nanosecond. Returns that slope, or zero if it is only rounding.
    """
    n = len(e)
    while True:
        _, top, bottom = _extremes(e, alpha, lo, hi)
        slope = top - bottom
        if slope <= _resolution(K, alpha, lo, hi):
            return min(slope, 0.0)
        if slope <= goal or work <= 0:
            return slope
        reduction = STAGE_REDUCTION if slope > FINE else FINE
        reduction = min(max(reduction, goal / slope), LEAST_REDUCTION)
        rows = _in_play(e, alpha, lo, hi, top, bottom)
        m = len(rows)
        was_free = (lo < alpha) & (alpha < hi)
        if 2 * m > n:  # no copy is worth making; the other rows are held where they are
            lower, upper = alpha.copy(), alpha.copy()
            for i in rows:
                lower[i], upper[i] = lo[i], hi[i]
            steps = _steps(K, e, alpha, lower, upper, reduction, n // 2 + STEP_WORK)
            spent = (n + STEP_WORK) * (steps + 1)
        else:
            new = alpha[rows]
            block = block_of(K, rows)
            steps = _steps(block, e[rows], new, lo[rows], hi[rows], reduction, STAGE_STEPS * m + n)
            spent = (m + STEP_WORK) * steps + m * n // 2
            _move(K, e, alpha, rows, new)
        work -= spent
        free = (lo < alpha) & (alpha < hi)
        if np.count_nonzero(free != was_free) <= 1 + SETTLED * np.count_nonzero(free):
            work -= _settle(K, e, alpha, lo, hi, STAGES_SAVED * spent + SOLVE_WORK)


@compiled()
def _resolution(K: Array, alpha: Array, lo: Array, hi: Array) -> float:
    """What the last digit of a free multiplier does to a slope. No step can mend less."""
    largest = 1.0
    for i in range(len(alpha)):
        if lo[i] < alpha[i] < hi[i]:
            largest = max(largest, abs(alpha[i]) * max(abs(K[i, i]), abs(K[0, i])))
    return min(LEVEL * largest, SOLVED_TO)  # any coarser is no answer, and needs another method


@compiled("contract")
def _settle(K: Array, e: Array, alpha: Array, lo: Array, hi: Array, most: float) -> float:
    """Move the free multipliers to where their slopes agree, leaving each at a bound that it meets.

    Stops before its work passes `most`, and returns that work.
    """
    work = 0.0
    while True:
        free = ((lo < alpha) & (alpha < hi)).nonzero()[0]
        m = len(free)
        cost = SOLVE_WORK + m * len(e) / 2 + m**2 * (m / 20 + 4)  # the update of e; the factor
        if m < 2 or work + cost > most:
            return work
        work += cost
        change = _towards_agreement(block_of(K, free), e[free], alpha[free])
        t, first = 1.0, -1
        for at, j in enumerate(free):
            room = (hi[j] if change[at] > 0 else lo[j]) - alpha[j]
            if abs(room) < t * abs(change[at]):
                t, first = room / change[at], at
        new = np.empty(m)
        for at, j in enumerate(free):
            bound = hi[j] if change[at] > 0 else lo[j]
            new[at] = bound if at == first else min(max(alpha[j] + t * change[at], lo[j]), hi[j])
        _move(K, e, alpha, free, new)
        if first < 0:
            return work


@compiled()
def _towards_agreement(K: Array, e: Array, alpha: Array) -> Array:
    """Newton's step, or zero if it would not climb. Measuring from the first point removes b."""
    ridge = 1 / (LOOSENESS * np.abs(alpha).max())  # so that twins get a finite step
    for i in range(1, len(e)):
        K[i, i] += ridge + NOISE * max(abs(K[i, i]), abs(K[0, i]))
        for j in range(1, len(e)):
            K[i, j] += K[0, 0] - K[0, i] - K[0, j]
    try:
        others = np.linalg.solve(K[1:, 1:], e[1:] - e[0])
    except Exception:  # singular; Numba can catch nothing narrower
        return np.zeros(len(e))
    change = np.append(-others.sum(), others)
    return change * (np.sum(change * (e - e[0])) > 0)


@compiled("contract")
def _move(K: Array, e: Array, alpha: Array, rows: Array, new: Array) -> None:
    """Give these rows new multipliers, and bring e up to date."""
    for at, j in enumerate(rows):
        change = new[at] - alpha[j]
        if change != 0:
            alpha[j] = new[at]
            for i in range(len(e)):
                e[i] -= change * K[j, i]


def steepest_slope(e: Array, alpha: Array, lo: Array, hi: Array) -> float:
    """Of any pair that has room to move. The dual is at its top when this is not positive."""
    _, top, bottom = _extremes(e, alpha, lo, hi)
    return top - bottom


@compiled()
def _in_play(e: Array, alpha: Array, lo: Array, hi: Array, top: float, bottom: float) -> Array:
    """The rows that belong to some pair with a positive slope.

    Near the top, a row leaves its bound only if it is clearly steeper than every free one.
    Otherwise the twin of a free row would end with a sliver of its multiplier.
    """
    rise_above, fall_below = bottom, top
    if top - bottom <= FINE:
        for i in range(len(e)):
            if lo[i] < alpha[i] < hi[i]:
                rise_above = max(rise_above, e[i] + CLEARLY * (top - bottom))
                fall_below = min(fall_below, e[i] - CLEARLY * (top - bottom))
    rows = np.empty(len(e), dtype=np.int64)
    count = 0
    for i in range(len(e)):
        can_rise, can_fall = alpha[i] < hi[i], alpha[i] > lo[i]
        rises = can_rise & (can_fall | (e[i] >= rise_above))
        falls = can_fall & (e[i] <= fall_below)
        rows[count] = i
        count += rises | falls
    return rows[:count]


@compiled()
def block_of(K: Array, rows: Array) -> Array:
    block = np.empty((len(rows), len(rows)))
    copy_block(K, rows, rows, block)
    return block


@compiled()
def _extremes(e: Array, alpha: Array, lo: Array, hi: Array) -> tuple[int, float, float]:
    """The row with the largest e that can rise, that e, and the least e of a row that can fall."""
    p, top, bottom = 0, -np.inf, np.inf
    for i in range(len(e)):
        if (e[i] if alpha[i] < hi[i] else -np.inf) > top:
            p, top = i, e[i]
        bottom = min(bottom, e[i] if alpha[i] > lo[i] else np.inf)
    return p, top, bottom


@compiled()
def _ranked(value: float, row: int) -> int:
    """A whole number that sorts as positive values do, and names the row; ties go to the first.

    The processor finds the largest of these four at a time, which it cannot do for an argmax.
    """
    return int(np.float64(value).view(np.int64) | ROW_BITS) - row


@compiled()
def _row(rank: int) -> int:
    return ROW_BITS - (rank & ROW_BITS)
