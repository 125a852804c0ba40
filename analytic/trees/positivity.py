"""Proofs, from the shape of a formula, that none of its Taylor coefficients is negative.

Power series that converge on [0, 1) and have no negative coefficient are closed under sums,
products and composition. The *trend* of a formula is 1 if all its coefficients but the first are
at least 0, −1 if they are at most 0, and 0 if it is constant.
"""

from contextlib import suppress
from functools import lru_cache
from math import prod

import sympy
from sympy import Expr, S

from ..errors import AnalyticError
from ..reals.formulas import formula
from .expansions import X, limit
from .laws import Judge

_MOST_DERIVATIVES = 3
#: Functions with no negative coefficient, and a point up to which their series converge.
_RADII = {sympy.sinh: None, sympy.cosh: None, sympy.asin: S.One, sympy.tan: S.Pi / 2}


class _UnprovedError(Exception):
    """The formula is of no known shape."""


def is_power_series_of_chances(f: Expr, judge: Judge) -> bool:
    """Whether f is proved to be a power series on [0, 1) with no negative coefficient."""
    # It is enough that x^shift·f, which has no x below the line, is one and is divisible by that
    # power. Its first few coefficients can be checked one by one, and the rest in a derivative.
    terms = sympy.Add.make_args(f)
    exponents = [S(term.as_powers_dict().get(X, 0)) for term in terms]
    shift = max(0, *(-int(n) if n.is_Integer else 0 for n in exponents))
    derivative, proved = sympy.Add(*(term * X**shift for term in terms)), False
    for order in range(_MOST_DERIVATIVES + 1):
        try:
            start = _end(derivative, 0)
            if not judge(start, False) or (order < shift and not judge(-start, False)):
                return False
        except (_UnprovedError, AnalyticError):
            return False
        with suppress(_UnprovedError, AnalyticError):
            proved = proved or _Shapes(judge).trend(derivative) >= 0
        if proved and order + 1 >= shift:
            return True
        derivative = derivative.diff(X)
    return False


@lru_cache(maxsize=1024)
def _end(node: Expr, end: int) -> Expr:
    value = limit(node, X, end)
    if isinstance(value, float):
        raise _UnprovedError
    return formula(value)


class _Shapes:
    def __init__(self, judge: Judge) -> None:
        self._judge = judge

    def _require(self, quantity: Expr, strict: bool = False) -> None:
        if not self._judge(quantity, strict):
            raise _UnprovedError

    def _sign(self, constant: Expr) -> int:
        if self._judge(constant, False):
            return 1
        self._require(-constant)
        return -1

    def _whole(self, node: Expr) -> int:
        """The sign that all the coefficients share, the first included."""
        if not (trend := self.trend(node)):
            return self._sign(node)
        self._require(trend * _end(node, 0))
        return trend

    def _rises_to(self, node: Expr, radius: Expr | None) -> None:
        """Require that no coefficient is negative, and that the sum is at most the radius."""
        if self._whole(node) < 0:
            raise _UnprovedError
        if radius is not None:
            self._require(radius - _end(node, 1))
            self._require(radius - _end(node, 0), strict=True)

    def _falls(self, node: Expr) -> None:
        """Require that it is c(1 − u), where c > 0, and u < 1 has no negative coefficient."""
        if self.trend(node) > 0:
            raise _UnprovedError
        self._require(_end(node, 0), strict=True)
        self._require(_end(node, 1))

    def trend(self, node: Expr) -> int:
        if node == X or not node.has(X):
            return int(node == X)
        if node.is_Add:
            trends = {self.trend(term) for term in node.args} - {0}
            if len(trends) == 1:
                return trends.pop()
        elif node.is_Mul:
            varying, fixed = sympy.sift(node.args, lambda factor: factor.has(X), binary=True)
            rest = self.trend(*varying) if len(varying) == 1 else prod(map(self._whole, varying))
            return self._sign(sympy.Mul(*fixed)) * rest
        elif node.is_Pow or isinstance(node, sympy.exp):
            return self._power(*node.as_base_exp())
        elif isinstance(node, sympy.log):
            self._falls(node.args[0])
            return -1
        elif isinstance(node, sympy.LambertW) and node.args[1:] in ((), (0,)):
            self._rises_to(-node.args[0], 1 / S.Exp1)
            return -1
        elif isinstance(node, sympy.polylog) and not node.args[0].has(X):
            self._rises_to(node.args[1], S.One)
            return 1
        elif type(node) in _RADII:
            self._rises_to(node.args[0], _RADII[type(node)])
            return 1
        raise _UnprovedError

    def _power(self, base: Expr, exponent: Expr) -> int:
        if not base.has(X):
            self._require(base, strict=True)
            self._require(self.trend(exponent) * (base - 1))
            return 1
        if exponent.has(X):
            raise _UnprovedError
        factor, rest = base.as_independent(X, as_Add=False)
        if rest.is_Pow and not (exponent.is_Integer or rest.exp.has(X)):
            self._require(factor, strict=True)
            self._falls(rest.base)  # so it is positive, and the exponents multiply
            return self._power(rest.base, rest.exp * exponent)
        if exponent.is_Integer and exponent > 0:
            return int(self._whole(base) ** (exponent % 2))
        if exponent.is_Integer and self.trend(base) > 0:
            return (-1) ** int(exponent % 2) * self._power(-base, exponent)  # type: ignore[no-any-return]
        self._falls(base)
        if self._judge(-exponent, False):
            return 1
        self._require(exponent, strict=True)
        self._require(1 - exponent)
        return -1
