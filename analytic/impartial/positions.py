"""Positions of impartial games, and their sums."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from functools import reduce
from itertools import islice
from operator import xor
from typing import ClassVar

from ..arguments import brief
from ..errors import InvalidInput
from ..graphs.names import Name, name_order

#: The most winning moves that are listed.
MAX_MOVES = 10**6

#: A vertex to move to, or a heap and the heaps that it becomes.
Move = Name | tuple[int, tuple[int, ...]]
ListedMove = Name | list[int | list[int]]


class Part(ABC):
    """One term of a sum of games."""

    @abstractmethod
    def value(self) -> int:
        """Its Grundy value."""

    @abstractmethod
    def moves_to(self, target: int) -> Iterator[Move]:
        """The moves that leave it with the given value, in ascending order."""

    @abstractmethod
    def proof(self) -> str:
        """What its value rests on."""


class Position:
    """A sum of impartial games: a move is made in any one, and the last player to move wins.

    >>> position = subtraction([1, 2]).heaps([3, 4]) + nim.heaps([5, 6])
    >>> position.grundy, position.winner, position.moves
    (2, 'first', [[3, [2]], [6, [4]]])
    """

    attributes: ClassVar[tuple[str, ...]] = ("grundy", "winner", "moves", "move", "reason")

    def __init__(self, parts: Iterable[Part]) -> None:
        self._parts = tuple(parts)

    def __add__(self, other: object) -> "Position":
        if not isinstance(other, Position):
            raise InvalidInput(
                f"+: a position adds to another, such as nim.heaps([3]), not to {brief(other)}"
            )
        return Position(self._parts + other._parts)

    def __radd__(self, other: object) -> "Position":
        return self if type(other) is int and other == 0 else self + other  # sum() starts at 0

    @property
    def grundy(self) -> int:
        """The Grundy value: the nim-sum of the parts' values (Sprague–Grundy)."""
        return reduce(xor, (part.value() for part in self._parts), 0)

    @property
    def winner(self) -> str:
        """Who wins: "first" (the player to move) unless the Grundy value is 0, else "second"."""
        return "first" if self.grundy else "second"

    @property
    def moves(self) -> list[ListedMove]:
        """The winning moves in ascending order: `[heap, [what it becomes]]`, or a vertex.

        A heap that is taken whole becomes `[]`. Moves that read alike are listed once.
        """
        found: set[Move] = set()
        for _, moves in self._winning():
            found.update(islice(moves, MAX_MOVES + 1))
            if len(found) > MAX_MOVES:
                raise InvalidInput(
                    f"moves: there are more than {MAX_MOVES:,} winning moves; .move gives one"
                )
        return [_listed(move) for move in sorted(found, key=_move_order)]

    @property
    def move(self) -> ListedMove | None:
        """The first of the winning moves, if there is one, however many there are."""
        best = self._first_win()
        return None if best is None else _listed(best[1])

    @property
    def reason(self) -> str:
        """What proves the winner, and the part in which `.move` is made."""
        if not self._parts:
            return "there is no move to make"
        values = _few([brief(part.value()) for part in self._parts], " ⊕ ")
        if len(self._parts) > 1:
            values += f" = {brief(self.grundy)} by the Sprague–Grundy theorem"
        proofs = _few(list(dict.fromkeys(part.proof() for part in self._parts)), "; ")
        best = self._first_win()
        ending = f"a move in {best[0]} makes it 0" if best else "no move keeps it 0"
        return f"the Grundy value is {values}, and {ending} ({proofs})"

    def _winning(self) -> Iterator[tuple[Part, Iterator[Move]]]:
        """Each part, with its moves that make the nim-sum 0. They may raise its value."""
        if total := self.grundy:
            for part in dict.fromkeys(self._parts):
                yield part, part.moves_to(part.value() ^ total)

    def _first_win(self) -> tuple[Part, Move] | None:
        firsts = [(part, move) for part, moves in self._winning() for move in islice(moves, 1)]
        return min(firsts, key=lambda pair: _move_order(pair[1]), default=None)

    def __str__(self) -> str:
        return _few(list(map(str, self._parts)), " + ") or "the position with no moves"

    def __repr__(self) -> str:
        return f"<{self}>"


def _few(items: list[str], separator: str) -> str:
    return separator.join(items if len(items) <= 8 else [*items[:6], "…", items[-1]])


def _move_order(move: Move) -> tuple[int, object]:
    return (0, move) if isinstance(move, tuple) else (1, name_order(move))


def _listed(move: Move) -> ListedMove:
    return [move[0], list(move[1])] if isinstance(move, tuple) else move
