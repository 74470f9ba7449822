"""Many small pairs of classes at once. One by one, Python's calls would cost ten times the work.

A batch shares one kernel matrix. SMO takes each pair to the top, and the certificate is worked out
for all of them together, in arrays with a row for each pair. A pair that is not plainly finished
and certified is left out, to be solved the ordinary way.
"""

from collections.abc import Iterator
from functools import partial
from itertools import combinations, combinations_with_replacement, product
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ..fit import Facts, Fit
from ..kernels import Polynomial
from ..kernels.base import Points
from ..kernels.definiteness import harmless_asymmetry, needs_no_repair
from ..kernels.loops import add_rows
from ..kernels.tiles import cut, matrix
from ..numerics.arrays import Array, dense
from ..numerics.compiled import compiled
from ..numerics.rounding import rounding
from ..numerics.threads import in_parallel
from ..solvers.certificate import imbalance, relative_gap, slack_cost
from ..solvers.finish import SOLVED_TO, crumb_size
from ..solvers.pair_steps import AT_THE_TOP, ascend, block_of
from ..solvers.polish import NO_LEEWAY, b_at_the_top, last_digit
from ..solving import threads_for
from .training import Pair, Training

MOST_IN_CLASS = 320  # rows; larger pairs take long enough that the calls no longer count
MOST_SHARED = 2048  # rows in one matrix, of 34 MB
GROUP = 512  # rows, if there are more: the classes then go in groups, and a batch has two
WORK = 2e6  # visits to a row that a pair may take, which is about what the ordinary way costs
ROWS_PER_JOB = 1000  # about a millisecond of work, which pays for waking a thread
LEGIBLE = 100 * SOLVED_TO  # of the scores' spread: the bound on their error overstates it so much
LINEAR = Polynomial(degree=1)


class Batch(NamedTuple):
    """Each pair's points come first in its row, which is padded with points of cap 0."""

    counts: Array
    rows: Array  # of the shared matrix
    y: Array
    C: Array


class Top(NamedTuple):
    """Where SMO ended."""

    alpha: Array
    scores: Array
    sizes: Array  # of the scores' terms
    slope: Array


def fit_small_pairs(training: Training, tol: float) -> dict[Pair, Fit]:
    kernel = training.kernel or LINEAR
    if np.isinf(training.C) or not kernel.thread_safe:
        return {}
    batches = list(_pairs_that_share(training))
    with threads_for(LINEAR, len(training.index)):
        results = in_parallel(lambda pairs: _fit_batch(training, pairs, tol), batches)
    return {pair: fit for fits in results for pair, fit in fits.items()}


def _pairs_that_share(training: Training) -> Iterator[list[Pair]]:
    """The pairs of small classes, in lists whose rows fit one matrix."""
    sizes = {
        c: len(rows)
        for c, rows in enumerate(training.members)
        if len(rows) <= MOST_IN_CLASS and training.weight[rows].all()
    }
    room = MOST_SHARED if sum(sizes.values()) <= MOST_SHARED else GROUP
    groups: list[list[int]] = [[]]
    for c, size in sizes.items():
        if sum(sizes[other] for other in groups[-1]) + size > room:
            groups.append([])
        groups[-1].append(c)
    for one, other in combinations_with_replacement(groups, 2):
        if pairs := list(combinations(one, 2) if one is other else product(one, other)):
            yield pairs


