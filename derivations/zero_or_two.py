"""Trees in which a node has no child or two."""

import sympy
from notes import code, grid, latex, math, opening, say, show, steps, value

from analytic import binary, critical, escape_game, real, symbol, tree_game

t, x = symbol("t"), symbol("x")
draws, escapes = critical(tree_game(binary(t))), critical(escape_game(binary(t)))


def mover_loses(x):
    """Either there is no move, or there are two and neither wins."""
    return (1 - t) + t * (1 - x) ** 2


opening(
    "No child or two",
    f"""Toss a weighted coin at each node, for two children or none. Draws begin when the chance
    of two passes {value("t_c", draws)}.""",
    {
        math(t): "the chance of two children.",
        math(x): "the chance that a move wins.",
        "Cycle": "two chances that one move swaps. The gap between them is the draw.",
        "Escape game": "the variant that Escaper wins if play never ends, and Stopper if it does.",
    },
)
say("## The cycle")
code(mover_loses)
say("""A point of a cycle comes back after two moves. So does a fixed point, so divide those out,
    and a quadratic is left:""")
cycle = sympy.cancel((mover_loses(mover_loses(x)) - x) / (mover_loses(x) - x))
terms = (c * x**power for (power,), c in sympy.Poly(cycle, x).terms())
show(" + ".join(map(latex, terms)), "= 0")
discriminant = sympy.factor(sympy.discriminant(cycle, x))
assert discriminant.subs(t, draws.exact) == 0
say(f"Its roots are real once its discriminant, {math(discriminant)}, is positive.")
rows = []
for chance in map(real, ("4/5", "7/8", "9/10", "1")):
    game = tree_game(binary(chance))
    assert game.draw == 0 or sympy.expand(cycle.subs({t: chance.exact, x: game.p.exact})) == 0
    rows.append([math(chance), math(game.second), math(game.draw)])
grid([math(t), "Second player", "Draw"], rows)
say("## The threshold")
steps("critical(tree_game(binary(t)))")
say("## A jump")
say(f"""That draw grows from nothing. In the escape game on the same trees, the chance leaps
    instead: at {value("t_c", escapes)}, {escapes.note}.""")
