"""A uniform number of children never gives a draw."""

import sympy
from notes import code, grid, math, opening, say, show, steps

from analytic import symbol, tree_game, uniform

N, p, q, x = map(symbol, "Npqx")


def mover_loses(x, N):
    """The chance that no move wins, averaged over the number of children."""
    return sum((1 - x) ** children for children in range(N)) / N


opening(
    "Uniform laws",
    "If every number of children up to some bound is equally likely, the game is never drawn.",
    {
        math(N): f"how many numbers of children there are: from none to {math(N - 1)}.",
        math(x): "the chance that a move wins.",
        math(p): "the chance that the second player wins.",
        math(q): "the chance that he doesn't lose. See [the fixpoint system](fixpoint_system.md).",
    },
)
say("## Why there is no draw")
code(mover_loses)
say("The sum is geometric, so one more factor tidies it:")
g = tree_game(uniform(N)).map(x)
assert all(sympy.cancel(g.subs(N, n) - mover_loses(x, n)) == 0 for n in range(1, 8))
show(r"x\,g(x) =", x * g)
say(f"""This rises strictly from one end of the unit interval to the other. By the system it
    equals {math(p * q)} both at {math(p)} and at {math(q)}, so these are the same point.""")
say("## A case in full")
steps("tree_game(uniform(3)).second")
say("## Who is the favourite")
games = {n: tree_game(uniform(n)) for n in (2, 3, 4, 5, 10, 100)}
assert all(game.draw == 0 for game in games.values())
grid(
    [math(N), "First player", "Second player"],
    [[n, game.first.decimals(8), game.second.decimals(8)] for n, game in games.items()],
)
turning = min(n for n, game in games.items() if game.first > game.second)
say(f"""With {math(N, "=", 2)} the second player's chance is exactly {math(games[2].second)}. More
    children mean more chances of a winning move, and from {math(N, "=", turning)} on the first
    player is the favourite.""")
