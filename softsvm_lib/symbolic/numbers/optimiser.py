"""Any small convex program, solved in numbers as a check on a derivation.

It reads the program as it stands. Taking R² for R is the one step it shares with the derivation.
"""

from collections.abc import Mapping
from functools import cache, reduce
from typing import Any

import numpy as np
import sympy as sp
from sympy import Add, Expr, Indexed, Mul, Sum, Symbol

from ..algebra import Refusal
from ..algebra.indices import free_indices, is_index
from ..algebra.signs import is_nonnegative
from ..algebra.trees import cancelled, degree, factored_out, owner, partition, subscripts
from ..restating.squares import in_squares, with_roots
from ..statement import Primal, Program, as_program, excess
from .cones import ONE, Cones, Form, not_convex, plus, scaled
from .data import Data, Place, prepared_whole, tabulated

# Each term is visited in Python, and this many take a few seconds.
MOST_TERMS = 200_000
# A dense quadratic in this many unknowns takes about as long again.
MOST_UNKNOWNS = 1000


def optimum(
    program: Primal | Program, values: Mapping[Any, Any]
) -> tuple[float, dict[Expr, np.ndarray | float]]:
    """Solve a small convex problem in numbers, as a check on a derivation.

    :param program: A primal or a dual, of up to 1,000 unknowns.
    :param values: As for :func:`evaluate`, for everything but the variables.
    :returns: The optimal value, and a point: a dict from each variable, such as `w`, to its value.
        The optimal value is right to about 1e-6 of itself, or of 1 if that is more. The point
        meets the constraints and reaches that value, about as nearly. No more is promised of it.
        It may be 1e-3 from a minimiser, or much further where the objective is flat. And there
        may be no minimiser: `exp(z)` gets the value 0, at some very negative z.
    :raises ValueError: If the problem is infeasible or unbounded, or no optimum could be confirmed.

    >>> from softsvm_lib.symbolic import optimum
    >>> from softsvm_lib.symbolic.notation import C, soft_margin, w, x, y
    >>> value, best = optimum(soft_margin, {x: [[-2], [2]], y: [-1, 1], C: 1})
    >>> round(value, 6), best[w].round(6)
    (0.125, array([0.5]))
    """
    if isinstance(program, Primal):
        value, best = optimum(in_squares(program).program, values)
        return value, with_roots(best, program)
    program = as_program(program)
    sign = 1 if program.sense == "min" else -1
    whole = prepared_whole(program)
    objective, rules, *_ = whole
    reader = _Reader(program, Data(whole, values, unknown=program.owners))
    reader.check_size(whole)
    for rule in rules:
        for place in reader.data.places(free_indices(rule), {}):
            g = reader.form(excess(rule), place)
            if isinstance(rule, sp.Eq):
                reader.cones.require_zero(g)
            elif g.get(()) != -np.inf:  # a cap of C = inf is no constraint
                reader.cones.require_at_most_zero(g)
    value, point = reader.cones.minimise(scaled(reader.form(objective, {}), sign))
    return sign * value, {name: point[at] for name, at in reader.columns.items()}


