"""The proof of how near optimal an answer is. Nothing here changes α, w or b.

By weak duality, the optimum lies between the dual at any feasible λ and the primal at any (w, b).
Their difference splits into parts that cannot cancel. With tᵢ = 1 − yᵢf(xᵢ),

    primal − dual = Σ max((Cᵢ − λᵢ) tᵢ, −λᵢtᵢ)  +  ½‖w − Σ αᵢxᵢ‖²  −  b Σ αᵢ.

The first sum is what complementary slackness lacks, the next part what (2) lacks, and the last
what (3) lacks. Each is taken at the worst that its rounding error allows, so the gap that is
reported bounds the true one.
"""

from math import fsum
from typing import NamedTuple

import numpy as np

from ..numerics.arrays import Array
from ..numerics.rounding import EPS, rounding
from ..problem import Dual
from .polish import Answer, last_digit, margin_error

DEFAULT_TOL = 1e-8
HOPELESS = 100  # times the tolerance, a computed gap is more than rounding in the scores explains
# A drift of 4,000 times the tolerance has still been certified, in twice the precision.
TOO_THIN = 5e4
OVERLAP = 1e-12  # multipliers that approach an overlap of the classes get about this near to it


class Objectives(NamedTuple):
    """As computed, with no regard to rounding. That is enough to follow a solver's progress."""

    primal: float
    dual: float
    squared_norm: float  # ‖w‖²

    @property
    def gap(self) -> float:
        """Rounding can put the dual on top, or even leave nothing of the primal."""
        return abs(1 - self.dual / self.primal) if self.primal else np.inf


class Certificate(NamedTuple):
    answer: Answer  # with the scores that the proof used
    objectives: Objectives
    gap: float  # the true relative gap is no larger


def objectives(dual: Dual, answer: Answer) -> Objectives:
    of_w, of_2 = dual.space.squared_lengths(answer.iterate)
    if dual.hard:
        penalty = 0.0 if answer.margins.min() >= 1 else np.inf
    else:
        penalty = float(slack_cost(dual.C, answer.margins))
    floor = float(answer.iterate.alpha @ dual.y) - of_2 / 2
    return Objectives(max(of_w, 0) / 2 + penalty, floor, of_w)


def slack_cost(C: Array, margins: Array) -> Array:
    """Σ Cᵢξᵢ, for one problem or for each row of several."""
    return np.vecdot(C, np.maximum(1 - margins, 0))


def certify(dual: Dual, answer: Answer, tol: float) -> Certificate:
    """In float64; or in twice the precision, if rounding may be all that is in the way."""
    error = margin_error(dual, answer)
    proof = _certificate(dual, answer, error, twofold=False)
    if proof.gap <= tol or proof.objectives.gap > HOPELESS * tol:
        return proof
    from ..numerics.twofold import GAIN  # late, as it loads Numba

    # Only rows near their margin add to the gap. Other support vectors can blur the objectives.
    near_margin = np.abs(answer.margins - 1) <= error
    rows = np.flatnonzero(near_margin | ((answer.iterate.alpha != 0) & (error > tol)))
    scores = answer.iterate.scores.copy()
    scores[rows] = dual.space.twofold_scores(answer.iterate, rows)
    iterate = answer.iterate._replace(scores=scores)
    answer = answer._replace(iterate=iterate, margins=dual.y * (scores + answer.b))
    error[rows] = GAIN * error[rows] + last_digit(answer.margins[rows], answer.b)
    return _certificate(dual, answer, error, twofold=True)


def proves_overlap(dual: Dual, answer: Answer) -> bool:
    """Whether the multipliers show that no hard margin exists.

    Divided by their sum, they pick a weighted mean of each class, and no plane separates classes
    that share such a point. Σ αᵢxᵢ is the difference of the two means.
    """
    if answer.margins.min() >= 1 or not answer.iterate.alpha.any():
        return False
    return dual.space.cancels(answer.iterate, OVERLAP)


def too_thin(answer: Answer, values: Objectives, tol: float) -> bool:
    """Whether a hard margin that is not yet found needs multipliers too large to certify.

    The dual still rises if all multipliers grow by Σ λᵢ / ‖w‖², and so does their scores' drift.
    """
    alpha, _, _, drift = answer.iterate
    needed = np.mean(drift) * np.abs(alpha).sum()
    # If a finer tolerance is out of reach, the error should still carry a good answer.
    allowed = TOO_THIN * max(tol, DEFAULT_TOL) * abs(values.squared_norm)
    return values.primal == np.inf and needed > allowed


def relative_gap(
    lam: Array, C: Array, margins: Array, error: Array, primal: Array | float, rest: Array | float
) -> Array:
    """A bound on the gap, for one problem or each row of several. `rest` is from (2) and (3)."""
    t = 1 - margins
    may_be_inside = t + error > 0
    too_low = np.where(may_be_inside, C - lam, 0) * (t + error)
    slackness = np.maximum(too_low, lam * (error - t)).sum(axis=-1)
    # The true primal is no lower: Σ λᵢ × errorᵢ can be lost from the slacks, and half from ½‖w‖².
    least_primal = primal - 1.5 * (lam * error).sum(axis=-1) - slackness
    with np.errstate(divide="ignore"):
        return (slackness + rest) / np.maximum(least_primal, 0) + EPS


def _certificate(dual: Dual, answer: Answer, error: Array, *, twofold: bool) -> Certificate:
    values = objectives(dual, answer)
    if dual.hard and (1 - answer.margins + error > 0).any():
        return Certificate(answer, values, 1.0)  # the primal may be infinite
    alpha = answer.iterate.alpha
    lack_2 = dual.space.distance_from_2(answer.iterate, twofold=twofold)
    lack_3 = abs(fsum(alpha)) if twofold else imbalance(alpha)
    rest = lack_2**2 / 2 + abs(answer.b) * lack_3
    gap = relative_gap(np.abs(alpha), dual.C, answer.margins, error, values.primal, rest)
    return Certificate(answer, values, float(gap))


def imbalance(alpha: Array) -> Array:
    """A bound on |Σ αᵢ|."""
    return np.abs(alpha.sum(axis=-1)) + rounding(alpha.shape[-1]) * np.abs(alpha).sum(axis=-1)
