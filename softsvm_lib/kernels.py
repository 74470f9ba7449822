"""Kernels: functions from two sets of points, A and B, to the matrix of K(aᵢ, bⱼ)."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

import numpy as np
from scipy import sparse

from .inputs import Array, Matrix, as_floats, as_matrix, as_positive, dense, inner, squared_norms


class Kernel(ABC):
    """Work for each point is done once, in `prepare`; work for each pair, in `tile`."""

    def __call__(self, A: Any, B: Any) -> Array:
        A, B = as_matrix(A, "A"), as_matrix(B, "B")
        return self.tile(self.prepare(A, B), self.prepare(B, B))

    def prepare(self, X: Matrix, basis: Matrix) -> Matrix:
        """X, made ready to be paired with the points in `basis`."""
        return X

    @abstractmethod
    def tile(self, A: Matrix, B: Matrix) -> Array: ...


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

    def tile(self, A: Matrix, B: Matrix) -> Array:
        base = self.gamma * inner(A, B) + float(self.coef0)
        K = np.ones_like(base)
        with np.errstate(over="ignore"):
            for _ in range(self.degree):  # several times faster than ** on negative values
                K *= base
        return as_floats(K, "the kernel matrix")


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
        """Points scaled so that the exponent is aᵀb − ½‖a‖² − ½‖b‖²."""
        unit = (2 * float(self.gamma)) ** 0.5
        if not isinstance(basis, np.ndarray):
            return sparse.csr_array(X) * unit
        # Two leading columns, −½‖x‖² and 1, let one matrix product form the whole exponent.
        P = np.ones((X.shape[0], X.shape[1] + 2))
        # Distances ignore the origin, but rounding does not.
        np.subtract(dense(X), np.median(basis[:: len(basis) // 8 + 1], axis=0), out=P[:, 2:])
        P[:, 2:] *= unit
        P[:, 0] = squared_norms(P[:, 2:]) / -2
        return P

    def tile(self, A: Matrix, B: Matrix) -> Array:
        if isinstance(A, np.ndarray):
            a, b, swapped = A[:, 0], B[:, 0], B.copy()
            swapped[:, 0], swapped[:, 1] = 1, b
            E, A, B = A @ swapped.T, A[:, 2:], B[:, 2:]
        else:
            a, b, E = squared_norms(A) / -2, squared_norms(B) / -2, inner(A, B)
            E += a[:, None]
            E += b
        if a.min() + b.min() < -350:
            # Between close points far from the centre, that sum cancels. Subtract them instead.
            far = np.flatnonzero(a < -1e4)
            i, j = np.nonzero(E[far] > -40 + 1e-12 * a[far, None])
            for k in range(0, len(i), 4096):
                p, q = far[i[k : k + 4096]], j[k : k + 4096]
                E[p, q] = squared_norms(A[p] - B[q]) / -2
            E[E < -500] = -500  # as good as zero, and underflow is slow
        return np.exp(E, out=E)


@dataclass(frozen=True)
class Custom(Kernel):
    """A caller's function, with each answer checked."""

    function: Callable[[Matrix, Matrix], Any]

    def tile(self, A: Matrix, B: Matrix) -> Array:
        K = self.function(A.copy(), B.copy())
        K = as_floats(dense(K) if sparse.issparse(K) else K, "the kernel matrix")
        if K.shape != (shape := (A.shape[0], B.shape[0])):
            raise ValueError(f"the kernel returned shape {K.shape}, where {shape} is needed")
        return K.copy()


@dataclass(frozen=True)
class Precomputed(Kernel):
    """Each row of A holds kernel values already, and B is the indices of training rows."""

    def prepare(self, X: Matrix, basis: Matrix) -> Matrix:
        return dense(X)

    def tile(self, A: Matrix, B: Array) -> Array:
        return A[:, B]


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
