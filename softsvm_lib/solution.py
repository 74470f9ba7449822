"""A certified answer, in the caller's rows and coordinates."""

from functools import cached_property
from typing import Any

import numpy as np

from .cases import ROUNDING, classify
from .exact import ExactSolution, exact
from .fit import Fit, with_ignored_rows
from .kernels.definiteness import Repair
from .numerics.arrays import Array, Matrix
from .predictor import Predictor, one_boundary
from .problem import Problem
from .summary import as_html, as_text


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
    :ivar method: The method that found it: "Newton", "coordinate ascent", "SMO" or "path".
    :ivar rounds: The number of rounds that it took.
    :ivar C: The price of slack.
    :ivar classes: The two labels. The second is +1.

    >>> from softsvm_lib import solve
    >>> s = solve([[0], [1], [3], [5]], ["no", "no", "yes", "yes"], C=10)
    >>> s.support, round(s.width, 9)
    (array([1, 2]), 2.0)
    >>> s.cases.tolist()
    ['safe', 'free on margin', 'free on margin', 'safe']
    """

    # A stored solution may not have recorded these.
    finished: bool | None = None
    repair: Repair | None = None
    method: str | None = None
    rounds: int | None = None
    _basis: Matrix | None = None

    def __init__(self, problem: Problem, fit: Fit, basis: Matrix | None) -> None:
        """`basis` is what the kernel needs of the support vectors."""
        facts = fit.facts
        self.problem = problem
        self.C = problem.C
        self.classes = problem.classes
        self.lam = np.abs(fit.alpha)
        self.support = np.flatnonzero(self.lam)
        self.margins = fit.margins
        self.b = facts.b
        self.b_interval = (facts.b - facts.leeway, facts.b + facts.leeway)
        self.primal = facts.primal
        self.dual = facts.dual
        self.gap = facts.gap
        self.finished = facts.finished
        self.repair = facts.repair
        self.method = facts.method
        self.rounds = facts.rounds
        self._w = fit.w
        self._shift = fit.origin
        self._b = facts.b_from_origin
        self._norm = facts.norm
        self._basis = basis

    @classmethod
    def of(cls, problem: Problem, fit: Fit) -> "Solution":
        """From the fit of the rows that took part, with its own copy of what it needs."""
        fit = with_ignored_rows(problem, fit)
        kernel = problem.kernel
        basis = kernel.basis(problem.X, np.flatnonzero(fit.alpha)) if kernel else None
        return cls(problem.kept(), fit, basis)

    @property
    def w(self) -> Array:
        """The normal of the boundary, for the linear kernel."""
        if self.problem.kernel:
            raise AttributeError("w exists only for the linear kernel; use decision_function")
        return self._w

    @property
    def width(self) -> float:
        """The width of the band between the two margins, 2 / ‖w‖."""
        return 2 / self._norm if self._norm else np.inf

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

    def exact(self) -> ExactSolution:
        """The same answer in fractions, proved by a gap of exactly zero.

        It is for small problems, with the linear kernel or a polynomial one.

        :returns: w, b, λ and the two objectives, as fractions.

        >>> from softsvm_lib import solve
        >>> solve([[3, 3], [4, 3], [1, 1]], [1, 1, -1]).exact().lam
        (Fraction(1, 4), Fraction(0, 1), Fraction(1, 4))
        """
        return exact(self.problem, self.lam)

    @cached_property
    def _predictor(self) -> Predictor:
        alpha = self.lam * self.problem.y
        return one_boundary(self.problem.kernel, self._basis, alpha, self._w, self._b, self._shift)

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "_predictor"}

    def __repr__(self) -> str:
        return as_text(self)

    def _repr_html_(self) -> str:
        return as_html(self)
