"""A number that enters only as its square, as the radius of a ball does.

The problem is convex in that square and not in the number, so the square becomes the variable.
"""

from typing import Any

import numpy as np
import sympy as sp
from sympy import Expr, Symbol

from ..algebra.indices import names_in
from ..algebra.reading import square_of
from ..algebra.signs import is_nonnegative
from ..algebra.trees import nodes, swapped
from ..statement import Primal, excess, stated
from . import MULTIPLIERS, Restated


def in_squares(primal: Primal) -> Primal:
    """The same problem in those squares, each kept from going below zero."""
    symbols = _squares(primal)
    if not symbols:
        return primal
    # R ≥ 0 becomes R² ≥ 0. It cost nothing, since R and −R serve alike.
    changes = symbols | {root**2: symbol for root, symbol in symbols.items()}
    new = Restated(primal)
    new.objective = swapped(primal.objective, changes)
    new.variables = tuple(swapped(variable, changes) for variable in primal.variables)
    new.constraints = {m: swapped(rule, changes) for m, rule in primal.constraints.items()}
    for symbol in symbols.values():
        # A rule may already put the square at or above something that is never negative.
        if not any(is_nonnegative(excess(rule) + symbol) for rule in new.constraints.values()):
            new.add_constraint(MULTIPLIERS, symbol >= 0)
    return new


def with_roots(point: dict[Expr, Any], primal: Primal) -> dict[Expr, Any]:
    """A point of `in_squares(primal)`, as a point of `primal`."""
    symbols = _squares(primal)
    roots = {root: np.sqrt(max(point[symbol], 0)) for root, symbol in symbols.items()}
    return roots | {name: point[name] for name in point if name not in symbols.values()}


def _squares(primal: Primal) -> dict[Expr, Expr]:
    """For each such number R, the symbol that stands for R².

    One that occurs once can stay as it is, since it ties nothing together.
    """
    found = {}
    for number in primal.variables:
        rules = (rule for rule in primal.constraints.values() if rule != (number >= 0))
        parts = list(nodes(sp.Tuple(primal.objective, *rules)))
        if isinstance(number, Symbol) and parts.count(number) == parts.count(number**2) > 1:
            found[number] = square_of(number)
    taken = names_in(sp.Tuple(stated(primal), *primal.constraints))
    return {root: symbol for root, symbol in found.items() if symbol.name not in taken}
