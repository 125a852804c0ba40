"""Each curve meets the one before at its own peak."""

import sympy
from notes import code, grid, math, opening, say, steps, value

from analytic import cost_switch, cost_win, symbol

theta, r = symbol("theta"), symbol("r")


def chance(r):
    """The chance of success after rejecting r, from the series of the logarithm."""
    tail = -sympy.log(1 - theta) - sum(theta**i / i for i in range(1, r))
    return (1 - theta) * (r * tail if r else 1)


def gap(r):
    """How much better it is to reject one fewer."""
    return chance(r - 1) - chance(r)


def slope(r):
    """How fast the chance changes with the discount."""
    return sympy.diff(chance(r), theta)


opening(
    "Where the strategies change",
    """As interviews get cheaper it pays to reject more. Each strategy takes over from the one
    before at just the discount where its own chance is greatest.""",
    {
        math(theta): "the discount for each interview before the best.",
        math(r"P_r(\theta)"): f"""the chance of success after rejecting {math(r)}, with very many
            candidates. It comes from [a recurrence](cost_recurrence.md).""",
        "Switch": "a discount at which two neighbouring strategies do equally well.",
    },
)
say("## A pattern")
code(chance, gap, slope)
assert all(cost_win(n, "1/2") == chance(n).subs(theta, sympy.S.Half) for n in range(5))
say("For the first few curves, the slope is the gap times a factor that is never zero.")
ratios = [
    [n, math(sympy.cancel((1 - theta) * slope(n) / gap(n)) / (1 - theta))] for n in range(1, 5)
]
grid([math(r), "Slope over gap"], ratios)
say("## The lemma")
steps("cost_switch(r)")
say("## The switches")
say(f"""The first two have closed forms, {value(symbol("theta_1"), cost_switch(1))} and
    {value(symbol("theta_2"), cost_switch(2))}, where {math("W")} is Lambert's function.""")
grid(
    [math(r), "Best from", "Best until", "Greatest chance"],
    [
        [n, *(x.decimals(6) for x in (start, cost_switch(n + 1), cost_win(n, start)))]
        for n, start in ((n, cost_switch(n)) for n in range(1, 6))
    ],
)
say("The peaks fall, but [not to zero](alpha_and_beta.md).")
