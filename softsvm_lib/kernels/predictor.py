"""f(x) for new points, from their kernel values with the support vectors."""

import numpy as np
from scipy import sparse

from .._core.arrays import Array, Matrix
from .._core.predictor import Predictor
from .base import Kernel
from .loops import add_to_pairs
from .tiles import for_each_tile


def kernel_predictor(kernel: Kernel, basis: Matrix, coef: Matrix, b: Array) -> Predictor:
    """`coef` has a row for each boundary, and a column for each support vector in `basis`."""
    support = kernel.prepare(basis)
    by_column = sparse.csc_array(coef)

    def scores(X: Matrix) -> Array:
        f = np.repeat(b[:, None], X.shape[0], axis=1)

        def add(tile: Array, rows: slice, columns: slice) -> None:
            starts = by_column.indptr[rows.start : rows.stop + 1]
            add_to_pairs(tile, by_column.data, by_column.indices, starts, f, columns.start)

        for_each_tile(kernel, support, kernel.prepare(X, support), add)
        return f

    return Predictor(scores, len(b) + support.scaled.size // max(len(support), 1))
