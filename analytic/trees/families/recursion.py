"""A family's two-move recursion h = outer∘inner, on balls in the point and in the parameter.

Both maps fall. In normal play both are g, in misère play both are m, and the *centre* is their
fixed point α. In the escape game h = g∘m, and the centre is its fixed point 1. In each case there
are draws, or escapes, exactly when h has a fixed point left of the centre.
"""

from collections.abc import Callable
from functools import cached_property, partial
from typing import NamedTuple

from flint import arb, arb_poly, ctx

from ...reals.formulas import formula
from ...reals.jets import variable
from ...reals.programs import Program
from ..finite import Listed
from ..location import has_negative_schwarzian
from ..maps import Turn
from .family import Family


class _Drift(Turn):
    """The derivative of a turn in the parameter: the same sums of f's derivative in it."""

    def __init__(self, turn: Turn, coefficients: Callable[[arb, int], list[arb]]) -> None:
        super().__init__(turn.law, turn.k, turn.misere)
        self._source = coefficients

    def _coefficients(self, y: arb, length: int) -> list[arb]:
        return self._source(y, length)

    def _leaves(self) -> arb_poly:
        return self._leaf_rates

    @cached_property
    def _leaf_rates(self) -> arb_poly:
        return arb_poly(self._source(arb(1), self.k))

    def value(self, x: arb) -> arb:
        total = arb(0) if x.is_zero() else arb_poly(self._source(x, self.k))(x)
        return total - self._leaves()(x) if self.misere else total


class Map:
    """One turn of a family, as a function of the point x and the parameter t."""

    def __init__(self, family: Family, misere: bool) -> None:
        law, t = family.game.law, family.t
        self._turn = Turn(law, family.game.blocking, misere)
        parameters = [formula(value) for value in law._parameters]
        self._parameters = [Program(value, t) for value in parameters]
        # A list of probabilities is linear in them, so their rates give the rate of f.
        self._is_linear = isinstance(law, Listed)
        if self._is_linear:
            self._rates = [Program(value.diff(t), t) for value in parameters]
        else:
            self._rates = [Program(family.generating.diff(t), family.x, t)]
        self._kept: list[tuple[arb, int, tuple[Turn, Turn]]] = []

    def taylor(self, x: arb, t: arb, length: int) -> list[arb]:
        """The first Taylor coefficients in x."""
        turn = self._turns(t)[0]
        return [turn.value(x)] if length == 1 else turn.taylor(x, length)

    def drift(self, x: arb, t: arb, length: int) -> list[arb]:
        """The same for the derivative in t."""
        turn = self._turns(t)[1]
        return [turn.value(x)] if length == 1 else turn.taylor(x, length)

    def value(self, x: arb, t: arb) -> arb:
        """The value, by the mean value theorem in t where that is tighter."""
        middle = t.mid()
        centred = self.taylor(x, middle, 1)[0] + self.drift(x, t, 1)[0] * (t - middle)
        return meet(self.taylor(x, t, 1)[0], centred)

    def has_negative_schwarzian(self, x: arb, t: arb) -> bool:
        """Whether g₁g₃ < g₂² on a box, in Taylor coefficients, by the mean value form."""
        g, c = self.taylor(x, t, 5), self.taylor(x.mid(), t.mid(), 4)
        if not (g[1] < 0 and c[1] * c[3] < c[2] * c[2]):
            return False
        d = self.drift(x, t, 4)
        along_x = 4 * (g[2] * g[3] - g[1] * g[4]) * (x - x.mid())
        along_t = (2 * g[2] * d[2] - d[1] * g[3] - g[1] * d[3]) * (t - t.mid())
        return bool(g[1] * g[3] < g[2] * g[2] or c[1] * c[3] < c[2] * c[2] + along_x + along_t)

    def _turns(self, t: arb) -> tuple[Turn, Turn]:
        """The turn and its drift on a ball. A proof asks for the same two balls many times."""
        for ball, bits, turns in self._kept:
            if bits == ctx.prec and ball.mid() == t.mid() and ball.rad() == t.rad():
                return turns
        law, k, misere = self._turn.law, self._turn.k, self._turn.misere
        turn = Turn(law, k, misere, [program(t) for program in self._parameters])
        if self._is_linear:
            source = partial(law._taylor, balls=[program(t) for program in self._rates])
        else:
            source = partial(_coefficients, self._rates[0], t)
        turns = (turn, _Drift(turn, source))
        self._kept = [(t, ctx.prec, turns), *self._kept[:2]]
        return turns


