"""The course of a family in normal play whose law is one of Katz's, from its mean alone."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from flint import fmpq

from ...errors import InvalidInput
from ...reals.number import Real, is_open
from ..classical import Binomial, NegativeBinomial, Poisson
from .family import Family
from .intervals import Course, Interval
from .katz import has_onset, onset
from .threshold import Threshold

if TYPE_CHECKING:
    from sympy import Expr


class Katz(NamedTuple):
    """The constant c = f·f″/f′² − 1, and the mean as a formula in the parameter."""

    c: fmpq
    mean: Expr


def as_katz(family: Family) -> Katz | None:
    """The law in Katz's form, if it has one and the play is normal."""
    law = family.game.law
    if family.play != "normal":
        return None
    if isinstance(law, Poisson):
        return Katz(fmpq(0), law.mean)
    if isinstance(law, Binomial | NegativeBinomial):
        size = (law._parameters if isinstance(law, Binomial) else law._shape())[0]
        if not is_open(size) and size._rational:
            return Katz((-1 if isinstance(law, Binomial) else 1) / size._rational, law.mean)
    return _from_generating_function(family)


def _from_generating_function(family: Family) -> Katz | None:
    import sympy

    from ...reals.closed_forms import nearby_fraction
    from ...reals.effort import bounded
    from ...reals.formulas import rational, substitute
    from ...reals.identities import vanishes

    f, x, t = family.generating, family.x, family.t
    slope = f.diff(x)
    ratio = f * slope.diff(x) / slope**2 - 1
    try:  # two samples suggest c, and spare most laws the algebra
        c, other = (
            nearby_fraction(substitute(ratio, {x: fmpq(1, n), t: fmpq(n, 17)})) for n in (3, 7)
        )
    except InvalidInput:
        return None
    if c is None or c != other or (c < 0 and c.p != -1):
        return None
    if not bounded(lambda: vanishes(sympy.powsimp(ratio) - rational(c))):
        return None
    mean = bounded(lambda: sympy.simplify((slope / f).xreplace({x: sympy.S.One})))
    return None if mean is None or not mean.has(t) else Katz(c, mean)


def by_slope(family: Family, katz: Katz, valid: Interval) -> Course | None:
    """The course on the law's range, if the mean is a quotient of linear functions."""
    k, t = family.game.blocking, family.t
    if not has_onset(katz.c, k):
        return iter([False])
    coefficients = (1, 0, 0, 1) if katz.mean == t else _mobius(katz.mean, t)
    if coefficients is None:
        return None
    (a, b, c, d), critical = coefficients, onset(katz.c, k)
    u = critical.mean
    if a != c * u and valid.surrounds(value := u if katz.mean == t else (d * u - b) / (a - c * u)):
        starts, fixed = bool(a * d > b * c), (critical.fixed_point,) * 2
        return iter([not starts, Threshold(family, value, starts, "flip", fixed)])
    sample = valid.sample()
    return iter([bool((a * sample + b) / (c * sample + d) > u)])


def _mobius(mean: Expr, t: Expr) -> tuple[Real, Real, Real, Real] | None:
    """a, b, c and d such that the mean is (at + b)/(ct + d)."""
    import sympy

    from ...reals.formulas import substitute

    found = []
    for part in sympy.together(mean).as_numer_denom():
        rate = part.diff(t)
        if rate.has(t) or not part.is_polynomial(t):
            return None
        found += [substitute(rate, {}), substitute(part, {t: 0})]
    return found[0], found[1], found[2], found[3]
