"""Heap games whose values are tabulated until they are proved to repeat."""

from abc import abstractmethod
from array import array
from collections.abc import Sequence
from threading import Lock
from typing import Any

from ..arguments import brief
from ..errors import Undecided
from .heaps import Cycle, HeapGame

#: The most heaps whose values are tabulated.
MAX_HEAPS = 10**7
#: The most work spent on one game's table, in units of about one option looked at by numpy.
MAX_WORK = 2 * 10**10
#: The greatest value that the table holds.
MAX_VALUE = 2**15 - 1


def repetition(values: Sequence[int], window: int) -> Cycle | None:
    """The least shift under which the last few values recur, and from where it holds."""
    backwards = "".join(map(chr, values[::-1]))
    period = backwards.find(backwards[:window], 1)
    if period < 0:
        return None
    start = len(values) - window - period
    while start and values[start - 1] == values[start - 1 + period]:
        start -= 1
    return Cycle(start, period)


class TabulatedGame(HeapGame):
    """A game that computes values by the mex rule, and remembers them.

    The table grows by steps that depend on the table alone, so what the budget allows
    doesn't depend on what was asked before.
    """

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._table = array("H", [0])
        self._work = 0
        self._next_test = 0
        self._proved: Cycle | None = None
        self._lock = Lock()

    @abstractmethod
    def _more(self) -> tuple[list[int], int]:
        """The values of the next heaps, and the work that they took."""

    @abstractmethod
    def _prove(self) -> Cycle | None:
        """The cycle, if the table so far proves it."""

    @abstractmethod
    def _theorem(self, cycle: Cycle) -> str:
        """What proves the cycle."""

    def _reach(self, n: int | None) -> None:
        """Tabulate through heap n, or until the period is proved."""
        with self._lock:
            while not self._proved and (n is None or n >= len(self._table)):
                size = len(self._table)
                spent = size >= MAX_HEAPS or self._work >= MAX_WORK
                if spent or size >= self._next_test:
                    self._proved = self._prove()
                    self._next_test = size + size // 8
                if self._proved:
                    return
                values, work = ([], 0) if spent else self._more()
                if spent or max(values) > MAX_VALUE:
                    beyond = "" if n is None else f", so heap {brief(n)} is out of reach"
                    raise Undecided(
                        f"{self}: the {size:,} values within the budget prove no period{beyond}"
                    )
                self._table.extend(values)
                self._work += work

    def _value(self, n: int) -> int:
        if n >= len(self._table):
            self._reach(n)
        if self._proved and n >= self._proved.preperiod:
            start, period = self._proved
            n = start + (n - start) % period
        return self._table[n]

    def _first(self, count: int) -> list[int]:
        self._reach(count - 1)
        if count <= len(self._table):
            return self._table[:count].tolist()
        start, period = self._cycle()
        repeats = self._table[start : start + period] * (count // period + 1)
        return (self._table[:start] + repeats)[:count].tolist()

    def _cycle(self) -> Cycle:
        self._reach(None)
        assert self._proved
        return self._proved

    def _proof(self, n: int | None) -> str:
        self._reach(n)
        if n is not None and n < len(self._table):
            return "values follow from the mex rule"
        cycle = self._cycle()
        return (
            f"values have period {cycle.period} from heap {cycle.preperiod} on, "
            f"{self._theorem(cycle)}"
        )

    def __getstate__(self) -> dict[str, Any]:
        with self._lock:
            return {**vars(self), "_table": self._table[:], "_lock": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _lock=Lock())
