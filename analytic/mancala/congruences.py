"""The least Tchoukaillon board with given bins, by the Chinese remainder theorem.

The stones from bin i on are a multiple of i, and their remainder modulo i + 1 is what bin i holds.
So a stretch of given bins confines the stones from its first bin on to a few residue classes.
Stretches that lie far apart are reconciled by letting each in turn raise n to the next value that
it allows.
"""

from bisect import bisect_left
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from math import gcd

from ..arguments import brief, integer, sequence
from ..errors import InvalidInput, Undecided
from ..reals.number import Number
from .quotients import ascend, descend

MAX_GIVEN_BINS = 10**4
MAX_GIVEN_BIN = 10**9
#: Budgets: the residue classes of one stretch, and the steps of the whole search.
MAX_CLASSES = 200_000
MAX_STEPS = 4 * 10**7

_FEW_CLASSES = 300


@dataclass(frozen=True)
class _Stretch:
    """Bins first..last are as given just when the stones from `first` on are in these classes."""

    first: int
    last: int
    modulus: int
    residues: list[int]

    def next_from(self, n: int) -> int:
        """The least number of stones, from n on, that the stretch allows."""
        stones = self.first * descend(n, self.first - 1)[1]
        laps, residue = divmod(stones, self.modulus)
        more, index = divmod(bisect_left(self.residues, residue), len(self.residues))
        allowed = (laps + more) * self.modulus + self.residues[index]
        return n if allowed == stones else ascend(self.first - 1, allowed // self.first)


def tchoukaillon_with(bins: Iterable[Iterable[Number]] | Mapping[int, int]) -> int:
    """The fewest stones whose Tchoukaillon board has the given [bin, stones] pairs.

    It solves congruences, so n may be astronomically large. If no board has these bins, the
    message names the ones that conflict.

    >>> tchoukaillon_with([[3, 3], [6, 6]])
    16
    """
    given = _read(bins)
    for first in given:  # conflicts are mostly between neighbours, and are best reported so
        _stretch(given, first, _FEW_CLASSES, first + 12)
    end = max(given, default=0)
    many = min(MAX_CLASSES, 20 * MAX_CLASSES // (len(given) + 1))
    for most, steps in ((_FEW_CLASSES, MAX_STEPS // 20), (many, MAX_STEPS)):
        stretches: list[_Stretch] = []
        for first in given:
            if not stretches or first > stretches[-1].last:
                stretches.append(_stretch(given, first, most, end))
        n = _meet(stretches, steps)
        if n is not None:
            return n
    raise Undecided(
        "tchoukaillon_with: the search ran out of steps, as the given bins lie too far apart or "
        "too far from the store; give fewer bins, or the ones between them too"
    )


def _read(bins: object) -> dict[int, int]:
    pairs = sequence(
        bins.items() if isinstance(bins, Mapping) else bins, "tchoukaillon_with: the bins"
    )
    integer(len(pairs), "tchoukaillon_with: the number of given bins", 0, MAX_GIVEN_BINS)
    given: dict[int, int] = {}
    for item in pairs:
        pair = sequence(item, "tchoukaillon_with: each [bin, stones] pair")
        if len(pair) != 2:
            raise InvalidInput("tchoukaillon_with: give pairs [bin, stones], as [[3, 3], [6, 6]]")
        i = integer(pair[0], "tchoukaillon_with: a bin", 1, MAX_GIVEN_BIN)
        stones = integer(pair[1], f"tchoukaillon_with: the stones in bin {i}", 0)
        if stones > i:
            raise InvalidInput(
                f"tchoukaillon_with: no board has {brief(stones)} stones in bin {i}: "
                f"more than {i} would be sown past the store"
            )
        if given.setdefault(i, stones) != stones:
            raise InvalidInput(
                f"tchoukaillon_with: no board has both {given[i]} and {stones} stones in bin {i}"
            )
    return dict(sorted(given.items()))


def _stretch(given: dict[int, int], first: int, most: int, end: int) -> _Stretch:
    """The longest stretch from bin `first` to at most `end` that needs at most `most` classes."""
    # A class is (the stones from `first` on, modulo `modulus`; the stones in the bins so far).
    modulus, classes, work = first, [(0, 0)], 0
    found = (first, modulus, classes)
    for i in range(first, end + 1):
        shared = gcd(modulus, i + 1)
        split = (i + 1) // shared
        if i in given:
            inverse, held = pow(modulus // shared, -1, split), given[i]
            fitting = [
                (x + modulus * ((used + held - x) // shared * inverse % split), used + held)
                for x, used in classes
                if (x - used - held) % shared == 0
            ]
            if not fitting:
                raise _conflict(given, first, i, shared, {(x - u) % shared for x, u in classes})
            classes, found = fitting, (i, modulus * split, fitting)
        else:
            work += len(classes) * split * (1 + modulus.bit_length() // 256)
            if len(classes) * split > most or work > 5 * most:
                break
            classes = [
                (y, used + (y - used) % (i + 1))
                for x, used in classes
                for y in range(x, modulus * split, modulus)
            ]
        modulus *= split
    return _Stretch(first, found[0], found[1], sorted(x for x, _ in found[2]))


def _conflict(
    given: dict[int, int], first: int, i: int, modulus: int, residues: set[int]
) -> InvalidInput:
    earlier = [f"{stones} in bin {j}" for j, stones in given.items() if first <= j < i]
    if len(earlier) > 6:
        earlier[2:-3] = ["…"]
    shown = [str(residue) for residue in sorted(residues)]
    options = " or ".join(shown if len(shown) <= 8 else [*shown[:8], "…"])
    return InvalidInput(
        f"tchoukaillon_with: no board has these bins: with {', '.join(earlier)}, the stones in "
        f"bin {i} must be {options} modulo {modulus}, which {given[i]} is not"
    )


def _meet(stretches: list[_Stretch], steps: int) -> int | None:
    """The least n that every stretch allows, or None if the steps run out."""
    stretches = sorted(stretches, key=lambda stretch: len(stretch.residues) / stretch.modulus)
    n, index = 0, 0
    while index < len(stretches):
        stretch = stretches[index]
        # A walk to a bin and back takes at most that many steps, and about n^(1/3) with jumps.
        size = max(n, stretch.first * stretch.residues[0]).bit_length()
        steps -= (min(stretch.first, 4 << min(size // 3, 64)) + 20) * (1 + size // 256)
        if steps < 0:
            return None
        allowed = stretch.next_from(n)
        n, index = allowed, index + 1 if allowed == n or index == 0 else 0
    return n
