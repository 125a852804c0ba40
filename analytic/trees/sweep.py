"""The least fixed point of an increasing map H of [0, 1], by a sweep from the left.

Throughout, F(x) = H(x) − x. It is positive to the left of the least fixed point, and F(1) ≤ 0.
Every statement holds for all parameters in the map's balls, however wide those are.
"""

from collections.abc import Callable

from flint import arb, arb_poly, ctx

from .maps import Map

#: Exact ends of an interval that holds one fixed point and no other.
Bracket = tuple[arb, arb]

_ONE = arb(1)
_GREATEST_ORDER = 64


class Sweep:
    """A search that can be taken up again at a higher precision."""

    def __init__(self, rising: Map) -> None:
        self.map = rising
        #: No fixed point lies to the left of this.
        self.low = arb(0)
        #: How many boxes have been examined.
        self.boxes = 0
        self._width: arb | None = None
        self._order = 4

    def run(self, budget: int, stop: Callable[[arb], bool] | None = None) -> Bracket | None:
        """A bracket of the least fixed point, on which F′ < 0.

        None if the precision or the `budget` of boxes runs out, or if `stop`, which is told the
        width of each box that fails, says so.
        """
        edge, earlier = self.low, None  # F′ < 0 from low to edge
        for step in range(budget):
            if edge == self.low:
                edge = self._leap()
            if edge == 1 or edge == 0:
                return (self.low, edge) if edge == 1 else None
            width = edge / 2 if self._width is None else self._width
            if step % 16 == 0:  # boxes that stay the same size are held back by the remainder
                if earlier is not None and earlier / 16 < width < earlier * 16:
                    self._order = min(2 * self._order, _GREATEST_ORDER)
                earlier = width
            end = min((edge + width).upper(), _ONE)
            centre, values, slopes = self._enclose(edge, end)
            if slopes < 0:
                residual = self.map.value(end) - end
                if residual < 0 or end == 1:
                    return self.low, end
                edge = end
                self.low = end if residual > 0 else self.low
            elif edge == self.low and (values > 0 or (slopes > 0 and self.map.value(edge) > edge)):
                edge = self.low = end
            else:
                noise = centre[0] if edge == self.low else centre[1]
                spread = values if edge == self.low else slopes
                if not spread.rad() > 2 * noise.rad() or not width > edge * arb((1, 4 - ctx.prec)):
                    return None
                self._width = (min(width, (end - edge).upper()) / 2).mid()
                lost = centre[0].contains(0) and centre[1].contains(0)
                if (stop is not None and stop(width)) or lost:
                    return None
                continue
            self._width = (width * 1.5).mid()
        return None

    def _leap(self) -> arb:
        """Iterate while that gains much: p ≥ low gives p = H(p) ≥ H(low)."""
        for _ in range(8):
            image = self.map.value(self.low).lower()
            if not image > self.low:
                break
            gain, self.low = image - self.low, min(image, _ONE)
            if self._width is not None and not gain > self._width:
                break
        return self.low

    def _enclose(self, low: arb, high: arb) -> tuple[list[arb], arb, arb]:
        """F's Taylor coefficients at the centre of [low, high], and F and F′ on the whole."""
        self.boxes += 1
        box, order = low.union(high), self._order
        terms = self.map.taylor(box.mid(), order)
        terms[0] -= box.mid()
        terms[1] -= 1
        remainder = self.map.taylor(box, order + 1)[order]
        if not remainder.is_finite():
            slopes = self.map.taylor(box, 2)[1] - 1  # up to a singularity, this may still exist
            return terms, arb(0, "inf"), slopes if slopes < 0 else arb(0, "inf")
        # Lagrange's remainder for F′ is `order` times the same coefficient, at another point.
        model, offset = arb_poly([*terms, remainder]), arb(0, box.rad())
        return terms, model(offset), model.derivative()(offset)

    def ceiling(self) -> arb:
        """A bound from above on the least fixed point: any x with H(x) ≤ x is one."""
        gap = self.map.value(self.low).rad() + self.low * arb((1, -ctx.prec))
        while 0 < gap < 1 and (high := (self.low + gap).upper()) < 1:
            if self.map.value(high) <= high:
                return min(self.map.value(high).upper(), high)
            gap = (gap * 2).max(gap**0.875 / 2).mid()
        return _ONE

    def reaches(self, point: arb, order: int) -> bool:
        """Whether a fixed point is the least, given that F's lower derivatives vanish there."""
        # By Taylor's theorem F(x) = F⁽ᵐ⁾(ξ)(x − point)ᵐ/m! has no other zero.
        term = self.map.taylor(self.low.union(point), order + 1)[order] - (order == 1)
        return term > 0 or term < 0


def narrowed(function: Map, low: arb, high: arb) -> tuple[arb, arb]:
    """Tighter bounds on the one fixed point in [low, high], where F goes from + to −.

    Newton's method proposes points, and only the proved sign of F at a point moves a bound.
    """

    def cut(point: arb, residual: arb) -> None:
        nonlocal low, high
        if residual > 0:
            low = point
        elif residual < 0:
            high = point

    x, grain = low if low > 0 else (high / 2).mid(), arb((1, 4 - ctx.prec))
    for _ in range(2 * ctx.prec):
        image, slope = function.taylor(x, 2)
        residual, slope = image - x, slope - 1
        cut(x, residual)
        step = residual.mid() / slope.mid()
        if residual.contains(0) or (slope < 0 and abs(step) < x * grain):
            break
        ahead = (x - step).mid()
        x = ahead if slope.mid() < 0 and low < ahead < high else ((low + high) / 2).mid()
    margin = 1.25 * residual.abs_upper() / abs(slope.mid()) + x * grain
    for _ in range(8):
        for point in ((x - margin).mid(), (x + margin).mid()):
            if low < point < high:
                cut(point, function.value(point) - point)
        if not high - low > 3 * margin:
            break
        margin *= 3
    return low, high
