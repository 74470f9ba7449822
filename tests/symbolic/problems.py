"""A problem sheet: primals typed as textbooks state them, each with data to check it on."""

import numpy as np
import sympy as sp
from sympy import Abs, Eq, KroneckerDelta, Max, Sum, exp, log

from softsvm_lib.symbolic import Primal, h, i, j, k, n, total
from softsvm_lib.symbolic.notation import C, b, f, half_norm, lam, u, w, x, xi, y

from .common import L, a, beta, eps, m, mu, nu, rho, tau, z

M, N, P = sp.symbols("M N P", integer=True, positive=True)
c = sp.Idx("c", (1, M))
row = sp.Idx("n", (1, N))
column = sp.Idx("j", (1, P))
R2 = sp.Symbol("R^2", real=True)
W, g, T, xi_, lam_, u_ = sp.symbols("w g t xi^* lambda^* u^*", cls=sp.IndexedBase, real=True)
prior = sp.IndexedBase("q", positive=True)

WB = [w[k], b]
margin = y[i] * f
residual = y[i] - f
hinge = Max(0, 1 - margin)
one_norm = total(Abs(w[k]), k)
slack = {lam[i]: margin >= 1 - xi[i], u[i]: xi[i] >= 0}
bill = C * total(xi[i], i)
norms = total(W[c, k] ** 2, c, k) / 2
score = total(W[c, k] * x[i, k], k)
own_score = total(W[g[i], k] * x[i, k], k)
miss = 1 - KroneckerDelta(g[i], c)
spread = total((x[i, k] - a[k]) ** 2, k)


def penalised(loss):
    return Primal(half_norm + C * total(loss, i), WB)


def tube(width):
    below = {lam[i]: y[i] - f <= width + xi[i], u[i]: xi[i] >= 0}
    return below | {lam_[i]: f - y[i] <= width + xi_[i], u_[i]: xi_[i] >= 0}


