"""Exact linear algebra in whole numbers, with a limit on the work that it may take.

Fractions spend most of their time on common divisors, so each array shares one denominator. The
numbers still grow to thousands of digits, and a product costs about as much as the product of
their lengths. Work is counted in that way, and not by a clock, so every machine refuses alike.
"""

from copy import copy
from fractions import Fraction
from math import comb, lcm

import numpy as np

from .._core.arrays import Array

MOST_WORK = 4e12  # pairs of bits multiplied. Python takes one to one and a half seconds for 10¹².
OVERHEAD = 250  # bits: a product of short numbers takes as long as if they were this much longer


def over_one_denominator(fractions: Array) -> tuple[Array, int]:
    """Whole numbers, and what to divide them all by."""
    denominator = lcm(*{value.denominator for value in fractions.flat})
    whole = [value.numerator * (denominator // value.denominator) for value in fractions.flat]
    return np.array(whole, dtype=object).reshape(fractions.shape), denominator


class WholeKernel:
    """K(a, b) = (γ aᵀb + coef0)^degree on the rows of X, as `unit` times whole numbers."""

    def __init__(self, X: Array, degree: int, gamma: Fraction, coef0: Fraction) -> None:
        self.work = 0.0
        self.degree = degree
        self.X, self.denominator = over_one_denominator(X)
        terms = np.array([gamma / self.denominator**2, coef0])
        (self.gamma, self.coef0), denominator = over_one_denominator(terms)
        self.x_bits = _bits(self.X)
        largest = self.gamma * X.shape[1] * 4**self.x_bits + abs(self.coef0)
        self.bits = degree * largest.bit_length()  # at most, in an entry
        self.most_rank = comb(X.shape[1] + degree, degree)  # the number of monomials
        self.spend(1, self.bits, self.bits)  # a huge degree is refused before it is used
        self.unit = Fraction(1, denominator**degree)
        self._columns: dict[int, Array] = {}

    def spend(self, products: float, bits: float, other_bits: float) -> None:
        """Count some work, and refuse to pass the limit."""
        self.work += products * (bits + OVERHEAD) * (other_bits + OVERHEAD)
        if self.work > MOST_WORK:
            raise ValueError(
                "exact() would take too long on fractions of this length; round X to fewer "
                "decimals, use fewer rows or features, or solve with the default tol"
            )

    def column(self, j: int) -> Array:
        if j not in self._columns:
            self.spend(self.X.size, self.x_bits, self.x_bits)
            self.spend(len(self.X), self.bits, self.bits)
            self._columns[j] = (self.gamma * (self.X @ self.X[j]) + self.coef0) ** self.degree
        return self._columns[j]

    def times(self, alpha: Array) -> tuple[Array, int]:
        """The product with fractions that sum to zero: whole numbers, and their denominator."""
        whole, denominator = over_one_denominator(alpha)
        support = np.flatnonzero(whole)
        if self.degree == 1:  # by way of w, which needs no columns
            self.spend(2 * self.X.size, self.x_bits, _bits(whole))
            return self.gamma * (self.X @ (whole[support] @ self.X[support])), denominator
        # Most multipliers are short, so those alike are added up before they are made long.
        sums: dict[int, Array] = {}
        for j, value in zip(support.tolist(), alpha[support]):
            self.spend(len(alpha), self.bits, value.numerator.bit_length())
            term = value.numerator * self.column(j)
            sums[value.denominator] = sums.get(value.denominator, 0) + term
        total = np.zeros(len(alpha), dtype=object)
        for own, scores in sums.items():
            self.spend(len(alpha), _bits(scores), (denominator // own).bit_length())
            total += scores * (denominator // own)
        return total, denominator


class Basis:
    """Affinely independent rows, and the triangular factor of the Gram matrix of their edges.

    The edges run from the first row to the others, which removes b and (3). The elimination is
    Bareiss's: each step is divided by the pivot before it, which always goes exactly.
    """

    def __init__(self, kernel: WholeKernel) -> None:
        self.kernel = kernel
        self.rows: list[int] = []
        self._factor = np.zeros((len(kernel.X),) * 2, dtype=object)
        self._pivots = [1]

    def foresee(self, rows: int) -> None:
        """Refuse at once if merely taking in this many rows would pass the limit."""
        trial = copy(self.kernel)  # so that the work is not counted twice
        for count in range(min(rows, trial.most_rank)):
            _spend_on_elimination(trial, count, count * trial.bits, 0)

    def add(self, i: int) -> bool:
        """Take in row i, unless it lies in the affine span of the others."""
        if self.rows:
            products = self._edge_products(i, [*self.rows[1:], i])
            line = self._eliminate(products[:-1])
            pivot = products[-1]
            for k, entry in enumerate(line):
                pivot = (self._pivots[k + 1] * pivot - entry**2) // self._pivots[k]
            if pivot == 0:
                return False
            self._factor[len(line), : len(line)] = line
            self._pivots.append(pivot)
        self.rows.append(i)
        return True

    def keep(self, wanted: Array) -> None:
        """Drop the rows that are not wanted. Those after the first such row are taken in anew."""
        rows = self.rows
        count = next((k for k, i in enumerate(rows) if not wanted[i]), len(rows))
        self.rows = rows[:count]
        self._pivots = self._pivots[: max(count, 1)]
        for i in rows[count:]:
            if wanted[i]:
                self.add(i)

    def solve(self, values: Array) -> Array:
        """Fractions on the rows that sum to zero, and whose scores are `values` plus a constant."""
        line = self._eliminate(values[1:] - values[0])
        count, determinant = len(line), self._pivots[-1]
        self.kernel.spend(count**2, determinant.bit_length(), _bits(line))
        for k in reversed(range(count)):
            known = self._factor[k + 1 : count, k] @ line[k + 1 :]
            line[k] = (determinant * line[k] - known) // self._pivots[k + 1]
        return np.array([-line.sum(), *line], dtype=object) * Fraction(1, determinant)

    def trade(self, i: int) -> Array:
        """For a row in the span: a move of the rows, and of row i by 1, that changes no score."""
        move = -self.solve(self._edge_products(i, self.rows))
        move[0] -= 1
        return np.array([*move, Fraction(1)])

    def _edge_products(self, i: int, rows: list[int]) -> Array:
        """The inner products of the edge to row i with the edges to these rows."""
        first = self.rows[0]
        scores = self.kernel.column(i) - self.kernel.column(first)
        return scores[rows] - scores[first]

    def _eliminate(self, line: Array) -> Array:
        """A new column of the Gram matrix, or a right-hand side, after forward elimination."""
        count = len(line)
        _spend_on_elimination(self.kernel, count, self._pivots[-1].bit_length(), _bits(line))
        for k in range(count - 1):
            rest = self._pivots[k + 1] * line[k + 1 :] - self._factor[k + 1 : count, k] * line[k]
            line[k + 1 :] = rest // self._pivots[k]
        return line


def _spend_on_elimination(kernel: WholeKernel, count: int, pivot_bits: int, line_bits: int) -> None:
    # Each of count² / 2 updates is two products and a division, which costs as much as both.
    # Most of them come early, when the pivots have about 0.4 of their final length.
    typical = 0.4 * pivot_bits
    kernel.spend(2 * count**2, typical, typical + line_bits)


def _bits(values: Array) -> int:
    return int(np.abs(values).max(initial=0)).bit_length()
