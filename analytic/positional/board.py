"""What the solvers ask of a board, with the answers that listing its sets gives."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ..arguments import brief
from ..errors import InvalidInput, Undecided
from ..graphs.hypergraphs import Hypergraph, hypergraph
from ..graphs.simple import Graph
from ..lazy import cached_property

#: The most elements that the sets of a named board may hold between them, when listed.
MAX_LISTED = 1_000_000

#: A number or a word; on the named boards also a cell's coordinates or an edge's ends.
Element = Any


class Board(Hypergraph):
    """A hypergraph to play on. Inside, an element is its index in `vertices`.

    A named board overrides `_list`, and whatever it can tell without listing.
    """

    _title = ""
    #: Whether the symmetries take any element to any other.
    _transitive = False

    def __init__(
        self, vertices: Iterable[Element], sets: Iterable[frozenset[Element]] = ()
    ) -> None:
        super().__init__(vertices, sets)

    @cached_property
    def sets(self) -> tuple[frozenset[Element], ...]:
        """The winning sets, each once. They are listed only when asked for."""
        return tuple(frozenset(self._named(members)) for members in self._members)

    def __str__(self) -> str:
        n = len(self.vertices)
        return f"{self._title}: a board of {n:,} element{'s' * (n != 1)}"

    def _named(self, elements: Iterable[int]) -> list[Element]:
        return [self.vertices[x] for x in elements]

    @cached_property
    def _index(self) -> dict[Element, int]:
        return {name: x for x, name in enumerate(self.vertices)}

    @cached_property
    def _members(self) -> list[tuple[int, ...]]:
        return [tuple(sorted(members)) for members in self._list()]

    def _list(self) -> Iterable[Iterable[int]]:
        return ([self._index[name] for name in names] for names in self._sets)

    def _require_listable(self, entries: int) -> None:
        if entries > MAX_LISTED:
            raise self._unlistable()

    def _unlistable(self) -> Undecided:
        return Undecided(f"the board is too large: {self._title} has too many sets to list")

    def _sizes(self) -> Mapping[int, int]:
        """How many sets there are of each size."""
        return Counter(map(len, self._members))

    def _smallest(self) -> tuple[int, ...] | None:
        """A set of the least size, if there is any set."""
        return min(self._members, key=len, default=None)

    def _symmetries(self) -> Iterator[list[int]]:
        """Some permutations of the elements that take sets to sets."""
        return iter(())

    def _smaller(self) -> Iterator["Board"]:
        """Ever larger boards whose elements and sets are among this one's."""
        return iter(())


def as_board(source: object, caller: str) -> Board:
    """The argument as a board: a hypergraph, or what `hypergraph` takes."""
    if isinstance(source, Board):
        return source
    if isinstance(source, Graph):
        raise InvalidInput(
            f"{caller}: a graph is not a board: use spanning_trees(graph), "
            "perfect_matchings(graph) or hypergraph(graph.edges)"
        )
    if not isinstance(source, Hypergraph | Iterable | os.PathLike):
        raise InvalidInput(
            f"{caller}: the board must be a hypergraph, such as tic_tac_toe(3) "
            f"or hypergraph([[0, 1], [1, 2]]), not {brief(source)}"
        )
    try:
        listed = hypergraph(source)
    except InvalidInput as error:
        raise InvalidInput(f"{caller}: {error}") from None
    board = Board(listed.vertices, listed.sets)
    board._title = "the hypergraph"
    return board
