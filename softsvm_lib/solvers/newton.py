"""Proximal steps on (6), each taken by Newton's method on (2) and (3). For linear problems.

With eᵢ = yᵢ − (wᵀxᵢ + b), a step of size σ moves the multipliers to

    α⁺ = clip(α + σe, lo, hi),

where w and b are chosen so that α⁺ obeys (2) and (3): w = Σ α⁺ᵢxᵢ and Σ α⁺ᵢ = 0. Those d + 1
equations are piecewise linear, and are the gradient of a convex function, so Newton's method with
a line search solves them. Only the rows that are not clipped, those on the *slant*, enter its
matrix. Then σ grows, and the next step goes further.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..certificate import EPS, Certificate, Iterate
from ..inputs import Array, Matrix, take
from ..problem import Dual
from .linalg import factorise, too_large

MOST_STEPS = 200  # Newton steps in one proximal step; five or so are usual


class Rows(NamedTuple):
    """The rows being worked on, and what all the others add to the sums in (2) and (3)."""

    X: Matrix
    lo: Array
    hi: Array
    w_held: Array | float
    sum_held: float


class Direction(NamedTuple):
    alpha: Array
    dw: Array
    db: float
    slope: float  # of the convex function whose gradient is (2) and (3)
    exact: bool  # whether a full step solves them, if no row joins or leaves the slant


def newton(dual: Dual, start: Certificate | None = None) -> Iterator[Iterate]:
    n, d = dual.X.shape
    # σ = C/2 frees the points within 2 of their margin. The limits suit it to the size of x.
    C = float(dual.C.sum()) / n
    sigma = min(max(C / 2, 0.1 / (n * dual.scale)), 1e3 / dual.scale, 1e10 * C)
    alpha, w, b, e = np.zeros(n), np.zeros(d), 0.0, dual.y
    radius: Array | float = np.inf
    if start is not None and start.w is not None and start.gap < 0.1:
        alpha, w, b, e = start.alpha, start.w, start.b, dual.y - start.b - start.scores
        sigma, radius = sigma / max(start.gap, 1e-4) ** 0.5, 0.1
    failures = 0
    for _ in range(150):
        alpha, w, b, scores, steps = _proximal_step(dual, alpha, w, b, e, sigma, radius)
        yield Iterate(alpha, w, scores)
        before, e = e, dual.y - b - scores
        sigma *= 9 if steps == 1 else 3 if steps < MOST_STEPS else 1
        failures += steps == MOST_STEPS
        if failures > 5 or sigma * EPS > 0.01 * np.abs(alpha).max():
            return  # rounding in e, times σ, would drown the multipliers
        if dual.X.size > 20_000:  # expect each point to move about as far as it just did
            change = np.abs(e - before)
            radius = change + change.mean()


def _proximal_step(
    dual: Dual, alpha: Array, w: Array, b: float, e: Array, sigma: float, radius: Array | float
) -> tuple[Array, Array, float, Array, int]:
    """The next α, w and b, working only on the rows within `radius` of their margin.

    If a row left out turns out to matter, the step is taken again with more rows.
    """
    X, lo, hi, n = dual.X, dual.lo, dual.hi, len(alpha)
    near = (np.abs(e) < radius) | dual.free(alpha) | ((alpha + sigma * e).clip(lo, hi) != alpha)
    while True:
        if 2 * np.count_nonzero(near) > n:
            near[:] = True
            rows, some, drift = Rows(X, lo, hi, 0.0, 0.0), np.arange(n), np.inf
        else:
            some, held, drift = np.flatnonzero(near), alpha * ~near, 1.0
            rows = Rows(take(X, some), lo[some], hi[some], held @ X, held.sum())
        w_new, b_new, steps = _solve_2_and_3(
            rows, take(alpha, some), take(e, some), sigma, w, b, drift
        )
        scores = X @ w_new
        moved = (alpha + sigma * (dual.y - b_new - scores)).clip(lo, hi)
        missed = (moved != alpha) & ~near
        if near.all() or (steps < MOST_STEPS and not missed.any()):
            return moved, w_new, b_new, scores, steps
        if steps < MOST_STEPS and 4 * np.count_nonzero(missed) < len(some):
            w, b, e = w_new, b_new, dual.y - b_new - scores  # nearly right: carry on from here
            near |= missed
        more = min(3 * len(some) // 2 + 50, n - 1)
        near[np.abs(e).argpartition(more)[:more]] = True


def newton_direction(rows: Rows, z: Array, sigma: float, w: Array) -> Direction:
    """Where Newton's method on (2) and (3) would move w and b."""
    new = z.clip(rows.lo, rows.hi)  # α⁺
    lack_2 = new @ rows.X + rows.w_held - w
    lack_3 = new.sum() + rows.sum_held
    slant = take(rows.X, (new == z).nonzero()[0])
    # With no row on the slant, nothing sets the size of a step in b. Move b alone.
    alone = slant.shape[0] == 0 and abs(lack_3) > 1e-12 * np.abs(new).sum()
    step = factorise(slant, sigma, rough=True)
    dw, db, _ = step(0 * w if alone else lack_2, lack_3, None)
    slope = -(lack_2 @ dw + lack_3 * db)
    return Direction(new, dw, db, slope, exact=not (alone or too_large(slant)))


