"""The KKT conditions, and the cases into which they sort one point.

Each quantity's range is cut into pieces, and Fourier–Motzkin elimination finds which pieces can go
together. Its coefficients are polynomials in positive constants, and it refuses when it needs the
sign of one that could have either.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import product
from typing import NamedTuple

import sympy as sp
from sympy import Add, Eq, Expr, Rel
from sympy.polys.rings import PolyElement

from .algebra import OutOfReach
from .algebra.calculus import derivative, moved
from .algebra.indices import free_indices, lettered, range_of
from .algebra.reading import check_dict, formula, formula_beside
from .algebra.signs import is_positive
from .algebra.sums import normal
from .algebra.trees import degree, entries, partition, swapped
from .dualising import lagrangian
from .restating.losses import restated
from .statement import Primal, excess, rooms
from .statement.layout import Showable, Shown, table
from .statement.textbook import latex

# Each inequality doubles the branches of complementary slackness; this many take seconds.
MOST_INEQUALITIES = 6


#: For each quantity, its piece: 0 is below the first mark, 1 is on it, 2 is past it, and so on.
Cell = tuple[int, ...]


class Fact(NamedTuple):
    """`side` is zero, positive, or either: its sign is one of `signs`."""

    side: PolyElement
    signs: frozenset[int]


ZERO = frozenset({0})
POSITIVE = frozenset({1})
NONNEGATIVE = ZERO | POSITIVE


def complementary_slackness(primal: Primal) -> list[Eq]:
    """At the optimum, each inequality is tight or its multiplier is zero.

    :param primal: The problem. One with losses is :func:`restated` first.
    :returns: An equation for each inequality, in their order.

    >>> from softsvm_lib.symbolic import complementary_slackness
    >>> from softsvm_lib.symbolic.notation import soft_margin
    >>> complementary_slackness(soft_margin)[1]
    Eq(u[i]*xi[i], 0)
    """
    return [Eq(m * room, 0, evaluate=False) for m, room in rooms(restated(primal)).items()]


class Cases(Showable):
    """Everything that the KKT conditions of one point allow for it, shown one case a line.

    Each quantity's range is cut at its marks: zero, and wherever it would satisfy a condition by
    itself. Each combination of pieces is then tested, on each branch of complementary slackness.

    :param primal: The problem. One with losses has the quantities of its :func:`restated` form.
    :param names: A symbol to stand for each part of a constraint that involves other points or the
        features, such as `{m[i]: y[i] * f}`. If that part has two indices, as in ranking, the cases
        are those of a pair.
    :ivar quantities: The point's own multipliers and variables, and then the names.

    >>> import sympy as sp
    >>> from softsvm_lib.symbolic import Cases, i
    >>> from softsvm_lib.symbolic.notation import f, soft_margin, y
    >>> m = sp.IndexedBase("m", real=True)
    >>> cases = Cases(soft_margin, {m[i]: y[i] * f})
    >>> cases.quantities
    [lambda[i], u[i], xi[i], m[i]]
    """

    def __init__(self, primal: Primal, names: Mapping[Expr, Expr]) -> None:
        primal = restated(primal)
        check_dict(names, "the names", "{m[i]: y[i] * f}")
        names = {
            formula(name): formula_beside(meaning, primal.variables)
            for name, meaning in names.items()
        }
        indices = _indices_of_a_case(primal, names)
        multipliers = _at(indices, list(primal.constraints))
        own = _at(indices, primal.variables)

        def local(expr: Expr, unknown: Expr) -> Expr:
            at = (multipliers | own)[unknown]
            return _named(moved(expr, unknown, at), names, primal.variables)

        F = lagrangian(primal)
        equalities = [local(derivative(F, variable), variable) for variable in own]
        own_rooms = {}
        for m, at in multipliers.items():
            room = local(-excess(primal.constraints[m]), m)
            if isinstance(primal.constraints[m], Eq):
                equalities.append(room)
            else:
                own_rooms[at] = room
        if len(own_rooms) > MOST_INEQUALITIES:
            raise OutOfReach(f"cases take up to {MOST_INEQUALITIES} inequalities for each point")
        self.quantities = [*multipliers.values(), *own.values(), *names]
        conditions = [*own_rooms.values(), *equalities]
        for condition in conditions:
            if degree(condition, [*self.quantities, *primal.variables]) > 1:
                raise _not_linear(condition)
        self._marks = {
            v: _landmarks(v, self.quantities, conditions, zero_first=v not in names)
            for v in self.quantities
        }
        self._cells = _possible_cells(self._marks, own_rooms, equalities, _shared_rooms(primal))

    def given(self, *premises: Rel) -> Shown:
        """All that follows from some premises.

        :param premises: Each compares a quantity, on the left, with one of its marks.
        :returns: One line with the range of every quantity, or "impossible".

        >>> import sympy as sp
        >>> from softsvm_lib.symbolic import Cases, i
        >>> from softsvm_lib.symbolic.notation import f, soft_margin, y
        >>> m = sp.IndexedBase("m", real=True)
        >>> cases = Cases(soft_margin, {m[i]: y[i] * f})
        >>> cases.given(m[i] > 1)
        lambda[i] = 0 | u[i] = C | xi[i] = 0 | m[i] > 1
        """
        return table([self._row(cells)]) if (cells := self._where(premises)) else _IMPOSSIBLE

    def implies(self, premise: Rel, conclusion: Rel) -> bool:
        """Whether every point that meets a premise meets a conclusion.

        :param premise: A comparison of a quantity, on the left, with one of its marks.
        :param conclusion: Another.
        :returns: True if no case meets the first and not the second.

        >>> import sympy as sp
        >>> from softsvm_lib.symbolic import Cases, i
        >>> from softsvm_lib.symbolic.notation import f, lam, soft_margin, y
        >>> m = sp.IndexedBase("m", real=True)
        >>> cases = Cases(soft_margin, {m[i]: y[i] * f})
        >>> cases.implies(lam[i] > 0, m[i] <= 1), cases.implies(m[i] <= 1, lam[i] > 0)
        (True, False)
        """
        return self._where([premise]) <= self._where([conclusion])

    def split(self, *quantities: Expr) -> Shown:
        """Sort the cases by some of the quantities.

        :param quantities: Those to sort by.
        :returns: A table, with a line for each possible combination of their pieces.

        >>> import sympy as sp
        >>> from softsvm_lib.symbolic import Cases, i
        >>> from softsvm_lib.symbolic.notation import f, lam, soft_margin, y
        >>> m = sp.IndexedBase("m", real=True)
        >>> cases = Cases(soft_margin, {m[i]: y[i] * f})
        >>> cases.split(lam[i])
        lambda[i] = 0 | u[i] = C | xi[i] = 0 | m[i] >= 1
        0 < lambda[i] < C | 0 < u[i] < C | xi[i] = 0 | m[i] = 1
        lambda[i] = C | u[i] = 0 | xi[i] >= 0 | m[i] <= 1
        """
        if stray := [v for v in quantities if v not in self.quantities]:
            raise OutOfReach(f"{stray[0]} is not one of the quantities, {self.quantities}")
        places = [self.quantities.index(v) for v in quantities]
        groups = sp.sift(self._cells, lambda cell: tuple(cell[at] for at in places))
        rows = [self._row(groups[key]) for key in sorted(groups)]
        return table(rows) if rows else _IMPOSSIBLE

    def _typeset(self) -> Shown:
        return self.split(*self.quantities)

    def _where(self, premises: Sequence[Rel]) -> set[Cell]:
        cells = self._cells
        marks = [mark for some in self._marks.values() for mark in some]
        for premise in (formula_beside(typed, marks) for typed in premises):
            if not premise.is_Relational or premise.rhs not in self._marks.get(premise.lhs, ()):
                raise OutOfReach(f"{premise} must compare a quantity with a mark: {self._marks}")
            at = self.quantities.index(premise.lhs)
            on = 2 * self._marks[premise.lhs].index(premise.rhs) + 1
            cells = {cell for cell in cells if premise.func(cell[at], on)}
        return cells

    def _row(self, cells: Collection[Cell]) -> list[tuple[str, str]]:
        row = []
        for at, v in enumerate(self.quantities):
            pieces = {cell[at] for cell in cells}
            firsts = sorted(piece for piece in pieces if piece - 1 not in pieces)
            lasts = sorted(piece for piece in pieces if piece + 1 not in pieces)
            chains = [_chain(v, self._marks[v], *run) for run in zip(firsts, lasts)]
            tex = (" ".join(_TEX.get(a) or latex(a) for a in parts) for parts in chains)
            plain = (" ".join(map(sp.sstr, parts)) for parts in chains)
            row.append((r"\text{ or }".join(tex), " or ".join(plain)))
        return row


_IMPOSSIBLE = Shown(r"\text{impossible}", "impossible")
_TEX = {"=": "=", "<": "<", ">": ">", "<=": r"\leq", ">=": r"\geq", "any": r"\text{any }"}


def _shared_rooms(primal: Primal) -> list[Expr]:
    """The room in each bound, such as ρ ≥ 0, on numbers that all the cases share."""
    shared = (room for room in rooms(primal).values() if not room.has(sp.Indexed))
    return [room for room in shared if degree(room, primal.variables) == 1]


def _indices_of_a_case(primal: Primal, names: Mapping[Expr, Expr]) -> list[Expr]:
    candidates = map(free_indices, [sp.Tuple(*names.values()), *primal.constraints])
    indices = next(filter(None, candidates), [])
    if not _at(indices, list(primal.constraints)):
        raise OutOfReach(f"no constraint has the indices {indices}, so there are no cases")
    return indices


def _at(indices: list[Expr], unknowns: Sequence[Expr]) -> dict[Expr, Expr]:
    """Those of the unknowns that belong to one case, each with its entry for that case."""
    found = {}
    for unknown in unknowns:
        own = free_indices(unknown)
        if list(map(range_of, own)) == list(map(range_of, indices)):
            found[unknown] = swapped(unknown, dict(zip(own, indices)))
    return found


def _named(expr: Expr, names: Mapping[Expr, Expr], variables: Sequence[Expr]) -> Expr:
    """`expr` in terms of the names. Adding a multiple of name − meaning changes nothing."""
    rest = normal(expr)
    for name, meaning in names.items():
        parts = Add.make_args(normal(meaning))
        longest = max(parts, key=lambda part: (bool(entries(part, *variables)), sp.count_ops(part)))
        number, pivot = longest.as_coeff_Mul()
        rest = normal(rest + rest.coeff(pivot) / number * (name - meaning))
    if rest.has(sp.Sum):
        raise OutOfReach(f"{lettered(expr)} involves a sum; give that part a symbol in `names`")
    return rest


def _landmarks(
    v: Expr, quantities: list[Expr], conditions: list[Expr], zero_first: bool
) -> list[Expr]:
    """Where to cut the range of v. A mark that has no order among those before it is dropped."""
    at_zero = dict.fromkeys(quantities, sp.S.Zero)
    slopes = {c: sp.expand(c).coeff(v) for c in conditions}
    roots = [sp.expand(-swapped(c, at_zero) / slopes[c]) for c in conditions if slopes[c] != 0]
    marks: list[Expr] = []
    for mark in [sp.S.Zero, *roots] if zero_first else [*roots, sp.S.Zero]:
        below = [other for other in marks if is_positive(mark - other)]
        above = [other for other in marks if is_positive(other - mark)]
        if below + above == marks:
            marks = [*below, mark, *above]
    return marks


def _possible_cells(
    marks: dict[Expr, list[Expr]],
    rooms: dict[Expr, Expr],
    equalities: list[Expr],
    shared: list[Expr],
) -> set[Cell]:
    """Every combination of pieces that some branch of complementary slackness allows."""
    heights = [[v - mark for mark in marks[v]] for v in marks]
    nonnegative = [*rooms, *rooms.values(), *shared]
    every = [*nonnegative, *equalities, *(a for some in heights for a in some)]
    side, unknowns = polynomials(every)

    def explore(facts: list[Fact], cell: Cell) -> Iterator[Cell]:
        if not possible(facts, unknowns):
            return
        if len(cell) == len(heights):
            yield cell
            return
        for piece, inside in enumerate(_pieces([side[a] for a in heights[len(cell)]])):
            yield from explore(facts + inside, (*cell, piece))

    always = [Fact(side[a], NONNEGATIVE) for a in nonnegative]
    always += [Fact(side[a], ZERO) for a in equalities]
    cells: set[Cell] = set()
    for tight in product(*rooms.items()):
        cells.update(explore(always + [Fact(side[a], ZERO) for a in tight], ()))
    return cells


def _pieces(heights: list[PolyElement]) -> Iterator[list[Fact]]:
    """The facts that define each piece of a range, from the quantity's height above each mark."""
    past: list[Fact] = []
    for height in heights:
        yield [*past, Fact(-height, POSITIVE)]
        yield [Fact(height, ZERO)]
        past = [Fact(height, POSITIVE)]
    yield past


