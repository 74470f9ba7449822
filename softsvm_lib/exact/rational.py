"""Maximise Σ tᵢαᵢ − ½ αᵀKα over a box, with Σ αᵢ = 0, in exact arithmetic. With t = y it is (6).

This is the active-set method of `small.py`, in fractions, where nothing needs a tolerance.

The slope of the objective in αᵢ is eᵢ = tᵢ − (Kα)ᵢ, and at the top
all free rows have the same e, which is b. A *basis* of affinely independent rows is moved until
their e agree, and any other row that could still gain then joins it. The rest stay where they
started, so an optimal start is returned as it is, even where the optimum is not unique.
"""

from fractions import Fraction
from math import inf

import numpy as np

from .._core.arrays import Array
from ..small import first_bound
from .integers import Basis, WholeKernel

PRODUCTS_PER_ROW = 200  # a round compares fractions for every row, which takes as long as these


class Unbounded(ArithmeticError):
    """The objective rises for ever along some direction that the box allows."""


def slopes(kernel: WholeKernel, target: Array, alpha: Array) -> tuple[Array, Fraction]:
    """Each eᵢ, as a whole number of the unit that comes second."""
    scores, denominator = kernel.times(alpha)
    unit = kernel.unit / denominator
    return target * unit.denominator - scores, unit


def ascend(
    basis: Basis, target: Array, lo: Array, hi: Array, alpha: Array
) -> tuple[Fraction, Fraction]:
    """Move a feasible α, in place, to the top. Returns the interval of optimal b."""
    kernel = basis.kernel
    while True:
        kernel.spend(PRODUCTS_PER_ROW * len(alpha), 0, 0)
        e, unit = slopes(kernel, target, alpha)
        can_rise, can_fall = alpha < hi, alpha > lo
        best = max(np.flatnonzero(can_rise).tolist(), key=e.__getitem__)
        worst = min(np.flatnonzero(can_fall).tolist(), key=e.__getitem__)
        if e[best] <= e[worst]:
            return e[best] * unit, e[worst] * unit

        free = can_rise & can_fall
        basis.keep(free)
        _take_in(basis, by_room(np.flatnonzero(free), lo, hi, alpha), e)
        if not basis.rows:
            basis.add(worst)
        b = e[basis.rows[0]]
        agreed = (e[basis.rows] == b).all()
        entering = best if e[best] > b else worst

        if agreed and not basis.add(entering):
            # The row is in the span of the basis. Trading one for the other moves no score, so
            # the objective rises at a constant rate until some multiplier meets a bound.
            rows = [*basis.rows, entering]
            move = basis.trade(entering) if e[entering] > b else -basis.trade(entering)
            step: Fraction | float = inf
        else:  # Newton's step, to where the basis agrees
            rows = basis.rows
            move = basis.solve(e[rows]) * (unit / kernel.unit)
            step = 1

        bound = np.where(move > 0, hi[rows], -lo[rows])  # mirrored where α falls, as lo may be −∞
        allowed, _ = first_bound(np.sign(move) * alpha[rows], np.abs(move), bound)
        step = min(step, allowed)
        if step == inf:
            raise Unbounded
        alpha[rows] += step * move


def is_unique(basis: Basis, on_margin: Array, lo: Array, hi: Array, alpha: Array) -> bool:
    """Whether no other α is optimal.

    Another would differ only on the margin, in a direction that the box allows and that moves no
    score. Such a direction either lies among the free rows, or takes some row off its bound.
    """
    can_rise = on_margin & (alpha < hi)
    can_fall = on_margin & (alpha > lo)
    free = can_rise & can_fall
    basis.keep(free)
    for i in np.flatnonzero(free).tolist():
        if i not in basis.rows and not basis.add(i):
            return False
    if (can_rise == can_fall).all():
        return True
    # Pay for leaving a bound, and charge for moving scores. Only a free ride has no top.
    pay = (can_rise.astype(int) - can_fall).astype(object)
    direction = np.full(len(alpha), Fraction(0))
    least = np.where(can_fall, -inf, direction)
    most = np.where(can_rise, inf, direction)
    try:
        ascend(basis, pay, least, most, direction)
    except Unbounded:
        return False
    return True


def by_room(rows: Array, lo: Array, hi: Array, alpha: Array) -> list[int]:
    """The rows, from the one furthest from its bounds. Those can best absorb a correction."""
    return sorted(rows.tolist(), key=lambda i: -min(alpha[i] - lo[i], hi[i] - alpha[i]))


def _take_in(basis: Basis, rows: list[int], e: Array) -> None:
    """Add free rows until one is dependent, which saves a round for each."""
    seen = set(e[basis.rows])
    for i in rows:
        if e[i] not in seen and not basis.add(i):  # twins have the same e, and one will do
            return
        seen.add(e[i])
