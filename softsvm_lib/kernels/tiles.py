"""A kernel matrix made tile by tile, so that it is never held whole."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from .._core.arrays import Array, cut
from .base import Kernel, Points
from .threads import in_parallel

#: Is shown K(B[rows], A[columns]), with `rows` and `columns`.
Visitor: TypeAlias = Callable[[Array, slice, slice], None]

WIDTH = 496  # long enough for a product to run at full speed; 512 would collide in the cache
ENTRIES = 2**17  # 1 MB, which stays in the processor's cache
BAND = 64  # rows that are copied across the diagonal together
PARALLEL_WORK = 2**24  # multiplications: about a millisecond, which pays for waking the threads
WORK_PER_VALUE = 32  # what a kernel value costs beside its inner product, in multiplications
MOST_PARTS = 16  # enough to keep the threads evenly busy
SPARSE_WORK = 3  # a multiplication outside BLAS costs this many inside


def for_each_tile(
    kernel: Kernel, B: Points, A: Points, visit: Visitor, *, upper: bool = False
) -> None:
    """Show K(B, A) to `visit`: all of it, or the tiles within BAND of its `upper` triangle.

    Tiles that share columns come in order, from one thread.
    """
    width = max(WIDTH, ENTRIES // max(len(B), 1))
    work = len(A) * len(B) * work_per_value(B)
    threaded = kernel.thread_safe and work > PARALLEL_WORK
    strips = cut(len(A), width, even=threaded)
    height = ENTRIES // min(max(len(A), 1), width)
    pieces = [(rows, part(B, rows)) for rows in cut(len(B), height)]

    def make_strip(columns: slice) -> None:
        tile = kernel.against(part(A, columns))
        for rows, points in pieces:
            if not upper or rows.start < columns.stop + BAND:
                visit(tile(points), rows, columns)

    in_parallel(make_strip, strips[::-1], threaded=threaded)  # the longest first, if they differ


def matrix(kernel: Kernel, B: Points, A: Points) -> Array:
    """K(B, A)."""
    if 0 < len(A) * len(B) <= ENTRIES:
        return kernel.against(A)(B)
    K = np.empty((len(B), len(A)))

    def keep(tile: Array, rows: slice, columns: slice) -> None:
        K[rows, columns] = tile

    def mirror(band: slice) -> None:
        K[band, : band.start] = K[: band.start, band].T

    symmetric = B is A and kernel.formula
    for_each_tile(kernel, B, A, keep, upper=symmetric)
    if symmetric:
        in_parallel(mirror, cut(len(K), BAND), threaded=K.size * WORK_PER_VALUE > PARALLEL_WORK)
    return K


def submatrix(K: Array, rows: Array, columns: Array) -> Array:
    """K[rows][:, columns], several times quicker."""
    from .._core.compiled import copy_block  # late, as it loads Numba

    block = np.empty((len(rows), len(columns)))
    in_parts(lambda some: copy_block(K, rows[some], columns, block[some]), *block.shape)
    return block


def in_parts(work: Callable[[slice], None], n: int, values_each: int) -> None:
    """Do `work` on all of range(n): in threads, if it moves enough values."""
    parts = n * values_each * WORK_PER_VALUE // PARALLEL_WORK
    in_parallel(work, cut(n, n // min(parts, MOST_PARTS) + 1) if parts > 1 else [slice(0, n)])


def work_per_value(points: Points) -> float:
    each = 1 if isinstance(points.scaled, np.ndarray) else SPARSE_WORK
    return WORK_PER_VALUE + each * points.scaled.size / max(len(points), 1)


def part(points: Points, rows: slice) -> Points:
    return points if rows.stop - rows.start == len(points) else points[rows]
