"""A family's two-move recursion h = outer∘inner, on balls in the point and in the parameter.

Both maps fall. In normal play both are g, in misère play both are m, and the *centre* is their
fixed point α. In the escape game h = g∘m, and the centre is its fixed point 1. In each case there
are draws, or escapes, exactly when h has a fixed point left of the centre.
"""

from typing import Any, NamedTuple

from flint import arb, arb_poly, arb_series, ctx, fmpz
from sympy import Expr

from ...reals.jets import enclose, variable
from ...reals.precision import NAN
from ...reals.programs import Program
from .family import Play


class Map:
    """The map of a game, from the Taylor coefficients of its generating function.

    It is linear in that function, so the same sums give its derivative in the parameter.
    """

    def __init__(self, law: Program, drift: Program, blocking: int, misere: bool) -> None:
        self._law, self._drift, self._blocking, self._misere = law, drift, blocking, misere
        self._heads: dict[Program, tuple[arb, int, arb_poly]] = {}

    def taylor(self, x: arb, t: arb, length: int) -> list[arb]:
        """The first Taylor coefficients in x."""
        return self._apply(self._law, x, t, length)

    def drift(self, x: arb, t: arb, length: int) -> list[arb]:
        """The same for the derivative in t."""
        return self._apply(self._drift, x, t, length)

    def value(self, x: arb, t: arb) -> arb:
        """The value, by the mean value theorem in t where that is tighter."""
        middle = t.mid()
        centred = self.taylor(x, middle, 1)[0] + self.drift(x, t, 1)[0] * (t - middle)
        return meet(self.taylor(x, t, 1)[0], centred)

    def _apply(self, program: Program, x: arb, t: arb, length: int) -> list[arb]:
        k = self._blocking
        f = _coefficients(program, 1 - x, t, 1 if length == 1 and x.is_zero() else k + length - 1)
        terms = [arb_poly(f[:k])(x)]
        if length > 1:  # g′(x) = −k x^(k−1) f^(k)(1 − x)/k!, with no cancellation
            rest = [
                (-1) ** (i + 1) * k * fmpz.bin_uiui(k + i, i) * f[k + i] for i in range(length - 1)
            ]
            if k > 1:
                power = enclose("power", variable(x, length - 1), arb(k - 1))
                rest = _listed(power * arb_series(rest, prec=length - 1), rest)
            terms += [term / (i + 1) for i, term in enumerate(rest)]
        if self._misere:
            head = self._head(program, t)
            for i in range(min(length, k)):
                terms[i] -= head(x)
                head = head.derivative() * (arb(1) / (i + 1))
        return terms

    def _head(self, program: Program, t: arb) -> arb_poly:
        """Σ_{j<k} a_j x^j, which is kept for as long as the parameter's ball stays the same."""
        kept = self._heads.get(program)
        if kept is None or kept[0] is not t or kept[1] != ctx.prec:
            head = arb_poly(_coefficients(program, arb(0), t, self._blocking))
            kept = self._heads[program] = (t, ctx.prec, head)
        return kept[2]


def _coefficients(program: Program, x: arb, t: arb, length: int) -> list[arb]:
    if length == 1:
        return [program(x, t)]
    series = program(variable(x, length), t)
    return [series[j] for j in range(length)]


def _listed(series: arb_series, factor: list[arb]) -> list[arb]:
    # flint's product of series can lose a NaN against an exact zero.
    return [series[i] if all(map(arb.is_finite, factor)) else NAN for i in range(len(factor))]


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
    """The maps of a family whose generating function is `law`, in the point x and parameter t."""

    def __init__(self, law: Expr, x: Expr, t: Expr, blocking: int, play: Play) -> None:
        self.law, self.x, self.t, self.blocking, self.play = law, x, t, blocking, play
        programs = Program(law, x, t), Program(law.diff(t), x, t)
        self.inner = Map(*programs, blocking, play != "normal")
        self.outer = Map(*programs, blocking, False) if play == "escape" else self.inner

    def __reduce__(self) -> tuple[Any, ...]:
        return Recursion, (self.law, self.x, self.t, self.blocking, self.play)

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
        return slope * self.outer.taylor(self._narrowed(image, slope, x, t), t, 2)[1]

    def partials(self, x: arb, t: arb) -> Partials:
        """The derivatives of h on a box, by the chain rule."""
        a, a_t = self.inner.taylor(x, t, 3), self.inner.drift(x, t, 2)
        image = self._narrowed(a[0], a[1], x, t)
        b, b_t = self.outer.taylor(image, t, 3), self.outer.drift(image, t, 2)
        return Partials(
            b[1] * a[1],
            2 * (b[2] * a[1] * a[1] + b[1] * a[2]),
            b_t[0] + b[1] * a_t[0],
            (b_t[1] + 2 * b[2] * a_t[0]) * a[1] + b[1] * a_t[1],
        )

    def _narrowed(self, image: arb, slope: arb, x: arb, t: arb) -> arb:
        if self.blocking == 1:
            return image
        # The k terms of a blocking map move against each other, and plain balls don't see it.
        return meet(image, self.inner.value(x.mid(), t) + slope * (x - x.mid()))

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
