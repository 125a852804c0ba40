"""Chains: Maker's wins by one threat after another, at bias 1:1.

A chain is two or more sets, where neighbours share one element and others none. Both
ends lack two elements and the rest three. Maker takes the shared elements in order: each
forces a reply, and the last makes two threats.
"""

from .layout import Layout, Levels, bits, lowest

#: The sets of a chain, in order.
Chain = tuple[int, ...]


def find_chain(layout: Layout, levels: Levels, free: int, thorough: bool) -> Chain | None:
    """A chain. If `thorough`, or the sets are almost disjoint, None proves that there is none."""
    pairs = levels[2]
    if not pairs & (pairs - 1):
        return None
    doubtful = []
    for start in bits(pairs):
        pairs ^= 1 << start
        if not pairs:
            break
        chain, blocked = _breadth_first(layout, start, pairs, levels[3], free)
        if chain:
            return chain
        if blocked and thorough:
            doubtful.append((start, pairs))
    for start, ends in doubtful:
        if chain := _depth_first(layout, start, ends, levels[3], free):
            return chain
    return None


def _breadth_first(
    layout: Layout, start: int, ends: int, triples: int, free: int
) -> tuple[Chain | None, bool]:
    """A chain from `start` along shortest paths; and whether an overlap got in the way.

    Among almost-disjoint sets a shortest path is a chain (Kutz's path lemma).
    """
    masks, through = layout.masks, layout.through
    reached = masks[start] & free
    queue: list[tuple[int, int, Chain]] = [(tip, reached, (start,)) for tip in bits(reached)]
    wanted, blocked, found = 0, False, None
    for tip, used, path in queue:
        for s in bits(through[tip] & (ends | triples)):
            rest = masks[s] & free ^ 1 << tip
            if rest & used:
                wanted |= rest
                blocked |= bool(ends >> s & 1)
            elif ends >> s & 1:
                found = (*path, s)
                break
            elif rest & ~reached:
                queue += [(x, used | rest, (*path, s)) for x in bits(rest & ~reached)]
                reached |= rest
        if found:
            break
    layout.budget.spend(10 + len(queue) * (15 + len(path) // 10))
    return found, blocked or bool(wanted & ~reached)


def _depth_first(layout: Layout, start: int, ends: int, triples: int, free: int) -> Chain | None:
    """A chain from `start`, by trying every path."""
    masks, through = layout.masks, layout.through
    first = masks[start] & free
    stack: list[tuple[int, int, Chain]] = [(tip, first, (start,)) for tip in bits(first)]
    seen = set()
    while stack:
        tip, used, path = stack.pop()
        # What can follow depends only on the tip and on the unused elements it leads to.
        region, frontier, hopeful = 0, 1 << tip, False
        while frontier:
            x = lowest(frontier)
            region |= 1 << x
            for s in bits(through[x] & (ends | triples)):
                if not masks[s] & used & ~(1 << x):
                    hopeful |= bool(ends >> s & 1)
                    frontier |= masks[s] & free
            frontier &= ~region
        layout.budget.spend(100 + 20 * region.bit_count())
        if not hopeful or (tip, region) in seen:
            continue
        seen.add((tip, region))
        for s in bits(through[tip] & (ends | triples)):
            rest = masks[s] & free ^ 1 << tip
            if not rest & used:
                if ends >> s & 1:
                    return (*path, s)
                stack += [(x, used | rest, (*path, s)) for x in bits(rest)]
    return None
