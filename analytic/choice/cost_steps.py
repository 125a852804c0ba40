"""Derivations for the opportunity cost: P_r from its recurrence, the lemma, and α and β."""

import sympy
from flint import fmpq
from sympy import Expr, oo

from ..notation.template import Template
from ..reals.formulas import formula
from ..reals.number import Number, Real
from ..reals.steps import Step, cite, deduce, define, evaluated
from .constants import cost_alpha, cost_beta, stationary
from .cost import MAX_CLOSED_FORM, closed_win, cost_switch, cost_win, head
from .curves import SwitchPoints, named_win
from .weighted import OpportunityCost
from .written import INDEX, Written, bracket

N, R, THETA, X = sympy.symbols("N r theta x")
_ON, _MODEL = Written(THETA), OpportunityCost(THETA)


def result(reason: str, name: Expr, value: int | Real | Expr) -> list[Step]:
    """The last steps: a value's closed form, if it has a short one, and its digits."""
    if not isinstance(value, Real):
        return [cite(reason, name, "=", value)]
    exact = None if (value._rational or fmpq(1)).height_bits() > 200 else value.exact
    if exact is None or sympy.count_ops(exact) > 60:
        return [evaluated(reason, name, value)]
    digits = [] if exact.is_Integer else [evaluated("Its digits are proved", name, value)]
    return [cite(reason, name, "=", exact), *digits]


def _series(r: Expr) -> Expr:
    return _MODEL._chance(_ON, oo, r)


def _tail(r: Expr) -> Expr:
    return _ON.power(r) * _ON.discounted(r, oo)


def win_steps(r: Number, theta: Number) -> list[Step]:
    """P_r(θ), from the recurrence for the weight of the orders that are won."""
    value = cost_win(r, theta)
    r, theta = formula(r), formula(theta)

    def name(n: Expr) -> Expr:
        return Template("W({0}, {1})", "W_{{{0},{1}}}", n, R)

    def total(n: Expr) -> Expr:
        return sympy.factorial(n - 1) * bracket(n)

    def solution(n: Expr) -> Expr:
        return total(n) * _MODEL._chance(_ON, n, R)

    def recurrence(before: Expr) -> Expr:
        return (N - 1) * before + R * sympy.factorial(N - 2) * THETA ** (N - 1)

    left, right = recurrence(solution(N - 1)), solution(N)
    lowered = {sympy.factorial(N - 1): (N - 1) * sympy.factorial(N - 2)}
    meaning = {side: _ON.spelled_out(side, R, N - 2).xreplace(lowered) for side in (left, right)}
    steps = [
        define(
            "Weight an order by θ^i if its best is at place i + 1",
            bracket(N),
            sympy.Sum(THETA**INDEX, (INDEX, 0, N - 1)),
        ),
        cite(
            "W is the weight won by rejecting r ≥ 1. The last candidate is one of the N − 1 that "
            "are not the best, or is the best, and then the best before it must be among the r",
            name(N),
            "=",
            recurrence(name(N - 1)),
        ),
        deduce(
            "This sum, which is empty at N = r, obeys the recurrence", left, right, meaning=meaning
        ),
        deduce(
            "Divide by the weight of all orders",
            name(N) / total(N),
            _MODEL._chance(_ON, N, R),
            meaning={name(N): right},
        ),
        cite("For θ < 1, let N → ∞: [N] tends to 1/(1 − θ)", named_win(R, THETA), "=", _series(R)),
    ]
    if r == 0:
        steps.append(
            cite(
                "With r = 0 the best must come first",
                named_win(0, THETA),
                "=",
                _MODEL._place(_ON, oo, r),
            )
        )
    elif r.is_Integer and r <= MAX_CLOSED_FORM:
        reason = "The series from i = 1 on is −ln(1 − θ)"
        steps.append(cite(reason, named_win(r, THETA), "=", closed_win(int(r), THETA)))
    if isinstance(value, Real):
        steps += result("Put in the values", named_win(r, theta), value)
    return steps


