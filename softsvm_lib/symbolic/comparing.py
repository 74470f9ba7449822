"""Whether two formulas or two programs are the same, and where they are not."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
import sympy as sp
from sympy import Add, Eq, Expr, Indexed, KroneckerDelta, Rel

from .algebra import OutOfReach
from .algebra.calculus import using
from .algebra.indices import (
    Range,
    free_indices,
    is_index,
    is_typical,
    names_in,
    range_of,
    sizes_in,
    summed,
    things_in,
    unshared,
)
from .algebra.reading import formula
from .algebra.signs import is_positive
from .algebra.sums import by_sums, matchings, normal
from .algebra.trees import (
    around_sums,
    cancelled,
    entries,
    entry_of,
    factored_out,
    holding,
    mapped,
    owner,
    subscripts,
    swapped,
)
from .dualising.kernels import GRAM
from .numbers.data import Data, prepared, tabulated
from .restating.losses import branches
from .statement import Primal, Program, as_program, excess, read_constraints
from .statement.layout import Shown, sections

#: For some variables of one program: what each is called in the other, and its sign there.
Naming = dict[Expr, tuple[Expr, int]]


# One draw tells two different polynomials apart. The rest are for corners and narrow domains.
DRAWS = 40
# Rounding leaves about 1e-16 of the size of the terms, so more than this is a real difference.
NOTICEABLE = 1e-9
# A corner may lie anywhere, so values are drawn at scales from 0.01 to 10,000.
DECADES = (-2, 4)
# Each size is drawn from these, which leave room for three indices to be all different.
SIZES = (3, 4, 5)


def same(left: Any, right: Any, signs: Sequence[sp.IndexedBase] = ()) -> bool:
    """Whether two formulas are equal at every size, or two programs state the same thing.

    Programs may differ in the order and the scale of their constraints, in their dummy letters, in
    the names and the signs of their variables, by one being the other negated, and by whether a
    constraint such as Σλ = 1 has been used in the objective. Any other rewriting, such as a change
    of variables or a constraint that the others imply, counts as a difference. So for programs
    False is no verdict: compare their :func:`optimum` on some data.

    :param left: A formula, a constraint, a :class:`Program` or a :class:`Primal`.
    :param right: Another of the same kind.
    :param signs: Arrays whose entries are ±1, such as `[y]`, so that their squares are 1.
    :returns: True if they are proved the same, and False if they differ as written.
    :raises OutOfReach: If two formulas agree wherever they were tried, but no proof was found.

    >>> from softsvm_lib.symbolic import i, j, same, total
    >>> from softsvm_lib.symbolic.notation import lam
    >>> same(total(lam[i], i) ** 2, total(lam[i] * lam[j], i, j))
    True
    """
    if isinstance(left, Primal | Program) or isinstance(right, Primal | Program):
        return not _findings(as_program(left), as_program(right), signs)
    if isinstance(left, Rel) and isinstance(right, Rel):
        unknowns = list(sp.Tuple(left, right).atoms(sp.Indexed, sp.Symbol))
        one, other = (_signed(rule, signs) for rule in read_constraints([left, right]))
        return not _unmatched([one], [other], unknowns) and not _unmatched([other], [one], unknowns)
    left, right = map(formula, (left, right))
    if not (isinstance(left, Expr) and isinstance(right, Expr)):
        raise OutOfReach("compare two formulas, two constraints or two programs")
    return _equal(_signed(left, signs), _signed(right, signs))


def differences(first: Program, second: Program, signs: Sequence[sp.IndexedBase] = ()) -> Shown:
    """Where two programs are not the :func:`same`.

    :param first: A program, such as an attempt at a dual.
    :param second: The one to compare it with.
    :param signs: As for :func:`same`.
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
    found = _findings(as_program(first), as_program(second), signs)
    return sections(found or {"No difference": []})


def _findings(first: Program, second: Program, signs: Sequence[sp.IndexedBase]) -> dict[str, list]:
    """Under each heading, the formulas in which two programs differ."""
    if second.sense != first.sense:
        second = second.negated()
    first, second = (_signed_program(program, signs) for program in (first, second))
    second = _renamed(second, _best_naming(second, first))
    unknowns = [*first.variables, *second.variables]
    found = {}
    extra = _difference(first.objective, second.objective)
    rest, _ = using(first.constraints, extra, first.variables)
    if not _equal(rest, sp.S.Zero):
        found["The first objective minus the second"] = [normal(extra)]
    for name, one, other in (("first", first, second), ("second", second, first)):
        variables = [v for v in one.variables if owner(v) not in other.owners]
        found[f"Variables only in the {name}"] = variables
        rules = _unmatched(one.constraints, other.constraints, unknowns)
        found[f"Constraints only in the {name}"] = rules
    return {heading: formulas for heading, formulas in found.items() if formulas}


