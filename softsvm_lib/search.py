"""Choose methods by the problem's shape, and run them until the certificate says to stop."""

from collections.abc import Callable, Iterator
from typing import TypeAlias

import numpy as np

from .certificate import EPS, Certificate, Iterate, certify, proves_overlap
from .inputs import inner
from .problem import Dual
from .solvers.finish import affordable, finish
from .solvers.linalg import features
from .solvers.newton import newton

Method: TypeAlias = Callable[[Dual, Certificate | None], Iterator[Iterate]]
Report: TypeAlias = Callable[[int, float], object]

INSEPARABLE = (
    "the classes are not separable, or only by a margin too thin for float64, "
    "so C=inf has no solution; use a finite C"
)


def plan(dual: Dual) -> list[tuple[Method, float]]:
    """The methods to try in turn, each with the rounds that it may take to halve the gap."""
    if dual.gram is not None:
        from .solvers.smo import smo  # imported late, as it loads Numba

        return [(smo, 50 + len(dual.y) / 50)]
    X = dual.X
    if (X.shape[1] >= 100 and X.size > 200_000) if isinstance(X, np.ndarray) else X.nnz > 10_000:
        from .solvers.coordinate import coordinate

        return [(coordinate, 3), (newton, np.inf)]
    return [(newton, np.inf)]


def search(
    dual: Dual, tol: float, report: Report | None = None, guess: Iterate | None = None
) -> Certificate:
    """An answer within `tol`, or else the best that was found."""
    exact = tol < 1e-6
    # Not for the hard margin: inner products can lose the one small column that separates.
    wide = isinstance(dual.X, np.ndarray) and len(dual.y) < min(400, dual.X.shape[1] / 2)
    if wide and guess is None and not dual.hard:
        guess = _in_span(dual, tol, report)
        if (proof := certify(dual, guess)).gap <= tol / (1000 if exact else 1):
            return proof

    # On a small problem a failed finish costs little, so it is tried sooner.
    small = dual.gram is None and dual.X.size <= 20_000
    best, finish_at, spare = None, 1e-3 if small else 3e-5, 12
    for number, proof in enumerate(_rounds(dual, guess), 1):
        if report:
            report(number, proof.gap)
        if dual.hard and proves_overlap(dual, proof):
            raise ValueError(INSEPARABLE)
        best = proof if best is None or proof.gap <= best.gap else best
        if exact and proof.gap <= max(finish_at, tol):
            finish_at, spare = proof.gap / 5, spare - (proof.gap <= tol)
            if not affordable(dual, proof):
                spare = 0 if proof.gap <= tol else spare
            elif finished := finish(dual, proof):
                proof = _afresh(dual, certify(dual, finished), tol)
                if proof.gap <= tol:
                    return proof
        # With a tiny C the gap closes before w has settled, so the finish gets some more tries.
        if best.gap <= tol and (not exact or spare <= 0):
            break
    assert best is not None
    return _afresh(dual, best, tol)


def _rounds(dual: Dual, guess: Iterate | None) -> Iterator[Certificate]:
    """The certificate of every round. A method that stalls hands its last answer to the next."""
    proof = None
    if guess is not None:
        yield (proof := certify(dual, guess))
    for method, patience in plan(dual):
        mark, since = np.inf, 0
        for number, iterate in enumerate(method(dual, proof)):
            yield (proof := certify(dual, iterate))
            # Measured against the dual, so that progress shows while the gap is still near 1.
            distance = proof.primal / proof.dual - 1 if proof.dual > 0 else np.inf
            if 0 < distance < mark / 2:
                mark, since = distance, number
            if number - since >= patience:
                break


def _in_span(dual: Dual, tol: float, report: Report | None) -> Iterate:
    """For d ≫ n. Only inner products enter (6), so n coordinates can stand in for the d."""
    smaller = Dual(features(inner(dual.X, dual.X)), dual.y, dual.lo, dual.hi)
    w = (alpha := search(smaller, tol, report).alpha) @ dual.X
    return Iterate(alpha, w, dual.X @ w)


def _afresh(dual: Dual, proof: Certificate, tol: float) -> Certificate:
    """SMO's scores are running sums. Where their rounding could matter, they are made anew."""
    if dual.gram is None or proof.primal == np.inf:
        return proof
    drift = EPS * dual.scale * np.abs(proof.alpha).sum() * dual.C.sum()
    if drift < 1e-3 * tol * proof.primal:
        return proof
    return certify(dual, Iterate(proof.alpha, None, dual.kernel_scores(proof.alpha)))
