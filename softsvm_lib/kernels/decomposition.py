"""SMO with decomposition, as in SVMlight (Joachims, 1999), for kernels.

Each round takes a working set, whose block of the kernel matrix is made whole. SMO improves its
multipliers, and then the scores of all points are brought up to date in one product.
"""

import itertools
from collections.abc import Iterator

import numpy as np

from .._core.arrays import Array, clip
from .._core.finish import finish
from .._core.linear import LinearSpace
from .._core.polish import balanced, best_b
from .._core.problem import Dual
from .._core.rounding import EPS, SOLVED_TO
from .._core.space import NO_COORDINATES, Iterate
from .._core.systems import features
from ..solvers.newton import newton
from ..solvers.smo import AT_THE_TOP, STEP_WORK, ascend, steepest_slope
from .definiteness import centred
from .space import MOST_FREE, KernelSpace
from .threads import stop_if_cancelled

# From each bound, a round takes in this share of all rows, or as many as are free, within these
# limits. More would make its block cost as much as the product that follows it.
NEW_SHARE, FEWEST_NEW, MOST_NEW = 0.05, 96, 1024
MOST_ROWS = 4096  # of a working set, whose block then takes 134 MB
MOST_WHOLE = 8192  # rows of a stored matrix, since `ascend` copies a block of up to half of them
WHOLE_SHARE = 1 / 3  # of the rows: a few rounds on this many cost as much as the whole matrix
REDUCTION = 0.1  # of a working set's steepest slope, since the rows outside will disturb it anyway
LAST_REDUCTION = 0.01  # for the last, which little will disturb
# A violator is a row at a bound that wants to leave it. A working set is probably the last if
FEW_VIOLATORS = 0.25  # they fill under this share of the places for them,
MILD_VIOLATION = 0.02  # or none is further than this from its margin.
GRAVE = 0.06  # a milder violator gets less of a chance, as it is often the twin of a free row
CRAWL = 200  # steps for each row, after which pairs are too slow
# What a finish costs, in visits to a row: for its calls, and for each free row cubed.
FINISH_CALLS, FINISH_CUBE = 5e5, 0.03
UNBROKEN = 1e8  # visits to a row, or a tenth of a second, for which Ctrl-C may go unheard


def decomposition(dual: Dual[KernelSpace], *, finishing: bool = True) -> Iterator[Iterate]:
    """If `finishing`, the last working sets are finished, which is cheaper than all the rows."""
    n = len(dual.y)
    iterate = Iterate(np.zeros(n), NO_COORDINATES, np.zeros(n))
    gram = dual.space.gram
    for number in itertools.count():
        whole = gram.stored and n <= MOST_WHOLE
        rows, last = (np.arange(n), True) if whole else _working_set(dual, iterate, seed=number)
        # Costly rows are kept as they come. Cheap ones would be made again in every round.
        if len(gram.kept) == 0 and n <= min(len(rows) / WHOLE_SHARE, MOST_ROWS):
            gram.store()
            continue
        alpha = iterate.alpha.copy()
        alpha[rows] = _improved(dual, iterate, rows, last, finishing)
        before, iterate = iterate, dual.space.moved(iterate, alpha)
        yield iterate
        if iterate is before:
            return