def _solve_2_and_3(
    rows: Rows, alpha: Array, e: Array, sigma: float, w: Array, b: float, drift: float
) -> tuple[Array, float, int]:
    """w and b, and the steps that they took. Gives up at a step that moves f by over `drift`."""
    X, lo, hi, _, _ = rows
    if (free := np.flatnonzero((lo < alpha) & (alpha < hi))).size:
        # A head start: guess that the same multipliers stay free.
        dw, db, _ = factorise(take(X, free), sigma, rough=True)(np.zeros_like(w), 0.0, e[free])
        w, b, e = w + dw, b + db, e - X @ dw - db
    z = alpha + sigma * e
    for steps in range(1, MOST_STEPS):
        new, dw, db, slope, exact = newton_direction(rows, z, sigma, w)
        if not slope < 0:
            return w, b, steps
        df, slant = X @ dw + db, new == z
        t, z, newer = _line_search(rows, z, new, sigma, df, slope, float(dw @ dw))
        w, b = w + t * dw, b + t * db
        # Newton's model is wrong only at rows that joined or left the slant, and by part of a
        # rough step. Stop if that is minor.
        error, progress = newer - np.where(slant, z, new), newer - alpha
        doubt = error @ error + (0 if exact else -0.03 * sigma * slope)
        if t == 1 and doubt <= 0.03 * (progress @ progress) and (exact or slant.any()):
            return w, b, steps
        if (moved := t * np.abs(df).max(initial=abs(db))) < 16 * EPS:
            return w, b, steps
        if moved > drift:
            break
    return w, b, MOST_STEPS


def _line_search(
    rows: Rows, z: Array, alpha: Array, sigma: float, df: Array, slope: float, curvature: float
) -> tuple[float, Array, Array]:
    """A step length t at which the slope, piecewise linear in t, has mostly flattened out."""
    t, left, right = 1.0, 0.0, np.inf
    for tries in range(60, -1, -1):
        z_t = z - (t * sigma) * df
        alpha_t = np.minimum(np.maximum(z_t, rows.lo), rows.hi)
        change = alpha_t - alpha
        slope_t = slope + t * curvature - change @ df
        if 0.4 * slope <= slope_t <= -1e-9 * slope or tries == 0 or t > 1e15:
            break
        if 0 < slope_t <= -0.4 * slope:
            # Past the bottom, a gentle slope may be the far end of a long climb. Check the height.
            rise = t * t * curvature / 2 + change @ (z_t - alpha - change / 2) / sigma
            if rise <= -0.9 * t * slope:
                break
        left, right = (t, right) if slope_t < 0 else (left, t)
        t -= slope_t / (curvature + sigma * (df * (alpha_t == z_t)) @ df + 1e-30 * abs(slope_t))
        if not left < t < min(right, 1e3 * max(left, 1)):
            t = 8 * left if right == np.inf else (left + right) / 2 if left else right / 8
    return t, z_t, alpha_t
