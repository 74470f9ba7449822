"""What is timed: data sets, and the comparisons that each takes part in."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from tools.data import files, load, standardised


class Case(NamedTuple):
    name: str
    C: float = 1.0
    rbf: bool = False  # with γ = 1/d
    raw: bool = False

    @property
    def title(self) -> str:
        notes = ["raw"] * self.raw + [f"C = {self.C:g}"] * (self.C != 1)
        return ", ".join([self.name.removesuffix("_tshirt_shirt"), *notes])


def gaussian(n: int, d: int) -> tuple[Any, Any]:
    """Two overlapping clouds."""
    random = np.random.default_rng(0)
    X = random.normal(size=(n, d))
    return X, np.sign(X.sum(axis=1) / d**0.5 + 0.5 * random.normal(size=n))


def words(n: int, d: int) -> tuple[Any, Any]:
    """Unit-length rows of about 50 words, drawn by Zipf's law and weighted by their rarity."""
    random, chance = np.random.default_rng(0), 1 / np.arange(1, d + 1)
    columns = random.choice(d, 50 * n, p=chance / chance.sum())
    X = sparse.csr_matrix((np.log(columns + 2), columns, np.arange(n + 1) * 50), shape=(n, d))
    X.sum_duplicates()
    X = sparse.csr_matrix(X.multiply(1 / sparse.linalg.norm(X, axis=1)[:, None]))
    scores = X @ random.normal(size=d)
    return X, np.sign(scores - np.median(scores) + 0.3 * random.normal(size=n))


GENERATED = {
    "made tall": lambda: gaussian(100_000, 50),
    "made wide": lambda: gaussian(1_000, 10_000),
    "made text": lambda: words(20_000, 50_000),
    "made medium": lambda: gaussian(10_000, 20),
    "made million": lambda: gaussian(1_000_000, 50),
    "made 50,000": lambda: gaussian(50_000, 50),
}


def data(case: Case) -> tuple[Any, Any]:
    """Dense public sets are standardised unless the case is raw. Labels are ±1."""
    if case.name in GENERATED:
        return GENERATED[case.name]()
    if case.name in files():
        X, y = load(case.name)
    else:
        from sklearn import datasets

        X, y = getattr(datasets, f"load_{case.name}")(return_X_y=True)
    if sparse.issparse(X):
        X.indices, X.indptr = X.indices.astype("i4"), X.indptr.astype("i4")  # as LIBSVM needs
    else:
        X = np.ascontiguousarray(X if case.raw else standardised(X), dtype=float)
    return X, np.where(y > np.median(np.unique(y)), 1.0, -1.0)


def _public(*cases: Case) -> Iterator[Case]:
    return (case for case in cases if case.name in files())


_LARGE = [
    *_public(*map(Case, ("spambase", "magic", "shuttle", "skin", "a9a", "w8a", "sms_tfidf"))),
    *_public(Case("fashion_tshirt_shirt", C=0.01)),
    Case("made tall"),
    Case("made text"),
]
LINEAR = [*_LARGE, *_public(Case("spambase", raw=True))]
ROUGH = [*_LARGE, Case("made wide")]
RBF = [
    *_public(
        *(
            Case(name, rbf=True)
            for name in (
                "svmguide1",
                "spambase",
                "magic",
                "shuttle",
                "a9a",
                "w8a",
                "fashion_tshirt_shirt",
            )
        )
    ),
    Case("made medium", rbf=True),
]
SMALL = [*_public(Case("heart_scale", raw=True), Case("sonar"), Case("colon"))]
SMALL += [Case("breast_cancer")]
