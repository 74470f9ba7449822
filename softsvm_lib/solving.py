"""`solve`: check the input, search, and return a certified answer or say why there is none."""

import sys
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from time import monotonic
from typing import Any

import numpy as np

from .fit import Fit, fit_of
from .inputs import as_tolerance
from .kernels import Kernel
from .kernels.tiles import PARALLEL_WORK, WORK_PER_VALUE
from .numerics.threads import borrowed_threads
from .problem import Dual, Problem, check
from .solution import Solution
from .solvers.certificate import DEFAULT_TOL
from .solvers.choice import methods_for
from .solvers.search import INSEPARABLE, Report, search


class NotCertified(ValueError):
    """The gap could not be brought down to `tol`. It is a kind of ValueError.

    :ivar solution: The best :class:`Solution` that was found. Its `gap` says how good it is.

    >>> from softsvm_lib import NotCertified, solve
    >>> try:
    ...     solve([[3, 3], [4, 3], [1, 1]], [1, 1, -1], tol=1e-30)
    ... except NotCertified as error:
    ...     print(error.solution.gap < 1e-12)
    True
    """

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
    tol: float = DEFAULT_TOL,
    progress: bool | Report = False,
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
    :returns: The multipliers, the boundary, and the gap that certifies them.
    :raises ValueError: For bad input, and for ``C=inf`` on classes that cannot be separated.
    :raises NotCertified: If float64 cannot reach `tol`.

    >>> from softsvm_lib import solve
    >>> s = solve([[3, 3], [4, 3], [1, 1]], ["yes", "yes", "no"], C=1)
    >>> s.lam.round(9), s.w.round(9), round(s.b, 9)
    (array([0.25, 0.  , 0.25]), array([0.5, 0.5]), -2.0)
    """
    tol = as_tolerance(tol)
    report = _printer() if progress is True else progress or None
    return solved(check(X, y, C, sample_weight, kernel), tol, report)


def solved(problem: Problem, tol: float, report: Report | None = None) -> Solution:
    with threads_for(problem.kernel, len(problem.rows)):
        fit = fitted(problem.dual(), tol, report)
    return certified(Solution.of(problem, fit), tol)


def fitted(dual: Dual, tol: float, report: Report | None = None) -> Fit:
    """The best answer that can be found, which may not be within `tol`."""
    while True:
        outcome = search(dual, methods_for(dual, tol), tol, report)
        space = dual.space.vetted(outcome.proof.answer.iterate.alpha)
        if space is dual.space:
            return fit_of(dual, outcome)
        dual = replace(dual, space=space)


def threads_for(kernel: Kernel | None, n: int) -> AbstractContextManager[None]:
    """Tiles are made in threads of our own. All else leaves the threads to BLAS."""
    tiled = kernel is not None and kernel.thread_safe and n * n > PARALLEL_WORK / WORK_PER_VALUE
    return borrowed_threads() if tiled else nullcontext()


def certified(solution: Solution, tol: float) -> Solution:
    """The solution, or an error that says why it is not within `tol`."""
    if solution.gap <= tol:
        return solution
    if np.isinf(solution.C) and solution.gap >= 1:
        raise NotCertified(INSEPARABLE, solution)
    raise NotCertified(
        f"the duality gap stopped at {solution.gap:.1e}, above tol={tol:g}. Rounding in float64 is "
        "the cause when C, the features, their distance from the origin or the kernel values are "
        "very large, or tol is very small: standardise the features, lower C, or raise tol. "
        "The best answer is this error's `solution`.",
        solution,
    )


def _printer() -> Report:
    due = 0.0

    def report(number: int, gap: float) -> None:
        nonlocal due
        if monotonic() >= due:
            due = monotonic() + 1
            print(f"round {number}: duality gap {gap:.1e}", file=sys.stderr, flush=True)

    return report
