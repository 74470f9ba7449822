"""The few operations that dense and sparse matrices spell differently."""

from itertools import pairwise
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Array: TypeAlias = NDArray
Matrix: TypeAlias = Array | sparse.csr_array

BLAS_DENSITY = 0.05  # with more nonzeros than this, a dense product beats a sparse one


def dense(X: Matrix) -> Array:
    return X if isinstance(X, np.ndarray) else X.toarray()


def take(X: Matrix, rows: Array) -> Matrix:
    """X[rows] for increasing rows, with no copy when they are all of them."""
    if len(rows) == X.shape[0]:
        return X
    return X.take(rows, axis=0) if isinstance(X, np.ndarray) else X[rows]


def clip(values: Array, lo: Array, hi: Array) -> Array:
    return np.minimum(np.maximum(values, lo), hi)  # np.clip takes twice as long on small arrays


def spread_out(n: int, most: int) -> Array:
    """At most `most` evenly spaced rows out of n."""
    return np.arange(0, n, (n - 1) // most + 1)


def row_products(X: Matrix) -> Array:
    """XXᵀ as a dense array."""
    if not isinstance(X, np.ndarray) and X.nnz > BLAS_DENSITY * X.shape[0] * X.shape[1]:
        X = X.toarray()
    return dense(X @ X.T)


def squared_norms(X: Matrix) -> Array:
    """‖xᵢ‖² for each row."""
    return np.einsum("ij,ij->i", X, X) if isinstance(X, np.ndarray) else X.power(2).sum(axis=1)


def longest_row(X: Matrix) -> int:
    """The most terms that an inner product with a row of X can have."""
    return X.shape[1] if isinstance(X, np.ndarray) else int(np.diff(X.indptr).max(initial=0))


def row_hashes(X: Matrix) -> Array:
    """A number for each row. Two rows that differ share theirs once in 2⁶⁴."""
    if isinstance(X, np.ndarray):
        return np.array([hash(row.tobytes()) for row in X])
    rows = (slice(*ends) for ends in pairwise(X.indptr))
    return np.array([hash((X.indices[row].tobytes(), X.data[row].tobytes())) for row in rows])
