"""sum, product and integral."""

from __future__ import annotations

from typing import Any

from flint import arb, ctx

from ...arguments import integer
from ..formulas import formula, substitute
from ..number import Number, Real, real
from .folding import add_all, multiply_all, plain
from .quadrature import Integrand


class _Integral(Real):
    _effort = 512

    def __init__(self, f: Integrand, a: Real, b: Real) -> None:
        self._f, self._a, self._b = f, a, b

    def _enclose(self) -> arb:
        a, b = self._a.ball(), self._b.ball()
        return self._f.between(a, b, self._f.size(a, b) * arb((1, -ctx.prec)))


def _terms(f: Number, i: Any, a: Number, b: Number) -> Any:
    indices = range(integer(a, "the lower bound"), integer(b, "the upper bound") + 1)
    return (substitute(formula(f), {i: k}) for k in indices)


def sum(f: Number, i: Any, a: Number, b: Number) -> Any:
    """The sum of f for i from a to b."""
    return add_all(_terms(f, i, a, b))


def product(f: Number, i: Any, a: Number, b: Number) -> Any:
    """The product of f for i from a to b."""
    return multiply_all(_terms(f, i, a, b))


def integral(f: Number, x: Any, a: Number, b: Number) -> Any:
    """The integral of f for x from a to b."""
    return plain(_Integral(Integrand(formula(f), x), real(a), real(b)))
