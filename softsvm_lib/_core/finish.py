"""The exact finish: the primal-dual active-set method (Hintermüller, Ito and Kunisch, 2003).

Once it is known which multipliers are free, the KKT conditions are linear. So guess the free rows,
and solve for the answer that puts them on their margins. Then check the guess: no free multiplier
may have passed a bound, and no other point may be on the wrong side of its margin. Move all those
that are, and try again.
"""

import numpy as np

from .arrays import Array
from .problem import Dual
from .rounding import EPS, LOOSENESS, NOISE, SOLVED_TO, rounding
from .space import Iterate

MOST_GUESSES = 8  # a good start needs one or two
FEW_ROWS = 10  # may always be misplaced, and the guesses still converge
REFINEMENTS = 3  # each gains the six digits of LOOSENESS, and three gain all that there are
UNSEEN = 8 * EPS  # the share of Σ λᵢ that (3) cannot tell from zero
TERM_SHARE = 1e-3  # a score is solved to three more digits than its terms, which may cancel
SPARE_DIGIT = 10  # the factor that keeps a test clear of the accuracy of a solve


def finish(dual: Dual, iterate: Iterate, *, afresh: bool = False) -> Iterate | None:
    """An iterate that meets the KKT conditions to rounding; None if the start is too far off.

    One that meets them already is kept as it is, unless `afresh`.
    """
    free = dual.free(iterate.alpha)
    freed = np.zeros_like(free)
    misplaced_before = len(dual.y)
    for _ in range(MOST_GUESSES):
        try:
            iterate, residual = _on_margins(dual, iterate, free.nonzero()[0], afresh)
        except np.linalg.LinAlgError:  # a matrix too large to check whole has turned out indefinite
            return None
        alpha = iterate.alpha
        tolerance = _kkt_tolerance(dual, iterate)
        near = _bound_tolerances(dual, np.abs(alpha), free, freed)

        e = dual.y - iterate.b - iterate.scores
        low = free & (alpha <= dual.lo + near)
        high = free & (alpha >= dual.hi - near)
        wrong = ~free & (np.where(alpha == dual.lo, e, -e) > tolerance)
        misplaced = int(np.count_nonzero(low | high | wrong))
        if misplaced == 0:
            return iterate if residual <= tolerance else None
        if misplaced > min(misplaced_before, 2 * int(np.count_nonzero(free))) + FEW_ROWS:
            return None  # the guesses get worse, or this one was wrong by twice its own size
        alpha = np.where(low, dual.lo, np.where(high, dual.hi, alpha))
        iterate = dual.space.moved(iterate, alpha, iterate.w)
        free = (free & ~low & ~high) | wrong
        freed |= wrong
        misplaced_before = misplaced
    return None


def bound_tolerance(lam: Array, free: Array) -> Array:
    """How near to a bound a free multiplier counts as on it, for one problem or a batch."""
    largest = (lam * free).max(axis=-1, keepdims=True)
    return UNSEEN * lam.sum(axis=-1, keepdims=True) + SPARE_DIGIT * SOLVED_TO * largest


def _on_margins(dual: Dual, start: Iterate, rows: Array, afresh: bool) -> tuple[Iterate, float]:
    """Meet (2) and (3) with these rows on their margins, and the other multipliers fixed.

    Also returns how far from its margin that has left any of them.
    """
    space = dual.space
    if len(rows) == 0:
        w = space.combine(start.alpha)
        if space.cancels(start, rounding(len(dual.y))):  # all that is left of w is rounding
            w = np.zeros_like(w)
        iterate = space.moved(start, start.alpha, w)
        unbalanced = abs(start.alpha.sum() + dual.held) > NOISE * np.abs(start.alpha).sum()
        # b is above the e of each row that can rise, and below that of each that can fall.
        e = dual.y - iterate.scores
        low = e[start.alpha < dual.hi].max(initial=-np.inf)
        high = e[start.alpha > dual.lo].min(initial=np.inf)
        b = (low + high) / 2
        return iterate._replace(b=b), np.inf if unbalanced else 0.0
    e = dual.y[rows] - start.b - start.scores[rows]
    lack_2 = space.combine(start.alpha) - start.w
    # `without_slack` may have moved them all outwards by twice the drift, as it would do again.
    outwards = min(max((-e * dual.y[rows]).min(), 0), 2 * np.max(start.drift))
    residual = float(np.abs(e + outwards * dual.y[rows]).max())
    if not afresh and _met_already(dual, start, lack_2, residual):
        return start, residual

    sigma = LOOSENESS * max(np.abs(start.alpha[rows]).max(), 1 / space.scale)
    solve = space.system(rows, sigma)
    alpha, w, b = start.alpha.copy(), start.w, start.b
    for _ in range(REFINEMENTS):  # iterative refinement, with one factorisation
        dw, db, d_alpha, d_scores, d_lack = solve(lack_2, alpha.sum() + dual.held, e)
        alpha[rows] += d_alpha
        w = w + dw
        b += db
        e = e - db - d_scores
        lack_2 = lack_2 + d_lack
    return space.moved(start, alpha, w)._replace(b=b), float(np.abs(e).max())


def _met_already(dual: Dual, iterate: Iterate, lack_2: Array, residual: float) -> bool:
    """Whether the free rows are so near their margins that a solve could show no gain."""
    if residual > SOLVED_TO:
        return False
    tolerance = _kkt_tolerance(dual, iterate)
    on_margins = residual <= min(tolerance / SPARE_DIGIT + np.max(iterate.drift), tolerance)
    meets_2 = np.abs(lack_2).max(initial=0) <= NOISE * np.abs(iterate.w).max(initial=0)
    meets_3 = abs(iterate.alpha.sum() + dual.held) <= NOISE * np.abs(iterate.alpha).sum()
    return bool(on_margins and meets_2 and meets_3)


def _kkt_tolerance(dual: Dual, iterate: Iterate) -> float:
    """How far a point may be on the wrong side of its margin, by rounding alone."""
    top, bottom = iterate.scores.max(), iterate.scores.min()
    # Where the pulls cancel, the scores have no spread, but their terms still round.
    spread = top - bottom + TERM_SHARE * np.abs(iterate.alpha).max() * dual.space.scale
    return NOISE * (1 + abs(iterate.b) + max(top, -bottom)) + SOLVED_TO * min(spread, 1)


def _bound_tolerances(dual: Dual, lam: Array, free: Array, freed: Array) -> Array:
    """A point that asked to be freed needs its multiplier, unless that can move no score."""
    usual = bound_tolerance(lam, free)
    if not freed.any():
        return usual
    moves_no_score = SOLVED_TO / TERM_SHARE / dual.space.scale
    last_digits = SOLVED_TO / SPARE_DIGIT * lam
    return np.where(freed, np.minimum(UNSEEN * lam.sum(), moves_no_score + last_digits), usual)
