"""The compiled loops over a tile of kernel values."""

from math import factorial, log

import numpy as np

from .._core.arrays import Array
from .._core.compiled import compiled

# log 2 in two parts. The first has so few digits that its multiples are exact.
LOG_2 = (0.6931471803691238, 1.9082149292705877e-10)
SERIES = tuple(1 / factorial(k) for k in range(12, 0, -1))  # within EPS up to ½ log 2
LOWEST = -300.0  # as good as zero, and products of two such values do not underflow, which is slow
EXPONENT_BIAS, FRACTION_BITS = 1023, 52  # the layout of a float64
RUN = 1024  # values worked on together, few enough to stay in the fastest cache


@compiled("contract")
def exponential(x: Array) -> None:
    """exp in place, for x ≤ 0. NumPy's own is five times slower, unless it has AVX-512."""
    for i in range(len(x)):
        value = min(max(x[i], LOWEST), 0.0)
        k = np.rint(value * (1 / log(2)))
        r = value - k * LOG_2[0] - k * LOG_2[1]  # so that exp x = 2ᵏ exp r
        even = odd = 0.0  # two half-series, which the processor works on side by side
        for at in range(0, len(SERIES), 2):
            even = even * (r * r) + SERIES[at]
            odd = odd * (r * r) + SERIES[at + 1]
        bits = np.int64((np.int32(k) + EXPONENT_BIAS) << FRACTION_BITS)
        x[i] = ((even * r + odd) * r + 1) * bits.view(np.float64) if value > LOWEST else 0.0


@compiled()
def subtract_halves(tile: Array, of_rows: Array, of_columns: Array) -> None:
    for j in range(len(of_rows)):
        row, own = tile[j], of_rows[j]
        for i in range(len(of_columns)):
            row[i] -= (own + of_columns[i]) / 2


@compiled("contract")
def power(x: Array, factor: float, constant: float, degree: int, largest: float) -> bool:
    """(factor × x + constant)^degree in place. Returns whether all are within ±`largest`."""
    within = True
    for start in range(0, len(x), RUN):
        run = x[start : start + RUN]
        base = factor * run + constant
        run[:] = 1
        for _ in range(degree):
            for i in range(len(run)):
                run[i] *= base[i]
                within &= abs(run[i]) <= largest
    return within


@compiled()
def size_and_asymmetry(K: Array) -> tuple[float, float]:
    """The largest value of a triangle of K, and the largest of K − Kᵀ."""
    size = asymmetry = 0.0
    for i in range(len(K)):
        for j in range(i + 1):
            size = max(size, abs(K[i, j]))
            asymmetry = max(asymmetry, abs(K[i, j] - K[j, i]))
    return size, asymmetry


@compiled("contract")
def add_rows(K: Array, rows: Array, start: int, coef: Array, sums: Array, sizes: Array) -> None:
    """Add Σⱼ coefⱼ K[rowsⱼ, start:] to `sums`, and the sizes of its terms to `sizes`."""
    for j in range(len(rows)):
        row, factor = K[rows[j], start:], coef[j]
        for i in range(len(sums)):
            term = factor * row[i]
            sums[i] += term
            sizes[i] += abs(term)


@compiled("contract")
def add_to_pairs(K: Array, coef: Array, pairs: Array, starts: Array, f: Array, start: int) -> None:
    """Add row j of K to f[pair, start:], for each pair that it supports. `coef` is in CSC form."""
    for j in range(len(K)):
        for at in range(starts[j], starts[j + 1]):
            pair, factor = np.uint64(pairs[at]), coef[at]
            for i in range(K.shape[1]):
                f[pair, np.uint64(start + i)] += factor * K[j, i]
