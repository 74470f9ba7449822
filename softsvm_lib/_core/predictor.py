"""f(x) for new points, for any number of boundaries at once."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from .arrays import Array, Matrix, cut
from .origin import shifted

BLOCK = 2**21  # values, of features or of scores, held at once: 16 MB


class Predictor(NamedTuple):
    scores: Callable[[Matrix], Array]  # with a row for each boundary
    per_row: int  # the values that this makes for each new row

    def __call__(self, X: Matrix, summary: Callable[[Array], Array]) -> Array:
        """What `summary` makes of the scores, taken block by block."""
        most = BLOCK // self.per_row + 1
        if X.shape[0] <= most:
            return summary(self.scores(X))
        return np.concatenate([summary(self.scores(X[rows])) for rows in cut(X.shape[0], most)])


def linear_predictor(W: Array, b: Array, origin: Array) -> Predictor:
    """W has a row for each boundary, and b is measured from `origin`."""
    W = np.asfortranarray(W)  # or each product with a sparse X would copy it
    origin = origin if origin.any() else origin[:0]
    return Predictor(lambda X: W @ shifted(X, origin).T + b[:, None], len(b))
