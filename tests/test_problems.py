"""The answers to book/problems.md. Points given in a table are read from the page itself."""

import re
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
import sympy as sp
from pytest import approx
from scipy.linalg import null_space
from scipy.optimize import linprog, minimize

from softsvm_lib import RBF, SoftMarginSVC, solve, solve_path
from softsvm_lib import symbolic as sym
from softsvm_lib.datasets import clouds, fifteen_points, rings
from softsvm_lib.symbolic import i, j, k, total
from softsvm_lib.symbolic import notation as book

PAGE = (Path(__file__).parents[1] / "book/problems.md").read_text("utf-8")
PROBLEMS = dict(re.findall(r"### Problem (\d+)\.(.*?)(?=\n##|\Z)", PAGE, re.S))


def says(number, *phrases):
    """Ties the numbers in a test to those that the page sets."""
    for phrase in phrases:
        assert phrase in PROBLEMS[str(number)]


def table_row(number, name):
    (line,) = (s for s in PROBLEMS[str(number)].splitlines() if s.startswith(f"| {name} |"))
    cells = line.replace("−", "-").split("|")[2:-1]
    return np.array([[float(Fraction(v)) for v in cell.strip(" $()").split(",")] for cell in cells])


def points(number):
    return table_row(number, "$x$"), table_row(number, "$y$").ravel()


def slack(X, y, w, b):
    return np.maximum(0, 1 - y * (X @ w + b))


def cost(X, y, C, w, b):
    return w @ w / 2 + C * slack(X, y, w, b).sum()


def floor(X, y, lam):
    w = (lam * y) @ X
    return lam.sum() - w @ w / 2


def least_total_slack(X, y):
    n, d = X.shape
    rows = -np.c_[y[:, None] * X, y, np.eye(n)]
    bounds = [(None, None)] * (d + 1) + [(0, None)] * n
    return linprog(np.r_[np.zeros(d + 1), np.ones(n)], rows, -np.ones(n), bounds=bounds).fun


def smo_step(K, y, C, alpha, pair=None):
    """Moves α in place. Returns the pair, the slope, the curvature and the length."""
    lo = np.minimum(C * y, 0)
    hi = np.maximum(C * y, 0)
    e = y - K @ alpha
    highest = np.where(alpha < hi, e, -np.inf).argmax()
    lowest = np.where(alpha > lo, e, np.inf).argmin()
    p, q = pair or (highest, lowest)
    slope = e[p] - e[q]
    curvature = K[p, p] + K[q, q] - 2 * K[p, q]
    t = min(slope / curvature, hi[p] - alpha[p], alpha[q] - lo[q])
    alpha[p] += t
    alpha[q] -= t
    return (p, q), slope, curvature, t


def test_each_problem_has_a_test():
    tested = {match[1] for name in globals() if (match := re.match(r"test_(\d+)_", name))}
    assert tested == set(PROBLEMS)


@pytest.mark.parametrize(
    ("factor", "functional", "slacks", "width", "objective"),
    [
        (1, [4, 1, 0, 3, -3], [0, 0, 1, 0, 4], 0.4, 22.5),
        (0.5, [2, 0.5, 0, 1.5, -1.5], [0, 0.5, 1, 0, 2.5], 0.8, 11.125),
    ],
)
def test_1_halving_keeps_only_the_geometric_margins(factor, functional, slacks, width, objective):
    says(1, "$w = (3, 4)$, $b = -10$ and $C = 2$")
    X, y = points(1)
    w = factor * np.array([3, 4])
    b = factor * -10
    assert y * (X @ w + b) == approx(functional)
    assert functional / np.linalg.norm(w) == approx([0.8, 0.2, 0, 0.6, -0.6])
    assert slack(X, y, w, b) == approx(slacks)
    assert 2 / np.linalg.norm(w) == approx(width)
    assert cost(X, y, 2, w, b) == approx(objective)


