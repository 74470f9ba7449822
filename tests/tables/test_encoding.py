import numpy as np
import pandas as pd
import pytest

from softsvm_lib.tables import describe_columns, encoder, read_features, read_table

from .customers import customers

pytestmark = pytest.mark.filterwarnings("error")
ROW = np.arange(200)


@pytest.mark.parametrize(
    ("name", "cells", "read_as", "features"),
    [
        ("c", ROW**2, "number", 1),
        ("paid", ROW**2, "number", 1),
        ("c", ROW / 7, "number", 1),
        ("c", ["yes", None] * 100, "number", 1),
        ("c", pd.date_range("2024-01-01", periods=200).astype(str), "date", 8),
        ("c", [f"t{i % 39}" for i in ROW], "few categories", 39),
        ("c", [f"t{min(i, 20)}" for i in ROW], "few categories", 2),
        ("c", [f"t{i % 40}" for i in ROW], "many categories", 1),
        ("c", ROW + 1000.0, "left out: identifier", 0),
        ("userId", ROW**2, "left out: identifier", 0),
        ("c", [f"t{i}" for i in ROW], "left out: identifier", 0),
        ("c", ["same"] * 200, "left out: constant", 0),
        ("c", ["?"] * 200, "left out: empty", 0),
    ],
)
def test_the_description_says_what_the_encoder_does(name, cells, read_as, features):
    X = read_features(pd.DataFrame({"age": ROW % 9, name: cells}))
    assert describe_columns(X).loc[name, "read as"] == read_as
    assert encoder(X).fit_transform(X, ROW % 3 == 0).shape == (200, 1 + features)


def test_a_table_with_nothing_to_learn_from_is_refused():
    with pytest.raises(ValueError, match="no column to learn from.*'row': 'left out: identifier'"):
        encoder(read_features(pd.DataFrame({"row": ROW})))


def test_numbers_keep_every_digit():
    X = read_features(pd.DataFrame({"c": 1e9 + ROW / 8, "town": ["Ayr", "Ely"] * 100}))
    assert (encoder(X).fit_transform(X)[:, 0] == 1e9 + ROW / 8).all()


def test_many_categories_carry_their_signal_but_not_a_rows_own_label():
    city = np.arange(2000) // 2 % 100
    told = city % 2
    pairs = [f"p{i // 2}" for i in range(2000)]
    untold = np.random.RandomState(0).randint(2, size=2000)
    X = read_features(pd.DataFrame({"city": [f"c{i}" for i in city], "pair": pairs}))
    assert np.corrcoef(encoder(X).fit_transform(X, told)[:, 0], told)[0, 1] > 0.99
    first, again = (encoder(X).fit_transform(X, untold)[:, 1] for _ in range(2))
    assert abs(np.corrcoef(first, untold)[0, 1]) < 0.1 and (first == again).all()


@pytest.mark.parametrize("new", [{}, {"plan": "gold", "city": "Ys"}, {"plan": "", "joined": ""}])
def test_a_single_new_row_is_encoded_like_the_others(new):
    table = customers().assign(city=[f"c{i % 50}" for i in range(240)])
    X, labels = read_table(table, "outcome")
    fitted = encoder(X).fit(X, labels)
    alone = fitted.transform(read_features(table[:1].astype(str).assign(**new)))
    kept = [not any(name in out for name in new) for out in fitted.get_feature_names_out()]
    assert (alone[0, kept] == fitted.transform(X)[0, kept]).all()
