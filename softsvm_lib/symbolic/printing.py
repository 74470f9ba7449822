"""Formulas as a textbook sets them: ½ out in front, sums over features as inner products."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import sympy as sp
from sympy import Add, Expr, Indexed, Mul, Rel, Sum
from sympy.printing.latex import LatexPrinter

from .sums import INDICES, d, free_indices, n


@dataclass(frozen=True, repr=False)
class Shown:
    """A formula for a notebook to display."""

    latex: str
    plain: str
    tag: int | None = None

    def __repr__(self) -> str:
        return self.plain + (f"   ({self.tag})" if self.tag else "")

    def _repr_latex_(self) -> str:
        return f"$${self.latex}" + (rf" \tag{{{self.tag}}}" if self.tag else "") + "$$"


def show(*formulas: Any, left: str = "", tag: int | None = None) -> Shown:
    """Typeset formulas, one a line. `left` is TeX to put in front; `tag` is a number."""
    if len(formulas) == 1 and hasattr(formulas[0], "shown"):
        return formulas[0].shown(tag)
    left += " "
    lines = [_wrapped(f, left) if isinstance(f, Add) else left + latex(f) for f in formulas]
    body = lines[0].strip() if len(lines) == 1 else _environment("gathered", lines)
    return Shown(body, "\n".join(map(text, formulas)), tag)


def table(rows: Sequence[Sequence[tuple[str, str]]]) -> Shown:
    """A table from its cells, each given as TeX and as text."""
    body = r" \\[2pt] ".join(" & ".join(tex for tex, _ in row) for row in rows)
    plain = "\n".join(" | ".join(words for _, words in row) for row in rows)
    return Shown(rf"\begin{{array}}{{{'l' * len(rows[0])}}} {body} \end{{array}}", plain)


def latex(formula: Any) -> str:
    return _Textbook().doprint(formula)


def text(formula: Any) -> str:
    return sp.sstr(formula)


def program_latex(
    sense: str, objective: Expr, variables: Sequence[Expr], rules: Sequence[Rel]
) -> str:
    names = r",\,".join(latex(v.base.label if isinstance(v, Indexed) else v) for v in variables)
    first, *more = _lines(objective)
    lines = [rf"\{sense}_{{{names}}} \quad & {first}", *(rf"& \quad {line}" for line in more)]
    for count, rule in enumerate(chained(rules)):
        lines.append((r"\text{s.t.} \quad & " if count == 0 else "& ") + rule)
    return _environment("aligned", lines)


def chained(rules: Sequence[Rel]) -> list[str]:
    """TeX for each constraint, with a floor and a ceiling on the same thing written as one."""
    floors = {r.lhs: r.rhs for r in rules if isinstance(r, sp.GreaterThan)}
    both = {r.lhs for r in rules if isinstance(r, sp.LessThan) and r.lhs in floors}
    lines = []
    for rule in rules:
        if rule.lhs in both and isinstance(rule, sp.LessThan):
            lines.append(rf"{latex(floors[rule.lhs])} \leq {latex(rule)}")
        elif rule.lhs not in both or isinstance(rule, sp.Eq):
            lines.append(latex(rule))
    return lines


def _environment(name: str, lines: Sequence[str]) -> str:
    return rf"\begin{{{name}}} " + r" \\[2pt] ".join(lines) + rf" \end{{{name}}}"


def _lines(expr: Expr, left: str = "") -> list[str]:
    """A long sum, broken before a sign wherever a line is full."""
    lines = [""]
    for part in _Textbook().signed_terms(expr):
        if lines[-1] and _width(left + lines[-1] + part) > 56:
            lines.append("{}")
        lines[-1] += part
    return lines


def _width(tex: str) -> int:
    return len(re.sub(r"\\[a-z]+|[{}_^ ]", lambda m: "x" * (m[0] == r"\sum"), tex))


def _wrapped(expr: Expr, left: str) -> str:
    lines = _lines(expr, left)
    if len(lines) == 1:
        return left + lines[0]
    return _environment(
        "aligned", [f"{left}{{}} & {lines[0]}", *(f"& {line}" for line in lines[1:])]
    )


def _is_feature(index: Expr) -> bool:
    return index in INDICES[d]


class _Textbook(LatexPrinter):
    def __init__(self) -> None:
        super().__init__()
        self.vector_index: set[Expr] = set()

    def signed_terms(self, expr: Expr) -> list[str]:
        parts: list[str] = []
        for term in sorted(Add.make_args(expr), key=_term_order):
            minus = term.as_coeff_Mul()[0] < 0
            sign = (" - " if minus else " + ") if parts else "-" * bool(minus)
            parts.append(sign + self._grouped(-term if minus else term))
        return parts

    def _print_Add(self, expr: Expr, order: Any = None) -> str:
        return "".join(self.signed_terms(expr))

    def _print_Mul(self, expr: Expr) -> str:
        if expr.as_coeff_Mul()[0] < 0:
            return "-" + self._grouped(-expr)
        if not expr.has(Indexed):
            return super()._print_Mul(expr)
        # Constants go in front as one fraction, and the rest follow on the line.
        factors = sorted((f for f in expr.args if f.has(Indexed)), key=_factor_order)
        constant = Mul(*(f for f in expr.args if not f.has(Indexed)))
        if any(f.is_Pow and f.exp.is_negative for f in factors) and not expr.has(Sum):
            top, bottom = sp.fraction(expr)
            return rf"\frac{{{self._print(top)}}}{{{self._print(bottom)}}}"
        front = [self._grouped(constant)] * (constant != 1)
        return " ".join(front + [self._grouped(f, last=f is factors[-1]) for f in factors])

    def _print_Pow(self, expr: Expr) -> str:
        if isinstance(expr.base, Indexed) and expr.exp.is_positive:
            return f"{self._print(expr.base)}^{{{self._print(expr.exp)}}}"
        return super()._print_Pow(expr)

    def _print_Indexed(self, expr: Indexed) -> str:
        name = self._print(expr.base.label)
        shown = "".join(self._print(a) for a in expr.indices if a not in self.vector_index)
        if not shown:
            return name
        return f"{{{name}}}_{{{shown}}}" if "_" in name else f"{name}_{{{shown}}}"

    def _print_Sum(self, expr: Sum) -> str:
        body, limits, products = expr.function, [], []
        for index, low, high in sorted(expr.limits, key=str):
            pair = _pair(body, index) if _is_feature(index) else None
            if pair is None:
                limits.append(rf"\sum_{{{self._print(index)}={low}}}^{{{self._print(high)}}}")
                continue
            self.vector_index.add(index)
            a, b = map(self._print, pair)
            self.vector_index.discard(index)
            products.append(rf"\lVert {a} \rVert^{{2}}" if a == b else rf"{a}^{{\top}} {b}")
            body /= pair[0] * pair[1]
        return " ".join([*limits, *[self._grouped(body)] * (body != 1), *products])

    def _print_Relational(self, expr: Rel) -> str:
        # An equation that holds for every feature is an equation between vectors.
        own = {a for a in free_indices(expr) if _is_feature(a) and isinstance(expr, sp.Eq)}
        self.vector_index |= own if expr.lhs.is_Indexed else set()
        return super()._print_Relational(expr)

    def _grouped(self, expr: Expr, last: bool = True) -> str:
        open_ended = (
            isinstance(expr, Sum) and not last and any(not _is_feature(a) for a in expr.variables)
        )
        inside = self._print(expr)
        return rf"\left({inside}\right)" if isinstance(expr, Add) or open_ended else inside


def _pair(body: Expr, index: Expr) -> list[Expr] | None:
    """The two vectors, if a sum over `index` is just their inner product."""
    found = []
    for factor, power in body.as_powers_dict().items():
        if index in factor.free_symbols:
            if (
                not isinstance(factor, Indexed)
                or factor.indices.count(index) != 1
                or power not in (1, 2)
            ):
                return None
            found += [factor] * int(power)
    return sorted(found, key=str) if len(found) == 2 else None


def _factor_order(factor: Expr) -> tuple[Any, ...]:
    """Multipliers, then other unknowns, labels, vectors, and last whatever is compound."""
    entry = factor.as_base_exp()[0]
    if not isinstance(entry, Indexed):
        return 2, isinstance(entry, Sum), str(factor)
    name = str(entry.base)
    vector = any(map(_is_feature, entry.indices))
    return (
        0,
        vector,
        name == "y",
        not name.startswith("lambda"),
        name == "xi",
        name,
        str(entry.indices),
    )


def _term_order(term: Expr) -> tuple[Any, ...]:
    """Plus before minus. A bare inner product leads, and then short terms come before long."""
    number, rest = term.as_coeff_Mul()
    sizes = {limit[2] for inner in rest.atoms(Sum) for limit in inner.limits}
    leads = bool(number > 0) and sizes == {d}
    return bool(number < 0), not leads, n in sizes, sp.count_ops(rest), _factor_order(rest)
