"""The ball as books write it, in the radius."""

import numpy as np
import pytest
import sympy as sp
from scipy.optimize import minimize

from softsvm_lib.symbolic import (
    Cases,
    OutOfReach,
    Primal,
    derivation,
    dual,
    eliminate,
    i,
    k,
    lagrangian,
    optimum,
    restated,
    same,
    stationary,
    total,
)
from softsvm_lib.symbolic.notation import C, lam, u, xi

from .common import a, beta, m
from .problems import DATA, R2, X, bill, spread

R = sp.Symbol("R", real=True)
RULES = {lam[i]: spread <= R**2 + xi[i], u[i]: xi[i] >= 0}
BALL = Primal(R**2 + bill, [R, a[k], xi[i]], RULES)
HINGED = Primal(R**2 + C * total(sp.Max(0, spread - R**2), i), [R, a[k]])


def least_cost(price):
    """The best radius is 0 or reaches a point, so only the centre is searched for."""

    def cost(centre):
        reach = ((X - centre) ** 2).sum(axis=1)
        return min(square + price * np.maximum(0, reach - square).sum() for square in [0, *reach])

    options = {"xatol": 1e-10, "fatol": 1e-12}
    return minimize(cost, X.mean(axis=0), method="Nelder-Mead", options=options).fun


@pytest.mark.slow
@pytest.mark.parametrize("primal", [BALL, HINGED], ids=["slacks", "hinge"])
@pytest.mark.parametrize("price", [0.05, 0.3, 1000])  # below 1 / n, the radius is 0
def test_the_dual_holds_at_every_price(primal, price):
    for program in (primal, eliminate(dual(primal))):
        assert optimum(program, DATA | {C: price})[0] == pytest.approx(least_cost(price), rel=1e-5)


def test_the_optimum_gives_the_radius():
    _, best = optimum(BALL, DATA | {C: 1000})
    assert best[R] == pytest.approx(np.linalg.norm(X - best[a], axis=1).max())


@pytest.mark.slow
def test_a_floor_is_added_only_where_there_is_none():
    assert list(restated(BALL).constraints.values())[-1] == (R2 >= 0)
    stated = restated(Primal(BALL.objective, BALL.variables, RULES | {beta: R >= 0}))
    assert list(stated.constraints) == [lam[i], u[i], beta]
    assert same(stated, restated(BALL))
    hard = Primal(R**2, [R, a[k]], {lam[i]: spread <= R**2})
    assert dual(hard).constraints == (sp.Eq(1 - total(lam[i], i), 0), lam[i] >= 0)


@pytest.mark.slow
def test_the_later_steps_know_the_square():
    assert "A square is now a variable" in repr(derivation(BALL))
    assert Cases(BALL, {m[i]: spread}).implies(m[i] > R**2, sp.Eq(lam[i], C))
    assert Cases(BALL, {m[i]: spread - R**2}).implies(m[i] < 0, sp.Eq(lam[i], 0))
    for variable in (R, R**2):
        with pytest.raises(OutOfReach, match="now a square"):
            stationary(lagrangian(BALL), variable)


def test_a_radius_that_also_enters_as_itself_is_refused():
    with pytest.raises(OutOfReach, match="only as its square"):
        dual(Primal(R + bill, BALL.variables, RULES))


def test_a_constant_is_never_taken_for_the_square():
    with pytest.raises(OutOfReach, match="larger side"):
        dual(Primal(R**2 + R2 * bill, BALL.variables, RULES))
