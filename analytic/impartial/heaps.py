"""Games played on heaps of counters, and the two whose values have a formula."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from ..arguments import brief, integer, sequence
from ..errors import InvalidInput
from .positions import Move, Part, Position

#: The most values that are listed.
MAX_VALUES = 10**7


class Cycle(NamedTuple):
    """G(n + period) = G(n) for every n ≥ preperiod, and both are least."""

    preperiod: int
    period: int


def mex(values: Iterable[int]) -> int:
    """The least natural number that is not among the values."""
    present = set(values)
    least = 0
    while least in present:
        least += 1
    return least


class HeapGame(ABC):
    """Rules for a move on one heap of counters. The last player to move wins."""

    attributes: ClassVar[tuple[str, ...]] = (
        "grundy",
        "values",
        "period",
        "preperiod",
        "heaps",
        "reason",
    )

    def __init__(self, name: str) -> None:
        self._name = name

    def grundy(self, n: int) -> int:
        """The Grundy value of a heap of n: the least number that is no option's value."""
        return self._value(integer(n, "grundy: the heap", least=0))

    def values(self, n: int) -> list[int]:
        """The Grundy values of the heaps 0, …, n − 1."""
        return self._first(integer(n, "values: n", least=0, most=MAX_VALUES))

    @property
    def period(self) -> int:
        """The least p with G(n + p) = G(n) for all large n, proved."""
        return self._cycle().period

    @property
    def preperiod(self) -> int:
        """The least heap from which the values repeat with the period, proved."""
        return self._cycle().preperiod

    @property
    def reason(self) -> str:
        """What proves the value of every heap: a formula, or the period."""
        return self._proof(None)

    def heaps(self, sizes: Iterable[int]) -> Position:
        """The position with heaps of these sizes."""
        sizes = sequence(sizes, "heaps: the sizes")
        return Position(Heap(self, integer(n, "heaps: a size", least=0)) for n in sizes)

    @abstractmethod
    def _value(self, n: int) -> int:
        """G(n)."""

    @abstractmethod
    def _leaving(self, n: int, target: int) -> Iterator[tuple[int, ...]]:
        """The options of a heap that have the given value, in ascending order."""

    @abstractmethod
    def _proof(self, n: int | None) -> str:
        """What proves the value of one heap, or of all."""

    def _first(self, count: int) -> list[int]:
        return list(map(self._value, range(count)))

    def _cycle(self) -> Cycle:
        raise InvalidInput(f"{self}: there is no period, since {self.reason}")

    def __add__(self, other: object) -> Position:
        raise InvalidInput(f"+: {self} is a set of rules: add positions, as {self}.heaps([3, 4])")

    def __str__(self) -> str:
        return self._name

    __repr__ = __str__


@dataclass(frozen=True)
class Heap(Part):
    """One heap of a game."""

    game: HeapGame
    size: int

    def value(self) -> int:
        return self.game._value(self.size)

    def moves_to(self, target: int) -> Iterator[Move]:
        return ((self.size, left) for left in self.game._leaving(self.size, target))

    def proof(self) -> str:
        return f"in {self.game}, {self.game._proof(self.size)}"

    def __str__(self) -> str:
        return f"{self.game}.heaps([{brief(self.size)}])"


def one_heap(size: int) -> tuple[int, ...]:
    """What is left of a heap that isn't split."""
    return (size,) if size else ()


class Nim(HeapGame):
    """Nim: take any number of counters from one heap.

    A heap of n has the value n, so a position is lost exactly when the nim-sum
    of its heaps is 0 (Bouton).

    >>> nim.heaps([3, 5, 7]).moves
    [[3, [2]], [5, [4]], [7, [6]]]
    """

    def _value(self, n: int) -> int:
        return n

    def _leaving(self, n: int, target: int) -> Iterator[tuple[int, ...]]:
        if target < n:
            yield one_heap(target)

    def _proof(self, n: int | None) -> str:
        return "a heap's value is its size"


class AtLeastHalf(HeapGame):
    """The game in which a move takes at least half of one heap.

    A heap's value is the number of its binary digits, since the heaps
    0, …, ⌊n/2⌋ that n can become have every smaller number of digits.

    >>> at_least_half.values(10)
    [0, 1, 2, 2, 3, 3, 3, 3, 4, 4]
    """

    def _value(self, n: int) -> int:
        return n.bit_length()

    def _leaving(self, n: int, target: int) -> Iterator[tuple[int, ...]]:
        if target < n.bit_length():
            yield from map(one_heap, range(2**target // 2, min(2**target, n // 2 + 1)))

    def _proof(self, n: int | None) -> str:
        return "a heap's value is the number of its binary digits"


nim = Nim("nim")
"""Nim: a move takes any number of counters from one heap."""

at_least_half = AtLeastHalf("at_least_half")
"""The heap game in which a move takes at least half of one heap."""
