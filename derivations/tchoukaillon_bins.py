"""The bins of a Tchoukaillon board, in closed form."""

from itertools import accumulate, count

import sympy
from notes import code, grid, math, opening, say, steps

from analytic import pi, sqrt, symbol, tchoukaillon, tchoukaillon_period


def unplay(board):
    """Take a move back: the first empty bin was played, and sowed a stone in each before it."""
    i = [*board, 0].index(0)
    return [stones - 1 for stones in board[:i]] + [i + 1] + board[i + 1 :]


def remainders(n):
    """The remainders of n modulo 2, 3, 4, …, each raised until it is no less than the last."""
    last = 0
    for modulus in count(2):
        last += (n - last) % modulus
        yield last
        if last == n:
            return


opening(
    "Tchoukaillon's bins",
    """For each number of stones just one board can be cleared, and its bins come from repeated
    rounding down.""",
    {
        "Move": "to empty a bin and sow its stones toward the store, one to a bin.",
        "Legal move": "one whose last stone lands in the store.",
        "Board": "the stones in each bin, starting next to the store.",
        "Length": "the number of the last bin that is not empty.",
    },
)
say("## Playing backwards")
say("A winning player always plays the legal bin nearest the store, so each move can be undone.")
code(unplay)
boards = list(accumulate(range(200), lambda board, _: unplay(board), initial=[]))
assert all(board == tchoukaillon(n).board for n, board in enumerate(boards))
grid(["Stones", "Board"], [[n, boards[n]] for n in (1, 2, 3, 4, 5, 12, 17)])
say("## The closed forms")
steps("tchoukaillon_bin(4, n)")
say("## Bins as differences")
say("The running totals of a board are remainders, so the bins are their differences.")
code(remainders)
assert all(list(remainders(n)) == list(accumulate(boards[n])) for n in range(1, len(boards)))
N = 17
say(f"For {N} stones they are {list(remainders(N))}, and the board is {boards[N]}.")
say("So the first few bins repeat, with the least common multiple of their moduli as the period.")
grid(["Bins", *range(1, 8)], [["Period", *map(tchoukaillon_period, range(1, 8))]])
say("## The length")
say("Broline and Loeb's theorem gives the growth of the length.")
grid(
    [math("n"), "Length", math(sympy.sqrt(sympy.pi * symbol("n"), evaluate=False))],
    [[n, tchoukaillon(n).length, sqrt(pi * n).decimals(1)] for n in (100, 10**4, 10**6, 10**8)],
)
