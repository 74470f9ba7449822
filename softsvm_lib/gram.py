"""Products with a kernel matrix, made tile by tile so that it is never held whole."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from threading import Event

import numpy as np
from scipy import sparse

from .inputs import Array, Matrix, take
from .kernels import Custom, Kernel, Polynomial, Precomputed
from .threads import borrowed_threads

CACHE_BYTES = 600_000_000  # shared with the prepared copy of X
TILE = 512


def weighted_sums(
    kernel: Kernel, A: Matrix, B: Matrix, coef: Array, keep: Callable[..., None] | None = None
) -> Array:
    """Σⱼ coefⱼ K(aᵢ, bⱼ) for prepared points. `keep` is shown each tile, and where it belongs."""
    n, costly = A.shape[0], _work(A) >= 100
    width = TILE if costly else TILE // 2  # cheap tiles should fit the processor's cache
    sums, height = np.zeros(n), TILE * width // min(max(len(coef), 32), width)

    def share(start: int, stop: int) -> None:
        cuts = np.linspace(start, stop, -((start - stop) // height) + 1).astype(int)
        strips = [(i, end, A[i:end]) for i, end in pairwise(cuts)]
        for j in range(0, len(coef), width):
            tile = kernel.against(B[j : j + width])
            for i, end, points in strips:
                if cancelled.is_set():
                    return
                K = tile(points)
                sums[i:end] += K @ coef[j : j + width]
                if keep:
                    keep(i, j, K)

    cancelled = Event()
    # A caller's function may not be safe in threads.
    if n < TILE or n * len(coef) < TILE**2 or isinstance(kernel, Custom):
        share(0, n)
        return sums
    with borrowed_threads() as threads, ThreadPoolExecutor(threads) as pool:
        ends = np.linspace(0, n, threads + 1).astype(int)
        try:
            list(pool.map(share, ends[:-1], ends[1:]))
        finally:
            cancelled.set()  # so that Ctrl-C need not wait for the whole product
    return sums


def _work(X: Matrix) -> float:
    """The multiplications in one inner product."""
    return X.size / max(X.shape[0], 1)


class Gram:
    """The kernel matrix of the training rows. Costly columns are kept, up to CACHE_BYTES."""

    def __init__(self, kernel: Kernel, X: Matrix, rows: Array) -> None:
        X = take(X, rows)
        self.kernel, self.points = kernel, kernel.prepare(X, X)
        given = isinstance(kernel, Precomputed)
        self.basis = rows if given else self.points
        n, cheap = len(rows), given or (_work(X) < 100 and not isinstance(kernel, Custom))
        room = 0 if cheap else min(n, max(CACHE_BYTES - 8 * X.size, CACHE_BYTES // 4) // (8 * n))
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
            f"eigenvalue {np.linalg.eigvalsh(K)[0]:.3g}"
        ) from None
