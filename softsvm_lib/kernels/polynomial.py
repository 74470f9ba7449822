"""The polynomial kernel."""

from dataclasses import dataclass
from numbers import Integral, Real
from typing import ClassVar

import numpy as np

from .._core.arrays import Array, Matrix, longest_row
from .._core.inputs import LARGEST, as_floats, as_positive
from .._core.rounding import rounding
from .base import Kernel, Points, Rows, Tile, like, products_with


@dataclass(frozen=True)
class Polynomial(Kernel):
    """K(a, b) = (γ aᵀb + coef0)^degree. Pass it as `kernel`, or call it on two sets of points.

    :param degree: A whole number, 0 or more.
    :param gamma: γ, which is positive.
    :param coef0: The constant. A positive one brings in the terms of lower degree.

    >>> from softsvm_lib import Polynomial
    >>> Polynomial(degree=2)([[1, 2]], [[3, 1]])
    array([[25.]])
    """

    degree: int = 3
    gamma: float = 1.0
    coef0: float = 0.0
    rational: ClassVar[bool] = True

    def __post_init__(self) -> None:
        as_positive(self.gamma, "gamma")
        if not isinstance(self.degree, Integral) or self.degree < 0:
            raise ValueError(f"degree must be a whole number, 0 or more, not {self.degree!r}")
        if not isinstance(self.coef0, Real) or not np.isfinite(self.coef0):
            raise ValueError(f"coef0 must be a finite number, not {self.coef0!r}")

    @property
    def definite(self) -> bool:
        return self.coef0 >= 0

    def prepare(self, X: Matrix, others: Points | None = None) -> Points:
        return Points.of(X, like(X, others), others)

    def against(self, A: Points) -> Tile:
        from .loops import power  # late, as it loads Numba

        products = products_with(A.scaled)

        def tile(B: Points) -> Array:
            K = products(B.scaled)
            within = power(K.reshape(-1), *self._constants, LARGEST)
            return K if within else as_floats(K, "the kernel matrix")  # which names the fault

        return tile

    def error(self, A: Points, i: Rows, j: Rows, weights: Array, sizes: Array) -> Array:
        # The inner product can cancel, so its error goes by the lengths of a and b, not by K.
        gamma, coef0, degree = self._constants
        reach = (gamma * A.norms + abs(coef0)) ** (degree / 2)  # |K(a, b)| ≤ reach(a) × reach(b)
        terms = reach[i] * (weights * reach[j]).sum(axis=-1, keepdims=True)
        return degree * rounding(longest_row(A.scaled) + 2) * terms

    def twofold(self, A: Points, B: Points, K: Array) -> tuple[Array, Array]:
        from .._core import twofold  # late, as it loads Numba

        return twofold.power(twofold.pairwise(A.given, B.given, distances=False), *self._constants)

    @property
    def _constants(self) -> tuple[float, float, int]:
        return float(self.gamma), float(self.coef0), int(self.degree)


LINEAR = Polynomial(degree=1)
