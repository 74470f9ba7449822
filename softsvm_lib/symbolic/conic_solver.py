"""Clarabel, with its verdicts checked: it minimises ½ zᵀPz + qᵀz while b − Az lies in cones."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from scipy.sparse import csc_array

from .refusals import Refusal

if TYPE_CHECKING:
    from clarabel import DefaultSolution

# The solver aims for the first accuracy. An answer whose own residuals and gap put its value
# further off than the second, as a share of the value or of 1, is not returned.
AIM = 1e-11
ACCEPTED = 1e-6
# A proof of infeasibility to some accuracy rules out only points smaller than its inverse.
# At the default, 1e-8, a cap of a million is enough to pass for infeasible.
PROOF = 1e-12
# How much of the way to a cone's wall one step may go. The default, 0.99, can stall on a ball.
STEP = 0.9


def minimum(
    P: csc_array, q: np.ndarray, A: csc_array, b: np.ndarray, cones: Sequence[tuple[str, int]]
) -> tuple[float, np.ndarray]:
    """The least value, and the point that reaches it. `cones` gives each cone's kind and size."""
    solution = _solved(P, q, A, b, cones)
    if "Infeasible" in str(solution.status):
        # Neither verdict depends on the scale of b, and both are safest at a scale of 1.
        unit = b / np.abs(b).max(initial=1)
        start = str(_solved(0 * P, 0 * q, A, unit, cones).status)
        if start == "PrimalInfeasible":
            raise Refusal("there is no optimum: the problem is infeasible")
        if start == "Solved" and str(_solved(P, q, A, unit, cones).status) == "DualInfeasible":
            raise Refusal("there is no optimum: the problem is unbounded")
    else:
        point, room, prices = map(np.array, (solution.x, solution.s, solution.z))
        broken = A @ point + room - b
        slope = P @ point + q + A.T @ prices
        error = room @ prices + np.abs(prices) @ np.abs(broken) + np.abs(point) @ np.abs(slope)
        if "Solved" in str(solution.status) and error <= ACCEPTED * max(1, abs(solution.obj_val)):
            return solution.obj_val, point
    raise Refusal(
        "no optimum could be confirmed: there may be none, or the values need scaling towards 1"
    )


def _solved(
    P: csc_array, q: np.ndarray, A: csc_array, b: np.ndarray, cones: Sequence[tuple[str, int]]
) -> "DefaultSolution":
    import clarabel  # nothing but this check needs it

    kinds = {
        "zero": clarabel.ZeroConeT,
        "nonnegative": clarabel.NonnegativeConeT,
        "second order": clarabel.SecondOrderConeT,
        "exponential": lambda _: clarabel.ExponentialConeT(),
    }
    settings = clarabel.DefaultSettings()
    settings.verbose = False
    settings.tol_gap_abs = settings.tol_gap_rel = settings.tol_feas = AIM
    settings.tol_infeas_rel = PROOF
    settings.max_step_fraction = STEP
    built = [kinds[kind](size) for kind, size in cones]
    return clarabel.DefaultSolver(P, q, A, b, built, settings).solve()
