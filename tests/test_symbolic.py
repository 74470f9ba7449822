import numpy as np
import pytest
import sympy as sp
from hypothesis import given
from hypothesis import strategies as st
from sympy import Eq, Sum

from softsvm_lib import solve
from softsvm_lib.symbolic import (
    Cases,
    OutOfReach,
    Primal,
    d,
    derivative,
    dual,
    eliminate,
    evaluate,
    i,
    j,
    k,
    lagrangian,
    n,
    normal,
    same,
    show,
    stationary,
    substitute,
    total,
    violation,
)
from softsvm_lib.symbolic.notation import C, b, f, half_norm, lam, soft_margin, u, w, x, xi, y

from .oracle import blobs

F, FIVE = lagrangian(soft_margin), dual(soft_margin)
SIX = eliminate(FIVE, u[i]).negated()
QUADRATIC = Sum(lam[i] * lam[j] * y[i] * y[j] * x[i, k] * x[j, k], (i, 1, n), (j, 1, n), (k, 1, d))
m = sp.IndexedBase("m", real=True)


def written_out(expr):
    """At n = 3 and d = 2, by SymPy alone."""
    return sp.expand(sp.sympify(expr).subs({n: 3, d: 2}).doit())


LEAVES = st.sampled_from([b, C, lam[i], lam[j], y[i], w[k], x[i, k], x[j, k], sp.S(2)])
EXPRESSIONS = st.recursive(
    LEAVES,
    lambda inner: st.one_of(
        st.builds(sp.Add, inner, inner),
        st.builds(sp.Mul, inner, inner),
        st.builds(total, inner, st.sampled_from([i, j, k])),
    ),
    max_leaves=5,
).map(
    lambda e: (
        total(e, *sorted(e.free_symbols & {i, j, k}, key=str)) if e.free_symbols & {i, j, k} else e
    )
)


@given(EXPRESSIONS)
def test_algebra_matches_plain_sympy_at_concrete_sizes(expr):
    plain = written_out(expr)
    assert written_out(normal(expr)) == plain and normal(normal(expr)) == normal(expr)
    for variable, entry in ((lam[i], lam[2]), (w[k], w[2]), (b, b)):
        slope = derivative(expr, variable).subs({i: 2, k: 2})
        assert written_out(slope) == sp.expand(plain.diff(entry))
    value = total(lam[i] * x[i, k], i)
    by_hand = plain.subs({w[a]: written_out(value.subs(k, a)) for a in (1, 2)})
    assert written_out(substitute(expr, w[k], value)) == sp.expand(by_hand)


def test_equations_2_to_6_are_the_articles():
    two, three, four = (stationary(F, v) for v in (w[k], b, xi[i]))
    assert two == Eq(w[k], Sum(lam[i] * y[i] * x[i, k], (i, 1, n)))
    assert three == Eq(Sum(lam[i] * y[i], (i, 1, n)), 0)
    assert four == Eq(C - lam[i] - u[i], 0)
    assert (FIVE.sense, SIX.sense) == ("max", "min")
    assert written_out(FIVE.objective) == written_out(Sum(lam[i], (i, 1, n)) - QUADRATIC / 2)
    assert written_out(SIX.objective) == -written_out(FIVE.objective)
    assert set(FIVE.constraints) == {three, four, lam[i] >= 0, u[i] >= 0}
    assert set(SIX.constraints) == {three, lam[i] >= 0, lam[i] <= C}


def test_the_sign_comes_from_the_inequality_however_it_is_written():
    turned = {lam[i]: 1 - xi[i] <= y[i] * f, u[i]: -xi[i] <= 0}
    assert same(lagrangian(Primal(soft_margin.objective, soft_margin.variables, turned)), F)


def test_an_equality_gets_a_multiplier_of_either_sign():
    nearest = dual(Primal(half_norm, [w[k]], {b: Eq(total(w[k], k), 1)}))
    assert nearest.constraints == () and same(nearest.objective, b - d * b**2 / 2)


def test_variables_may_be_coupled():
    s, t = sp.symbols("s t", real=True)
    coupled = dual(Primal(s**2 + s * t + t**2, [s, t], {b: s + t >= 2}))
    assert sp.expand(coupled.objective) == 2 * b - b**2 / 3


