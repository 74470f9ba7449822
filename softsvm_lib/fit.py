"""What is kept of a search, once its dual and its caches are gone."""

from typing import NamedTuple

import numpy as np

from .kernels.definiteness import Repair
from .numerics.arrays import Array
from .predictor import one_boundary
from .problem import Dual, Problem
from .solvers.search import Outcome


class Facts(NamedTuple):
    """The numbers that describe a fit. `Solution` says what they mean."""

    b: float
    b_from_origin: float
    leeway: float
    norm: float
    primal: float
    dual: float
    gap: float
    finished: bool | None
    method: str | None
    rounds: int | None
    repair: Repair | None


class Fit(NamedTuple):
    """α and the margin of each row, and w as measured from `origin`."""

    alpha: Array
    margins: Array
    w: Array
    origin: Array
    facts: Facts


def fit_of(dual: Dual, outcome: Outcome) -> Fit:
    answer, values, gap = outcome.proof
    facts = Facts(
        b=float(outcome.intercept),
        b_from_origin=float(answer.b),
        leeway=answer.leeway,
        norm=0.0 if answer.flat else max(values.squared_norm, 0) ** 0.5,
        primal=values.primal,
        dual=values.dual,
        gap=gap,
        finished=outcome.finished,
        method=outcome.method,
        rounds=outcome.rounds,
        repair=dual.space.repair if any(dual.space.repair) else None,
    )
    return Fit(answer.iterate.alpha, answer.margins, answer.iterate.w, dual.space.origin, facts)


def with_ignored_rows(problem: Problem, fit: Fit) -> Fit:
    """The fit of the rows that took part, extended to those of weight zero."""
    ignored = problem.weight == 0
    if not ignored.any():
        return fit
    alpha, margins = np.zeros((2, len(ignored)))
    alpha[~ignored] = fit.alpha
    margins[~ignored] = fit.margins
    kernel = problem.kernel
    basis = kernel.basis(problem.X, np.flatnonzero(alpha)) if kernel else None
    f = one_boundary(kernel, basis, alpha, fit.w, fit.facts.b_from_origin, fit.origin)
    margins[ignored] = problem.y[ignored] * f(problem.X[np.flatnonzero(ignored)], np.ravel)
    return fit._replace(alpha=alpha, margins=margins)
