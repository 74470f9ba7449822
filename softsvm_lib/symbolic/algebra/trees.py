"""Walking a formula.

SymPy's own walks also enter the name of an array, the name of an index and the limits of a sum,
and so take the array C for the number C. These stop at whatever a reader sees as one symbol.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

import sympy as sp
from sympy import Basic, Expr, Idx, Indexed, IndexedBase, Sum, Symbol


def children(expr: Basic) -> tuple[Expr, ...]:
    if isinstance(expr, Sum):
        return (expr.function,)
    if isinstance(expr, Indexed):
        return tuple(expr.indices)
    if isinstance(expr, Idx | IndexedBase):
        return ()
    return expr.args


def mapped(expr: Basic, change: Callable[[Expr], Expr]) -> Expr:
    """`expr`, with `change` applied to each of its children."""
    new = tuple(change(child) for child in children(expr))
    if new == children(expr):
        return expr
    if isinstance(expr, Sum):
        return new[0] if new[0] == 0 else Sum(new[0], *expr.limits)
    if isinstance(expr, Indexed):
        return Indexed(expr.base, *new)
    # SymPy would spend long on trying to find the sign of a sum, and might decide a constraint.
    has_sum = any(child.has(Sum) for child in new)
    if expr.is_Relational or (has_sum and isinstance(expr, sp.Max | sp.Min | sp.Abs)):
        return expr.func(*new, evaluate=False)
    return expr.func(*new)


def swapped(expr: Basic, changes: Mapping[Expr, Expr]) -> Expr:
    """`expr`, with each key of `changes` replaced, all at once."""
    if expr in changes:
        return changes[expr]
    return mapped(expr, lambda child: swapped(child, changes))


def nodes(expr: Basic) -> Iterator[Expr]:
    yield expr
    for child in children(expr):
        yield from nodes(child)


def owner(entry: Expr) -> Expr:
    """The array that an entry belongs to. A symbol is its own."""
    return entry.base if isinstance(entry, Indexed) else entry


def subscripts(entry: Expr) -> tuple[Expr, ...]:
    return tuple(entry.indices) if isinstance(entry, Indexed) else ()


def entry_of(name: Expr, places: Sequence[Expr]) -> Expr:
    """The reverse of `owner` and `subscripts`."""
    return name[tuple(places)] if places else name


def entries(expr: Basic, *variables: Expr) -> set[Expr]:
    """Where the variables occur: for w[k], every entry of w, under whatever index."""
    owners = {owner(variable) for variable in variables}
    return {e for e in nodes(expr) if isinstance(e, Indexed | Symbol) and owner(e) in owners}


def partition(parts: Iterable[Expr], test: Callable[[Expr], object]) -> tuple[list, list]:
    """The parts that pass the test, and those that do not."""
    return sp.sift(parts, lambda part: bool(test(part)), binary=True)


def holding(expr: Expr, *variables: Expr) -> tuple[Expr, Expr]:
    """A sum as its terms that hold any of the variables, and the others."""
    own, others = partition(sp.Add.make_args(expr), lambda term: entries(term, *variables))
    return sp.Add(*own), sp.Add(*others)


def factored_out(product: Expr, variables: Sequence[Expr]) -> tuple[Expr, Expr]:
    """A product as its constant weight, and the factors that hold the variables."""
    unknown, known = partition(sp.Mul.make_args(product), lambda f: entries(f, *variables))
    return sp.Mul(*known), sp.Mul(*unknown)


def degree(expr: Expr, variables: Sequence[Expr]) -> float:
    """The degree in the variables, as written; infinite for what is no polynomial in them."""
    if not entries(expr, *variables):
        return 0
    if isinstance(expr, Indexed | Symbol):
        return 1
    if isinstance(expr, sp.Add | Sum):
        return max(degree(child, variables) for child in children(expr))
    if isinstance(expr, sp.Mul):
        return sum(degree(factor, variables) for factor in expr.args)
    if expr.is_Pow and expr.exp.is_Integer and expr.exp > 0:
        return int(expr.exp) * degree(expr.base, variables)
    return float("inf")


def around_sums(operation: Callable[[Expr], Expr], expr: Expr) -> Expr:
    """One of SymPy's simplifications, made to treat each sum as a single symbol."""
    masks = {inner: sp.Dummy(real=True) for inner in sp.ordered(expr.atoms(Sum))}
    simplified = operation(swapped(expr, masks))
    return swapped(simplified, {mask: inner for inner, mask in masks.items()})


def cancelled(expr: Expr) -> Expr:
    return around_sums(sp.cancel, expr)
