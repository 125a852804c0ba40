"""With one edge blocked, the Poisson threshold is e^φ/φ."""

import sympy
from notes import code, math, opening, say, show, steps, value

from analytic import critical, phi, poisson, symbol, tree_game

mean, x = symbol("lambda"), symbol("x")
game = tree_game(poisson(mean), blocking=2)


def winning_moves(count):
    """The chance of just so many winning moves. Thinning a Poisson law leaves a Poisson law."""
    return (mean * x) ** count * sympy.exp(-mean * x) / sympy.factorial(count)


opening(
    "Blocking one edge",
    f"""If the waiting player may block one edge before each move, draws on a Poisson tree begin
    at the mean {value(symbol("lambda_c"), critical(game))}.""",
    {
        "Block": "to forbid an edge for the coming move.",
        math(mean): "the mean number of children.",
        math(x): "the chance that a move wins, if it is allowed.",
        math(phi): f"the golden ratio, {math(sympy.together(phi.exact.rewrite(sympy.sqrt)))}.",
    },
)
say("## One winning move is not enough")
say("A lone winning move gets blocked, so the mover loses unless she has a second.")
code(winning_moves)
loses = winning_moves(0) + winning_moves(1)
assert sympy.expand(loses - game.map(x)) == 0
show("g(x) =", winning_moves(0), "+", winning_moves(1))
say("The [fixpoint system](fixpoint_system.md) is therefore")
show(game.system)
say("## The threshold")
say("The golden ratio enters as the root of a quadratic, once the mean is eliminated.")
steps("at_critical(tree_game(poisson(lambda), blocking=2)).second")
