"""Derivations of the best-choice formulas, from the same formulas that the solver evaluates."""

import math
from collections.abc import Callable
from typing import Any

import sympy
from sympy import Expr, oo

from ..notation.template import Template
from ..reals.formulas import formula
from ..reals.number import is_open
from ..reals.steps import Step, cite, deduce, define, evaluated
from .cost_steps import THETA, N, R, X, alpha_steps, beta_steps, result, switch_steps, win_steps
from .games import BestChoice
from .patterns import Avoiding, AvoidingDescents, limit_bounds
from .weighted import Ewens, Mallows, OpportunityCost, Uniform, Weighted
from .written import INDEX, Written, bracket

P, ODDS = sympy.Function("P"), sympy.Function("R")
BEST_R, BEST_P = Template("r*", "r^*"), Template("P*", "P^*")

_POSITIVE = {THETA: sympy.Symbol("theta", positive=True)}

#: Why the best comes at place r + 1 with the chance that `_place` gives.
_PLACES = {
    Uniform: "Every order is equally likely",
    Ewens: "Candidate i + 1 is a record with chance θ/(θ + i), independently of the others",
    OpportunityCost: "Each interview before the best multiplies the weight by θ",
    Mallows: "Candidate i is a record with chance 1/[i], independently of the others",
}


def _in_limit(chance: Expr) -> Expr:
    return Template("lim {0}", r"\lim_{{N \to \infty}} {0}", chance)


def _formulas(model: Weighted, on: Written) -> list[Step]:
    place, odds = model._place(on, N, R), sympy.powsimp(model._odds(on, N, R))
    change, right = P(N, R + 1) - P(N, R), place * (odds - 1)
    sides = {change: model._chance(on, N, R + 1) - model._chance(on, N, R), right: right}
    powers = sympy.Sum(THETA**INDEX, (INDEX, 0, N - 1))
    return [
        *(
            [define("A name for a geometric sum", bracket(N), powers)]
            if place.has(Template)
            else []
        ),
        cite(
            f"{_PLACES[type(model)]}, so the best is at place r + 1 with this chance",
            sympy.Function("B")(R),
            "=",
            place,
        ),
        cite(
            "Rejecting r ≥ 1 wins if the next record is the best; add up over its place",
            P(N, R),
            "=",
            model._chance(on, N, R),
        ),
        deduce(
            "Take the first term out of the sum",
            change,
            right,
            meaning={side: on.spelled_out(meant, R + 1, N - 1) for side, meant in sides.items()},
        ),
        define("These odds fall as r grows, so the least r with R(r) ≤ 1 is best", ODDS(R), odds),
    ]


def _cutoff(game: BestChoice, model: Weighted) -> list[Step]:
    r = game.reject
    assert isinstance(r, int)
    verdicts = [(r - 1, "above 1")] * (r > 0) + [(r, "at most 1")]
    return [
        *(
            evaluated(f"Here the odds are {verdict}", ODDS(at), model._number("_odds", game._n, at))
            for at, verdict in verdicts
        ),
        cite("So this many are rejected", BEST_R, "=", r),
    ]


def _share_limit(model: Weighted, on: Written) -> list[Step]:
    free = Uniform() if isinstance(model, Uniform) else Ewens(THETA)
    f, curve = sympy.Function("f"), formula(free._after_share(X))
    slope, best = sympy.Derivative(f(X), X), sympy.sympify(free._reject(math.inf), strict=True)
    return [
        cite(
            "With r/N → x, the sums become integrals, and P(N, r) tends to f(x)", f(X), "=", curve
        ),
        deduce(
            "Differentiate",
            slope,
            -on.theta * X ** (on.theta - 1) * (1 + on.theta * sympy.log(X)),
            meaning={slope: sympy.diff(curve, X)},
        ),
        cite("The last factor has one zero, which is the fraction of N to reject", X, "=", best),
        deduce(
            "Put it in",
            f(best),
            formula(free._win(math.inf, None)),
            meaning={f(best): curve.xreplace({X: best}).xreplace(_POSITIVE)},
        ),
    ]


def _series_limit(model: Weighted, on: Written, side: str) -> list[Step]:
    chance = model._chance(on, oo, R)
    return [cite(f"For θ {side} 1 the sum converges", _in_limit(P(N, R)), "=", chance)]


