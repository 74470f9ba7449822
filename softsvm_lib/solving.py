"""`solve`: check the input, search, and return a certified answer or say why there is none."""

import sys
from collections.abc import Callable
from contextlib import nullcontext
from time import monotonic
from typing import Any

import numpy as np

from .certificate import Iterate
from .inputs import as_positive
from .kernels import RBF, Polynomial
from .problem import Problem, check
from .search import INSEPARABLE, Report, search
from .solution import Solution
from .threads import borrowed_threads


class NotCertified(ValueError):
    """The gap could not be brought down to `tol`. The best answer found is in `solution`."""

    def __init__(self, message: str, solution: Solution | None = None) -> None:
        super().__init__(message)
        self.solution = solution


def solve(
    X: Any,
    y: Any,
    C: float = 1.0,
    *,
    sample_weight: Any = None,
    kernel: Any = None,
    tol: float = 1e-8,
    progress: bool | Callable[[int, float], object] = False,
) -> Solution:
    """Solve the soft-margin SVM through its dual (6), and certify the answer.

    :param X: One row per point: an array, lists, a DataFrame or a SciPy sparse matrix.
    :param y: Any two label values. The later in sorted order is +1.
    :param C: The price of a unit of slack; ``inf`` for the hard margin.
    :param sample_weight: Row i pays ``C * sample_weight[i]`` instead. Zero leaves the row out.
    :param kernel: ``None`` or ``"linear"``; an :class:`RBF` or a :class:`Polynomial`; ``"rbf"`` or
        ``"poly"`` for those with SVC's defaults; a function ``K(A, B)`` that returns a matrix;
        or ``"precomputed"``, when X is the kernel matrix.
    :param tol: The largest relative duality gap to accept. Below 1e-6, the answer is also
        finished by solving the KKT conditions, where that costs no more than the solve.
    :param progress: ``True`` prints the gap to standard error about once a second.
        A function is called with the round's number and its gap.
    :raises ValueError: For bad input, and for ``C=inf`` on classes that cannot be separated.
    :raises NotCertified: If float64 cannot reach `tol`.

    >>> s = solve([[3, 3], [4, 3], [1, 1]], ["yes", "yes", "no"], C=1)
    >>> s.lam.round(9), s.w.round(9), round(s.b, 9)
    (array([0.25, 0.  , 0.25]), array([0.5, 0.5]), -2.0)
    """
    if not as_positive(tol, "tol") < 1:
        raise ValueError(f"tol is a relative gap, and must be below 1, not {tol!r}")
    report = _printer() if progress is True else progress or None
    return certified(check(X, y, C, sample_weight, kernel), tol, report)


def certified(
    problem: Problem, tol: float, report: Report | None = None, guess: Iterate | None = None
) -> Solution:
    with borrowed_threads() if isinstance(problem.kernel, RBF | Polynomial) else nullcontext():
        proof = search(problem.dual, tol, report, guess)
        answer = Solution(problem, proof)
    if answer.gap <= tol:
        return answer
    if proof.gap <= tol:
        raise NotCertified(
            f"the data are so far from the origin that rounding b to float64 leaves a gap of "
            f"{answer.gap:.1e}, above tol={tol:g}; subtract each column's mean",
            answer,
        )
    if answer.primal == np.inf:
        raise NotCertified(INSEPARABLE, answer)
    raise NotCertified(
        f"the duality gap stopped at {answer.gap:.1e}, above tol={tol:g}. Rounding in float64 is "
        "the cause when C, the features or the kernel values are very large, or tol is very "
        "small: standardise the features, lower C, or raise tol. "
        "The best answer is this error's `solution`.",
        answer,
    )


def _printer() -> Report:
    due = 0.0

    def report(number: int, gap: float) -> None:
        nonlocal due
        if monotonic() >= due:
            due = monotonic() + 1
            print(f"round {number}: duality gap {gap:.1e}", file=sys.stderr, flush=True)

    return report
