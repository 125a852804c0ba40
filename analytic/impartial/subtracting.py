"""Subtraction games."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from operator import itemgetter

from ..arguments import integer, sequence
from ..errors import InvalidInput
from .heaps import Cycle, HeapGame, mex, one_heap
from .periodic import TabulatedGame, repetition

#: The most counters that a move may take.
MAX_TAKEN = 10**6
#: The most numbers in a subtraction set.
MAX_AMOUNTS = 10**4


class Subtraction(TabulatedGame):
    """The subtraction game with a finite set of amounts, in ascending order."""

    def __init__(self, amounts: tuple[int, ...]) -> None:
        shown = amounts if len(amounts) <= 12 else (*amounts[:6], "…", amounts[-1])
        super().__init__(f"subtraction([{', '.join(map(str, shown))}])")
        self._amounts = amounts

    def _more(self) -> tuple[list[int], int]:
        reach = self._amounts[-1]
        count = min(len(self._table) + 64, 2**22 // (len(self._amounts) + 16))
        # Heaps below 0 get the value −1, which no mex notices.
        values = [-1] * (reach - len(self._table)) + self._table[-reach:].tolist()
        options = itemgetter(-reach, *(-amount for amount in self._amounts))
        for _ in range(count):
            values.append(mex(options(values)))
        return values[reach:], 30 * count * (len(self._amounts) + 16) + 10 * reach

    def _prove(self) -> Cycle | None:
        # The values of max(S) consecutive heaps determine all the later ones.
        return repetition(self._table, self._amounts[-1])

    def _theorem(self, cycle: Cycle) -> str:
        return f"as each is determined by the {self._amounts[-1]} before it, and those recur"

    def _leaving(self, n: int, target: int) -> Iterator[tuple[int, ...]]:
        for amount in reversed(self._amounts):
            if amount <= n and self._value(n - amount) == target:
                yield one_heap(n - amount)


_remembered = lru_cache(maxsize=16)(Subtraction)


def subtraction(amounts: Iterable[int]) -> HeapGame:
    """The game in which a move takes one of the given amounts from one heap.

    Its values always become periodic. Once the period is proved, it answers for any heap.

    >>> flags = subtraction([1, 2, 3])
    >>> flags.heaps([21]).moves, flags.period
    ([[21, [20]]], 4)
    """
    items = sequence(amounts, "subtraction: the amounts")
    if not 1 <= len(items) <= MAX_AMOUNTS:
        raise InvalidInput(f"subtraction: give 1 to {MAX_AMOUNTS:,} amounts, not {len(items):,}")
    chosen = {integer(item, "subtraction: an amount", least=1, most=MAX_TAKEN) for item in items}
    return _remembered(tuple(sorted(chosen)))
