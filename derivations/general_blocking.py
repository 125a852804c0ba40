"""The Poisson threshold for any blocking number."""

import sympy
from notes import DIGITS, code, grid, math, opening, say, steps

from analytic import at_critical, blocking_root, critical, poisson, root, symbol, tree_game

mean, x, k = symbol("lambda"), symbol("x"), symbol("k")


def polynomial(k):
    """What remains of the critical condition once the mean is eliminated."""
    return x**k - sum(sympy.factorial(k - 1) / sympy.factorial(j) * x**j for j in range(k))


opening(
    "Blocking any number of edges",
    """However many edges may be blocked, the threshold on a Poisson tree comes from the positive
    root of one polynomial.""",
    {
        math(k): f"the blocking number. Up to {math(k - 1)} edges are blocked before each move.",
        math(mean): "the mean number of children.",
        math("x_0"): "the mean number of winning moves at the threshold.",
        math(symbol("alpha")): "the second player's chance at the threshold.",
    },
)
say("## The threshold")
say(f"""The mover needs {math(k)} winning moves, so her chance of losing is the head of a Poisson
    series. Its derivative collapses to one term, and that is what lets the mean be eliminated.""")
steps("at_critical(tree_game(poisson(lambda), blocking=k)).second")
say("## The first few cases")
code(polynomial)
rows = []
for count in range(1, 6):
    family, x0 = tree_game(poisson(mean), blocking=count), blocking_root(count)
    assert root(polynomial(count), x, 0, count + 1).digits(DIGITS) == x0.digits(DIGITS)
    numbers = (x0, critical(family), at_critical(family).second)
    rows.append([count, math(polynomial(count)), *(n.decimals(8) for n in numbers)])
grid([math(k), "Polynomial", math("x_0"), math(symbol("lambda_c")), math(symbol("alpha"))], rows)
say(f"""The first two rows are [the plain game](poisson_threshold.md) and
    [one blocked edge](golden_ratio.md). Where {math(k)} counts the blocked edges instead, as it
    does in some accounts, put {math(k + 1)} for it throughout.""")
