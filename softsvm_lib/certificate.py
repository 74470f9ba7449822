"""From any solver's multipliers to b, and to a proof of how near optimal they are.

By weak duality, the optimum lies between the dual at any feasible λ and the primal at any (w, b).
So the multipliers are made feasible, and both values are computed from their definitions.
"""

from typing import NamedTuple

import numpy as np

from .inputs import Array
from .problem import Dual

EPS = float(np.finfo(float).eps)


class Iterate(NamedTuple):
    """What a solver hands over. `scores` is f(xᵢ) − b, and w is None under a kernel."""

    alpha: Array
    w: Array | None
    scores: Array


class Certificate(NamedTuple):
    alpha: Array
    w: Array | None
    scores: Array
    b_interval: tuple[float, float]
    primal: float
    dual: float

    @property
    def b(self) -> float:
        return sum(self.b_interval) / 2

    @property
    def gap(self) -> float:
        return abs(1 - self.dual / self.primal)  # rounding can put the dual on top


def certify(dual: Dual, iterate: Iterate) -> Certificate:
    alpha, w, scores = iterate
    alpha = balanced(dual, alpha, scores)
    if w is None and alpha is not iterate.alpha:
        scores = scores + dual.kernel_scores(alpha - iterate.alpha)
    interval = best_b(dual, scores)
    b, lam = sum(interval) / 2, np.abs(alpha)
    margins = dual.y * (scores + b)

    # If no point should have slack, rounding leaves some a hair inside the margin, and a large C
    # magnifies that. Stretching the whole answer moves them out, at almost no cost.
    least = float(margins.min())
    if least > 0.5:
        stretch = (1 + min(16 * EPS * (1 + abs(b) + float(np.abs(scores).max())), 1e-10)) / least
        if stretch > 1 and (lam * stretch < dual.C).all():
            alpha, lam, scores, margins = (v * stretch for v in (alpha, lam, scores, margins))
            w = None if w is None else w * stretch
            interval = (b * stretch, b * stretch)

    if w is None:
        squared = squared_dual = float(alpha @ scores)
    else:
        # w is kept apart from (2), whose sum can cancel away every digit of a short w.
        v = alpha @ dual.X
        squared, squared_dual = float(w @ w), float(v @ v)
    return Certificate(
        alpha,
        w,
        scores,
        interval,
        squared / 2 + penalty(dual, margins),
        float(lam.sum()) - squared_dual / 2,
    )


def penalty(dual: Dual, margins: Array) -> float:
    """Σ Cᵢξᵢ."""
    if dual.hard:
        return 0.0 if margins.min() >= 1 else np.inf
    return float(dual.C @ np.maximum(1 - margins, 0))


def best_b(dual: Dual, scores: Array) -> tuple[float, float]:
    """The interval of b that minimises the primal for this w.

    Point i reaches its margin at b = yᵢ − scoreᵢ, where the primal's slope in b rises by Cᵢ.
    The slope starts at minus the total Cᵢ of class +1, so the minimum is a weighted quantile.
    """
    kinks, positive, C = dual.y - scores, dual.y > 0, dual.C
    if dual.hard:
        b = float(kinks[positive].max() + kinks[~positive].min()) / 2
        return b, b
    if (C[0] == C).all():
        k = np.count_nonzero(positive)
        kinks.partition(k)
        return float(kinks[:k].max()), float(kinks[k])
    order = np.argsort(kinks)
    # Summing each class from its own end keeps a light point from being lost beside a heavy one.
    rise = np.cumsum(-dual.lo[order])
    fall = np.append(np.cumsum(dual.hi[order][::-1])[-2::-1], 0.0)
    first, last = np.argmax(rise >= fall * (1 - 1e-12)), np.argmax(rise > fall * (1 + 1e-12))
    return float(kinks[order[first]]), float(kinks[order[last]])


def balanced(dual: Dual, alpha: Array, scores: Array) -> Array:
    """The multipliers with (3) restored, taking as few as possible off their bounds."""
    excess = float(alpha.sum())
    if abs(excess) <= 4 * EPS * np.abs(alpha).sum():
        return alpha
    room = np.minimum(alpha - dual.lo, dual.hi - alpha)
    if room.sum() > abs(excess):  # the free ones share it
        return (alpha - room * (excess / room.sum())).clip(dual.lo, dual.hi)
    # Otherwise the heavier class gives it up, beginning where that costs the dual least.
    rows = np.flatnonzero(alpha * np.sign(excess) > 0)
    rows = rows[np.argsort(np.sign(excess) * (dual.y - scores)[rows])]
    left, alpha = np.cumsum(np.abs(alpha[rows])) - abs(excess), alpha.copy()
    alpha[rows] = np.sign(excess) * left.clip(0, np.abs(alpha[rows]))
    return alpha


def proves_overlap(dual: Dual, proof: Certificate) -> bool:
    """Whether the multipliers show that no hard margin exists.

    Divided by their sum, they pick a weighted mean of each class, and no plane separates classes
    that share such a point. Σ αᵢxᵢ is the difference of the two means.
    """
    alpha, total = proof.alpha, float(np.abs(proof.alpha).sum())
    if total == 0 or proof.primal < np.inf:
        return False
    if dual.gram is not None:
        return bool(alpha @ proof.scores <= 1e-14 * dual.scale * total**2)
    # Column by column, since one in small units may be the one that separates.
    return bool((np.abs(alpha @ dual.X) <= 1e-12 * total * dual.reach).all())
