"""The Gaussian kernel.

With a = √(2γ) x, the exponent is aᵀb − ½‖a‖² − ½‖b‖², so one matrix product makes a whole tile.
That sum cancels between close points far from the centre, and those are subtracted directly.
"""

from dataclasses import dataclass

import numpy as np

from .._core.arrays import Array, Matrix, cut, longest_row, spread_out, squared_norms
from .._core.inputs import as_positive
from .._core.origin import SAMPLE, far_from_origin, shifted
from .._core.rounding import rounding
from .base import Kernel, Points, Rows, Tile, like, products_with

FAR = 1e3  # from this ‖a‖² on, cancellation would cost the exponent over three digits
FAINT = -40.0  # below this exponent, K is under EPS / 50 whatever its digits
PAIRS_AT_ONCE = 4096  # subtracted together, which bounds the memory for their differences


@dataclass(frozen=True)
class RBF(Kernel):
    """K(a, b) = exp(−γ‖a − b‖²). Pass it as `kernel`, or call it on two sets of points.

    :param gamma: γ, which is positive. The larger it is, the shorter a point's reach.

    >>> from softsvm_lib import RBF
    >>> RBF(gamma=1)([[0]], [[0], [1]]).round(3)
    array([[1.   , 0.368]])
    """

    gamma: float = 1.0

    def __post_init__(self) -> None:
        as_positive(self.gamma, "gamma")

    @property
    def definite(self) -> bool:
        return True

    def prepare(self, X: Matrix, others: Points | None = None) -> Points:
        X = like(X, others)
        centre = _centre(X) if others is None or others.centre is None else others.centre
        return Points.of(X, shifted(X, centre) * (2 * float(self.gamma)) ** 0.5, others, centre)

    def against(self, A: Points) -> Tile:
        from .loops import exponential, subtract_halves  # late, as it loads Numba

        products = products_with(A.scaled)
        far = A.norms > FAR

        def tile(B: Points) -> Array:
            exponents = products(B.scaled)
            subtract_halves(exponents, B.norms, A.norms)
            if far.any():
                self._subtract_directly(exponents, B, A, far)
            exponential(exponents.reshape(-1))
            return exponents

        return tile

    def error(self, A: Points, i: Rows, j: Rows, weights: Array, sizes: Array) -> Array:
        # The exponent's terms come to at most 4‖a‖² + ‖a − b‖², and exp itself rounds too.
        # K × (‖a − b‖² + 1) is below 1.25; and unless K is faint, ‖a − b‖² is below 2 × |FAINT|.
        total = weights.sum(axis=-1, keepdims=True)
        cancelled = 4 * np.minimum(A.norms[i], FAR) * sizes
        terms = cancelled + np.minimum(1.25 * total, (1 - 2 * FAINT) * sizes)
        return rounding(longest_row(A.scaled) + 2) * terms + np.exp(FAINT) * total

    def twofold(self, A: Points, B: Points, K: Array) -> tuple[Array, Array]:
        from .._core import twofold  # late, as it loads Numba

        distances = twofold.pairwise(A.given, B.given, distances=True)
        return twofold.exponential(distances, -float(self.gamma))

    def _subtract_directly(self, exponents: Array, B: Points, A: Points, far: Array) -> None:
        doubt = 4 * rounding(A.scaled.shape[1] + 2) * A.norms
        faint = exponents < FAINT - doubt
        rows, columns = np.divmod(np.flatnonzero(far & ~faint), len(A))
        for some in cut(len(rows), PAIRS_AT_ONCE):
            j, i = rows[some], columns[some]
            differences = B.X[B.rows[j]] - A.X[A.rows[i]]
            exponents[j, i] = -float(self.gamma) * squared_norms(differences)


def _centre(X: Matrix) -> Array:
    """A point among the rows of X. Distances ignore the origin, but rounding does not."""
    if not isinstance(X, np.ndarray):
        return far_from_origin(X)  # moving any other column would fill it
    sample = np.sort(X[spread_out(len(X), SAMPLE)], axis=0)
    return sample[len(sample) // 2]
