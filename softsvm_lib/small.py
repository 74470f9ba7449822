"""Dual (6) of the soft-margin SVM, solved by the active-set method.

    (6)  minimise −(5), subject to (3) and 0 ≤ λᵢ ≤ C
    (5)  Σ λᵢ − ½‖w‖²
    (3)  Σ λᵢyᵢ = 0
    (2)  w = Σ λᵢyᵢxᵢ

At the optimum, the KKT conditions put each point in one of three groups,
by its multiplier λ and its functional margin m = y f(x):

    zero      λ = 0        m ≥ 1
    free      0 < λ < C    m = 1
    capped    λ = C        m ≤ 1

If we knew the groups, only linear equations would be left. So we guess
the groups, and correct the guess:

1. Move the free multipliers towards the values that give them all m = 1.
2. If one reaches 0 or C on the way, stop, and fix it there. Go back to 1.
3. If no point breaks its condition, stop. Else make free the one that breaks
   it most, whose slope in (5), 1 − m, leads off its bound. Go back to 1.

Every move keeps λ feasible, and no move lowers the dual objective (5).
For the method at full size, see Scheinberg, "An efficient implementation
of an active set method for SVMs" (2006). This file needs only NumPy.
"""

from typing import NamedTuple

import numpy as np
from numpy import ndarray as Array

TOLERANCE = 1e-8  # the largest relative duality gap that we accept
KKT_TOLERANCE = 1e-10  # rounding may break a condition by this much
ROUNDING = 1e-12  # beside a number of size 1, this counts as zero
STEPS_PER_POINT = 20  # 2 or 3 are usual; rounding can make guesses repeat
INSEPARABLE = (
    "the classes are not separable, or only by a margin too thin for "
    "float64, so C=inf has no solution; use a finite C"
)


class Optimum(NamedTuple):
    """The answer: `lam`, `w`, `b` and the relative duality `gap`."""

    lam: Array  # the multipliers λ
    w: Array
    b: float
    gap: float  # (primal − dual) / primal, as computed in floats


def solve_dual(X: Array, y: Array, C: float | Array) -> Optimum:
    """Solve (6) for up to a few hundred points, and check the duality gap.

    X has a row for each point, and each label in y is +1 or −1. C=inf gives
    the hard margin. C may also hold one number for each point, and the
    penalty is then Σ Cᵢξᵢ. Returns `lam`, `w`, `b` and the relative `gap`,
    or raises a ValueError that says why not.

    >>> from softsvm_lib.small import solve_dual
    >>> solve_dual([[3, 3], [4, 3], [1, 1]], [1, 1, -1], C=1).lam.round(9)
    array([0.25, 0.  , 0.25])
    """
    X = np.asarray(X, dtype=float)
    y = np.asarray(y)
    if X.ndim != 2 or y.shape != (len(X),) or not np.isfinite(X).all():
        raise ValueError("X needs a row of finite numbers for each label")
    if set(y.tolist()) != {-1, 1} or not np.all(np.asarray(C) > 0):
        raise ValueError("y must hold just +1 and -1, and C must be positive")
    y = y.astype(float)
    C = np.full(len(y), C, dtype=float)

    # By (3), moving all the points together changes neither λ nor w.
    # Near the origin, fewer digits are lost to rounding.
    centred = X - X.mean(axis=0)
    lam = multipliers(centred, y, C)
    w = (lam * y) @ centred  # (2)
    b = intercept(X, y, C, lam, w)

    dual = lam.sum() - w @ w / 2  # (5)
    m = y * (X @ w + b)
    if (lam < C).all() and m.min() > 0:
        # No point is capped, so every m should be at least 1. Rounding may
        # leave 0.999…, and C times that slack could be huge or infinite.
        # Dividing w and b by the least m, if positive, makes every slack zero.
        w = w / m.min()
        b = b / m.min()
        primal = w @ w / 2
    else:
        inside = m < 1
        primal = w @ w / 2 + C[inside] @ (1 - m[inside])
    gap = 1 - dual / primal
    if not abs(gap) <= TOLERANCE:  # also if the gap is "not a number"
        raise ValueError(f"rounding left a duality gap of {gap:.1e}; use solve")
    return Optimum(lam, w, float(b), float(gap))


