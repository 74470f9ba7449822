"""A certified answer, in the caller's rows and coordinates."""

from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from . import _old_pickles, _storage
from ._core.arrays import Array, Matrix
from ._core.cases import ROUNDING, classify
from ._core.certificate import Result
from ._core.predictor import Predictor, linear_predictor
from ._core.problem import Problem
from ._core.summary import as_html, as_text

if TYPE_CHECKING:
    from .exact import ExactSolution


class Repair(NamedTuple):
    """What was done to a kernel matrix that rounding had left indefinite or asymmetric.

    The solution is certified for the repaired matrix.

    :ivar ridge: The number added to each entry of the diagonal.
    :ivar symmetrised: Whether K was first replaced by (K + Kᵀ) / 2.

    >>> from softsvm_lib import solve
    >>> K = [[1.0, 0.501], [0.5, 1.0]]
    >>> print(solve(K, [-1, 1], kernel="precomputed").repair)
    averaged with its transpose
    """

    ridge: float = 0.0
    symmetrised: bool = False

    def __str__(self) -> str:
        steps = []
        if self.symmetrised:
            steps.append("averaged with its transpose")
        if self.ridge:
            steps.append(f"{self.ridge:g} added to its diagonal")
        return ", and ".join(steps)


class Solution:
    """What :func:`solve` returns.

    :ivar lam: The multipliers λ, one per input row. Those at a bound are exactly 0 or C.
    :ivar b: The intercept: the midpoint of `b_interval`.
    :ivar b_interval: The least and the greatest optimal b. They are equal if any λ is free.
    :ivar support: The indices of the rows with λ > 0.
    :ivar primal: The primal objective at this w and b. The optimum is no higher.
    :ivar dual: The dual objective (5) at this λ. The optimum is no lower.
    :ivar gap: A bound on (primal − dual) / primal, with all rounding counted against it.
    :ivar margins: yᵢf(xᵢ) for each row: 1 on the margin, 0 on the boundary, negative beyond it.
    :ivar finished: Whether the KKT conditions were solved exactly, so that `support` and `cases`
        are right to rounding error. Otherwise they hold only to the gap.
    :ivar repair: The :class:`~softsvm_lib.Repair` that the kernel matrix needed, or None.
    :ivar method: The method that found it: "active set", "Newton", "coordinate ascent", "SMO" or
        "path".
    :ivar rounds: The number of rounds that it took.
    :ivar C: The penalty parameter.
    :ivar classes: The two labels. The second is +1.

    >>> from softsvm_lib import solve
    >>> s = solve([[0], [1], [3], [5]], ["no", "no", "yes", "yes"], C=10)
    >>> s.support, round(s.width, 9)
    (array([1, 2]), 2.0)
    >>> s.cases.tolist()
    ['safe', 'free on margin', 'free on margin', 'safe']
    """

    def __init__(self, problem: Problem, result: Result, basis: Matrix | None) -> None:
        """`basis` is what a kernel needs of the support vectors."""
        self.problem = problem
        self.C = problem.C
        self.classes = problem.classes
        self.lam = np.abs(result.alpha)
        self.support = np.flatnonzero(self.lam)
        self.margins = result.margins
        self.b = float(result.b)
        self.b_interval = (self.b - float(result.leeway), self.b + float(result.leeway))
        self.primal = float(result.primal)
        self.dual = float(result.dual)
        self.gap = float(result.gap)
        self.finished = result.finished
        self.method = result.method
        self.rounds = result.rounds
        repair = Repair(float(result.ridge), bool(result.symmetrised))
        self.repair = repair if any(repair) else None
        self._result = result
        self._basis = basis

    @property
    def w(self) -> Array:
        """The normal of the boundary, for the linear kernel."""
        if self.problem.kernel:
            raise AttributeError("w exists only for the linear kernel; use decision_function")
        return self._result.w

    @property
    def width(self) -> float:
        """The width of the band between the two margins, 2 / ‖w‖."""
        return 2 / float(self._result.norm) if self._result.norm else np.inf

    @cached_property
    def slack(self) -> Array:
        """ξ for each row."""
        return np.where(self.margins < 1 - ROUNDING, 1 - self.margins, 0.0)

    @cached_property
    def cases(self) -> Array:
        """The name of each row's case: a key of ``CASES``, or "ignored" at weight zero."""
        return classify(self.lam, self.problem.caps, self.slack)

    def decision_function(self, X: Any) -> Array:
        """Score new points.

        :param X: One row per point. With a precomputed kernel, K(new points, training rows).
        :returns: f(x) for each row: 0 on the boundary, and ±1 on the margins.

        >>> from softsvm_lib import solve
        >>> solve([[1], [3]], ["no", "yes"]).decision_function([[0], [3]]).round(9)
        array([-2.,  1.])
        """
        return self._predictor(self.problem.new_points(X), np.ravel)

    def predict(self, X: Any) -> Array:
        """Classify new points.

        :param X: As for :meth:`decision_function`.
        :returns: The label of each row. A point exactly on the boundary gets the first class.

        >>> from softsvm_lib import solve
        >>> solve([[1], [3]], ["no", "yes"]).predict([[0], [3]]).tolist()
        ['no', 'yes']
        """
        return self.classes[(self.decision_function(X) > 0).astype(int)]

    def exact(self) -> "ExactSolution":
        """The same answer in fractions, proved by a gap of exactly zero.

        It is for small problems, with the linear kernel or a polynomial one.

        :returns: w, b, λ and the two objectives, as fractions.

        >>> from softsvm_lib import solve
        >>> solve([[3, 3], [4, 3], [1, 1]], [1, 1, -1]).exact().lam
        (Fraction(1, 4), Fraction(0, 1), Fraction(1, 4))
        """
        from .exact import exact

        return exact(self.problem, self.lam)

    @cached_property
    def _predictor(self) -> Predictor:
        result = self._result
        b = np.array([result.b_from_origin])
        if self.problem.kernel is None:
            return linear_predictor(result.w[None], b, result.origin)
        from .kernels.predictor import kernel_predictor

        coef = result.alpha[None, self.support]
        return kernel_predictor(self.problem.kernel, self._basis, coef, b)

    def __getstate__(self) -> dict[str, Any]:
        return _storage.stored(self.problem, result=self._result._asdict(), basis=self._basis)

    def __setstate__(self, state: dict[str, Any]) -> None:
        state = _storage.opened(state if "format" in state else _old_pickles.solution(state))
        problem = Problem(**state["problem"])
        Solution.__init__(self, problem, Result(**state["result"]), state["basis"])

    def __repr__(self) -> str:
        return as_text(self)

    def _repr_html_(self) -> str:
        return as_html(self)
