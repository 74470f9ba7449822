"""Whether a matrix may stand for inner products, and its repair if only rounding says no.

The double sum in (6) is ‖w‖², so it must not be negative. But only weights that obey (3) ever
enter it, so the matrix need only be positive semidefinite on vectors that sum to zero.
"""

from decimal import ROUND_CEILING, Context, Decimal

import numpy as np
from scipy.linalg import eigvalsh, lapack

from .._core.arrays import Array, spread_out
from .._core.rounding import cholesky_rounding
from .._core.systems import from_first
from ..solution import Repair
from .loops import size_and_asymmetry

MOST_CHECKED = 2047  # rows; the check's time grows as their cube, and is 0.1 s here
SAMPLE = 512  # rows are checked first in a larger matrix; its support vectors follow
NOISE = 1e-13  # an asymmetry of this share of the largest value is float64's, and is charged
SINGLE = 1e-6  # a kernel computed in float32 can be off by this share of its largest value
COARSEST = 0.005  # rounding to two digits; coarser values, such as whole numbers, are as meant
DIGITS_SEEN = 64  # values are enough for one of them to show its last digit


def repair_for(K: Array, n: int, done: Repair) -> Repair:
    """What a matrix of n rows needs, judging by its block K and the repair already decided on."""
    m = len(K)
    size, asymmetry = size_and_asymmetry(K)
    symmetrised = done.symmetrised
    if asymmetry > NOISE * size:
        if asymmetry > 10 * SINGLE * size + 2 * _grain(K, size):
            raise ValueError(
                f"the kernel is not symmetric: K(a, b) and K(b, a) differ by {asymmetry:.3g}. "
                "If that is meant, pass their average"
            )
        K = (K + K.T) / 2
        symmetrised = True

    harmless = cholesky_rounding(m) * size
    if size == 0 or _factorises(K, done.ridge + harmless):
        return Repair(done.ridge, symmetrised)
    shortfall = -float(eigvalsh(centred(K), subset_by_index=[0, 0])[0])
    # Errors of δ in the entries move an eigenvalue by about δ√m if random, and by δm at most.
    if shortfall > SINGLE * size * m**0.5 + _grain(K, size) * m:
        raise ValueError(
            "the kernel is not positive semidefinite, even for weights that sum to zero: its "
            f"matrix on these points has the eigenvalue {-shortfall:.3g}. Choose another kernel, "
            "or use each point's kernel values as its features"
        )
    ridge = max(shortfall * n / m, done.ridge) + harmless  # for the rows unseen, as for those seen
    return Repair(float(Context(2, ROUND_CEILING).create_decimal(ridge)), symmetrised)


def needs_no_repair(K: Array) -> bool:
    """It overwrites K, since for a small matrix a copy costs as much as the check."""
    size, asymmetry = size_and_asymmetry(K)
    return asymmetry <= NOISE * size and _factorises(K, cholesky_rounding(len(K)) * size, out=K)


def harmless_asymmetry(K: Array) -> float:
    """How far a matrix that passed the check, with values like these, may be from its transpose.

    It counts as rounding error: scores are summed down the columns, and promised along the rows.
    """
    return NOISE * float(max(K.max(), -K.min()))


def centred(K: Array) -> Array:
    """The inner products of the points less their mean."""
    means = K.mean(axis=0)
    return K - means - means[:, None] + means.mean()


def _factorises(K: Array, ridge: float, out: Array | None = None) -> bool:
    G = from_first(K, np.full(len(K), ridge), out)
    _, failed = lapack.dpotrf(G.T, overwrite_a=True, clean=False)
    return not failed


def _grain(K: Array, size: float) -> float:
    """How far the values may be from the true ones, judging by how few digits they have."""
    rows = spread_out(len(K), DIGITS_SEEN)
    largest = np.unique(np.abs(K[np.ix_(rows, rows)]))[-DIGITS_SEEN:]
    with np.errstate(over="ignore"):
        kinds = (np.float16, np.float32, np.float64)
        kind = next(kind for kind in kinds if (largest.astype(kind) == largest).all())
    last_digit = min(Decimal(str(kind(value))).normalize().as_tuple().exponent for value in largest)
    decimal = 0.5 * 10.0 ** int(last_digit)
    binary = float(np.finfo(kind).eps) * size
    return max(decimal, binary) if decimal <= COARSEST * size else 0.0
