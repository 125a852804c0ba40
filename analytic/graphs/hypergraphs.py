"""Finite hypergraphs: the boards of positional games."""

import os
from collections.abc import Iterable
from itertools import count, islice
from typing import Any, ClassVar

from ..arguments import brief, integer, sequence
from ..errors import InvalidInput
from .names import Name, name_order, vertex_name
from .set_lists import read_sets

#: The most elements that may be added outside every set.
MAX_SPARE = 10**6


class Hypergraph:
    """Elements, and some sets of them; made by `hypergraph`.

    A subclass with too many sets to list passes none, and overrides `sets` and `__str__`.
    """

    attributes: ClassVar[tuple[str, ...]] = ("vertices", "sets")

    def __init__(self, vertices: Iterable[Name], sets: Iterable[frozenset[Name]] = ()) -> None:
        self._vertices = tuple(vertices)
        self._sets = tuple(sets)

    @property
    def vertices(self) -> tuple[Name, ...]:
        """All the elements, those in no set too."""
        return self._vertices

    @property
    def sets(self) -> tuple[frozenset[Name], ...]:
        """The sets, each once."""
        return self._sets

    def __str__(self) -> str:
        n, m = len(self.vertices), len(self.sets)
        return f"a hypergraph with {n:,} element{'s' * (n != 1)} and {m:,} set{'s' * (m != 1)}"

    def __repr__(self) -> str:
        return f"<{self}>"


def hypergraph(source: Any, spare: int = 0) -> Hypergraph:
    """A board, from a list of its sets or from a file with one set a line.

    Elements are whole numbers or words. `spare` more elements lie in no set; they take
    the numbers after the greatest one in use. A set given twice counts once.

    >>> hypergraph([[0, 1], [1, 2]], spare=1).vertices
    (0, 1, 2, 3)
    """
    spare = integer(spare, "hypergraph: spare", least=0, most=MAX_SPARE)
    if isinstance(source, Hypergraph):
        if not spare:
            return source
        sets, names = list(source.sets), list(source.vertices)
    else:
        sets = _from_file(source) if isinstance(source, str | os.PathLike) else _from_list(source)
        names = list(frozenset[Name]().union(*sets))
    after = max((name + 1 for name in names if isinstance(name, int)), default=0)
    names += islice(count(after), spare)
    return Hypergraph(sorted(names, key=name_order), dict.fromkeys(sets))


def _from_file(path: str | os.PathLike[str]) -> list[frozenset[Name]]:
    try:
        return read_sets(path)
    except InvalidInput as error:
        raise InvalidInput(f"hypergraph: {error}") from None


def _from_list(source: object) -> list[frozenset[Name]]:
    if not isinstance(source, Iterable):
        raise InvalidInput(f'hypergraph: give a list of sets or a "file", not {brief(source)}')
    return [
        frozenset(
            vertex_name(name, "hypergraph: an element")
            for name in sequence(item, f"hypergraph: set {index}")
        )
        for index, item in enumerate(sequence(source, "hypergraph: the sets"), 1)
    ]
