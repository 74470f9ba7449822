"""Every C at once: the exact piecewise-linear path of the linear problem."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from .. import _old_pickles, _storage
from .._core.arrays import Array
from .._core.certificate import DEFAULT_TOL
from .._core.inputs import as_positive, check_caps
from .._core.polish import polish
from .._core.problem import Problem, check
from .._core.search import concluded
from ..small import INSEPARABLE
from ..solution import Solution
from ..solving import accepted, solution_of, solved
from .homotopy import pieces
from .piece import CAPPED, DRIFT, classify

MOST_ROWS = 100_000  # time grows as n², and is minutes here even with two features
MOST_RANK = 1_000  # a basis of up to this many rows is factorised at every breakpoint
STATES = ("zero", "free", "capped")  # the names of ZERO, FREE and CAPPED


class Event(NamedTuple):
    """One multiplier's change between "zero", "free" and "capped".

    :ivar C: Where it happens.
    :ivar row: The row of X whose multiplier it is.
    :ivar before: Its state at a slightly smaller C.
    :ivar after: Its state at a slightly larger C.

    >>> from softsvm_lib import solve_path
    >>> solve_path([[-1], [1]], [-1, 1]).events[0]
    Event(C=0.5, row=0, before='capped', after='free')
    """

    C: float
    row: int
    before: str
    after: str


class _Segment(NamedTuple):
    """A piece as it is stored. Keeping only the states that changed keeps memory linear in n."""

    changed: Array
    states: Array
    basis: Array
    alpha: Array
    w: Array
    start: float = 0.0


class Path:
    """What :func:`solve_path` returns.

    :ivar breakpoints: The increasing values of C, below `C_max`, at which λ changes slope.
    :ivar events: Each :class:`~softsvm_lib.path.Event`, in order. A breakpoint can have several.
    :ivar C_max: The largest C covered.

    >>> from softsvm_lib import solve_path
    >>> solve_path([[0], [1], [3], [5]], [-1, -1, 1, 1], C_max=10)
    Path on 4 points, with 3 breakpoints up to C = 10
    """

    def __init__(self, problem: Problem, C_max: float) -> None:
        self.problem = problem
        self.C_max = C_max
        self.events: list[Event] = []
        self._segments: list[_Segment] = []

        unit = problem.dual()  # the problem at C = 1
        stored = np.full(len(unit.y), -1)
        reported = None
        for piece, states in pieces(unit.space.X, unit.y, unit.C, C_max):
            (changed,) = (states != stored).nonzero()
            alpha = piece.alpha.take(piece.basis, axis=1)
            self._segments.append(
                _Segment(changed, states[changed], piece.basis, alpha, piece.w, piece.start)
            )
            stored = states
            # Events that only rounding could tell apart happen together.
            if piece.length > DRIFT * piece.start:
                if reported is not None:
                    self._report(piece.start, reported, states)
                reported = states
        self.breakpoints = np.unique([event.C for event in self.events])

    def at(self, C: float) -> Solution:
        """The certified solution at any C up to `C_max`, read off the path.

        :param C: The penalty parameter.
        :returns: What :func:`solve` would return, without solving again.
        :raises ValueError: For ``C=inf`` on classes that cannot be separated.
        :raises NotCertified: If C is so large that float64 cannot hold the answer.

        >>> from softsvm_lib import solve_path
        >>> solve_path([[-1], [1]], [-1, 1]).at(0.25).lam
        array([0.25, 0.25])
        """
        C = as_positive(C, "C", finite=False)
        if self.C_max < C:
            raise ValueError(f"C = {C:g} is beyond this path, which ends at C_max = {self.C_max:g}")
        check_caps(C, self.problem.weight)
        problem = replace(self.problem, C=C)
        if not self._segments:  # a pickle from version 0.1 has none that can be trusted
            return solution_of(problem, solved(problem, DEFAULT_TOL))
        return _as_solution(problem, *self._read(C))

    def _report(self, C: float, before: Array, after: Array) -> None:
        for i in (before != after).nonzero()[0].tolist():
            row = int(self.problem.rows[i])
            self.events.append(Event(C, row, STATES[before[i]], STATES[after[i]]))

    def _read(self, C: float) -> tuple[Array, Array]:
        """α and w at this C."""
        rows = self.problem.rows
        y = self.problem.y[rows]
        passed = [segment for segment in self._segments if segment.start <= C]
        states = np.empty(len(y), dtype=int)
        for segment in passed:
            states[segment.changed] = segment.states
        here = passed[-1]
        if np.inf == C:
            if (states == CAPPED).any():
                raise ValueError(INSEPARABLE)
            C = 2 * here.start  # nothing moves after the last breakpoint

        step = C - here.start
        caps = C * self.problem.weight[rows]
        lam = np.where(states == CAPPED, caps, 0.0)
        lam[here.basis] = y[here.basis] * (here.alpha[0] + step * here.alpha[1])
        lam = np.choose(classify(lam, caps), [0.0, lam, caps])
        return y * lam, here.w[0] + step * here.w[1]

    def __getstate__(self) -> dict[str, Any]:
        events, segments = list(map(tuple, self.events)), list(map(tuple, self._segments))
        return _storage.stored(self.problem, C_max=self.C_max, events=events, segments=segments)

    def __setstate__(self, state: dict[str, Any]) -> None:
        state = _storage.opened(state if "format" in state else _old_pickles.path(state))
        self.problem = Problem(**state["problem"])
        self.C_max = state["C_max"]
        self.events = [Event(*event) for event in state["events"]]
        self.breakpoints = np.unique([event.C for event in self.events])
        self._segments = [_Segment(*segment) for segment in state["segments"]]

    def __repr__(self) -> str:
        n, count = len(self.problem.y), len(self.breakpoints)
        return f"Path on {n} points, with {count} breakpoints up to C = {self.C_max:g}"


def solve_path(X: Any, y: Any, C_max: float = 1e3, *, sample_weight: Any = None) -> Path:
    """Solve the linear problem for every C up to `C_max`, which may be ``inf``.

    Each segment is checked against the KKT conditions as it is made. There are usually two or
    three breakpoints for each row, and each costs a few passes over X, so time grows as n².

    :param X: One row per point, as for :func:`solve`. More than 100,000 rows are refused, and so
        are more than 1,000 of both rows and features.
    :param y: Any two label values. The later in sorted order is +1.
    :param C_max: The largest C to cover.
    :param sample_weight: Row i pays ``C * sample_weight[i]``. Zero leaves the row out.
    :returns: The breakpoints, what happens at each, and the solution at any C.

    >>> from softsvm_lib import solve_path
    >>> solve_path([[-1], [1]], [-1, 1]).breakpoints.round(9)
    array([0.5])
    """
    C_max = as_positive(C_max, "C_max", finite=False)
    problem = check(X, y, 1.0, sample_weight)
    n, d = problem.X.shape
    if n > MOST_ROWS or min(n, d) > MOST_RANK:
        raise ValueError(
            f"X is {n:,} × {d:,}, but the path is limited to {MOST_ROWS:,} rows, and to "
            f"{MOST_RANK:,} rows or {MOST_RANK:,} features; call solve at each C instead"
        )
    return Path(replace(problem, X=problem.X.copy()), C_max)  # at() reads X long after this call


def _as_solution(problem: Problem, alpha: Array, w: Array) -> Solution:
    """Certify α and w as they are. No solver runs, so a wrong path cannot pass for a right one."""
    dual = problem.dual()
    iterate = polish(dual, dual.space.at(alpha, w), DEFAULT_TOL)
    result = concluded(dual, iterate, DEFAULT_TOL, finishing=False)
    assert result is not None
    result = result._replace(finished=True, method="path")
    return solution_of(problem, accepted(problem, result, DEFAULT_TOL))
