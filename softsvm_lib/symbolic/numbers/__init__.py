"""Formulas and programs, with numbers put in. This is what ties the algebra to the solver.

`data` checks the numbers, and evaluates a formula on them. `optimiser` solves a program, by reading
it into `cones`.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import sympy as sp
from sympy import Add, Expr, Indexed, Sum, Symbol

from ..algebra import Refusal
from ..algebra.indices import free_indices
from ..algebra.reading import formula
from ..algebra.trees import mapped
from ..statement import Primal, Program, as_program, excess
from .data import Data, Place, position, prepared, prepared_whole, tabulated

# More terms than this are past reading, and take SymPy seconds.
MOST_TERMS = 2000


def evaluate(expr: Expr, values: Mapping[Any, Any]) -> float | np.ndarray:
    """The value of a formula. Zero times infinity is zero, so that 0 log 0 is.

    :param expr: The formula.
    :param values: A dict from each symbol to its number, from each array, such as `x`, to its
        entries, and from :class:`K` to its matrix. Sizes are read from the arrays.
    :returns: A number, or an array with an axis for each index that is not summed over. The axes
        come in the order i, j, p, q, any `Idx` by name, k, h.

    >>> from softsvm_lib.symbolic import evaluate
    >>> from softsvm_lib.symbolic.notation import b, f, w, x
    >>> evaluate(f, {x: [[1, 0], [1, 2]], w: [3, 1], b: -1})
    array([2., 4.])
    """
    expr = prepared(formula(expr))
    table = tabulated(expr, Data(expr, values), free_indices(expr))
    return table if table.ndim else float(table)


def violation(program: Primal | Program, values: Mapping[Any, Any]) -> float:
    """The most by which any constraint is broken.

    :param program: A primal or a dual.
    :param values: As for :func:`evaluate`, with the variables among them.
    :returns: That amount: zero at a feasible point, and infinite at a NaN.

    >>> from softsvm_lib.symbolic import violation
    >>> from softsvm_lib.symbolic.notation import b, soft_margin, w, x, xi, y
    >>> violation(soft_margin, {x: [[-1], [1]], y: [-1, 1], w: [0.75], b: 0, xi: [0, 0]})
    0.25
    """
    rules = prepared(formula(sp.Tuple(*as_program(program).constraints)))
    data = Data(rules, values)
    worst = 0.0
    for rule in rules:
        g = tabulated(excess(rule), data, free_indices(rule))
        g = np.abs(g) if isinstance(rule, sp.Eq) else g
        worst = max(worst, np.where(np.isnan(g), np.inf, g).max(initial=0))
    return float(worst)


def written_out(problem: Primal | Program | Expr, values: Mapping[Any, Any]) -> Program | Expr:
    """Spell out every sum and constraint for a handful of points, in exact numbers.

    :param problem: A primal, a dual or a formula.
    :param values: As for :func:`evaluate`, but whatever is left out stays a symbol.
    :returns: A program for a primal or a dual, and a formula for a formula. Entries count from 1.

    >>> from softsvm_lib.symbolic import i, total, written_out
    >>> from softsvm_lib.symbolic.notation import lam, y
    >>> written_out(total(lam[i] * y[i], i), {y: [1, -0.5]})
    lambda[1] - lambda[2]/2
    """
    if not isinstance(problem, Primal | Program):
        expr = prepared(formula(problem))
        return sp.expand(_spelled(expr, _checked(expr, Data(expr, values)), {}))
    program = as_program(problem)
    whole = prepared_whole(program)
    data = _checked(whole, Data(whole, values, unknown=program.owners))
    objective, rules, *_ = whole
    variables = (entry for variable in program.variables for entry in _instances(variable, data))
    spelled = (each for rule in rules for each in _instances(rule, data))
    kept = (rule for rule in spelled if rule.func(*rule.args) != sp.true)
    objective = sp.expand(_spelled(objective, data, {}), deep=False, log=False, power_exp=False)
    return Program(program.sense, objective, tuple(variables), tuple(kept))


def _checked(expr: sp.Basic, data: Data) -> Data:
    if (count := data.terms_in(expr.atoms(Sum))) > MOST_TERMS:
        raise Refusal(f"up to {MOST_TERMS:,} terms are written out, and this has {count:,}")
    return data


def _instances(expr: Expr, data: Data) -> list[Expr]:
    """`expr` at each value of its free indices."""
    return [_spelled(expr, data, place) for place in data.places(free_indices(expr), {})]


def _spelled(expr: Expr, data: Data, place: Place) -> Expr:
    if expr in place:
        return sp.Integer(place[expr])
    if isinstance(expr, Sum):
        return Add(*(_spelled(term, data, at) for term, at in data.terms(expr, place)))
    expr = mapped(expr, lambda child: _spelled(child, data, place))
    if isinstance(expr, Symbol) and expr in data.values:
        return _number(data.values[expr])
    if isinstance(expr, Indexed) and expr.base in data.values:
        if free := free_indices(expr):
            raise Refusal(f"{expr} depends on {free[0]}: put a number there, or sum over it")
        return _number(np.asarray(data.values[expr.base])[position(expr, data, [])])
    return expr


def _number(value: Any) -> Expr:
    """A float32 is read as it prints, too."""
    if isinstance(value, np.floating):
        return formula(float(str(value)))
    return formula(int(value) if isinstance(value, bool | np.bool_) else value)
