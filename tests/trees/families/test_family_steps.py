"""Derivations of thresholds show the condition, the elimination and the result."""

import pytest
import sympy

import analytic as an
from analytic.notation.latex import to_latex
from analytic.notation.text import to_text
from analytic.trees.families.steps import STEPS

t, k = sympy.symbols("t k")


def lines(name, *arguments):
    steps = [step for step in STEPS[name](*arguments) if step.right is not None]
    assert all(to_latex(step.left) and to_latex(step.right) for step in steps)
    return [f"{to_text(step.left)} {step.relation} {to_text(step.right)}" for step in steps]


@pytest.mark.parametrize(
    ("name", "family", "expected"),
    [
        ("critical", an.tree_game(an.poisson(t), 2), ["y^2 - y - 1 = 0", "t_c = exp(phi)/phi"]),
        ("critical", an.tree_game(an.binomial(3, t)), ["u = 16/9", "t_c = 16/27"]),
        ("critical", an.tree_game(an.binary(t)), ["4*t^2 - 3 = 0", "t_c = sqrt(3)/2"]),
        (
            "at_critical",
            an.tree_game(an.poisson(t)),
            ["P(second player wins) = 1/e", "P(draw) = 0"],
        ),
        (
            "at_critical",
            an.escape_game(an.binary(t)),
            ["32*t^3 - 27 = 0", "P(escape, moving second) = 2/3"],
        ),
        ("thresholds", an.tree_game(an.geometric(t)), ["P(draw) = 0"]),
        ("thresholds", an.tree_game(an.pmf([0, 1 - t, t])), ["P(draw) > 0"]),
    ],
    ids=str,
)
def test_steps(name, family, expected):
    assert set(expected) <= set(lines(name, family))


def test_poisson_blocking_with_k_left_free():
    steps = STEPS["critical"](an.tree_game(an.poisson(t), blocking=k))
    assert {step.check for step in steps} == {"definition", "condition", "theorem", "algebra"}
    equation = STEPS["blocking_root"](k)[-1]
    x0 = sympy.Symbol("x0")
    third = (equation.left - equation.right).subs(k, 3).doit()
    assert sympy.expand(third) == x0**3 - x0**2 - 2 * x0 - 2
