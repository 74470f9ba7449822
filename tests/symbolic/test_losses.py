"""Every rule of the restatement, against plain SymPy and against a solver that knows no duality."""

import time

import numpy as np
import pytest
import sympy as sp
from scipy.optimize import minimize
from sympy import Abs, Eq, Max, Min, exp, log

from softsvm_lib.symbolic import (
    OutOfReach,
    Primal,
    d,
    derivation,
    dual,
    eliminate,
    i,
    k,
    lagrangian,
    n,
    optimum,
    restated,
    same,
    total,
)
from softsvm_lib.symbolic.notation import C, b, f, half_norm, lam, soft_margin, w, x, xi, y

from .common import a, beta, s, t, tau
from .problems import DATA, SHEET, WB, M, N, P, margin, penalised, residual, spread

SIZES = {n: 8, N: 8, d: 2, P: 2, M: 3}


def in_numbers(expr, unknown):
    """Written out by SymPy alone, with the data put in."""
    for inner in sorted(expr.atoms(sp.Sum), key=sp.count_ops, reverse=True)[:1]:
        (index, low, high), rest = inner.limits[-1], inner.limits[:-1]
        body = sp.Sum(inner.function, *rest) if rest else inner.function
        terms = (body.xreplace({index: sp.S(at)}) for at in range(low, SIZES[high] + 1))
        with sp.evaluate(False):
            spelled = sp.Add(*terms)
        return in_numbers(expr.xreplace({inner: spelled}), unknown)
    known = {key: value for key, value in (DATA | SIZES).items() if key not in unknown}
    for _ in ("the labels that pick entries", "the entries"):
        entries = (e for e in expr.atoms(sp.Indexed) if e.base in known)
        expr = expr.xreplace({e: sp.S(pick(known, e)) for e in entries})
    return expr.xreplace(
        {
            key: sp.S(known[key])
            for key in known
            if key.is_Symbol and not isinstance(key, sp.IndexedBase)
        }
    )


def pick(values, entry):
    if isinstance(entry, sp.Symbol):
        return values[entry]
    return np.asarray(values[entry.base])[tuple(int(at) - 1 for at in entry.indices)]


def check_by_plain_differentiation(primal):
    """At the two optima, F is level in every variable, and as high as the dual says."""
    plain = restated(primal)
    low, multipliers = optimum(dual(primal), DATA)
    _, point = optimum(plain, DATA)
    F = in_numbers(lagrangian(primal), point | multipliers)
    unknowns = F.atoms(sp.Indexed) | {
        key for key in point | multipliers if key.is_Atom and not isinstance(key, sp.IndexedBase)
    }
    real = {entry: sp.Dummy(real=True) for entry in unknowns}
    at = {real[entry]: sp.Float(pick(point | multipliers, entry)) for entry in unknowns}
    terms = sp.Add.make_args(F.xreplace(real))
    assert float(sp.Add(*terms).xreplace(at)) == pytest.approx(low, abs=1e-5)
    for entry in unknowns:
        if getattr(entry, "base", entry) in point:
            slope = sum(term.diff(real[entry]) for term in terms if term.has(real[entry]))
            assert float(sp.S(slope).xreplace(at)) == pytest.approx(0, abs=2e-3)


@pytest.mark.slow
@pytest.mark.parametrize("name", SHEET)
def test_the_problem_sheet(name):
    primal = SHEET[name]
    start = time.process_time()
    derivation(primal)
    assert time.process_time() - start < 2
    high, point = optimum(primal, DATA)
    assert w not in point or np.abs(point[w]).max() > 1e-3  # or the data would test too little
    assert optimum(eliminate(dual(primal)), DATA)[0] == pytest.approx(high, abs=1e-6)
    assert restated(restated(primal)).constraints == restated(primal).constraints
    check_by_plain_differentiation(primal)


def random_loss(random, depth):
    """A convex function of the score, and the same in NumPy."""
    if depth == 0:
        slope, shift = random.choice([-1, -0.5, 0.5, 1]), random.choice([-1, 0, 0.5])
        if random.random() < 0.5:
            return slope * margin + shift, lambda f, y: slope * y * f + shift
        return slope * residual + shift, lambda f, y: slope * (y - f) + shift
    line, by_line = random_loss(random, 0)
    one, first = random_loss(random, depth - 1)
    two, second = random_loss(random, random.integers(depth))
    options = [
        (lambda: Abs(line), lambda *v: np.abs(by_line(*v))),
        (lambda: line**2, lambda *v: by_line(*v) ** 2),
        (lambda: line**4, lambda *v: by_line(*v) ** 4),
        (lambda: Max(0, one), lambda *v: np.maximum(0, first(*v))),
        (lambda: Max(one, two), lambda *v: np.maximum(first(*v), second(*v))),
        (lambda: -Min(1, -one), lambda *v: -np.minimum(1, -first(*v))),
        (lambda: Max(0, one) ** 2, lambda *v: np.maximum(0, first(*v)) ** 2),
        (lambda: exp(one / 4), lambda *v: np.exp(first(*v) / 4)),
        (lambda: log(2 + 3 * exp(one)), lambda *v: np.logaddexp(np.log(2), np.log(3) + first(*v))),
        (lambda: log(exp(one) + exp(two)), lambda *v: np.logaddexp(first(*v), second(*v))),
        # With no weight in front, SymPy would turn an exp of this into a power.
        (lambda: -C * log(30 - one), lambda *v: -DATA[C] * np.log(30 - first(*v))),
        (lambda: C * one + two / 2, lambda *v: DATA[C] * first(*v) + second(*v) / 2),
    ]
    build, function = options[random.integers(len(options))]
    return build(), function


