"""One multiplier typed twice, which only the source of a script can show."""

import runpy

import pytest

from softsvm_lib.symbolic import OutOfReach

START = """
from softsvm_lib.symbolic import Primal, i
from softsvm_lib.symbolic.notation import C, b, lam, soft_margin, u
import sympy as sp
cost, unknowns = soft_margin.objective, soft_margin.variables
room, floor = soft_margin.constraints.values()
mu = sp.Symbol("mu", real=True)
"""
TWICE = "{lam[i]: floor, lam[i]: room}"
ONCE = "{lam[i]: room, u[i]: floor}"
STATE = "Primal(cost, unknowns, rules)"


def run(script, folder):
    path = folder / "script.py"
    path.write_text(START + script, "utf-8")
    return runpy.run_path(str(path))


@pytest.mark.parametrize(
    "script",
    [
        f"Primal(cost, unknowns, {TWICE})",
        "Primal(cost, unknowns, {lam[i]: room, lam[ i ]: floor})",
        "Primal(cost, unknowns, soft_margin.constraints | {mu: b >= 0, mu: b <= 1})",
        f"Primal(cost, constraints={TWICE}, variables=unknowns)",
        f"rules = {TWICE}\ncount = len(rules)\n{STATE}",
        f"rules: dict = {TWICE}\nif rules:\n    {STATE}",
        f"some = {TWICE}\nrules = {{**some, mu: b >= 0}}\n{STATE}",
        f"rules = {TWICE}\nrules |= {{mu: b >= 0}}\n{STATE}",
        f"rules = {{}}\nrules |= {TWICE}\n{STATE}",
        f"rules = {TWICE}\nrules[mu] = b >= 0\n{STATE}",
        f"def state():\n    rules = {TWICE}\n    {STATE}\nstate()",
        f"def state(rules):\n    {STATE}\nstate({TWICE})",
    ],
)
def test_it_is_refused(script, tmp_path):
    with pytest.raises(OutOfReach, match="is the multiplier of two constraints"):
        run(script, tmp_path)


@pytest.mark.parametrize(
    "script",
    [
        f"rules = {TWICE}\nrules = {ONCE}\nfound = {STATE}",
        f"rules = {ONCE}\nif False:\n    rules = {TWICE}\nfound = {STATE}",
        f"rules = {TWICE}\nfor rules in [{ONCE}]:\n    found = {STATE}",
        f"rules = {TWICE}\n(found,) = [{STATE} for rules in [{ONCE}]]",
        f"rules = {TWICE}\ndef state(rules):\n    return {STATE}\nfound = state({ONCE})",
        f"rules = {ONCE}\nfound = {STATE}\nrules = {TWICE}",
        f"rules = {ONCE} | {{u[i]: floor}}\nfound = {STATE}",
        "m = [u[i], lam[i]]\nfound = Primal(cost, unknowns, {m.pop(): room, m.pop(): floor})",
        f"exec('found = Primal(cost, unknowns, {ONCE})')",
    ],
)
def test_there_is_no_false_alarm(script, tmp_path):
    names = run(script, tmp_path)
    assert names["found"].constraints == names["soft_margin"].constraints
