"""Edge-disjoint spanning trees, by Edmonds' matroid union."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from itertools import chain, pairwise
from random import Random
from typing import Any

from ..errors import InvalidInput
from ..graphs.names import Name
from ..graphs.simple import Graph, graph
from .budget import Budget, asked_by

Edge = tuple[int, int]


def as_graph(source: Any, caller: str) -> Graph:
    """The argument as a graph."""
    try:
        return graph(source)
    except InvalidInput as error:
        raise InvalidInput(f"{caller}: {str(error).removeprefix('graph: ')}") from None


def numbered(network: Graph) -> Sequence[Edge]:
    """The edges, with each vertex replaced by its index."""
    index = {name: v for v, name in enumerate(network.vertices)}
    return [(index[u], index[v]) for u, v in network.edges]


class Partition:
    """Disjoint classes of the vertices 0, …, n − 1."""

    def __init__(self, n: int) -> None:
        self._leader = list(range(n))
        self.classes = n

    def find(self, v: int) -> int:
        leader = self._leader
        while leader[v] != v:
            leader[v] = leader[leader[v]]
            v = leader[v]
        return v

    def separates(self, u: int, v: int) -> bool:
        return self.find(u) != self.find(v)

    def join(self, u: int, v: int) -> bool:
        """Merge two classes, and tell whether they were two."""
        u, v = self.find(u), self.find(v)
        self._leader[u] = v
        self.classes -= u != v
        return u != v


class Forest:
    """A forest of rooted trees, in which an edge can be added, removed or walked along."""

    def __init__(self, n: int, edges: Sequence[Edge] = ()) -> None:
        self._parent = [-1] * n
        for edge in edges:
            self.add(edge)

    def copy(self) -> "Forest":
        twin = Forest(0)
        twin._parent = self._parent.copy()
        return twin

    def edges(self) -> list[Edge]:
        return sorted((min(u, v), max(u, v)) for u, v in enumerate(self._parent) if v >= 0)

    def _ancestry(self, v: int) -> list[int]:
        line = []
        while v >= 0:
            line.append(v)
            v = self._parent[v]
        return line

    def path(self, u: int, v: int) -> list[Edge]:
        """The edges from u to v; none if they are in different trees."""
        up, down = self._ancestry(u), self._ancestry(v)
        if up[-1] != down[-1]:
            return []
        while up and down and up[-1] == down[-1]:
            top = up.pop()
            down.pop()
        return [(a, b) if a < b else (b, a) for a, b in pairwise([*up, top, *reversed(down)])]

    def branch(self, v: int, reached: set[int]) -> list[Edge]:
        """The edges down to v from the vertices reached, which hold the root and now grow."""
        edges = []
        while v not in reached:
            reached.add(v)
            above = self._parent[v]
            edges.append((v, above) if v < above else (above, v))
            v = above
        return edges[::-1]

    def hang(self, v: int, above: int = -1) -> int:
        """Make v the root of its tree, below `above` if that is given; return its former depth."""
        parent, depth = self._parent, -1
        while v >= 0:
            parent[v], above, v = above, v, parent[v]
            depth += 1
        return depth

    def add(self, edge: Edge) -> None:
        self.hang(edge[1], edge[0])

    def remove(self, edge: Edge) -> None:
        u, v = edge
        self._parent[u if self._parent[u] == v else v] = -1


class ForestUnion:
    """k edge-disjoint forests with as many edges as possible.

    Every forest spans each class of `clumps`. Unless all are spanning trees, every edge between
    two classes is in a forest, which is Nash-Williams' proof that no more edges fit.
    """

    def __init__(self, n: int, edges: Sequence[Edge], k: int, budget: Budget) -> None:
        budget.spend(n * k + 10 * len(edges))
        self.forests = [Forest(n) for _ in range(k)]
        self.clumps = Partition(n)
        self.home: dict[Edge, int] = {}
        self._pieces = [Partition(n) for _ in range(k)]
        self._budget = budget
        # In a scattered order most edges fit at once, and the trees stay shallow.
        waiting = []
        for edge in Random(0).sample(edges, len(edges)):
            if len(self.home) == k * (n - 1):
                break
            if (room := self._room(edge)) is None:
                waiting.append(edge)
            else:
                self._exchange(edge, room, {})
        for edge in waiting:
            if len(self.home) < k * (n - 1) and self.clumps.separates(*edge):
                self._insert(edge)

    def _room(self, edge: Edge) -> int | None:
        """The first forest in which the edge closes no cycle.

        Each forest's trees lie inside those of the one before, so it is found by bisection.
        """
        self._budget.spend(10 + 4 * len(self.forests).bit_length())
        if not self._pieces[-1].separates(*edge):
            return None
        return bisect_left(self._pieces, True, key=lambda pieces: pieces.separates(*edge))

    def _insert(self, new: Edge) -> None:
        """Make room along a shortest sequence of exchanges, or else find a clump.

        In each forest, the cycles met so far make a subtree about one end of the new edge, and
        each queued edge starts in it or in a clump that it meets (Roskind and Tarjan).
        """
        root = new[0]
        self._budget.spend(sum(5 + forest.hang(root) for forest in self.forests))
        subtrees = [(forest, {root}) for forest in self.forests]
        ousted_by = {new: new}
        queue = [new]
        for edge in queue:
            u, v = edge
            self._budget.spend(3 + len(subtrees))
            for forest, reached in subtrees:
                if u in reached and v in reached:
                    continue
                cycle = forest.branch(u, reached) + forest.branch(v, reached)
                self._budget.spend(10 + 6 * len(cycle))
                for other in cycle:
                    if self.clumps.separates(*other):
                        ousted_by[other] = edge
                        if (room := self._room(other)) is not None:
                            return self._exchange(other, room, ousted_by)
                        queue.append(other)
        for edge in queue:
            self.clumps.join(*edge)
        return None

    def _exchange(self, edge: Edge, room: int, ousted_by: dict[Edge, Edge]) -> None:
        self._pieces[room].join(*edge)
        arrivals = [(edge, room)]
        while edge in self.home:
            room = self.home[edge]
            self.forests[room].remove(edge)
            edge = ousted_by[edge]
            arrivals.append((edge, room))
        for edge, room in arrivals:
            self.forests[room].add(edge)
            self.home[edge] = room


def disjoint_trees(n: int, edges: Sequence[Edge], most: int, budget: Budget) -> list[list[Edge]]:
    """As many edge-disjoint spanning trees as there are, up to `most`. There are two vertices."""
    k = min(most, len(edges) // (n - 1))
    if 2 * len(edges) == n * (n - 1):
        return [_zigzag(n, i) for i in range(k)]
    k = min(
        k, min(Counter(chain.from_iterable(edges)).values(), default=0)
    )  # each tree reaches each vertex
    while k:
        union = ForestUnion(n, edges, k, budget)
        if len(union.home) == k * (n - 1):
            return [forest.edges() for forest in union.forests]
        # Each spanning tree needs one edge fewer between the clumps than there are clumps.
        k = sum(union.clumps.separates(*edge) for edge in edges) // (union.clumps.classes - 1)
    return []


def _zigzag(n: int, i: int) -> list[Edge]:
    """Walecki's Hamilton path i, i + 1, i − 1, i + 2, … of K_n. An odd vertex out hangs from i."""
    even = n - n % 2
    path = [(i + (j + 1) // 2 * (1 if j % 2 else -1)) % even for j in range(even)]
    return sorted((min(edge), max(edge)) for edge in pairwise([*range(even, n), *path]))


def tree_packing(graph: Graph) -> list[list[tuple[Name, Name]]]:
    """As many edge-disjoint spanning trees as a graph has, each as a list of edges.

    Matroid union finds them in polynomial time, with a partition of the vertices that proves
    that there are no more (Nash-Williams and Tutte). A disconnected graph has none.

    >>> tree_packing(complete(4))
    [[(0, 1), (1, 3), (2, 3)], [(0, 2), (0, 3), (1, 2)]]
    """
    network = as_graph(graph, "tree_packing")
    names = network.vertices
    if len(names) < 2:
        raise InvalidInput("tree_packing: the graph needs two vertices, or its tree has no edges")
    with asked_by("tree_packing"):
        trees = disjoint_trees(len(names), numbered(network), len(names), Budget())
    return [[(names[u], names[v]) for u, v in tree] for tree in trees]
