"""Many small pairs of classes at once. One by one, Python's calls would cost more than the work.

Pairs share one kernel matrix, and SMO takes each to the top. Those of about the same size are then
certified together, in arrays with a row for each pair. A pair that is not plainly finished and
certified is left out, to be solved the ordinary way.
"""

from collections.abc import Iterator
from itertools import combinations_with_replacement

import numpy as np

from .._core.arrays import Array, cut, squared_norms
from .._core.certificate import Result, result_of
from .._core.compiled import compiled
from .._core.finish import bound_tolerance
from .._core.inputs import LARGEST
from .._core.polish import margin_error, with_best_b, without_slack
from .._core.problem import Dual, dual_of
from .._core.rounding import SOLVED_TO, rounding
from .._core.space import NO_COORDINATES, Iterate
from ..kernels.definiteness import MOST_CHECKED, harmless_asymmetry, needs_no_repair
from ..kernels.loops import add_rows
from ..kernels.polynomial import LINEAR
from ..kernels.solving import threads_for
from ..kernels.space import sum_error
from ..kernels.threads import in_parallel
from ..kernels.tiles import matrix
from ..solvers.smo import AT_THE_TOP, ascend, block_of
from .model import FACTS, Model
from .training import Training

MOST_IN_CLASS = 320  # rows; larger pairs take long enough that the calls no longer count
MOST_IN_BATCH = 2**15  # rows of all its pairs, so that its arrays stay in the processor's cache
WORK = 2e6  # visits to a row that a pair may take, which is about what the ordinary way costs
ROWS_PER_JOB = 1000  # about a millisecond of work, which pays for waking a thread
LEGIBLE = 100 * SOLVED_TO  # of the scores' spread: the bound on their error overstates it so much


def fit_small_pairs(model: Model, tol: float) -> Array:
    """Record the pairs that batches can certify, and return which they are."""
    training = model.training
    done = np.zeros(len(training.pairs), dtype=bool)
    overflows = training.kernel is None and squared_norms(training.X).max() > LARGEST
    if np.isinf(training.C) or overflows:
        return done
    with threads_for(training.kernel or LINEAR, len(training.index)):
        for batch, shared in _batches(training):
            rows, used, result, good = shared.solve(batch, tol)
            used &= good[:, None]
            facts = {name: getattr(result, name)[good] for name in FACTS[: FACTS.index("finished")]}
            facts |= {"alpha": result.alpha[used], "margins": result.margins[used]}
            result = result._replace(**facts)
            model.record_batch(batch[good], batch.repeat(used.sum(axis=1)), rows[used], result)
            done[batch[good]] = True
    return done


def _batches(training: Training) -> Iterator[tuple[Array, "SharedMatrix"]]:
    """The pairs of small classes in batches, each with a matrix that has all its rows."""
    small = np.flatnonzero(training.sizes <= MOST_IN_CLASS)
    ends = np.cumsum(training.sizes[small])
    group = np.full(len(training.classes), -1)
    # If they do not all fit, the classes go in groups, of which any two fit.
    fit_at_once = (ends <= MOST_CHECKED).all()
    group[small] = 0 if fit_at_once else ends // (MOST_CHECKED // 2 - MOST_IN_CLASS)
    first, second = group[training.pairs].T
    for one, other in combinations_with_replacement(range(group.max() + 1), 2):
        if len(numbers := np.flatnonzero((first == one) & (second == other))):
            shared = SharedMatrix(training, numbers)
            yield from ((batch, shared) for batch in _of_like_size(training, numbers))