def test_2_the_classes_share_a_point_and_the_least_slack_is_3():
    X, y = points(2)
    thirds = np.array([2, 1]) / 3
    assert thirds @ X[y > 0] == approx([2, 1])
    assert thirds @ X[y < 0] == approx([2, 1])
    assert least_total_slack(X, y) == approx(3)
    # One such band has points 1, 2 and 3 on their margins.
    assert slack(X, y, np.array([0.4, 0.2]), -2) == approx([3, 0, 0, 0])


@pytest.mark.parametrize("C", ["1/10", "1/3", "2/5", "1/2", "3"])
def test_3_b_is_unique_from_one_half_on(C):
    C = Fraction(C)
    answer = solve(*points(3), C=float(C)).exact()
    pull = min(C, Fraction(1, 2))
    assert answer.unique and answer.lam == (pull, pull, 0)
    assert answer.w == (2 * pull,)
    assert answer.b_interval == (max(-1, 1 - 6 * pull), 1 - 4 * pull)


def test_4_only_devi_is_right():
    says(4, r"$C = \frac12$")
    X, y = points(4)
    claims = np.array(
        [table_row(4, name).ravel() for name in ("first", "second", "third", "fourth")]
    )
    assert list(claims.max(axis=1) > 0.5) == [True, False, False, False]
    assert list(claims @ y != 0) == [False, True, False, False]
    assert [floor(X, y, lam) for lam in claims[2:]] == [0.5, 0.75]
    assert cost(X, y, 0.5, np.array([0.5, 0.5]), 0) == 0.75
    cases = ["on boundary", "free on margin", "free on margin", "safe"]
    assert list(solve(X, y, C=0.5).cases) == cases


@pytest.mark.parametrize("C", [0.01, 1, 100])
def test_5_w_is_zero_just_when_the_green_point_is_between_the_blue(C):
    says(5, "$x = -1$ and $x = 2$")
    for a in (-3, -1.01, -1, 0.5, 2, 2.01, 5):
        answer = solve([[-1], [2], [a]], [1, 1, -1], C=C).exact()
        assert (answer.w == (0,)) == (-1 <= a <= 2)


def test_6_the_band_is_one_half_wide():
    for C in (0.01, 1, 30):
        s = solve(*clouds(), C=C)
        assert s.w @ s.w == approx(s.lam.sum() - C * s.slack.sum())
    says(6, "add up to 16")
    hard = solve([[0], [0.5]], [-1, 1], C=np.inf)
    assert hard.lam.sum() == approx(16)
    assert hard.width == approx(0.5)


@pytest.mark.parametrize(
    ("C", "second", "top"), [(1, ((2, 0), 2, 4, 0.5), 1), (0.5, ((2, 1), 2, 8, 0.25), 0.75)]
)
def test_7_two_steps_reach_the_top(C, second, top):
    says(7, "problem 4", "$p = 1$ and $q = 0$")
    X, y = points(4)
    alpha = np.zeros(4)
    assert smo_step(X @ X.T, y, C, alpha, (1, 0)) == ((1, 0), 2, 4, 0.5)
    assert floor(X, y, alpha * y) == 0.5
    assert smo_step(X @ X.T, y, C, alpha) == second
    assert floor(X, y, alpha * y) == top == solve(X, y, C=C).exact().primal


@pytest.mark.parametrize(
    ("tex", "kernel", "definite", "conditionally"),
    [
        ("1. $(1 + xz)^3$", lambda x, z: (1 + x * z) ** 3, True, True),
        ("2. $xz - 1$", lambda x, z: x * z - 1, False, True),
        ("3. $(x - z)^2$", lambda x, z: (x - z) ** 2, False, False),
        (r"4. $\cos(x - z)$", lambda x, z: np.cos(x - z), True, True),
    ],
)
def test_8_which_are_kernels(tex, kernel, definite, conditionally):
    says(8, tex)
    x = np.linspace(-3, 3, 25)
    K = kernel(x[:, None], x)
    balanced = null_space(np.ones((1, len(x))))
    assert (np.linalg.eigvalsh(K).min() > -1e-9) == definite
    assert (np.linalg.eigvalsh(balanced.T @ K @ balanced).min() > -1e-9) == conditionally


