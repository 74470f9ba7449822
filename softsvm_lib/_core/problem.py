"""The problem as the caller stated it, checked; and its dual (6), as the methods see it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import numpy as np

from .arrays import Array, Matrix, take
from .inputs import (
    Precision,
    as_matrix,
    as_positive,
    as_signs,
    as_weights,
    check_caps,
    column_names,
)
from .linear import LinearSpace
from .origin import far_from_origin
from .space import Iterate, Space

if TYPE_CHECKING:
    from ..kernels import Kernel

AnySpace = TypeVar("AnySpace", bound=Space, covariant=True)

LONG_SIDE, SHORT_SIDE = 1000, 50  # the largest X whose answer in fractions takes only seconds
NOT_HELD = (
    "this solution does not hold its training points, which an estimator leaves out of a pickle; "
    "fit it again"
)


class Dual(Generic[AnySpace]):
    """maximise Σ yᵢαᵢ − ½‖Σ αᵢxᵢ‖²  subject to  Σ αᵢ = 0  and  loᵢ ≤ αᵢ ≤ hiᵢ.

    This is (6) in the signed multipliers αᵢ = λᵢyᵢ. For a part of a larger problem, `held` is what
    the other rows add to Σ αᵢ, and y may be any target for the scores.
    """

    def __init__(self, space: AnySpace, y: Array, lo: Array, hi: Array, held: float = 0.0) -> None:
        self.space = space
        self.y = y
        self.lo = lo
        self.hi = hi
        self.held = held
        self.C = hi - lo
        self.hard = bool(self.C.flat[0] == np.inf)

    def free(self, alpha: Array) -> Array:
        return (self.lo < alpha) & (alpha < self.hi)

    def margins(self, iterate: Iterate) -> Array:
        """yᵢf(xᵢ)."""
        return self.y * (iterate.scores + np.asarray(iterate.b)[..., None])


def dual_of(space: Any, y: Array, C: Array) -> Dual:
    """The box is [0, Cᵢ] where yᵢ = +1, and [−Cᵢ, 0] where yᵢ = −1."""
    signed = y * C
    return Dual(space, y, np.minimum(signed, 0), np.maximum(signed, 0))


@dataclass(frozen=True)
class Problem:
    """Row i pays C × weight[i] for each unit of slack. The linear kernel is None."""

    X: Matrix
    y: Array
    C: float
    weight: Array
    classes: Array
    columns: list[object] | None
    kernel: "Kernel | None" = None
    precision: Precision = Precision()

    @cached_property
    def rows(self) -> Array:
        """The rows that take part. Those of weight zero are hidden from the solvers."""
        return np.flatnonzero(self.weight)

    @cached_property
    def caps(self) -> Array:
        """The bound Cᵢ on each multiplier."""
        if np.isinf(self.C):
            return np.where(self.weight > 0, np.inf, 0.0)
        return self.weight * self.C

    def dual(self, space: Space | None = None) -> Dual:
        """On the rows that take part: in the space of their features, unless another is given."""
        if space is None:
            X = take(self.X, self.rows)
            space = LinearSpace(X, far_from_origin(X))
        return dual_of(space, take(self.y, self.rows), take(self.caps, self.rows))

    def kept(self) -> "Problem":
        """What a solution holds on to: its own X, but only where it can use one."""
        needed = worth_keeping(len(self.y), self.X.shape[1], self.kernel)
        return replace(self, X=(self.X if needed else self.X[:0]).copy())

    def new_points(self, points: Any) -> Matrix:
        """Points to predict, checked against the training data."""
        X = self.kernel.read(points) if self.kernel else as_matrix(points)
        if X.shape[1] != self.X.shape[1]:
            raise ValueError(f"X has {X.shape[1]} columns, but {self.X.shape[1]} are expected")
        columns = column_names(points)
        if columns and self.columns and columns != self.columns:
            raise ValueError(f"X has the columns {columns}, but {self.columns} are expected")
        return X


def check(
    data: Any, labels: Any, C: Any, sample_weight: Any = None, read: Callable = as_matrix
) -> Problem:
    """Check everything that a caller passes. No argument is ever written to."""
    C = as_positive(C, "C", finite=False)
    X = read(data)
    y, classes = as_signs(labels, X.shape[0])
    weight = as_weights(sample_weight, X.shape[0])
    if sample_weight is not None and np.ptp(y[weight > 0]) == 0:
        raise ValueError("sample_weight leaves only one class with any weight; two are needed")
    check_caps(C, weight)
    precision = Precision.of(data, sample_weight)
    return Problem(X, y, C, weight, classes, column_names(data), precision=precision)


def textbook_sized(n: int, d: int) -> bool:
    """Whether a problem is small enough to solve in fractions."""
    return max(n, d) <= LONG_SIDE and min(n, d) <= SHORT_SIDE


def worth_keeping(n: int, d: int, kernel: "Kernel | None") -> bool:
    """Whether a solution can use its training points: to draw them, or for `exact()`."""
    return d == 2 or ((kernel is None or kernel.rational) and textbook_sized(n, d))