@pytest.mark.slow
@pytest.mark.parametrize("seed", [*range(24), 56, 73])
def test_random_compositions_of_losses(seed):
    loss, function = random_loss(np.random.default_rng(seed), depth=1 + seed % 3)
    primal = Primal(half_norm + b**2 + total(loss, i), WB)

    def cost(z):
        with np.errstate(all="ignore"):
            losses = function(DATA[x] @ z[:2] + z[2], DATA[y])
        return np.nan_to_num(z[:2] @ z[:2] / 2 + z[2] ** 2 + losses.sum(), nan=1e300)

    best = np.zeros(3)
    for _ in range(6):  # a simplex can stall in a corner, and a fresh one moves on
        simplex = best + np.r_[np.zeros((1, 3)), 0.1 * np.eye(3)]
        options = {"xatol": 1e-9, "fatol": 1e-11, "initial_simplex": simplex}
        best = minimize(cost, best, method="Nelder-Mead", options=options).x
    for program in (primal, eliminate(dual(primal))):
        assert optimum(program, DATA)[0] == pytest.approx(cost(best), rel=1e-5, abs=1e-5)
    check_by_plain_differentiation(primal)


def test_the_hinge_is_restated_as_the_books_primal():
    plain = restated(SHEET["hinge"])
    assert plain.variables == soft_margin.variables
    assert list(plain.constraints) == list(soft_margin.constraints)
    assert same(plain, soft_margin)


def test_new_names_are_never_ones_in_use():
    crowded = Primal(
        half_norm + total(xi[i] ** 2 + sum(Max(0, at - lam[i] * f) for at in range(1, 6)), i),
        [*WB, xi[i]],
    )
    plain = restated(crowded)
    names = [str(v) for v in (*plain.variables, *plain.constraints, lam[i])]
    assert len(set(names)) == len(names) == 3 + 5 + 10 + 1


@pytest.mark.parametrize(
    "loss",
    [
        -Max(0, margin),
        Min(1, Max(0, 1 - margin)),
        (Abs(residual) - 1) ** 2,
        Abs(Abs(residual) - 1),
        Abs(residual**2 - 1),
        Max(-1, margin) ** 2,
        Max(0, 1 - residual**2),
        Max(0, b * margin),
        exp(-(residual**2)),
        log(1 + residual**2),
        log(exp(margin) - 1),
        -log(1 + exp(margin)),
        1 / (1 + exp(margin)),
        sp.sqrt(Abs(residual)),
        residual**3,
        -(residual**2),
        -f * log(f),
        f * log(1 + f),
        f * exp(f),
        Max(0, margin) * Max(0, residual),
        sp.sin(f),
        y[i] * Max(0, f),
        (1 - tau) * Max(0, f),
    ],
    ids=str,
)
def test_what_is_not_known_to_be_convex_is_refused(loss):
    with pytest.raises(OutOfReach, match="convex"):
        dual(penalised(loss))


@pytest.mark.parametrize(
    ("rule", "why"),
    [
        (spread >= s, "larger side"),
        (Eq(spread, s), "must be affine"),
        (spread <= s**2, r'Symbol\("s\^2"'),
        (s * t * y[i] <= 1, "convex"),
    ],
)
def test_a_constraint_that_is_not_convex_is_refused(rule, why):
    with pytest.raises(OutOfReach, match=why):
        dual(Primal(s + t**2 + total(a[k] ** 2, k), [s, t, a[k]], {lam[i]: rule}))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("objective", "rules", "value"),
    [
        (exp(s) + s**2 - s, {}, 1),
        (exp(s) + exp(-s), {}, 2),
        (s * log(1 / s) * -1, {}, -1 / np.e),
        ((s - 1) * log(1 - s) * -1, {}, -1 / np.e),
        (-s, {beta: exp(s) <= 2}, -np.log(2)),
        (s, {beta: log(s) >= 1}, np.e),
        (-s, {beta: s * log(s) <= 0}, -1),
        (-s, {beta: log(1 + exp(s)) <= log(2)}, 0),
        (Abs(s - 3), {beta: Abs(s) <= 1}, 2),
    ],
    ids=str,
)
def test_problems_in_one_number_that_can_be_solved_by_hand(objective, rules, value):
    primal = Primal(objective, [s], rules)
    assert optimum(primal, {})[0] == pytest.approx(value, abs=1e-6)
    assert optimum(eliminate(dual(primal)), {})[0] == pytest.approx(value, abs=1e-6)