def test_9_w_is_within_a_thousandth():
    X, y = clouds()
    best = solve(X, y, C=0.01)
    shares = []
    for change in np.random.RandomState(0).normal(scale=0.1, size=(200, 3)):
        gap = cost(X, y, 0.01, best.w + change[:2], best.b + change[2]) - best.dual
        shares.append(change[:2] @ change[:2] / (2 * gap))
    assert 0.5 < max(shares) <= 1  # the bound holds, and its 2 cannot be a 1
    says(9, "$P = 50$", "$10^{-8}$")
    assert np.sqrt(2 * 50 * 1e-8) == approx(0.001)


def hard_dual_objective():
    lam, x, y = book.lam, book.x, book.y
    pairs = total(lam[i] * lam[j] * y[i] * y[j] * x[i, k] * x[j, k], i, j, k)
    return total(lam[i], i) - pairs / 2


def dual_with(objective, *rules):
    balance = sp.Eq(total(book.lam[i] * book.y[i], i), 0)
    return sym.Program("max", objective, [book.lam[i]], [balance, book.lam[i] >= 0, *rules])


def test_10_the_old_normal_shifts_w_and_the_linear_term():
    says(10, r"by $\frac12 \lVert w - v \rVert^2$")
    lam, w, x, y = book.lam, book.w, book.x, book.y
    v = sp.IndexedBase("v", real=True)
    objective = total((w[k] - v[k]) ** 2, k) / 2 + book.C * total(book.xi[i], i)
    primal = sym.Primal(objective, book.soft_margin.variables, book.soft_margin.constraints)
    two = sym.stationary(sym.lagrangian(primal), w[k])
    assert sym.same(two.rhs, v[k] + total(lam[i] * y[i] * x[i, k], i))
    shifted = hard_dual_objective() - total(lam[i] * y[i] * v[k] * x[i, k], i, k)
    assert sym.same(sym.eliminate(sym.dual(primal)), dual_with(shifted, lam[i] <= book.C))

    # λ = 0 is a floor of 0. That is the optimum just when v, with some b, needs no slack.
    data = {x: [[0], [2]], y: [-1, 1], book.C: 1}
    for normal, suffices in [(0.9, False), (1, True), (3, True), (-3, False)]:
        least, _ = sym.optimum(primal, data | {v: [normal]})
        assert (least < 1e-6) == suffices


def test_11_the_cap_becomes_a_budget():
    says(11, r"\rVert^2 + C \xi$", r"$\xi \geq 0$ and $y_i f(x_i) \geq 1 - \xi$")
    shared = sp.Symbol("xi", real=True)
    rules = {book.lam[i]: book.y[i] * book.f >= 1 - shared, sp.Symbol("u", real=True): shared >= 0}
    primal = sym.Primal(book.half_norm + book.C * shared, [book.w[k], book.b, shared], rules)
    budget = total(book.lam[i], i) <= book.C
    assert sym.same(sym.eliminate(sym.dual(primal)), dual_with(hard_dual_objective(), budget))
    X, y = fifteen_points()
    for C in (0.1, 50):
        least, at = sym.optimum(primal, {book.x: X, book.y: y, book.C: C})
        assert least == approx(C)
        assert at[book.w] == approx([0, 0], abs=1e-3)


