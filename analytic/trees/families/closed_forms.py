"""Closed forms for the solution of a critical condition, by elimination."""

from typing import NamedTuple

import sympy
from sympy import Expr, S

from ...reals.effort import bounded
from ...reals.formulas import formula, substitute
from ...reals.functions import lambert_w
from ...reals.krawczyk import Solution
from ...reals.liouville import is_algebraic
from ...reals.number import Real
from ...reals.precision import working
from ..elimination import System
from ..laws import fresh_symbol
from .contacts import Contact
from .exact import MAX_EXACT_BLOCKING
from .family import Family
from .signs import breakpoints

_BITS = 512


class Scaled(NamedTuple):
    """g(x) = G(y) at y = rate·x, where G is free of the parameter."""

    y: Expr
    rate: Expr
    shape: Expr

    @property
    def condition(self) -> Expr:
        """G + yG′, which is what remains of g(α) = α and g′(α) = −1 without the parameter."""
        return self.shape + self.y * self.shape.diff(self.y)


def solved(solution: Solution, index: int) -> Real | None:
    """One coordinate of the solution of a `Contact`, as a number that may have a closed form."""
    contact = solution.system
    assert isinstance(contact, Contact)
    if contact.family.game.blocking > MAX_EXACT_BLOCKING:
        return None
    if index + 1 < len(solution.point) and solution.point[-1].exact is None:
        return None
    unknowns, equations = contact.equations()
    zeros = [equation.lhs - equation.rhs for equation in equations]
    if any(call.free_symbols for zero in zeros for call in zero.atoms(sympy.Function)):
        point = _by_scaling(contact.family, solution) if len(unknowns) == 2 else None
        return None if point is None else point[index]
    with working(_BITS):
        balls = dict(zip(unknowns, solution.box(), strict=True))
    found = System(zeros, {unknowns[index]: balls[unknowns[index]], **balls}).solutions()
    return found[0] if len(found) == 1 else None


def tidied(number: Real) -> Expr | None:
    """A number's closed form or, if it is algebraic and that is shorter, what elimination gives."""
    form, z = number.exact, sympy.Dummy()
    if form is None or form.is_Rational or not is_algebraic(form):
        return form
    with working(_BITS):
        point = {z: number.ball()}
    forms = bounded(lambda: [root.exact for root in System([form - z], point).solutions()]) or []
    if len(forms) != 1 or forms[0] is None:
        return form
    return min(form, forms[0], key=lambda candidate: len(str(candidate)))


def scaled(family: Family) -> Scaled | None:
    """The map as a fixed shape whose argument the parameter scales, if it is that."""
    g, x, t = family.maps[0], family.x, family.t
    y = fresh_symbol("yw", [t, x])

    def search() -> Scaled | None:
        mean = sympy.simplify(family.generating.diff(x).xreplace({x: S.One}))
        rate = sympy.factor_terms(mean).as_independent(t, as_Add=False)[1]
        shape = g.xreplace({x: y / rate})
        shape = sympy.simplify(shape) if shape.has(t) else shape
        return None if shape.has(t, S.NaN) or not rate.has(t) else Scaled(y, rate, shape)

    return bounded(search)


def _by_scaling(family: Family, solution: Solution) -> tuple[Real, Real] | None:
    """α and the parameter at a flip, where G + yG′ = a + (b + cy)·e^(ry), by Lambert's function."""
    powers = [power for power in family.maps[0].atoms(sympy.exp) if power.has(family.x)]
    if len(powers) != 1 or (form := scaled(family)) is None:
        return None
    y, v, w = form.y, sympy.Dummy(), sympy.Dummy()
    (power,) = (power for power in form.shape.atoms(sympy.exp) if power.has(y))
    r, condition = power.args[0] / y, sympy.expand(form.condition.xreplace({power: v}))
    a, b, c = condition.xreplace({v: S.Zero}), *(condition.coeff(v).coeff(y, n) for n in (0, 1))
    if (a * r).has(y) or a * c == 0 or sympy.expand(condition - a - (b + c * y) * v) != 0:
        return None
    # In w = r(y + b/c) the condition is w·e^w = z, and e^(ry) = −a/(b + cy).
    z, root = substitute(-a * r / c * sympy.exp(r * b / c), {}), w / r - b / c
    alpha = sympy.cancel(form.shape.xreplace({power: -a / (b + c * y)}).xreplace({y: root}))
    for branch in (0, -1) if z < 0 else (0,):
        values = {w: lambert_w(z, branch)}
        point, rate = (substitute(part, values) for part in (alpha, sympy.cancel(root / alpha)))
        for t in breakpoints(form.rate - formula(rate), family.t) or ():
            # The solution is the only one in its region.
            found = _lies_in(point, solution, 0) and _lies_in(t, solution, 1)
            if found and substitute(form.rate, {family.t: t}) == rate:
                return point, t
    return None


def _lies_in(number: Real, solution: Solution, index: int) -> bool:
    with working(_BITS):
        return bool(solution.region[index].contains(number.ball()))
