"""Stop a loop over an array, such as Python's sum(xi), which in SymPy has no end.

Python asks for entry 0, then entry 1, and so on, so it is there that the loop is stopped. To give
arrays an `__iter__`, even None, would make SymPy and NumPy take them for lists.
"""

import dis
import inspect
import sys
from functools import wraps
from types import FrameType
from typing import Any

from sympy import Indexed, IndexedBase

from .refusals import OutOfReach

# A loop may be ended by zip() or a break. One that gets this far is taken to have no end:
# adding up this many terms takes SymPy over a second.
LONGEST_LOOP = 500
# The instruction for a[b]. From Python 3.14 it is the second.
_SUBSCRIPTS = ("BINARY_SUBSCR", "BINARY_OP")

_sympys_entry = inspect.unwrap(IndexedBase.__getitem__)  # SymPy's own, even after a reload


def install() -> None:
    IndexedBase.__getitem__ = _entry


@wraps(_sympys_entry)
def _entry(array: IndexedBase, place: Any, **options: Any) -> Indexed:
    if type(place) is int and place in (0, LONGEST_LOOP):
        caller = sys._getframe(1)
        if _is_looping(caller) and (place == LONGEST_LOOP or _is_summing(caller, array)):
            raise OutOfReach(
                f"{array} has no fixed size for sum() or a loop to run over, "
                f"so write a sum as total({array}[i], i)"
            )
    return _sympys_entry(array, place, **options)


def _is_looping(frame: FrameType) -> bool:
    return dis.opname[frame.f_code.co_code[frame.f_lasti]] not in _SUBSCRIPTS


def _is_summing(frame: FrameType, array: IndexedBase) -> bool:
    """Whether the last two things that the frame took up were `sum` and the array."""
    done = (step for step in dis.get_instructions(frame.f_code) if step.offset < frame.f_lasti)
    names = [step.argval for step in done if step.opname.startswith("LOAD")]
    scope = {**frame.f_globals, **frame.f_locals}
    return names[-2:-1] == ["sum"] and scope.get(names[-1]) is array
