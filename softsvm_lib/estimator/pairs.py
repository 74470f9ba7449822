"""A certified result for each pair of classes: small ones in batches, and the others one by one."""

import numpy as np

from ..kernels.threads import in_parallel
from ..solving import solved
from .model import Model
from .training import Training

# Smaller pairs spend most of their time in Python, where threads only wait for each other.
FEWEST_THREADED = 500
MOST_THREADED = 4000  # larger ones use the threads themselves, and the memory of only one


def fit_pairs(training: Training, tol: float) -> Model:
    model = Model(training)
    left = [0]
    if len(training.pairs) > 1:
        from .batch import fit_small_pairs  # late, as it loads Numba

        left = np.flatnonzero(~fit_small_pairs(model, tol)).tolist()

    def fit_pair(number: int) -> None:
        model.record(number, solved(training.problem(number), tol))

    in_parallel(fit_pair, left, threaded=_worth_threads(training, left))
    model.close()
    return model


def _worth_threads(training: Training, numbers: list[int]) -> bool:
    if not (training.kernel and training.kernel.thread_safe and len(numbers) > 2):
        return False
    sizes = training.sizes[training.pairs[numbers]].sum(axis=1)
    return bool(sizes.mean() >= FEWEST_THREADED and sizes.max() <= MOST_THREADED)
