from math import inf

import pytest
import sympy

from analytic import Undecided, avoiding, best_choice, ewens, mallows, opportunity_cost
from analytic.choice.steps import STEPS, game_steps
from analytic.choice.weighted import Mallows

r, theta = sympy.symbols("r theta")


def checks(steps):
    return [step.check for step in steps]


@pytest.mark.parametrize(
    ("name", "arguments", "by_algebra"),
    [
        ("cost_win", (r, theta), 2),
        ("cost_win", (0, "1/2"), 3),
        ("cost_switch", (r,), 2),
        ("cost_beta", (), 2),
    ],
)
def test_the_cost_model_is_derived_by_algebra(name, arguments, by_algebra):
    assert checks(STEPS[name](*arguments)).count("algebra") == by_algebra


@pytest.mark.parametrize("model", [None, ewens(theta), mallows(theta), opportunity_cost(theta)])
def test_each_limit_is_derived_by_algebra(model):
    found = checks(game_steps(best_choice(inf, model), None))
    assert "algebra" in found and "samples" not in found


def test_a_derivation_ends_with_the_value():
    assert game_steps(best_choice(10), "reject")[-1].right == 3
    assert game_steps(best_choice(9, avoiding("321")), "win")[-1].right == sympy.Rational(
        1284, 2431
    )


def test_a_wrong_formula_in_the_solver_fails_the_derivation(monkeypatch):
    monkeypatch.setattr(Mallows, "_odds", lambda self, on, n, r: on.reciprocals(r + 1, n))
    with pytest.raises(Undecided):
        game_steps(best_choice(5, mallows(theta)), None)
