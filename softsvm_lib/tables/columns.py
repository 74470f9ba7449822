"""One column as numbers, dates or categories, judged only by how its cells are spelt."""

import re
import unicodedata
import warnings
from collections.abc import Hashable, Iterable
from functools import partial

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype
from pandas.tseries.api import guess_datetime_format

from ..inputs import LARGEST

BLANK = ["", "?", "na", "n/a", "#n/a", "nan", "null"]
DASHES = r"[-–—.]+"  # a blank among numbers or dates, but a value among words, as in + and -
THOUSANDS = {".": ",", ",": "."}  # the mark that goes with each decimal mark
TRUTH = {"true": 1, "false": 0, "yes": 1, "no": 0}
NUMERIC = ("integer", "floating", "mixed-integer-float", "decimal")  # as pandas infers them
MOST = 0.5  # with this share of distinct values as numbers or dates, the others are slips
SAMPLE = 20  # values from which the formats of a date are guessed; all values must then fit one
SHOWN = 6  # values that a message lists
AS_CATEGORIES = 'To keep each value as a category: COLUMN = COLUMN.astype("category")'

# A number with its unit, if it has one: -$1,200.50, 12 %, 3,5 kg.
QUANTITY = (
    r"^(?P<sign>[-+]?)(?P<before>[$€£¥₹]?) ?"
    r"(?P<number>[-+]?[.,]?\d(?:[\d.,' ’]*\d)?\.?(?:[eE][-+]?\d+)?|(?i:inf(?:inity)?$))"
    r" ?(?P<after>[$€£¥₹%]|[^\W\d]{0,6})$"
)
# Dates whose format pandas does not always guess.
FORMATS = ["ISO8601", "%B %Y", "%b %Y", "%m/%Y", "%Y年%m月%d日"]
# The shape of a date, even of one that no format reads: 1/2/24, 1-Feb-24.
DATE = r"\d{1,4}(?:[-/.]\d\d?[-/.]|[-/ ][A-Za-z]{3}[-/ ])\d{1,4}(?:$|[ T])"


def read_column(column: pd.Series, decimal: str | None) -> pd.Series:
    """Floats, dates or a categorical. A categorical is the caller's word, and stays one."""
    if column.dtype.kind == "M":
        return column
    if column.dtype.kind == "m":
        return column.dt.total_seconds()
    if infer_dtype(column) in NUMERIC:
        return _finite(column)
    text = as_text(column)
    if isinstance(column.dtype, pd.CategoricalDtype):
        return text.astype("category")
    blanked = column.mask(text.isna())
    if infer_dtype(blanked) in NUMERIC:  # true numbers, with a "?" among them
        return _finite(blanked)

    # Each distinct value is read once. A reader gives None if the column is not of its kind.
    values = pd.Series(text.dropna().unique(), name=column.name, dtype=object)
    values.index = pd.Index(values)
    values = values[~values.str.fullmatch(DASHES).astype(bool)]
    for read in (_truths, partial(_numbers, decimal=decimal), _dates):
        if (meanings := read(values)) is not None:
            return meanings.reindex(text).set_axis(column.index).rename(column.name)
    _check_capitals(values)
    return text.astype("category")


def tidy(value: object) -> str:
    """Text without the differences that cannot be seen."""
    return " ".join(unicodedata.normalize("NFC", str(value)).removeprefix("\ufeff").split())


def as_text(column: pd.Series) -> pd.Series:
    """Each cell as tidy text, or NaN if it is blank."""
    text = pd.Series(map(tidy, column), column.index, dtype=object, name=column.name)
    return text.mask(column.isna() | text.str.lower().isin(BLANK))


def has_decimal_commas(column: pd.Series) -> bool:
    """Whether a column that was read as numbers spelt them as in 3,5."""
    return column.dtype.kind in "OU" and as_text(column).str.contains(r",(?!\d{3}\b)").any()


def refusal(name: Hashable, fault: str, *fixes: str) -> ValueError:
    """An error that names the column. In a fix, COLUMN stands for the code that selects it."""
    name = name.item() if isinstance(name, np.generic) else name
    column = f"table[{name!r}]"
    lines = (f"\n  {fix.replace('COLUMN', column)}" for fix in fixes)
    return ValueError(f"column {name!r} {fault}" + "".join(lines))


def listed(values: Iterable[object]) -> str:
    shown = [repr(value) for value in values]
    return ", ".join(shown[:SHOWN]) + (", …" if len(shown) > SHOWN else "")


