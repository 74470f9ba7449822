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

from ..numerics.arrays import Array, Matrix, clip, take
from ..numerics.rounding import EPS
from ..problem import BoxQP
from ..spaces.base import Iterate
from ..spaces.linear import LinearSpace
from ..spaces.systems import NO_E, factorise, too_large
from .finish import BALANCED_TO
from .line_search import line_search
from .polish import Answer

MOST_ROUNDS = 150  # by then σ has crossed the range that float64 can use several times over
MOST_STEPS = 200  # Newton steps in one round; five or so are usual
MOST_FAILURES = 6  # rounds in which they did not converge
GROWTH = 3  # of σ in a round: more saves rounds, but each then takes more steps
BOLD_GROWTH = 9  # after a round that took a single step
DROWNED = 0.01  # the share of the multipliers that rounding in e, times σ, may reach
GOOD_START = 0.1  # the gap below which another method's answer is worth starting from
BEST_START = 1e-4  # a smaller gap says no more about how loose the spring may be
START_RADIUS = 0.1  # such an answer's rows stay put, unless they are this near their margin
FEW_MISSED = 0.25  # of the rows worked on: with fewer missed, the answer is worth carrying on from
WIDENING, WIDER_BY = 1.5, 50  # of the rows after a miss; geometric growth bounds the wasted work
STILL = 16 * EPS  # a step that moves no score by more than this is rounding
RUNAWAY = 1 / EPS  # a score that moves this far keeps no digit of a margin
CLOSE_ENOUGH = 0.03  # the squared error that a round may leave, as a share of its squared progress


class Point(NamedTuple):
    w: Array
    b: float
    e: Array


class Rows(NamedTuple):
    """The rows being worked on, and what all the others add to the sums in (2) and (3)."""

    X: Matrix
    lo: Array
    hi: Array
    w_held: Array | float = 0.0
    sum_held: float = 0.0


class Direction(NamedTuple):
    alpha: Array
    dw: Array
    db: float
    slope: float  # of the convex function whose gradient is (2) and (3)
    exact: bool  # whether a full step solves them, if no row joins or leaves the slant


class Root(NamedTuple):
    """Where Newton's method on (2) and (3) ended."""

    w: Array
    b: float
    steps: int
    converged: bool


def newton(
    problem: BoxQP[LinearSpace], start: Answer | None = None, gap: float = 1.0
) -> Iterator[Iterate]:
    n, d = problem.space.X.shape
    sigma = _first_sigma(problem)
    alpha = np.zeros(n)
    point = Point(np.zeros(d), 0.0, problem.target)
    radius: Array | float = np.inf
    if start is not None and gap < GOOD_START:
        alpha = start.iterate.alpha
        point = Point(start.iterate.w, start.b, problem.target - start.b - start.iterate.scores)
        sigma /= max(gap, BEST_START) ** 0.5  # the scores are off by about √gap
        radius = START_RADIUS

    failures = 0
    for _ in range(MOST_ROUNDS):
        iterate, root = _proximal_step(problem, alpha, point, sigma, radius)
        yield iterate
        alpha = iterate.alpha
        e = problem.target - root.b - iterate.scores
        if root.converged:
            sigma *= BOLD_GROWTH if root.steps == 1 else GROWTH
        else:
            failures += 1
        if failures == MOST_FAILURES or sigma * EPS > DROWNED * np.abs(alpha).max():
            return
        change = np.abs(e - point.e)
        radius = change + change.mean()  # expect each point to move about as far as it just did
        point = Point(root.w, root.b, e)


def _first_sigma(problem: BoxQP) -> float:
    """σ = C/2 frees the points within 2 of their margin. The limits suit it to the size of x."""
    n = len(problem.lo)
    C = float((problem.hi - problem.lo).sum()) / n
    felt = 0.1 / (n * problem.space.scale)  # any stiffer, and all n pulls hardly move a score
    smooth = 1e3 / problem.space.scale  # any looser, and the first round takes hundreds of steps
    resolved = 1e10 * C  # any looser, and e keeps under six digits across the slant
    return min(max(C / 2, felt), smooth, resolved)


