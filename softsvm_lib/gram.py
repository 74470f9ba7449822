"""Products with a kernel matrix, made tile by tile so that it is never held whole."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from threading import RLock
from typing import Any

import numpy as np
from scipy import sparse
from threadpoolctl import ThreadpoolController

from .inputs import Array, Matrix, take
from .kernels import Custom, Kernel, Polynomial, Precomputed

CACHE_BYTES = 2**29
TILE = 512
_LOCK = RLock()  # the BLAS thread count is shared by the whole process


def weighted_sums(
    kernel: Kernel, A: Matrix, B: Matrix, coef: Array, keep: Callable[..., None] | None = None
) -> Array:
    """Σⱼ coefⱼ K(aᵢ, bⱼ) for prepared points. `keep` is shown each tile, and where it belongs."""
    sums = np.zeros(A.shape[0])
    width = TILE // 2 if A.shape[1] < 64 else TILE  # cheap tiles should fit the processor's cache
    height = TILE * width // min(max(len(coef), 32), width)
    parts = [(j, B[j : j + width], coef[j : j + width]) for j in range(0, len(coef), width)]

    def strip(i: int) -> None:
        points = A[i : i + height]
        for j, others, c in parts:
            K = kernel.tile(points, others)
            sums[i : i + height] += K @ c
            if keep:
                keep(i, j, K)

    large = len(sums) > height and len(parts) * len(sums) > 4 * height
    # A caller's function may not be safe in threads.
    with _workers(large and not isinstance(kernel, Custom)) as each:
        list(each(strip, range(0, len(sums), height)))
    return sums


class Gram:
    """The kernel matrix of the training rows. Costly columns are kept, up to CACHE_BYTES."""

    def __init__(self, kernel: Kernel, X: Matrix, rows: Array) -> None:
        X = take(X, rows)
        self.kernel, self.points = kernel, kernel.prepare(X, X)
        given = isinstance(kernel, Precomputed)
        self.basis = rows if given else self.points
        n, cheap = len(rows), given or (X.shape[1] < 32 and not isinstance(kernel, Custom))
        room = 0 if cheap else min(n, CACHE_BYTES // (8 * n))
        self.kept = np.empty((room, n))
        self.owner, self.used, self.slot = np.full(room, -1), np.zeros(room), np.full(n + 1, -1)
        self.doubtful = isinstance(kernel, Custom | Precomputed) or (
            isinstance(kernel, Polynomial) and kernel.coef0 < 0
        )
        if self.doubtful:  # every block is checked; a wide one first finds more
            self.block(np.arange(0, n, n // 2048 + 1))

    def block(self, rows: Array) -> Array:
        """K[rows, rows]."""
        K, known = np.empty((len(rows), len(rows))), self.slot[rows] >= 0
        old, new = np.flatnonzero(known), np.flatnonzero(~known)
        for i in old:
            K[i] = self.kept[self.slot[rows[i]]].take(rows)
        fresh = np.empty((len(new), len(new))) if len(old) else K

        def keep(i: int, j: int, tile: Array) -> None:
            fresh[i : i + tile.shape[0], j : j + tile.shape[1]] = tile

        some = rows[new]
        weighted_sums(self.kernel, self.points[some], self.basis[some], np.zeros(len(new)), keep)
        if len(old):
            K[np.ix_(new, new)], K[np.ix_(new, old)] = fresh, K[np.ix_(old, new)].T
        if self.doubtful:
            _check_positive_semidefinite(K)
        return K

    def times(self, alpha: Array) -> Array:
        """Kα, at a cost that grows with the number of nonzero αᵢ."""
        rows = np.flatnonzero(alpha)
        if len(self.kept) == 0:
            return weighted_sums(self.kernel, self.points, self.basis[rows], alpha[rows])
        old, new = rows[self.slot[rows] >= 0], rows[self.slot[rows] < 0]
        self.used[self.slot[old]] = self.used.max() + 1
        picks = sparse.csr_array((alpha[old], self.slot[old], [0, len(old)]), (1, len(self.kept)))
        sums = (picks @ self.kept)[0]
        slots = np.argsort(self.used, kind="stable")[: len(new)]  # the least recently used
        self.slot[self.owner[slots]] = -1
        self.owner[slots], self.used[slots] = new[: len(slots)], self.used.max() + 1
        self.slot[self.owner[slots]] = slots

        def keep(i: int, j: int, tile: Array) -> None:
            into = slots[j : j + tile.shape[1]]
            self.kept[into, i : i + len(tile)] = tile.T[: len(into)]

        return sums + weighted_sums(self.kernel, self.points, self.basis[new], alpha[new], keep)


def _check_positive_semidefinite(K: Array) -> None:
    allowed = 1e-6 * np.abs(K).max() + 1e-300  # what a kernel computed in float32 can be off by
    if np.abs(K - K.T).max() > 10 * allowed:
        raise ValueError("the kernel is not symmetric, so it is not positive semidefinite")
    try:
        np.linalg.cholesky(K + allowed * len(K) ** 0.5 * np.eye(len(K)))
    except np.linalg.LinAlgError:
        raise ValueError(
            "the kernel is not positive semidefinite: its matrix on these points has the "
            f"eigenvalue {np.linalg.eigvalsh(K)[0]:.3g}, so the dual is not concave"
        ) from None


@cache
def _blas() -> Any:
    return ThreadpoolController().select(user_api="blas")


@contextmanager
def _workers(parallel: bool) -> Iterator[Callable[..., Any]]:
    """A `map` that takes over the threads allowed to BLAS, since exp uses only one."""
    if not parallel:
        yield map
        return
    with _LOCK:
        threads = min((library["num_threads"] for library in _blas().info()), default=1)
        with _blas().limit(limits=1), ThreadPoolExecutor(threads) as pool:
            yield pool.map
