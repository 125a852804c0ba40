"""Positional games by plain minimax over whole turns, and tree packing by trying partitions."""

from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from functools import cache
from itertools import combinations

from ..errors import Undecided

#: The most elements of a board, and vertices of a graph, that brute force takes on.
MAX_ELEMENTS = 13
MAX_VERTICES = 9

Sets = Collection[Collection[Hashable]]


def _masks(
    vertices: Sequence[Hashable], sets: Sets, opening: Collection[Hashable]
) -> tuple[Callable[[int], bool], int]:
    """A test of whether some elements contain a set, and the opening's elements."""
    if len(vertices) > MAX_ELEMENTS:
        raise Undecided(f"minimax takes at most {MAX_ELEMENTS} elements, not {len(vertices):,}")
    bit = {name: 1 << i for i, name in enumerate(vertices)}
    masks = [sum(bit[name] for name in names) for names in sets]
    complete = cache(lambda owned: any(owned & mask == mask for mask in masks))
    return complete, sum(bit[name] for name in opening)


def _turns(free: int, count: int) -> Iterator[int]:
    elements = [1 << i for i in range(free.bit_length()) if free >> i & 1]
    return map(sum, combinations(elements, min(count, len(elements))))


def biased_winner(
    vertices: Sequence[Hashable],
    sets: Sets,
    p: int,
    q: int,
    first: str,
    opening: Collection[Hashable] = (),
) -> str:
    """The winner of Maker–Breaker or of Avoider–Enforcer, whichever game `first` plays in.

    With an `opening`, the first player has taken those elements and the other is to move.

    >>> biased_winner([0, 1, 2], [[0, 1], [1, 2]], 1, 1, "maker")
    'maker'
    """
    complete, opened = _masks(vertices, sets, opening)
    making = first in ("maker", "breaker")

    @cache
    def gets_set(hers: int, free: int, her_turn: bool) -> bool:
        if complete(hers) or not complete(hers | free):
            return bool(complete(hers))
        results = (
            gets_set(hers | turn if her_turn else hers, free ^ turn, not her_turn)
            for turn in _turns(free, p if her_turn else q)
        )
        return any(results) if her_turn == making else all(results)

    starts = first in ("maker", "avoider")
    free = (1 << len(vertices)) - 1 - opened
    if gets_set(opened if starts else 0, free, starts != bool(opened)):
        return "maker" if making else "enforcer"
    return "breaker" if making else "avoider"


def strong_winner(
    vertices: Sequence[Hashable], sets: Sets, opening: Collection[Hashable] = ()
) -> str:
    """The result of the strong game, after the first player's `opening` if one is given.

    >>> strong_winner([0, 1, 2], [[0, 1], [1, 2]])
    'first'
    """
    complete, opened = _masks(vertices, sets, opening)
    everything = (1 << len(vertices)) - 1

    @cache
    def value(mover: int, other: int) -> int:
        if complete(other):
            return -1
        turns = _turns(everything - mover - other, 1)
        return max((-value(other, mover | turn) for turn in turns if turn), default=0)

    return ("draw", "first", "second")[-value(0, opened) if opened else value(0, 0)]


def packing_number(vertices: Sequence[Hashable], edges: Collection[Sequence[Hashable]]) -> int:
    """The most edge-disjoint spanning trees, by Nash-Williams' minimum over all partitions.

    >>> packing_number([0, 1, 2], [(0, 1), (0, 2), (1, 2)])
    1
    """
    if len(vertices) > MAX_VERTICES:
        raise Undecided(
            f"partitions are tried up to {MAX_VERTICES} vertices, not {len(vertices):,}"
        )
    partitions: list[dict[Hashable, int]] = [{}]
    for v in vertices:
        partitions = [
            {**part, v: i} for part in partitions for i in range(len(set(part.values())) + 1)
        ]
    return min(
        sum(part[u] != part[v] for u, v in edges) // max(part.values())
        for part in partitions
        if max(part.values())
    )
