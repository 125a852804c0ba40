"""Derivations of Tchoukaillon's bins, boards and periods."""

from collections.abc import Callable
from itertools import islice
from typing import Any

import sympy
from sympy import Expr, Mod, floor

from ..notation.template import Template
from ..reals.formulas import formula
from ..reals.number import Number, is_open
from ..reals.steps import Step, cite, deduce, define
from .boards import Tchoukaillon, tchoukaillon, tchoukaillon_bin, tchoukaillon_period
from .formulas import bin_formula

B, S = sympy.IndexedBase("b"), sympy.IndexedBase("s")
I, J, N = sympy.symbols("i j n")  # noqa: E741

#: How many bins a derivation goes through one by one.
_WORKED_BINS = 8


def _recurrence() -> list[Step]:
    held = Mod(S[I - 1], I + 1, evaluate=False)
    rounded = (I + 1) * floor(S[I - 1] / (I + 1))
    return [
        define("The stones beyond bin i", S[I], N - sympy.Sum(B[J], (J, 1, I))),
        cite(
            "Playing a bin j > i takes j stones from beyond bin i and puts back j − i − 1 of them, "
            "and in the end none is left",
            Mod(S[I], I + 1, evaluate=False),
            "=",
            0,
        ),
        cite("Bin i holds at most i stones, or they could never be played", B[I], "=", held),
        deduce(
            "So each bin rounds the rest down to a multiple of i + 1",
            S[I - 1] - B[I],
            rounded,
            meaning={B[I]: held.rewrite(floor)},
        ),
    ]


def _worked(game: Tchoukaillon, last: int) -> list[Step]:
    steps, left = [], game._stones
    for i, stones in enumerate(islice(game._bins(), min(last, _WORKED_BINS)), 1):
        remainder = Mod(left, i + 1, evaluate=False)
        steps.append(deduce(f"Bin {i}", remainder, stones, meaning={remainder: Mod(left, i + 1)}))
        left -= stones
    return steps


def bin_steps(i: Number, n: Number) -> list[Step]:
    """A bin, as a number or as a formula in n."""
    value, i = tchoukaillon_bin(i, n), formula(i)
    if not i.is_Integer:
        return _recurrence()
    if is_open(n):
        earlier = range(1, min(int(i), _WORKED_BINS))
        worked = [cite(f"Bin {j}", B[j], "=", bin_formula(j, n)) for j in earlier]
    else:
        worked = _worked(Tchoukaillon(int(formula(n))), int(i))
    return [*_recurrence(), *worked, cite("The recurrence, from s_0 = n", B[i], "=", value)]


def board_steps(game: Tchoukaillon, attribute: str | None) -> list[Step] | None:
    """A board, bin by bin, and its length."""
    if attribute == "moves":
        return None
    steps = _recurrence() + _worked(game, _WORKED_BINS)
    return [*steps, cite("The board ends when no stone is left", S[game.length], "=", 0)]


def free_board_steps(n: Number) -> list[Step] | None:
    """The same, where n may be free."""
    if is_open(n):
        return bin_steps(4, n)
    return board_steps(tchoukaillon(n), None)


def period_steps(i: Number) -> list[Step]:
    """The period of the first i bins."""
    period: Expr = sympy.Function("T")(formula(i))
    multiple = Template("lcm(2, ..., {0})", r"\operatorname{{lcm}}(2, \ldots, {0})", formula(i) + 1)
    steps = [
        *_recurrence(),
        cite(
            "The first i bins and the remainders of n modulo 2, …, i + 1 determine each other",
            Mod(sympy.Sum(B[J], (J, 1, I)), I + 1, evaluate=False),
            "=",
            Mod(N, I + 1, evaluate=False),
        ),
        cite("By the Chinese remainder theorem, the least period is", period, "=", multiple),
    ]
    if is_open(i):
        return steps
    reason = "Multiply the highest power of each prime up to i + 1"
    return [*steps, cite(reason, period, "=", tchoukaillon_period(i))]


STEPS: dict[object, Callable[..., Any]] = {
    "tchoukaillon": free_board_steps,
    "tchoukaillon_bin": bin_steps,
    "tchoukaillon_period": period_steps,
    Tchoukaillon: board_steps,
}
