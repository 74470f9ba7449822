"""Dual (6), in the signed multipliers αᵢ = λᵢyᵢ."""

from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

from ..kernels import Kernel
from ..numerics.arrays import Array, Matrix, row_hashes, take
from ..numerics.origin import far_from_origin
from ..spaces.base import Space
from ..spaces.linear import LinearSpace

AnySpace = TypeVar("AnySpace", bound=Space, covariant=True)


@dataclass(frozen=True)
class BoxQP(Generic[AnySpace]):
    """maximise Σ targetᵢαᵢ − ½‖Σ αᵢxᵢ‖²  subject to  Σ αᵢ = 0  and  loᵢ ≤ αᵢ ≤ hiᵢ.

    At the top, each free point's score plus b equals its target.
    """

    space: AnySpace
    target: Array
    lo: Array
    hi: Array

    def free(self, alpha: Array) -> Array:
        return (self.lo < alpha) & (alpha < self.hi)


@dataclass(frozen=True)
class Dual(BoxQP[AnySpace]):
    """The targets are the labels. The box is [0, Cᵢ] where yᵢ = +1, and [−Cᵢ, 0] where yᵢ = −1."""

    C: Array
    held: float = 0.0  # what rows outside this problem add to Σ αᵢ

    @property
    def y(self) -> Array:
        return self.target

    @property
    def hard(self) -> bool:
        return bool(self.C[0] == np.inf)


def dual_of(X: Matrix, rows: Array, y: Array, C: Array, kernel: Kernel | None) -> Dual:
    """The dual on these rows of X, which have the labels y and the caps C."""
    space: Space
    if kernel is None:
        X = take(X, rows)
        space = LinearSpace(X, far_from_origin(X))
    else:
        from ..kernels.gram import gram_of  # late, as they load Numba
        from ..spaces.kernel import KernelSpace

        X = X if len(rows) == X.shape[0] else kernel.subset(X, rows)
        if C[0] == np.inf:
            _check_no_shared_point(X, y)
        space = KernelSpace.checked(gram_of(kernel, X))
    signed = y * C
    return Dual(space, y, np.minimum(signed, 0), np.maximum(signed, 0), C)


def _check_no_shared_point(X: Matrix, y: Array) -> None:
    """Under a kernel, the search would take minutes to find that such a hard margin has no top."""
    if X.dtype == object:  # such as strings, which only their kernel can compare
        return
    hashes = row_hashes(X)
    if np.intersect1d(hashes[y > 0], hashes[y < 0]).size:
        raise ValueError(
            "the classes are not separable, as the same point is in both, "
            "so C=inf has no solution; use a finite C"
        )
