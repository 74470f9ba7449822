"""A formula or a program written out for a handful of given points."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import Any

import numpy as np
import sympy as sp
from sympy import Add, Expr, Indexed, Sum, Symbol

from .data import Data
from .indices import free_indices
from .numeric import prepared, prepared_whole, tabulated
from .programs import Primal, Program, as_program
from .reading import formula
from .refusals import Refusal
from .trees import mapped, swapped

# More terms than this are past reading, and take SymPy seconds.
MOST_TERMS = 2000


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
        return sp.expand(_spelled(expr, _checked(expr, Data(expr, values))))
    program = as_program(problem)
    whole = prepared_whole(program)
    data = _checked(whole, Data(whole, values, unknown=program.owners))
    objective, rules, *_ = whole
    variables = (entry for variable in program.variables for entry in _instances(variable, data))
    spelled = (_spelled(each, data) for rule in rules for each in _instances(rule, data))
    kept = (rule for rule in spelled if rule.func(*rule.args) != sp.true)
    objective = sp.expand(_spelled(objective, data), deep=False, log=False, power_exp=False)
    return Program(program.sense, objective, tuple(variables), tuple(kept))


def _checked(expr: sp.Basic, data: Data) -> Data:
    if (count := data.terms_in(expr.atoms(Sum))) > MOST_TERMS:
        raise Refusal(f"up to {MOST_TERMS:,} terms are written out, and this has {count:,}")
    return data


def _instances(expr: Expr, data: Data, indices: Sequence[Expr] | None = None) -> Iterator[Expr]:
    """`expr` at each value of the indices, which are its free ones unless others are given."""
    indices = free_indices(expr) if indices is None else indices
    for place in product(*map(data.places, indices)):
        yield swapped(expr, dict(zip(indices, map(sp.Integer, place))))


def _spelled(expr: Expr, data: Data) -> Expr:
    if isinstance(expr, Sum):
        terms = _instances(expr.function, data, expr.variables)
        return Add(*(_spelled(term, data) for term in terms))
    expr = mapped(expr, lambda child: _spelled(child, data))
    if isinstance(expr, Symbol) and expr in data.values:
        return _number(data.values[expr])
    if isinstance(expr, Indexed) and expr.base in data.values:
        if free := free_indices(expr):
            raise Refusal(f"{expr} depends on {free[0]}: put a number there, or sum over it")
        tabulated(expr, data)  # this checks that the entry exists
        place = (int(a) - data.first(expr, axis) for axis, a in enumerate(expr.indices))
        return _number(np.asarray(data.values[expr.base])[tuple(place)])
    return expr


def _number(value: Any) -> Expr:
    """A float32 is read as it prints, too."""
    if isinstance(value, np.floating):
        return formula(float(str(value)))
    return formula(int(value) if isinstance(value, bool | np.bool_) else value)
