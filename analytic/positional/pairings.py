"""Pairing strategies: disjoint pairs of elements, with a pair inside every set."""

from collections.abc import Sequence
from itertools import combinations

from .budget import Budget

Pairs = list[tuple[int, int]]


def private_pairs(sets: Sequence[Sequence[int]], budget: Budget) -> Pairs | None:
    """A pair of its own for each set, if there is such a choice (Hales and Jewett).

    It is a bipartite matching, grown by augmenting paths. By Hall's theorem it exists when
    every k sets cover 2k elements, as when no element is in over half as many sets as the
    smallest set has elements.
    """
    owner: dict[int, int] = {}
    for root in [*range(len(sets))] * 2:
        # For each set reached: the set that takes an element from it, and that element.
        asked = {root: (root, -1)}
        queue = [root]
        for s in queue:
            budget.spend(5 + len(sets[s]))
            x = next((x for x in sets[s] if x not in owner), None)
            if x is not None:
                break
            for y in sets[s]:
                if owner[y] not in asked:
                    asked[owner[y]] = (s, y)
                    queue.append(owner[y])
        if x is None:
            return None
        while x >= 0:
            owner[x] = s
            s, x = asked[s]
    ordered = sorted(owner, key=lambda x: (owner[x], x))
    return list(zip(ordered[::2], ordered[1::2], strict=True))


def shared_pairs(sets: Sequence[Sequence[int]], budget: Budget) -> Pairs | None:
    """A pairing in which one pair may serve several sets, by trying them all."""
    if not sets:
        return []
    budget.spend(3 * sum(map(len, sets)))
    smallest = min(sets, key=len)
    for a, b in combinations(smallest, 2):
        budget.spend(sum(map(len, sets)))
        rest = [[x for x in s if x not in (a, b)] for s in sets if a not in s or b not in s]
        pairs = shared_pairs(rest, budget)
        if pairs is not None:
            return [(a, b), *pairs]
    return None
