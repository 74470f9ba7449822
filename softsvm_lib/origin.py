"""Data far from the origin: solve near it, where float64 has its digits, and carry b back."""

from fractions import Fraction

import numpy as np
from scipy import sparse

from .inputs import Array, Matrix


def far_from_origin(X: Matrix, rows: Array) -> Array:
    """A typical value for each column whose offset would swamp its spread; zero for the rest."""
    sample = X[rows[:: len(rows) // 12 + 1]]
    shift, columns = np.zeros(X.shape[1]), np.arange(X.shape[1])
    if not isinstance(X, np.ndarray):
        columns = np.unique(sample.indices)
        sample = sample[:, columns].toarray()
    # Most of a far column is alike, so some neighbours are. That spares sorting the others.
    alike = (100 * np.abs(sample[1:] - sample[:-1]) < np.abs(sample[1:])).any(axis=0)
    columns, sample = columns[alike], np.sort(sample[:, alike], axis=0)
    stray = len(sample) // 6  # a few values elsewhere, such as 0 for "unknown", change nothing
    low, high = sample[stray], sample[-1 - stray]
    far = np.abs(low) > 100 * (high - low)
    # A column that is mostly one small value, such as a flag, is not worth a copy of X.
    shift[columns] = low * (far & ((high > low) | (np.abs(low) > 100)))
    return shift


def shifted(X: Matrix, origin: Array) -> Matrix:
    if not origin.any():
        return X
    if isinstance(X, np.ndarray):
        return X - origin
    # A column that is far from zero is full already, so X is no less sparse for this.
    return X - sparse.csr_array(np.ones((X.shape[0], 1))) @ sparse.csr_array(origin[None])


def unshifted(
    w: Array, b: float, origin: Array, reach: Array, no_slack: bool
) -> tuple[Array, float, float]:
    """w and b for the caller's origin, and the b in the shifted one that equals it exactly.

    Far from the origin b is large, and rounding it would move the boundary. Among the floats
    next to one entry of w, which are nearly as good, one leaves almost nothing to round.
    """
    offsets, moved = np.abs(origin * w), np.flatnonzero(origin)
    # What is left must not push a point inside a hard margin, so the margin gets room for it.
    stretch = 1 + no_slack * min(4 * np.spacing(offsets.sum()), 3e-9)
    w, exact_b, j = w * stretch, Fraction(b * stretch), offsets.argmax()

    def offset() -> Fraction:
        return sum((Fraction(origin[k]) * Fraction(w[k]) for k in moved), Fraction(0))

    wanted = exact_b - offset()
    grain = np.spacing(abs(float(wanted)))
    nudges = np.spacing(w[j]) * np.arange(min(1 + int(grain * 1e13), 2**16))
    errors = (float(wanted - Fraction(float(wanted))) - origin[j] * nudges) / grain
    harm = grain * np.abs(errors - errors.round()) + reach[j] * np.abs(nudges)
    w[j] += nudges[harm.argmin()]
    rounded = float(exact_b - offset())
    return w, rounded, float(Fraction(rounded) + offset())