def _finite(column: pd.Series) -> pd.Series:
    numbers = column.to_numpy(float, na_value=np.nan)
    if (huge := numbers[np.abs(numbers) > LARGEST]).size:
        raise refusal(
            column.name,
            f"holds {huge[0]}, which cannot be scaled.",
            "To make it blank: "
            f'COLUMN = COLUMN.mask(pd.to_numeric(COLUMN, errors="coerce").abs() > {LARGEST})',
        )
    return pd.Series(numbers, column.index, name=column.name)


def _truths(values: pd.Series) -> pd.Series | None:
    truths = values.str.lower().map(TRUTH).astype(float)
    return truths if truths.notna().all() else None


def _numbers(values: pd.Series, decimal: str | None) -> pd.Series | None:
    parts = values.str.replace("−", "-").str.extract(QUANTITY)
    signed = (parts["sign"].fillna("") + parts["number"].fillna("")).astype(object)
    readings = {mark: _with_mark(signed, mark) for mark in THOUSANDS}
    numeric = pd.concat(readings, axis=1).notna().any(axis=1)
    if numeric.mean() < MOST:
        return None
    units = parts["before"] + parts["after"]
    if (odd := values[~numeric | (units != units.mode()[0])]).size:
        raise refusal(
            values.name,
            f"mixes numbers, such as {values.drop(odd).iloc[0]!r}, with {listed(odd)}.",
            "Correct those cells, or have pd.read_csv take them as blank: "
            f"na_values=[{listed(odd)}]",
            AS_CATEGORIES,
        )
    fixes = (
        'If the table writes a half as 0.5: table.attrs["decimal"] = "."',
        'If it writes 0,5: table.attrs["decimal"] = ","',
        "If it has both, correct the cells.",
    )
    allowed = [readings[decimal]] if decimal else list(readings.values())
    return _finite(_agreed(values, allowed, fixes).rename(values.name))


def _with_mark(values: pd.Series, decimal: str) -> pd.Series:
    """The numbers that can be written with this decimal mark, and NaN for the other values."""
    gap = f"[{THOUSANDS[decimal]}' ’]"
    whole = rf"[1-9]\d{{0,2}}(?:{gap}\d{{2,3}})*{gap}\d{{3}}|\d*"
    fits = values.str.fullmatch(rf"(?i)[-+]?(?:(?:{whole})(?:[{decimal}]\d*)?(?:e.*)?|inf.*)")
    plain = values.str.replace(gap, "", regex=True).str.replace(decimal, ".")
    return pd.to_numeric(plain.where(fits), errors="coerce")


def _dates(values: pd.Series) -> pd.Series | None:
    readings = [
        pd.to_datetime(values, format=form, errors="coerce", utc=True).dt.tz_localize(None)
        for form in _formats(values)
    ]
    dated = values.str.match(DATE) | pd.concat(readings, axis=1).notna().any(axis=1)
    if dated.mean() < MOST:
        return None
    fix = 'Give the format of your dates, as in: COLUMN = pd.to_datetime(COLUMN, format="%d/%m/%Y")'
    return _agreed(values, readings, (fix, "A year of two digits is %y.", AS_CATEGORIES))


def _formats(values: pd.Series) -> list[str]:
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # we try both orders
        guesses = {
            guess_datetime_format(value, dayfirst=dayfirst) or ""
            for value in values.head(SAMPLE)
            for dayfirst in (False, True)
        }
    # Nobody puts the day between the year and the month.
    return FORMATS + sorted(g for g in guesses if "%Y" in g and not re.match("%Y.?%d", g))


def _agreed(values: pd.Series, readings: list[pd.Series], fixes: Iterable[str]) -> pd.Series:
    """The one reading that fits every value. Several will do if they say the same."""
    best, *others = sorted(readings, key=pd.Series.count, reverse=True)
    if (unread := values[best.isna()]).size:
        fault = f"holds {listed(unread)}, and no one format reads all its values for certain."
        raise refusal(values.name, fault, *fixes)
    for other in others:
        if other.notna().all() and (unsure := values[other != best]).size:
            value = unsure.iloc[0]
            either = " or ".join(str(r[value]).removesuffix(" 00:00:00") for r in (best, other))
            raise refusal(values.name, f"is ambiguous: {value!r} could be {either}.", *fixes)
    return best


def _check_capitals(values: pd.Series) -> None:
    """Left and left are probably one value, but the genotypes AA and Aa are two."""
    lower = values.str.lower()
    if (twins := lower[lower.duplicated()]).size:
        raise refusal(
            values.name,
            f"holds {listed(values[lower == twins.iloc[0]])}, which differ only in capitals.",
            "If they are the same: COLUMN = COLUMN.str.lower()",
            AS_CATEGORIES,
        )
