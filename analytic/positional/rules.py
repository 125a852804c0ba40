"""The rules of a biased game, and what is learnt about it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import ClassVar

from ..arguments import integer, word
from ..lazy import cached_property
from .board import Board, Element, as_board
from .budget import asked_by

#: The most elements that a player may take in a turn.
MAX_BIAS = 10**12


@dataclass(frozen=True)
class Rules:
    """Maker or Avoider takes p elements a turn and the opponent q; `starts` if she is first."""

    board: Board
    p: int = 1
    q: int = 1
    starts: bool = True

    @property
    def size(self) -> int:
        return len(self.board.vertices)

    @property
    def first_bias(self) -> int:
        return self.p if self.starts else self.q

    def share(self, free: int) -> int:
        """How many of the last `free` elements are hers."""
        return self._among_first(self.size) - self._among_first(self.size - free)

    def _among_first(self, count: int) -> int:
        rounds, rest = divmod(count, self.p + self.q)
        return rounds * self.p + (min(rest, self.p) if self.starts else max(rest - self.q, 0))

    @cached_property
    def closing(self) -> int:
        """How many elements she takes after the opponent's last turn."""
        rest = (self.size - 1) % (self.p + self.q) + 1 if self.size else 0
        if self.starts:
            return rest if rest <= self.p else 0
        return max(rest - self.q, 0)


def read_rules(
    caller: str, board: object, p: object, q: object, first: object, players: tuple[str, str]
) -> Rules:
    """The arguments of a biased game, checked."""
    return Rules(
        as_board(board, caller),
        integer(p, f"{caller}: p", least=1, most=MAX_BIAS),
        integer(q, f"{caller}: q", least=1, most=MAX_BIAS),
        word(first, f"{caller}: first", *players) == players[0],
    )


@dataclass(frozen=True)
class Proof:
    """Whether Maker, Avoider or the first player wins, and why.

    If the starter wins, `turn` holds or finds elements that win whatever fills up his turn.
    """

    wins: bool
    reason: str
    turn: Sequence[int] | Callable[[], Sequence[int]] = ()

    def elements(self) -> Sequence[int]:
        return self.turn() if callable(self.turn) else self.turn


def counted(count: int, noun: str) -> str:
    """A number with its noun, as in "1 set" and "1,200 sets"."""
    return f"{count:,} {noun}{'s' * (count != 1)}"


class Outcome:
    """Who wins a positional game, by what move, and what proves it."""

    attributes: ClassVar[tuple[str, ...]] = ("winner", "move", "reason")

    def __init__(self, caller: str, rules: Rules, proof: Proof, results: tuple[str, str]) -> None:
        self._caller, self._rules, self._proof, self._results = caller, rules, proof, results

    @property
    def winner(self) -> str:
        """The player who wins with best play, or "draw"."""
        return self._results[not self._proof.wins]

    @property
    def reason(self) -> str:
        """What proves the result: a criterion with its figures, a theorem, or a search."""
        return self._proof.reason

    @property
    def move(self) -> Element | list[Element] | None:
        """A winning first move: an element, or a list of them if the starter's bias is above 1.

        It is None if the starter doesn't win. Where a proof names no move, as in strategy
        stealing, one is searched for, and that may be undecided though the winner isn't.
        """
        rules = self._rules
        if self._proof.wins != rules.starts or not rules.size:
            return None
        names = rules.board._named(self._turn)
        return names if rules.first_bias > 1 else names[0]

    @cached_property
    def _turn(self) -> list[int]:
        rules = self._rules
        if rules.board._transitive and rules.first_bias == 1:
            return [0]
        with asked_by(f"{self._caller}: the winner is {self.winner}, but no move is known"):
            chosen = set(self._proof.elements())
        others = (x for x in range(rules.size) if x not in chosen)
        return sorted([*chosen, *islice(others, rules.first_bias - len(chosen))])

    def __str__(self) -> str:
        result = "draw" if self.winner == "draw" else f"{self.winner} wins"
        return f"{result} ({self.reason})"

    def __repr__(self) -> str:
        return f"<{self}>"
