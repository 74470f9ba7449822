"""Algebra on sums of symbolic length.

SymPy's own `diff` and `subs` capture or miss the index of a `Sum`. So every operation here goes
through one normal form: a sum of monomials, each under its own sums, with standard index names.
"""

from collections.abc import Iterable, Iterator
from itertools import permutations, product
from typing import NamedTuple

import sympy as sp
from sympy import Add, Expr, Indexed, KroneckerDelta, Mul, Sum, Symbol

n, d = sp.symbols("n d", integer=True, positive=True)
# An index ranges over the n points or over the d features, according to its letter.
INDICES = {n: sp.symbols("i j p q r s", integer=True), d: sp.symbols("k h l g", integer=True)}
i, j, p, q = INDICES[n][:4]
k, h = INDICES[d][:2]


class OutOfReach(ValueError):
    """The engine cannot take this step, for the reason given."""


class Term(NamedTuple):
    """A monomial, summed over each index in `over` from 1 to the size given there."""

    body: Expr
    over: dict[Symbol, Expr]

    def summed(self) -> Expr:
        if not self.over:
            return self.body
        constant, rest = self.body.as_independent(*self.over, as_Add=False)
        return constant * Sum(rest, *((index, 1, size) for index, size in self.over.items()))


def size_of(index: Expr) -> Expr:
    for size, letters in INDICES.items():
        if index in letters:
            return size
    raise OutOfReach(
        f"{index} is not an index: use i, j, p or q for points, and k or h for features"
    )


def total(expr: Expr, *indices: Symbol) -> Expr:
    """The sum of `expr` over the whole range of each index."""
    return Sum(expr, *((index, 1, size_of(index)) for index in indices))


def free_indices(expr: sp.Basic) -> list[Symbol]:
    return [a for letters in INDICES.values() for a in letters if a in expr.free_symbols]


def entries(expr: sp.Basic, variable: Expr) -> set[Expr]:
    """Where a variable occurs: for w[k], every entry of w, under whatever index."""
    if isinstance(variable, Indexed):
        return {entry for entry in expr.atoms(Indexed) if entry.base == variable.base}
    return expr.atoms(Symbol) & {variable}


def terms(expr: Expr) -> list[Term]:
    """Multiply out. Each sum gets indices of its own, so that no product can confuse them."""
    if isinstance(expr, Add):
        return [term for part in expr.args for term in terms(part)]
    if isinstance(expr, Sum):
        if any(low != 1 or size != size_of(index) for index, low, size in expr.limits):
            raise OutOfReach(f"{expr} does not run over a whole range; build sums with total()")
        found = terms(expr.function)
        for index, _, size in expr.limits:
            own = sp.Dummy(integer=True)
            found = [Term(t.body.xreplace({index: own}), t.over | {own: size}) for t in found]
        return found
    if isinstance(expr, Mul):
        factors = expr.args
    elif expr.is_Pow and expr.exp.is_Integer and expr.exp > 0:
        factors = (expr.base,) * expr.exp
    elif expr.has(Sum):
        raise OutOfReach(f"a sum may only be added and multiplied, unlike the one in {expr}")
    else:
        return [Term(expr, {})]
    return [_product(choice) for choice in product(*map(terms, factors))]


def normal(expr: Expr, signs: Iterable[sp.IndexedBase] = ()) -> Expr:
    """The normal form. Entries of the arrays in `signs` are ±1, so their squares are 1.

    >>> a = sp.IndexedBase("a")
    >>> normal(total(a[i], i) - total(a[j], j))
    0
    """
    found = [_contracted(term) for term in terms(sp.sympify(expr))]
    for base in signs:
        found = [Term(_without_squares(t.body, base), t.over) for t in found]
    return _assembled(found)


def same(left: Expr, right: Expr) -> bool:
    """Whether two expressions are equal for every n and d."""
    return normal(left - right) == 0