def _of_like_size(training: Training, numbers: Array) -> Iterator[Array]:
    """Batches in which no pair is padded to over twice its length."""
    counts = training.sizes[training.pairs[numbers]].sum(axis=1)
    order = np.argsort(-counts, kind="stable")
    numbers, counts = numbers[order], counts[order]
    while len(numbers):
        room = counts[: MOST_IN_BATCH // counts[0]]
        taken = np.count_nonzero(2 * room >= counts[0])
        yield numbers[:taken]
        numbers, counts = numbers[taken:], counts[taken:]


class SharedMatrix:
    """The kernel matrix of some classes. To the certificate it is the space of their batches."""

    origin = NO_COORDINATES

    def __init__(self, training: Training, numbers: Array) -> None:
        self.training = training
        self.kernel = training.kernel or LINEAR
        self.rows = np.flatnonzero(np.isin(training.index, training.pairs[numbers]))
        X = training.points(self.rows)
        self.points = self.kernel.prepare(X)
        self.K = X if self.kernel.by_rows else matrix(self.kernel, self.points, self.points)
        self.asymmetry = 0.0 if self.kernel.formula else harmless_asymmetry(self.K)
        # If the whole is definite, so is each pair. With many pairs, that is the quicker check.
        many = len(numbers) > len(self.rows)
        self.definite = self.kernel.definite or (many and needs_no_repair(self.K.copy()))

    def solve(self, batch: Array, tol: float) -> tuple[Array, Array, Result, Array]:
        """Each pair's rows and which of them are not padding; the result; and which pairs pass."""
        places, used, y = self._laid_out(batch)
        rows = self.rows[places]
        dual = dual_of(self, y, self.training.C * self.training.weight[rows] * used)
        alpha, scores, sizes = np.zeros((3, *places.shape))
        at_the_top = np.empty(len(batch), dtype=bool)
        arrays = (used.sum(axis=1), places, y, dual.lo, dual.hi, alpha, scores, sizes, at_the_top)

        def solve_some(some: slice) -> None:
            _solve_each(self.K, *(array[some] for array in arrays))
            if self.definite:
                return
            for p in range(some.start, some.stop):
                at_the_top[p] &= needs_no_repair(block_of(self.K, places[p, used[p]]))

        in_parallel(solve_some, cut(len(batch), ROWS_PER_JOB // places.shape[1] + 1))
        lam = np.abs(alpha)
        error = sum_error(self.kernel, self.points, places, places, lam, sizes, self.asymmetry)
        self.norms = np.zeros(places.shape)
        if self.training.kernel is None:  # the sum in (2) rounds too, which moves w and its scores
            self.norms = self.points.norms[places] ** 0.5
            error += self.norms * self._lack_2(alpha)[:, None]
        iterate = with_best_b(dual, Iterate(alpha, NO_COORDINATES, scores, error))
        iterate = without_slack(dual, iterate, tol)
        result = result_of(dual, iterate, margin_error(dual, iterate, dual.margins(iterate)))
        good = at_the_top & _clear(dual, iterate) & (result.gap <= tol)
        return rows, used, result._replace(finished=True, method="SMO", rounds=1), good

    def lengths(self, iterate: Iterate, *, twofold: bool) -> tuple[Array, Array, Array]:
        squared = np.vecdot(iterate.alpha, iterate.scores)
        return squared, squared, self._lack_2(iterate.alpha)

    def error(self, iterate: Iterate, distance: Array) -> Array | float:
        return iterate.drift

    def _lack_2(self, alpha: Array) -> Array:
        return rounding(alpha.shape[1]) * np.vecdot(np.abs(alpha), self.norms)

    def _laid_out(self, batch: Array) -> tuple[Array, Array, Array]:
        """For each pair: places in the matrix, class by class; which are not padding; and y."""
        index = self.training.index[self.rows]
        by_class = np.argsort(index, kind="stable")
        pairs = self.training.pairs[batch].T[:, :, None]
        first_start, second_start = np.searchsorted(index[by_class], pairs)
        first_size, second_size = self.training.sizes[pairs]
        along = np.arange((first_size + second_size).max())
        used = along < first_size + second_size
        in_first = along < first_size
        in_second = second_start + np.minimum(along - first_size, second_size - 1)
        places = by_class[np.where(in_first, first_start + along, in_second)]
        return places, used, np.where(in_first, -1.0, 1.0)


@compiled()
def _solve_each(
    K: Array,
    counts: Array,
    places: Array,
    y: Array,
    lo: Array,
    hi: Array,
    alpha: Array,
    scores: Array,
    sizes: Array,
    at_the_top: Array,
) -> None:
    """Fills in the last four. `sizes` are those of the scores' terms."""
    for p, m in enumerate(counts):
        block = block_of(K, places[p, :m])
        own = alpha[p, :m]
        slope = ascend(block, y[p, :m].copy(), own, lo[p, :m], hi[p, :m], AT_THE_TOP, WORK)
        at_the_top[p] = slope <= AT_THE_TOP
        support = own.nonzero()[0]
        add_rows(block, support, 0, own[support], scores[p, :m], sizes[p, :m])
        scores[p, m:] = scores[p, m - 1]  # the padding repeats the last row, with a cap of zero


def _clear(dual: Dual, iterate: Iterate) -> Array:
    """Whether the exact finish would have nothing to add."""
    # Scores that drown in their error are of data far from the origin, or of a w that is zero.
    spread = np.minimum(np.ptp(iterate.scores, axis=1), 1)
    legible = np.max(iterate.drift, axis=1) < LEGIBLE * spread
    lam, free = np.abs(iterate.alpha), dual.free(iterate.alpha)
    nearly_bound = free & (np.minimum(lam, dual.C - lam) <= bound_tolerance(lam, free))
    return legible & ~nearly_bound.any(axis=1)
