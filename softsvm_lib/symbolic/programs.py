"""Optimisation problems, as stated and as derived."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import sympy as sp
from sympy import Expr, Rel

from .printing import Shown, chained, latex, program_latex, table, text
from .sums import OutOfReach, entries, free_indices, normal, terms


@dataclass(frozen=True, repr=False)
class Program:
    """An objective to "min" or "max" over some variables, subject to constraints."""

    sense: str
    objective: Expr
    variables: tuple[Expr, ...]
    constraints: tuple[Rel, ...]

    def negated(self) -> "Program":
        """The same problem with the objective's sign, and so the sense, reversed."""
        sense = "min" if self.sense == "max" else "max"
        return replace(self, sense=sense, objective=normal(-self.objective))

    def shown(self, tag: int | None = None) -> Shown:
        """Typeset, with an equation number if one is given."""
        head = f"{self.sense} {text(self.objective)}"
        plain = "\n".join([head, *(f"  s.t. {text(rule)}" for rule in self.constraints)])
        tex = program_latex(self.sense, self.objective, self.variables, self.constraints)
        return Shown(tex, plain, tag)

    def __repr__(self) -> str:
        return repr(self.shown())

    def _repr_latex_(self) -> str:
        return self.shown()._repr_latex_()


class Primal:
    """A convex problem to minimise.

    :param objective: At most quadratic in the variables.
    :param variables: Symbols, and arrays given by a typical entry, such as ``w[k]``.
    :param constraints: For each multiplier, an affine ``>=``, ``<=`` or ``Eq``. A multiplier
        carries the indices of its constraint: ``lam[i]`` for one that holds for every i.
    """

    def __init__(
        self, objective: Expr, variables: Sequence[Expr], constraints: Mapping[Expr, Rel]
    ) -> None:
        self.objective, self.variables = sp.sympify(objective), tuple(variables)
        self.constraints = dict(constraints)
        if stray := free_indices(self.objective):
            raise OutOfReach(f"the objective depends on {stray[0]}: sum over it with total()")
        for v in (*self.variables, *self.constraints):
            indices = v.indices if isinstance(v, sp.Indexed) else ()
            if not isinstance(v, sp.Symbol | sp.Indexed) or len(free_indices(v)) != len(indices):
                raise OutOfReach(f"{v} must be a symbol, or an entry such as w[k] or xi[i]")
        self._check_degree(self.objective, 2, "the objective must be at most quadratic")
        for m, rule in self.constraints.items():
            if not isinstance(rule, sp.GreaterThan | sp.LessThan | sp.Eq):
                raise OutOfReach(
                    f"the constraint of {m} is `{rule}`, but must be a >=, a <= or an Eq. Python's "
                    "== and assumptions such as nonnegative=True turn one into True or False"
                )
            if free_indices(rule) != free_indices(m):
                raise OutOfReach(f"{m} must carry the same indices as its constraint, {rule}")
            self._check_degree(rule.lhs - rule.rhs, 1, "constraints must be affine")
        stated = sp.Tuple(self.objective, *self.variables, *self.constraints.values())
        for count, m in enumerate(self.constraints):
            if entries(sp.Tuple(stated, *list(self.constraints)[:count]), m):
                raise OutOfReach(f"the multiplier {m} needs a name that nothing else has")
            if (m >= 0) in (sp.true, sp.false):
                raise OutOfReach(f"declare the multiplier {m} with no sign; that is derived")

    def _check_degree(self, expr: Expr, most: int, rule: str) -> None:
        for body, _ in terms(expr):
            unknowns = sorted({e for v in self.variables for e in entries(body, v)}, key=str)
            plain = [sp.Dummy() for _ in unknowns]
            monomial = body.xreplace(dict(zip(unknowns, plain)))
            if plain and (
                not monomial.is_polynomial(*plain) or sp.total_degree(monomial, *plain) > most
            ):
                raise OutOfReach(f"{rule} in the variables, and {expr} is not")

    @property
    def program(self) -> Program:
        return Program("min", self.objective, self.variables, tuple(self.constraints.values()))

    def __repr__(self) -> str:
        return repr(self.program)

    def _repr_latex_(self) -> str:
        return self.program._repr_latex_()


def side_by_side(base: Program, others: Mapping[str, Program]) -> Shown:
    """A table of what each program adds to the objective of `base`, and of its constraints."""
    heads = ("primal", "added to the objective", "constraints")
    rows = [[(rf"\textbf{{{head}}}", head) for head in heads]]
    for name, other in others.items():
        added, rules = normal(other.objective - base.objective), other.constraints
        words = re.sub(r"[\\{}$]", "", name)
        rows.append(
            [
                (rf"\text{{{words}}}", name),
                (latex(added), text(added)),
                (r",\;\; ".join(chained(rules)), ", ".join(map(text, rules))),
            ]
        )
    return table(rows)
