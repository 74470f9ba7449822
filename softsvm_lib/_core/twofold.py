"""Twice the precision of float64, for the rare certificate that float64 alone cannot settle.

A number is held as the sum of two floats, high and low. The rounding error of a sum or a product
of floats is itself a float, and can be computed exactly; it goes into the low part.
"""

from itertools import product
from typing import Any

import numpy as np
from numba import float64
from numba.extending import intrinsic
from scipy import sparse

from .arrays import Array, Matrix, cut, narrowed
from .compiled import compiled

Pair = tuple[float, float]
Pairs = tuple[Array, Array]

BLOCK = 64  # rows: enough to fill the vector instructions, and few enough to be made dense
HALVINGS = 10  # exp(x) is exp(x / 2¹⁰) squared ten times
TERMS = 10  # of the series of exp(x / 2¹⁰); those left out would add under 1e-31 to exp(x)
LOWEST = -100.0  # the series holds down to here, where exp is under 1e-43


def times(A: Matrix, v: Array) -> Pairs:
    """Av."""
    A = sparse.csr_array(A)
    return _times(A.data, A.indices, A.indptr, v)


def pairwise(A: Matrix, B: Matrix, *, distances: bool) -> Pairs:
    """aᵢᵀbⱼ for each pair of rows, or ‖aᵢ − bⱼ‖². A and B are both dense, or both sparse."""
    high, low = np.empty((2, A.shape[0], B.shape[0]))
    for i, j in product(cut(A.shape[0], BLOCK), cut(B.shape[0], BLOCK)):
        a, b = A[i], B[j]
        if isinstance(a, sparse.csr_array) and isinstance(b, sparse.csr_array):
            columns = np.union1d(a.indices, b.indices)
            a, b = narrowed(a, columns).toarray(), narrowed(b, columns).toarray()
        high[i, j], low[i, j] = _pairwise(a, b.T.copy(), distances)
    return high, low


@compiled()
def exponential(x: Pairs, factor: float) -> Pairs:
    """exp(factor × x), for exponents that are not positive."""
    high, low = np.ones_like(x[0]), np.zeros_like(x[0])
    small_high, small_low = np.empty((2, high.shape[1]))
    for i in range(len(high)):  # a whole row takes each step, so that vector instructions serve
        row_high, row_low = high[i], low[i]
        for j in range(len(row_high)):
            small = _multiply((x[0][i, j], x[1][i, j]), (factor / 2**HALVINGS, 0.0))
            lowest = (LOWEST / 2**HALVINGS, 0.0)
            small_high[j], small_low[j] = small if small[0] > lowest[0] else lowest
        for k in range(TERMS, 0, -1):
            reciprocal = 1 / k, _fused(-1 / k, float(k), 1.0) / k
            for j in range(len(row_high)):
                ratio = _multiply((small_high[j], small_low[j]), reciprocal)
                term = _multiply((row_high[j], row_low[j]), ratio)
                row_high[j], row_low[j] = _add(term, (1.0, 0.0))
        for _ in range(HALVINGS):
            for j in range(len(row_high)):
                value = (row_high[j], row_low[j])
                row_high[j], row_low[j] = _multiply(value, value)
    return high, low


@compiled()
def power(x: Pairs, factor: float, constant: float, degree: int) -> Pairs:
    """(factor × x + constant)^degree."""
    high, low = x[0].copy(), x[1].copy()
    for i, j in np.ndindex(high.shape):
        scaled = _multiply((float(high[i, j]), float(low[i, j])), (factor, 0.0))
        base = _add(scaled, (constant, 0.0))
        value = (1.0, 0.0)
        for _ in range(degree):
            value = _multiply(value, base)
        high[i, j], low[i, j] = value
    return high, low


@compiled()
def _times(data: Array, columns: Array, starts: Array, v: Array) -> Pairs:
    high = np.zeros(len(starts) - 1)
    low = np.zeros_like(high)
    for i in range(len(high)):
        total = (0.0, 0.0)
        for at in range(starts[i], starts[i + 1]):
            total = _add(total, _exact_product(data[at], v[columns[at]]))
        high[i], low[i] = total
    return high, low


@compiled()
def _pairwise(A: Array, columns_of_B: Array, distances: bool) -> Pairs:
    high, low = np.zeros((2, len(A), columns_of_B.shape[1]))
    for i, k in np.ndindex(A.shape):
        a, b, row_high, row_low = float(A[i, k]), columns_of_B[k], high[i], low[i]
        for j in range(len(b)):
            if distances:
                difference, rest = _exact_sum(a, -b[j])
                term, small = _exact_product(difference, difference)
                small += 2 * difference * rest
            else:
                term, small = _exact_product(a, b[j])
            row_high[j], lost = _exact_sum(row_high[j], term)
            row_low[j] += lost + small
    return high, low


@compiled()
def _add(x: Pair, y: Pair) -> Pair:
    high, low = _exact_sum(x[0], y[0])
    return _exact_sum(high, low + x[1] + y[1])


@compiled()
def _multiply(x: Pair, y: Pair) -> Pair:
    high, low = _exact_product(x[0], y[0])
    return _exact_sum(high, low + x[0] * y[1] + x[1] * y[0])


@compiled()
def _exact_sum(a: float, b: float) -> Pair:
    """Knuth's two-sum."""
    total = a + b
    from_b = total - a
    return total, (a - (total - from_b)) + (b - from_b)


@compiled()
def _exact_product(a: float, b: float) -> Pair:
    return a * b, _fused(a, b, -(a * b))


def _fma(typing_context: Any, a: Any, b: Any, c: Any) -> tuple:
    """Tells Numba the type of the processor's fused multiply-add, and how to call it."""
    return float64(float64, float64, float64), lambda _, builder, __, values: builder.fma(*values)


_fused: Any = intrinsic(_fma)  # ab + c, rounded only once
