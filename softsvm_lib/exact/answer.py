"""The answer in fractions: carried from the float answer to the exact top, and proved there."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from math import floor, inf, log10

import numpy as np

from .._core.arrays import Array, dense
from .._core.meant import as_fraction, as_fractions
from .._core.problem import LONG_SIDE, NOT_HELD, SHORT_SIDE, Problem, textbook_sized
from .._core.summary import printable
from ..kernels.polynomial import LINEAR, Polynomial
from .integers import Basis, WholeKernel, over_one_denominator
from .rational import Unbounded, ascend, by_room, is_unique, slopes

# Where λ is not unique, the free multipliers are tidied by up to this share of the least distance
# from any of them to a bound: well above a solver's error, and far too little to change a case.
TIDY = 1e-7
TIDY_DENOMINATOR = 1000  # chance puts few values that near to a fraction this simple


@dataclass(frozen=True)
class ExactSolution:
    """What :meth:`softsvm_lib.Solution.exact` returns. ``sympy.latex`` gives its LaTeX.

    Where λ has a choice, `lam` follows the solution's, with the same support and cases. Those
    can differ only if the solution was not finished, or on points that tie to within rounding.

    :ivar w: The normal of the boundary, as a tuple of fractions; None under a polynomial kernel.
    :ivar b: The intercept: the midpoint of `b_interval`.
    :ivar b_interval: The least and the greatest optimal b.
    :ivar lam: The multipliers λ, one per input row.
    :ivar primal: The primal objective.
    :ivar dual: The dual objective, which equals it.
    :ivar unique: Whether `lam` is the only optimal λ. It is None in a pickle from version 0.1.

    >>> from softsvm_lib import solve
    >>> solve([[3, 3], [4, 3], [1, 1]], [1, 1, -1]).exact()
    w = (1/2, 1/2)
    b = -2
    λ = (1/4, 0, 1/4)
    primal = dual = 1/4
    """

    w: tuple[Fraction, ...] | None
    b: Fraction
    b_interval: tuple[Fraction, Fraction]
    lam: tuple[Fraction, ...]
    primal: Fraction
    dual: Fraction
    unique: bool | None = None

    @property
    def gap(self) -> Fraction:
        """Exactly zero."""
        return (self.primal - self.dual) / self.primal

    def __repr__(self) -> str:
        return printable("\n".join(self._lines()))

    def _latex(self, printer: object) -> str:
        """What ``sympy.latex`` calls."""
        return r"\begin{aligned} " + r" \\ ".join(map(_tex, self._lines())) + r" \end{aligned}"

    def _lines(self) -> list[str]:
        w = [] if self.w is None else [f"w = ({_listed(self.w)})"]
        b = f"b = {_text(self.b)}"
        if self.b_interval[0] < self.b_interval[1]:
            b += f", or any in [{_listed(self.b_interval)}]"
        lam = f"λ = ({_listed(self.lam)})"
        if self.unique is False:
            lam += ", one of many"
        return [*w, b, lam, f"primal = dual = {_text(self.primal)}"]


def exact(problem: Problem, lam: Array) -> ExactSolution:
    """The exact answer to `problem`, from multipliers that solve it in floats."""
    rows = problem.rows
    kernel = _whole_kernel(problem)
    y = problem.y[rows].astype(int).astype(object)
    if np.isinf(problem.C):
        caps = np.full(len(y), inf, dtype=object)
    else:
        caps = as_fraction(problem.C) * as_fractions(problem.weight[rows], problem.precision.weight)
    zeros = np.full(len(y), Fraction(0))
    lo = np.where(y > 0, zeros, -caps)
    hi = np.where(y > 0, caps, zeros)

    alpha = y * _tidied(lam[rows], problem.caps[rows], caps)
    _restore_balance(alpha, lo, hi)
    basis = Basis(kernel)
    basis.foresee(int(np.sum((lo < alpha) & (alpha < hi))))
    try:
        low, high = ascend(basis, y, lo, hi, alpha)
    except Unbounded:
        raise ValueError("in exact arithmetic the classes are not separable") from None

    # The proof: λ is feasible, and the primal and the dual, each from its definition, are equal.
    b = (low + high) / 2
    whole_e, unit = slopes(kernel, y, alpha)
    inside = y * (whole_e - b / unit)  # 1 − yᵢf(xᵢ), in units
    support = np.flatnonzero(alpha)
    squared = y @ alpha - unit * (alpha[support] @ whole_e[support])  # ‖w‖²
    primal = squared / 2 + unit * (caps[inside > 0] @ inside[inside > 0])
    dual = y @ alpha - squared / 2
    if primal != dual or alpha.sum() != 0 or (alpha < lo).any() or (alpha > hi).any():
        raise ArithmeticError("the exact answer failed its own proof")

    w = None
    if problem.kernel is None:
        whole, denominator = over_one_denominator(alpha)
        w = tuple(whole @ kernel.X * Fraction(1, denominator * kernel.denominator))
    everyone = np.full(len(lam), Fraction(0))
    everyone[rows] = y * alpha
    unique = is_unique(basis, inside == 0, lo, hi, alpha)
    return ExactSolution(w, b, (low, high), tuple(everyone), primal, dual, unique)


def _whole_kernel(problem: Problem) -> WholeKernel:
    """The kernel on the rows that take part, or the reason that it has no use in fractions."""
    kernel = problem.kernel or LINEAR
    if not isinstance(kernel, Polynomial):
        raise ValueError("exact() is for the linear and polynomial kernels only")
    if kernel.coef0 < 0 and kernel.degree > 1:
        raise ValueError(
            "exact() needs coef0 ≥ 0: below that the kernel can be indefinite, "
            "and then a gap of zero proves nothing"
        )
    if not textbook_sized(len(problem.y), problem.X.shape[1]):
        raise ValueError(
            f"exact() is limited to {LONG_SIDE} rows by {SHORT_SIDE} features, or the reverse, "
            f"but X has shape {len(problem.y), problem.X.shape[1]}"
        )
    if problem.X.shape[0] == 0:
        raise ValueError(NOT_HELD)
    X = as_fractions(dense(problem.X[problem.rows]), problem.precision.X)
    gamma, coef0 = as_fraction(float(kernel.gamma)), as_fraction(float(kernel.coef0))
    return WholeKernel(X, int(kernel.degree), gamma, coef0)


def _tidied(lam: Array, float_caps: Array, caps: Array) -> Array:
    """The multipliers as short fractions, each still zero, free or capped."""
    tidy = caps.copy()
    tidy[lam == 0] = Fraction(0)
    room = np.minimum(lam, float_caps - lam)
    free = np.flatnonzero(room > 0)
    if len(free) == 0:
        return tidy
    grain = Fraction(10) ** floor(log10(TIDY) + log10(room[free].min()))
    for i in free:
        # A float32 weight is not quite the number meant, so the multiplier goes by its share.
        value = Fraction(lam[i])
        if caps[i] < inf:
            value *= caps[i] / Fraction(float_caps[i])
        tidy[i] = value.limit_denominator(TIDY_DENOMINATOR)
        if abs(tidy[i] - value) > grain:
            tidy[i] = round(value / grain) * grain
    return tidy


def _restore_balance(alpha: Array, lo: Array, hi: Array) -> None:
    """Make (3) hold exactly, in place."""
    excess = alpha.sum()
    for i in by_room(np.arange(len(alpha)), lo, hi, alpha):
        moved = min(max(alpha[i] - excess, lo[i]), hi[i])
        excess += moved - alpha[i]
        alpha[i] = moved


def _listed(values: Iterable[Fraction]) -> str:
    return ", ".join(map(_text, values))


def _text(value: Fraction) -> str:
    # By way of Decimal, as Python refuses to print an int of more than 4,300 digits.
    top, bottom = Decimal(value.numerator), Decimal(value.denominator)
    return f"{top}" if bottom == 1 else f"{top}/{bottom}"


def _tex(line: str) -> str:
    line = re.sub(r"(\d+)/(\d+)", r"\\frac{\1}{\2}", line)
    line = re.sub(r" or any in | one of many|primal|dual", r"\\text{\g<0>}", line)
    line = re.sub(r"([(\[])(.*)([)\]])", r"\\left\1\2\\right\3", line)
    return "&=".join(line.rsplit("=", 1)).replace("λ", r"\lambda")
