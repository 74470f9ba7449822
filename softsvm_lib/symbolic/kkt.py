"""The KKT conditions, and the cases into which they sort one point."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cmp_to_key
from itertools import groupby, product

import sympy as sp
from sympy import Eq, Expr, Rel
from sympy.logic.inference import satisfiable

from .duality import excess, lagrangian, stationary
from .printing import Shown, latex, table, text
from .programs import Primal
from .sums import OutOfReach, free_indices, i


def complementary_slackness(primal: Primal) -> list[Eq]:
    """At the optimum, each inequality is tight or its multiplier is zero."""
    return [Eq(m * room, 0, evaluate=False) for m, room in _rooms(primal).items()]


class Cases:
    """Everything that the KKT conditions allow for point i.

    :param primal: The problem.
    :param names: A symbol to stand for each part of a constraint that involves other points or
        the features, such as ``{m: y[i] * f}``.

    Each quantity's range is cut at zero, and wherever it would satisfy a condition by itself.
    Each combination of pieces is then tested, on each branch of complementary slackness.
    """

    def __init__(self, primal: Primal, names: Mapping[Expr, Expr]) -> None:
        def named(expr: Expr) -> Expr:
            for name, meaning in names.items():
                expr = expr.subs(meaning, name)
            if expr.has(sp.Sum):
                raise OutOfReach(f"{expr} involves a sum; give that part a symbol in `names`")
            return expr

        F = lagrangian(primal)
        own = [v for v in primal.variables if free_indices(v) == [i]]
        rooms = {m: named(g) for m, g in _rooms(primal).items() if free_indices(m) == [i]}
        equalities = [named(e.lhs - e.rhs) for e in (stationary(F, v) for v in own)]
        equalities += [
            named(excess(rule))
            for m, rule in primal.constraints.items()
            if isinstance(rule, Eq) and free_indices(m) == [i]
        ]
        multipliers = [m for m in primal.constraints if free_indices(m) == [i]]
        self.quantities = [*multipliers, *own, *names]
        conditions = [*rooms.values(), *equalities]
        self._marks = {v: _landmarks(v, self.quantities, conditions) for v in self.quantities}
        self._cells: set[tuple[int, ...]] = set()
        for tight in product(*((m, g) for m, g in rooms.items())):
            facts = [*(v >= 0 for pair in rooms.items() for v in pair)]
            facts += [Eq(v, 0) for v in (*tight, *equalities)]
            self._cells.update(self._explore(facts, ()))

    def given(self, *premises: Rel) -> Shown:
        """All that follows from some premises, each of which compares a quantity with a mark."""
        return table([self._row(cells)]) if (cells := self._where(premises)) else _IMPOSSIBLE

    def implies(self, premise: Rel, conclusion: Rel) -> bool:
        """Whether every point that meets the premise meets the conclusion."""
        return self._where([premise]) <= self._where([conclusion])

    def split(self, *quantities: Expr) -> Shown:
        """One line for each possible combination of pieces of these quantities."""
        places = [self.quantities.index(v) for v in quantities]
        keys = sorted({tuple(cell[at] for at in places) for cell in self._cells})
        groups = ({c for c in self._cells if tuple(c[at] for at in places) == key} for key in keys)
        return table([self._row(cells) for cells in groups])

    def _explore(self, facts: list[Rel], cell: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
        if len(cell) == len(self.quantities):
            yield cell
            return
        v = self.quantities[len(cell)]
        marks = self._marks[v]
        for piece in range(2 * len(marks) + 1):  # below the first mark, on it, past it, …
            at = piece // 2
            inside = [v > mark for mark in marks[:at][-1:]] + [v < mark for mark in marks[at:][:1]]
            more = facts + ([Eq(v, marks[at])] if piece % 2 else inside)
            if _possible(more):
                yield from self._explore(more, (*cell, piece))

    def _where(self, premises: Sequence[Rel]) -> set[tuple[int, ...]]:
        cells = self._cells
        for premise in premises:
            v, mark = premise.lhs, premise.rhs
            if mark not in self._marks.get(v, ()):
                raise OutOfReach(f"{premise} must compare a quantity with a mark: {self._marks}")
            at, on = self.quantities.index(v), 2 * self._marks[v].index(mark) + 1
            cells = {cell for cell in cells if premise.func(cell[at], on)}
        return cells

    def _row(self, cells: set[tuple[int, ...]]) -> list[tuple[str, str]]:
        row = []
        for at, v in enumerate(self.quantities):
            pieces = sorted({cell[at] for cell in cells})
            runs = [
                [p for _, p in run] for _, run in groupby(enumerate(pieces), lambda t: t[1] - t[0])
            ]
            chains = [_chain(v, self._marks[v], run[0], run[-1]) for run in runs]
            tex, words = (
                either.join(" ".join(signs.get(a) or show(a) for a in chain) for chain in chains)
                for either, signs, show in ((r"\text{ or }", _TEX, latex), (" or ", {}, text))
            )
            row.append((tex, words))
        return row


_IMPOSSIBLE = Shown(r"\text{impossible}", "impossible")
_TEX = {"=": "=", "<": "<", ">": ">", "<=": r"\leq", ">=": r"\geq", "any": r"\text{any}"}


def _rooms(primal: Primal) -> dict[Expr, Expr]:
    """For each inequality's multiplier, the room that the inequality has to spare."""
    return {m: -excess(rule) for m, rule in primal.constraints.items() if not isinstance(rule, Eq)}


def _chain(v: Expr, marks: list[Expr], first: int, last: int) -> list[Expr | str]:
    """The pieces from `first` to `last`, as in 0 < v <= 1."""
    if first == last and first % 2:
        return [v, "=", marks[first // 2]]
    below = ["<" + "=" * (last % 2), marks[last // 2]] if last < 2 * len(marks) else []
    if first == 0:
        return [v, *below] if below else ["any", v]
    floor, equal = marks[(first - 1) // 2], "=" * (first % 2)
    return [floor, "<" + equal, v, *below] if below else [v, ">" + equal, floor]


def _landmarks(v: Expr, quantities: list[Expr], conditions: list[Expr]) -> list[Expr]:
    others = {other: 0 for other in quantities if other != v}
    marks = {
        sp.S.Zero,
        *(r for c in conditions if c.has(v) for r in sp.solve(c.xreplace(others), v)),
    }

    def compare(a: Expr, b: Expr) -> int:
        if (a - b).is_positive is None:
            raise OutOfReach(f"cannot tell which of {a} and {b} is larger, so {v} has no order")
        return 1 if (a - b).is_positive else -1

    return sorted(marks, key=cmp_to_key(compare))


def _possible(facts: list[Rel]) -> bool:
    """Whether linear conditions can all hold. SymPy's test needs plain real symbols, and has to
    be told which are positive."""
    together = sp.Tuple(*facts)
    plain = {a: sp.Symbol(f"{a}", real=True) for a in together.atoms(sp.Indexed)}
    plain |= {a: sp.Symbol(a.name, real=True) for a in together.xreplace(plain).free_symbols}
    signs = [new > 0 for old, new in plain.items() if old.is_positive]
    linear = [fact.xreplace(plain) for fact in facts]
    for fact in linear:
        if fact.is_Relational and not (fact.lhs - fact.rhs).as_poly().is_linear:
            raise OutOfReach(f"cases need linear conditions, unlike {fact}; give constants values")
    return bool(satisfiable(sp.And(*linear, *signs), use_lra_theory=True))
