"""The exact finish: once it is known which multipliers are free, the KKT conditions are linear.

Guess the free rows, and solve for the answer that puts them on their margins. Then check the
guess: no free multiplier may have passed a bound, and no other point may be on the wrong side of
its margin. Move those that are, and try again.
"""

from typing import NamedTuple

import numpy as np

from ..numerics.arrays import Array
from ..numerics.rounding import EPS
from ..problem import Dual
from ..spaces.base import Iterate
from .polish import b_at_the_top

FINISH_AT = 3e-5  # the gap at which the first finish usually succeeds
FINISH_SMALL_AT = 1e-3  # on a small problem a failed one costs little, so it is tried sooner
MOST_GUESSES = 8  # a good start needs one or two
LOOSENESS = 1e6  # σ over the largest multiplier: each refinement then gains six digits
REFINEMENTS = 3  # and three gain all that there are
NOISE = 64 * EPS  # the share of a score that is rounding, after the sums and the solve behind it
# A system of condition 1e6 is solved to ten digits. So a point is on its margin if it is this
# share of the spread of the scores away from it.
SOLVED_TO = 1e-10
CRUMB = 10 * SOLVED_TO  # the share of the largest free multiplier that a solve cannot tell from 0
UNSEEN = 8 * EPS  # the share of Σ λᵢ that (3) cannot tell from zero
BALANCED_TO = 1e-12  # the share of Σ λᵢ that (3) may lack
TERM_SHARE = 1e-3  # a score is solved to three more digits than its terms, which may cancel
UNFELT = SOLVED_TO / TERM_SHARE  # so a multiplier that adds less than this to a score is lost
SPARE_DIGIT = 10  # an answer this much better than needed is not worth another solve
DITHER = 2  # more rows may move than in the guess before, and the guesses still converge
FEW_ROWS = 10  # may always move, however few are free


class Trial(NamedTuple):
    iterate: Iterate
    b: float
    residual: float  # how far the solve left a free point from its margin


def affordable(dual: Dual, alpha: Array) -> bool:
    return dual.space.affordable(int(np.count_nonzero(dual.free(alpha))))


def finish(dual: Dual, iterate: Iterate, b: float, *, afresh: bool = False) -> Iterate | None:
    """An iterate that meets the KKT conditions to rounding; None if the start is too far off.

    One that meets them already is kept as it is, unless `afresh`.
    """
    free = dual.free(iterate.alpha)
    freed = np.zeros_like(free)
    misplaced_before = len(dual.y)
    for _ in range(MOST_GUESSES):
        try:
            iterate, b, residual = _on_margins(dual, iterate, b, free.nonzero()[0], afresh)
        except np.linalg.LinAlgError:  # a matrix too large to check whole has turned out indefinite
            return None
        alpha = iterate.alpha
        lam = np.abs(alpha)
        slip = _slip(dual, iterate, b)
        crumb = _crumbs(dual, lam, free, freed)

        e = dual.y - b - iterate.scores
        low = free & (alpha <= dual.lo + crumb)
        high = free & (alpha >= dual.hi - crumb)
        wrong = ~free & (np.where(alpha == dual.lo, e, -e) > slip)
        misplaced = int(np.count_nonzero(low | high | wrong))
        if misplaced == 0:
            balanced = abs(alpha.sum() + dual.held) <= BALANCED_TO * (lam.sum() + abs(dual.held))
            return iterate if residual <= slip and balanced else None
        if _diverging(misplaced, misplaced_before, int(np.count_nonzero(free))):
            return None
        alpha = np.where(low, dual.lo, np.where(high, dual.hi, alpha))
        iterate = dual.space.moved(iterate, alpha, iterate.w)
        free = (free & ~low & ~high) | wrong
        freed |= wrong
        misplaced_before = misplaced
    return None


def _on_margins(dual: Dual, start: Iterate, b: float, rows: Array, afresh: bool) -> Trial:
    """Meet (2) and (3) with these rows on their margins, and the other multipliers fixed."""
    space = dual.space
    if len(rows) == 0:
        iterate = space.moved(start, start.alpha, space.combine(start.alpha))
        low, high = b_at_the_top(dual.y - iterate.scores, iterate.alpha, dual.lo, dual.hi)
        return Trial(iterate, float(low + high) / 2, 0.0)
    e = dual.y[rows] - b - start.scores[rows]
    lack_2 = space.combine(start.alpha) - start.w
    residual = float(np.abs(e).max())
    if not afresh and _met_already(dual, start, b, lack_2, residual):
        return Trial(start, b, residual)

    sigma = LOOSENESS * max(np.abs(start.alpha[rows]).max(), 1 / space.scale)
    solve = space.system(rows, sigma)
    alpha, w = start.alpha.copy(), start.w
    for _ in range(REFINEMENTS):
        step = solve(lack_2, alpha.sum() + dual.held, e)
        alpha[rows] += step.alpha
        w = w + step.w
        b += step.b
        e = e - step.b - step.scores
        lack_2 = lack_2 + step.lack_2
    return Trial(space.moved(start, alpha, w), b, float(np.abs(e).max()))


def _met_already(dual: Dual, iterate: Iterate, b: float, lack_2: Array, residual: float) -> bool:
    """Whether the free rows are so near their margins that a solve could show no gain."""
    if residual > SOLVED_TO:
        return False
    slip = _slip(dual, iterate, b)
    meets_2 = np.abs(lack_2).max(initial=0) <= NOISE * np.abs(iterate.w).max(initial=0)
    meets_3 = abs(iterate.alpha.sum() + dual.held) <= NOISE * np.abs(iterate.alpha).sum()
    return bool(
        meets_2 and meets_3 and residual <= min(slip / SPARE_DIGIT + np.max(iterate.drift), slip)
    )


def _slip(dual: Dual, iterate: Iterate, b: float) -> float:
    """How far a point may be on the wrong side of its margin, by rounding alone."""
    top, bottom = iterate.scores.max(), iterate.scores.min()
    # Where the pulls cancel, the scores have no spread, but their terms still round.
    spread = top - bottom + TERM_SHARE * np.abs(iterate.alpha).max() * dual.space.scale
    return NOISE * (1 + abs(b) + max(top, -bottom)) + SOLVED_TO * min(spread, 1)


def crumb_size(lam: Array, free: Array) -> Array:
    """How near to a bound a free multiplier counts as on it, for each row of problems."""
    largest = (lam * free).max(axis=-1, keepdims=True)
    return UNSEEN * lam.sum(axis=-1, keepdims=True) + CRUMB * largest


def _crumbs(dual: Dual, lam: Array, free: Array, freed: Array) -> Array:
    """A point that asked to be freed needs its multiplier, unless that can move no score."""
    if not freed.any():
        return crumb_size(lam, free)
    unfelt = UNFELT / dual.space.scale + SOLVED_TO / SPARE_DIGIT * lam  # or its own last digits
    return np.where(freed, np.minimum(UNSEEN * lam.sum(), unfelt), crumb_size(lam, free))


def _diverging(misplaced: int, misplaced_before: int, free_count: int) -> bool:
    """Whether the guesses get worse, or this one was wrong by twice its own size."""
    return misplaced > misplaced_before + DITHER or misplaced > 2 * free_count + FEW_ROWS
