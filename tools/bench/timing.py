"""Time one solver on one case, in a process of its own so that it can be cut off."""

import multiprocessing
import warnings
from collections.abc import Callable
from functools import cache
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np

from .cases import Case, data

CUTOFF = 30.0


class Timing(NamedTuple):
    seconds: float  # the best warm call; CUTOFF if cut off; NaN if the solver is missing or failed
    first: float = np.nan  # with its imports
    objective: float = np.nan
    note: str = ""


def best_of(work: Callable[[], Any], budget: float = 2.0) -> float:
    """The least time of as many calls as fit the budget, up to 200."""
    times: list[float] = []
    while len(times) < 200 and sum(times) < budget:
        start = perf_counter()
        work()
        times.append(perf_counter() - start)
    return min(times)


@cache
def measure(solver: str, case: Case, tol: float | None = None) -> Timing:
    print(f"{case.title}{', RBF' * case.rbf}: {solver}", end=" ", flush=True)
    ours, theirs = multiprocessing.Pipe()
    child = multiprocessing.get_context("spawn").Process(
        target=_child, args=(theirs, solver, case, tol)
    )
    child.start()
    theirs.close()
    try:
        ours.recv()  # the data are loaded
        if ours.poll(CUTOFF):
            result = ours.recv()
            timing = ours.recv() if result is None else Timing(np.nan, note=result)
        else:
            timing = Timing(CUTOFF, note="cut off")
    except EOFError:
        timing = Timing(np.nan, note="failed")
    child.kill()
    child.join()
    print(timing.note or f"{timing.seconds:.4f} s", flush=True)
    return timing


def _child(pipe: Any, solver: str, case: Case, tol: float | None) -> None:
    warnings.simplefilter("ignore")
    X, y = data(case)
    given = X if solver != "ReHLine" or isinstance(X, np.ndarray) else None
    if given is None and X.shape[0] * X.shape[1] <= 10**8:
        given = X.toarray()  # ReHLine takes only dense data; the copy is not timed
    pipe.send(None)
    if given is None:
        return pipe.send("too large dense")
    start = perf_counter()
    try:
        fit = _fitter(solver, case, 1 / X.shape[1], tol)
    except ImportError:
        return pipe.send("missing")
    imported = perf_counter()
    model = fit(given, y)
    first, seconds = perf_counter() - start, perf_counter() - imported
    pipe.send(None)
    if seconds < 4 or tol:  # a peer this slow has no start-up cost worth a second run
        seconds = best_of(lambda: fit(given, y))
    pipe.send(Timing(seconds, first, _objective(model, case, X, y)))


def _fitter(solver: str, case: Case, gamma: float, tol: Any) -> Callable[..., Any]:
    options = dict(C=case.C, kernel="rbf" if case.rbf else "linear", gamma=gamma)
    if solver == "solve":
        from softsvm_lib import RBF, solve

        return lambda X, y: solve(X, y, case.C, kernel=RBF(gamma) if case.rbf else None, tol=tol)
    if solver == "fit":
        from softsvm_lib import SoftMarginSVC

        return SoftMarginSVC(**options, tol=tol).fit  # type: ignore[arg-type]
    if solver == "LinearSVC":
        from sklearn.svm import LinearSVC

        return LinearSVC(C=case.C, loss="hinge", random_state=0).fit
    if solver == "ReHLine":
        from rehline import plq_Ridge_Classifier

        return plq_Ridge_Classifier(loss={"name": "svm"}, C=case.C).fit
    if solver == "intelex":
        from sklearnex.svm import SVC as IntelSVC

        return IntelSVC(**options).fit
    from sklearn.svm import SVC

    return SVC(**options).fit


def _objective(model: Any, case: Case, X: Any, y: Any) -> float:
    """The primal objective of any solver's answer, by scikit-learn and NumPy alone."""
    from sklearn.metrics.pairwise import rbf_kernel
    from sklearn.utils.extmath import safe_sparse_dot

    b = model.b if hasattr(model, "lam") else np.ravel(model.intercept_)[0]
    model = getattr(model, "solution_", model)
    if not case.rbf:
        if hasattr(model, "dual_coef_"):  # intelex's sparse coef_ can lack a column
            w = safe_sparse_dot(model.dual_coef_, X[model.support_], dense_output=True)
        else:
            w = model.w if hasattr(model, "lam") else model.coef_
        scores, squared = X @ np.ravel(w), np.square(w).sum()
    else:
        rows = model.support if hasattr(model, "lam") else model.support_
        alpha = (model.lam * y)[rows] if hasattr(model, "lam") else model.dual_coef_
        alpha = np.ravel(alpha if isinstance(alpha, np.ndarray) else alpha.toarray())
        X = X if isinstance(X, np.ndarray) else X.toarray()
        parts = np.array_split(X, len(y) // 2000 + 1)
        scores = np.concatenate([rbf_kernel(part, X[rows]) @ alpha for part in parts])
        squared = scores[rows] @ alpha
    return float(squared / 2 + case.C * np.maximum(0, 1 - y * (scores + b)).sum())
