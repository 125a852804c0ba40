"""Exact numbers that a root may be. Nothing here is a proof: the caller checks each guess."""

from collections.abc import Callable, Iterator
from contextlib import suppress

import sympy
from flint import arb, fmpq, fmpz_mat, fmpz_poly
from sympy import Expr

from ...errors import AnalyticError
from ..algebraic import real_roots
from ..closed_forms import simplest_between
from ..formulas import substitute
from ..number import Rational, Real
from ..operations import ZERO, apply
from ..precision import ends, magnitude
from ..special import PI, E

#: Functions that may take a root to a simple number, each with its inverse.
_DISGUISES: list[tuple[Callable[[arb], arb], Callable[[Real], Real]]] = [
    (lambda x: x, lambda y: y),
    (lambda x: x / arb.pi(), lambda y: y * PI),
    (arb.exp, lambda y: apply("log", y)),
    (arb.log, lambda y: apply("exp", y)),
    (lambda x: x / arb.const_e(), lambda y: y * E),
    (lambda x: x * arb.pi(), lambda y: y / PI),
    (lambda x: x * x / arb.pi(), lambda y: apply("sqrt", y * PI)),
]


def lookalikes(ball: arb) -> Iterator[Real]:
    """Numbers too simple to lie in the ball by chance. Use it inside a `working` block."""
    if ball.contains(0):
        yield ZERO
        return
    for recognise in (_fraction, _quadratic):
        for disguise, undo in _DISGUISES:
            image = disguise(ball)
            if image.is_finite() and not image.contains(0) and abs(magnitude(image)) < 400:
                with suppress(AnalyticError):
                    yield from map(undo, recognise(image))


def _fraction(ball: arb) -> list[Real]:
    low, high = ends(ball)
    fraction = simplest_between(low, high)
    return [Rational(fraction)] if fraction.q**2 * (high - low) < fmpq(1, 2**20) else []


def _quadratic(ball: arb) -> list[Real]:
    bits = min(ball.rel_accuracy_bits(), 160) - 8
    if bits < 48:
        return []
    rows = [
        [*(int(i == j) for j in range(3)), (ball**i * 2**bits).mid().floor().fmpz()]
        for i in range(3)
    ]
    polynomial = fmpz_poly(fmpz_mat(rows).lll().tolist()[0][:3])
    if polynomial.degree() != 2 or polynomial.height_bits() > bits // 5:
        return []
    return [root for root in real_roots(polynomial) if root.ball().overlaps(ball)]


def solved(f: Expr, x: Expr) -> list[Real]:
    """The real numbers among sympy's solutions of f = 0, on either branch of Lambert's W."""
    numbers = []
    for solution in sympy.solve(f, x, check=False, simplify=False, cubics=False, quartics=False):
        lower = {w: sympy.LambertW(w.args[0], -1) for w in solution.atoms(sympy.LambertW)}
        for guess in dict.fromkeys((solution, solution.xreplace(lower))):
            with suppress(AnalyticError):
                numbers.append(substitute(guess, {}))
    return numbers