class _Reader:
    """Turns the formulas of one program into forms in the unknowns of `cones`."""

    def __init__(self, program: Program, data: Data) -> None:
        self.program = program
        self.data = data
        self.cones = Cones()
        self.columns: dict[Expr, np.ndarray] = {}
        for variable in {owner(v): v for v in program.variables}.values():
            shape = [len(data.run(a)) if is_index(a) else int(a) for a in subscripts(variable)]
            count = int(np.prod(shape))
            self.columns[owner(variable)] = self.cones.count + np.arange(count).reshape(shape)
            self.cones.count += count
        # A variable then evaluates to its own column.
        data.values |= self.columns
        self.indices = cache(free_indices)
        self.table = cache(lambda expr: tabulated(expr, data, self.indices(expr)))
        self.degree = cache(lambda expr: degree(expr, program.variables))
        self.factors = cache(lambda expr: factored_out(expr, program.variables))

    def check_size(self, expr: Expr) -> None:
        count = self.data.terms_in(filter(self.degree, expr.atoms(Sum)))
        if self.cones.count > MOST_UNKNOWNS or count > MOST_TERMS:
            raise Refusal(
                f"optimum takes up to {MOST_UNKNOWNS:,} unknowns and {MOST_TERMS:,} terms, and "
                f"this has {self.cones.count:,} and {count:,}: check on fewer points"
            )

    def number(self, expr: Expr, place: Place) -> float:
        at = tuple(self.data.run(index).index(place[index]) for index in self.indices(expr))
        value = float(self.table(expr)[at])
        if np.isnan(value):
            raise Refusal(f"{expr} is not a number with these values")
        return value

    def form(self, expr: Expr, place: Place) -> Form:
        if self.degree(expr) == 0:
            return scaled(ONE, self.number(expr, place))
        if isinstance(expr, Indexed | Symbol):
            return {(int(self.number(expr, place)),): 1.0}
        if isinstance(expr, Add | Sum):
            return plus(self.form(*part) for part in self.data.terms(expr, place))
        weight, rest = self.factors(expr)
        if weight != 1:
            return scaled(self.form(rest, place), self.number(weight, place))
        if isinstance(expr, Mul) or (expr.is_Pow and expr.exp == -1):
            return self._product(Mul.make_args(expr), place)
        return self._function(expr, place)

    def _function(self, expr: Expr, place: Place) -> Form:
        cones, inner = self.cones, expr.args[0]
        if isinstance(expr, sp.Max | sp.Min):
            sign = 1 if isinstance(expr, sp.Max) else -1
            return scaled(cones.largest(scaled(self.form(a, place), sign) for a in expr.args), sign)
        if isinstance(expr, sp.Abs):
            form = self.form(inner, place)
            return form if is_nonnegative(inner) else cones.largest([form, scaled(form, -1)])
        if isinstance(expr, sp.exp):
            return cones.exp(self.form(inner, place))
        if isinstance(expr, sp.log):
            top, bottom = sp.fraction(inner)
            if self.degree(top) == 0 and self.number(top, place) > 0:
                return self.form(sp.log(top) - sp.log(bottom), place)
            exponents = self._exponents(inner, place)
            if exponents is None:
                return cones.log(self.form(inner, place))
            return cones.log_sum_exp(exponents)
        if expr.is_Pow and expr.exp.is_even and expr.exp.is_positive:
            root = inner ** (expr.exp / 2)
            form = self.form(root, place)
            if self.degree(root) == 1:
                return cones.times(form, form)
            if _is_nonnegative(root):
                return cones.square(form)
        raise not_convex()

    def _exponents(self, expr: Expr, place: Place) -> list[Form] | None:
        """If `expr` adds up positive multiples of exponentials, the log of each term."""
        if isinstance(expr, Add | Sum) and self.degree(expr):
            found = [self._exponents(*part) for part in self.data.terms(expr, place)]
            return None if None in found else [each for some in found for each in some or ()]
        weight, rest = self.factors(expr)
        if not (rest == 1 or isinstance(rest, sp.exp)) or self.number(weight, place) <= 0:
            return None
        exponent = sp.S.Zero if rest == 1 else rest.exp
        return [self.form(exponent + sp.log(weight), place)]

    def _product(self, factors: tuple[Expr, ...], place: Place) -> Form:
        """A quadratic, or one of the perspectives s f(t / s) that a dual may hold."""
        special, plain = partition(factors, lambda factor: self.degree(factor) == np.inf)
        forms = (self.form(factor, place) for factor in plain)
        scale = reduce(self.cones.times, forms, ONE)
        if not special:
            return scale
        function, *others = special
        inner = function.args[0]
        if others:
            raise not_convex()
        if isinstance(function, Sum):  # s Σ f(t / s) is a sum of perspectives
            terms = self.data.terms(function, place)
            return plus(self.form(Mul(*plain, term), at) for term, at in terms)
        if function.is_Pow and function.exp == -1:
            sign = self._sign(inner, place)
            return scaled(self.cones.ratio(scale, scaled(self.form(inner, place), sign)), sign)
        if not isinstance(function, sp.exp | sp.log):
            raise not_convex()
        bottom = _reduced(Mul(*plain) / inner)
        if isinstance(function, sp.log) and self.degree(bottom) <= 1:
            # s log(s / t) is −s log(t / s).
            sign = self._sign(bottom, place)
            top = scaled(self.form(bottom, place), sign)
            return scaled(self.cones.log(top, scaled(scale, sign)), -sign)
        above = _reduced(Mul(*plain) * inner)
        # Under a log, s has the sign of t wherever the formula has a value.
        by_domain = isinstance(function, sp.log) and self.degree(above) == 0
        sign = self._sign(above if by_domain else Mul(*plain), place)
        top = scaled(self.form(above, place), sign)
        perspective = self.cones.log if isinstance(function, sp.log) else self.cones.exp
        return scaled(perspective(top, scaled(scale, sign)), sign)

    def _sign(self, expr: Expr, place: Place) -> int:
        """The sign that `expr` has wherever the constraints hold."""
        if self.degree(expr) == 0:
            return 1 if self.number(expr, place) >= 0 else -1
        for sign in (1, -1):
            if _is_nonnegative(sign * expr, self.program.constraints):
                return sign
        raise not_convex()


# These two are asked the same question at every value of an index.
_is_nonnegative = cache(is_nonnegative)
_reduced = cache(cancelled)
