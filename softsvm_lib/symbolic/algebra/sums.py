"""The normal form: a sum of monomials, each under its own sums, with standard index names.

SymPy can neither multiply sums of symbolic length nor tell when two are equal. This can.
A function such as a log counts as one factor, and its argument is put in normal form in turn.
Grouping puts back together what the normal form takes apart, such as λᵢ − λ*ᵢ or xᵢ − xⱼ.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import permutations, product
from typing import NamedTuple

import sympy as sp
from sympy import Add, Expr, Indexed, KroneckerDelta, Mul, Sum

from .indices import (
    Alphabet,
    Range,
    alphabet,
    free_indices,
    is_index,
    is_typical,
    next_letters,
    range_of,
    summed,
    unshared,
)
from .reading import axes, formula
from .trees import around_sums, degree, mapped, nodes, owner, partition, swapped


class Term(NamedTuple):
    """A monomial, summed over each index in `over`."""

    body: Expr
    over: tuple[Expr, ...]


class Scope(NamedTuple):
    """What the whole formula tells each of its terms."""

    letters: Alphabet
    within: set[tuple[Expr, Range | None]]  # each label or number, with a range that it lies in


def normal(expr: Expr, signs: Iterable[sp.IndexedBase] = ()) -> Expr:
    """Multiply out, and collect.

    :param expr: A formula.
    :param signs: Arrays whose entries are ±1, so that their squares are 1.
    :returns: A sum of monomials, each under its own sums, with the indices in a standard order.

    >>> from softsvm_lib.symbolic import i, j, normal, total
    >>> from softsvm_lib.symbolic.notation import lam, y
    >>> normal(total(lam[i], i) + total(lam[j] * y[j] ** 2, j), signs=[y])
    2*Sum(lambda[i], (i, 1, n))
    """
    expr = formula(expr)
    scope = Scope(alphabet(expr), _subscripts_in(expr))
    found = [_contracted(term, scope) for term in terms(expr)]
    for base in signs:
        found = [Term(_without_squares(term.body, base), term.over) for term in found]
    return Add(*(_named(term, scope, []) for term in found))


def terms(expr: Expr) -> list[Term]:
    """Multiply out. Each sum gets indices of its own, so that no product can confuse them."""
    if isinstance(expr, Add):
        return [term for part in expr.args for term in terms(part)]
    if isinstance(expr, Sum):
        own = unshared(expr)
        return [Term(body, (*over, *own.variables)) for body, over in terms(own.function)]
    if isinstance(expr, Mul):
        factors = expr.args
    elif expr.is_Pow and expr.exp.is_Integer and expr.exp > 0:
        factors = (expr.base,) * expr.exp
    else:
        return [Term(unshared(expr), ())]
    return [_product(choice) for choice in product(*map(terms, factors))]


def split(term: Expr) -> Term:
    """One term of a normal form, taken apart under the letters that it has."""
    factors = Mul.make_args(term)
    bodies = (factor.function if isinstance(factor, Sum) else factor for factor in factors)
    sums = (factor for factor in factors if isinstance(factor, Sum))
    return Term(Mul(*bodies), tuple(index for inner in sums for index in inner.variables))


def matchings(indices: Sequence[Expr], others: Sequence[Expr]) -> Iterator[dict[Expr, Expr]]:
    """Every way to give each of `indices` a different one of `others`, of the same range."""
    spans = [range_of(index) for index in indices]
    for order in permutations(others, len(indices)):
        if [range_of(other) for other in order] == spans:
            yield dict(zip(indices, order))


def by_sums(expr: Expr) -> dict[tuple[Expr, ...], list[Expr]]:
    """The monomials of a normal form, under the indices that they are summed over."""
    groups = defaultdict(list)
    for body, over in map(split, sp.ordered(Add.make_args(expr))):
        groups[over].append(body)
    return groups


def grouped(expr: Expr) -> Expr:
    """A normal form, with the terms that are under the same sums as one product."""
    return Add(*(_merged(bodies, over) for over, bodies in by_sums(expr).items()))


def grouped_alike(expr: Expr) -> Expr:
    """The same, but only for terms with the same constant, up to sign, and as many entries."""
    groups = defaultdict(list)
    for term in Add.make_args(expr):
        constant = (leading_sign(term) * term).as_independent(Sum, as_Add=False)[0]
        groups[constant, degree(term, list(term.atoms(Indexed)))].append(term)
    return Add(*(grouped(Add(*terms)) for terms in groups.values()))


def leading_sign(expr: Expr) -> int:
    """The sign of the term that comes first in the alphabet: +1 for λ − λ*."""
    numbers, names = zip(*(term.as_coeff_Mul() for term in Add.make_args(expr)))
    first = min(names, key=lambda name: (name == 1, not name.has(Sum), str(name)))
    return -1 if numbers[names.index(first)] < 0 else 1


def _product(factors: Sequence[Term]) -> Term:
    over = tuple(index for factor in factors for index in factor.over)
    return Term(Mul(*(factor.body for factor in factors)), over)


def _without_squares(body: Expr, base: sp.IndexedBase) -> Expr:
    powers = (p for p in body.atoms(sp.Pow) if owner(p.base) == base and p.exp.is_Integer)
    return swapped(body, {power: power.base ** (power.exp % 2) for power in powers})


def _contracted(term: Term, scope: Scope) -> Term:
    """Carry out the sums that a Kronecker delta reduces to one entry."""
    for delta in Mul.make_args(term.body):
        if not isinstance(delta, KroneckerDelta):
            continue
        for index, other in permutations(delta.args):
            if index in term.over and _is_reached(other, index, scope):
                over = tuple(a for a in term.over if a != index)
                return _contracted(Term(swapped(term.body, {index: other}), over), scope)
    return term


def _is_reached(place: Expr, index: Expr, scope: Scope) -> bool:
    """Whether `index` is sure to equal `place` exactly once."""
    low, high = span = range_of(index)
    if is_index(place):
        return range_of(place) == span
    if place.is_Integer and (place - low).is_nonnegative and (high - place).is_nonnegative:
        return True
    return (owner(place), span) in scope.within and index not in free_indices(place)


def _subscripts_in(expr: Expr) -> set[tuple[Expr, Range | None]]:
    """A label that picks an entry, as y does in w[y[i], k], lies in the range of that axis."""
    spans = axes(expr)
    uses = (node for node in nodes(expr) if isinstance(node, sp.Indexed))
    places = (pair for entry in uses for pair in zip(entry.indices, spans[entry.base]))
    return {(owner(place), span) for place, span in places if place.is_Integer or is_typical(place)}


def _named(term: Term, scope: Scope, taken: list[Expr]) -> Expr:
    """The term under the first unused letters, in whichever order sorts first."""
    present = free_indices(term.body)
    used, idle = partition(term.over, lambda index: index in present)
    taken = taken + [index for index in present if index not in used]
    chosen = next_letters(used, scope.letters, taken)

    def inside(expr: Expr) -> Expr:
        return Add(*(_named(_contracted(t, scope), scope, taken + chosen) for t in terms(expr)))

    def version(naming: dict[Expr, Expr]) -> Expr:
        factors = Mul.make_args(swapped(term.body, naming))
        return Mul(*(mapped(f, inside) if f.has(Sum) else f for f in factors))

    body = min(map(version, matchings(used, chosen)), key=sp.default_sort_key)
    return summed(body, sorted(chosen, key=str) + idle)


def _merged(bodies: list[Expr], over: tuple[Expr, ...]) -> Expr:
    if not over or len(bodies) == 1:
        return summed(Add(*bodies), over)
    first = set(Mul.make_args(bodies[0]))

    def shared(body: Expr) -> int:
        return sum(len(set(free_indices(f)) & set(over)) for f in first & set(Mul.make_args(body)))

    aligned = (max((swapped(b, way) for way in matchings(over, over)), key=shared) for b in bodies)
    number, product = around_sums(sp.factor, Add(*aligned)).as_coeff_Mul()
    factors = []
    for factor in Mul.make_args(product):
        number *= leading_sign(factor)
        factors.append(leading_sign(factor) * factor)
    return number * summed(Mul(*factors), over)
