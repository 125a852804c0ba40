"""Games on a Galton–Watson tree: a token moves from the root to a child, turn by turn."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, ClassVar

from ..arguments import boolean, integer
from ..reals.number import Number, Real
from .laws import Law, checked_law

if TYPE_CHECKING:
    from sympy import Expr

MAX_BLOCKING = 10**4


class Game:
    def __init__(self, law: Law, blocking: int = 1, misere: bool = False) -> None:
        self.law, self.blocking, self.misere = law, blocking, misere
        self._given: tuple[Real, ...] | None = None

    def map(self, x: Expr) -> Expr:
        """g(x), or m(x) in misère play."""
        from .expansions import Y, game_map

        return game_map(self.law, self.blocking, self.misere).xreplace({Y: x})

    def at(self, values: Mapping[Expr, Number], solution: tuple[Real, ...] | None = None) -> Game:
        game = type(self)(self.law.at(values), self.blocking, self.misere)
        game._given = solution
        return game


class TreeGame(Game):
    attributes: ClassVar[tuple[str, ...]] = ()


class EscapeGame(Game):
    attributes: ClassVar[tuple[str, ...]] = ()


def tree_game(law: Law, blocking: int = 1, misere: bool = False) -> TreeGame:
    """The game."""
    k = integer(blocking, "tree_game: blocking", 1, MAX_BLOCKING)
    return TreeGame(checked_law(law, "tree_game"), k, boolean(misere, "tree_game: misere"))


def escape_game(law: Law) -> EscapeGame:
    """The game."""
    return EscapeGame(checked_law(law, "escape_game"))
