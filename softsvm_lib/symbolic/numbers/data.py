"""The numbers given for a formula's symbols, checked against it, and its values on them."""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache, reduce
from itertools import product
from math import prod
from typing import Any

import numpy as np
import sympy as sp
from sympy import Add, Basic, Expr, Indexed, KroneckerDelta, Mul, Sum
from sympy.core.function import AppliedUndef

from ..algebra import OutOfReach, Refusal
from ..algebra.indices import POINTS, Range, free_indices, is_index, length, range_of, unshared
from ..algebra.reading import axes, check_dict, formula
from ..algebra.trees import owner
from ..dualising.kernels import GRAM, K, with_gram
from ..statement import Program

#: The value of each index.
Place = dict[Expr, int]


class Data:
    """`values` for the symbols of `expr`, with every size that the arrays show."""

    def __init__(self, expr: Basic, values: Mapping[Any, Any], unknown: Container = ()) -> None:
        """Any value that is given for one of the `unknown` is left out."""
        check_dict(values, "the values", "{x: X, y: labels, C: 1}")
        given = (name for name in values if name not in unknown)
        self.values = {GRAM if name is K else name: values[name] for name in given}
        self.axes = axes(expr)
        self.run = cache(self._run)  # this is asked at every term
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

    def places(self, indices: Sequence[Expr], outer: Place) -> Iterator[Place]:
        """`outer`, with each combination of values for these indices."""
        for values in product(*map(self.run, indices)):
            yield outer | dict(zip(indices, values))

    def terms(self, expr: Add | Sum, outer: Place) -> list[tuple[Expr, Place]]:
        """A sum, expanded: each of its terms, with the values that the indices have in it."""
        if isinstance(expr, Add):
            return [(term, outer) for term in expr.args]
        return [(expr.function, place) for place in self.places(expr.variables, outer)]

    def terms_in(self, sums: Iterable[Sum]) -> int:
        """How many terms these sums have between them."""
        nests = ([*inner.variables, *free_indices(inner)] for inner in sums)
        return sum(prod(len(self.run(index)) for index in nest) for nest in nests)

    def whole(self, size: Expr) -> int:
        number = float(size.xreplace({name: float(self[name]) for name in size.free_symbols}))
        if not number.is_integer():
            raise Refusal(f"the size {size} must be a whole number, and is {number}")
        return int(number)

    def _run(self, index: Expr) -> range:
        """The values that an index takes."""
        low, high = map(self.whole, range_of(index))
        return range(low, high + 1)

    def _missing(self, name: Expr) -> str:
        if odd := [key for key in self.values if isinstance(key, str | Indexed)]:
            return f"give each value under its symbol or its whole array, unlike {odd[0]!r}"
        if any(str(key) == str(name) for key in self.values):
            return f"no value is given for {name}, only for something else of that name"
        return f"no value is given for {name}"

    def _read_size(self, array: Expr, span: Range, count: int) -> None:
        size = length(span)
        unknown = size.free_symbols - self.values.keys()
        if len(unknown) == 1:
            (name,) = unknown
            (self.values[name],) = [count] if size == name else sp.solve(size - count, name)
        if self.whole(size) != count:
            is_square = self.axes[array].count(POINTS) > 1
            hint = "; j runs over the points, so for features use k or an Idx" if is_square else ""
            raise Refusal(
                f"{array} has {count} entries along the axis that runs to {span[1]}, "
                f"where the other values call for {self.whole(size)}{hint}"
            )


@lru_cache(maxsize=256)
def prepared(expr: sp.Basic) -> Expr:
    """`expr` in the form that `tabulated` takes."""
    return unshared(with_gram(expr))


def prepared_whole(program: Program) -> Expr:
    """The same for a program: its objective, a tuple of its constraints, and then its variables."""
    rules = sp.Tuple(*program.constraints)
    return prepared(formula(sp.Tuple(program.objective, rules, *program.variables)))


def tabulated(expr: Expr, data: Data, indices: Sequence[Expr]) -> np.ndarray:
    """The values of a formula, to broadcast against an array with an axis for each index."""
    if is_index(expr):
        shape = [-1 if index == expr else 1 for index in indices]
        return np.array(data.run(expr), dtype=float).reshape(shape)
    if isinstance(expr, sp.Symbol):
        return data[expr]
    if isinstance(expr, Indexed):
        return data[expr.base][position(expr, data, indices)]
    if isinstance(expr, Sum):
        return _summed(expr, data, indices)
    if not expr.args:
        return np.array(float(expr))
    operation = _operation(expr.func, len(expr.args))
    parts = [tabulated(part, data, indices) for part in expr.args]
    with np.errstate(all="ignore"):  # outside a function's domain, the value is NaN
        return np.asarray(operation(*parts), dtype=float)


def position(entry: Indexed, data: Data, indices: Sequence[Expr]) -> tuple[np.ndarray, ...]:
    """Where an entry lies in its array. Formulas count from 1, unless a range says otherwise."""
    rows = []
    for place, span, count in zip(entry.indices, data.axes[entry.base], data[entry.base].shape):
        first = data.whole(span[0]) if span else 1
        row = tabulated(place, data, indices) - first
        if not np.isin(row, range(count)).all():
            raise Refusal(
                f"{owner(place)} picks an entry, so it must be a whole number "
                f"from {first} to {first + count - 1}"
            )
        rows.append(row.astype(int))
    return tuple(rows)


def _summed(expr: Sum, data: Data, indices: Sequence[Expr]) -> np.ndarray:
    """The sum is never expanded: for the dual it would have n × n × d entries."""
    inner = [*indices, *expr.variables]
    factors = [tabulated(factor, data, inner) for factor in Mul.make_args(expr.function)]
    if any(np.isinf(values).any() for values in factors):
        factors = [tabulated(expr.function, data, inner)]
    # An index that no factor has still counts.
    factors += [np.ones_like(tabulated(index, data, inner)) for index in expr.variables]
    shape = np.broadcast_shapes(*(values.shape for values in factors))[: len(indices)]
    operands: list[Any] = []
    for values in factors:
        operands += [values.squeeze(), _long_axes(values.shape)]
    with np.errstate(invalid="ignore"):
        return np.einsum(*operands, _long_axes(shape), optimize=True).reshape(shape)


def _long_axes(shape: Sequence[int]) -> list[int]:
    return [axis for axis, count in enumerate(shape) if count != 1]


def _times(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    vanishes = ((left == 0) & np.isinf(right)) | (np.isinf(left) & (right == 0))
    return np.where(vanishes, 0, left * right)


_PAIRWISE: dict[type, Callable[..., Any]] = {
    sp.Add: np.add,
    Mul: _times,
    sp.Pow: np.power,
    KroneckerDelta: np.equal,
}


@cache
def _operation(function: type, count: int) -> Callable[..., Any]:
    if function in _PAIRWISE:
        return lambda *parts: reduce(_PAIRWISE[function], parts)
    if not issubclass(function, sp.core.function.Application) or issubclass(function, AppliedUndef):
        raise OutOfReach(f"cannot evaluate {function.__name__}: write it as a formula")
    plain = sp.symbols(f"t:{count}", real=True)
    return sp.lambdify(plain, function(*plain), ["scipy", "numpy"])
