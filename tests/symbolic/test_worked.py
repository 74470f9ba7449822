import pytest
import sympy as sp

from softsvm_lib.symbolic import Cases, Primal, derivation, differences, i, show, side_by_side
from softsvm_lib.symbolic.notation import f, soft_margin, y

from .common import FIVE, SIX, beta, m, s, t
from .problems import SHEET


def sections(primal):
    found = {}
    for line in repr(derivation(primal)).splitlines():
        if line.startswith(" "):
            found[next(reversed(found))].append(line.strip())
        else:
            found[line] = []
    return found


def test_a_worked_solution_has_every_step():
    found = sections(SHEET["hinge"])
    assert list(found) == [
        "Primal",
        "Restated",
        "Lagrangian",
        "Derivatives",
        "Dual",
        "Dual, shortened",
        "KKT: stationarity",
        "KKT: primal feasibility",
        "KKT: dual feasibility",
        "KKT: complementary slackness",
    ]
    assert found["Primal"][-1] == "given C, x, y"
    assert found["Derivatives"][-2:] == [
        "dF/dxi[i] = C - lambda[i] - u[i]",
        "a ramp, level if Eq(C - lambda[i] - u[i], 0)",
    ]
    assert found["KKT: dual feasibility"] == ["lambda[i] >= 0", "u[i] >= 0"]
    assert found["KKT: complementary slackness"][-1] == "Eq(u[i]*xi[i], 0)"
    assert "Restated" not in sections(soft_margin)


def test_a_step_says_which_earlier_condition_it_uses():
    *_, using, centre = sections(SHEET["ball"])["Derivatives"]
    assert using == "using Eq(1 - Sum(lambda[i], (i, 1, n)), 0)"
    assert centre == "a bowl, least at Eq(a[k], Sum(lambda[i]*x[i, k], (i, 1, n)))"


def test_coupled_variables_are_differentiated_after_the_earlier_ones_are_put_in():
    found = sections(Primal(s**2 + s * t + t**2, [s, t], {beta: s + t >= 2}))
    assert found["Derivatives"][2:4] == ["Put that into F.", "dF/dt = -beta/2 + 3*t/2"]


@pytest.mark.parametrize(
    "make",
    [
        lambda: SIX,
        lambda: soft_margin,
        lambda: show(SIX, tag=6),
        lambda: derivation(soft_margin),
        lambda: differences(FIVE, SIX),
        lambda: side_by_side(FIVE, {"six": SIX}),
        lambda: Cases(soft_margin, {m[i]: y[i] * f}),
    ],
)
def test_whatever_is_shown_gives_its_tex_to_sympy(make):
    shown = make()
    assert f"$${sp.latex(shown)}$$" == shown._repr_latex_()
    assert r"\lambda" in sp.latex(shown) or r"\xi" in sp.latex(shown)


def test_whatever_is_shown_takes_an_equation_number():
    cases = Cases(soft_margin, {m[i]: y[i] * f})
    assert cases.shown().plain.splitlines()[-1] == "lambda[i] = C | u[i] = 0 | xi[i] > 1 | m[i] < 0"
    for thing in (SIX, soft_margin, cases, show(s > t)):
        assert repr(thing.shown(6)) == repr(show(thing, tag=6)) == f"{thing!r}   (6)"
        assert (thing.shown(6).shown().tag, thing.shown(6).shown(2).tag) == (6, 2)
