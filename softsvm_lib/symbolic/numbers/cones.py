"""A convex problem in numbers, built up one cone at a time.

A convex function is replaced by a new unknown that lies above it. That changes nothing as long
as the problem gains from that unknown being small, which is checked wherever one is used.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from scipy import sparse

from ..algebra import OutOfReach, Refusal

#: A polynomial: the coefficient of each product of unknowns, which are given by their numbers.
Form = dict[tuple[int, ...], float]
ONE: Form = {(): 1.0}

# On a matrix with a unit diagonal, rounding leaves eigenvalues below this share of the largest.
ROUNDING = 1e-12
# What is left when a few terms cancel, as a share of the largest entry.
CANCELLED = 1e-14
# An answer whose own residuals and gap put its value further off than this, as a share of the
# value or of 1, is not returned.
ACCEPTED = 1e-6


def plus(forms: Iterable[Form]) -> Form:
    result: Form = defaultdict(float)
    for form in forms:
        for product, coefficient in form.items():
            result[product] += coefficient
    return {product: coefficient for product, coefficient in result.items() if coefficient}


def scaled(form: Form, factor: float) -> Form:
    return {product: factor * coefficient for product, coefficient in form.items() if factor}


def not_convex() -> OutOfReach:
    return OutOfReach("with these values the problem is not convex, or not in a form that shows it")


class Cones:
    """The unknowns, and the cones in which affine forms of them must lie."""

    def __init__(self) -> None:
        self.count = 0
        self.bounds: set[int] = set()
        self.cones: list[tuple[str, list[Form]]] = []

    def unknown(self) -> Form:
        self.count += 1
        return {(self.count - 1,): 1.0}

    def times(self, left: Form, right: Form) -> Form:
        if not any(left) or not any(right):
            constant, other = (right, left) if any(left) else (left, right)
            return scaled(other, constant.get((), 0.0))
        pairs = ((a, b) for a in self.affine(left) for b in self.affine(right))
        return plus({tuple(sorted(a + b)): left[a] * right[b]} for a, b in pairs)

    def affine(self, form: Form) -> Form:
        if any(len(product) > 1 or self.bounds.intersection(product) for product in form):
            raise not_convex()
        return form

    def require_zero(self, form: Form) -> None:
        self.cones.append(("zero", [self.affine(form)]))

    def require_at_most_zero(self, form: Form) -> None:
        self.cones.append(("nonnegative", [scaled(self._above(form), -1)]))

    def largest(self, forms: Iterable[Form]) -> Form:
        bound = self.unknown()
        for form in forms:
            self.require_at_most_zero(plus([form, scaled(bound, -1)]))
        return self._as_bound(bound)

    def square(self, nonnegative: Form) -> Form:
        """The square of a convex form that is never negative."""
        return self._squares_over([self._above(nonnegative)], ONE)

    def ratio(self, top: Form, bottom: Form) -> Form:
        """A sum of squares over an affine form that is never negative."""
        self.affine({product[:1]: 1.0 for product in top})
        return self._squares_over(_roots(top), self.affine(bottom))

    def exp(self, top: Form, scale: Form = ONE) -> Form:
        """scale × exp(top / scale)"""
        bound = self.unknown()
        self.cones.append(("exponential", [self._above(top), self.affine(scale), bound]))
        return self._as_bound(bound)

    def log(self, top: Form, scale: Form = ONE) -> Form:
        """scale × log(top / scale), which is minus a convex function."""
        bound = self.unknown()
        below = scaled(self._above(scaled(top, -1)), -1)
        self.cones.append(("exponential", [scaled(bound, -1), self.affine(scale), below]))
        return scaled(self._as_bound(bound), -1)

    def log_sum_exp(self, forms: Iterable[Form]) -> Form:
        bound = self.unknown()
        shares = [self.exp(plus([form, scaled(bound, -1)])) for form in forms]
        self.require_at_most_zero(plus([*shares, scaled(ONE, -1)]))
        return self._as_bound(bound)

    def minimise(self, objective: Form) -> tuple[float, np.ndarray]:
        """The least value, and the unknowns that reach it."""
        linear, roots = self._split(objective)
        # With an unknown for each square, the solver sees exactly which directions are flat.
        first_root = self.count
        for root in roots:
            self.require_zero(plus([root, scaled(self.unknown(), -1)]))
        curvature = np.where(np.arange(self.count) >= first_root, 2.0, 0.0)
        rows = [form for _, forms in self.cones for form in forms]
        _check_finite([linear, *rows])
        value, point = self._minimum(
            P=sparse.diags_array(curvature, format="csc"),
            q=self._matrix([linear]).toarray()[0],
            A=-self._matrix(rows),
            b=np.array([form.get((), 0.0) for form in rows]),
        )
        return value + linear.get((), 0.0), point

    def _as_bound(self, unknown: Form) -> Form:
        self.bounds.update(*unknown)
        return unknown

    def _split(self, convex: Form) -> tuple[Form, list[Form]]:
        """The affine part, and affine forms whose squares add up to the rest."""
        linear = {product: value for product, value in convex.items() if len(product) < 2}
        if any(value < 0 and self.bounds.intersection(key) for key, value in linear.items()):
            raise not_convex()
        return linear, _roots({key: value for key, value in convex.items() if key not in linear})

    def _above(self, convex: Form) -> Form:
        """An affine form that can come down to `convex`, and no lower."""
        linear, roots = self._split(convex)
        return plus([linear, self._squares_over(roots, ONE)]) if roots else linear

    def _squares_over(self, roots: Sequence[Form], bottom: Form) -> Form:
        # ‖r‖² ≤ t b says that (t − b, 2r) is no longer than t + b.
        bound = self.unknown()
        sides = [plus([bound, bottom]), plus([bound, scaled(bottom, -1)])]
        self.cones.append(("second order", [*sides, *(scaled(root, 2) for root in roots)]))
        return self._as_bound(bound)

    def _matrix(self, forms: Sequence[Form]) -> sparse.csc_array:
        matrix = sparse.lil_array((len(forms), self.count))
        for row, form in enumerate(forms):
            for product in filter(None, form):
                matrix[row, product[0]] = form[product]
        return matrix.tocsc()

    def _minimum(
        self, P: sparse.csc_array, q: np.ndarray, A: sparse.csc_array, b: np.ndarray
    ) -> tuple[float, np.ndarray]:
        """The least ½ zᵀPz + qᵀz with b − Az in the cones, and that z, by Clarabel and checked."""
        solution = self._solved(P, q, A, b)
        if "Infeasible" in str(solution.status):
            # Neither verdict depends on the scale of b, and both are safest at a scale of 1.
            unit = b / np.abs(b).max(initial=1)
            start = str(self._solved(0 * P, 0 * q, A, unit).status)
            if start == "PrimalInfeasible":
                raise Refusal("there is no optimum: the problem is infeasible")
            if start == "Solved" and str(self._solved(P, q, A, unit).status) == "DualInfeasible":
                raise Refusal("there is no optimum: the problem is unbounded")
        else:
            point, room, duals = map(np.array, (solution.x, solution.s, solution.z))
            broken = A @ point + room - b
            slope = P @ point + q + A.T @ duals
            error = room @ duals + np.abs(duals) @ np.abs(broken) + np.abs(point) @ np.abs(slope)
            allowed = ACCEPTED * max(1, abs(solution.obj_val))
            if "Solved" in str(solution.status) and error <= allowed:
                return solution.obj_val, point
        raise Refusal(
            "no optimum could be confirmed: there may be none, or the values need scaling towards 1"
        )

    def _solved(
        self, P: sparse.csc_array, q: np.ndarray, A: sparse.csc_array, b: np.ndarray
    ) -> Any:
        import clarabel  # nothing but this check needs it

        kinds = {
            "zero": clarabel.ZeroConeT,
            "nonnegative": clarabel.NonnegativeConeT,
            "second order": clarabel.SecondOrderConeT,
            "exponential": lambda _: clarabel.ExponentialConeT(),
        }
        settings = clarabel.DefaultSettings()
        settings.verbose = False
        settings.tol_gap_abs = settings.tol_gap_rel = settings.tol_feas = 1e-11
        # A proof of infeasibility to some accuracy rules out only points smaller than its inverse.
        # At the default, 1e-8, a cap of a million is enough to pass for infeasible.
        settings.tol_infeas_rel = 1e-12
        settings.max_step_fraction = 0.9  # the default, 0.99, can stall on a ball
        built = [kinds[kind](len(forms)) for kind, forms in self.cones]
        return clarabel.DefaultSolver(P, q, A, b, built, settings).solve()


def _check_finite(forms: Iterable[Form]) -> None:
    if not all(np.isfinite(list(form.values())).all() for form in forms):
        raise Refusal("the values must be finite, apart from a bound that is infinite")


def _roots(form: Form) -> list[Form]:
    """Affine forms whose squares add up to `form`."""
    if not form:
        return []
    _check_finite([form])
    keys = sorted({half for product in form for half in (product[:1], product[1:])})
    place = {key: at for at, key in enumerate(keys)}
    matrix = np.zeros((len(keys), len(keys)))
    for product, coefficient in form.items():
        matrix[place[product[:1]], place[product[1:]]] = coefficient
    matrix = (matrix + matrix.T) / 2
    rows = _factor(matrix)
    if rows is None:  # a row that should be zero, as for the pair (i, i), may hold only rounding
        real = np.abs(matrix).max(axis=0) > CANCELLED * np.abs(matrix).max()
        rows = _factor(matrix * np.outer(real, real))
    if rows is None:
        raise not_convex()
    return [plus([dict(zip(keys, row))]) for row in rows]


def _factor(matrix: np.ndarray) -> np.ndarray | None:
    """R such that RᵀR is the matrix, if there is one."""
    scale = np.sqrt(np.abs(matrix.diagonal()))
    if matrix[scale == 0].any():
        return None
    scale[scale == 0] = 1
    values, vectors = np.linalg.eigh(matrix / np.outer(scale, scale))
    noise = ROUNDING * np.abs(values).max()
    if values[0] < -noise:
        return None
    kept = values > noise
    return (vectors[:, kept] * np.sqrt(values[kept])).T * scale
