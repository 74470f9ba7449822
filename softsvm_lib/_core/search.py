"""Run the methods, and try the finish now and then, until the certificate says to stop."""

from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeAlias

import numpy as np

from ..small import INSEPARABLE
from .certificate import DEFAULT_TOL, Result, certify, objectives
from .finish import finish
from .polish import polish, scaled_up
from .problem import Dual
from .space import Iterate

Report: TypeAlias = Callable[[int, float], object]

EXACT_BELOW = 1e-6  # a caller with a looser tolerance wants speed, and gets no finish
RETRY_AFTER = 5  # a failed finish is tried again once the gap is this many times smaller
FINISHES = 4  # at the edge of float64 each rounds the multipliers differently, and one may pass
SPARE_ROUNDS = 12  # with a tiny C the gap closes before w has settled, so the rounds go on a while
OVERLAP = 1e-12  # multipliers that approach an overlap of the classes get about this near to it
TOO_THIN = 5e4  # times the tolerance; a drift of 4,000 times has still been certified


class Method(NamedTuple):
    name: str
    #: Yields better and better iterates for a dual. One that takes over from another method is
    #: also given that one's last iterate, and its gap.
    run: Callable[..., Iterator[Iterate]]
    patience: float  # the rounds that it may take to halve the gap
    finish_at: float  # the gap at which the free rows are usually known; 0 to wait for `tol`


def search(dual: Dual, methods: list[Method], tol: float, report: Report | None = None) -> Result:
    """A result within `tol`, or else the best that was found."""
    best = None
    last_try = np.inf
    spare = SPARE_ROUNDS
    for number, (method, iterate, gap) in enumerate(_rounds(dual, methods, tol), 1):
        if report:
            report(number, gap)
        if dual.hard and _proves_overlap(dual, iterate):
            raise ValueError(INSEPARABLE)
        if best is None or gap <= best[0]:
            best = gap, iterate, method, number
        if gap > max(min(method.finish_at, last_try / RETRY_AFTER), tol):
            continue

        last_try = gap
        finishing = tol < EXACT_BELOW and dual.space.affordable(int(dual.free(iterate.alpha).sum()))
        if not finishing and gap > tol:
            continue
        result = concluded(dual, iterate, tol, finishing=finishing)
        if result and result.gap <= tol:
            return result._replace(finished=finishing, method=method.name, rounds=number)
        if gap <= tol:
            spare -= 1
        if spare == 0:
            break
    assert best is not None
    _, iterate, method, number = best
    result = concluded(dual, iterate, tol, finishing=False)
    assert result is not None
    return result._replace(method=method.name, rounds=number)


def concluded(dual: Dual, iterate: Iterate, tol: float, *, finishing: bool) -> Result | None:
    """The best certificate for this iterate. None if `finishing` it first has failed."""
    results = []
    for attempt in range(FINISHES if finishing else 1):
        if finishing:
            finished = finish(dual, iterate, afresh=attempt > 0)
            if finished is None:
                return None
            iterate = iterate if finished is iterate else polish(dual, finished, tol)
        result, iterate = certify(dual, iterate, tol)
        results.append(result)
        if result.gap > tol:
            results.append(certify(dual, scaled_up(dual, iterate, tol), tol)[0])
        if results[-1].gap <= tol:
            break
    return min(results, key=lambda result: result.gap)


def plain_gap(dual: Dual, iterate: Iterate) -> tuple[float, float]:
    """As computed, with no regard to rounding: the gap over the primal, and over the dual.

    The second shows progress while the first is still near 1.
    """
    w_squared, sum_squared, _ = dual.space.lengths(iterate)
    values = objectives(dual, iterate.alpha, dual.margins(iterate), w_squared, sum_squared)
    primal, lower_bound = map(float, values)
    gap = abs(1 - lower_bound / primal) if primal else np.inf
    return gap, primal / lower_bound - 1 if lower_bound > 0 else np.inf


def _rounds(
    dual: Dual, methods: list[Method], tol: float
) -> Iterator[tuple[Method, Iterate, float]]:
    """Each round's polished iterate, and its gap. A method that stalls gives way to the next."""
    latest: tuple = ()
    for method in methods:
        mark, waited = np.inf, -1
        for iterate in method.run(dual, *latest):
            iterate = polish(dual, iterate, tol)
            gap, distance = plain_gap(dual, iterate)
            latest = iterate, gap
            yield method, iterate, gap
            if dual.hard and _too_thin(dual, iterate, tol):
                return
            waited += 1
            if 0 < distance < mark / 2:
                mark, waited = distance, 0
            if waited >= method.patience:
                break


def _proves_overlap(dual: Dual, iterate: Iterate) -> bool:
    """Whether the multipliers show that no hard margin exists.

    Divided by their sum, they pick a weighted mean of each class, and no plane separates classes
    that share such a point. Σ αᵢxᵢ is the difference of the two means.
    """
    if dual.margins(iterate).min() >= 1 or not iterate.alpha.any():
        return False
    return dual.space.cancels(iterate, OVERLAP)


def _too_thin(dual: Dual, iterate: Iterate, tol: float) -> bool:
    """Whether a hard margin that is not yet found needs multipliers too large to certify.

    The dual still rises if all multipliers grow by Σ λᵢ / ‖w‖², and so does their scores' drift.
    """
    needed = np.mean(iterate.drift) * np.abs(iterate.alpha).sum()
    # If a finer tolerance is out of reach, the error should still carry a good answer.
    allowed = TOO_THIN * max(tol, DEFAULT_TOL) * abs(iterate.alpha @ iterate.scores)
    return bool(needed > allowed and dual.margins(iterate).min() < 1)
