"""Leaf removal on the random graph G(n, λ/n), which the Poisson game describes as n → ∞."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..reals.number import Number, Real
from .classical import Poisson
from .games import TreeGame
from .laws import parameter

if TYPE_CHECKING:
    from sympy import Expr


def matching_ratio(lambda_: Number) -> Real | Expr:
    """The number of pairs in a maximum matching of G(n, λ/n), per vertex, as n → ∞.

    By Karp and Sipser's theorem it is 1 − (p + q + λpq)/2, with the Poisson game's p and q.

    >>> matching_ratio(3).digits(10)
    '0.4638437289'
    """
    mean = parameter(lambda_, "matching_ratio: the mean degree")
    game = TreeGame(Poisson(mean))
    return 1 - (game.p + game.q + mean * game.p * game.q) / 2


def core_fraction(lambda_: Number) -> Real | Expr:
    """The share of the vertices of G(n, λ/n) in the core that Karp–Sipser leaf removal leaves.

    As n → ∞ it is (q − p)(1 − λp), which is 0 exactly when λ ≤ e.

    >>> core_fraction(e), core_fraction(3).digits(10)
    (Real(0), '0.3127528503')
    """
    mean = parameter(lambda_, "core_fraction: the mean degree")
    game = TreeGame(Poisson(mean))
    return game.draw * (1 - mean * game.p)
