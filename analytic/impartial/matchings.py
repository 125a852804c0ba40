"""Which vertices some maximum matching leaves uncovered, by Edmonds's blossom algorithm.

networkx gives a maximum matching but not the search forest, and the forest is what
answers for every vertex at once.
"""

from collections import deque
from collections.abc import Sequence

Neighbours = Sequence[Sequence[int]]

_NONE = -1


def avoidable_vertices(neighbours: Neighbours, deleted: int) -> tuple[set[int], int]:
    """In the graph less one vertex: those that some maximum matching misses, and its size.

    An alternating tree with no augmenting path never meets a later one, so it is set aside.
    The outer vertices of those trees are the set D of the Gallai–Edmonds theorem.
    """
    mate = [_NONE] * len(neighbours)
    aside = {deleted}
    for v in sorted(range(len(neighbours)), key=lambda v: len(neighbours[v])):
        if v != deleted and mate[v] == _NONE:
            w = next((w for w in neighbours[v] if w != deleted and mate[w] == _NONE), _NONE)
            if w != _NONE:
                mate[v], mate[w] = w, v
    avoidable: set[int] = set()
    for root in range(len(neighbours)):
        if root != deleted and mate[root] == _NONE:
            tree = _AlternatingTree(mate, root)
            if not tree.augment(neighbours, aside):
                avoidable |= tree.outer
                aside.update(tree.outer, tree.parent)
    return avoidable, (len(mate) - mate.count(_NONE)) // 2


class _AlternatingTree:
    """The search from one uncovered vertex. Outer vertices end even alternating paths from it."""

    def __init__(self, mate: list[int], root: int) -> None:
        self.mate = mate
        self.outer = {root}
        #: The next vertex on the way to the root, for a path that arrives by the matched edge.
        self.parent: dict[int, int] = {}
        self._merged: dict[int, int] = {}
        self._queue = deque([root])

    def augment(self, neighbours: Neighbours, aside: set[int]) -> bool:
        """Enlarge the matching along a path from the root, if there is one."""
        mate, outer, parent = self.mate, self.outer, self.parent
        while self._queue:
            v = self._queue.popleft()
            for w in neighbours[v]:
                if w in outer:
                    if self._base(v) != self._base(w):
                        base = self._meeting(v, w)
                        self._shrink(v, w, base)
                        self._shrink(w, v, base)
                elif w not in parent and w not in aside:
                    parent[w] = v
                    if mate[w] == _NONE:
                        self._flip(w)
                        return True
                    outer.add(mate[w])
                    self._queue.append(mate[w])
        return False

    def _flip(self, w: int) -> None:
        while w != _NONE:
            v = self.parent[w]
            self.mate[w], self.mate[v], w = v, w, self.mate[v]

    def _base(self, v: int) -> int:
        """The base of the largest blossom that holds v."""
        merged = self._merged
        while v in merged:
            above = merged[v]
            merged[v] = v = merged.get(above, above)
        return v

    def _meeting(self, v: int, w: int) -> int:
        """The first base that is on the paths to the root from both v and w."""
        passed = set()
        while True:
            if v != _NONE:
                v = self._base(v)
                if v in passed:
                    return v
                passed.add(v)
                v = _NONE if self.mate[v] == _NONE else self.parent[self.mate[v]]
            v, w = w, v

    def _shrink(self, v: int, w: int, base: int) -> None:
        """Make outer the side of a blossom from v to its base; vw is the edge that closed it."""
        side = []
        while self._base(v) != base:
            self.parent[v] = w
            w = self.mate[v]
            side += [v, w]
            if w not in self.outer:
                self.outer.add(w)
                self._queue.append(w)
            v = self.parent[w]
        for vertex in side:
            if (top := self._base(vertex)) != base:
                self._merged[top] = base
