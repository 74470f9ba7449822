"""Points known only by their inner products. w is Σ αᵢφ(xᵢ), and has no coordinates."""

import numpy as np

from .._core.arrays import Array, cut, spread_out
from .._core.rounding import EPS, rounding
from .._core.space import NO_COORDINATES, SCALE_SAMPLE, Iterate, Space, System
from .._core.systems import by_rows
from .._core.twofold import pairwise
from ..solution import Repair
from .base import Kernel, Points, Rows
from .definiteness import MOST_CHECKED, SAMPLE, harmless_asymmetry, repair_for
from .gram import Gram
from .threads import in_parallel
from .tiles import ENTRIES

MOST_FREE = 3072  # their block of K takes 75 MB, and a third of a second to factorise


class KernelSpace(Space):
    def __init__(self, gram: Gram, repair: Repair) -> None:
        self.gram = gram
        self.repair = repair
        self.asymmetry = 0.0 if gram.kernel.formula else harmless_asymmetry(self._sample())

    @classmethod
    def checked(cls, gram: Gram) -> "KernelSpace":
        """The space of a kernel that has passed the check of definiteness, or needs none."""
        space = cls(gram, Repair())
        if gram.kernel.definite:
            return space
        n = len(gram.points)
        return space._repaired(spread_out(n, n if n <= MOST_CHECKED else SAMPLE))

    def vetted(self, alpha: Array) -> "KernelSpace":
        """This space, or a repaired one if the support vectors show that it needs that."""
        if self.gram.kernel.definite or len(alpha) <= MOST_CHECKED:
            return self
        support = np.flatnonzero(alpha)
        return self._repaired(support[spread_out(len(support), MOST_CHECKED)])

    def block(self, rows: Array) -> Array:
        """K[rows][:, rows], for increasing rows. It must not be written to."""
        K = self.gram.between(rows, rows)
        return K + self.repair.ridge * np.eye(len(rows)) if self.repair.ridge else K

    def within(self, rows: Array, K: Array) -> "KernelSpace":
        """The space of these rows alone, given their block."""
        return KernelSpace(Gram(self.gram.kernel, self.gram.points[rows], K), Repair())

    def moved(self, start: Iterate, alpha: Array, w: Array = NO_COORDINATES) -> Iterate:
        """At a cost that grows with the number of multipliers that changed."""
        rows = (alpha != start.alpha).nonzero()[0]
        if len(rows) == 0:
            return start
        change = alpha[rows] - start.alpha[rows]
        sums, sizes = self.gram.times(rows, change)
        if self.repair.ridge:
            sums[rows] += self.repair.ridge * change
            sizes[rows] += self.repair.ridge * np.abs(change)
        scores = start.scores + sums

        kernel, points = self.gram.kernel, self.gram.points
        error = sum_error(kernel, points, slice(None), rows, np.abs(change), sizes, self.asymmetry)
        return Iterate(alpha, w, scores, start.drift + error + EPS * np.abs(scores), start.b)

    def combine(self, alpha: Array) -> Array:
        return NO_COORDINATES

    def lengths(self, iterate: Iterate, *, twofold: bool = False) -> tuple[float, float, float]:
        squared = float(iterate.alpha @ iterate.scores)
        return squared, squared, 0.0

    def system(self, free: Array, sigma: float) -> System:
        K = self.block(free)
        solve = by_rows(K, sigma)

        def step(lack_2: Array, excess: float, e: Array) -> tuple:
            d_alpha, db = solve(excess, e)
            return NO_COORDINATES, db, d_alpha, K @ d_alpha, NO_COORDINATES

        return step

    def affordable(self, free: int) -> bool:
        return free <= MOST_FREE

    def error(self, iterate: Iterate, distance: Array) -> Array:
        return iterate.drift + np.zeros(len(distance))

    def twofold_scores(self, iterate: Iterate, rows: Array) -> Array:
        kernel, points = self.gram.kernel, self.gram.points
        support = np.flatnonzero(iterate.alpha)
        alpha = iterate.alpha[support]
        scores = self.repair.ridge * iterate.alpha[rows]

        def add(some: slice) -> None:
            K = self.gram.between(rows[some], support)
            high, low = kernel.twofold(points[rows[some]], points[support], K)
            total, rest = pairwise(alpha[None], high, distances=False)
            scores[some] += total[0] + (rest[0] + low @ alpha)

        pieces = cut(len(rows), ENTRIES // (len(support) + 1) + 1)
        in_parallel(add, pieces, threaded=kernel.thread_safe)
        return scores

    def cancels(self, iterate: Iterate, share: float) -> bool:
        squared = iterate.alpha @ iterate.scores
        return bool(squared <= np.sum(np.abs(iterate.alpha) * iterate.drift))

    def _typical_square(self) -> float:
        """From the points' mean, as a conditionally definite K may have a zero diagonal."""
        K = self._sample()
        return float(K.trace() - K.sum() / len(K)) / len(K)

    def _sample(self) -> Array:
        return self.block(spread_out(len(self.gram.points), SCALE_SAMPLE))

    def _repaired(self, rows: Array) -> "KernelSpace":
        repair = repair_for(self.gram.between(rows, rows), len(self.gram.points), self.repair)
        if repair == self.repair:
            return self
        newly_symmetric = repair.symmetrised and not self.repair.symmetrised
        return KernelSpace(self.gram.symmetrised() if newly_symmetric else self.gram, repair)


def sum_error(
    kernel: Kernel,
    points: Points,
    i: Rows,
    j: Array,
    weights: Array,
    sizes: Array,
    asymmetry: float,
) -> Array:
    """A bound on the error of Σⱼ ±weightsⱼ K(xᵢ, xⱼ), whose terms' sizes add up to `sizes`."""
    in_values = kernel.error(points, i, j, weights, sizes)
    in_sums = rounding(j.shape[-1]) * sizes
    return in_values + in_sums + asymmetry * weights.sum(axis=-1, keepdims=True)