def _signed_program(program: Program, signs: Sequence[sp.IndexedBase]) -> Program:
    rules = tuple(_signed(rule, signs) for rule in program.constraints)
    return replace(program, objective=_signed(program.objective, signs), constraints=rules)


def _signed(expr: Expr, signs: Sequence[sp.IndexedBase]) -> Expr:
    if expr.is_Relational:
        return mapped(expr, lambda side: _signed(side, signs))
    return normal(expr, signs) if signs else expr


def _best_naming(program: Program, model: Program) -> Naming:
    """The names for the program's variables under which it differs least from the model.

    This is a best-first search. It names one variable at a time, and compares only the terms and
    constraints that hold no other, so that a bad choice is dropped before the rest are tried.
    """
    waiting = [v for v in program.variables if is_typical(v)]
    waiting.sort(key=lambda v: not entries(program.objective, v))
    queue: list[tuple[int, Naming]] = [(0, {})]
    while len(naming := queue.pop(0)[1]) < len(waiting):
        variable = waiting[len(naming)]
        for choice in _choices(variable, naming, program, model):
            longer = naming | {variable: choice}
            queue.append((_mismatch(program, model, longer), longer))
        queue.sort(key=lambda entry: (entry[0], -len(entry[1])))
    return naming


def _choices(
    variable: Expr, naming: Naming, program: Program, model: Program
) -> Iterator[tuple[Expr, int]]:
    """Each free name of the model's, its own first; and none, if there are too few to go round."""
    whole = sp.Tuple(program.objective, *program.constraints)
    constants = names_in(whole) - {name.name for name in program.owners}
    used = {name for name, _ in naming.values()}
    names = [owner(v) for v in model.variables if _spans(v) == _spans(variable)]
    names = [name for name in names if name not in used and name.name not in constants]
    own = owner(variable)
    for name in sorted(names, key=lambda name: name.name != own.name):
        yield from ((name, 1), (name, -1))
    rivals = [v for v in program.variables if v not in naming and _spans(v) == _spans(variable)]
    if len(names) < len(rivals):
        is_taken = own.name in {name.name for name in model.owners}
        yield (own.func(f"{own.name}'", real=True) if is_taken else own), 1


def _spans(variable: Expr) -> list[Range] | None:
    return list(map(range_of, subscripts(variable))) if is_typical(variable) else None


def _renamed(program: Program, naming: Naming) -> Program:
    whole = sp.Tuple(program.objective, *program.constraints, *program.variables)
    renamed, signed = {}, {}
    for variable, (name, sign) in naming.items():
        for entry in entries(whole, variable):
            renamed[entry] = entry_of(name, subscripts(entry))
            signed[entry] = sign * renamed[entry]
    variables = tuple(swapped(variable, renamed) for variable in program.variables)
    rules = tuple(swapped(rule, signed) for rule in program.constraints)
    return Program(program.sense, swapped(program.objective, signed), variables, rules)


def _mismatch(program: Program, model: Program, naming: Naming) -> int:
    """In how many terms and constraints the two differ, among those that the naming settles."""
    names = {name for name, _ in naming.values()}
    one = _without(model, [v for v in model.variables if is_typical(v) and owner(v) not in names])
    other = _without(program, [v for v in program.variables if is_typical(v) and v not in naming])
    other = _renamed(other, naming)
    unknowns = [*one.variables, *other.variables]
    extra = _difference(one.objective, other.objective)
    rules = _unmatched(one.constraints, other.constraints, unknowns)
    rules += _unmatched(other.constraints, one.constraints, unknowns)
    return len(rules) + (len(Add.make_args(extra)) if extra != 0 else 0)


def _without(program: Program, variables: list[Expr]) -> Program:
    """The program less all that holds these variables."""
    objective, _ = using(program.constraints, normal(program.objective), program.variables)
    kept = tuple(v for v in program.variables if v not in variables)
    rules = tuple(rule for rule in program.constraints if not entries(rule, *variables))
    return Program(program.sense, holding(objective, *variables)[1], kept, rules)


def _unmatched(rules: Sequence[Rel], others: Sequence[Rel], unknowns: Sequence[Expr]) -> list[Rel]:
    """The rules that say something which the others do not."""
    known = [g for other in others for g in _halves(other, unknowns)]

    def is_matched(g: Expr) -> bool:
        return any(_is_multiple(g, other, tuple(unknowns)) for other in known)

    return [rule for rule in rules if not all(map(is_matched, _halves(rule, unknowns)))]


def _halves(rule: Rel, unknowns: Sequence[Expr]) -> list[Expr]:
    """The rule as inequalities g ≤ 0. An equality is two, and so is a bound on |s|."""
    g = excess(rule)
    return [normal(half) for half in ([g, -g] if isinstance(rule, Eq) else branches(g, unknowns))]


