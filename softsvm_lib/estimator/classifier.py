"""`SoftMarginSVC`: SVC's parameters and attributes, over a `Model`."""

from functools import cached_property
from numbers import Real
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.multiclass import OneVsOneClassifier
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from .. import _old_pickles, _storage
from .._core.arrays import Array, Matrix
from .._core.certificate import DEFAULT_TOL
from .._core.inputs import (
    Precision,
    as_labels,
    as_matrix,
    as_positive,
    as_tolerance,
    as_weights,
    check_caps,
    check_unmasked,
    column_names,
)
from ..kernels import Kernel
from ..kernels.choice import as_kernel, read_points
from ..kernels.given import unwrapped
from ..solution import Solution
from .class_weights import class_factors
from .model import Model
from .pairs import fit_pairs
from .training import Training

MADE_ON_DEMAND = ("solution_", "one_vs_one_", "dual_coef_")


class SoftMarginSVC(ClassifierMixin, BaseEstimator):
    """A certified stand-in for scikit-learn's SVC. The default kernel is linear.

    :param C: The penalty parameter, paid for each unit of slack; ``inf`` for the hard margin.
    :param kernel: "linear", "poly", "rbf", "precomputed", or a function ``K(A, B)``. If it is not
        given it is linear, and then to give `degree`, `gamma` or `coef0` is an error.
    :param degree: The degree of "poly"; 3 if not given.
    :param gamma: A number, "scale" or "auto", for "poly" and "rbf"; "scale" if not given.
    :param coef0: The constant of "poly"; 0 if not given.
    :param class_weight: A factor on C for each class, as a dict, or "balanced".
    :param tol: The largest relative duality gap to accept.
    :param decision_function_shape: With more than two classes, "ovr" gives a score for each
        class, and "ovo" one for each pair.

    After `fit`, `class_weight_`, `coef_`, `intercept_`, `support_`, `support_vectors_` and
    `n_support_` are as in SVC.

    :ivar classes_: The labels in sorted order, less any of no weight.
    :ivar dual_coef_: Each support vector's λy against each of the other classes, as in SVC.
    :ivar n_iter_: The rounds that each pair of classes took.
    :ivar solution_: The :class:`Solution` of a two-class fit.
    :ivar one_vs_one_: More classes are fitted pair by pair, and its `estimators_` are the pairs.

    >>> from softsvm_lib import SoftMarginSVC
    >>> X, y = [[0], [1], [4], [5], [8], [9]], ["a", "a", "b", "b", "c", "c"]
    >>> SoftMarginSVC(C=10, kernel="rbf").fit(X, y).score(X, y)
    1.0
    """

    def __init__(
        self,
        C: float = 1.0,
        kernel: Any = None,
        degree: int | None = None,
        gamma: float | str | None = None,
        coef0: float | None = None,
        class_weight: dict[Any, float] | str | None = None,
        tol: float = DEFAULT_TOL,
        decision_function_shape: str = "ovr",
    ) -> None:
        self.C = C
        self.kernel = kernel
        self.degree = degree
        self.gamma = gamma
        self.coef0 = coef0
        self.class_weight = class_weight
        self.tol = tol
        self.decision_function_shape = decision_function_shape

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit to two or more classes.

        :param X: One row per point, as for :func:`solve`.
        :param y: The class of each row.
        :param sample_weight: A factor on C for each row. A weight of 2 is a repeated row.
        :returns: The estimator itself.
        :raises NotCertified: If float64 cannot reach `tol` for some pair of classes.

        >>> from softsvm_lib import SoftMarginSVC
        >>> SoftMarginSVC().fit([[0], [1], [3]], ["a", "a", "b"]).support_
        array([1, 2])
        """
        for name in ("_model", *MADE_ON_DEMAND):
            self.__dict__.pop(name, None)
        C = as_positive(self.C, "C", finite=False)
        tol = as_tolerance(self.tol)
        options = self._kernel_options()
        self._by_pairs()
        precision = Precision.of(X, sample_weight)
        columns = column_names(X)
        X, y = self._training_data(X, y)
        weight = as_weights(sample_weight, len(y))
        kernel = as_kernel(self.kernel, X, weight, **options)

        labels, index = np.unique(y, return_inverse=True)
        if len(labels) > 2 and y.dtype.kind not in "iuU":
            check_classification_targets(y)
        factors = class_factors(self.class_weight, labels, np.bincount(index, weight))
        weight *= factors[index]
        check_caps(C, weight)
        present = np.bincount(index, weight) > 0
        if present.sum() < 2:
            raise ValueError("only one class is present, or has any weight; two are needed")
        index = np.where(present, np.cumsum(present) - 1, -1)[index]

        training = Training(X, index, C, weight, labels[present], columns, kernel, precision)
        self._model = fit_pairs(training, tol)
        self.classes_ = training.classes
        self.class_weight_ = factors[present]
        return self

    def decision_function(self, X: Any) -> Array:
        """Score new points.

        :param X: One row per point. With a precomputed kernel, K(new points, training rows).
        :returns: f(x) for two classes. For more, a column for each class, of its votes with ties
            broken; or with ``decision_function_shape="ovo"``, a column of f for each pair.

        >>> from softsvm_lib import SoftMarginSVC
        >>> SoftMarginSVC().fit([[1], [3]], ["a", "b"]).decision_function([[0]]).round(9)
        array([-2.])
        """
        X, model = self._new_points(X), self._fitted
        if len(self.classes_) == 2:
            return model.predictor(X, np.ravel)
        return model.predictor(X, (lambda f: -f.T) if self._by_pairs() else model.votes)

    def predict(self, X: Any) -> Array:
        """Classify new points.

        :param X: As for :meth:`decision_function`.
        :returns: The class of each row. Tied votes are broken by the scores.

        >>> from softsvm_lib import SoftMarginSVC
        >>> SoftMarginSVC().fit([[1], [3], [5]], ["a", "b", "c"]).predict([[9]]).tolist()
        ['c']
        """
        X, model = self._new_points(X), self._fitted
        if len(self.classes_) == 2:
            return self.classes_[model.predictor(X, lambda f: (f[0] > 0).astype(int))]
        return self.classes_[model.predictor(X, lambda f: model.votes(f).argmax(axis=1))]

    @property
    def coef_(self) -> Array:
        """w for each pair of classes. For the linear kernel only."""
        if self._fitted.training.kernel:
            raise AttributeError("coef_ exists only for the linear kernel")
        return self._sign * self._fitted.weights()

    @property
    def intercept_(self) -> Array:
        return self._sign * self._fitted.facts["b"]

    @property
    def n_iter_(self) -> Array:
        return np.array(self._fitted.facts["rounds"].tolist())

    @property
    def support_(self) -> Array:
        return self._fitted.support

    @property
    def n_support_(self) -> Array:
        index = self._fitted.training.index
        return np.bincount(index[self.support_], minlength=len(self.classes_))

    @property
    def support_vectors_(self) -> object:
        kernel, basis = self._fitted.training.kernel, self._fitted.basis
        if kernel and kernel.by_rows:
            return np.empty((0, 0))
        return sparse.csr_matrix(basis) if sparse.issparse(basis) else unwrapped(basis)

    @cached_property
    def dual_coef_(self) -> Array:
        return self._sign * self._fitted.alpha[:, self.support_]

    @cached_property
    def solution_(self) -> Solution:
        if len(self._fitted.training.pairs) > 1:
            raise AttributeError("with more than two classes, see one_vs_one_.estimators_")
        return self._fitted.solution(0)

    @cached_property
    def one_vs_one_(self) -> OneVsOneClassifier:
        model = self._fitted
        if len(model.training.pairs) == 1:
            raise AttributeError("with two classes, see solution_")
        pairs = OneVsOneClassifier(clone(self).set_params(class_weight=None))
        pairs.classes_ = self.classes_
        pairs.estimators_ = [clone(pairs.estimator) for _ in model.training.pairs]
        for number, estimator in enumerate(pairs.estimators_):
            estimator._model = model.of_pair(number)
            estimator.classes_ = estimator._model.training.classes
            estimator.class_weight_ = np.ones(2)
            estimator.n_features_in_ = estimator._model.training.X.shape[1]
        pairs.n_features_in_ = model.training.X.shape[1]
        if hasattr(self, "feature_names_in_"):
            pairs.feature_names_in_ = self.feature_names_in_
        rows = map(model.training.rows, range(len(pairs.estimators_)))
        pairs.pairwise_indices_ = list(rows) if self.kernel == "precomputed" else None
        return pairs

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.input_tags.pairwise = self.kernel == "precomputed"
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return "_model" in vars(self)

    def __getstate__(self) -> dict[str, object]:
        state = {k: v for k, v in super().__getstate__().items() if k not in MADE_ON_DEMAND}
        if "_model" in state:
            state["_model"] = self._model.stored()
        return state | {"format": _storage.FORMAT}

    def __setstate__(self, state: dict) -> None:
        state = dict(state)
        if state.pop("format", None) is None:
            state = _old_pickles.estimator(state)
        elif "_model" in state:
            state["_model"] = Model.opened(state["_model"])
        super().__setstate__(state)

    @property
    def _fitted(self) -> Model:
        if not self.__sklearn_is_fitted__():
            check_is_fitted(self)
        return self._model

    @property
    def _sign(self) -> int:
        """With more than two classes, SVC counts a pair's first class as +1."""
        return 1 if len(self._fitted.training.pairs) == 1 else -1

    def _by_pairs(self) -> bool:
        if self.decision_function_shape not in ("ovr", "ovo"):
            raise ValueError(
                "decision_function_shape must be 'ovr' or 'ovo', "
                f"not {self.decision_function_shape!r}"
            )
        return self.decision_function_shape == "ovo"

    def _kernel_options(self) -> dict[str, Any]:
        options = {"gamma": self.gamma, "degree": self.degree, "coef0": self.coef0}
        given = {name: value for name, value in options.items() if value is not None}
        if not isinstance(self.gamma, Real) and self.gamma not in (None, "scale", "auto"):
            raise ValueError(f"gamma must be a number, 'scale' or 'auto', not {self.gamma!r}")
        if given and self.kernel is None:
            raise ValueError(
                f"{' and '.join(given)} would be ignored, as the default kernel is linear. "
                "Name the kernel: kernel='rbf', kernel='poly' or kernel='linear'"
            )
        if given and isinstance(self.kernel, Kernel):
            raise ValueError(f"{' and '.join(given)} would be ignored: {self.kernel} has its own")
        return given

    def _training_data(self, X: Any, y: Any) -> tuple[Matrix, Array]:
        check_unmasked(X, "X")  # scikit-learn's checks would drop the mask
        check_unmasked(y, "y")
        if isinstance(y, list | tuple):  # and would turn a 1 or a NaN among words into a word
            as_labels(y, len(y))
        if callable(self.kernel) or (_is_plain(X) and _is_plain(y, 1) and len(X) == len(y)):
            validate_data(self, X, y, skip_check_array=True)
        else:
            X, y = validate_data(self, X, y, accept_sparse="csr")
        X = read_points(self.kernel, X)
        return X, as_labels(y, X.shape[0])

    def _new_points(self, X: Any) -> Matrix:
        kernel = self._fitted.training.kernel
        named = hasattr(self, "feature_names_in_")
        if named or not _is_plain(X) or X.shape[1] != getattr(self, "n_features_in_", None):
            check_unmasked(X, "X")
            as_it_is = callable(self.kernel)
            X = validate_data(self, X, accept_sparse="csr", reset=False, skip_check_array=as_it_is)
        return kernel.read(X) if kernel else as_matrix(X)


def _is_plain(data: Any, ndim: int = 2) -> bool:
    """Whether an array needs none of scikit-learn's checks, which take as long as a small solve."""
    is_array = type(data) is np.ndarray
    return is_array and data.ndim == ndim and data.size > 0 and data.dtype.kind in "fiub"
