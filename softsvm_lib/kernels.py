"""Kernels: functions from two sets of points, A and B, to the matrix of K(aᵢ, bⱼ)."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, TypeAlias

import numpy as np
from scipy import sparse

from .inputs import Array, Matrix, as_floats, as_matrix, as_positive, dense, squared_norms

Tile: TypeAlias = Callable[[Matrix], Array]


class Kernel(ABC):
    """Kernel matrices are made in tiles, so work that tiles share is split out and done once."""

    def __call__(self, A: Any, B: Any) -> Array:
        A, B = as_matrix(A, "A"), as_matrix(B, "B")
        return self.against(self.prepare(B, B))(self.prepare(A, B))

    def prepare(self, X: Matrix, basis: Matrix) -> Matrix:
        """X, made ready to be paired with the points in `basis`."""
        return dense(X) if isinstance(basis, np.ndarray) else sparse.csr_array(X)

    @abstractmethod
    def against(self, B: Matrix) -> Tile:
        """The function from A to K(A, B), for prepared points."""


@dataclass(frozen=True)
class Polynomial(Kernel):
    """K(a, b) = (γ aᵀb + coef0)^degree.

    >>> Polynomial(degree=2)([[1, 2]], [[3, 1]])
    array([[25.]])
    """

    degree: int = 3
    gamma: float = 1.0
    coef0: float = 0.0

    def __post_init__(self) -> None:
        as_positive(self.gamma, "gamma")
        if not isinstance(self.degree, Integral) or self.degree < 0:
            raise ValueError(f"degree must be a whole number, 0 or more, not {self.degree!r}")
        if not isinstance(self.coef0, Real) or not np.isfinite(self.coef0):
            raise ValueError(f"coef0 must be a finite number, not {self.coef0!r}")

    def against(self, B: Matrix) -> Tile:
        products = _products_with(float(self.gamma) * B)

        def tile(A: Matrix) -> Array:
            base = products(A) + float(self.coef0)
            K = np.ones_like(base)
            with np.errstate(over="ignore"):
                for _ in range(self.degree):  # several times faster than ** on negative values
                    K *= base
            return as_floats(K, "the kernel matrix")

        return tile


@dataclass(frozen=True)
class RBF(Kernel):
    """K(a, b) = exp(−γ‖a − b‖²).

    >>> RBF(gamma=np.log(2))([[0]], [[0], [1]])
    array([[1. , 0.5]])
    """

    gamma: float = 1.0

    def __post_init__(self) -> None:
        as_positive(self.gamma, "gamma")

    def prepare(self, X: Matrix, basis: Matrix) -> Matrix:
        """Rows (−½‖a‖², 1, a), with a = √(2γ) x. The exponent is then one inner product."""
        X, unit = super().prepare(X, basis), (2 * float(self.gamma)) ** 0.5
        P = np.ones((X.shape[0], 2 + X.shape[1] * isinstance(X, np.ndarray)))
        if not isinstance(X, np.ndarray):
            P[:, 0] = squared_norms(X * unit) / -2 - 1e-300  # never zero, so that it is stored
            return sparse.hstack([sparse.csr_array(P), X * unit], format="csr")
        # Distances ignore the origin, but rounding does not.
        np.subtract(X, np.median(basis[:: len(basis) // 8 + 1], axis=0), out=P[:, 2:])
        P[:, 2:] *= unit
        P[:, 0] = squared_norms(P[:, 2:]) / -2
        return P

    def against(self, B: Matrix) -> Tile:
        def first(P: Matrix) -> Array:
            return P[:, 0] if isinstance(P, np.ndarray) else P.data[P.indptr[:-1]]

        exponents, lowest = _products_with(B[:, np.r_[1, 0, 2 : B.shape[1]]]), first(B).min()

        def tile(A: Matrix) -> Array:
            E, a = exponents(A), first(A)
            if a.min() + lowest < -350:
                # Between close points far from the centre the sum cancels, so subtract them.
                far = np.flatnonzero(a < -1e4)
                i, j = np.nonzero(E[far] > -40 + 1e-12 * a[far, None])
                for k in range(0, len(i), 4096):
                    p, q = far[i[k : k + 4096]], j[k : k + 4096]
                    E[p, q] = squared_norms((A[p] - B[q])[:, 2:]) / -2
                E[E < -500] = -500  # as good as zero, and underflow is slow
            return np.exp(E, out=E)

        return tile


@dataclass(frozen=True)
class Custom(Kernel):
    """A caller's function, with each answer checked."""

    function: Callable[[Matrix, Matrix], Any]

    def against(self, B: Matrix) -> Tile:
        def tile(A: Matrix) -> Array:
            K = self.function(A.copy(), B.copy())
            K = as_floats(dense(K) if sparse.issparse(K) else K, "the kernel matrix")
            if K.shape != (shape := (A.shape[0], B.shape[0])):
                raise ValueError(f"the kernel returned shape {K.shape}, where {shape} is needed")
            return K

        return tile


@dataclass(frozen=True)
class Precomputed(Kernel):
    """Each row of A holds kernel values already, and B is the indices of training rows."""

    def against(self, B: Array) -> Tile:
        return lambda A: A[:, B]


def _products_with(B: Matrix) -> Tile:
    if isinstance(B, np.ndarray):
        return lambda A: A @ B.T
    from .sparse_products import products_with  # imported late, as it loads Numba

    return products_with(B)


def as_kernel(kernel: Any, X: Matrix, weight: Array) -> Kernel | None:
    """The kernel that a caller means; None for the linear one."""
    match kernel:
        case None | RBF() | Polynomial():
            return kernel
        case str("linear"):
            return None
        case str("rbf"):
            return RBF(default_gamma(X, weight))
        case str("poly"):
            return Polynomial(gamma=default_gamma(X, weight))
        case str("precomputed"):
            if X.shape[0] != X.shape[1]:
                raise ValueError(f"a precomputed kernel must be square, but X has shape {X.shape}")
            return Precomputed()
    if not callable(kernel) or isinstance(kernel, type):
        raise ValueError(
            "kernel must be 'linear', 'poly', 'rbf', 'precomputed' or a function such as "
            f"RBF(gamma=1), not {kernel!r}"
        )
    return Custom(kernel)


def default_gamma(X: Matrix, weight: Array) -> float:
    """1 / (d × the variance of X): SVC's "scale", with a weight of 2 counted as a repeated row."""
    d, share = X.shape[1], weight / weight.sum()
    mean = (share @ X).sum() / d
    if isinstance(X, np.ndarray):
        spread = share @ squared_norms(X - mean)
    else:
        spread = share @ squared_norms(X) - d * mean**2
    return float(1 / spread) if spread > 1e-28 * d * mean**2 else 1.0
