"""Where the points live: among their features, or known only by their inner products.

The finish and the certificate ask a `Space` for scores, lengths and their rounding errors, and so
are written once for both.
"""

from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple, Protocol, TypeAlias

import numpy as np

from .arrays import Array

SCALE_SAMPLE = 64  # rows are enough for the order of magnitude of their lengths
LEAST_SCALE = 1e-200  # any less, as when all points are the same, and its inverse would overflow
NO_COORDINATES = np.zeros(0)

#: A float; or for a batch of problems, whose arrays have a row for each, an array of them.
PerProblem: TypeAlias = Any
#: From what (2), (3) and the free rows' margins lack, to the step that makes it up: Δw, Δb, Δα,
#: what it adds to those rows' scores, and what it adds to Σ αᵢxᵢ − w.
System: TypeAlias = Callable[[Array, float, Array], tuple[Array, float, Array, Array, Array]]


class Iterate(NamedTuple):
    """An answer in the making, in the signed multipliers αᵢ = λᵢyᵢ."""

    alpha: Array
    w: Array  # NO_COORDINATES under a kernel
    scores: Array  # f(xᵢ) − b
    drift: Array | float = 0.0  # the rounding error of scores that are kept as running sums
    b: PerProblem = 0.0
    leeway: PerProblem = 0.0  # b may move this far either way, at no cost to the primal


class Space(Protocol):
    #: The point that w and b are measured from.
    origin: Array = NO_COORDINATES

    @cached_property
    def scale(self) -> float:
        """A typical ‖xᵢ‖². The multipliers of a hard margin are of the order of its inverse."""
        square = self._typical_square()
        return square if square > LEAST_SCALE else 1.0

    def _typical_square(self) -> float: ...

    def moved(self, start: Iterate, alpha: Array, w: Array) -> Iterate:
        """The iterate at a new α and w."""

    def combine(self, alpha: Array) -> Array:
        """The coordinates of Σ αᵢxᵢ, the right side of (2)."""

    def lengths(self, iterate: Iterate, *, twofold: bool = False) -> tuple[float, float, float]:
        """‖w‖², ‖Σ αᵢxᵢ‖², and a bound on ‖w − Σ αᵢxᵢ‖."""

    def system(self, free: Array, sigma: float) -> System:
        """The KKT conditions of these free rows, factorised."""

    def affordable(self, free: int) -> bool:
        """Whether a system of this many rows costs no more than a solve typically does."""

    def error(self, iterate: Iterate, distance: Array) -> Array:
        """A bound on each score's rounding error. It may be loose where below `distance`."""

    def twofold_scores(self, iterate: Iterate, rows: Array) -> Array:
        """These rows' scores, computed in twice the precision and then rounded."""

    def cancels(self, iterate: Iterate, share: float) -> bool:
        """Whether Σ αᵢxᵢ is zero, to this share of its terms or as nearly as can be told."""

    def carried_back(self, iterate: Iterate, room: float) -> tuple[Iterate, float]:
        """The iterate as it can be returned, and its b for the caller's origin.

        Rounding that b moves the margins, so w and b may grow by up to the share `room`.
        """
        return iterate, iterate.b
