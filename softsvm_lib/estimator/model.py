"""The results of all pairs of classes, in tables that grow only with what they must hold."""

import zlib
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from .. import _storage
from .._core.arrays import BLAS_DENSITY, Array, Matrix, dense
from .._core.certificate import Result
from .._core.predictor import Predictor, linear_predictor
from .._core.problem import worth_keeping
from .._core.space import NO_COORDINATES
from ..kernels.polynomial import LINEAR
from ..solution import Solution
from .training import Training

FACTS = Result._fields[Result._fields.index("b") :]  # one value for each pair
MOST_DENSE = 2**23  # values of all the pairs' w, in 67 MB, that may be written out to predict


class Model:
    """As in LIBSVM, a row has one α against each other class, in a column of the table `alpha`.

    A linear pair's w is the sum in (2), unless the solver gave it `coordinates` of its own.
    `support` lists the support vectors class by class, and `basis` holds each of them once.
    """

    def __init__(self, training: Training, support: Any = None, basis: Matrix = None) -> None:
        self.training = training
        self.alpha, self.margins = np.zeros((2, len(training.classes) - 1, len(training.index)))
        count = len(training.pairs)
        may_be_none = ("finished", "method", "rounds")
        self.facts = {
            name: np.zeros(count, object if name in may_be_none else float) for name in FACTS
        }
        #: By pair: some columns, and w and its origin in those. They are zero in the others.
        self.coordinates: dict[int, tuple[Array, Array, Array]] = {}
        self.support = support
        self.basis = basis

    def record(self, number: int, result: Result) -> None:
        rows = self.training.rows(number)
        self.record_batch(number, number, rows, result)
        if result.w.size:
            columns = np.flatnonzero((result.w != 0) | (result.origin != 0))
            self.coordinates[number] = columns, result.w[columns], result.origin[columns]

    def record_batch(self, numbers: Any, of_rows: Any, rows: Array, result: Result) -> None:
        """`result` has a fact for each of the pairs, and an α for each of all their rows."""
        places = self._places(of_rows, rows)
        self.alpha[places] = result.alpha
        self.margins[places] = result.margins
        for name, values in self.facts.items():
            values[numbers] = getattr(result, name)

    def close(self) -> None:
        """Once every pair is recorded, take copies of what is needed from the training data."""
        training = self.training
        support = np.flatnonzero(self.alpha.any(axis=0))
        self.support = support[np.argsort(training.index[support], kind="stable")]
        X, kernel = training.X, training.kernel
        self.basis = kernel.basis(X, self.support) if kernel else X[self.support]
        self.training = training.kept()

    def result(self, number: int) -> Result:
        rows = self.training.rows(number)
        places = self._places(number, rows)
        alpha = self.alpha[places]
        w = origin = NO_COORDINATES
        if not self.training.kernel:
            w, origin = np.zeros((2, self.basis.shape[1]))
            if number in self.coordinates:
                columns, own_w, own_origin = self.coordinates[number]
                w[columns] = own_w
                origin[columns] = own_origin
            else:
                w = alpha[alpha != 0] @ self._points(rows[alpha != 0])
        facts = (values[number] for values in self.facts.values())
        return Result(alpha, self.margins[places], w, origin, *facts)

    def solution(self, number: int) -> Solution:
        training, result = self.training, self.result(number)
        rows, X, kernel = training.rows(number), training.X, training.kernel
        if kernel and kernel.by_rows:
            problem = training.problem(number, np.empty((0, len(rows))))
            return Solution(problem, result, np.flatnonzero(result.alpha))
        usable = X.shape[0] > 0 and worth_keeping(len(rows), X.shape[1], kernel)
        problem = training.problem(number, None if usable else X[:0])
        return Solution(problem, result, self._points(rows[result.alpha != 0]) if kernel else None)

    def of_pair(self, number: int) -> "Model":
        """The model of one pair alone, whose classes are called 0 and 1."""
        solution = self.solution(number)
        problem = solution.problem
        index = (problem.y > 0).astype(int)
        training = replace(
            self.training, X=problem.X, index=index, weight=problem.weight, classes=np.arange(2)
        )
        support = np.concatenate([rows[solution.lam[rows] != 0] for rows in training.members])
        by_rows = training.kernel and training.kernel.by_rows
        basis = support if by_rows else self._points(self.training.rows(number)[support])
        model = Model(training, support, basis)
        model.record(0, solution._result)
        return model

    def weights(self) -> Array:
        """Each linear pair's w, as the rows of a dense matrix."""
        if len(self.coordinates) == len(self.training.pairs):
            W = np.zeros((len(self.coordinates), self.basis.shape[1]))
        else:
            W = dense(self._coef().tocsr() @ self.basis)
        for number, (columns, w, _) in self.coordinates.items():
            W[number, columns] = w
        return W

    @cached_property
    def predictor(self) -> Predictor:
        kernel, b = self.training.kernel, self.facts["b"]
        if not kernel and len(b) * self.basis.shape[1] <= max(MOST_DENSE, self.basis.size):
            W = self.weights()
            origins = np.zeros(W.shape)
            for number, (columns, _, own) in self.coordinates.items():
                origins[number, columns] = own
            # In each column the least of them, so that no pair is measured from further off.
            origin = origins[np.abs(origins).argmin(axis=0), np.arange(W.shape[1])]
            origins -= origin
            return linear_predictor(W, self.facts["b_from_origin"] - np.vecdot(origins, W), origin)
        from ..kernels.predictor import kernel_predictor  # late, as it loads Numba

        if kernel:
            return kernel_predictor(kernel, self.basis, self._coef(), b)
        return kernel_predictor(LINEAR, *self._linear_terms(), b)

    def votes(self, f: Array) -> Array:
        """For each point and class: the pairs that it wins, plus under ⅓ for how clearly."""
        lead = self._sides @ f
        wins_if_first = np.arange(len(lead))[::-1, None]
        wins = self._sides @ (f > 0).astype(float) + wins_if_first
        return (wins + lead / (3 * (np.abs(lead) + 1))).T

    def stored(self) -> dict[str, Any]:
        """All that is known of the support vectors, and of the other rows only their class.

        Their margins are left out too, since a few margins give a row's features away.
        """
        training, alpha = self.training, self.alpha[:, self.support]
        index = training.index.astype(np.min_scalar_type(-len(training.classes)))
        used = alpha != 0
        weight = training.weight[self.support]
        return _storage.stored(
            replace(training, X=training.X[:0].copy(), index=index[:0], weight=weight),
            index=zlib.compress(index.tobytes()),
            ignored=np.flatnonzero(training.weight == 0),
            support=self.support,
            basis=self.basis,
            used=np.packbits(used, axis=1),
            alpha=alpha[used],
            margins=self.margins[:, self.support][used],
            facts=self.facts,
            coordinates=self.coordinates,
        )

    @classmethod
    def opened(cls, state: dict[str, Any]) -> "Model":
        state = _storage.opened(state)
        training, support = Training(**state["problem"]), state["support"]
        index = np.frombuffer(zlib.decompress(state["index"]), training.index.dtype)
        weight = np.ones(len(index))
        weight[state["ignored"]] = 0
        weight[support] = training.weight
        training = replace(training, index=index.astype(int), weight=weight)
        model = cls(training, support, state["basis"])
        others, columns = np.nonzero(np.unpackbits(state["used"], axis=1))
        model.alpha[others, support[columns]] = state["alpha"]
        model.margins[:] = np.nan
        model.margins[others, support[columns]] = state["margins"]
        model.facts = state["facts"]
        model.coordinates = state["coordinates"]
        return model

    def _places(self, numbers: Any, rows: Array) -> tuple[Array, Array]:
        """Where the tables hold these rows' values in these pairs."""
        first, second = self.training.pairs[numbers].T
        return np.where(self.training.index[rows] == second, first, second - 1), rows

    def _points(self, rows: Array) -> Matrix:
        """These rows, which are support vectors."""
        return self.basis[self._column[rows]]

    def _coef(self) -> sparse.csc_array:
        """α for the sums in (2), with a row for each pair and a column for each support vector."""
        alpha = self.alpha[:, self.support].T
        own = self.training.index[self.support, None]
        other = np.arange(len(self.alpha)) + (np.arange(len(self.alpha)) >= own)
        numbers = self.training.number(np.minimum(own, other), np.maximum(own, other))
        used = (alpha != 0) & ~np.isin(numbers, list(self.coordinates))
        starts = np.append(0, np.cumsum(used.sum(axis=1)))
        shape = (len(self.training.pairs), len(self.support))
        return sparse.csc_array((alpha[used], numbers[used], starts), shape)

    def _linear_terms(self) -> tuple[Matrix, sparse.csc_array]:
        """Vectors, and how much of each is in each pair's w: support vectors, or w itself."""
        coef = self._coef()
        if not self.coordinates:
            return self.basis, coef
        used = np.flatnonzero(np.diff(coef.indptr))
        columns, values, _ = zip(*self.coordinates.values())
        starts = np.cumsum([0, *map(len, columns)])
        shape = (len(columns), self.basis.shape[1])
        W = sparse.csr_array((np.concatenate(values), np.concatenate(columns), starts), shape)
        whole = sparse.eye_array(coef.shape[0], format="csc")[:, list(self.coordinates)]
        vectors = sparse.vstack([sparse.csr_array(self.basis[used]), W], format="csr")
        vectors = vectors if sparse.issparse(self.basis) else vectors.toarray()
        return vectors, sparse.hstack([coef[:, used], whole], format="csc")

    @cached_property
    def _sides(self) -> Matrix:
        """For each class and pair: −1 if it is the pair's first class, and +1 if its second."""
        pairs = self.training.pairs
        starts = np.arange(0, pairs.size + 1, 2)
        sides = sparse.csc_array((np.tile([-1.0, 1.0], len(pairs)), pairs.ravel(), starts))
        return sides.toarray() if sides.nnz > BLAS_DENSITY * np.prod(sides.shape) else sides

    @cached_property
    def _column(self) -> Array:
        """Where each support vector is in `basis`, by its row."""
        column = np.zeros(len(self.training.index), dtype=int)
        column[self.support] = np.arange(len(self.support))
        return column
