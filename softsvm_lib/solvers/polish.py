"""From any solver's iterate to an answer: feasible multipliers, and the best b for their w."""

from typing import NamedTuple

import numpy as np

from ..numerics.arrays import Array
from ..numerics.rounding import EPS, rounding
from ..problem import BoxQP, Dual
from ..spaces.base import Iterate

STRETCH_SHARE = 1 / 8  # of the tolerance may go on stretching, which costs about twice that
TIED = 1e-12  # totals of weights that agree this nearly differ only by rounding
NO_LEEWAY = 1e-13  # ends of b's interval that are this close differ only by rounding
PAIRWISE = 4 * EPS  # NumPy's pairwise sum is about this exact
REROUNDED = 1.25  # rounding the multipliers again adds less than a quarter to a score's error
NO_SLACK = 0.5  # with every margin above this, the answer may be a hard margin in the making


class Answer(NamedTuple):
    iterate: Iterate
    b: float
    leeway: float  # b may move this far either way, at no cost to the primal
    margins: Array  # yᵢf(xᵢ)
    flat: bool = False  # whether w was found to be zero


def polish(dual: Dual, iterate: Iterate, tol: float) -> Answer:
    iterate = balanced(dual, iterate)
    low, high = best_b(dual, iterate.scores)
    b = (low + high) / 2
    answer = Answer(iterate, b, high - b, dual.y * (iterate.scores + b))
    return _stretched(dual, answer, STRETCH_SHARE * tol)


def as_returned(dual: Dual, answer: Answer, tol: float) -> tuple[Answer, float]:
    """The answer exactly as the caller will have it, and its b for the caller's origin."""
    iterate = answer.iterate
    if flat := _has_no_direction(dual, iterate):
        answer = polish(dual, dual.space.moved(iterate, iterate.alpha, 0 * iterate.w), tol)
    # A hard margin must have room for what rounding b does to it.
    room = STRETCH_SHARE * tol if answer.margins.min() >= 1 else 0.0
    iterate, b, intercept = dual.space.carried_back(answer.iterate, answer.b, room)
    fixed = answer.leeway < NO_LEEWAY or dual.free(iterate.alpha).any()
    margins = answer.margins if iterate is answer.iterate else dual.y * (iterate.scores + b)
    return Answer(iterate, b, 0.0 if fixed else answer.leeway, margins, flat), intercept


def leaning_out(dual: Dual, answer: Answer, tol: float) -> Answer:
    """With w and b stretched, so that no free point is left a hair inside its margin.

    That hair costs Cᵢ, which can dwarf the whole primal when the weights are far apart.
    """
    alpha, w = answer.iterate.alpha, answer.iterate.w
    if w.size == 0:  # under a kernel w is its multipliers, and their caps hold them
        return answer
    stretch = 1 + STRETCH_SHARE * tol
    iterate = dual.space.moved(answer.iterate, alpha, w * stretch)
    b = answer.b * stretch
    return Answer(iterate, b, answer.leeway, dual.y * (iterate.scores + b))


def _has_no_direction(dual: Dual, iterate: Iterate) -> bool:
    """Whether w is zero: one class is capped throughout, and the pulls on w cancel."""
    alpha = iterate.alpha
    one_class_capped = (alpha == dual.hi)[dual.y > 0].all() or (alpha == dual.lo)[dual.y < 0].all()
    return bool(one_class_capped) and dual.space.cancels(iterate, rounding(len(alpha)))


