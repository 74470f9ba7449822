"""From a primal to its dual. Nothing here knows any particular problem.

`stationarity` minimises the Lagrangian over one variable. Once there is a dual, `elimination`
shortens it and `kernels` puts a kernel in it.
"""

from collections.abc import Sequence

import sympy as sp
from sympy import Add, Expr, Rel

from ..algebra import OutOfReach
from ..algebra.calculus import using
from ..algebra.indices import free_indices, things_in, total
from ..algebra.signs import is_nonnegative, is_positive
from ..algebra.sums import grouped_alike, normal
from ..algebra.trees import degree, entries, holding
from ..restating.losses import restated
from ..statement import Primal, Program, excess, rooms, stated
from .stationarity import Step, step, without_minus


def lagrangian(primal: Primal) -> Expr:
    """The objective, plus each multiplier times the amount by which its constraint is broken.

    :param primal: The problem. One with losses is :func:`restated` first.
    :returns: The Lagrangian F, as a formula.

    >>> from softsvm_lib.symbolic import Primal, k, lagrangian
    >>> from softsvm_lib.symbolic.notation import half_norm, u, w
    >>> lagrangian(Primal(half_norm, [w[k]], {u[k]: w[k] >= 1}))
    Sum((1 - w[k])*u[k], (k, 1, d)) + Sum(w[k]**2, (k, 1, d))/2
    """
    primal = restated(primal)
    F = primal.objective
    for multiplier, constraint in primal.constraints.items():
        sign, g = without_minus(excess(constraint))
        fine = sp.Mul(multiplier, g)
        indices = free_indices(multiplier)
        F += sign * (total(fine, *indices) if indices else fine)
    return F


def dual(primal: Primal) -> Program:
    """Minimise the Lagrangian over each variable in turn, and state what is left to maximise.

    :param primal: The problem. One with losses is :func:`restated` first.
    :returns: The dual, in all the multipliers. :func:`eliminate` shortens it.
    :raises OutOfReach: If the problem is not known to be convex, or a step is beyond the engine.

    >>> from softsvm_lib.symbolic import dual
    >>> from softsvm_lib.symbolic.notation import soft_margin
    >>> for constraint in dual(soft_margin).constraints:
    ...     print(constraint)
    Eq(Sum(lambda[i]*y[i], (i, 1, n)), 0)
    Eq(C - lambda[i] - u[i], 0)
    lambda[i] >= 0
    u[i] >= 0
    """
    return dual_with_steps(restated(primal))[0]


def dual_with_steps(primal: Primal) -> tuple[Program, list[Step]]:
    """`primal` is already restated."""
    multipliers = tuple(primal.constraints)
    signs = multiplier_signs(primal)
    if any(degree(excess(rule), primal.variables) > 1 for rule in primal.constraints.values()):
        _check_convex(primal.objective, primal.variables)
    objective, steps = _minimised(lagrangian(primal), primal.variables, multipliers, signs)
    conditions = [condition for each in steps for condition in each.conditions]
    rules = dict.fromkeys([*conditions, *signs])
    _check_result(sp.Tuple(objective, *rules), primal)
    return Program("max", objective, multipliers, tuple(rules)), steps


def multiplier_signs(primal: Primal) -> list[Rel]:
    return [m >= 0 for m in rooms(primal)]


def _check_result(dual: sp.Tuple, primal: Primal) -> None:
    """Whatever the steps did, a dual is finite and real, and holds only data and multipliers."""
    if dual.has(sp.I, sp.zoo, sp.nan, sp.oo, -sp.oo):
        raise OutOfReach("no dual that is finite and real was found: check the problem's constants")
    allowed = things_in(sp.Tuple(stated(primal), *primal.constraints)) - primal.program.owners
    if stray := sorted(things_in(dual) - allowed, key=str):
        raise OutOfReach(f"{stray[0]} could not be removed from the dual")


def _check_convex(objective: Expr, variables: Sequence[Expr]) -> None:
    """A ball's curvature could make F convex where the objective is not, so try that alone."""
    terms = Add.make_args(normal(objective))
    _minimised(Add(*(t for t in terms if degree(t, variables) == 2)), variables, (), ())


def _minimised(
    F: Expr, variables: Sequence[Expr], multipliers: Sequence[Expr], signs: Sequence[Rel]
) -> tuple[Expr, list[Step]]:
    F = normal(F)
    left = list(variables)
    steps: list[Step] = []
    settled = []
    while left:
        variable = _next(F, left)
        left.remove(variable)
        own, others = holding(F, variable)
        known = [condition for earlier in steps for condition in earlier.conditions]
        short, used = using(known if degree(own, [variable]) > 1 else [], own, multipliers)
        steps.append(step(short, variable, signs)._replace(terms=own, uses=used))
        _check_bounded(steps[-1])
        if entries(steps[-1].least, *left):
            F = normal(others + steps[-1].least)
        else:  # it is kept as it was built, with its differences together
            F = others
            settled.append(steps[-1].least)
    return grouped_alike(F) + Add(*settled), steps


def _next(F: Expr, left: Sequence[Expr]) -> Expr:
    """Ramps go first, since their conditions may simplify the bowls."""
    own = {variable: holding(F, variable)[0] for variable in left}
    ramps = [variable for variable in left if degree(own[variable], left) <= 1]
    bowls = [variable for variable in left if degree(own[variable], [variable]) > 1]
    if not ramps and not bowls:
        raise OutOfReach(f"F is not convex: {left[0]} is multiplied by another variable")
    return (ramps or bowls)[0]


def _check_bounded(taken: Step) -> None:
    """Refuse a condition that cannot hold, or a minimum that lies at no real number."""
    broken = any(is_positive(excess(rule)) for rule in taken.conditions)
    level = taken.equation.lhs
    if broken or (level != taken.variable and is_positive(level)):
        raise OutOfReach(f"the primal is unbounded: nothing holds {taken.variable} back")
    logged = (log.args[0] for log in taken.equation.atoms(sp.log))
    if taken.equation.has(sp.zoo) or any(is_nonnegative(-inner) for inner in logged):
        raise OutOfReach(f"the primal has no minimum: nothing holds {taken.variable} back")
