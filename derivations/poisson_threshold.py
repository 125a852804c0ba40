"""Draws on a Poisson tree begin at the mean e."""

from notes import code, grid, math, opening, say, steps, value

from analytic import critical, exp, poisson, real, symbol, tree_game

mean = symbol("lambda")
threshold = critical(tree_game(poisson(mean)))


def orbit(mean, moves):
    """Where 0 goes when the map is applied again and again."""
    x = real(0)
    for _ in range(moves):
        x = exp(-mean * x)
    return x


opening(
    "Draws on a Poisson tree",
    f"""On a Poisson tree there is no draw until the mean number of children passes
    {value(symbol("lambda_c"), threshold)}.""",
    {
        math(mean): "the mean number of children.",
        "Map": """the function that takes the chance that a move wins to the chance that the mover
            loses. See [the fixpoint system](fixpoint_system.md).""",
        "Fixed point": "a chance that the map leaves as it is. The map falls, so it has just one.",
        "Threshold": "the mean beyond which the chance of a draw is positive.",
    },
)
say("## Two kinds of orbit")
say("""An even number of moves from zero rises to the second player's chance of winning, and an odd
    number falls to his chance of not losing. The gap that remains is the draw.""")
code(orbit)
MOVES, rows = 60, []
for sample in map(real, ("2", "7/2")):
    game, even, odd = tree_game(poisson(sample)), orbit(sample, MOVES), orbit(sample, MOVES + 1)
    assert even < game.p <= game.q < odd
    rows.append([math(sample), *(x.decimals(6) for x in (even, game.p, game.q, odd))])
grid([math(mean), f"{MOVES} moves", math("p"), math("q"), f"{MOVES + 1} moves"], rows)
say("""In the first row the fixed point attracts the orbit. In the second it repels it, and the
    orbit settles on a cycle of two. The change comes where the slope at the fixed point is just
    steep enough.""")
say("## The threshold")
steps("at_critical(tree_game(poisson(lambda))).second")
