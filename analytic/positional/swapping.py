"""Enforcer's strategy for connectivity, from q + 1 edge-disjoint spanning trees."""

from collections.abc import Iterable, Sequence
from copy import copy
from itertools import islice
from typing import ClassVar

from ..arguments import integer, sequence, word
from ..errors import InvalidInput
from ..graphs.names import Name, name_text, vertex_name
from ..graphs.simple import Graph
from .budget import Budget, asked_by
from .criteria import AVOIDER_ENFORCER
from .graph_boards import SpanningTrees
from .packing import Edge, Forest, as_graph, disjoint_trees
from .rules import MAX_BIAS, counted

Edges = list[tuple[Name, Name]]


class SwappingStrategy:
    """Enforcer's memory: q + 1 forests, each a spanning tree but for at most one edge.

    A free edge of the trees is in one forest, one that Avoider took is in all, and one that
    Enforcer took is in none. At least one forest stays a tree, and ends up all Avoider's.
    """

    def __init__(self, board: SpanningTrees, trees: Sequence[Sequence[Edge]]) -> None:
        self.q = len(trees) - 1
        self.forests = [Forest(board._n, tree) for tree in trees]
        self.unclaimed = [dict.fromkeys(tree) for tree in trees]
        packed = set().union(*trees)
        self.outside = dict.fromkeys(edge for edge in board._edges if edge not in packed)

    def copy(self) -> "SwappingStrategy":
        twin = copy(self)
        twin.forests = [forest.copy() for forest in self.forests]
        twin.unclaimed = [free.copy() for free in self.unclaimed]
        twin.outside = self.outside.copy()
        return twin

    def turn(self, edge: Edge | None = None) -> list[Edge]:
        """Enforcer's answer to Avoider's edge, or his opening."""
        if edge is None or edge in self.outside:
            if edge is not None:
                del self.outside[edge]
            return self._take_any(self.q)
        home = next(i for i, free in enumerate(self.unclaimed) if edge in free)
        del self.unclaimed[home][edge]
        taken = []
        for i, (forest, free) in enumerate(zip(self.forests, self.unclaimed, strict=True)):
            if i != home and free:
                # The cycle that the edge closes has a free edge, since Avoider's lie in a forest.
                taken.append(next(other for other in forest.path(*edge) or free if other in free))
                del free[taken[-1]]
                forest.remove(taken[-1])
                forest.add(edge)
        # A forest runs out of free edges only when Avoider has just completed a tree.
        return taken + self._take_any(self.q - len(taken))

    def _take_any(self, count: int) -> list[Edge]:
        """Edges outside the trees, and when those run out one edge from each of some forests."""
        taken = list(islice(self.outside, count))
        for edge in taken:
            del self.outside[edge]
        for forest, free in zip(self.forests, self.unclaimed, strict=True):
            if free and len(taken) < count:
                taken.append(free.popitem()[0])
                forest.remove(taken[-1])
        return taken


class ConnectivityPlay:
    """A game of connectivity against Enforcer's swapping strategy; made by `swapping_strategy`."""

    attributes: ClassVar[tuple[str, ...]] = ("play", "reply", "avoider", "enforcer", "free")

    def __init__(self, board: SpanningTrees, strategy: SwappingStrategy, starts: bool) -> None:
        self._board, self._strategy = board, strategy
        self._avoider: list[Edge] = []
        self._reply = [] if starts else strategy.turn()
        self._enforcer = self._reply

    def _named(self, edges: Iterable[Edge]) -> Edges:
        names = self._board._graph.vertices
        return [(names[u], names[v]) for u, v in sorted(edges)]

    @property
    def avoider(self) -> Edges:
        """Avoider's edges. When none is free they contain a spanning tree."""
        return self._named(self._avoider)

    @property
    def enforcer(self) -> Edges:
        """Enforcer's edges."""
        return self._named(self._enforcer)

    @property
    def reply(self) -> Edges:
        """The edges of Enforcer's latest turn."""
        return self._named(self._reply)

    @property
    def free(self) -> Edges:
        """The edges that nobody has taken."""
        return self._named(set(self._board._edges).difference(self._avoider, self._enforcer))

    def play(self, edge: Sequence[Name]) -> "ConnectivityPlay":
        """The game after Avoider takes the edge `[u, v]` and Enforcer replies."""
        ends = [vertex_name(end, "play: a vertex") for end in sequence(edge, "play: the edge")]
        index = self._board._index
        x = index.get(tuple(ends), index.get(tuple(reversed(ends))))
        shown = f"[{', '.join(map(name_text, ends[:3]))}]"
        if x is None:
            raise InvalidInput(f"play: {shown} is not an edge of the graph: choose from .free")
        taken = self._board._edges[x]
        if taken in self._avoider or taken in self._enforcer:
            raise InvalidInput(f"play: {shown} is taken: choose from .free")
        after = ConnectivityPlay(self._board, self._strategy.copy(), True)
        after._reply = after._strategy.turn(taken)
        after._avoider, after._enforcer = [*self._avoider, taken], self._enforcer + after._reply
        return after

    def __str__(self) -> str:
        return (
            f"connectivity at 1:{self._strategy.q}: Avoider has "
            f"{counted(len(self._avoider), 'edge')}, Enforcer {len(self._enforcer):,}, "
            f"and {len(self.free):,} are free"
        )

    def __repr__(self) -> str:
        return f"<{self}>"


def swapping_strategy(graph: Graph, q: int = 1, first: str = "avoider") -> ConnectivityPlay:
    """A 1:q game of connectivity in which you are Avoider, and Enforcer makes you span the graph.

    The graph needs q + 1 edge-disjoint spanning trees. When you take an edge of one, he swaps
    it into each of the others, taking an edge of the cycle that it closes. `.play([u, v])`
    gives the next position and leaves this one as it was.

    >>> swapping_strategy(complete(4)).play([0, 1]).reply
    [(0, 2)]
    """
    network = as_graph(graph, "swapping_strategy")
    q = integer(q, "swapping_strategy: q", least=1, most=MAX_BIAS)
    starts = word(first, "swapping_strategy: first", *AVOIDER_ENFORCER) == "avoider"
    board = SpanningTrees(network, "the spanning trees")
    with asked_by("swapping_strategy"):
        trees = disjoint_trees(board._n, board._edges, q + 1, Budget()) if board._n > 1 else []
    if len(trees) <= q:
        raise InvalidInput(
            f"swapping_strategy: at q = {q:,} it needs {q + 1:,} edge-disjoint spanning trees, "
            f"and the graph has {len(trees):,}: lower q, or ask avoider_enforcer who wins"
        )
    return ConnectivityPlay(board, SwappingStrategy(board, trees), starts)
