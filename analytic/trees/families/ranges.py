"""The parameters at which a family's law is a law."""

from itertools import groupby, pairwise

import sympy
from flint import arb
from sympy import Expr

from ...arguments import brief
from ...errors import InvalidInput, Undecided
from ...reals.algebraic import real_roots
from ...reals.formulas import formula, substitute
from ...reals.number import Real
from ...reals.precision import working
from ...reals.programs import Program
from .elimination import quotient, univariate
from .family import Family
from .intervals import Interval

_MAX_CELLS = 2000


def own_range(family: Family, asked: Interval) -> Interval:
    """An interval on which the law is valid, and which holds the ends of `asked` that are given.

    It is the law's whole range where that can be derived from its conditions.
    """
    t, law = family.t, family.game.law
    breaks = {condition: _breakpoints(condition, t) for condition in law.conditions()}
    solved = [condition for condition, points in breaks.items() if points is not None]
    pieces = _pieces(family, solved, [p for c in solved for p in breaks[c] or ()])
    chosen = [piece for piece in pieces if _holds(piece, asked)]
    if len(chosen) != 1:
        where = " or ".join(piece.text(t) for piece in pieces) or f"no range of {t}"
        advice = "; give bounds within one range" if pieces else ""
        raise InvalidInput(f"{family.caller}: {brief(law)} is a law for {where}{advice}")
    rest = [condition for condition in breaks if condition not in solved]
    whole, part = chosen[0], asked.within(chosen[0])
    if all(_is_nonnegative(condition, t, whole) for condition in rest):
        return whole
    for condition in rest:
        if not _is_nonnegative(condition, t, part):
            raise _refusal(family, condition, part, asked)
    return part


def _refusal(family: Family, condition: Expr, part: Interval, asked: Interval) -> Exception:
    t, law = family.t, brief(family.game.law)
    if asked.low is not None and asked.high is not None:
        for i in range(17):
            point = asked.low + (asked.high - asked.low) * i / 16
            if not _is_met(condition, t, point):
                return InvalidInput(
                    f"{family.caller}: {law} is no law at {t} = {brief(point)}, "
                    f"where {brief(condition)} is not at least 0; give narrower bounds"
                )
    return Undecided(
        f"{family.caller}: can't prove that {law} is a law for {part.text(t)}, which needs "
        f"{brief(condition)} ≥ 0; give bounds within its range, as in {family.caller}(game, 0, 1)"
    )


def _holds(piece: Interval, asked: Interval) -> bool:
    """Whether the piece holds the given ends of `asked`, and some of its inside."""
    (low, high), (a, b) = piece, asked
    if a is not None and not ((low is None or low <= a) and (high is None or a < high)):
        return False
    return b is None or ((low is None or low < b) and (high is None or b <= high))


def _pieces(family: Family, conditions: list[Expr], points: list[Real]) -> list[Interval]:
    """The maximal intervals on which the conditions hold."""
    t = family.t
    pieces: list[Interval] = []
    for gap in _gaps(Interval(None, None), points):
        if all(_is_met(condition, t, gap.sample()) for condition in conditions):
            joins = pieces and pieces[-1].high is gap.low and gap.low is not None
            if joins and all(_is_met(condition, t, gap.low) for condition in conditions):  # type: ignore[arg-type]
                gap = Interval(pieces.pop().low, gap.high)
            pieces.append(gap)
    return pieces


def _gaps(span: Interval, points: list[Real]) -> list[Interval]:
    inside = [point for point, _ in groupby(sorted(filter(span.surrounds, points)))]
    return [Interval(*pair) for pair in pairwise([span.low, *inside, span.high])]


def _is_met(condition: Expr, t: Expr, point: Real) -> bool:
    try:
        return bool(substitute(condition, {t: point}) >= 0)
    except InvalidInput:
        return False


def _breakpoints(expression: Expr, t: Expr) -> list[Real] | None:
    """Points between which the formula is undefined, or else keeps one sign; None if not found."""
    if not expression.has(t):
        return []
    if fraction := quotient(expression, sympy.Dummy(), t):
        product = univariate(fraction[0] * fraction[1])
        return real_roots(product) if product else []
    if expression.is_Add:
        expression = sympy.factor_terms(expression)
    constant, rest = expression.as_independent(t, as_Add=True)
    factor, core = rest.as_independent(t, as_Add=False)
    if constant != 0:
        level = substitute(-constant / factor, {})
        return [level] if core == t else _union(_crossings(core, level), t)
    if isinstance(core, sympy.exp) and core.args[0].is_polynomial(t):
        return []
    if isinstance(core, sympy.log):
        return _union([core.args[0], core.args[0] - 1], t)
    if core == t or core.is_Mul or core.is_Pow or isinstance(core, sympy.exp):
        return _union([core] if core == t else list(core.args), t)
    return None


def _crossings(core: Expr, level: Real) -> list[Expr] | None:
    """Simpler formulas, one of which is zero or undefined wherever `core` passes the level."""
    if isinstance(core, sympy.exp):
        return [core.args[0] - sympy.log(formula(level))] if level > 0 else [core]
    if isinstance(core, sympy.log):
        return [core.args[0], core.args[0] - sympy.exp(formula(level))]
    if core.is_Pow and not core.exp.free_symbols:
        root = formula(abs(level)) ** (1 / core.exp)
        return [core.base, core.base - root, core.base + root]
    return None


def _union(expressions: list[Expr] | None, t: Expr) -> list[Real] | None:
    found = [None] if expressions is None else [_breakpoints(part, t) for part in expressions]
    if any(points is None for points in found):
        return None
    return [point for points in found for point in points or ()]


def _is_nonnegative(expression: Expr, t: Expr, span: Interval) -> bool:
    """Whether the formula is proved to be at least 0 inside the interval."""
    points = _breakpoints(expression, t)
    if points is not None:
        return all(_is_met(expression, t, gap.sample()) for gap in _gaps(span, points))
    if (expression.is_Add or expression.is_Mul) and all(
        _is_nonnegative(part, t, span) for part in expression.args
    ):
        return True
    if span.low is None or span.high is None:
        return False
    program = Program(expression, t)
    with working(64):
        cells = [(span.low.ball(), span.high.ball())]
        rises, falls = (_is_met(expression, t, end) for end in (span.low, span.high))
        first, last = cells[0]
        for _ in range(_MAX_CELLS):
            low, high = cells.pop()
            value, slope = program.taylor(low.union(high), 2)
            from_an_end = (rises and low is first and slope > 0) or (
                falls and high is last and slope < 0
            )
            if not (value >= 0 or from_an_end):
                middle: arb = ((low + high) / 2).mid()
                cells += [(low, middle), (middle, high)]
            if not cells:
                return True
    return False
