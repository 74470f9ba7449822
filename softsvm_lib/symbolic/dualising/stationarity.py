"""Minimise a Lagrangian over one variable. It is a ramp in it, a parabola, or a smooth loss."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import sympy as sp
from sympy import Add, Eq, Expr, Rel

from ..algebra import OutOfReach
from ..algebra.calculus import derivative
from ..algebra.indices import lettered, summed, unshared
from ..algebra.reading import check_variable, formula
from ..algebra.signs import is_nonnegative, is_positive
from ..algebra.sums import grouped, grouped_alike, leading_sign, normal, split
from ..algebra.trees import entries, factored_out, mapped, owner, subscripts, swapped
from ..restating.losses import LOSSES, Z

# The slope and the weight in A ℓ(z) − T z, for a smooth loss ℓ.
T = sp.Dummy("T", real=True)
A = sp.Dummy("A", positive=True)


class Step(NamedTuple):
    """What a zero derivative demands, and what then becomes of the terms that hold the variable."""

    variable: Expr
    equation: Eq
    conditions: tuple[Rel, ...]
    least: Expr
    #: Those terms as they stood before the step, and the earlier conditions that were used on them.
    terms: Expr = sp.S.Zero
    uses: Sequence[Rel] = ()


def stationary(F: Expr, variable: Expr, given: Sequence[Rel] = ()) -> Eq:
    """What a zero derivative demands.

    :param F: A Lagrangian, from :func:`lagrangian`.
    :param variable: A symbol, or a typical entry such as `w[k]`.
    :param given: Signs, such as `lam[i] >= 0`, if the curvature of F depends on them.
    :returns: An equation. If F curves upwards in the variable, it gives the variable's value at the
        minimum. If F is affine in it, it is the condition without which F has no minimum.

    >>> from softsvm_lib.symbolic import lagrangian, stationary
    >>> from softsvm_lib.symbolic.notation import b, soft_margin
    >>> stationary(lagrangian(soft_margin), b)
    Eq(Sum(lambda[i]*y[i], (i, 1, n)), 0)
    """
    check_variable(variable, formula(F))
    return step(normal(F), variable, given).equation


def step(F: Expr, variable: Expr, given: Sequence[Rel]) -> Step:
    """`F` is in normal form."""
    weights = _weights(F, variable)
    slope = weights.pop(Z, sp.S.Zero)
    if not weights:
        return _ramp(variable, slope)
    (shape, weight), *others = weights.items()
    if -shape in LOSSES:
        shape, weight = -shape, -weight
    if others or shape not in (Z**2, *LOSSES):
        raise OutOfReach(f"cannot solve for {variable}: take F from lagrangian(), which restates")
    # Where the weight is zero, the formulas stand for their limits.
    if weight == 0 or not is_nonnegative(weight, given):
        curvature = swapped(weight * shape.diff(Z, 2), {Z: variable})
        raise OutOfReach(
            f"the curvature of F in {variable} is {curvature}, which is not known to be positive, "
            "so F may not be convex: declare constants with positive=True"
        )
    if shape != Z**2:
        return _smooth(variable, shape, weight, slope)
    if not is_positive(weight) and not entries(weight, *(rule.lhs for rule in given)):
        raise OutOfReach(
            f"the dual would divide by {weight}, the weight on the square of {variable}, "
            "which may be 0: declare constants with positive=True"
        )
    return _parabola(variable, weight, slope)


def without_minus(expr: Expr) -> tuple[int, Expr]:
    """A sign, and `expr` times it: turned round if every term carries a minus."""
    turn = all(term.could_extract_minus_sign() for term in Add.make_args(expr))
    return (-1, -expr) if turn else (1, expr)


def _weights(F: Expr, variable: Expr) -> dict[Expr, Expr]:
    """For each function of one entry z of the variable, what multiplies it in F."""
    parts: dict[Expr, Expr] = {}
    for body, over in map(split, Add.make_args(F)):
        weight, rest = factored_out(body, [variable])
        if rest == 1:
            continue
        entry, *others = entries(rest, variable)
        if others:
            raise OutOfReach(
                f"F holds a product of two different entries of {owner(variable)}: write such a "
                "quadratic as a sum of squares, with Q = L Lᵀ as "
                "total(total(L[k, h] * w[k], k) ** 2, h)"
            )
        shape = swapped(rest, {entry: Z})
        parts[shape] = parts.get(shape, 0) + summed(weight * entry, over)
    return {shape: derivative(part, variable) for shape, part in parts.items()}


def _ramp(variable: Expr, slope: Expr) -> Step:
    _, level = without_minus(grouped_alike(slope))
    equation = Eq(level, 0, evaluate=False)
    conditions = () if level == 0 else (equation,)  # 0 = 0 constrains nothing
    return Step(variable, equation, conditions, sp.S.Zero)


def _parabola(variable: Expr, weight: Expr, slope: Expr) -> Step:
    slope = grouped(slope)
    point = grouped(normal(-slope / (2 * weight)))
    scale = -1 / weight / 4
    if is_positive(weight) and not isinstance(slope, Add):
        # The square of a single sum is written as a double sum.
        number, single = slope.as_coeff_Mul()
        first, second = (split(unshared(single)) for _ in range(2))
        term = sp.Mul(scale, number**2, first.body, second.body)
        least = summed(term, (*first.over, *second.over, *subscripts(variable)))
    else:  # over a multiplier, only the unexpanded square shows that the dual is concave
        least = summed(scale * (leading_sign(slope) * slope) ** 2, subscripts(variable))
    return Step(variable, Eq(variable, point, evaluate=False), (), lettered(least))


def _smooth(variable: Expr, loss: Expr, weight: Expr, slope: Expr) -> Step:
    point, depth, bounds = _conjugate(loss)
    values = {A: weight, T: -grouped_alike(slope)}
    equation = Eq(variable, swapped(point, values), evaluate=False)
    conditions = tuple(swapped(bound, values) for bound in bounds)
    sign, depth = without_minus(swapped(depth, values))
    least = -sign * summed(depth, subscripts(variable))
    return Step(variable, equation, conditions, lettered(least))


@cache
def _conjugate(loss: Expr) -> tuple[Expr, Expr, list[Rel]]:
    """Where A ℓ(z) − T z is least, how far below zero, and within what bounds, for A ≥ 0.

    It has a least value wherever T / A is a slope that ℓ has, so the range of ℓ′ gives the bounds.
    Where a formula has no value, at a bound or at A = 0, it stands for its limit.
    """
    t = sp.Dummy(real=True)
    slope = loss.diff(Z)
    (point,) = sp.solve(slope - t, Z, check=False, simplify=False)
    depth = t * point - loss.subs(Z, point)
    depth = depth.replace(sp.log, lambda inner: _log_apart(inner, {t: slope.subs(Z, 1)}))
    depth = sp.expand(depth, power_exp=False)
    parts = sp.collect(depth, list(depth.atoms(sp.Function)), evaluate=False)

    def scaled(function: Expr) -> Expr:
        return mapped(function, lambda inner: sp.factor(inner.subs(t, T / A)))

    weighted = (sp.expand(A * parts[key].subs(t, T / A)) * scaled(key) for key in parts)
    start = 0 if loss.has(sp.log(Z)) else -sp.oo
    ends = {sp.Ge: sp.limit(slope, Z, start), sp.Le: sp.limit(slope, Z, sp.oo)}
    bounds = [side(T, A * end, evaluate=False) for side, end in ends.items() if end.is_finite]
    return scaled(point), Add(*weighted), bounds


def _log_apart(product: Expr, inside: dict[Expr, Expr]) -> Expr:
    """The log of a product as a sum of logs, of factors that are positive at `inside`."""
    powers = (factor.as_base_exp() for factor in sp.Mul.make_args(sp.factor(product)))
    return Add(*(power * sp.log(base * sp.sign(base.subs(inside))) for base, power in powers))