def _fit_batch(training: Training, pairs: list[Pair], tol: float) -> dict[Pair, Fit]:
    classes = {c for pair in pairs for c in pair}
    shared = np.sort(np.concatenate([training.members[c] for c in classes]))
    X = training.points(shared)
    kernel = training.kernel or LINEAR
    points = kernel.prepare(X)
    K = X if kernel.by_rows else matrix(kernel, points, points)

    batch = _laid_out(pairs, training.index[shared], training.C * training.weight[shared])
    alpha, scores, sizes = np.zeros((3, *batch.rows.shape))
    top = Top(alpha, scores, sizes, np.empty(len(pairs)))

    def solve(some: slice) -> None:
        _solve_each(K, tuple(a[some] for a in batch), tuple(a[some] for a in top))
        if not kernel.definite:
            for p in range(some.start, some.stop):
                if not needs_no_repair(block_of(K, batch.rows[p, : batch.counts[p]])):
                    top.slope[p] = np.inf  # no top to speak of, until it is repaired

    in_parallel(solve, cut(len(pairs), ROWS_PER_JOB // batch.rows.shape[1] + 1))
    return {pairs[p]: fit for p, fit in _certified(training, points, batch, top, tol)}


def _laid_out(pairs: list[Pair], index: Array, caps: Array) -> Batch:
    first, second = np.array(pairs).T[:, :, None]
    takes_part = (index == first) | (index == second)
    counts = takes_part.sum(axis=1)
    used = np.arange(counts.max()) < counts[:, None]
    rows = np.zeros(used.shape, dtype=int)
    rows[used] = np.flatnonzero(takes_part) % len(index)
    return Batch(counts, rows, np.where(index[rows] == second, 1.0, -1.0), caps[rows] * used)


@compiled()
def _solve_each(K: Array, batch: tuple[Array, ...], top: tuple[Array, ...]) -> None:
    counts, rows, y, C = batch
    alpha, scores, sizes, slope = top
    for p, m in enumerate(counts):
        block = block_of(K, rows[p, :m])
        signed = y[p, :m] * C[p, :m]
        lo, hi = np.minimum(signed, 0), np.maximum(signed, 0)
        own = alpha[p, :m]
        slope[p] = ascend(block, y[p, :m].copy(), own, lo, hi, AT_THE_TOP, WORK)
        support = own.nonzero()[0]
        add_rows(block, support, 0, own[support], scores[p, :m], sizes[p, :m])


def _certified(
    training: Training, points: Points, batch: Batch, top: Top, tol: float
) -> Iterator[tuple[int, Fit]]:
    counts, rows, y, C = batch
    alpha, scores, sizes, slope = top
    lam = np.abs(alpha)
    free = (lam > 0) & (lam < C)

    low, high = b_at_the_top(y - scores, alpha, np.minimum(y * C, 0), np.maximum(y * C, 0))
    b = (low + high) / 2
    leeway = np.where(free.any(axis=1) | (high - b < NO_LEEWAY), 0, high - b)
    margins = y * (scores + b[:, None])
    squared = (alpha * scores).sum(axis=1)
    primal = squared / 2 + slack_cost(C, margins)
    dual = lam.sum(axis=1) - squared / 2

    in_sums = rounding(rows.shape[1])
    error = (training.kernel or LINEAR).error(points, rows, rows, lam, sizes) + in_sums * sizes
    if training.kernel and not training.kernel.formula:
        error += harmless_asymmetry(points.X) * lam.sum(axis=1, keepdims=True)
    rest = np.abs(b) * imbalance(alpha)
    W = np.zeros((len(counts), 0))
    if training.kernel is None:  # the sum in (2) rounds too, which moves w and its scores
        starts = np.arange(len(counts) + 1) * rows.shape[1]
        shape = (len(counts), len(points))
        W = dense(sparse.csr_array((alpha.ravel(), rows.ravel(), starts), shape) @ points.X)
        lengths = points.norms[rows] ** 0.5
        lack_2 = in_sums * (lam * lengths).sum(axis=1)
        error += lengths * lack_2[:, None]
        rest += lack_2**2 / 2
    gap = relative_gap(lam, C, margins, error + last_digit(margins, b[:, None]), primal, rest)

    # Scores that drown in their error are of data far from the origin, or of a w that is zero.
    legible = error.max(axis=1) < LEGIBLE * np.minimum(np.ptp(scores, axis=1), 1)
    crumbs = free & (np.minimum(lam, C - lam) <= crumb_size(lam, free))
    accepted = (slope <= AT_THE_TOP) & legible & ~crumbs.any(axis=1) & (gap <= tol)

    origin = np.zeros(W.shape[1])
    numbers = np.array([b, b, leeway, np.sqrt(np.abs(squared)), primal, dual, gap]).T.tolist()
    facts_of = partial(Facts, finished=True, method="SMO", rounds=1, repair=None)
    for p in accepted.nonzero()[0].tolist():
        facts = facts_of(*numbers[p])
        yield p, Fit(alpha[p, : counts[p]], margins[p, : counts[p]], W[p], origin, facts)