def _improved(dual: Dual, iterate: Iterate, rows: Array, last: bool, finishing: bool) -> Array:
    """Better multipliers for these rows: the best, if they may be the last that need to move."""
    K = dual.space.block(rows)
    y, lo, hi, old = dual.y[rows], dual.lo[rows], dual.hi[rows], iterate.alpha[rows]
    old_e = y - iterate.scores[rows]
    alpha, e = old.copy(), old_e.copy()
    most_work = CRAWL * len(rows) * (len(rows) + STEP_WORK)
    reduction = LAST_REDUCTION if last and not finishing else REDUCTION
    goal = max(reduction * steepest_slope(e, alpha, lo, hi), AT_THE_TOP)
    if _ascend(K, e, alpha, lo, hi, goal, most_work) > goal:
        return _newton_instead(K, old_e, old, lo, hi, alpha)
    if not (last and finishing):
        return alpha

    # Pairs get twice as long each time, and the finish has a turn when they took as long as it.
    work = min(FINISH_CALLS, most_work)
    while _ascend(K, e, alpha, lo, hi, AT_THE_TOP, work) > AT_THE_TOP:
        block = Dual(dual.space.within(rows, K), y, lo, hi, iterate.alpha.sum() - old.sum())
        free = block.free(alpha)
        if 0 < free.sum() <= MOST_FREE and FINISH_CUBE * free.sum() ** 3 <= work:
            start = Iterate(alpha, NO_COORDINATES, y - e, b=e[free].mean())
            if finished := finish(block, start):
                return finished.alpha
        work *= 2
        if work > most_work:
            return _newton_instead(K, old_e, old, lo, hi, alpha)
    return alpha


def _ascend(
    K: Array, e: Array, alpha: Array, lo: Array, hi: Array, goal: float, work: float
) -> float:
    """`ascend`, with pauses in which it can be stopped."""
    while True:
        stop_if_cancelled()
        slope = ascend(K, e, alpha, lo, hi, goal, min(work, UNBROKEN))
        work -= UNBROKEN
        if slope <= goal or work <= 0:
            return slope


def _working_set(dual: Dual, iterate: Iterate, seed: int) -> tuple[Array, bool]:
    """The free multipliers, and some at a bound that want to leave it, or nearly do.

    Also says whether these may be the last rows that need to move.
    """
    random = np.random.default_rng(seed)
    alpha = iterate.alpha
    free = np.flatnonzero(dual.free(alpha))
    e = dual.y - iterate.scores
    e -= e[free].mean() if len(free) else sum(best_b(dual, iterate.scores)) / 2

    count = int(max(NEW_SHARE * len(e), FEWEST_NEW, len(free)))
    count = min(count, MOST_NEW, (MOST_ROWS - min(len(free), MOST_FREE)) // 2)
    chosen = []
    last = True
    for sign, bound in ((1, dual.lo), (-1, dual.hi)):
        rows = np.flatnonzero(alpha == bound)
        violation = sign * e[rows]
        # The worst violators lie close together, and moving one would satisfy the others.
        # A choice by lot among all violators needs several times fewer rounds.
        chance = random.random(len(rows)) * np.minimum(violation, GRAVE)
        merit = np.where(violation > 0, chance, violation)
        chosen.append(_best(rows, merit, count))
        few = np.count_nonzero(violation > 0) < FEW_VIOLATORS * count
        last = last and bool(few or violation.max() < MILD_VIOLATION)
    merit = np.abs(e[free]) * random.random(len(free))
    chosen.append(_best(free, merit, MOST_FREE))
    return np.sort(np.concatenate(chosen)), last and len(free) <= MOST_FREE


def _best(rows: Array, merit: Array, count: int) -> Array:
    return rows if len(rows) <= count else rows[merit.argpartition(-count)[-count:]]


def _newton_instead(K: Array, e: Array, alpha: Array, lo: Array, hi: Array, best: Array) -> Array:
    """Where pairs crawl, find the change in α as a linear problem with the same matrix."""
    space = LinearSpace(features(centred(K)))
    block = Dual(space, e, lo - alpha, hi - alpha)

    def gain(change: Array) -> float:
        return float(e @ change - np.square(space.combine(change)).sum() / 2)

    for iterate in newton(block):
        stop_if_cancelled()
        change = balanced(block, iterate).alpha
        if gain(change) >= (1 - 10 * SOLVED_TO) * gain(best - alpha):  # a tie goes to the later
            best = np.select([change == block.lo, change == block.hi], [lo, hi], alpha + change)
        slope = steepest_slope(e - iterate.scores, change, block.lo, block.hi)
        endless = EPS * space.scale * np.abs(change).sum() > 1  # rounding drowns the margins
        if slope < SOLVED_TO or endless:
            break
    return clip(best, lo, hi)
