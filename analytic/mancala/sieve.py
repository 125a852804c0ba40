"""Strike out, many at a time, the solutions of one stretch of bins that the other bins forbid.

Everything here is in the quotients q_k of `quotients`. Bin i holds −q_(i−1) modulo i + 1.
"""

from bisect import bisect_left

import numpy as np
from numpy.typing import NDArray

#: Machine integers hold anything below this, with room for a step.
WORD = 2**62

_BATCH = 2**14
#: About how many entries of an array cost one step of Python, and how many steps a pass costs.
_ENTRIES, _PASS = 60, 20


class Sieve:
    """The q_(first−1) in given classes, in order, less some that are proved to miss a given bin."""

    def __init__(
        self, given: dict[int, int], first: int, last: int, modulus: int, residues: list[int]
    ) -> None:
        self._given, self._first, self._modulus, self._residues = given, first, modulus, residues
        self._array = np.array(residues, dtype=np.int64)
        others = (i for i in given if not first <= i <= last)
        self._others = sorted(others, key=lambda i: abs(i - first))
        # The survivors below `_end`, from the last q asked for on.
        self._survivors: list[int] = []
        self._end = 0

    def next_from(self, q: int, walk: int, steps: int) -> tuple[int, int]:
        """A number from q on below which none is a solution, and the steps left.

        Calls come with rising q. To try one survivor costs the caller `walk` steps.
        """
        while steps > 0:
            index = bisect_left(self._survivors, q)
            if index < len(self._survivors):
                return self._survivors[index], steps
            q = max(q, self._end)
            laps, residue = divmod(q, self._modulus)
            start, count = bisect_left(self._residues, residue), len(self._residues)
            if (laps + (start + _BATCH) // count + 1) * self._modulus >= WORD:
                break
            more, indices = np.divmod(np.arange(start, start + _BATCH, dtype=np.int64), count)
            batch = (laps + more) * self._modulus + self._array[indices]
            self._end = int(batch[-1]) + 1
            self._survivors, work = self._sifted(batch, walk)
            steps -= work
        return q, steps

    def _sifted(self, batch: NDArray[np.int64], walk: int) -> tuple[list[int], int]:
        """The batch without what the nearest given bins forbid, and the steps that it took."""
        # A q settles the bins beyond it, and leaves a range low ≤ q < high at each bin before it.
        # The rows are negated, so that rounding up is a floor division.
        near = far = self._first
        ahead, behind = -batch, -np.stack([batch, batch + 1])
        stones, work = self._first * (self._end + self._first), 10 * len(batch) // _ENTRIES
        for i in self._others:
            entries = len(batch) * (1 if i > far else 2)
            cost = (max(i - far, near - i) + 8) * (_PASS + entries // _ENTRIES)
            if cost > len(batch) * walk or (i < near and stones // i >= WORD):
                break
            work += cost
            if i > far:
                for divisor in range(far + 1, i + 1):
                    ahead -= ahead // divisor
                far, fits = i, ahead % (i + 1) == self._given[i]
            else:
                for divisor in range(near - 1, i - 1, -1):
                    behind += behind // divisor
                # Narrow the range to its first and last q that fill bin i as given.
                behind[0] -= (behind[0] - self._given[i]) % (i + 1)
                behind[1] += (self._given[i] - behind[1] - 1) % (i + 1)
                near, fits = i, behind[0] > behind[1]
            batch, ahead, behind = batch[fits], ahead[fits], behind[:, fits]
        return batch.tolist(), work
