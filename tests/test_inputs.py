import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from softsvm_lib import solve

from .oracle import blobs

X = np.array([[200, 0, 3], [100, 7, 0], [0, 0, 0], [150, 9, 1], [30, 0, 250], [20, 4, 4]])
y = np.array([1, -1, -1, 1, 1, -1])
FRAME = pd.DataFrame(X, columns=["a", "b", "c"], index=list("uvwxyz"))


def scrambled_csr():
    """int64 indices, in reverse order, with the first entry split in two."""
    A = sparse.csr_array(X[:, ::-1].astype(float))
    data, indices = np.r_[1, A.data[0] - 1, A.data[1:]], 2 - np.r_[A.indices[0], A.indices]
    return sparse.csr_array((data, indices.astype("i8"), (A.indptr + (A.indptr > 0)).astype("i8")))


FORMS = {
    "list": X.tolist(),
    "frame": FRAME,
    "nullable": FRAME.convert_dtypes(),
    "fortran": np.asfortranarray(X, dtype=float),
    "scrambled": scrambled_csr(),
    "matrix": sparse.csr_matrix(X.astype("u1")),
    **{t: X.astype(t) for t in ("u1", "i2", "f2", "f4", ">f8", "O")},
    **{f: sparse.coo_array(X).asformat(f) for f in ("coo", "csc", "lil", "dok", "bsr", "dia")},
}


@pytest.mark.parametrize("kernel", [None, "rbf"])
@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_X_gives_the_same_answer(form, kernel):
    expected = pytest.approx(solve(X * 1.0, y, kernel=kernel).decision_function(X), abs=1e-7)
    s = solve(FORMS[form], y, kernel=kernel)
    assert s.decision_function(FORMS[form]) == expected
    assert s.decision_function(X) == expected
    assert s.decision_function(sparse.csr_array(X)) == expected


@pytest.mark.parametrize("pair", [(0, 1), (False, True), ("cat", "dog"), (-7.5, 2.5), (3, 200)])
@pytest.mark.parametrize("hold", [list, np.array, pd.Series, pd.Categorical, pd.DataFrame])
def test_any_two_labels_with_the_later_as_plus_one(pair, hold):
    labels = [pair[int(sign > 0)] for sign in y]
    s = solve(X, hold(labels))
    assert s.w == pytest.approx(solve(X, y).w)
    assert list(s.predict(X)) == labels


def test_rows_of_weight_zero_keep_their_place():
    s = solve([[1e30], [0], [4], [6]], [-1, -1, 1, 1], sample_weight=[0, 1, 1, 1])
    assert list(s.support) == [1, 2]
    assert list(s.cases) == ["ignored", "free on margin", "free on margin", "safe"]
    assert s.w == pytest.approx([0.5])


@pytest.mark.parametrize("kernel", [None, "rbf", lambda A, B: A @ B.T])
def test_arguments_are_not_changed_and_later_changes_do_not_matter(kernel):
    data, labels = blobs(40, 2)
    weight, A = np.ones(40), scrambled_csr()
    before = [a.copy() for a in (data, labels, weight, A.indices, A.data)]
    s, _ = solve(data, labels, sample_weight=weight, kernel=kernel), solve(A, y, kernel=kernel)
    assert all(map(np.array_equal, before, (data, labels, weight, A.indices, A.data)))
    f = s.decision_function(data)
    data[:], weight[:] = 0, 0
    assert np.array_equal(s.decision_function(before[0]), f) and "ignored" not in s.cases


def spoiled(value):
    return [[value, 0, 0], *X[1:].tolist()]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (dict(X=spoiled(np.nan)), "NaN"),
        (dict(X=spoiled(None)), "NaN or missing"),
        (dict(X=spoiled(pd.NA)), "NaN or missing"),
        (dict(X=sparse.csr_array(np.array(spoiled(np.nan)))), "NaN"),
        (dict(X=np.ma.masked_equal(X, 7)), "masked"),
        (dict(X=spoiled(np.inf)), "infinity"),
        (dict(X=spoiled(1e200)), "larger than"),
        (dict(X=spoiled(1j)), "complex"),
        (dict(X=sparse.csr_array(X * 1j)), "complex"),
        (dict(X=spoiled("tall")), "real numbers.*tall"),
        (dict(X=X.astype("M8[s]")), "dates"),
        (dict(X=[[1, 2], [3]]), "differ in length"),
        (dict(X=X[:, 0]), "two-dimensional"),
        (dict(X=X[:, :0]), "no columns"),
        (dict(X=X[:0], y=[]), "no rows"),
        (dict(X=[], y=[]), "no rows"),
        (dict(y=y[1:]), "mismatched lengths"),
        (dict(y=[1] * 6), "only one class"),
        (dict(y=[0, 1, 2] * 2), "3 classes"),
        (dict(y=[0, np.nan] * 3), "NaN"),
        (dict(y=["a", np.nan] * 3), "missing"),
        (dict(y=pd.Series(["a", None] * 3, dtype="string")), "missing"),
        (dict(y=[0, np.inf] * 3), "infinity"),
        (dict(y=pd.Series([1, "a"] * 3)), "cannot be sorted"),
        (dict(y=[1, "a"] * 3), "mixes text with other labels"),
        (dict(sample_weight=y > 0), "only one class"),
        (dict(sample_weight=y), "negative"),
        (dict(sample_weight=0 * y), "zero for every row"),
        (dict(sample_weight=[1, 2]), "mismatched lengths"),
        (dict(sample_weight=[np.nan] * 6), "sample_weight holds NaN"),
        *((dict(C=C), "C must be a positive") for C in (0, -1, np.nan, "1", None)),
        (dict(C=1e300), "hard margin is C=inf"),
        *((dict(tol=tol), "tol") for tol in (0, 1, np.nan)),
        (dict(kernel="sigmoid"), "kernel must be"),
        (dict(kernel="precomputed"), "square"),
        (dict(X=[[0], [1], [2]], y=[0, 1, 0], C=np.inf), "not separable"),
    ],
)
def test_bad_input_names_its_cause(change, cause):
    with pytest.raises(ValueError, match=cause):
        solve(**dict(X=X, y=y) | change)


def test_new_points_must_match_the_training_columns():
    s = solve(FRAME, y)
    with pytest.raises(ValueError, match="2 columns, but 3"):
        s.predict(X[:, :2])
    with pytest.raises(ValueError, match="has the columns"):
        s.predict(FRAME[["b", "a", "c"]])
