"""Any small program, solved by SciPy's general optimiser, as a check on a derivation."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import sympy as sp
from scipy.optimize import minimize

from .duality import excess
from .numeric import evaluate, sizes
from .programs import Program
from .sums import size_of


def optimum(program: Program, values: Mapping[Any, Any]) -> tuple[float, dict[Any, Any]]:
    """The optimal value, and the variables that reach it. For a few dozen unknowns."""
    known = sizes(sp.Tuple(program.objective, *program.constraints), values)
    shapes = {
        getattr(v, "base", v): [known[size_of(index)] for index in getattr(v, "indices", ())]
        for v in program.variables
    }
    ends = np.cumsum([np.prod(shape, dtype=int) for shape in shapes.values()])

    def named(z: Any) -> dict[Any, Any]:
        return {v: part.reshape(shapes[v]) for v, part in zip(shapes, np.split(z, ends[:-1]))}

    def with_slopes(expr: sp.Expr) -> tuple[Callable[..., Any], Callable[..., Any]]:
        def value(z: Any) -> Any:
            return np.ravel(evaluate(expr, {**known, **named(z)}))

        # Central differences are exact for a quadratic, whatever the step.
        return (
            value,
            lambda z: np.array([value(z + s) - value(z - s) for s in np.eye(len(z))]).T / 2,
        )

    start, constraints = np.zeros(ends[-1]), []
    for rule in program.constraints:
        room, slopes = with_slopes(-excess(rule))
        kind = "eq" if isinstance(rule, sp.Eq) else "ineq"
        constant = slopes(start)  # the constraint is affine
        constraints.append({"type": kind, "fun": room, "jac": lambda _, A=constant: A})
    sign = 1 if program.sense == "min" else -1
    cost, gradient = with_slopes(sign * program.objective)
    result = minimize(
        lambda z: cost(z)[0], start, jac=lambda z: gradient(z)[0], constraints=constraints,
        method="SLSQP", options={"ftol": 1e-11, "maxiter": 500},
    )  # fmt: skip
    if not result.success:
        raise ValueError(
            f"no optimum was found; it may be infeasible or unbounded: {result.message}"
        )
    return sign * float(result.fun), named(result.x)