def _proximal_step(
    problem: BoxQP[LinearSpace], alpha: Array, point: Point, sigma: float, radius: Array | float
) -> tuple[Iterate, Root]:
    """One round, working only on the rows within `radius` of their margin.

    If a row left out turns out to matter, the step is taken again with more rows.
    """
    X, lo, hi = problem.space.X, problem.lo, problem.hi
    n = len(alpha)
    near = np.abs(point.e) < radius
    if not near.all():
        near |= problem.free(alpha) | (clip(alpha + sigma * point.e, lo, hi) != alpha)
    while True:
        everyone = 2 * np.count_nonzero(near) > n  # copying most rows costs more than it saves
        if everyone:
            root = _solve_2_and_3(Rows(X, lo, hi), alpha, point, sigma, RUNAWAY)
        else:
            some = np.flatnonzero(near)
            held = np.where(near, 0, alpha)
            rows = Rows(take(X, some), lo[some], hi[some], held @ X, held.sum())
            # A step that moves a score by the margin's whole width has surely left these rows.
            root = _solve_2_and_3(rows, alpha[some], point._replace(e=point.e[some]), sigma, 1.0)
        scores = X @ root.w
        e = problem.target - root.b - scores
        iterate = Iterate(clip(alpha + sigma * e, lo, hi), root.w, scores)
        if everyone:
            return iterate, root
        missed = (iterate.alpha != alpha) & ~near
        if root.converged and not missed.any():
            return iterate, root
        if root.converged and np.count_nonzero(missed) < FEW_MISSED * len(some):
            point = Point(root.w, root.b, e)  # nearly right: carry on from here
            near |= missed
        more = min(int(WIDENING * len(some)) + WIDER_BY, n - 1)
        near[np.abs(point.e).argpartition(more)[:more]] = True


def newton_direction(rows: Rows, z: Array, sigma: float, w: Array) -> Direction:
    """Where Newton's method on (2) and (3) would move w and b, given z = α + σe."""
    new = clip(z, rows.lo, rows.hi)  # α⁺
    lack_2 = new @ rows.X + rows.w_held - w  # by how much (2) fails
    lack_3 = new.sum() + rows.sum_held
    slant = take(rows.X, (new == z).nonzero()[0])
    # With no row on the slant, nothing sets the size of a step in b. Move b alone.
    alone = slant.shape[0] == 0 and abs(lack_3) > BALANCED_TO * np.abs(new).sum()
    step = factorise(slant, sigma, rough=True)  # solves a system with the Jacobian
    dw, db, _ = step(0 * w if alone else lack_2, lack_3, NO_E)
    slope = -(lack_2 @ dw + lack_3 * db)
    return Direction(new, dw, db, slope, exact=not (alone or too_large(slant)))


def _solve_2_and_3(rows: Rows, alpha: Array, start: Point, sigma: float, reach: float) -> Root:
    """Newton steps. Gives up at one that moves a score by more than `reach`."""
    w, b, e = start
    if (free := np.flatnonzero((rows.lo < alpha) & (alpha < rows.hi))).size:
        # A head start: guess that the same multipliers stay free.
        dw, db, _ = factorise(take(rows.X, free), sigma, rough=True)(0 * w, 0.0, e[free])
        w, b, e = w + dw, b + db, e - rows.X @ dw - db
    z = alpha + sigma * e
    for steps in range(1, MOST_STEPS + 1):
        new, dw, db, slope, exact = newton_direction(rows, z, sigma, w)
        if not slope < 0:  # no way down is left, unless the slope is NaN
            return Root(w, b, steps, converged=bool(slope >= 0))
        df = rows.X @ dw + db
        slant = new == z  # not clipped
        t, z, newer = line_search(z, new, rows.lo, rows.hi, sigma, df, slope, float(dw @ dw))
        w = w + t * dw
        b += t * db

        if t == 1 and (exact or slant.any()):
            # Newton's model is wrong only at rows that joined or left the slant. But a rough step
            # also leaves a share of its descent, −slope, which σ turns into squared multipliers.
            error = newer - np.where(slant, z, new)
            doubt = error @ error + (0 if exact else CLOSE_ENOUGH * sigma * -slope)
            progress = newer - alpha
            if doubt <= CLOSE_ENOUGH * (progress @ progress):
                return Root(w, b, steps, converged=True)
        moved = t * np.abs(df).max(initial=abs(db))
        if moved < STILL:
            return Root(w, b, steps, converged=True)
        if moved > reach:
            break
    return Root(w, b, steps, converged=False)
