"""Derivatives and substitutions. SymPy's own capture or miss the index of a sum."""

from collections.abc import Sequence
from itertools import product

import sympy as sp
from sympy import Add, Expr, Indexed, KroneckerDelta, Mul, Rel, Sum, Symbol

from . import OutOfReach
from .indices import free_indices, is_typical, lettered, summed, total, unshared, varying
from .reading import check_variable, formula
from .sums import Term, matchings, normal, terms
from .trees import entries, holding, mapped, owner, subscripts, swapped


def derivative(expr: Expr, variable: Expr) -> Expr:
    """The partial derivative by a symbol, or by one entry of an array.

    :param expr: A formula, which may hold sums.
    :param variable: A symbol, or an entry such as `w[k]`.
    :returns: The derivative, in :func:`normal` form.

    >>> from softsvm_lib.symbolic import derivative, k
    >>> from softsvm_lib.symbolic.notation import half_norm, w
    >>> derivative(half_norm, w[k])
    w[k]
    """
    expr = formula(expr)
    check_variable(variable, expr)
    return normal(_slope(unshared(expr), variable))


def substitute(expr: Expr, variable: Expr, value: Expr) -> Expr:
    """Replace a symbol, every entry of an array, or a sum, under whatever letters it occurs.

    :param expr: A formula.
    :param variable: A symbol, a typical entry such as `w[k]`, or a sum of one product.
    :param value: What `variable` becomes.
    :returns: The new formula, in :func:`normal` form.

    >>> from softsvm_lib.symbolic import i, j, substitute, total
    >>> from softsvm_lib.symbolic.notation import C, lam, u
    >>> substitute(total(u[j], j), u[i], C - lam[i])
    C*n - Sum(lambda[i], (i, 1, n))
    """
    expr = formula(expr)
    if isinstance(variable, Sum):
        before = normal(expr)
        after = normal(put_sum(before, formula(variable), formula(value)))
        if after == before:
            raise OutOfReach(f"{variable} is not a factor of any term of {before}")
        return after
    check_variable(variable, expr)
    if not is_typical(variable):
        raise OutOfReach(
            f"{variable} is only part of {owner(variable)}: say what every entry becomes, "
            "with a different index in each place, and KroneckerDelta to single one out"
        )
    return normal(put(expr, variable, formula(value)))


def put(expr: Expr, variable: Expr, value: Expr) -> Expr:
    """`expr` with `value` in place of `variable`, and nothing multiplied out."""
    expr = unshared(expr)
    values = {entry: moved(value, variable, entry) for entry in entries(expr, variable)}
    return lettered(swapped(expr, values))


def moved(expr: Expr, entry: Expr, other: Expr) -> Expr:
    """What `expr` says of one entry, said of another."""
    return swapped(unshared(expr), dict(zip(subscripts(entry), subscripts(other))))


def put_sum(expr: Expr, pattern: Sum, value: Expr) -> Expr:
    """`expr` with `value` in place of a sum of one product, wherever that can be split off."""
    pattern = unshared(pattern)

    def visit(node: Expr) -> Expr:
        node = mapped(node, visit)
        if not isinstance(node, Sum):
            return node
        for naming in matchings(pattern.variables, node.variables):
            over = tuple(naming.values())
            inner, outer = varying(node.function, over)
            sought = Term(swapped(pattern.function, naming), over)
            found = [_put_once(term, sought, value) for term in terms(inner)]
            if None not in found:
                left = [index for index in node.variables if index not in over]
                return visit(summed(outer * Add(*found), left))
        return node

    return lettered(visit(unshared(expr)))


def using(
    conditions: Sequence[Rel], expr: Expr, unknowns: Sequence[Expr]
) -> tuple[Expr, list[Rel]]:
    """`expr`, with each sum put in that a condition such as Σλ = 1 fixes; and those conditions."""
    used = []
    for condition in (rule for rule in conditions if isinstance(rule, sp.Eq)):
        unknown, known = holding(normal(condition.lhs - condition.rhs), *unknowns)
        number, fixed = unknown.as_coeff_Mul()
        if isinstance(fixed, Sum) and set(free_indices(known)) <= set(free_indices(fixed)):
            shorter = normal(put_sum(normal(expr), fixed, -known / number))
            if normal(shorter - expr) != 0:
                used.append(condition)
                expr = shorter
    return expr, used


def _slope(expr: Expr, variable: Expr) -> Expr:
    if not entries(expr, variable):
        return sp.S.Zero
    if isinstance(expr, Indexed | Symbol):
        # ∂a[j]/∂a[i] is 1 where j = i, and 0 elsewhere.
        return Mul(*map(KroneckerDelta, subscripts(expr), subscripts(variable)))
    if isinstance(expr, Sum):
        return total(_slope(expr.function, variable), *expr.variables)
    # The chain rule, with SymPy differentiating only the outermost operation.
    plain = [sp.Dummy(real=True) if entries(arg, variable) else arg for arg in expr.args]
    outer = expr.func(*plain)
    inner = {symbol: arg for symbol, arg in zip(plain, expr.args) if symbol != arg}
    return Add(*(swapped(outer.diff(t), inner) * _slope(inner[t], variable) for t in inner))


def _put_once(term: Term, sought: Term, value: Expr) -> Expr | None:
    """The sum of `term` over the indices of `sought`, if some naming makes it that sum."""
    inner, outer = varying(term.body, sought.over)
    open_indices = [a for a in free_indices(sought.body) if a not in sought.over]
    places = [a for entry in sp.ordered(inner.atoms(Indexed)) for a in entry.indices]
    places = [place for place in places if not set(free_indices(place)) & set(sought.over)]
    for chosen in product(places, repeat=len(open_indices)):
        naming = dict(zip(open_indices, chosen))
        if swapped(sought.body, naming) == inner:
            return summed(outer * swapped(unshared(value), naming), term.over)
    return None
