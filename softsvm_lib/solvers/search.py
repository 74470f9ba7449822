"""Run the methods, and try the finish now and then, until the certificate says to stop."""

from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeAlias

import numpy as np

from ..problem import Dual
from ..spaces.base import Iterate
from .certificate import Certificate, Objectives, certify, objectives, proves_overlap, too_thin
from .finish import affordable, finish
from .polish import Answer, as_returned, leaning_out, polish

Report: TypeAlias = Callable[[int, float], object]

EXACT_BELOW = 1e-6  # a caller with a looser tolerance wants speed, and gets no finish
RETRY_AFTER = 5  # a failed finish is tried again once the gap is this many times smaller
FINISHES = 4  # at the edge of float64 each rounds the multipliers differently, and one may pass
SPARE_ROUNDS = 12  # with a tiny C the gap closes before w has settled, so the rounds go on a while

INSEPARABLE = (
    "the classes are not separable, or only by a margin too thin for float64, "
    "so C=inf has no solution; use a finite C"
)


class Method(NamedTuple):
    name: str
    run: Callable[[Dual, Answer | None, float], Iterator[Iterate]]  # from an answer and its gap
    patience: float  # the rounds that it may take to halve the gap; 0 for a single round
    finish_at: float  # the gap at which the free rows are usually known; 0 to wait for `tol`


class Outcome(NamedTuple):
    proof: Certificate
    intercept: float  # b for the caller's origin
    finished: bool = False
    method: str = ""
    rounds: int = 0


class Round(NamedTuple):
    method: Method
    number: int
    answer: Answer
    gap: float

    def credited(self, outcome: Outcome) -> Outcome:
        return outcome._replace(method=self.method.name, rounds=self.number)


def search(dual: Dual, methods: list[Method], tol: float, report: Report | None = None) -> Outcome:
    """An answer within `tol`, or else the best that was found."""
    best = None
    last_try = np.inf
    spare = SPARE_ROUNDS
    for latest in _rounds(dual, methods, tol):
        answer, gap = latest.answer, latest.gap
        if report:
            report(latest.number, gap)
        if dual.hard and proves_overlap(dual, answer):
            raise ValueError(INSEPARABLE)
        if best is None or gap <= best.gap:
            best = latest
        worth_a_try = min(latest.method.finish_at, last_try / RETRY_AFTER)
        if gap > max(worth_a_try, tol):
            continue

        last_try = gap
        outcome = None
        if tol < EXACT_BELOW and affordable(dual, answer.iterate.alpha):
            outcome = _exact_outcome(dual, answer, tol)
        elif gap <= tol:
            outcome = concluded(dual, answer, tol)
        if outcome and outcome.proof.gap <= tol:
            return latest.credited(outcome)
        if gap <= tol:
            spare -= 1
        if spare == 0:
            break
    assert best is not None
    return best.credited(concluded(dual, best.answer, tol))


def _exact_outcome(dual: Dual, answer: Answer, tol: float) -> Outcome | None:
    """The outcome of the exact finish, if that succeeds."""
    for tries in range(FINISHES):
        if (iterate := finish(dual, answer.iterate, answer.b, afresh=tries > 0)) is None:
            return None
        if iterate is not answer.iterate:
            answer = polish(dual, iterate, tol)
        outcome = concluded(dual, answer, tol)
        if outcome.proof.gap <= tol:
            break
        answer = outcome.proof.answer  # with its scores in twice the precision, to finish from
    return outcome._replace(finished=True)


def concluded(dual: Dual, answer: Answer, tol: float) -> Outcome:
    """The last repairs, and then the certificate of the answer exactly as it will be returned."""
    returned, intercept = as_returned(dual, answer, tol)
    outcome = Outcome(certify(dual, returned, tol), intercept)
    if outcome.proof.gap <= tol:
        return outcome
    # Once more, with the best b for the scores as the certificate found them.
    answer = leaning_out(dual, polish(dual, outcome.proof.answer.iterate, tol), tol)
    returned, intercept = as_returned(dual, answer, tol)
    return min(outcome, Outcome(certify(dual, returned, tol), intercept), key=lambda o: o.proof.gap)


def _rounds(dual: Dual, methods: list[Method], tol: float) -> Iterator[Round]:
    """Every round's answer. A method that stalls hands its last one to the next."""
    answer, gap, number = None, 1.0, 0
    for method in methods:
        mark, marked_at = np.inf, number + 1
        for iterate in method.run(dual, answer, gap):
            number += 1
            answer = polish(dual, iterate, tol)
            values = objectives(dual, answer)
            gap = values.gap
            yield Round(method, number, answer, gap)
            if too_thin(answer, values, tol):
                return
            if 0 < (distance := _distance(values)) < mark / 2:
                mark, marked_at = distance, number
            if number - marked_at >= method.patience:
                break


def _distance(values: Objectives) -> float:
    """The gap measured against the dual, so that progress shows while the gap is still near 1."""
    return values.primal / values.dual - 1 if values.dual > 0 else np.inf