def test_12_each_point_gets_a_feature_of_its_own():
    says(12, r"Charge $\frac{C}{2} \sum_i \xi_i^2$")
    X, y = fifteen_points()
    C = 0.7
    features = np.c_[X, np.eye(len(X)) / np.sqrt(C)]
    assert features @ features.T == approx(X @ X.T + np.eye(len(X)) / C)
    hard = solve(features, y, C=np.inf)

    def squared(v):
        return v[:2] @ v[:2] / 2 + C / 2 * np.sum(slack(X, y, v[:2], v[2]) ** 2)

    soft = minimize(squared, np.zeros(3))
    assert hard.primal == approx(soft.fun)
    assert [*hard.w[:2], hard.b] == approx(soft.x, abs=1e-4)


def test_13_the_path_ends_at_the_least_total_slack():
    says(13, "`clouds()`")
    X, y = clouds()
    last = solve_path(X, y, C_max=np.inf).breakpoints[-1]
    assert last == approx(2.450, abs=5e-4)
    before, there, after = (solve(X, y, C=C) for C in (last - 0.001, last, 1000))
    assert there.w == approx(after.w)
    assert before.w != approx(after.w)
    assert there.slack.sum() == approx(least_total_slack(X, y))
    assert there.slack.sum() == approx(12.992, abs=5e-4)


def test_14_smo_on_the_rings():
    says(14, r"$\gamma = 2$ and $C = 5$")
    X, y = rings()
    K = np.exp(-2 * ((X[:, None] - X) ** 2).sum(axis=2))
    alpha = np.zeros(len(y))
    for _ in range(10_000):
        _, slope, _, _ = smo_step(K, y, 5, alpha)
        if slope < 1e-9:
            break
    s = solve(X, y, C=5, kernel=RBF(gamma=2))
    assert alpha @ y - alpha @ K @ alpha / 2 == approx(s.primal)
    assert s.primal == approx(35.679, abs=5e-4)
    assert np.count_nonzero(alpha) == len(s.support) == 27
    assert np.sum(y * (K @ alpha + s.b) < 0) == 1


@pytest.mark.slow
def test_15_wrong_labels_are_capped_and_not_ignored():
    from sklearn.datasets import load_digits
    from sklearn.model_selection import GridSearchCV, train_test_split

    says(15, "threes and eights", "by 16", r"$\gamma = 0.1$")
    pixels, digit = load_digits(return_X_y=True)
    chosen = np.isin(digit, [3, 8])
    data = pixels[chosen] / 16, np.where(digit[chosen] == 3, 1, -1)
    runs = []
    for seed in range(10):
        X, X_locked, y, y_locked = train_test_split(*data, test_size=1 / 3, random_state=seed)
        flipped = np.random.RandomState(seed).choice(len(y), len(y) // 10, replace=False)
        y[flipped] *= -1
        hard = solve(X, y, C=np.inf, kernel=RBF(gamma=0.1))
        search = GridSearchCV(SoftMarginSVC(kernel="rbf", gamma=0.1), {"C": np.logspace(-1, 2, 7)})
        soft = search.fit(X, y).best_estimator_.solution_
        assert np.all(hard.predict(X) == y)
        run = {
            "hard, wrong": np.mean(hard.predict(X_locked) != y_locked),
            "soft, wrong": np.mean(soft.predict(X_locked) != y_locked),
            "soft, wrong in training": np.mean(soft.predict(X) != y),
            "hard, support": np.mean(hard.lam[flipped] > 0),
            "soft, capped": np.mean(soft.lam[flipped] == soft.C),
            "caught": np.isin(flipped, soft.slack.argsort()[-len(flipped) :]).mean(),
        }
        runs.append(run)
    mean = {name: np.mean([run[name] for run in runs]) for name in runs[0]}
    assert 0.05 < mean["hard, wrong"] < 0.15
    assert mean["soft, wrong"] < 0.01
    assert 0.07 < mean["soft, wrong in training"] < 0.12  # about the share that was flipped
    assert mean["hard, support"] > 0.95
    assert mean["soft, capped"] > 0.95
    assert mean["caught"] > 0.9
