"""Problems, as stated and as derived. A slip gets a sentence that says what to change.

A problem prints itself: `textbook` sets each formula, and `layout` puts them in lines and tables.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import sympy as sp
from sympy import Expr, Rel, Symbol

from ..algebra import OutOfReach
from ..algebra.indices import (
    BOOK,
    POINTS,
    all_indices,
    free_indices,
    is_typical,
    names_in,
    sizes_in,
    things_in,
)
from ..algebra.reading import check_variable, formula
from ..algebra.trees import entries, factored_out, holding, nodes, owner
from .layout import Showable, Shown, program_latex


@dataclass(frozen=True, repr=False)
class Program(Showable):
    """A problem with no names for its multipliers: a derived dual, or your own attempt at one.

    :param sense: `"min"` or `"max"`.
    :param objective: The formula to minimise or maximise.
    :param variables: A list of symbols, and of arrays given by a typical entry, such as `lam[i]`.
        Declare each with `real=True` alone: a sign is a constraint.
    :param constraints: A list, each a `<=`, a `>=` or an `Eq`. One with an index holds for every
        value of it.

    >>> from softsvm_lib.symbolic import Program, i, total
    >>> from softsvm_lib.symbolic.notation import C, lam
    >>> Program("max", total(lam[i], i), [lam[i]], [lam[i] <= C])
    max Sum(lambda[i], (i, 1, n))
      s.t. lambda[i] <= C
    """

    sense: str
    objective: Expr
    variables: tuple[Expr, ...]
    constraints: tuple[Rel, ...]

    def __post_init__(self) -> None:
        if self.sense not in ("min", "max"):
            raise OutOfReach(f'the sense must be "min" or "max", not {self.sense!r}')
        object.__setattr__(self, "objective", _read_objective(self.objective))
        object.__setattr__(self, "variables", _read_variables(self.variables))
        object.__setattr__(self, "constraints", read_constraints(self.constraints))

    @property
    def owners(self) -> set[Expr]:
        """The variables without their indices: `w` for `w[k]`."""
        return {owner(variable) for variable in self.variables}

    def negated(self) -> "Program":
        """The same problem with the objective's sign, and so the sense, reversed.

        :returns: A new program, whose optimum is minus this one's.

        >>> from softsvm_lib.symbolic import Program
        >>> from softsvm_lib.symbolic.notation import C, b
        >>> Program("max", C * b - b**2, [b], []).negated()
        min -C*b + b**2
        """
        sense = "min" if self.sense == "max" else "max"
        objective = sp.Add(*(-term for term in sp.Add.make_args(self.objective)))
        return replace(self, sense=sense, objective=objective)

    def _typeset(self) -> Shown:
        head = f"{self.sense} {sp.sstr(self.objective)}"
        plain = "\n".join([head, *(f"  s.t. {sp.sstr(rule)}" for rule in self.constraints)])
        tex = program_latex(self.sense, self.objective, self.variables, self.constraints)
        return Shown(tex, plain)


class Primal(Showable):
    """A convex problem to minimise, for any number of points and features.

    A number is a `sympy.Symbol` and an array is a `sympy.IndexedBase`. Declare a variable or a
    multiplier with `real=True` alone, and a constant that weighs a loss with `positive=True`. Write
    sums with :func:`total`. Whatever is not a variable is given.

    :param objective: A convex quadratic, plus any convex losses built from `Max`, `Abs`, squares,
        `exp` and `log`.
    :param variables: A list of symbols, and of arrays given by a typical entry, such as `w[k]`.
    :param constraints: A list of pairs, each a multiplier and its constraint: an affine `Eq`, or
        a `<=` or `>=` with a convex smaller side, such as a ball. A multiplier carries the indices
        of its constraint: `lam[i]` for one that holds for every i. A dict will do too, but it
        drops a constraint unseen if a multiplier is typed twice.
    :param constants: A list of anything given that would pass for a forgotten variable, because it
        has no declared sign and multiplies no variable. Its refusal says when this is needed.
    :raises OutOfReach: If the statement has a slip. Convexity is checked later, by :func:`dual`.

    The soft-margin SVM, from nothing to its dual:

    >>> import sympy as sp
    >>> from softsvm_lib.symbolic import Primal, dual, eliminate, i, k, total
    >>> x, y, w, xi, lam, u = sp.symbols("x y w xi lambda u", cls=sp.IndexedBase, real=True)
    >>> b = sp.Symbol("b", real=True)
    >>> C = sp.Symbol("C", positive=True)
    >>> score = total(w[k] * x[i, k], k) + b
    >>> svm = Primal(
    ...     objective=total(w[k] ** 2, k) / 2 + C * total(xi[i], i),
    ...     variables=[w[k], b, xi[i]],
    ...     constraints=[(lam[i], y[i] * score >= 1 - xi[i]), (u[i], xi[i] >= 0)],
    ... )
    >>> eliminate(dual(svm)).constraints
    (Eq(Sum(lambda[i]*y[i], (i, 1, n)), 0), lambda[i] <= C, lambda[i] >= 0)
    """

    def __init__(
        self,
        objective: Expr,
        variables: Sequence[Expr],
        constraints: Sequence[tuple[Expr, Rel]] | Mapping[Expr, Rel] | None = None,
        constants: Sequence[Expr] = (),
    ) -> None:
        self.objective = _read_objective(objective)
        self.variables = _read_variables(variables)
        self.constraints = _read_multipliers({} if constraints is None else constraints)
        _check_statement(self, constants)

    @property
    def program(self) -> Program:
        """The problem without the names of its multipliers."""
        return Program("min", self.objective, self.variables, tuple(self.constraints.values()))

    def _typeset(self) -> Shown:
        return self.program.shown()


def as_program(problem: Any) -> Program:
    if not isinstance(problem, Primal | Program):
        raise OutOfReach(f"expected a Primal or a Program, and got a {type(problem).__name__}")
    return problem.program if isinstance(problem, Primal) else problem


def excess(constraint: Rel) -> Expr:
    """The constraint as g ≤ 0, or g = 0: g is the amount by which it is broken."""
    difference = constraint.lhs - constraint.rhs
    return difference if isinstance(constraint, sp.LessThan) else -difference


def rooms(primal: Primal) -> dict[Expr, Expr]:
    """For the multiplier of each inequality, the amount by which that is not tight."""
    rules = primal.constraints.items()
    return {m: -excess(rule) for m, rule in rules if not isinstance(rule, sp.Eq)}


def stated(primal: Primal) -> sp.Tuple:
    """The objective and the constraints, as one formula."""
    return sp.Tuple(primal.objective, *primal.constraints.values())


def _read_objective(typed: Any) -> Expr:
    objective = formula(typed)
    if not isinstance(objective, Expr):
        raise OutOfReach(f"the objective must be a formula for a number, unlike {objective}")
    if stray := free_indices(objective):
        raise OutOfReach(f"the objective depends on {stray[0]}: sum over it with total()")
    return objective


def _read_variables(typed: Any) -> tuple[Expr, ...]:
    if not isinstance(typed, Iterable) or isinstance(typed, Expr | str):
        raise OutOfReach("give the variables as a list, as in [w[k], b]")
    variables = tuple(typed)
    for variable in variables:
        check_variable(variable, sp.S.Zero)
        _check_free(variable, "declare it with real=True only, and state any bound as a constraint")
    return variables


def _read_multipliers(typed: Any) -> dict[Expr, Rel]:
    """Each constraint under its multiplier, from a list of pairs or a dict."""
    pairs = list(typed.items()) if isinstance(typed, Mapping) else typed
    if not isinstance(pairs, list | tuple) or not all(map(_is_pair, pairs)):
        raise OutOfReach("pair each constraint with its multiplier: [(lam[i], y[i] * f >= 1)]")
    multipliers = [multiplier for multiplier, _ in pairs]
    if twice := _repeated(map(str, multipliers)):
        raise OutOfReach(f"{twice} is the multiplier of two constraints: give each its own")
    return dict(zip(multipliers, read_constraints([rule for _, rule in pairs])))


def _is_pair(typed: Any) -> bool:
    return isinstance(typed, list | tuple) and len(typed) == 2


def read_constraints(typed: Any) -> tuple[Rel, ...]:
    if not isinstance(typed, Iterable) or isinstance(typed, Mapping):
        raise OutOfReach("a Program takes its constraints as a list, with no multipliers")
    rules = tuple(typed)
    for rule in rules:
        if isinstance(rule, sp.And | list | tuple):
            raise OutOfReach(f"`{rule}` is several constraints: give each its own multiplier")
        if not isinstance(rule, sp.GreaterThan | sp.LessThan | sp.Eq):
            raise OutOfReach(
                f"a constraint is `{rule}`, but must be a >=, a <= or an Eq; Python's == "
                "and assumptions such as nonnegative=True turn one into True or False"
            )
    return tuple(map(formula, rules))


def _check_statement(primal: Primal, constants: Sequence[Expr]) -> None:
    variables = primal.variables
    whole = formula(stated(primal))
    for variable in variables:
        check_variable(variable, whole)
    for unknown in (*variables, *primal.constraints):
        check_variable(unknown, sp.S.Zero)
        if not is_typical(unknown):
            raise OutOfReach(f"{unknown} must stand for its whole array, as w[k] or xi[i] does")
    if twice := _repeated(owner(variable).name for variable in variables):
        raise OutOfReach(f"{twice} is among the variables twice: list it once")
    if twice := _repeated(index.name for index in all_indices(sp.Tuple(whole, *variables))):
        raise OutOfReach(f"two different indices are called {twice}: give each its own letter")
    taken = names_in(sp.Tuple(whole, *variables))
    for multiplier, rule in primal.constraints.items():
        _check_free(multiplier, "declare a multiplier with no sign, since that is derived")
        if owner(multiplier).name in taken:
            raise OutOfReach(f"the multiplier {multiplier} needs a name that nothing else has")
        taken.add(owner(multiplier).name)
        if free_indices(rule) != free_indices(multiplier):
            raise OutOfReach(f"{multiplier} must carry the same indices as its constraint, {rule}")
        if not entries(rule, *variables):
            raise OutOfReach(f"`{rule}` holds no variable: add what it constrains to the variables")
    _check_points_and_features(whole)
    _check_nothing_is_left_out(primal, constants)
    if unused := [variable for variable in variables if not entries(whole, variable)]:
        raise OutOfReach(
            f"{unused[0]} is in no part of the problem: drop it, or if its constraint is lost, "
            "give that its own multiplier, since a dict keeps only the last under each key"
        )


def _check_free(unknown: Expr, remedy: str) -> None:
    real = Symbol("any", real=True)
    if owner(unknown).assumptions0.items() - real.assumptions0.items():
        raise OutOfReach(f"{owner(unknown)} has assumptions that would be ignored: {remedy}")


def _check_points_and_features(stated: sp.Tuple) -> None:
    """Refuse x[i, j], where j seems meant for the features, and runs over the points.

    The sums cannot tell that from a matrix of kernel values, so this goes by the name.
    """
    for entry in sp.ordered(stated.atoms(sp.Indexed)):
        points = [index for index in entry.indices if index in BOOK[POINTS]]
        if entry.base.name in ("x", "X") and len(points) > 1:
            letter = points[-1]
            raise OutOfReach(
                f"{letter} runs over the points, which makes {entry} square: for features use k, "
                f'or declare {letter} = sympy.Idx("{letter}", (1, d))'
            )


def _check_nothing_is_left_out(primal: Primal, constants: Sequence[Expr]) -> None:
    """Refuse what looks like a forgotten variable, unless it is declared to be constant."""
    if not isinstance(constants, Iterable):
        raise OutOfReach(f"give the constants as a list, as in [{constants}]")
    # A term may hold no variable, as ½‖w‖² does once w is forgotten.
    _, idle = holding(primal.objective, *primal.variables)
    for suspect in sp.ordered(_shifts(stated(primal), primal.variables) | idle.atoms(sp.Indexed)):
        has_sign = suspect.is_nonnegative or suspect.is_nonpositive
        if not has_sign and owner(suspect) not in map(owner, constants):
            raise OutOfReach(
                f"{suspect} is not among the variables: add it to them, "
                f"or if it is given, say so with constants=[{suspect}]"
            )


def _shifts(stated: sp.Tuple, variables: Sequence[Expr]) -> set[Expr]:
    """The numbers that, like b, are no variable and weigh none."""
    weights: set[Expr] = set()
    for term in (node for node in nodes(stated) if isinstance(node, sp.Mul)):
        weight, rest = factored_out(term, variables)
        if rest != 1:
            weights.update(nodes(weight))
    symbols = {thing for thing in things_in(stated) if isinstance(thing, Symbol)}
    return symbols - weights - sizes_in(stated) - set(variables)


def _repeated(names: Iterable[str]) -> str | None:
    return next((name for name, count in Counter(names).items() if count > 1), None)
