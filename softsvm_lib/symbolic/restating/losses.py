"""Losses into slacks, and into variables of their own.

A corner becomes a slack that lies above each branch, as the hinge does in chapter 2. A smooth
loss gets a variable of its own, tied to its argument. Neither changes the optimum, because the
problem gains from each new variable being tight. Where it would not, it is refused: so these
rules are also the proof of convexity.
"""

from collections.abc import Sequence

import sympy as sp
from sympy import Add, Eq, Expr, Mul, Rel, Sum

from ..algebra import OutOfReach
from ..algebra.indices import is_typical, lettered
from ..algebra.signs import is_nonnegative, is_positive
from ..algebra.trees import (
    cancelled,
    children,
    degree,
    entries,
    factored_out,
    holding,
    mapped,
    nodes,
    owner,
    partition,
    subscripts,
    swapped,
)
from ..statement import Primal, stated
from . import ARGUMENTS, FLOOR_MULTIPLIERS, LEVELS, MULTIPLIERS, SLACKS, Restated
from .squares import in_squares

# The side from which a stand-in may approach a formula: above what is to be small, below the rest.
ABOVE = 1
BELOW = -1

# The smooth losses of one number.
Z = sp.Dummy("z", real=True)
EXP = sp.exp(Z)
SOFTPLUS = sp.log(1 + sp.exp(Z))
MINUS_LOG = -sp.log(Z)
ENTROPY = Z * sp.log(Z)
LOSSES = (EXP, SOFTPLUS, MINUS_LOG, ENTROPY)


def restated(primal: Primal) -> Primal:
    """The same problem, with a slack for each corner and a variable for each loss's argument.

    A number that enters only as its square, as the radius R of a ball does, gives way to the
    variable R², with R² ≥ 0. Books often drop that bound, and their dual then holds only for
    C ≥ 1/n. For theirs, state the problem in `sympy.Symbol("R^2", real=True)`.

    :param primal: The problem.
    :returns: A problem with the same optimum, or `primal` itself if it needs no change.
    :raises OutOfReach: If a loss or a constraint is not known to be convex.

    >>> import sympy as sp
    >>> from softsvm_lib.symbolic import Primal, i, k, restated, total
    >>> from softsvm_lib.symbolic.notation import b, f, half_norm, w, y
    >>> hinge = total(sp.Max(0, 1 - y[i] * f), i)
    >>> restated(Primal(half_norm + hinge, [w[k], b])).variables
    (w[k], b, xi[i])
    """
    if not isinstance(primal, Primal):
        raise OutOfReach(f"expected a Primal, and got a {type(primal).__name__}")
    if isinstance(primal, Restated):
        return primal
    primal = in_squares(primal)
    new = _WithoutLosses(primal)
    unchanged = new.objective == primal.objective and new.constraints == primal.constraints
    return primal if unchanged else new


def branches(expr: Expr, variables: Sequence[Expr]) -> list[Expr]:
    """Formulas whose largest is `expr`: for |r| − ε, they are r − ε and −r − ε."""
    if degree(expr, variables) <= 1:
        return [expr]
    if isinstance(expr, sp.Max):
        return [branch for part in expr.args for branch in branches(part, variables)]
    if isinstance(expr, sp.Abs) and degree(inner := expr.args[0], variables) == 1:
        sign = _residual_sign(inner, variables)
        return [sign * inner, -sign * inner]
    if isinstance(expr, sp.Abs) and is_nonnegative(expr.args[0]):
        return branches(expr.args[0], variables)
    if isinstance(expr, Add):
        straight, bent = partition(expr.args, lambda term: degree(term, variables) <= 1)
        if len(bent) == 1:
            return [branch + Add(*straight) for branch in branches(bent[0], variables)]
    weight, rest = factored_out(expr, variables)
    if isinstance(rest, sp.Min) and is_positive(-weight):
        return [branch for part in rest.args for branch in branches(weight * part, variables)]
    if weight != 1 and is_nonnegative(weight):
        return [weight * branch for branch in branches(rest, variables)]
    return [expr]