def switch_steps(r: Number) -> list[Step]:
    """The lemma: P_(r−1) meets P_r where P_r is greatest."""
    value, r = cost_switch(r), formula(r)
    excess = THETA ** (R - 1) - _tail(R)
    gap = named_win(R - 1, THETA) - named_win(R, THETA)
    slope, tail_slope = (sympy.Derivative(f, THETA) for f in (named_win(R, THETA), _tail(R)))
    tail = sympy.Function("T")(THETA)
    by_product_rule = sympy.diff(_series(R).xreplace({_tail(R): tail}), THETA).xreplace(
        {tail.diff(THETA): (geometric := THETA ** (R - 1) / (1 - THETA)), tail: _tail(R)}
    )
    sides = {gap: _series(R - 1) - _series(R), (1 - THETA) * excess: (1 - THETA) * excess}
    steps = [
        define("The chance to win by rejecting r, for θ < 1", named_win(R, THETA), _series(R)),
        deduce(
            "The series for r − 1 has one more term; at r = 1 this is P_0 = 1 − θ",
            gap,
            (1 - THETA) * excess,
            meaning={side: _ON.spelled_out(meant, R, oo) for side, meant in sides.items()},
        ),
        cite("Term by term, this is a geometric series", tail_slope, "=", geometric),
        deduce(
            "The product rule gives the same factor",
            slope,
            R * excess,
            meaning={slope: by_product_rule},
        ),
    ]
    point = SwitchPoints().displayed(r)
    equation = _tail(r).xreplace({THETA: point}), point ** (r - 1)
    reason = (
        "Divided by θ^(r−1), the series rises from 0 to ∞. So the factor has one zero, where the "
        "curves meet and P_r is greatest"
    )
    steps.append(cite(reason, equation[0], "=", equation[1]))
    if r.is_Integer and r <= MAX_CLOSED_FORM:
        reason = "The series from i = 1 on is −ln(1 − θ)"
        steps.append(cite(reason, -sympy.log(1 - point), "=", head(int(r), point) + equation[1]))
    return steps + (result("Solve it", point, value) if isinstance(value, Real) else [])


def alpha_steps() -> list[Step]:
    """α, as the peak of the limit of P_r."""
    f, alpha, t = sympy.Function("F"), formula(cost_alpha), sympy.Symbol("t")
    area = sympy.Integral(THETA**t / t, (t, R, oo))
    slope = sympy.Derivative(f(X), X)
    return [
        define("The chance to win by rejecting r, for θ < 1", named_win(R, THETA), _series(R)),
        cite(
            "The terms fall, so the series exceeds its integral by less than its first term",
            sympy.Abs(named_win(R, THETA) - R * (1 - THETA) * area),
            "<",
            (1 - THETA) * THETA**R,
        ),
        cite("Substitute u = −t ln θ", area, "=", sympy.E1(-R * sympy.log(THETA))),
        define(
            "With x = r(1 − θ) fixed and θ → 1, −r ln θ tends to x, and P_r to F(x)",
            f(X),
            X * sympy.E1(X),
        ),
        deduce(
            "Differentiate", slope, stationary(X), meaning={slope: sympy.diff(X * sympy.E1(X), X)}
        ),
        define(
            "e^x E₁(x) falls from ∞ to 0, so F has one peak, at α",
            sympy.E1(alpha),
            sympy.exp(-alpha),
        ),
        evaluated("Newton's method on balls encloses the root", alpha, cost_alpha),
    ]


def beta_steps() -> list[Step]:
    """β, as the height of that peak."""
    alpha, beta = formula(cost_alpha), formula(cost_beta)
    height = alpha * sympy.E1(alpha)
    return [
        *alpha_steps(),
        define("β is the height of the peak", beta, height),
        deduce(
            "Use the equation for α",
            height,
            alpha * sympy.exp(-alpha),
            given=[stationary(X).xreplace({X: alpha})],
        ),
        evaluated("Its digits are proved", beta, cost_beta),
    ]
