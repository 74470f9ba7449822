"""Formulas laid out for a notebook: in lines, in tables, and as problems."""

import re
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import sympy as sp
from sympy import Add, Expr, Indexed, Rel

from .textbook import Textbook, latex

# How many symbols fit across the page.
LINE_WIDTH = 56


class Showable:
    """Whatever can be typeset gives its TeX to a notebook and to `sympy.latex`."""

    def _typeset(self) -> "Shown":
        raise NotImplementedError

    def shown(self, tag: int | None = None) -> "Shown":
        """Typeset, under this equation number, or else under the one that it has."""
        typeset = self._typeset()
        return replace(typeset, tag=tag or typeset.tag)

    def __repr__(self) -> str:
        shown = self.shown()
        return shown.plain + (f"   ({shown.tag})" if shown.tag else "")

    def _latex(self, printer: object = None) -> str:
        shown = self.shown()
        return shown.latex + (rf" \tag{{{shown.tag}}}" if shown.tag else "")

    def _repr_latex_(self) -> str:
        return f"$${self._latex()}$$"


@dataclass(frozen=True, repr=False)
class Shown(Showable):
    r"""Typeset mathematics. A notebook displays it, and `sympy.latex` gives its TeX.

    :ivar latex: The TeX, without the equation number.
    :ivar plain: The same in plain text, which is what is printed.
    :ivar tag: The equation number, or None.

    >>> import sympy as sp
    >>> from softsvm_lib.symbolic import show
    >>> from softsvm_lib.symbolic.notation import half_norm
    >>> print(sp.latex(show(half_norm, tag=1)))
    \frac{1}{2} \lVert w \rVert^{2} \tag{1}
    """

    latex: str
    plain: str
    tag: int | None = None

    def _typeset(self) -> "Shown":
        return self


def show(*formulas: Any, left: str = "", tag: int | None = None) -> Shown:
    r"""Typeset formulas as a textbook sets them, one a line.

    :param formulas: Formulas and constraints, or one :class:`Primal`, :class:`Program`,
        :class:`Cases` or :class:`Shown`. For those, `problem.shown(tag)` does the same.
    :param left: TeX to put in front of each formula.
    :param tag: An equation number to put beside them.
    :returns: What a notebook displays.

    >>> from softsvm_lib.symbolic import show
    >>> from softsvm_lib.symbolic.notation import f
    >>> print(show(f, left="f =").latex)
    f = w^{\top} x_{i} + b
    """
    if len(formulas) == 1 and isinstance(formulas[0], Showable):
        return formulas[0].shown(tag)
    lines = [line(formula, None, left + " ").latex for formula in formulas]
    body = lines[0].strip() if len(lines) == 1 else _environment("gathered", lines)
    return Shown(body, "\n".join(map(sp.sstr, formulas)), tag)


def table(rows: Sequence[Sequence[tuple[str, str]]]) -> Shown:
    """A table from its cells, each given as TeX and as text."""
    body = r" \\[2pt] ".join(" & ".join(tex for tex, _ in row) for row in rows)
    plain = "\n".join(" | ".join(cell for _, cell in row) for row in rows)
    return Shown(rf"\begin{{array}}{{{'l' * len(rows[0])}}} {body} \end{{array}}", plain)


def sections(content: Mapping[str, Sequence[Any]], printer: Textbook | None = None) -> Shown:
    """Headings, each with its formulas indented beneath it."""
    blocks = []
    plain = []
    for heading, formulas in content.items():
        lines = [rf"& \textbf{{{heading}}}"]
        plain.append(heading)
        for formula in formulas:
            shown = formula.shown() if isinstance(formula, Showable) else line(formula, printer)
            lines.append(rf"& \quad {shown.latex}")
            plain.append(textwrap.indent(shown.plain, "  "))
        blocks.append(r" \\[2pt] ".join(lines))
    body = r" \\[10pt] ".join(blocks)
    return Shown(rf"\begin{{aligned}} {body} \end{{aligned}}", "\n".join(plain))


def line(formula: Any, printer: Textbook | None, left: str = "", plain_left: str = "") -> Shown:
    """One formula, after `left` in TeX and after `plain_left` in text. A long one is broken."""
    printer = printer or Textbook(formula)
    tex = left + printer.doprint(formula)
    if isinstance(formula, Add):
        first, *more = _lines(formula, left, printer)
        if more:
            tex = _environment("aligned", [f"{left}{{}} & {first}", *(f"& {a}" for a in more)])
    return Shown(tex, plain_left + sp.sstr(formula))


def words(plain: str) -> str:
    """TeX for some words, none of which can be taken for markup."""
    return r"\text{" + re.sub(r"[\\{}$]", "", plain) + "}"


def program_latex(
    sense: str, objective: Expr, variables: Sequence[Expr], rules: Sequence[Rel]
) -> str:
    printer = Textbook(sp.Tuple(objective, *rules), variables)
    labels = dict.fromkeys(v.base.label if isinstance(v, Indexed) else v for v in variables)
    names = r",\,".join(map(latex, labels))
    first, *more = _lines(objective, "", printer)
    lines = [rf"\{sense}_{{{names}}} \quad & {first}", *(rf"& \quad {line}" for line in more)]
    for count, rule in enumerate(chained(rules, printer)):
        lines.append((r"\text{s.t.} \quad & " if count == 0 else "& ") + rule)
    return _environment("aligned", lines)


def chained(rules: Sequence[Rel], printer: Textbook | None = None) -> list[str]:
    """TeX for each constraint, with a floor and a ceiling on the same thing written as one."""
    tex = (printer or Textbook(sp.Tuple(*rules))).doprint
    floors = {rule.lhs: rule for rule in rules if isinstance(rule, sp.GreaterThan)}
    ceilings = {rule.lhs: rule for rule in rules if isinstance(rule, sp.LessThan)}
    lines = []
    for rule in rules:
        if rule == ceilings.get(rule.lhs) and rule.lhs in floors:
            lines.append(rf"{tex(floors[rule.lhs].rhs)} \leq {tex(rule)}")
        elif rule != floors.get(rule.lhs) or rule.lhs not in ceilings:
            lines.append(tex(rule))
    return lines


def _environment(name: str, lines: Sequence[str]) -> str:
    return rf"\begin{{{name}}} " + r" \\[2pt] ".join(lines) + rf" \end{{{name}}}"


def _lines(expr: Expr, left: str, printer: Textbook) -> list[str]:
    """A long sum, broken before a sign wherever a line is full."""
    lines = [""]
    for part in printer.signed_terms(expr):
        if lines[-1] and _width(left + lines[-1] + part) > LINE_WIDTH:
            lines.append("{}")
        lines[-1] += part
    return lines


def _width(tex: str) -> int:
    """Roughly how many symbols wide: of the commands, only a sum takes room of its own."""
    return len(re.sub(r"\\[a-z]+|[{}_^ ]", "", tex.replace(r"\sum", "S")))