class _WithoutLosses(Restated):
    def __init__(self, primal: Primal) -> None:
        super().__init__(primal)
        # F can be minimised over a variable only if it curves in one way. Squares come first.
        squares = [node for node in nodes(stated(primal)) if self._is_plain_quadratic(node, True)]
        self._curves = {owner(e): Z**2 for e in entries(sp.Tuple(*squares), *self.variables)}
        self.objective = self._stand_in(primal.objective, ABOVE, in_objective=True)
        for multiplier, rule in primal.constraints.items():
            self.constraints[multiplier] = self._constraint(rule)

    def _constraint(self, rule: Rel) -> Rel:
        if isinstance(rule, Eq):
            if degree(rule.lhs - rule.rhs, self.variables) > 1:
                raise OutOfReach(f"an equality must be affine to be convex, unlike {rule}")
            return rule
        side = ABOVE if isinstance(rule, sp.LessThan) else BELOW
        left = self._stand_in(rule.lhs, side)
        return rule.func(left, self._stand_in(rule.rhs, -side), evaluate=False)

    def _stand_in(self, expr: Expr, side: int, in_objective: bool = False) -> Expr:
        """A formula that the new constraints keep on one side of `expr`, and that can reach it."""
        if degree(expr, self.variables) <= 1:
            return expr
        if isinstance(expr, Add):
            # The longest term is as a rule the loss on the data, which should get ξ and λ.
            terms = sorted(sp.ordered(expr.args), key=sp.count_ops, reverse=True)
            return Add(*(self._stand_in(term, side, in_objective) for term in terms))
        if isinstance(expr, Sum):
            return mapped(expr, lambda body: self._stand_in(body, side, in_objective))
        weight, rest = factored_out(expr, self.variables)
        positive, others = partition(Mul.make_args(weight), is_positive)
        if others and _is_square(rest) and side == ABOVE and is_nonnegative(Mul(*others)):
            # The dual would divide by a weight that may be 0, so q r² is taken as (√q r)².
            root = sp.sqrt(Mul(*others)) * rest.base ** (rest.exp / 2)
            if (square := self._square(root)) is not None:
                return Mul(*positive) * square
        if in_objective and self._is_plain_quadratic(rest, in_objective):
            return expr  # minimising F will show whether these are convex together
        if weight != 1:
            return weight * self._stand_in(rest, side * _sign(weight), in_objective)
        loss = self._convex(expr) if side == ABOVE else self._concave(expr)
        if loss is None:
            raise _not_convex(expr, side)
        return loss

    def _convex(self, expr: Expr) -> Expr | None:
        if isinstance(expr, sp.Max | sp.Abs):
            return self._corner(expr)
        if isinstance(expr, sp.exp):
            return self._smooth(EXP, expr.exp)
        if _is_square(expr):
            return self._square(expr.base ** (expr.exp / 2))
        if isinstance(expr, sp.log):
            return self._log_of_exponentials(expr.args[0]) or self._upturned(expr, ABOVE)
        return self._entropy(expr, ABOVE)

    def _concave(self, expr: Expr) -> Expr | None:
        if isinstance(expr, sp.Min):
            return -self._slack(branches(-expr, self.variables), expr)
        if isinstance(expr, sp.log):
            return self._upturned(expr, BELOW) or -self._smooth(MINUS_LOG, expr.args[0], BELOW)
        return self._entropy(expr, BELOW)

    def _corner(self, expr: Expr) -> Expr | None:
        parts = branches(expr, self.variables)
        if parts == [expr]:
            return None
        if found := _common_core(parts, self.variables):
            # Its branches' multipliers then meet in one, with a floor and a ceiling.
            core, multiples = found
            if not is_typical(core) or owner(core) in self._curves:
                core = self._argument(core)
            parts = [multiple * core for multiple in multiples]
        return self._slack(parts, expr)

    def _square(self, root: Expr) -> Expr | None:
        if self._is_plain_quadratic(root**2, in_objective=False) and self._may_curve(root, Z**2):
            return root**2
        if degree(root, self.variables) == 1:
            return self._argument(root) ** 2
        if not is_nonnegative(root):
            return None
        # A squared slack has no reason to go below zero, so it needs no floor there.
        parts = [branch for branch in branches(root, self.variables) if branch != 0]
        return self._slack(parts, root) ** 2

    def _smooth(self, loss: Expr, argument: Expr, side: int = ABOVE) -> Expr:
        """`loss` at a variable that stands in for `argument`, from the given side."""
        if is_typical(argument) and self._may_curve(argument, loss):
            variable = argument
        elif side == BELOW:
            ceiling = self._stand_in(argument, BELOW)
            variable = self.add_variable(ARGUMENTS, argument)
            self.add_constraint(MULTIPLIERS, sp.Le(variable, ceiling, evaluate=False))
        elif degree(argument, self.variables) == 1:
            variable = self._argument(argument)
        else:
            variable = self._slack(branches(argument, self.variables), argument)
        return swapped(loss, {Z: variable})

    def _may_curve(self, expr: Expr, shape: Expr) -> bool:
        """Whether the one variable in `expr` has no other shape in F. It then takes this one."""
        (entry,) = entries(expr, *self.variables)
        return self._curves.setdefault(owner(entry), shape) == shape

    def _log_of_exponentials(self, inner: Expr) -> Expr | None:
        if not self._adds_exponentials(inner):
            return None
        varying, constant = holding(inner, *self.variables)
        weight, power = factored_out(varying, self.variables)
        if constant != 0 and isinstance(power, sp.exp):
            shift = sp.log(weight / constant)
            return self._smooth(SOFTPLUS, power.exp + shift) + sp.log(constant)
        # log S is the least value of t + S exp(−t) − 1.
        level = self.add_variable(LEVELS, inner)
        return level + self._stand_in(self._lowered(lettered(inner), level), ABOVE) - 1

    def _adds_exponentials(self, expr: Expr) -> bool:
        weight, rest = factored_out(expr, self.variables)
        if isinstance(rest, Add | Sum):
            return is_positive(weight) and all(map(self._adds_exponentials, children(rest)))
        return is_positive(weight) and (rest == 1 or isinstance(rest, sp.exp))

    def _lowered(self, expr: Expr, level: Expr) -> Expr:
        """A sum of exponentials, with `level` taken from each exponent."""
        weight, rest = factored_out(expr, self.variables)
        if isinstance(rest, Add | Sum):
            return weight * mapped(rest, lambda part: self._lowered(part, level))
        return weight * sp.exp((0 if rest == 1 else rest.exp) - level)

    def _upturned(self, log: Expr, side: int) -> Expr | None:
        """log(1 / g), as −log g."""
        top, bottom = sp.fraction(log.args[0])
        if entries(top, *self.variables) or not is_positive(top):
            return None
        return sp.log(top) - self._stand_in(sp.log(bottom), -side)

    def _entropy(self, expr: Expr, side: int) -> Expr | None:
        """a log(c a), which is convex, or a log(c / a), which is concave, for an affine a."""
        logs, others = partition(Mul.make_args(expr), lambda factor: isinstance(factor, sp.log))
        if len(logs) != 1 or degree(Mul(*others), self.variables) != 1:
            return None
        # The factor in front may be minus the one inside.
        for sign in (1, -1):
            amount = sign * Mul(*others)
            power = sign * side
            scale = cancelled(logs[0].args[0] / amount**power)
            if not entries(scale, *self.variables) and is_positive(scale):
                return side * self._smooth(ENTROPY, amount) + Mul(*others) * sp.log(scale)
        return None

    def _argument(self, affine: Expr) -> Expr:
        variable = self.add_variable(ARGUMENTS, affine)
        self.add_constraint(MULTIPLIERS, Eq(variable, affine, evaluate=False))
        return variable

    def _slack(self, parts: list[Expr], standing_for: Expr) -> Expr:
        slack = self.add_variable(SLACKS, standing_for)
        varying, floors = partition(parts, lambda part: entries(part, *self.variables))
        names: tuple[str, ...] = MULTIPLIERS
        for part in varying:
            rule = sp.Ge(slack, self._stand_in(part, ABOVE), evaluate=False)
            multiplier = owner(self.add_constraint(names, rule))
            if names == MULTIPLIERS:  # the next is its twin, as λ* is to λ
                names = (f"{multiplier.name}^*", *MULTIPLIERS)
        for floor in floors:
            self.add_constraint(FLOOR_MULTIPLIERS, sp.Ge(slack, floor, evaluate=False))
        return slack

    def _is_plain_quadratic(self, expr: Expr, in_objective: bool) -> bool:
        """Whether it can stay: a square of one entry, or in the objective, of matching entries."""
        if not isinstance(expr, Mul | sp.Pow) or degree(expr, self.variables) != 2:
            return False
        weight, rest = factored_out(expr, self.variables)
        if weight != 1:
            return False
        if isinstance(expr, Mul):
            return in_objective
        terms = [factored_out(term, self.variables) for term in Add.make_args(expr.base)]
        unknown = [(weight, entry) for weight, entry in terms if entry != 1]
        if not all(is_typical(entry) and weight.is_nonzero for weight, entry in unknown):
            return False
        matching = len({subscripts(entry) for _, entry in unknown}) == 1
        return matching and (in_objective or len(unknown) == 1)