def derivative(expr: Expr, variable: Expr) -> Expr:
    """The partial derivative by a symbol, or by one entry of an array.

    >>> a = sp.IndexedBase("a")
    >>> derivative(total(a[i] ** 2, i), a[i])
    2*a[i]
    """

    def parts() -> Iterator[Term]:
        for body, over in terms(sp.sympify(expr)):
            for entry in entries(body, variable):
                # ∂a[j]/∂a[i] is 1 where j = i, and 0 elsewhere.
                deltas = map(KroneckerDelta, _indices(entry), _indices(variable))
                slope = body.xreplace({entry: (t := sp.Dummy())}).diff(t).xreplace({t: entry})
                yield from (Term(u.body, over) for u in terms(slope * Mul(*deltas)))

    return _assembled(map(_contracted, parts()))


def substitute(expr: Expr, variable: Expr, value: Expr) -> Expr:
    """Replace a symbol, or every entry of an array: `value` says what entry `variable` becomes.

    >>> a, b = sp.IndexedBase("a"), sp.IndexedBase("b")
    >>> substitute(total(a[j], j), a[i], 2 * b[i])
    2*Sum(b[i], (i, 1, n))
    """

    def at(entry: Expr) -> list[Term]:
        renamed = dict(zip(_indices(variable), _indices(entry)))
        return [Term(t.body.xreplace(renamed), t.over) for t in terms(sp.sympify(value))]

    found = []
    for body, over in terms(sp.sympify(expr)):
        rest, copies = body, []
        for entry in entries(body, variable):
            power = sp.sympify(body.as_powers_dict()[entry])
            rest /= entry**power
            if rest.has(entry) or not power.is_Integer or power < 0:
                raise OutOfReach(f"{variable} must occur as a polynomial to be replaced")
            copies += [at(entry) for _ in range(power)]
        found += [_product([Term(rest, over), *choice]) for choice in product(*copies)]
    return _assembled(map(_contracted, found))


def _indices(variable: Expr) -> tuple[Symbol, ...]:
    return variable.indices if isinstance(variable, Indexed) else ()


def _product(factors: Iterable[Term]) -> Term:
    bodies, overs = zip(*factors)
    return Term(Mul(*bodies), {index: size for over in overs for index, size in over.items()})


def _without_squares(body: Expr, base: sp.IndexedBase) -> Expr:
    powers = (power for power in body.atoms(sp.Pow) if getattr(power.base, "base", None) == base)
    return body.xreplace({power: power.base ** (power.exp % 2) for power in powers})


def _contracted(term: Term) -> Term:
    """Carry out the sums that a Kronecker delta reduces to one entry."""
    for delta in term.body.atoms(KroneckerDelta) & set(Mul.make_args(term.body)):
        for index, other in (delta.args, delta.args[::-1]):
            if index in term.over:
                over = {a: size for a, size in term.over.items() if a != index}
                return _contracted(Term(term.body.xreplace({index: other}), over))
    return term


def _assembled(found: Iterable[Term]) -> Expr:
    return Add(*(_named(term).summed() for term in found))


def _named(term: Term) -> Term:
    """The term under the first unused letters, in whichever order sorts first."""
    used, taken = term.body.free_symbols, free_indices(term.body)
    body = term.body * Mul(*(size for index, size in term.over.items() if index not in used))
    namings = []
    over: dict[Symbol, Expr] = {}
    for size, letters in INDICES.items():
        own = [index for index in term.over if term.over[index] == size and index in used]
        names = [letter for letter in letters if letter not in taken][: len(own)]
        if len(names) < len(own):
            raise OutOfReach(f"a term has more than {len(letters)} nested sums over 1…{size}")
        namings.append([dict(zip(order, names)) for order in permutations(own)])
        over |= dict.fromkeys(names, size)
    versions = (body.xreplace(points | features) for points, features in product(*namings))
    return Term(min(versions, key=sp.default_sort_key), over)
