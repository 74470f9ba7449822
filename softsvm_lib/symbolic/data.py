"""The numbers given for a formula's symbols, checked against the way that it uses them."""

from collections.abc import Container, Iterable, Mapping
from math import prod
from typing import Any

import numpy as np
import sympy as sp
from sympy import Basic, Expr, Indexed, Sum

from .indices import POINTS, Range, free_indices, length, range_of
from .kernels import GRAM, K
from .reading import axes, check_dict
from .refusals import Refusal


class Data:
    """`values` for the symbols of `expr`, with every size that the arrays show."""

    def __init__(self, expr: Basic, values: Mapping[Any, Any], unknown: Container = ()) -> None:
        """Any value that is given for one of the `unknown` is left out."""
        check_dict(values, "the values", "{x: X, y: labels, C: 1}")
        given = (name for name in values if name not in unknown)
        self.values = {GRAM if name is K else name: values[name] for name in given}
        self.axes = axes(expr)
        for array, spans in self.axes.items():
            if array not in self.values:
                continue
            shape = self[array].shape
            if len(shape) != len(spans):
                raise Refusal(f"{array} needs {len(spans)} axes, but its shape is {shape}")
            for span, count in zip(spans, shape):
                if span:
                    self._read_size(array, span, count)

    def __getitem__(self, name: Expr) -> np.ndarray:
        if name not in self.values:
            raise Refusal(self._missing(name))
        value = np.asarray(self.values[name])
        if value.dtype.kind not in "biufO":
            raise Refusal(f"the value of {name} must be real, and is of type {value.dtype}")
        if value.ndim and isinstance(name, sp.Symbol):
            raise Refusal(f"{name} is one number, but its shape is {value.shape}")
        return value.astype(float, copy=False)

    def places(self, index: Expr) -> range:
        """The values that an index takes."""
        low, high = (self._whole(end) for end in range_of(index))
        return range(low, high + 1)

    def first(self, entry: Indexed, axis: int) -> int:
        """The subscript of the first entry along an axis. Formulas count from 1 by default."""
        span = self.axes[entry.base][axis]
        return self._whole(span[0]) if span else 1

    def terms_in(self, sums: Iterable[Sum]) -> int:
        """How many terms these sums have between them."""
        runs = ([*inner.variables, *free_indices(inner)] for inner in sums)
        return sum(prod(len(self.places(index)) for index in run) for run in runs)

    def _missing(self, name: Expr) -> str:
        if odd := [key for key in self.values if isinstance(key, str | Indexed)]:
            return f"give each value under its symbol or its whole array, unlike {odd[0]!r}"
        if any(str(key) == str(name) for key in self.values):
            return f"no value is given for {name}, only for something else of that name"
        return f"no value is given for {name}"

    def _whole(self, size: Expr) -> int:
        number = float(size.xreplace({name: float(self[name]) for name in size.free_symbols}))
        if not number.is_integer():
            raise Refusal(f"the size {size} must be a whole number, and is {number}")
        return int(number)

    def _read_size(self, array: Expr, span: Range, count: int) -> None:
        size = length(span)
        unknown = size.free_symbols - self.values.keys()
        if len(unknown) == 1:
            (name,) = unknown
            (self.values[name],) = [count] if size == name else sp.solve(size - count, name)
        if self._whole(size) != count:
            is_square = self.axes[array].count(POINTS) > 1
            hint = "; j runs over the points, so for features use k or an Idx" if is_square else ""
            raise Refusal(
                f"{array} has {count} entries along the axis that runs to {span[1]}, "
                f"where the other values call for {self._whole(size)}{hint}"
            )