@lru_cache(maxsize=4096)  # the search for a naming asks about each pair many times
def _is_multiple(g: Expr, other: Expr, unknowns: tuple[Expr, ...]) -> bool:
    """Whether g is a positive multiple of `other`, under some naming of the indices."""
    if len(free_indices(g)) != len(free_indices(other)):
        return False
    for naming in matchings(free_indices(other), free_indices(g)):
        renamed = swapped(unshared(other), naming)
        pivot = _weights(renamed, unknowns)[0]
        ratios = {weight / pivot for weight in _weights(g, unknowns)}
        if any(is_positive(ratio) and _equal(g, ratio * renamed) for ratio in ratios):
            return True
    return False


def _weights(g: Expr, unknowns: Sequence[Expr]) -> list[Expr]:
    """The constant in front of each term that holds an unknown."""
    terms = [term for term in sp.ordered(Add.make_args(g)) if entries(term, *unknowns)]
    return [factored_out(term, unknowns)[0] for term in terms] or [sp.S.One]


def _equal(left: Expr, right: Expr) -> bool:
    """Yes needs a proof, and no needs values at which the two formulas differ."""
    rest = _difference(left, right)
    if rest == 0:
        return True
    if _is_somewhere_nonzero(rest):
        return False
    raise OutOfReach(
        f"cannot prove that {rest} is zero, though it is wherever it was tried: "
        "write both sides with the same functions"
    )


def _difference(left: Expr, right: Expr) -> Expr:
    """`left` − `right`, with all that can be shown to cancel cancelled."""
    # Cancelling may free a term of its index, and it then belongs with other terms.
    return _collected(_collected(_logs_apart(left - right)))


def _logs_apart(expr: Expr) -> Expr:
    """log(a / C) as log a − log C, for a positive C."""
    expr = mapped(expr, _logs_apart)
    if not isinstance(expr, sp.log):
        return expr
    return around_sums(lambda log: sp.expand_log(sp.log(sp.factor(log.args[0]))), expr)


def _collected(expr: Expr) -> Expr:
    """The terms under the same sums as one fraction, averaged over the orders of the indices."""
    parts = []
    for over, bodies in by_sums(normal(expr)).items():
        orders = [swapped(Add(*bodies), naming) for naming in matchings(over, over)]
        parts.append(summed(cancelled(Add(*orders) / len(orders)), over))
    return Add(*parts)


def _is_somewhere_nonzero(expr: Expr) -> bool:
    random = np.random.default_rng(0)
    parts = Add.make_args(prepared(normal(expr)))
    whole = Add(*parts)
    size = Add(*(sp.Abs(part, evaluate=False) for part in parts))
    for draw in range(DRAWS):
        data = _drawn(whole, random, within_domains=draw % 2 == 0)
        share = tabulated(sp.Mul(whole, 1 / size, evaluate=False), data, free_indices(whole))
        if np.any(np.abs(share) > NOTICEABLE):
            return True
    return False


def _drawn(expr: Expr, random: np.random.Generator, within_domains: bool) -> Data:
    """Random values. `within_domains` keeps 0 < entries < numbers, where entropies are defined."""
    numbers = [int(a) for node in expr.atoms(Indexed) for a in node.indices if a.is_Integer]
    room = max(numbers, default=0)
    sizes = {size: room + random.choice(SIZES) for size in sp.ordered(sizes_in(expr))}
    data = Data(expr, sizes)
    labels = _labels(expr, data)
    for thing in sp.ordered(things_in(expr) - sizes.keys()):
        spans = data.axes.get(thing, [])
        shape = [len(_places(span, data, room)) for span in spans]
        value: Any = random.uniform(0, 1, shape) if spans else random.uniform(1, 2)
        if not within_domains:
            value = random.normal(size=shape) * 10 ** random.uniform(*DECADES)
        if thing.is_integer:
            value = np.ceil(np.abs(value)) * np.sign(value)
        if thing.is_nonnegative:
            value = np.abs(value)
        if thing.is_nonpositive:
            value = -np.abs(value)
        if thing in labels:
            value = random.choice(_places(labels[thing], data, room), shape)
        data.values[thing] = value + value.T if thing == GRAM else value
    return data


def _places(span: Range | None, data: Data, room: int) -> range:
    return data.run(sp.Idx("any", span)) if span else range(1, room + SIZES[0])


def _labels(expr: Expr, data: Data) -> dict[Expr, Range | None]:
    """Each array that is used in a delta or as a subscript, and the range to draw it from."""
    found: dict[Expr, Range | None] = {}
    for delta in sp.ordered(expr.atoms(KroneckerDelta)):
        span = next(map(range_of, filter(is_index, delta.args)), None)
        wider = (span[0], span[1] + 1) if span else None  # such a label may match no index
        found |= {place.base: wider for place in delta.args if isinstance(place, Indexed)}
    for entry in sp.ordered(expr.atoms(Indexed)):
        places = zip(entry.indices, data.axes[entry.base])
        found |= {place.base: span for place, span in places if isinstance(place, Indexed)}
    return found
