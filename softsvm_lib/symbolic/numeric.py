"""Evaluate a derived formula on arrays. This is what ties the algebra to the solver."""

from collections.abc import Mapping
from functools import lru_cache, reduce
from typing import Any

import numpy as np
import sympy as sp

from .duality import excess
from .programs import Program
from .sums import OutOfReach, Term, free_indices, size_of, terms


def evaluate(expr: sp.Expr, values: Mapping[Any, Any]) -> Any:
    """The value of `expr`, with one axis for each index that is not summed over.

    `values` maps symbols to numbers and IndexedBases to arrays; n and d are read from the arrays.

    >>> from softsvm_lib.symbolic import i, n, total
    >>> a = sp.IndexedBase("a")
    >>> evaluate(total(a[i] ** 2, i) / n, {a: [1, 2, 3, 4]})
    7.5
    """
    expr = sp.sympify(expr)
    (found, free), known = _prepared(expr), sizes(expr, values)
    result = np.zeros([known[size_of(index)] for index in free])
    for body, over in found:
        label = {index: number for number, index in enumerate([*free, *over])}
        operands: list[Any] = []
        for index, number in label.items():  # so that an index that no factor has still counts
            operands += [np.ones(known[over.get(index) or size_of(index)]), [number]]
        for factor in sp.Mul.make_args(body):
            indices = {entry.indices for entry in factor.atoms(sp.Indexed)}
            if len(indices) > 1:
                raise OutOfReach(f"cannot evaluate {factor}, which mixes indices")
            operands += [_factor(factor, known), [label[a] for each in indices for a in each]]
        result = result + np.einsum(*operands, list(range(len(free))), optimize=len(label) > 2)
    return result if free else float(result)


def violation(program: Program, values: Mapping[Any, Any]) -> float:
    """The most by which any constraint is broken; zero at a feasible point."""
    worst = 0.0
    for rule in program.constraints:
        g = evaluate(excess(rule), values)
        worst = max(worst, float(np.max(np.abs(g) if isinstance(rule, sp.Eq) else g)))
    return worst


def sizes(expr: sp.Basic, values: Mapping[Any, Any]) -> dict[Any, Any]:
    """`values`, with n and d added where an array in `expr` shows them."""
    shown = {
        size_of(index): length
        for entry in expr.atoms(sp.Indexed)
        for index, length in zip(entry.indices, np.shape(values.get(entry.base, 0)))
    }
    return {**shown, **values}


@lru_cache(maxsize=256)
def _prepared(expr: sp.Expr) -> tuple[list[Term], list[sp.Symbol]]:
    return terms(expr), free_indices(expr)


def _factor(factor: sp.Expr, known: Mapping[Any, Any]) -> Any:
    if factor.is_number:
        return float(factor)
    if isinstance(factor, sp.Indexed | sp.Symbol):
        name = factor.base if isinstance(factor, sp.Indexed) else factor
        if name not in known:
            raise ValueError(f"no value is given for {name}")
        return np.asarray(known[name], dtype=float)
    operation = {sp.Add: np.add, sp.Mul: np.multiply, sp.Pow: np.power}.get(factor.func)
    if operation is None:
        raise OutOfReach(f"cannot evaluate {factor}: only sums, products and powers are known")
    return reduce(operation, (_factor(part, known) for part in factor.args))