SHEET = {
    "hinge": penalised(hinge),
    "squared hinge": penalised(hinge**2),
    "pinball": penalised(Max(tau * residual, (tau - 1) * residual)),
    "pinball, in numbers": penalised(Max(0.3 * residual, -0.7 * residual)),
    "pinball, in halves": penalised(0.3 * Max(0, residual) - 0.7 * sp.Min(0, residual)),
    "least deviations": penalised(Abs(residual)),
    "insensitive": penalised(Max(0, Abs(residual) - eps)),
    "insensitive, squared": penalised(Max(0, Abs(residual) - eps) ** 2),
    "ridge": penalised(residual**2 / 2),
    "logistic": penalised(log(1 + exp(-margin))),
    "logistic, as a likelihood": penalised(-log(1 / (1 + exp(-margin)))),
    "exponential": penalised(exp(-margin)),
    "Poisson": penalised(exp(f) - prior[i] * f),
    "barrier": penalised(-log(2 + margin)),
    "lasso": Primal(total(residual**2, i) / 2 + C * one_norm, WB),
    "elastic net": Primal(total(residual**2, i) / 2 + C * one_norm + nu * half_norm, WB),
    "1-norm SVM": Primal(one_norm + C * total(hinge, i), WB),
    "1-norm, split by hand": Primal(
        total(z[k], k) + bill,
        [*WB, xi[i], z[k]],
        slack | {mu[k]: w[k] <= z[k], m[k]: -z[k] <= w[k]},
    ),
    "lasso, as a budget": Primal(total(residual**2, i), WB, {beta: one_norm <= nu}),
    "maximum entropy": Primal(
        total(z[i] * log(z[i]), i),
        [z[i]],
        {beta: Eq(total(z[i], i), 1), lam[k]: Eq(total(z[i] * x[i, k], i), m[k]), u[i]: z[i] >= 0},
    ),
    "relative entropy": Primal(
        total(z[i] * log(z[i] / prior[i]), i), [z[i]], {beta: Eq(total(z[i], i), 1)}
    ),
    "a ball of relative entropy": Primal(
        total(z[i] * y[i] * prior[i], i),
        [z[i]],
        {beta: total(z[i] * log(n * z[i]), i) <= eps, rho: Eq(total(z[i], i), 1)},
    ),
    "a loss for each rival class": Primal(half_norm + total(miss * exp(-margin), i, c), WB),
    "logistic, in reverse": Primal(
        total(total(a[i] * y[i] * x[i, k], i) ** 2, k) / 2
        + total(a[i] * log(a[i] / C) + (C - a[i]) * log(1 - a[i] / C), i),
        [a[i]],
        {b: Eq(total(a[i] * y[i], i), 0)},
    ),
    "ball": Primal(R2 + bill, [R2, a[k], xi[i]], {lam[i]: spread <= R2 + xi[i], u[i]: xi[i] >= 0}),
    "ball, with its hinge": Primal(R2 + C * total(Max(0, spread - R2), i), [R2, a[k]]),
    "a ball around w": Primal(total(hinge, i), WB, {beta: total(w[k] ** 2, k) <= nu}),
    "Crammer and Singer": Primal(
        norms + bill, [W[c, k], xi[i]], {lam[i, c]: own_score - score >= miss - xi[i]}
    ),
    "Weston and Watkins": Primal(
        norms + C * total(miss * Max(0, 1 + score - own_score), i, c), [W[c, k]]
    ),
    "softmax": Primal(norms + C * total(log(total(exp(score), c)) - own_score, i), [W[c, k]]),
    "Bishop": Primal(
        Sum(w[column] ** 2, column) / 2 + C * Sum(xi[row], row),
        [w[column], b, xi[row]],
        {
            a[row]: T[row] * (Sum(w[column] * x[row, column], column) + b) >= 1 - xi[row],
            mu[row]: xi[row] >= 0,
        },
    ),
    "j for features": Primal(
        total(w[column] ** 2, column) / 2
        + C * total(Max(0, 1 - y[i] * (total(w[column] * x[i, column], column) + b)), i),
        [w[column], b],
    ),
    "ε-SVR": Primal(half_norm + C * total(xi[i] + xi_[i], i), [*WB, xi[i], xi_[i]], tube(eps)),
    "ν-SVR": Primal(
        half_norm + C * (nu * rho + total(xi[i] + xi_[i], i) / n),
        [*WB, xi[i], xi_[i], rho],
        tube(rho) | {beta: rho >= 0},
    ),
    "ν-SVM": Primal(
        half_norm - nu * rho + total(xi[i], i) / n,
        [*WB, xi[i], rho],
        {lam[i]: margin >= rho - xi[i], u[i]: xi[i] >= 0, beta: rho >= 0},
    ),
    "ranking": Primal(
        half_norm + C * total(xi[i, j], i, j),
        [w[k], xi[i, j]],
        {
            lam[i, j]: total(w[k] * (x[i, k] - x[j, k]), k) >= y[i] - y[j] - xi[i, j],
            u[i, j]: xi[i, j] >= 0,
        },
    ),
    "a full matrix, factored": Primal(
        total(total(L[k, h] * w[k], k) ** 2, h) / 2 + bill, [*WB, xi[i]], slack
    ),
}

_random = np.random.default_rng(0)
LABELS = np.array([1, -1, 1, -1, 1, -1, 1, 1])
X = _random.normal(size=(8, 2)) + [0.3, 0.8] * LABELS[:, None]
DATA = {
    x: X,
    y: LABELS,
    T: LABELS,
    g: [1, 2, 3, 1, 2, 3, 1, 2],
    M: 3,
    m: X.mean(axis=0) + 0.1,
    prior: _random.uniform(0.5, 2, 8),
    L: [[2, 0], [1, 1]],
    C: 1.3,
    eps: 0.2,
    nu: 0.7,
    tau: 0.3,
}
