"""What becomes of each column. All of this is decided from the training rows."""

import re

import pandas as pd
import sklearn
from sklearn.compose import ColumnTransformer
from sklearn.model_selection import StratifiedKFold
from sklearn.preprocessing import OneHotEncoder, TargetEncoder
from sklearn.utils.fixes import parse_version
from skrub import DatetimeEncoder, TableVectorizer

from .columns import listed

MANY = 40  # from this many categories on, a feature for each costs too much memory
RARE = 5  # a category with fewer rows is pooled: a weight of its own would only learn them by heart
DISTINCT = 0.95  # an identifier differs in this share of rows: a few may be blank or repeated
SPARSEST = 2  # row numbers span at most this many values per row, even with the test rows gone
NAMED_AS_ID = re.compile(r"(^|[\W_])(id|Id|ID)$|[a-z]I[dD]$")

NUMBER = "number"
DATE = "date"
FEW_CATEGORIES = "few categories"
MANY_CATEGORIES = "many categories"


def encoder(X: pd.DataFrame) -> ColumnTransformer:
    """The first step of a pipeline, which turns the columns of X into numbers.

    Numbers pass through, and skrub's `TableVectorizer` encodes the rest. A date gives its time,
    and its place in the year, month, week and day. Under 40 categories give a 0 or 1 each. More
    give one feature, the share of class +1 in each category, estimated from other rows.
    Blanks in numbers and dates stay NaN, and nothing is scaled.

    :param X: The training rows, as :func:`read_table` gave them.
    :returns: An unfitted transformer, which leaves out what :func:`describe_columns` says it does.
    :raises ValueError: If every column is left out.

    >>> import pandas as pd
    >>> from softsvm_lib.tables import encoder, read_features
    >>> X = read_features(pd.DataFrame({"age": [31, 58] * 5, "town": ["Ayr", "Ely"] * 5}))
    >>> encoder(X).fit_transform(X)[:2]
    array([[31.,  1.,  0.],
           [58.,  0.,  1.]])
    """
    roles = {name: _role(column) for name, column in X.items()}
    numbers = [name for name in X if roles[name] == NUMBER]
    others = [name for name in X if roles[name] in (DATE, FEW_CATEGORIES, MANY_CATEGORIES)]
    if not numbers + others:
        raise ValueError(f"the table has no column to learn from: {roles}")
    vectorizer = TableVectorizer(
        cardinality_threshold=MANY,
        low_cardinality=OneHotEncoder(
            min_frequency=RARE, handle_unknown="infrequent_if_exist", sparse_output=False
        ),
        high_cardinality=_target_encoder(),
        datetime=DatetimeEncoder(add_weekday=True, periodic_encoding="circular"),
        drop_null_fraction=None,
    )
    # Numbers go round skrub, which would cut them to float32.
    return ColumnTransformer([("numbers", "passthrough", numbers), ("others", vectorizer, others)])


def describe_columns(X: pd.DataFrame) -> pd.DataFrame:
    """How each column was read, and whether :func:`encoder` leaves it out.

    It leaves out a column that is empty, constant or an identifier. An identifier differs in
    nearly every row. It is text, or whole numbers that count the rows or are named as in "user_id".

    :param X: The training rows, as :func:`read_table` gave them.
    :returns: For each column, what it was read as, its range or its values, and its blank cells.

    >>> import pandas as pd
    >>> from softsvm_lib.tables import describe_columns, read_features
    >>> table = pd.DataFrame({"row": [1, 2, 3], "age": ["31", "?", "58"]})
    >>> describe_columns(read_features(table))
                      read as    values  blank
    row  left out: identifier    1 to 3      0
    age                number  31 to 58      1
    """
    rows = [(_role(column), _values(column), column.isna().sum()) for _, column in X.items()]
    return pd.DataFrame(rows, index=X.columns, columns=["read as", "values", "blank"])


def _role(column: pd.Series) -> str:
    values = column.dropna()
    is_text = isinstance(column.dtype, pd.CategoricalDtype)
    if values.empty:
        return "left out: empty"
    if column.nunique(dropna=False) == 1:  # "yes" or nothing is two values
        return "left out: constant"
    if column.dtype.kind == "M":
        return DATE
    if values.nunique() >= DISTINCT * len(column) and (is_text or _numbers_the_rows(values)):
        return "left out: identifier"
    if is_text:
        return FEW_CATEGORIES if values.nunique() < MANY else MANY_CATEGORIES
    return NUMBER


def _numbers_the_rows(values: pd.Series) -> bool:
    dense = values.max() - values.min() < SPARSEST * len(values)
    return (values % 1 == 0).all() and (dense or bool(NAMED_AS_ID.search(values.name)))


def _values(column: pd.Series) -> str:
    values = column.dropna()
    if values.empty:
        return ""
    if isinstance(column.dtype, pd.CategoricalDtype):
        return listed(values.astype(object).value_counts().index)
    form = "%Y-%m-%d" if column.dtype.kind == "M" else "g"
    return f"{values.min():{form}} to {values.max():{form}}"


def _target_encoder() -> TargetEncoder:
    """With seeded folds, which scikit-learn takes in another way from version 1.9."""
    if parse_version(sklearn.__version__) < parse_version("1.9"):
        return TargetEncoder(random_state=0)
    return TargetEncoder(cv=StratifiedKFold(shuffle=True, random_state=0))
