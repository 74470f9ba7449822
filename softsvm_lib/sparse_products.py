"""Inner products of sparse rows, as a dense matrix. SciPy would build a sparse one first."""

from collections.abc import Callable

import numpy as np
from numba import njit

from .inputs import Array, Matrix


def products_with(B: Matrix) -> Callable[[Matrix], Array]:
    """A function from A to ABᵀ, for a B of a few hundred rows."""
    m, B = B.shape[0], B.tocsc()
    # A feature that many rows of B have is quicker to add as a whole vector than entry by entry.
    common = np.flatnonzero(16 * np.diff(B.indptr) > m)
    panel, slot = np.ascontiguousarray(B[:, common].toarray().T), np.full(B.shape[1], -1)
    slot[common] = np.arange(len(common))
    return lambda A: _products(
        A.data, A.indices, A.indptr, B.data, B.indices, B.indptr, panel, slot
    )


@njit(cache=True, nogil=True, fastmath={"contract"})
def _products(
    a: Array, features: Array, a_starts: Array, b: Array, rows: Array, b_starts: Array,
    panel: Array, slot: Array,
) -> Array:  # fmt: skip
    products = np.zeros((len(a_starts) - 1, panel.shape[1]))
    for i in range(len(products)):
        out = products[i]
        for at in range(a_starts[i], a_starts[i + 1]):
            value, k = a[at], features[at]
            if slot[k] >= 0:
                column = panel[slot[k]]
                for j in range(len(out)):
                    out[j] += value * column[j]
            else:
                for other in range(b_starts[k], b_starts[k + 1]):
                    out[rows[other]] += value * b[other]
    return products
