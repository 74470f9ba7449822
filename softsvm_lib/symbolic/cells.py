"""Cut the range of each quantity into pieces, and find which pieces can go together."""

from collections.abc import Iterator
from itertools import product

import sympy as sp
from sympy import Expr
from sympy.polys.rings import PolyElement

from .inequalities import NONNEGATIVE, POSITIVE, ZERO, Fact, polynomials, possible
from .signs import is_positive
from .trees import swapped

#: For each quantity, its piece: 0 is below the first mark, 1 is on it, 2 is past it, and so on.
Cell = tuple[int, ...]


def landmarks(
    v: Expr, quantities: list[Expr], conditions: list[Expr], zero_first: bool
) -> list[Expr]:
    """Where to cut the range of v. A mark that has no order among those before it is dropped."""
    at_zero = dict.fromkeys(quantities, sp.S.Zero)
    slopes = {
        c: sp.expand(swapped(c, at_zero | {v: sp.S.One}) - swapped(c, at_zero)) for c in conditions
    }
    roots = [sp.expand(-swapped(c, at_zero) / slopes[c]) for c in conditions if slopes[c] != 0]
    marks: list[Expr] = []
    for mark in [sp.S.Zero, *roots] if zero_first else [*roots, sp.S.Zero]:
        below = [other for other in marks if is_positive(mark - other)]
        above = [other for other in marks if is_positive(other - mark)]
        if below + above == marks:
            marks = [*below, mark, *above]
    return marks


def possible_cells(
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


def chain(v: Expr, marks: list[Expr], first: int, last: int) -> list[Expr | str]:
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
