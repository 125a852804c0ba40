"""The chance of hiring the best, when every interview has a cost."""

from itertools import permutations

import sympy
from notes import code, grid, math, opening, say, steps

from analytic import best_choice, cost_win, opportunity_cost, symbol

theta, N, r = map(symbol, ("theta", "N", "r"))


def hired(order, r):
    """Reject the first r, then take the first who is better than all of them."""
    return next((rank for rank in order[r:] if rank > max(order[:r], default=0)), None)


def weight_won(N, r):
    """The total weight of the orders in which that hires the best, whose rank is N."""
    orders = permutations(range(1, N + 1))
    return sum(theta ** order.index(N) for order in orders if hired(order, r) == N)


def curve(r):
    """The limit in closed form: the whole series is a logarithm, less the terms before r."""
    if r == 0:
        return 1 - theta
    head = sum(theta**i / i for i in range(1, r))
    return (1 - theta) * (-sympy.log(1 - theta) - head) * r


opening(
    "Best choice with an opportunity cost",
    """Candidates are seen one at a time, and only hiring the best counts. If each interview before
    the best discounts the prize, the chance of success is the tail of a logarithm's series.""",
    {
        math(N): "the number of candidates.",
        math(r): "how many are rejected out of hand.",
        math(theta): "the discount for each interview before the best.",
        "Weight": "of an order of the candidates, the product of those discounts.",
        math("W_{N,r}"): "the total weight of the orders in which the strategy hires the best.",
    },
)
say("## Counting orders")
code(hired, weight_won)
rows = []
for size in range(3, 7):
    won, total = weight_won(size, 2), weight_won(size, 0) * sum(theta**i for i in range(size))
    assert sympy.cancel(won / total - best_choice(size, opportunity_cost(theta)).win_with(2)) == 0
    rows.append([size, math(won)])
grid([math(N), math("W_{N,2}")], rows)
say("Each row is a multiple of the row before, with one new term. That is the recurrence.")
say("## From the recurrence to the limit")
steps("cost_win(r, theta)")
say("## The first few curves")
code(curve)
half = sympy.Rational(1, 2)
assert all(cost_win(n, half) == curve(n).subs(theta, half) for n in range(4))
grid([math(r), math(r"P_r(\theta)")], [[n, math(curve(n))] for n in range(4)])
say("[The lemma](cost_lemma.md) tells which of them is highest.")
