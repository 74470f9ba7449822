"""Slips that fail outside the engine, typed into a real kernel."""

import re
from itertools import islice

import numpy as np
import pytest
import sympy as sp
from jupyter_client.manager import start_new_kernel

from softsvm_lib.symbolic import OutOfReach, dual, i, optimum
from softsvm_lib.symbolic.loops import LONGEST_LOOP
from softsvm_lib.symbolic.notation import soft_margin, xi

from .common import SIX, s
from .problems import DATA

IMPORTS = """
import numpy as np, sympy as sp
from softsvm_lib.symbolic import *
from softsvm_lib.symbolic.notation import *
cost, unknowns = soft_margin.objective, soft_margin.variables
room, floor = soft_margin.constraints.values()
"""
TWICE = r"lam\[i\] is the multiplier of two constraints"
TOTAL = r"total\(xi\[i\], i\)"

# Each slip is a list of cells, of which the last fails.
SLIPS = [
    (["Primal(cost, [w[k], xi[i]], {lam[i]: room, u[i]: floor})"], "b is not among"),
    (["Primal(cost, unknowns, [room, floor])"], "as a dict"),
    (["total(xi[i])"], TOTAL),
    (["sum(xi)"], TOTAL),
    (["sum(a * c for a, c in zip(xi, y))"], TOTAL),
    (["sum(xi[i])"], TOTAL),
    (["sum(w[k] * x[i, k], k)"], TOTAL),
    (["sum(xi[i] for i in range(n))"], TOTAL),
    (["sum([xi[i] for i in range(1, n + 1)])"], TOTAL),
    (["Primal(half_norm + np.sum(xi), unknowns)"], TOTAL),
    (["Primal(half_norm + np.sum(xi[i]), unknowns)"], "sum over it"),
    (["total(xi[i], i) / len(xi)"], "as n"),
    (["x[i][k]"], "one bracket"),
    (["w @ x[i]"], "entry by entry"),
    (["w.T * w"], "entry by entry"),
    (["xi[i] ^ 2"], "a power"),
    (["np.exp(-y[i] * f)"], "sympy.exp"),
    (["np.maximum(0, 1 - y[i] * f)"], "sympy.Max"),
    (["Primal(cost + total(x[k, i] * w[k], i, k), unknowns, {lam[i]: room})"], "the same order"),
    (["Primal(cost, unknowns, {lam[i]: room, lam[i]: floor})"], TWICE),
    (["Primal(cost, unknowns, {lam[i]: floor, lam[i]: room})"], TWICE),
    (["rules = {lam[i]: floor, lam[i]: room}\nPrimal(cost, unknowns, rules)"], TWICE),
    (["rules = {lam[i]: floor, lam[i]: room}", "rules", "Primal(cost, unknowns, rules)"], TWICE),
    (["Primal(cost, unknowns, {lam[i]: room, u[i]: 0 <= xi[i] <= 2})"], "two constraints"),
    (["v = sp.MatrixSymbol('v', d, 1)\nPrimal(v.T * v / 2, [v])"], "entry by entry"),
    (["v = sp.MatrixSymbol('v', d, 1)\nPrimal((v.T * v)[0, 0], [v])"], "entry by entry"),
    (["v = sp.MatrixSymbol('v', d, 1)\n{lam[i]: y[i] * (v.T * v + b) >= 1}"], "entry by entry"),
    (["v = sp.MatrixSymbol('v', d, 1)\n{lam[i]: y[i] * v.T * v >= 1}"], "entry by entry"),
    (["optimum(soft_margin, {x: [[1], [2]], y: [1, -1]})"], "no value is given for C"),
]


@pytest.fixture(scope="module")
def run():
    """Run a cell in a kernel, and return the lines of its error."""
    manager, client = start_new_kernel()

    def lines(cell):
        reply = client.execute(cell, reply=True, timeout=60, stop_on_error=False)
        return "\n".join(reply["content"].get("traceback", [])).splitlines()

    assert not lines(IMPORTS)
    yield lines
    client.stop_channels()
    manager.shutdown_kernel(now=True)


@pytest.mark.slow
@pytest.mark.parametrize(("cells", "why"), SLIPS, ids=[cells[-1] for cells, _ in SLIPS])
def test_a_notebook_shows_one_sentence(run, cells, why):
    *before, (line,) = map(run, cells)
    assert not any(before)
    assert re.search(why, line)
    assert ". " not in line


@pytest.mark.slow
def test_a_notebook_forgets_a_dict_that_was_mended(run):
    for mend in ("rules = {lam[i]: room}", "%time rules = {lam[i]: room, u[i]: floor}"):
        assert not run("rules = {lam[i]: floor, lam[i]: room}")
        assert not run(mend)
        assert not run("Primal(cost, unknowns, rules)")


@pytest.mark.slow
@pytest.mark.parametrize("cell", ["range(sp.Symbol('z'))", "len(3)", "xi + 'text'"])
def test_a_notebook_keeps_the_traceback_of_any_other_error(run, cell):
    lines = run(cell)
    assert any("Traceback" in line for line in lines)
    assert "TypeError" in lines[-1]


def test_pythons_sum_is_stopped_at_once(monkeypatch):
    monkeypatch.setattr(sp.Indexed, "__radd__", lambda *_: pytest.fail("it began to add"))
    v = sp.IndexedBase("v")
    with pytest.raises(OutOfReach, match=r"total\(v\[i\], i\)"):
        sum(v)


def test_any_other_loop_without_end_is_stopped():
    with pytest.raises(OutOfReach, match=TOTAL):
        list(xi)


def test_what_sympy_can_do_with_an_array_is_unchanged():
    first = islice(xi, 2)
    assert sum(first) == sum(xi[at] for at in range(2))
    assert dict(zip(range(LONGEST_LOOP), xi))[7] == xi[7]
    assert xi[LONGEST_LOOP].indices == (LONGEST_LOOP,)
    assert not hasattr(xi, "__iter__")
    assert sp.construct_domain(xi)[0].symbols == (xi,)
    assert np.array(xi).shape == ()


@pytest.mark.parametrize("slip", [lambda: 0 <= xi[i] <= 2, lambda: 2 >= s >= 0, lambda: max(0, s)])
def test_a_chain_or_pythons_max_is_explained(slip):
    with pytest.raises(TypeError, match="two constraints.*sympy.Max"):
        slip()


def test_optimum_takes_a_primal_but_dual_needs_one():
    assert optimum(soft_margin, DATA)[0] == optimum(soft_margin.program, DATA)[0]
    with pytest.raises(OutOfReach, match="expected a Primal"):
        dual(SIX)
