"""Restating a problem, so that its Lagrangian can be minimised one number at a time.

`squares` takes R² as the variable in place of R, and then `losses` gives each loss new variables.
Here is what both of them build, and the names that they give.
"""

from collections.abc import Sequence
from itertools import chain, count

import sympy as sp
from sympy import Expr, Rel

from ..algebra.indices import all_indices, free_indices, names_in
from ..algebra.trees import entry_of
from ..statement import Primal, stated

# The book's own letters come first, so that the hinge gives the primal of chapter 2.
SLACKS = ("xi", "zeta", "eta", "omega")
ARGUMENTS = ("z", "v", "r", "s")
LEVELS = ("t", "theta")
MULTIPLIERS = ("lambda", "mu", "alpha", "beta", "gamma", "kappa")
FLOOR_MULTIPLIERS = ("u", "pi")


class Restated(Primal):
    """A primal with the variables and constraints added so far. It is never restated again."""

    def __init__(self, primal: Primal) -> None:
        self.objective = primal.objective
        self.variables = primal.variables
        self.constraints = dict(primal.constraints)
        whole = sp.Tuple(stated(primal), *primal.variables, *primal.constraints)
        self._taken = names_in(whole) | {index.name for index in all_indices(whole)}

    def add_variable(self, names: Sequence[str], standing_for: Expr) -> Expr:
        variable = self._entry(names, standing_for)
        self.variables += (variable,)
        return variable

    def add_constraint(self, names: Sequence[str], rule: Rel) -> Expr:
        """Add the constraint, and return its multiplier."""
        multiplier = self._entry(names, rule)
        self.constraints[multiplier] = rule
        return multiplier

    def _entry(self, names: Sequence[str], like: sp.Basic) -> Expr:
        """A new symbol, with the indices of `like`."""
        numbered = (f"{names[0]}{number}" for number in count(2))
        name = next(name for name in chain(names, numbered) if name not in self._taken)
        self._taken.add(name)
        indices = free_indices(like)
        kind = sp.IndexedBase if indices else sp.Symbol
        return entry_of(kind(name, real=True), indices)