def _common_core(
    parts: Sequence[Expr], variables: Sequence[Expr]
) -> tuple[Expr, list[Expr]] | None:
    """If the parts are all multiples of one affine formula: that formula, and the multiples."""
    cores = set()
    multiples = []
    for part in parts:
        if degree(part, variables) != 1:
            return None
        weight, rest = factored_out(part, variables)
        number, core = rest.primitive()
        sign = _residual_sign(core, variables)
        cores.add(sign * core)
        multiples.append(sign * number * weight)
    return (cores.pop(), multiples) if len(cores) == 1 else None


def _residual_sign(affine: Expr, variables: Sequence[Expr]) -> int:
    """Of r and −r, the one that reads as a residual, y − f."""
    _, given = holding(affine, *variables)
    return -1 if (given or affine).could_extract_minus_sign() else 1


def _is_square(expr: Expr) -> bool:
    return bool(expr.is_Pow and expr.exp.is_even and expr.exp.is_positive)


def _sign(weight: Expr) -> int:
    for sign in (1, -1):
        if is_nonnegative(sign * weight):
            return sign
    raise OutOfReach(
        f"a loss is weighted by {weight}, whose sign is not known, so it may not be convex: "
        "use a number, or a constant declared with positive=True"
    )


def _not_convex(expr: Expr, side: int) -> OutOfReach:
    if side == BELOW and expr.is_Pow and expr.base.is_Symbol and expr.exp == 2:
        return OutOfReach(
            f"{expr} on the larger side is not convex in {expr.base}: write {expr.base} only as "
            f'its square, or let that be the variable, as sympy.Symbol("{expr.base}^2", real=True)'
        )
    if isinstance(expr, sp.Piecewise):
        return OutOfReach(
            "a loss in pieces must be written with Max, or as a minimum over a new variable: "
            "Huber's loss of e is the least (e - v[i])**2 / 2 + delta * Abs(v[i])"
        )
    if side == BELOW:
        return OutOfReach(
            f"the problem is not known to be convex: {expr} is subtracted, or is on the larger "
            "side of a constraint, where only Min and log may be"
        )
    return OutOfReach(
        f"{expr} is not known to be convex: build a loss from Max, exp and log(1 + exp) of what "
        "is convex, Abs of what is affine, and squares of what is affine or never negative"
    )
