"""Advice on the slips that fail in Python or in SymPy, before the engine sees them.

Each error stays what it is, and gains a note. A notebook shows the note alone.
"""

import re
import sys
import traceback
from collections.abc import Iterator
from functools import partial
from types import CodeType, FrameType, TracebackType
from typing import Any

from sympy import Basic, IndexedBase, MatrixSymbol
from sympy.core.relational import Relational, _Inequality

from .reading import NO_MATRICES

CHAIN = (
    "write a chain such as 0 <= xi[i] <= 2 as two constraints, each with its own multiplier, "
    "and write max as sympy.Max"
)
_FORMULA = "'?(Indexed|IndexedBase|Symbol|Idx|Add|Mul|Pow|Sum|Max|Min|Abs|exp|log)'?"
_ARRAYS = (IndexedBase, MatrixSymbol)
_KINDS = (TypeError, AttributeError)
#: What to change, for each message of Python's, SymPy's or NumPy's own.
ADVICE = {
    f"{_FORMULA} object (is not iterable|cannot be interpreted as an integer)": (
        "a formula has no fixed size for sum() or range() to run over, "
        "so write a sum as total(xi[i], i)"
    ),
    f"object of type {_FORMULA} has no len": "write the number of points as n, or of features as d",
    "'Indexed' object is not subscriptable": "put the subscripts in one bracket, as in x[i, k]",
    rf"unsupported operand.* for \^: {_FORMULA}": "write a power with **, as in xi[i] ** 2",
    f"unsupported operand.* for @: {_FORMULA}": NO_MATRICES,
    f"{_FORMULA} object has no attribute '(T|dot)'": NO_MATRICES,
    "Mix of Matrix and Scalar symbols": NO_MATRICES,
    r"Invalid comparison of non-real (?!.*\b(I|zoo)\b)": NO_MATRICES,
    f"loop of ufunc does not support .* type {_FORMULA} ": (
        "a formula needs SymPy's functions, such as sympy.exp and sympy.log, in place of NumPy's"
    ),
}


def install() -> None:
    """Advise on a chain as it fails, and on the other slips if they end a notebook's cell."""
    _Inequality.__bool__ = _refuse_to_decide
    shell = "IPython" in sys.modules and sys.modules["IPython"].get_ipython()
    if shell and not shell.custom_exceptions:  # there is room for one handler only
        shell.set_custom_exc(_KINDS, _report_in_notebook)


def _refuse_to_decide(inequality: Relational) -> bool:
    try:
        return Relational.__bool__(inequality)
    except TypeError as error:
        _advise(error, CHAIN, alone=_is_about_arrays(sys._getframe(1)))
        raise


def _report_in_notebook(
    shell: Any, kind: type, error: BaseException, trace: TracebackType, tb_offset: int | None = None
) -> None:
    _advise_if_slip(error)
    shell.showtraceback((kind, error, trace), tb_offset=tb_offset)


def _advise_if_slip(error: BaseException) -> None:
    frames = (frame for frame, _ in traceback.walk_tb(error.__traceback__))
    callers = [frame for frame in frames if _package(frame) not in ("sympy", "numpy")]
    if isinstance(error, _KINDS) and callers and _is_about_arrays(callers[-1]):
        for message, advice in ADVICE.items():
            if re.match(message, str(error)):
                _advise(error, advice, alone=True)


def _advise(error: BaseException, advice: str, alone: bool) -> None:
    error.add_note(advice)
    if alone:
        vars(error)["_render_traceback_"] = partial(list, [f"{type(error).__name__}: {advice}"])


def _is_about_arrays(frame: FrameType) -> bool:
    """Whether this is the user's own code, and names a formula with an array in it."""
    if _package(frame) != "__main__":
        return False
    scope = {**frame.f_globals, **frame.f_locals}
    values = map(scope.get, _names(frame.f_code))
    return any(isinstance(value, Basic) and value.has(*_ARRAYS) for value in values)


def _package(frame: FrameType) -> str:
    return frame.f_globals.get("__name__", "").partition(".")[0]


def _names(code: CodeType) -> Iterator[str]:
    yield from (*code.co_names, *code.co_varnames, *code.co_cellvars, *code.co_freevars)
    for inner in code.co_consts:
        if isinstance(inner, CodeType):  # a comprehension
            yield from _names(inner)