def test_the_derived_problems_meet_at_the_solvers_answer():
    X, labels = blobs(60, 3)
    s = solve(X, labels, 0.7)
    values = {x: X, y: labels, lam: s.lam, w: s.w, b: s.b, xi: s.slack, C: 0.7}
    assert violation(SIX, values) < 1e-12 and violation(soft_margin.program, values) < 1e-9
    primal = evaluate(soft_margin.objective, values)
    assert primal == pytest.approx(-evaluate(SIX.objective, values), abs=1e-9)
    assert evaluate(stationary(F, w[k]).rhs, values) == pytest.approx(s.w)
    assert violation(SIX, values | {C: 0.63}) == pytest.approx(0.07)
    assert evaluate(total(xi[i] ** 2 / y[i], i), values) == pytest.approx(
        np.sum(s.slack**2 * labels)
    )


def test_the_six_cases_and_their_converses():
    cases = Cases(soft_margin, {m[i]: y[i] * f})
    assert repr(cases.split(lam[i], xi[i])).replace("[i]", "").splitlines() == [
        "lambda = 0 | u = C | xi = 0 | m >= 1",
        "0 < lambda < C | 0 < u < C | xi = 0 | m = 1",
        "lambda = C | u = 0 | xi = 0 | m = 1",
        "lambda = C | u = 0 | 0 < xi < 1 | 0 < m < 1",
        "lambda = C | u = 0 | xi = 1 | m = 0",
        "lambda = C | u = 0 | xi > 1 | m < 0",
    ]
    assert cases.implies(m[i] > 1, Eq(lam[i], 0)) and cases.implies(m[i] < 1, Eq(lam[i], C))
    assert not cases.implies(Eq(m[i], 1), lam[i] > 0)
    assert repr(cases.given(xi[i] > 0, lam[i] < C)) == "impossible"
    with pytest.raises(OutOfReach, match="with a mark"):
        cases.given(m[i] > 2)


def test_formulas_are_set_as_in_a_textbook():
    assert show(SIX.objective).latex == (
        r"\frac{1}{2} \sum_{i=1}^{n} \sum_{j=1}^{n} \lambda_{i} \lambda_{j} y_{i} y_{j} "
        r"x_{i}^{\top} x_{j} - \sum_{i=1}^{n} \lambda_{i}"
    )
    assert r"0 \leq \lambda_{i} \leq C" in show(SIX).latex
    assert show(half_norm).latex == r"\frac{1}{2} \lVert w \rVert^{2}"
    assert r"\left(\sum" in show(total(lam[i], i) * total(y[i], i)).latex
    assert r"\left(\sum" in show(total(lam[i], i) ** 2).latex


@pytest.mark.parametrize(
    ("objective", "constraints", "why"),
    [
        (total(w[k] ** 4, k), {}, "at most quadratic"),
        (total(abs(w[k]), k), {}, "at most quadratic"),
        (sp.sqrt(half_norm), {}, "only be added and multiplied"),
        (-half_norm, {}, "not known to be positive"),
        (total(w[k], k) ** 2, {}, "product of two different entries"),
        (half_norm + b, {}, "unbounded"),
        (half_norm + b * total(w[k], k), {}, "not known to be positive"),
        (w[k] ** 2, {}, "sum over it"),
        (Sum(w[k] ** 2, (k, 2, d)), {}, "whole range"),
        (half_norm, {lam[i]: f**2 <= 1}, "affine"),
        (half_norm, {lam[i]: y[i] * f > 1}, "must be a >="),
        (half_norm, {lam[i]: True}, "must be a >="),
        (half_norm, {sp.Symbol("a"): y[i] * f >= 1}, "same indices"),
        (half_norm, {y[i]: y[i] * f >= 1}, "a name that nothing else has"),
    ],
)
def test_a_problem_out_of_reach_says_why(objective, constraints, why):
    with pytest.raises(OutOfReach, match=why):
        dual(Primal(objective, [w[k], b], constraints))


def test_a_multiplier_in_the_objective_cannot_be_eliminated():
    with pytest.raises(OutOfReach, match="absent from the objective"):
        eliminate(FIVE, lam[i])
