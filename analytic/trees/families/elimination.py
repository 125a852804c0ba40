"""Exact algebra for families whose map is a quotient of polynomials with rational coefficients."""

from __future__ import annotations

from functools import reduce
from itertools import combinations
from typing import TYPE_CHECKING, TypeAlias

from flint import fmpz_mpoly, fmpz_mpoly_ctx, fmpz_poly

if TYPE_CHECKING:
    from sympy import Expr

#: A map of higher degree in either variable is left to ball arithmetic.
MAX_MAP_DEGREE = 64
#: So is a family whose discriminant may be of higher degree than this.
MAX_DISCRIMINANT_DEGREE = 2000

_RING = fmpz_mpoly_ctx.get(("x", "t"), "lex")
X, T = _RING.gens()
_ONE = _RING.constant(1)

Quotient: TypeAlias = tuple[fmpz_mpoly, fmpz_mpoly]


class _NotSmall(Exception):
    """The formula is not a quotient of polynomials of moderate degree."""


def quotient(expression: Expr, x: Expr, t: Expr, limit: int = MAX_MAP_DEGREE) -> Quotient | None:
    """The formula in lowest terms, if it is rational in x and t and of moderate degree."""

    def walk(node: Expr) -> Quotient:
        if node in (x, t):
            return (X if node == x else T), _ONE
        if node.is_Rational:
            return _ONE * node.p, _ONE * node.q
        if node.is_Add or node.is_Mul:
            combine = _add if node.is_Add else _multiply
            return reduce(lambda a, b: _lowest(*combine(a, b), limit), map(walk, node.args))
        if node.is_Pow and node.exp.is_Integer:
            top, bottom = walk(node.base)[:: 1 if node.exp > 0 else -1]
            n = abs(int(node.exp))
            if n * max(1, *top.degrees(), *bottom.degrees()) <= limit:
                return top**n, bottom**n
        raise _NotSmall

    try:
        return walk(expression)
    except _NotSmall:
        return None


def _add(first: Quotient, second: Quotient) -> Quotient:
    return first[0] * second[1] + second[0] * first[1], first[1] * second[1]


def _multiply(first: Quotient, second: Quotient) -> Quotient:
    return first[0] * second[0], first[1] * second[1]


def _lowest(top: fmpz_mpoly, bottom: fmpz_mpoly, limit: int) -> Quotient:
    common = top.gcd(bottom)
    top, bottom = top / common, bottom / common
    if max(*top.degrees(), *bottom.degrees()) > limit:
        raise _NotSmall
    return top, bottom


def _degree(function: Quotient, index: int) -> int:
    return max(int(part.degrees()[index]) for part in function)


def fixed_points(outer: Quotient, inner: Quotient, limit: int) -> fmpz_mpoly | None:
    """The numerator of outer(inner(x)) − x, unless its degree in x may pass `limit`."""
    n = _degree(outer, 0)
    degree, other = n * _degree(inner, 0), n * _degree(inner, 1) + _degree(outer, 1)
    if degree > limit or 2 * degree * other > MAX_DISCRIMINANT_DEGREE:
        return None
    top, bottom = (
        sum(
            (c * T**j * inner[0] ** i * inner[1] ** (n - i) for (i, j), c in part.terms()),
            0 * _ONE,
        )
        for part in outer
    )
    return (top - X * bottom) / top.gcd(bottom)


def univariate(polynomial: fmpz_mpoly) -> fmpz_poly:
    """A polynomial that holds only one of the two variables."""
    terms = {int(sum(powers)): c for powers, c in polynomial.terms()}
    return fmpz_poly([terms.get(j, 0) for j in range(max(terms, default=0) + 1)])


def events(curve: fmpz_mpoly) -> list[fmpz_poly]:
    """Polynomials in t, between whose roots the number of zeros of the curve in [0, 1] is constant.

    That number changes only where two zeros meet, one passes 0 or 1, or a whole factor vanishes.
    """
    factors = [factor for factor, _ in curve.factor()[1]]
    moving = [factor for factor in factors if factor.degrees()[0] > 0]
    found = [factor.subs({"x": end}) for factor in factors for end in (0, 1)]
    found += [factor.resultant(factor.derivative("x"), "x") for factor in moving]
    found += [first.resultant(second, "x") for first, second in combinations(moving, 2)]
    return [univariate(event) for event in found if not event.is_constant()]
