"""Data as people hold it, turned into clean arrays or refused with the cause."""

from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from .arrays import Array, Matrix

LARGEST = 1e100  # squares, and sums of squares, must not overflow


class Precision(NamedTuple):
    """The narrowest float types that X and the weights came in, which say what 0.1 was to mean."""

    X: type[np.floating] = np.float64
    weight: type[np.floating] = np.float64

    @classmethod
    def of(cls, X: Any, sample_weight: Any) -> "Precision":
        return cls(_narrowest(X), _narrowest(sample_weight))


def as_positive(value: Any, name: str, *, finite: bool = True) -> float:
    if not isinstance(value, Real) or not float(value) > 0 or (finite and value == np.inf):
        kind = "a positive, finite number" if finite else "a positive number"
        raise ValueError(f"{name} must be {kind}, not {value!r}")
    return float(value)


def as_tolerance(tol: Any) -> float:
    if not as_positive(tol, "tol") < 1:
        raise ValueError(f"tol is a relative gap, and must be below 1, not {tol!r}")
    return float(tol)


def as_floats(values: Any, name: str) -> Array:
    """Finite float64 values in C order, which may share memory with the argument."""
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise ValueError(f"the rows of {name} differ in length") from error
    if array.dtype.kind == "c":
        raise ValueError(f"{name} holds complex values; they must be real")
    if array.dtype.kind in "mM":
        raise ValueError(f"{name} holds dates or durations; turn them into numbers first")
    try:
        array = np.asarray(array, dtype=float, order="C")
    except (TypeError, ValueError, OverflowError) as error:
        if any(map(_is_missing, array.flat)):
            raise ValueError(f"{name} holds NaN or missing values") from error
        raise ValueError(f"{name} must hold real numbers only: {error}") from error
    check_unmasked(values, name)
    # One fast pass clears nearly all input: NaN and infinity both survive a sum of squares.
    if not np.einsum("i,i", array.ravel(), array.ravel()) < LARGEST**2:
        if np.isnan(array).any():
            raise ValueError(f"{name} holds NaN or missing values")
        if np.isinf(array).any():
            raise ValueError(f"{name} holds infinity")
        if np.abs(array).max() > LARGEST:
            raise ValueError(f"{name} holds values larger than {LARGEST:g}; rescale them")
    return array


def as_matrix(X: Any, name: str = "X") -> Matrix:
    """One row per point. Sparse input stays sparse."""
    if not sparse.issparse(X):
        X = as_floats(X, name)
    if X.ndim != 2:
        if X.shape[:1] == (0,):
            raise ValueError(f"{name} has no rows")
        raise ValueError(
            f"{name} must be two-dimensional, one row per point, but has shape {X.shape}; "
            "reshape(-1, 1) makes one feature and reshape(1, -1) one point"
        )
    if X.shape[1] == 0:
        raise ValueError(f"{name} has no columns")
    if isinstance(X, np.ndarray):
        return X
    if X.dtype.kind in "biu":
        X = X.astype(float)  # before repeated entries are added up, which could overflow
    X = sparse.csr_array(X)
    X = sparse.csr_array((as_floats(X.data, name), X.indices, X.indptr), shape=X.shape)
    if not X.has_canonical_format:
        X = X.copy()  # sorting works in place, on arrays that the caller owns
        X.sum_duplicates()
    return X


def as_labels(labels: Any, n: int) -> Array:
    """One label for each of n rows, none of them missing."""
    if n == 0:
        raise ValueError("X has no rows")
    y = _one_per_row(np.asarray(labels), "y", n)
    if y.dtype.kind == "c":
        raise ValueError("y holds complex values")
    # NumPy would turn a NaN in a list of strings into the label "nan", and 1 into "1".
    textual = y.dtype.kind == "O" or (y.dtype.kind == "U" and isinstance(labels, list | tuple))
    distinct = set(np.asarray(labels, dtype=object).flat) if textual else ()
    if any(map(_is_missing, distinct)) or np.ma.is_masked(labels) or np.any(y != y):
        raise ValueError("y holds NaN or missing labels")
    if len({isinstance(label, str) for label in distinct}) > 1:
        raise ValueError("y mixes text with other labels, so they cannot be sorted; use one kind")
    if y.dtype.kind == "f" and np.isinf(y).any():
        raise ValueError("y holds infinity")
    return y


def as_signs(labels: Any, n: int) -> tuple[Array, Array]:
    """The labels as ±1, and the two classes in sorted order: the later one is +1."""
    y = as_labels(labels, n)
    first = y == y[0]
    classes = y[[0, first.argmin()]]
    if first.all():
        raise ValueError(f"y holds only one class, {classes.tolist()[0]!r}; two are needed")
    if not (first | (y == classes[1])).all():
        raise ValueError(
            f"y holds {len(set(y.tolist()))} classes, more than two; SoftMarginSVC handles that"
        )
    try:
        classes.sort()
    except TypeError as error:
        raise ValueError(f"the labels {classes.tolist()} cannot be sorted") from error
    return np.where(y == classes[1], 1.0, -1.0), classes


def as_weights(sample_weight: Any, n: int) -> Array:
    if sample_weight is None:
        return np.ones(n)
    weight = as_floats(sample_weight, "sample_weight")
    weight = _one_per_row(np.full(n, weight) if weight.ndim == 0 else weight, "sample_weight", n)
    if weight.min() < 0:
        raise ValueError("sample_weight holds negative weights")
    if weight.max() == 0:
        raise ValueError("sample_weight is zero for every row, so no class has any weight")
    return weight.copy()


def check_unmasked(values: Any, name: str) -> None:
    if isinstance(values, np.ma.MaskedArray) and values.mask.any():
        raise ValueError(f"{name} holds masked (missing) values")


def check_caps(C: float, weight: Array) -> None:
    if np.isfinite(C) and not 1 / LARGEST <= C * float(weight.max()) <= LARGEST:
        raise ValueError(
            f"C × sample_weight must lie in [{1 / LARGEST:g}, {LARGEST:g}]; "
            "the hard margin is C=inf"
        )


def column_names(data: Any) -> list[object] | None:
    return list(data.columns) if hasattr(data, "columns") else None


def _narrowest(data: Any) -> type[np.floating]:
    kinds = list(data.dtypes) if hasattr(data, "columns") else [getattr(data, "dtype", None)]
    for narrow in (np.float16, np.float32):
        if any(getattr(kind, "type", None) is narrow for kind in kinds):
            return narrow
    return np.float64


def _one_per_row(values: Array, name: str, n: int) -> Array:
    if values.shape not in ((n,), (n, 1)):
        raise ValueError(f"mismatched lengths: X has {n} rows, but {name} has shape {values.shape}")
    return values.ravel()


def _is_missing(value: Any) -> bool:
    try:
        return value is None or bool(value != value)
    except TypeError:  # pandas' NA refuses to be true or false
        return True