def balanced(problem: BoxQP, iterate: Iterate) -> Iterate:
    """The iterate with (3) restored, taking as few multipliers as possible off their bounds."""
    alpha = iterate.alpha
    excess = float(alpha.sum())
    if abs(excess) <= PAIRWISE * np.abs(alpha).sum():
        return iterate
    room = np.minimum(alpha - problem.lo, problem.hi - alpha)
    if room.sum() > abs(excess):  # the free ones share it
        alpha = np.clip(alpha - room * (excess / room.sum()), problem.lo, problem.hi)
    else:  # the heavier class gives it up, beginning where that costs the dual least
        sign = np.sign(excess)
        rows = np.flatnonzero(sign * alpha > 0)
        rows = rows[np.argsort(sign * (problem.target - iterate.scores)[rows])]
        held = np.abs(alpha[rows])
        alpha = alpha.copy()
        alpha[rows] = sign * np.clip(np.cumsum(held) - abs(excess), 0, held)
    return problem.space.moved(iterate, alpha, iterate.w)


def best_b(dual: Dual, scores: Array) -> tuple[float, float]:
    """The interval of b that minimises the primal for this w.

    Point i reaches its margin at b = yᵢ − scoreᵢ, where the primal's slope in b rises by Cᵢ.
    The slope starts at minus the total Cᵢ of class +1, so the minimum is a weighted quantile.
    """
    kinks = dual.y - scores
    positive = dual.y > 0
    if dual.hard:
        b = float(kinks[positive].max() + kinks[~positive].min()) / 2
        return b, b
    if (dual.C[0] == dual.C).all():  # a plain quantile needs no sort
        k = np.count_nonzero(positive)
        kinks.partition(k)
        return float(kinks[:k].max()), float(kinks[k])
    order = np.argsort(kinks)
    # Summing each class from its own end keeps a light point from being lost beside a heavy one.
    rise = np.cumsum(-dual.lo[order])
    fall = np.append(np.cumsum(dual.hi[order][::-1])[-2::-1], 0.0)
    first = np.argmax(rise >= fall * (1 - TIED))
    last = np.argmax(rise > fall * (1 + TIED))
    return float(kinks[order[first]]), float(kinks[order[last]])


def b_at_the_top(e: Array, alpha: Array, lo: Array, hi: Array) -> tuple[Array, Array]:
    """The interval of b that the KKT conditions allow, for one problem or each row of several.

    With eᵢ = yᵢ − scoreᵢ, b is above that of each row that can rise, and below each that can fall.
    """
    low = np.where(alpha < hi, e, -np.inf).max(axis=-1)
    high = np.where(alpha > lo, e, np.inf).min(axis=-1)
    return low, high


def margin_error(dual: Dual, answer: Answer) -> Array:
    """A bound on the rounding error of each margin."""
    distance = np.abs(answer.margins - 1)
    return dual.space.error(answer.iterate, distance) + last_digit(answer.margins, answer.b)


def last_digit(margins: Array, b: Array | float) -> Array:
    """What rounding a score, and adding b to it, can do to a margin."""
    return EPS * (np.abs(margins) + abs(b))


def _stretched(dual: Dual, answer: Answer, most: float) -> Answer:
    """If no point should have slack, move them all just outside the margin.

    Rounding leaves some a hair inside, and a large C magnifies that. Stretching the whole answer
    costs almost nothing.
    """
    least = float(answer.margins.min())
    if least <= NO_SLACK:
        return answer
    alpha, w, scores, drift = answer.iterate
    if (np.abs(alpha) >= least * dual.C).any():
        return answer
    clearance = most
    if least > 1 - most:  # near the end, take no more than rounding calls for
        doubt = 2 * margin_error(dual, answer) - (answer.margins - least)
        clearance = min(float(doubt.max()), most)
        if max(clearance + 1 - least, EPS) * dual.C.sum() < most * np.abs(alpha).sum():
            return answer  # so small a C magnifies nothing
    stretch = (1 + clearance) / least
    if stretch <= 1 or (np.abs(alpha) * stretch >= dual.C).any():
        return answer
    iterate = Iterate(alpha * stretch, w * stretch, scores * stretch, drift * stretch * REROUNDED)
    b = answer.b * stretch
    return Answer(iterate, b, 0.0, dual.y * (iterate.scores + b))
