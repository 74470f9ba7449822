"""Whether two formulas or two programs are the same, and where they are not."""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import combinations, permutations, product
from typing import Any

import sympy as sp
from sympy import Add, Eq, Expr, Rel

from .branches import branches
from .calculus import using
from .equality import difference, equal
from .indices import Range, free_indices, is_typical, names_in, range_of, unshared
from .printing import Shown, sections
from .programs import Primal, Program, as_program, excess
from .signs import is_positive
from .statements import read_constraints
from .sums import matchings, normal
from .trees import entries, entry_of, factored_out, owner, subscripts, swapped

#: Under each heading, the formulas in which two programs differ.
Findings = dict[str, list[sp.Basic]]


def same(left: Any, right: Any) -> bool:
    """Whether two formulas are equal at every size, or two programs state the same thing.

    Programs may differ in the order and the scale of their constraints, in their dummy letters, in
    what they call their variables, by one being the other negated, and by whether a constraint such
    as Σλ = 1 has been used in the objective. Any other rewriting, such as a change of variables or
    a constraint that the others imply, counts as a difference.

    :param left: A formula, a constraint, a :class:`Program` or a :class:`Primal`.
    :param right: Another of the same kind.
    :returns: True if they are proved the same, and False if they differ.
    :raises OutOfReach: If two formulas agree wherever they were tried, but no proof was found.

    >>> from softsvm_lib.symbolic import i, j, same, total
    >>> from softsvm_lib.symbolic.notation import lam
    >>> same(total(lam[i], i) ** 2, total(lam[i] * lam[j], i, j))
    True
    """
    if isinstance(left, Primal | Program) or isinstance(right, Primal | Program):
        return not _findings(as_program(left), as_program(right))
    if isinstance(left, Rel) and isinstance(right, Rel):
        unknowns = list(sp.Tuple(left, right).atoms(sp.Indexed, sp.Symbol))
        one, other = read_constraints([left, right])
        return not _unmatched([one], [other], unknowns) and not _unmatched([other], [one], unknowns)
    return equal(left, right)


def differences(first: Program, second: Program) -> Shown:
    """Where two programs are not the :func:`same`.

    :param first: A program, such as an attempt at a dual.
    :param second: The one to compare it with.
    :returns: What differs in the objectives, the variables and the constraints, or "No difference".

    >>> from softsvm_lib.symbolic import Program, differences
    >>> from softsvm_lib.symbolic.notation import C, b
    >>> attempt = Program("max", b - b**2, [b], [b >= 0, b <= C])
    >>> differences(attempt, Program("max", b - b**2 / 2, [b], [b >= 0]))
    The first objective minus the second
      -b**2/2
    Constraints only in the first
      b <= C
    """
    return sections(_findings(as_program(first), as_program(second)) or {"No difference": []})


def _findings(first: Program, second: Program) -> Findings:
    if second.sense != first.sense:
        second = second.negated()
    attempts = (_compared(first, renamed) for renamed in _renamings(second, first))
    return min(attempts, key=lambda found: sum(map(len, found.values())))


def _renamings(program: Program, model: Program) -> Iterator[Program]:
    """`program`, under each way of calling its own variables what the model calls its own."""
    whole = sp.Tuple(program.objective, *program.constraints, *program.variables)
    own = [v for v in program.variables if owner(v) not in model.owners and is_typical(v)]
    taken = names_in(whole) - {owner(v).name for v in own}
    names = [v for v in model.variables if owner(v).name not in taken and is_typical(v)]
    for count in range(min(len(own), len(names)), -1, -1):
        pairings = product(combinations(own, count), permutations(names, count))
        fitting = [(olds, news) for olds, news in pairings if _spans(olds) == _spans(news)]
        for olds, news in fitting:
            changes = {owner(old): owner(new) for old, new in zip(olds, news)}
            moved = {e: entry_of(changes[owner(e)], subscripts(e)) for e in entries(whole, *olds)}
            objective, *rest = swapped(whole, moved)
            rules = len(program.constraints)
            yield Program(program.sense, objective, tuple(rest[rules:]), tuple(rest[:rules]))
        if fitting:
            return


def _spans(variables: Sequence[Expr]) -> list[list[Range]]:
    return [[range_of(index) for index in subscripts(variable)] for variable in variables]


def _compared(first: Program, second: Program) -> Findings:
    unknowns = [*first.variables, *second.variables]
    found: Findings = {}
    extra = difference(first.objective, second.objective)
    feasible = reduce(lambda expr, rule: using(rule, expr, unknowns), first.constraints, extra)
    if not equal(feasible, sp.S.Zero):
        found["The first objective minus the second"] = [normal(extra)]
    for name, one, other in (("first", first, second), ("second", second, first)):
        variables = [v for v in one.variables if owner(v) not in other.owners]
        found[f"Variables only in the {name}"] = variables
        rules = _unmatched(one.constraints, other.constraints, unknowns)
        found[f"Constraints only in the {name}"] = rules
    return {heading: formulas for heading, formulas in found.items() if formulas}


def _unmatched(rules: Sequence[Rel], others: Sequence[Rel], unknowns: Sequence[Expr]) -> list[Rel]:
    """The rules that say something which the others do not."""
    known = [g for other in others for g in _halves(other, unknowns)]

    def is_matched(g: Expr) -> bool:
        return any(_is_multiple(g, other, unknowns) for other in known)

    return [rule for rule in rules if not all(map(is_matched, _halves(rule, unknowns)))]


def _halves(rule: Rel, unknowns: Sequence[Expr]) -> list[Expr]:
    """The rule as inequalities g ≤ 0. An equality is two, and so is a bound on |s|."""
    g = excess(rule)
    return [normal(half) for half in ([g, -g] if isinstance(rule, Eq) else branches(g, unknowns))]


def _is_multiple(g: Expr, other: Expr, unknowns: Sequence[Expr]) -> bool:
    """Whether g is a positive multiple of `other`, under some naming of the indices."""
    if len(free_indices(g)) != len(free_indices(other)):
        return False
    for naming in matchings(free_indices(other), free_indices(g)):
        renamed = swapped(unshared(other), naming)
        pivot = _weights(renamed, unknowns)[0]
        ratios = {weight / pivot for weight in _weights(g, unknowns)}
        if any(is_positive(ratio) and equal(g, ratio * renamed) for ratio in ratios):
            return True
    return False


def _weights(g: Expr, unknowns: Sequence[Expr]) -> list[Expr]:
    """The constant in front of each term that holds an unknown."""
    terms = [term for term in sp.ordered(Add.make_args(g)) if entries(term, *unknowns)]
    return [factored_out(term, unknowns)[0] for term in terms] or [sp.S.One]