def _coefficients(program: Program, t: arb, y: arb, length: int) -> list[arb]:
    """The Taylor coefficients at 1 − y of a formula in x and t."""
    if length == 1:
        return [program(1 - y, t)]
    series = program(variable(1 - y, length), t)
    return [series[j] for j in range(length)]


def meet(first: arb, second: arb) -> arb:
    """What two enclosures of the same numbers say together."""
    if first.is_finite() and second.is_finite():
        return first.intersection(second)
    return first if first.is_finite() else second


class Partials(NamedTuple):
    """The partial derivatives of h on a box."""

    x: arb
    xx: arb
    t: arb
    xt: arb


class Recursion:
    """The two maps of a family, and their composition."""

    def __init__(self, family: Family) -> None:
        self.play, self.blocking = family.play, family.game.blocking
        self.inner = Map(family, self.play != "normal")
        self.outer = Map(family, False) if self.play == "escape" else self.inner
        #: Whether the slope at the centre is known to decide, whatever the parameter.
        self.slope_decides = self.play != "escape" and has_negative_schwarzian(self.inner._turn)

    def value(self, x: arb, t: arb) -> arb:
        """h at a point, for every parameter in a ball."""
        middle = t.mid()
        first = self.inner.taylor(x, middle, 1)[0]
        inner_drift = self.inner.drift(x, t, 1)[0]
        image = meet(self.inner.taylor(x, t, 1)[0], first + inner_drift * (t - middle))
        plain, slope = self.outer.taylor(image, t, 2)
        if not plain.is_finite():
            plain = self.outer.taylor(image, t, 1)[0]
        drift = self.outer.drift(image, t, 1)[0] + slope * inner_drift
        return meet(plain, self.outer.taylor(first, middle, 1)[0] + drift * (t - middle))

    def slope(self, x: arb, t: arb) -> arb:
        """h′ on a box."""
        image, slope = self.inner.taylor(x, t, 2)
        return slope * self.outer.taylor(image, t, 2)[1]

    def centred_slope(self, x: arb, t: arb) -> arb:
        """The same by the mean value theorem, which is tighter on a small box."""
        rates = self.partials(x, t)
        return self.slope(x.mid(), t.mid()) + rates.xx * (x - x.mid()) + rates.xt * (t - t.mid())

    def partials(self, x: arb, t: arb) -> Partials:
        """The derivatives of h on a box, by the chain rule."""
        a, a_t = self.inner.taylor(x, t, 3), self.inner.drift(x, t, 2)
        b, b_t = self.outer.taylor(a[0], t, 3), self.outer.drift(a[0], t, 2)
        return Partials(
            b[1] * a[1],
            2 * (b[2] * a[1] * a[1] + b[1] * a[2]),
            b_t[0] + b[1] * a_t[0],
            (b_t[1] + 2 * b[2] * a_t[0]) * a[1] + b[1] * a_t[1],
        )

    def leaves(self, t: arb) -> tuple[arb, arb]:
        """With no blocking: the rate at which the chance of a leaf changes, and a₁."""
        turn, drift = self.inner._turns(t)
        return drift._coefficients(arb(1), 1)[0], turn._coefficients(arb(1), 2)[1]

    def centre(self, t: arb) -> arb:
        """The centre, for every parameter in a ball."""
        if self.play == "escape":
            return arb(1)
        guess = self._guess_centre(t.mid())
        # g(x) − x has slope at most −1, so α is no farther from the guess than g(guess) is.
        excess = self.inner.value(guess, t) - guess
        box = meet(guess + excess.union(arb(0)), arb(0.5, 0.5))
        for _ in range(2):
            box = meet(box, guess + excess / (1 - self.inner.taylor(box.union(guess), t, 2)[1]))
        return box

    def _guess_centre(self, t: arb) -> arb:
        low, high, x = arb(0), arb(1), arb(0.5)
        for _ in range(ctx.prec):
            value, slope = self.inner.taylor(x, t, 2)
            step = ((value - x) / (1 - slope)).mid()
            if not abs(step) > x * arb((1, 24 - ctx.prec)):
                break
            low, high = (x, high) if step > 0 else (low, x)
            x = (x + step if low < x + step < high else (low + high) / 2).mid()
        return x

    def margin(self, centre: arb, t: arb) -> tuple[arb, arb]:
        """A number that is positive if the centre attracts and negative if it repels; and its rate.

        It is 1 + g′(α), or 1 − h′(1) in the escape game.
        """
        if self.play == "escape":
            partials = self.partials(centre, t)
            return 1 - partials.x, -partials.xt
        g, g_t = self.inner.taylor(centre, t, 3), self.inner.drift(centre, t, 2)
        return 1 + g[1], g_t[1] + 2 * g[2] * g_t[0] / (1 - g[1])
