"""The steps of a derivation. An equality becomes a step only by passing its check."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from sympy import Expr

from ..arguments import brief
from ..errors import Undecided
from .effort import bounded
from .formulas import formula, substitute
from .identities import vanishes
from .number import Number, Real, real

Check = Literal["definition", "theorem", "algebra", "enclosure", "samples"]

#: Where algebra finds no proof, the two sides must share this many bits at every sample.
_SAMPLE_BITS = 200


@dataclass(frozen=True)
class Step:
    """left <relation> right, with a one-line reason in plain text, and how it was checked."""

    reason: str
    left: Expr
    relation: Literal["=", "<", "<=", ">", ">=", "~"]
    #: With "~" this is a number, which is shown by its proved digits.
    right: Expr | Real
    check: Check


def define(reason: str, left: Expr, right: Number) -> Step:
    """A step that gives a name to something, or states the equation to be solved."""
    return Step(reason, left, "=", formula(right), "definition")


def cite(
    reason: str, left: Expr, relation: Literal["=", "<", "<=", ">", ">="], right: Number
) -> Step:
    """A step that holds by the theorem which the reason names."""
    return Step(reason, left, relation, formula(right), "theorem")


def evaluated(reason: str, left: Expr, number: Number) -> Step:
    """A step that gives the digits of a number which the solver has enclosed."""
    return Step(reason, left, "~", real(number), "enclosure")


def deduce(
    reason: str,
    left: Expr,
    right: Number,
    *,
    meaning: Mapping[Expr, Expr] | None = None,
    given: Sequence[Expr] = (),
    samples: Sequence[Mapping[Expr, Number]] = (),
) -> Step:
    """The step left = right, once it has been checked.

    `meaning` replaces names, such as g(x), by what they stand for. `given` lists expressions
    that earlier steps make zero. If algebra fails, the sides are compared at `samples` of the
    free symbols, and the step says so.
    """
    right = formula(right)
    sides = [side.xreplace(dict(meaning or {})) for side in (left, right)]
    difference = sides[0] - sides[1]
    if bounded(lambda: vanishes(difference)) or bounded(lambda: vanishes(difference, given)):
        return Step(reason, left, "=", right, "algebra")
    points = samples or ([] if difference.free_symbols else [{}])
    for point in points:
        first, second = (substitute(side, point).enclosure(_SAMPLE_BITS) for side in sides)
        if not first.overlaps(second):
            raise Undecided(f"the step {brief(left)} = {brief(right)} failed its check")
    if not points:
        raise Undecided(f"the step {brief(left)} = {brief(right)} could not be checked")
    return Step(reason, left, "=", right, "samples")