def multipliers(X: Array, y: Array, C: Array) -> Array:
    """The loop over the three steps, from λ = 0, which is feasible."""
    lam = np.zeros(len(y))
    # The points that we guess to be free. One that has just joined is
    # still at its bound. Any point will do as the first.
    free = [0]
    for _ in range(STEPS_PER_POINT * len(y)):  # if these run out, the gap tells
        if len(free) > 1:  # by (3), one multiplier cannot move alone
            w = (lam * y) @ X
            change, t_goal = direction(X[free], y[free], w)  # step 1
            bound = np.where(change > 0, C[free], 0)
            t_bound, first = first_bound(lam[free], change, bound)
            t = min(t_goal, t_bound)
            if t == np.inf:  # (5) has no limit, so the primal has no solution
                raise ValueError(INSEPARABLE)
            lam[free] += t * change
            if t_bound < t_goal:  # step 2
                stopped = free.pop(first)
                lam[stopped] = bound[first]
                continue

        w = (lam * y) @ X  # step 3
        b = y[free[0]] - X[free[0]] @ w  # this point has m = 1
        m = y * (X @ w + b)
        violation = np.where(lam == 0, 1 - m, m - 1)  # zero, or else capped
        violation[free] = 0
        if violation.max() <= KKT_TOLERANCE:
            break
        free.append(int(violation.argmax()))

    # A multiplier that is within rounding of a bound is put exactly on it.
    lam[lam < ROUNDING * lam.max()] = 0
    return np.where(lam > C * (1 - ROUNDING), C, lam)


def direction(X: Array, y: Array, w: Array) -> tuple[Array, float]:
    """For the free points: Δλ, and the t for which λ + t Δλ is the goal."""
    # We want (w + Δw)ᵀxᵢ + b = yᵢ, which is m = 1, for each free point.
    # Subtract the equation of the first of them, x₀, and b drops out:
    #     (xᵢ − x₀)ᵀΔw = (yᵢ − y₀) − (xᵢ − x₀)ᵀw.
    edges = X[1:] - X[0]
    right_side = (y[1:] - y[0]) - edges @ w
    # lstsq finds the shortest Δw that comes nearest to solving these. `rank`
    # counts the independent rows. A row that is a combination of the others,
    # to a relative error of about `rcond`, does not count.
    change_w, _, rank, _ = np.linalg.lstsq(edges, right_side, rcond=ROUNDING)

    # Let aᵢ = yᵢΔλᵢ. For now the vector a leaves out a₀, which by (3) is
    # minus the sum of the others. Then, with sums over i ≥ 1:
    #     Δw = Σ aᵢ (xᵢ − x₀), by (2);  and  Σ Δλ = Σ aᵢ (yᵢ − y₀).
    if rank == len(edges):
        # Δw solves all the equations. A part at right angles to the rows of
        # `edges` would only add length, so Δw is a combination of those rows.
        a = np.linalg.lstsq(edges.T, change_w, rcond=ROUNDING)[0]
        t_goal = 1.0
    else:
        # The rows were independent until the last point joined, so its row is
        # a combination of the others. While they keep m = 1, its m cannot
        # change, and it is not 1. So a residual is left, which we take as a.
        # That is at right angles to each column of `edges`, so edges.T @ a = 0,
        # and this move leaves w alone. The vector of the yᵢ − y₀ is
        # a + edges @ (change_w + w). Dot it with a to see that (5) rises by
        # t Σ Δλ = t ‖a‖², so only a bound can stop us. The point that stops is
        # part of the one dependence, and without it the rows are independent.
        a = right_side - edges @ change_w
        # If only rounding made the point join, a is zero, and we stay put; or
        # it is noise, and if that move spoils λ, the gap will show it.
        t_goal = np.inf if a.any() else 0.0
    a = np.append(-a.sum(), a)
    # Rounding may leave 1e-17 for 0. At a bound, that would stop the move.
    a[np.abs(a) < ROUNDING * np.abs(a).max()] = 0
    return a * y, t_goal  # Δλᵢ = yᵢaᵢ, as yᵢ² = 1


def first_bound(lam: Array, change: Array, bound: Array) -> tuple[float, int]:
    """The least t at which λ + t Δλ meets a bound, and which entry does."""
    # Skip the entries that do not move, or whose bound is infinitely far.
    limited = np.flatnonzero((change != 0) & (bound != np.inf))
    if len(limited) == 0:
        return np.inf, -1
    t = (bound[limited] - lam[limited]) / change[limited]
    return t.min(), limited[t.argmin()]


def intercept(X: Array, y: Array, C: Array, lam: Array, w: Array) -> float:
    """The middle of the interval of b that the KKT conditions allow."""
    on_margin = y - X @ w  # for each point, the b that would give it m = 1
    # λ < C needs m ≥ 1, and λ > 0 needs m ≤ 1. A free point needs both.
    # As b rises, m rises where y = +1, and falls where y = −1.
    # By (3), neither of these two sets is empty.
    at_least = np.where(y > 0, lam < C, lam > 0)
    at_most = np.where(y > 0, lam > 0, lam < C)
    return (on_margin[at_least].max() + on_margin[at_most].min()) / 2
