"""Boards whose elements are the edges of a graph."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import prod

from flint import fmpz_mat

from ..graphs.simple import Graph
from ..lazy import cached_property
from .board import MAX_LISTED, Board
from .budget import MAX_TRIAL_STEPS, Budget
from .classic_boards import vertex_swaps
from .packing import Edge, Partition, as_graph, numbered

#: The most vertices of a graph, not a complete one, whose trees are counted or matchings found.
MAX_COUNTED_VERTICES = 400


class EdgeBoard(Board):
    """A board on the edges of a graph with `_n` vertices."""

    def __init__(self, network: Graph, kind: str) -> None:
        super().__init__(network.edges)
        self._title = f"{kind} of {network}"
        self._graph = network
        self._n = len(network.vertices)
        self._transitive = self._complete = 2 * len(network.edges) == self._n * (self._n - 1)

    def __str__(self) -> str:
        return f"the board of {self._title}"

    @cached_property
    def _edges(self) -> Sequence[Edge]:
        return numbered(self._graph)

    @cached_property
    def _incident(self) -> list[dict[int, int]]:
        """For each vertex, the element that joins it to each neighbour."""
        incident: list[dict[int, int]] = [{} for _ in range(self._n)]
        for x, (u, v) in enumerate(self._edges):
            incident[u][v] = incident[v][u] = x
        return incident

    def _elements(self, edges: Iterable[Edge]) -> list[int]:
        if self._complete:
            return [u * (2 * self._n - u - 1) // 2 + v - u - 1 for u, v in edges]
        return [self._incident[u][v] for u, v in edges]

    def _symmetries(self) -> Iterator[list[int]]:
        return vertex_swaps(self._n if self._complete else 0)


class SpanningTrees(EdgeBoard):
    """The board of the connectivity game; made by `spanning_trees`."""

    def _smallest(self) -> tuple[int, ...] | None:
        if self._complete:
            return tuple(range(self._n - 1))
        pieces = Partition(self._n)
        tree = tuple(x for x, edge in enumerate(self._edges) if pieces.join(*edge))
        return tree if pieces.classes == 1 else None

    def _sizes(self) -> Mapping[int, int]:
        n = self._n
        if self._complete:  # Cayley
            return {max(n - 1, 0): n ** max(n - 2, 0)}
        if self._smallest() is None:
            return {}
        if n > MAX_COUNTED_VERTICES:
            raise self._unlistable()
        laplacian = [
            [len(near) if u == v else -(u in near) for u in range(1, n)]
            for v, near in enumerate(self._incident)
        ]
        return {n - 1: int(fmpz_mat(laplacian[1:]).det())}  # Kirchhoff

    def _list(self) -> Iterator[Iterable[int]]:
        sizes = self._sizes()
        self._require_listable(sum(size * count for size, count in sizes.items()))
        if not sizes:
            return
        order = [0][: self._n]
        for v in order:
            order += [u for u in self._incident[v] if u not in order]
        # Each vertex chooses a parent, the farthest from the root first, so none is left stuck.
        stack: list[dict[int, int]] = [{}]
        while stack:
            parent = stack.pop()
            if len(parent) >= self._n - 1:
                yield [self._incident[v][u] for v, u in parent.items()]
                continue
            v = order[-1 - len(parent)]
            for u in self._incident[v]:
                top = u
                while top in parent:
                    top = parent[top]
                if top != v:
                    stack.append({**parent, v: u})


class PerfectMatchings(EdgeBoard):
    """The board of the perfect matching game; made by `perfect_matchings`."""

    def _smallest(self) -> tuple[int, ...] | None:
        n = self._n
        if n % 2:
            return None
        if self._complete:
            return tuple(self._elements((v, v + 1) for v in range(0, n, 2)))
        if n > MAX_COUNTED_VERTICES:
            raise self._unlistable()
        import networkx

        matching = networkx.max_weight_matching(networkx.Graph(self._edges), maxcardinality=True)
        return tuple(self._elements(matching)) if 2 * len(matching) == n else None

    def _sizes(self) -> Mapping[int, int]:
        if self._complete and self._n % 2 == 0:
            return {self._n // 2: prod(range(1, self._n, 2))}
        return super()._sizes()

    def _list(self) -> Iterator[Iterable[int]]:
        if self._smallest() is None:
            return
        if self._complete:
            self._require_listable(self._n // 2 * self._sizes()[self._n // 2])
        budget, entries = Budget(2 * MAX_TRIAL_STEPS), 0
        stack: list[tuple[frozenset[int], list[int]]] = [(frozenset(range(self._n)), [])]
        while stack:
            single, matching = stack.pop()
            if not single:
                if (entries := entries + len(matching)) > MAX_LISTED:
                    raise self._unlistable()
                yield matching
                continue
            budget.spend(sum(len(self._incident[v]) for v in single))
            v = min(single, key=lambda v: len(single.intersection(self._incident[v])))
            stack += [
                (single - {u, v}, [*matching, x])
                for u, x in self._incident[v].items()
                if u in single
            ]


def spanning_trees(graph: Graph) -> Board:
    """The board whose elements are a graph's edges, and whose sets are its spanning trees.

    The trees are listed only if no theorem decides the game.

    >>> avoider_enforcer(spanning_trees(complete(40)), q=19).winner
    'enforcer'
    """
    return SpanningTrees(as_graph(graph, "spanning_trees"), "the spanning trees")


def perfect_matchings(graph: Graph) -> Board:
    """The board whose elements are a graph's edges, and whose sets are its perfect matchings.

    The matchings are listed only if no theorem decides the game.

    >>> len(perfect_matchings(complete(6)).sets)
    15
    """
    return PerfectMatchings(as_graph(graph, "perfect_matchings"), "the perfect matchings")
