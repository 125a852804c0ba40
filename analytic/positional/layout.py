"""Positions as bitmasks, for the searches.

A player's prospects are his *levels*: `levels[k]` has a bit for each set that the opponent
has not touched and that lacks k elements. A set whose missing part contains another's
is dropped, since it can't be the first to be completed.
"""

from collections.abc import Iterable, Iterator, Sequence

from ..errors import Undecided
from .board import Board
from .budget import Budget

#: The most sets, and elements that lie in sets, of a board that is searched.
MAX_SEARCH_SETS = 50_000
MAX_SEARCH_ELEMENTS = 5_000
#: The most elements of a board whose symmetries are used.
MAX_SYMMETRIC_ELEMENTS = 256

Levels = tuple[int, ...]
Symmetries = Sequence[Sequence[int]]


def bits(mask: int) -> Iterator[int]:
    """The places of the ones, from the lowest."""
    while mask:
        low = mask & -mask
        yield low.bit_length() - 1
        mask ^= low


def lowest(mask: int) -> int:
    """The place of the lowest one."""
    return (mask & -mask).bit_length() - 1


def without(levels: Levels, sets: int) -> Levels:
    """The levels after some sets are lost."""
    kept = ~sets
    return tuple([level & kept for level in levels])


def potential(levels: Levels, weights: Sequence[int]) -> int:
    """The total weight of the sets, by how many elements each lacks."""
    return sum([level.bit_count() * weights[k] for k, level in enumerate(levels) if level])


def fixing(symmetries: Symmetries, x: int) -> Symmetries:
    """The symmetries that are left when x is taken."""
    return [image for image in symmetries if image[x] == x]


def essential(
    order: Iterable[int], through: dict[int, int], symmetries: Symmetries
) -> Iterator[int]:
    """The moves of `order` that need trying, if each in turn is found to fail.

    A move is passed over if a symmetry takes it to one that has failed, or if one that has
    failed is no worse: `through[x]` is then a part of that one's.
    """
    failed: list[int] = []
    images: set[int] = set()
    for x in order:
        sets = through[x]
        if any(sets | other == other for other in failed):
            continue
        if x not in images:
            yield x
            orbit = [x]
            for y in orbit:
                fresh = {image[y] for image in symmetries} - images
                images |= fresh
                orbit += fresh
        failed.append(sets)


class Layout:
    """The sets of a board as bitmasks. Elements in no set are left out of the numbering."""

    def __init__(self, board: Board, budget: Budget) -> None:
        if sum(board._sizes().values()) > MAX_SEARCH_SETS:
            raise Undecided(f"the board is too large to search: over {MAX_SEARCH_SETS:,} sets")
        #: The board's index of each element.
        self.elements = sorted({x for members in board._members for x in members})
        if len(self.elements) > MAX_SEARCH_ELEMENTS:
            raise Undecided(
                f"the board is too large to search: over {MAX_SEARCH_ELEMENTS:,} elements"
            )
        place = {x: i for i, x in enumerate(self.elements)}
        self.budget = budget
        self.members = [[place[x] for x in members] for members in board._members]
        self.masks = [sum(1 << x for x in members) for members in self.members]
        self.free = (1 << len(place)) - 1
        self.key_bits = len(place) + len(self.members)
        self._cost = 1 + self.key_bits // 600
        budget.spend(sum(map(len, self.members)) * self._cost)
        #: The sets through each element.
        self.through = [0] * len(place)
        levels = [0] * (max([3, *map(len, self.members)]) + 1)
        for s, members in enumerate(self.members):
            levels[len(members)] |= 1 << s
            for x in members:
                self.through[x] |= 1 << s
        self.levels = self._minimal(levels, levels, sum(levels), self.free)
        self.symmetries: Symmetries = ()
        if len(board.vertices) <= MAX_SYMMETRIC_ELEMENTS:
            self.symmetries = [[place[g[x]] for x in self.elements] for g in board._symmetries()]

    def _minimal(self, levels: list[int], small: list[int], large: int, free: int) -> Levels:
        """The levels without each `large` set that contains one of the `small` ones."""
        through, dropped, larger, work = self.through, 0, 0, 0
        for k in range(len(levels) - 2, 0, -1):
            larger |= levels[k + 1] & large
            if larger and small[k]:
                work += small[k].bit_count() * (k + 3)
                for s in bits(small[k]):
                    containing = larger
                    for x in self.members[s]:
                        if free >> x & 1:
                            containing &= through[x]
                            if not containing:
                                break
                    dropped |= containing
        self.budget.spend((20 + len(levels) + work) * self._cost)
        return without(tuple(levels), dropped) if dropped else tuple(levels)

    def claim(self, levels: Levels, free: int, x: int) -> Levels:
        """A player's levels after he takes x, which leaves `free`."""
        sets = self.through[x]
        others = ~sets
        shrunk = [level & sets for level in levels[1:]]
        shrunk.append(0)
        moved = [level & others | new for level, new in zip(levels, shrunk, strict=True)]
        return self._minimal(moved, shrunk, others, free)

    def live(self, alive: int, free: int) -> dict[int, int]:
        """For each free element in a living set, the living sets through it."""
        through = self.through
        self.budget.spend((20 + 2 * free.bit_count()) * self._cost)
        return {x: sets for x in bits(free) if (sets := through[x] & alive)}

    def loads(self, levels: Levels, live: Iterable[int], weights: Sequence[int]) -> dict[int, int]:
        """For each of some elements, the weight of the sets through it."""
        through = self.through
        loads = dict.fromkeys(live, 0)
        for k, level in enumerate(levels):
            if level:
                self.budget.spend(len(loads) * self._cost)
                weight = weights[k]
                for x in loads:
                    loads[x] += (through[x] & level).bit_count() * weight
        return loads

    def components(self, incidences: Iterable[int]) -> list[int]:
        """The sets of each connected piece, given the sets through each element."""
        pieces: list[int] = []
        work = 0
        for sets in incidences:
            apart = []
            for piece in pieces:
                if piece & sets:
                    sets |= piece
                else:
                    apart.append(piece)
            apart.append(sets)
            pieces = apart
            work += 1 + len(pieces)
        self.budget.spend(work * self._cost)
        return pieces
