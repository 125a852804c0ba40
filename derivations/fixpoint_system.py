"""The two equations that decide a game on a random tree."""

from fractions import Fraction
from itertools import product
from math import prod

from notes import code, grid, math, opening, say, steps, value

from analytic import pmf, tree_game

LAW = [Fraction(1, 4), Fraction(1, 4), Fraction(1, 2)]


def trees(law, depth):
    """Every tree down to this depth, with its chance. A tree is the tuple of its subtrees."""
    if depth == 0:
        return [("unseen", 1)]
    return [
        (tuple(tree for tree, _ in children), a * prod(chance for _, chance in children))
        for count, a in enumerate(law)
        for children in product(trees(law, depth - 1), repeat=count)
    ]


def lost(tree):
    """The mover has lost if every move leaves the opponent a win."""
    return tree != "unseen" and all(won(child) for child in tree)


def won(tree):
    """The mover has won if some move leaves the opponent lost."""
    return tree != "unseen" and any(lost(child) for child in tree)


opening(
    "The fixpoint system",
    """Two players take turns to slide a token down a random tree, and one who can't move loses.
    The chance of each outcome comes from a pair of equations in the tree's generating function.""",
    {
        "Law": "the chance of each number of children. Every node draws from it independently.",
        "Mover": "the player whose turn it is. At the root she is the first player.",
        "Draw": "play that goes on for ever, because neither player can force a win.",
        math("p"): "the chance that the second player wins.",
        math("q"): "the chance that the second player doesn't lose.",
    },
)
say("## Counting small trees")
say("Look only a few generations down, and call a position won or lost only if that settles it.")
code(trees, lost, won)
say(f"""Let a node have no child, one or two with the chances {", ".join(map(math, LAW))}. Adding
    up over all the trees gives just what the package's `within` gives.""")
game, rows = tree_game(pmf(LAW)), []
for n in range(4):
    forest = trees(LAW, n)
    p = sum(chance for tree, chance in forest if lost(tree))
    q = sum(chance for tree, chance in forest if not won(tree))
    assert (game.within(n).p, game.within(n).q) == (p, q)
    rows.append([n, len(forest), math(p), math(q)])
grid(["Generations", "Trees", math("p"), math("q")], rows)
say(f"""The trees multiply too fast to go on like this. But the subtrees of the root are independent
    copies of the whole, so each row follows from the one before, and the limit solves a system.
    For this law {value("p", game.p)}.""")
say("## The system")
say("Here it is for a Poisson law. Any other law changes only the generating function.")
steps("tree_game(poisson(lambda))")
