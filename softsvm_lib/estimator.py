"""`solve` as a scikit-learn classifier, with SVC's names and meanings."""

from itertools import combinations
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn import config_context
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.multiclass import OneVsOneClassifier
from sklearn.utils.class_weight import compute_class_weight
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from .inputs import Array, Matrix, as_matrix, as_weights
from .kernels import RBF, Polynomial, default_gamma
from .solving import solve


class SoftMarginSVC(ClassifierMixin, BaseEstimator):
    """A certified stand-in for scikit-learn's SVC. The default kernel is linear.

    :param C: The price of a unit of slack; ``inf`` for the hard margin.
    :param kernel: "linear", "poly", "rbf", "precomputed", or a function ``K(A, B)``.
    :param degree: The degree of "poly".
    :param gamma: A number, "scale" or "auto", for "poly" and "rbf".
    :param coef0: The constant of "poly".
    :param class_weight: A factor on C for each class, as a dict, or "balanced".
    :param tol: The largest relative duality gap to accept.

    After `fit`, `classes_`, `coef_`, `intercept_`, `dual_coef_`, `support_`, `support_vectors_`
    and `n_support_` are as in SVC. `solution_` is the :class:`Solution` of a two-class fit. More
    classes are fitted pair by pair, and `one_vs_one_.estimators_` holds the pairs.
    """

    def __init__(
        self,
        C: float = 1.0,
        kernel: Any = "linear",
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 0.0,
        class_weight: dict[Any, float] | str | None = None,
        tol: float = 1e-8,
    ) -> None:
        self.C, self.kernel, self.class_weight, self.tol = C, kernel, class_weight, tol
        self.degree, self.gamma, self.coef0 = degree, gamma, coef0

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit to two or more classes. A weight of 2 is the same as a repeated row."""
        for name in ("solution_", "one_vs_one_"):
            self.__dict__.pop(name, None)
        X, y = self._validated(X, y)
        classes, index = np.unique(y, return_inverse=True)
        if len(classes) > 2:
            check_classification_targets(y)
        weight = as_weights(sample_weight, len(y))
        gamma = self._gamma(X, weight)
        if self.class_weight is not None:
            kept = weight > 0
            present = np.unique(y[kept])
            factors = compute_class_weight(
                self.class_weight, classes=present, y=y[kept], sample_weight=weight[kept]
            )
            weight[kept] *= as_weights(factors, len(present))[np.searchsorted(present, y[kept])]
        present = np.bincount(index, weight) > 0
        self.classes_, self._rows = classes[present], np.flatnonzero(present[index])
        if len(self.classes_) < 2:
            raise ValueError("only one class is present, or has any weight; two are needed")
        if len(self.classes_) == 2:
            y = np.where(present[index], y, self.classes_[:1])  # a class of no weight is no third
            self.solution_ = solve(
                X, y, self.C, sample_weight=weight, kernel=self._kernel(gamma), tol=self.tol
            )
            pairs = [(self.solution_, np.arange(len(y)))]
        else:
            rows = self._rows
            pair = clone(self).set_params(gamma=gamma, class_weight=None)
            with config_context(enable_metadata_routing=True):
                self.one_vs_one_ = OneVsOneClassifier(pair.set_fit_request(sample_weight=True))
                self.one_vs_one_.fit(self._seen(X[rows]), y[rows], sample_weight=weight[rows])
            pairs = [
                (fitted.solution_, np.flatnonzero(np.isin(y, two)))
                for fitted, two in zip(self.one_vs_one_.estimators_, combinations(self.classes_, 2))
            ]
        self._lay_out(X, (np.cumsum(present) - 1)[index], pairs)
        return self

    def decision_function(self, X: Any) -> Array:
        """f(x) for two classes. For more, a score for each class: its votes, with ties broken."""
        check_is_fitted(self)
        X = validate_data(self, X, accept_sparse="csr", reset=False)
        if hasattr(self, "solution_"):
            return self.solution_.decision_function(X)
        return self.one_vs_one_.decision_function(self._seen(X))

    def predict(self, X: Any) -> Array:
        """The class of each row of X."""
        f = self.decision_function(X)
        return self.classes_[(f > 0).astype(int) if f.ndim == 1 else f.argmax(axis=1)]

    @property
    def coef_(self) -> Array:
        """w for each pair of classes. For the linear kernel only."""
        check_is_fitted(self)
        return self._sign * np.array([solution.w for solution in self._solutions])

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse, tags.input_tags.pairwise = True, self.kernel == "precomputed"
        return tags

    def _validated(self, X: Any, y: Any) -> tuple[Matrix, Array]:
        # On a small problem scikit-learn's checks take as long as the solve. Plain numeric
        # arrays need none of its conversions, and `solve` checks their values.
        plain = type(X) is type(y) is np.ndarray and X.dtype == float and y.dtype.kind in "fiub"
        plain = plain and X.ndim == 2 and X.size > 0 and y.shape == X.shape[:1]
        X, y = validate_data(self, X, y, accept_sparse="csr", skip_check_array=plain)
        return as_matrix(X), y

    def _gamma(self, X: Matrix, weight: Array) -> Any:
        if self.kernel not in ("poly", "rbf"):
            return self.gamma
        if self.gamma == "scale":
            return default_gamma(X, weight)
        return 1 / X.shape[1] if self.gamma == "auto" else self.gamma

    def _kernel(self, gamma: float) -> Any:
        if self.kernel == "poly":
            return Polynomial(self.degree, gamma, self.coef0)
        return RBF(gamma) if self.kernel == "rbf" else self.kernel

    def _seen(self, X: Matrix) -> Matrix:
        """A precomputed kernel loses the columns of classes that have no weight."""
        return X[:, self._rows] if self.kernel == "precomputed" else X

    def _lay_out(self, X: Matrix, index: Array, pairs: list[tuple[Any, Array]]) -> None:
        """SVC's attributes. With more than two classes, it counts a pair's *first* class as +1."""
        k = len(self.classes_)
        self._solutions, self._sign = [solution for solution, _ in pairs], 1 if k == 2 else -1
        coef = np.zeros((k - 1, len(index)))
        for (i, j), (solution, rows) in zip(combinations(range(k), 2), pairs):
            alpha = self._sign * solution.lam * solution.problem.y
            coef[np.where(index[rows] == i, j - 1, i), rows] = alpha
        support = np.flatnonzero(coef.any(axis=0))
        self.support_ = support[np.argsort(index[support], kind="stable")]
        self.n_support_ = np.bincount(index[support], minlength=k)
        self.dual_coef_ = coef[:, self.support_]
        self.intercept_ = self._sign * np.array([solution.b for solution in self._solutions])
        given = self.kernel == "precomputed"
        self.support_vectors_ = np.empty((0, 0)) if given else X[self.support_]
        if sparse.issparse(self.support_vectors_):
            self.support_vectors_ = sparse.csr_matrix(self.support_vectors_)
