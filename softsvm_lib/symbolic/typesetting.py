"""Results laid out for a reader: a derivation as a worked solution, and duals side by side."""

from collections.abc import Mapping
from typing import Any

import sympy as sp
from sympy import Eq, Expr, Rel

from .algebra.calculus import derivative
from .algebra.indices import sizes_in, things_in
from .algebra.reading import check_dict
from .algebra.signs import is_positive
from .algebra.sums import grouped_alike, normal
from .algebra.trees import degree, entries
from .cases import complementary_slackness
from .dualising import dual_with_steps, lagrangian, multiplier_signs
from .dualising.elimination import eliminate
from .dualising.stationarity import Step
from .restating.losses import restated
from .statement import Primal, Program, stated
from .statement.layout import Shown, chained, line, sections, table, words
from .statement.textbook import Textbook, latex


def derivation(primal: Primal) -> Shown:
    """The whole derivation, as a worked solution.

    To work with a step, and not only to read it, call the function that takes it.

    :param primal: The problem.
    :returns: The primal, any restatement, the Lagrangian, each derivative and what it demands, the
        dual, and the KKT conditions.

    >>> import sympy as sp
    >>> from softsvm_lib.symbolic import Primal, derivation
    >>> from softsvm_lib.symbolic.notation import b
    >>> mu = sp.Symbol("mu", real=True)
    >>> derivation(Primal(b**2 / 2, [b], {mu: b >= 1}))
    Primal
      min b**2/2
        s.t. b >= 1
    Lagrangian
      F = b**2/2 + mu*(1 - b)
    Derivatives
      dF/db = b - mu
        a bowl, least at Eq(b, mu)
    Dual
      max -mu**2/2 + mu
        s.t. mu >= 0
    KKT: stationarity
      Eq(b, mu)
    KKT: primal feasibility
      b >= 1
    KKT: dual feasibility
      mu >= 0
    KKT: complementary slackness
      Eq(mu*(b - 1), 0)
    """
    plain = restated(primal)
    F = lagrangian(plain)
    dual, steps = dual_with_steps(plain)
    printer = Textbook(F, [*plain.variables, *plain.constraints])
    content: dict[str, list[Any]] = {"Primal": [primal, *_given(primal)]}
    if plain is not primal:
        content["Restated"] = [plain]
    if not set(primal.variables) <= set(plain.variables):
        content["Restated"].append(_note("A square is now a variable, and may not go below 0."))
        content["Restated"].append(_note("To let it, as many books do, declare it as one symbol."))
    content["Lagrangian"] = [line(F, printer, "F = ", "F = ")]
    content["Derivatives"] = _derivatives(steps, plain, printer)
    content["Dual"] = [dual, *_limits(dual)]
    short = eliminate(dual)
    if short.variables != dual.variables:
        content["Dual, shortened"] = [short]
    kkt = {
        "KKT: stationarity": [_demand(F, step, dual) for step in _in_order(steps, plain)],
        "KKT: primal feasibility": list(plain.constraints.values()),
        "KKT: dual feasibility": multiplier_signs(plain),
        "KKT: complementary slackness": complementary_slackness(plain),
    }
    content |= {heading: rules or [_note("nothing to ask")] for heading, rules in kkt.items()}
    return sections(content, printer)


def side_by_side(base: Program, others: Mapping[str, Program]) -> Shown:
    """A table of what each program adds to the objective of another, and of its constraints.

    :param base: The program to compare with.
    :param others: A dict from the name of each row to its program.
    :returns: The table.

    >>> from softsvm_lib.symbolic import Program, side_by_side
    >>> from softsvm_lib.symbolic.notation import C, b
    >>> free = Program("max", b, [b], [])
    >>> side_by_side(free, {"capped": Program("max", b - b**2, [b], [b <= C])})
    primal | added to the objective | constraints
    capped | -b**2 | b <= C
    """
    heads = ("primal", "added to the objective", "constraints")
    rows = [[(rf"\textbf{{{head}}}", head) for head in heads]]
    check_dict(others, "the other programs", '{"hard margin": program}')
    for name, other in others.items():
        added = normal(other.objective - base.objective)
        rules = other.constraints
        rows.append(
            [
                (words(name), name),
                (latex(added), sp.sstr(added)),
                (r",\;\; ".join(chained(rules)), ", ".join(map(sp.sstr, rules))),
            ]
        )
    return table(rows)


def _given(primal: Primal) -> list[Shown]:
    """What is taken as data, so that a variable left out of the list is seen."""
    whole = stated(primal)
    given = sorted(things_in(whole) - sizes_in(whole) - primal.program.owners, key=str)
    tex = words("given ") + r",\, ".join(map(latex, given))
    return [Shown(tex, "given " + ", ".join(map(str, given)))] if given else []


def _derivatives(steps: list[Step], primal: Primal, printer: Textbook) -> list[Shown]:
    lines = []
    coupled = _are_coupled(steps, primal)
    for step in _in_order(steps, primal):
        name = printer.doprint(step.variable)
        slope = grouped_alike(derivative(step.terms, step.variable))
        left = rf"\frac{{\partial F}}{{\partial {name}}} = "
        lines.append(line(slope, printer, left, f"dF/d{step.variable} = "))
        lines += [_remark("using", rule, printer) for rule in step.uses]
        is_bowl = step.equation.lhs == step.variable
        reason = "a bowl, least at" if is_bowl else "a ramp, level if"
        lines.append(_remark(reason, step.equation, printer))
        if is_bowl:
            lines += [_remark("which needs", bound, printer) for bound in step.conditions]
        if coupled and is_bowl and step != steps[-1]:
            lines.append(_note("Put that into F."))
    return lines


def _remark(remark: str, rule: Rel, printer: Textbook) -> Shown:
    return line(rule, printer, rf"\qquad {words(remark + ' ')}", f"  {remark} ")


def _are_coupled(steps: list[Step], primal: Primal) -> bool:
    return any(entries(step.least, *primal.variables) for step in steps)


def _in_order(steps: list[Step], primal: Primal) -> list[Step]:
    """As the variables were listed, unless one step depends on another."""
    if _are_coupled(steps, primal) or any(step.uses for step in steps):
        return steps
    return sorted(steps, key=lambda step: primal.variables.index(step.variable))


def _demand(F: Expr, step: Step, dual: Program) -> Eq:
    """The step's equation, unless it divides by multipliers or takes their log."""
    if degree(step.equation.rhs, dual.variables) <= 1:
        return step.equation
    return Eq(grouped_alike(derivative(F, step.variable)), 0, evaluate=False)


def _limits(dual: Program) -> list[Shown]:
    divisors = (power.base for power in dual.objective.atoms(sp.Pow) if power.exp.is_negative)
    logged = (log.args[0] for log in dual.objective.atoms(sp.log))
    if not all(map(is_positive, (*divisors, *logged))):
        return [_note("At 0 log 0 or 0/0, take the limit.")]
    return []


def _note(sentence: str) -> Shown:
    return Shown(words(sentence), sentence)
