"""Avoider–Enforcer on a few elements, by backward induction on all positions at once.

A position is a number whose ternary digits say who has each element: nobody (0), Avoider (1)
or Enforcer (2). A set of positions is an integer with a bit for each, so a move is a shift.
"""

from collections.abc import Iterable, Sequence
from functools import cache

#: The most elements for which this is quicker than a search.
ENDGAME = 10


@cache
def _with_digit(count: int, digit: int) -> list[int]:
    """For each element, the positions in which it has that digit."""
    masks = []
    for x in range(count):
        mask = (1 << 3**x) - 1 << digit * 3**x
        for y in range(x + 1, count):
            mask |= mask << 3**y | mask << 2 * 3**y
        masks.append(mask)
    return masks


def avoids_endgame(sets: Iterable[Iterable[int]], her_turns: Sequence[bool]) -> bool:
    """Whether Avoider wins, where `her_turns` tells from the last element back which are hers."""
    count = len(her_turns)
    free, hers = _with_digit(count, 0), _with_digit(count, 1)
    every = (1 << 3**count) - 1
    won = 0
    for members in sets:
        complete = every
        for x in members:
            complete &= hers[x]
        won |= complete
    # `won` holds the wins of one player, among the positions with so many elements to go.
    avoider = False
    for mover in her_turns:
        after = won if mover == avoider else every ^ won
        won, avoider = 0, mover
        for x, positions in enumerate(free):
            won |= after >> (2 - avoider) * 3**x & positions
    return bool(won & 1) == avoider
