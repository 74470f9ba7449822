"""A whole table, checked before any row is spent on it."""

from collections.abc import Hashable
from difflib import SequenceMatcher
from typing import Any

import pandas as pd

from .columns import THOUSANDS, as_text, has_decimal_commas, listed, read_column, refusal, tidy

FEWEST = 10  # rows in a class: two to test on, and enough for five folds within five folds


def read_table(table: Any, target: Hashable) -> tuple[pd.DataFrame, pd.Series]:
    """Split a table into features and labels, or say which column is at fault and how to mend it.

    Rows with a blank target are left out. Only the spelling of cells is looked at, and no
    statistic is kept, so this can come before the test rows are set aside.

    :param table: A DataFrame. It is not changed.
    :param target: The name of a column with two values, each in ten rows or more.
    :returns: The other columns, as :func:`read_features` gives them, and the labels as text.
    :raises ValueError: If the target is not such a column, or another column is ambiguous.

    >>> import pandas as pd
    >>> from softsvm_lib.tables import read_table
    >>> table = pd.DataFrame({"age": ["31", "?", "58"] * 10, "left": [True, False, None] * 10})
    >>> X, labels = read_table(table, "left")
    >>> X["age"].tolist()[:2], labels.tolist()[:2]
    ([31.0, nan], ['True', 'False'])
    """
    names = _names(table)
    if tidy(target) not in names:
        wanted = tidy(target).lower()
        nearest = sorted(names, key=lambda name: -SequenceMatcher(a=wanted, b=name.lower()).ratio())
        raise ValueError(
            f"the target {target!r} is not a column. The nearest names are {listed(nearest)}.\n"
            '  If the names have run together, give pd.read_csv the separator, as in sep=";"\n'
            "  If they come from a title, give it the number of lines above the header, "
            "as in skiprows=1"
        )
    target = table.columns[names.index(tidy(target))]
    labels = as_text(table[target].convert_dtypes())  # a blank turns 0 and 1 into 0.0 and 1.0
    _check_classes(labels)
    labelled = labels.notna().to_numpy()
    features = table.loc[labelled, table.columns != target]
    return read_features(features), labels[labelled].rename(tidy(target))


def read_features(table: Any) -> pd.DataFrame:
    """Read each column as numbers, dates or categories, and refuse one that is ambiguous.

    Yes and no, or true and false, become 1 and 0. An empty cell, "?" or "n/a" is blank.
    A column of pandas' type `category` is always read as categories. To settle
    whether 1,234 is about one or about a thousand, set `table.attrs["decimal"]` to "," or ".".

    :param table: A DataFrame, such as new rows to be predicted. It is not changed.
    :returns: A table of floats, dates and categoricals, whose column names are strings.
    :raises ValueError: For 40,245 or 01/02/2024, unless other cells of the column settle what is
        meant; for numbers mixed with words; for Left beside left; and for infinity.

    >>> import pandas as pd
    >>> from softsvm_lib.tables import read_features
    >>> read_features(pd.DataFrame({"pay": ["40,245", "987.5"], "on": ["1/2/2024", "13/2/2024"]}))
           pay         on
    0  40245.0 2024-02-01
    1    987.5 2024-02-13
    """
    names = _names(table)
    decimal = table.attrs.get("decimal")
    if decimal not in (None, *THOUSANDS):
        raise ValueError(f'table.attrs["decimal"] must be "." or ",", not {decimal!r}')
    given = {name: column.reset_index(drop=True) for name, (_, column) in zip(names, table.items())}
    columns = {name: read_column(column, decimal) for name, column in given.items()}
    read = pd.DataFrame(columns, index=range(len(table)))
    _check_marks([given[name] for name in read.select_dtypes(float)])
    return read.set_axis(table.index)


def _names(table: Any) -> list[str]:
    if not isinstance(table, pd.DataFrame):
        raise ValueError(f"the table must be a pandas DataFrame, not {type(table).__name__}")
    names = pd.Index([tidy(name) for name in table.columns])
    if names.has_duplicates:
        raise refusal(names[names.duplicated()][0], "occurs twice. Rename or drop one of them.")
    return list(names)


def _check_classes(labels: pd.Series) -> None:
    counts = labels.value_counts()
    if len(counts) != 2:
        fix = 'Name another target, or map it to two: COLUMN = COLUMN.map({"a": "yes", "b": "no"})'
        if counts.index.str.lower().nunique() == 2:
            fix = "If capitals do not matter: COLUMN = COLUMN.str.lower()"
        if len(counts) == 1 and labels.hasnans:
            fix = 'Blank cells do not count. If they are a class: COLUMN = COLUMN.fillna("other")'
        if counts.empty:
            fix = "If the rows of the file end in a separator, give pd.read_csv index_col=False"
        fault = f"is the target, and needs two values, but has {len(counts)}"
        raise refusal(labels.name, f"{fault}: [{listed(counts.index)}].", fix)
    if counts.min() < FEWEST:
        fault = f"has {counts.idxmin()!r} in only {counts.min()} of its rows"
        raise refusal(labels.name, f"{fault}. To tune and test, each class needs {FEWEST}.")


def _check_marks(numbers: list[pd.Series]) -> None:
    """In a file with decimal commas, pandas takes 1.234 for a fraction unless it is told."""
    commas = [column.name for column in numbers if has_decimal_commas(column)]
    points = [c.name for c in numbers if c.dtype.kind == "f" and (c % 1 > 0).any()]
    if commas and points:
        raise refusal(
            points[0],
            f"is ambiguous: its points may mark thousands, since {commas[0]!r} has decimal commas.",
            "If they do, give pd.read_csv dtype=str, so that the cells arrive as they are spelt.",
            f"If not, convert {commas[0]!r} to numbers yourself.",
        )
