"""What a best-choice game needs to know of the order in which candidates arrive."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any, ClassVar

from flint import arb

from ..arguments import integer
from ..reals.number import Number, Real
from .cost import MAX_CANDIDATES

if TYPE_CHECKING:
    from sympy import Expr


class ChoiceModel(ABC):
    """A law for the order in which candidates arrive, to pass to `best_choice`."""

    attributes: ClassVar[tuple[str, ...]] = ()

    # The number of candidates n is a whole number from 1 on, or math.inf.

    #: The model's parameter, a number or a formula, if it has one.
    _theta: Any = None

    @abstractmethod
    def _reject(self, n: Any) -> int | Real | Expr:
        """The least optimal r."""

    @abstractmethod
    def _win_with(self, n: Any, r: int) -> Real | Expr:
        """The chance to win by rejecting r < n candidates and taking the next record."""

    @abstractmethod
    def _win(self, n: Any, reject: Any) -> Real | Expr:
        """The best chance. Calling `reject` gives the least optimal r."""

    def _win_in_limit(self, r: Number) -> Real | Expr:
        """The limit of the chance, for an r in any form that `_reject` may give it."""
        return self._win_with(float("inf"), integer(r, "win_with: r", 0, MAX_CANDIDATES))

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and bool(vars(other) == vars(self))

    def __hash__(self) -> int:
        return hash(type(self))


class Share(Real):
    """A fraction of the candidates, which stands for a number to reject that grows with N."""

    def __init__(self, value: Real, note: str = "the fraction of N to reject") -> None:
        self._value, self.note = value, note
        self._rational, self._definition = value._rational, ("share", value)

    def _enclose(self) -> arb:
        return self._value.ball()

    def _closed_form(self) -> Expr | None:
        return self._value.exact

    def _relations(self) -> list[Real]:
        return [self - self._value]