def _chain(v: Expr, marks: list[Expr], first: int, last: int) -> list[Expr | str]:
    """The pieces from `first` to `last`, as in 0 < v <= 1. The odd pieces are the marks."""
    if first == last and first % 2:
        return [v, "=", marks[first // 2]]
    ceiling = ["<=" if last % 2 else "<", marks[last // 2]] if last < 2 * len(marks) else []
    if first == 0:
        return [v, *ceiling] if ceiling else ["any", v]
    floor = marks[(first - 1) // 2]
    if ceiling:
        return [floor, "<=" if first % 2 else "<", v, *ceiling]
    return [v, ">=" if first % 2 else ">", floor]


def polynomials(exprs: Sequence[Expr]) -> tuple[dict[Expr, PolyElement], list[PolyElement]]:
    """A polynomial with the sign of each formula, and the unknowns: whatever is not positive."""
    fractions = [sp.fraction(sp.together(expr)) for expr in exprs]
    ring, tops = sp.sring([top for top, _ in fractions], domain=sp.QQ)
    unknowns = [gen for gen, name in zip(ring.gens, ring.symbols) if not is_positive(name)]
    for expr, top, (_, bottom) in zip(exprs, tops, fractions):
        curved = any(top.diff(a).diff(b) for a in unknowns for b in unknowns)
        if curved or not is_positive(bottom):
            raise _not_linear(expr)
    return dict(zip(exprs, tops)), unknowns


def _not_linear(expr: Expr) -> OutOfReach:
    return OutOfReach(
        f"cases need conditions that are linear, with constants declared positive, unlike {expr}"
    )


def possible(facts: Iterable[Fact], unknowns: Sequence[PolyElement]) -> bool:
    left = set(facts)
    for unknown in unknowns:
        left = _without(left, unknown)
    # One that is plainly false settles the matter, so those whose sign is in doubt come last.
    ordered = sorted(left, key=lambda fact: len(_signs(fact.side)))
    return all(_sign(fact.side) in fact.signs for fact in ordered)


def _without(facts: set[Fact], unknown: PolyElement) -> set[Fact]:
    """What the facts say about the other unknowns."""
    holding, kept = partition(facts, lambda fact: fact.side.degree(unknown) > 0)
    equalities = [fact for fact in holding if fact.signs == ZERO]
    if equalities:
        pivot = min(equalities, key=lambda fact: (len(fact.side.diff(unknown)), len(fact.side)))
        pairs = [(fact, pivot) for fact in holding if fact != pivot]
    else:
        floors, ceilings = partition(holding, lambda fact: _sign(fact.side.diff(unknown)) > 0)
        pairs = [(floor, ceiling) for floor in floors for ceiling in ceilings]
    for first, second in pairs:
        side = first.side * second.side.diff(unknown) - second.side * first.side.diff(unknown)
        signs = POSITIVE if second.signs == POSITIVE else first.signs
        kept.append(Fact(side * _sign(second.side.diff(unknown)), signs))
    return set(kept)


def _sign(constant: PolyElement) -> int:
    """The sign of a polynomial in positive constants, which all its terms must share."""
    if len(signs := _signs(constant)) > 1:
        raise OutOfReach(f"the cases depend on the sign of {constant}: give the constants values")
    return sum(signs)


def _signs(constant: PolyElement) -> set[int]:
    return {1 if coefficient > 0 else -1 for coefficient in constant.values()}
