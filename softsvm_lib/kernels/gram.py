"""The kernel matrix of the training points: stored if it is small, else made as it is needed."""

import numpy as np

from .._core.arrays import Array
from .base import Kernel, Points
from .definiteness import MOST_CHECKED
from .given import Averaged, Custom
from .loops import add_rows
from .tiles import for_each_tile, in_parts, matrix, submatrix, work_per_value

MOST_STORED = 1024  # rows, whose whole matrix is made quicker than its parts are, round by round
CACHE_BYTES = 600_000_000  # shared with the prepared copy of X
COSTLY = 132  # multiplications for a value, from which reading it back beats making it again


class Gram:
    """Holds K whole, if it is given or small. Otherwise it keeps costly rows, up to CACHE_BYTES.

    The first to come stay. Evicting the least recently used, as LIBSVM does, saved under a fifth.
    """

    def __init__(self, kernel: Kernel, points: Points, K: Array | None = None) -> None:
        self.kernel = kernel
        self.points = points
        n, room = len(points), 0
        if K is None and n <= (MOST_STORED if kernel.definite else MOST_CHECKED):
            K = matrix(kernel, points, points)  # a check of definiteness would make it all anyway
        if not kernel.formula or work_per_value(points) >= COSTLY:
            spare = max(CACHE_BYTES - 8 * points.scaled.size, CACHE_BYTES // 4)  # however large X
            room = min(n, spare // (8 * n))
        self.stored = K is not None
        self.kept = np.empty((room, n)) if K is None else K
        self.slot = np.full(n, -1) if K is None else np.arange(n)  # where each row is kept

    def store(self) -> None:
        """Hold K whole from now on."""
        self.kept = matrix(self.kernel, self.points, self.points)
        self.slot = np.arange(len(self.kept))
        self.stored = True

    def between(self, rows: Array, columns: Array) -> Array:
        """K[rows][:, columns], for increasing indices. It must not be written to."""
        if self.stored:
            whole = len(rows) == len(columns) == len(self.kept)
            return self.kept if whole else submatrix(self.kept, rows, columns)
        known = self.slot[rows] >= 0
        if not known.any():
            points = self.points[rows]
            return matrix(self.kernel, points, points if columns is rows else self.points[columns])
        K = submatrix(self.kept, np.maximum(self.slot[rows], 0), columns)
        new = np.flatnonzero(~known)
        if columns is rows and self.kernel.formula:
            K[new] = K[:, new].T  # right in the columns of the rows that are known
            unknown = rows[new]
            K[np.ix_(new, new)] = self.between(unknown, unknown)
        else:
            K[new] = self.between(rows[new], columns)
        return K

    def times(self, rows: Array, coef: Array) -> tuple[Array, Array]:
        """Σⱼ coefⱼ K[rowsⱼ], and the same sum of the terms' sizes."""
        known = self.slot[rows] >= 0
        sums, sizes = np.zeros((2, len(self.slot)))
        places, factors = self.slot[rows[known]], coef[known]

        def add_kept(columns: slice) -> None:
            add_rows(self.kept, places, columns.start, factors, sums[columns], sizes[columns])

        in_parts(add_kept, len(sums), len(places))
        if self.stored:
            return sums, sizes
        new, coef = rows[~known], coef[~known]
        slots = np.arange(self.slot.max() + 1, len(self.kept))[: len(new)]
        self.slot[new[: len(slots)]] = slots

        def add(tile: Array, some: slice, columns: slice) -> None:
            add_rows(tile, np.arange(len(tile)), 0, coef[some], sums[columns], sizes[columns])
            if len(into := slots[some]):
                self.kept[into, columns] = tile[: len(into)]

        for_each_tile(self.kernel, self.points[new], self.points, add)
        return sums, sizes

    def symmetrised(self) -> "Gram":
        if self.stored:
            return Gram(self.kernel, self.points, (self.kept + self.kept.T) / 2)
        assert isinstance(self.kernel, Custom)  # formulas are symmetric, and matrices are stored
        return Gram(Averaged(self.kernel.function), self.points)