def _keeping_limit() -> list[Step]:
    k, f, keeping = sympy.Symbol("k"), sympy.Function("f"), Mallows(THETA)._keeping
    change, right = f(k + 1) - f(k), (1 - THETA) * THETA ** (k - 1) * ((k + 1) * THETA - k)
    sides = {change: keeping(k + 1) - keeping(k), right: right}
    return [
        cite(
            "For θ < 1, [i] tends to 1/(1 − θ), so P(N, N − k) tends to f(k)", f(k), "=", keeping(k)
        ),
        deduce(
            "It is best to keep the least k for which this is at most 0",
            change,
            right,
            meaning={side: meant.xreplace(_POSITIVE) for side, meant in sides.items()},
        ),
    ]


def _limit(model: Weighted, on: Written) -> list[Step]:
    if isinstance(model, Ewens):
        return _share_limit(model, on)
    below, above = (is_open(model._theta) or (model._theta < 1) == side for side in (True, False))
    if isinstance(model, Mallows):
        return _keeping_limit() * below + _series_limit(model, on, ">") * above
    reason = "For θ > 1 keep the last √N: the best is among them, and no other record is"
    sure = cite(reason, _in_limit(BEST_P), "=", 1)
    return _series_limit(model, on, "<") * below + [sure] * above


def _pattern(game: BestChoice, model: Avoiding) -> list[Step]:
    count = sympy.IndexedBase("C")
    steps = [
        cite(
            "The avoiders of a pattern of size 3 are Catalan many",
            count[N],
            "=",
            sympy.binomial(2 * N, N) / (N + 1),
        )
    ]
    if not isinstance(model, AvoidingDescents):
        share, r = count[N - 1] / count[N], model._reject(math.inf)
        reason = (
            "Only the first and the best are records" if r else "No strategy beats taking the first"
        )
        chance = 1 - share if r else share
        return [*steps, cite(f"{reason}; for N ≥ 2", BEST_P, "=", chance)]
    m, n, j = sympy.symbols("m n j")
    accept, go_on, best = map(sympy.Function, "SVM")
    steps += [
        cite(
            "With m ways to be no record and n candidates left, accepting a record wins on",
            accept(m, n),
            "=",
            sympy.binomial(m + n - 1, n),
        ),
        cite(
            "Going on meets a record or one of the m others, and V(m, 0) = 0",
            go_on(m, n),
            "=",
            best(m + 1, n - 1) + sympy.Sum(go_on(j, n - 1), (j, 1, m)),
        ),
        define(
            "At a record, take the better",
            best(m, n),
            sympy.Max(accept(m, n), go_on(m, n), evaluate=False),
        ),
        cite("Backward induction", BEST_P, "=", best(1, N - 1) / count[N]),
    ]
    if game._n == math.inf:
        low, high = limit_bounds(8)
        steps += [
            cite("As N → ∞, the best play over the last 8 places alone wins", BEST_P, ">=", low),
            cite("Stopping sooner gains only if the best comes sooner", BEST_P, "<=", high),
        ]
    return steps


def game_steps(game: BestChoice, attribute: str | None) -> list[Step] | None:
    """A model's formulas, their limit if n is infinite, and the values for the game at hand."""
    model = game._model
    if isinstance(model, Weighted):
        on = Written(sympy.S.One if isinstance(model, Uniform) else THETA)
        steps = _formulas(model, on) + (_limit(model, on) if game._n == math.inf else [])
    else:
        assert isinstance(model, Avoiding)
        steps = _pattern(game, model)
    if game._is_open or attribute == "win_with":
        return steps
    if isinstance(model, Weighted) and isinstance(game.reject, int):
        steps += _cutoff(game, model)
    elif attribute == "reject":
        steps += result("For the game at hand", BEST_R, game.reject)
    return steps if attribute == "reject" else steps + result("The best chance", BEST_P, game.win)


STEPS: dict[object, Callable[..., Any]] = {
    "cost_win": win_steps,
    "cost_switch": switch_steps,
    "cost_alpha": alpha_steps,
    "cost_beta": beta_steps,
    BestChoice: game_steps,
}
