"""Cross-checks: a second value beside the first, from code that shares no numerics with it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice, pairwise
from typing import Any

from flint import fmpq

from ..arguments import brief
from ..crosscheck.runs import MAX_WORK, Number, Run, Sample, Unsure, is_exact
from ..errors import AnalyticError, Undecided
from ..reals.number import Rational, Real, is_formula, is_open, real
from ..reals.rounding import Rounding
from .agreement import Agreement, agreement, error_of
from .answers import Opinion
from .evaluation import Bindings, value_of
from .ranges import points
from .second_evaluation import NoRoute, SecondEvaluation, plain
from .syntax import Literal, Node, Statement

#: The most digits that are compared.
MAX_COMPARED = 1000
#: A simulation disagrees beyond this many standard errors, and its bias.
STANDARD_ERRORS = 4.5

_GUARD_DIGITS = 15
_ATTEMPTS = 4
_CLAIM_ROUNDING = Rounding(30)
#: A claim is checked at the first, middle and last of its first so many points.
_POINTS_SEEN = 1000
_SIGNS = {"==": (0,), "!=": (-1, 1), "<": (-1,), "<=": (-1, 0), ">": (1,), ">=": (0, 1)}


def opinions(tree: Node, bindings: Bindings, value: Any, rounding: Rounding) -> tuple[Opinion, ...]:
    """What the second routes make of a value. It never raises."""
    if isinstance(tree, Statement):
        found = opinions_on_statement(tree, bindings)
        with suppress(Exception):
            found += tuple(_on_truth(tree, bindings, value))
        return found
    return _gathered(_on_value(tree, bindings, value, rounding, simulate=True))


def opinions_on_statement(tree: Node, bindings: Bindings) -> tuple[Opinion, ...]:
    """What the second routes make of a claim's sides, at a few of its points. It never raises."""
    if not isinstance(tree, Statement):
        tree = Statement(tree.source, tree.start, tree.end, (tree,), (), None, ())
    return _gathered(_on_sides(tree, bindings))


def _gathered(found: Iterator[Opinion]) -> tuple[Opinion, ...]:
    kept: dict[Opinion, None] = {}
    try:
        for opinion in found:
            kept[opinion] = None
    except Exception as error:  # a twin that fails must not cost the user the first value
        kept[_declined(error)] = None
    return tuple(kept)


def _declined(error: Exception) -> Opinion:
    if isinstance(error, NoRoute):
        return Opinion(error.reason)
    if isinstance(error, Undecided):
        return Opinion(f"no second value: {error.reason}")
    return Opinion("no second route for this expression")


def _on_value(
    tree: Node, bindings: Bindings, value: Any, rounding: Rounding, simulate: bool
) -> Iterator[Opinion]:
    if is_open(value):
        yield from _on_formula(tree, bindings, value, rounding)
        return
    if hasattr(type(value), "attributes") and not isinstance(value, Real):
        raise NoRoute(f"the whole of it: ask for one of .{', .'.join(value.attributes)}")
    value = real(value) if is_formula(value) else value
    opinion, run, second = _computed(tree, bindings, value, rounding)
    yield opinion
    if simulate and (type(value) is int or isinstance(value, Real)):
        yield from _simulated(tree, bindings, float(value), run, second)


def _computed(
    tree: Node, bindings: Bindings, value: Any, rounding: Rounding
) -> tuple[Opinion, Run, Any]:
    """Raise the precision until all the printed digits are compared, or that stops helping."""
    wanted = min(max(rounding.count, 10), MAX_COMPARED) + _GUARD_DIGITS
    digits, hinted, spent = min(wanted, 40 + _GUARD_DIGITS), False, 0
    best: tuple[Agreement, Run, Any] | None = None
    failure: Undecided = Unsure("a value that differed could not be confirmed")
    for _ in range(_ATTEMPTS):
        run = Run(digits)
        try:
            second = shaken = SecondEvaluation(run, bindings, hinted).value(tree)
            if run.rounded and not _plainly_agrees(run, value, second, rounding):
                shaken = SecondEvaluation(Run(digits, shaken=True), bindings, hinted).value(tree)
            rounded = run.rounded
            found = agreement(run, value, second, shaken, rounding)
        except Undecided as error:
            failure = error
            if not isinstance(error, Unsure):
                break
            digits, hinted = digits * 3 if hinted else digits + 25, True
        else:
            if not found.agrees and rounded and not hinted:  # look again before saying so
                digits, hinted, best = digits + 10, True, None
                continue
            if not found.agrees and run.doubt:
                raise Undecided(run.doubt)
            stalled = best is not None and (found.digits or 0) <= (best[0].digits or 0)
            best = found, run, second
            if found.digits is None or not found.agrees or stalled or digits > MAX_COMPARED:
                break
            digits = max(2 * digits, wanted)
        if (spent := spent + run.spent) > MAX_WORK // 2:
            break
    if best is None:
        raise failure
    found, run, second = best
    methods = " and ".join(run.methods)
    method = f"mpmath{': ' * bool(methods)}{methods}" if rounded else methods
    method = (method or "exact arithmetic") + f"; {found.digits} digits" * bool(found.digits)
    return Opinion(method, found.text, found.agrees), run, second


def _plainly_agrees(run: Run, value: Any, second: Any, rounding: Rounding) -> bool:
    """Whether a costly run needs no rerun: it didn't match twenty digits by chance."""
    if run.spent < MAX_WORK // 50 or rounding.count < 20 or rounding.places or not value:
        return False
    with suppress(Unsure):
        found = agreement(run, value, second, second, rounding)
        return found.agrees and found.digits is None
    return False


def _simulated(
    tree: Node, bindings: Bindings, first: float, run: Run, second: Number
) -> Iterator[Opinion]:
    """Simulate each quantity in the expression, and carry its error through to the whole."""

    def whole(means: Sequence[float]) -> float:
        return float(SecondEvaluation(Run(25, means=means), bindings).value(tree))

    offers = run.offers
    if len(offers) == 1 and offers[0][0] is second:
        for simulation in offers[0][1]:
            with suppress(Undecided):
                yield _on_samples(first, [simulation()], lambda means: means[0])
    elif 0 < len(offers) <= 3 and run.spent < MAX_WORK // 50 and not is_exact(second):
        with suppress(Undecided):
            yield _on_samples(first, [routes[0]() for _, routes in offers], whole)


def _on_samples(
    first: float, samples: list[Sample], whole: Callable[[Sequence[float]], float]
) -> Opinion:
    means = [sample.mean for sample in samples]
    estimate = whole(means)

    def effect(size: Callable[[Sample], float]) -> float:
        return sum(
            max(
                abs(whole([*means[:i], mean, *means[i + 1 :]]) - estimate)
                for mean in (sample.mean - size(sample), sample.mean + size(sample))
            )
            for i, sample in enumerate(samples)
        )

    error, bias = effect(lambda s: s.standard_error), effect(lambda s: s.bias)
    allowed = effect(lambda s: STANDARD_ERRORS * s.standard_error + s.bias)
    if len(samples) > 1 and allowed > abs(estimate) / 2 + 0.05 or not allowed:
        raise Undecided("the simulation is too rough to tell anything")
    text = f"{estimate:.4f} ± {error:.4f}" + f", bias up to {bias:.4f}" * (bias >= 5e-5)
    method = " and ".join(dict.fromkeys(sample.method for sample in samples))
    agrees = abs(estimate - first) <= allowed + 1e-12 * abs(first)
    return Opinion(f"{method}; ± is one standard error", text, agrees)


def _on_formula(
    tree: Node, bindings: Bindings, value: Any, rounding: Rounding
) -> Iterator[Opinion]:
    """A formula is compared at one point where it is defined."""
    from ..reals.formulas import substitute

    symbols = sorted(value.free_symbols, key=str)
    if not {str(symbol) for symbol in symbols} <= tree.names - bindings.keys():
        raise NoRoute("a formula in a variable of its own")
    failure: Undecided = NoRoute("this formula")
    for top, bottom in ((3, 7), (5, 1), (23, 7)):
        point = {s: Rational(fmpq(top + i, bottom)) for i, s in enumerate(symbols)}
        named = {str(symbol): x for symbol, x in point.items()}
        try:
            opinion = _computed(tree, {**bindings, **named}, substitute(value, point), rounding)[0]
        except AnalyticError as error:
            failure = error if isinstance(error, Undecided) else failure
        else:
            yield replace(opinion, value=f"{opinion.value}{_where(named)}")
            return
    raise failure


def _where(point: Bindings) -> str:
    values = ((name, getattr(x, "_rational", None) or x) for name, x in point.items())
    return " at " * bool(point) + ", ".join(f"{name} = {brief(x)}" for name, x in values)


def _points(tree: Statement, bindings: Bindings) -> list[Bindings]:
    """A few values of the clauses' variables."""
    listed = [clause for clause in tree.clauses if not clause.continuous]
    seen = [point.bindings for point in islice(points(listed, bindings), _POINTS_SEEN)]
    if not tree.clauses:
        return [{}]
    chosen = {}
    for share, index in ((1, 0), (4, len(seen) // 2), (6, -1)):
        point = {clause.variable: seen[index][clause.variable] for clause in listed}
        for clause in tree.clauses:
            if clause.continuous:
                a, b = (real(value_of(end, {**bindings, **point})) for end in clause.items)
                point[clause.variable] = a + (b - a) * share / 7
        chosen[_where(point)] = point
    return list(chosen.values())


def _on_sides(tree: Statement, bindings: Bindings) -> Iterator[Opinion]:
    """Every disagreement, and otherwise one opinion for each side and method."""
    chosen = _points(tree, bindings)
    for side in tree.sides:
        if not side.names and (isinstance(side, Literal) or len(tree.sides) > 1):
            if any(other.names for other in tree.sides) or side is not tree.sides[0]:
                continue  # digits that were typed in need no second opinion
        own = chosen if any(clause.variable in side.names for clause in tree.clauses) else [{}]
        found: list[Opinion] = []
        for point in own:
            inner = {**bindings, **point}
            value = value_of(side, inner)
            for opinion in _gathered(_on_value(side, inner, value, _CLAIM_ROUNDING, not found)):
                label = f"{brief(side.text)[1:-1]} is " * (len(tree.sides) > 1)
                text = None if opinion.agrees is None else f"{label}{opinion.value}{_where(point)}"
                found.append(replace(opinion, value=text))
        methods = {o.method: o for o in reversed(found) if o.agrees is not False}
        yield from (o for o in found if o.agrees is False or methods[o.method] is o)


def _on_truth(tree: Statement, bindings: Bindings, truth: bool) -> Iterator[Opinion]:
    """A disagreement, if the second values plainly make the statement true or false."""
    for point in _points(tree, bindings):
        inner, digits = {**bindings, **point}, 30 + _GUARD_DIGITS
        run, shaken = Run(digits), Run(digits, shaken=True)
        sides = [
            [SecondEvaluation(each, inner, hinted=True).value(side) for each in (run, shaken)]
            for side in tree.sides
        ]
        holds = _holds(tree, run, sides)
        if holds is (not truth) and not run.doubt and (truth or not tree.clauses):
            yield Opinion("the second values", f"{str(holds).lower()}{_where(point)}", False)
            return


def _holds(tree: Statement, run: Run, sides: list[list[Any]]) -> bool | None:
    def sign(left: list[Any], right: list[Any]) -> int | None:
        if not run.rounded:
            return int(left[0] != right[0]) * (-1 if left[0] < right[0] else 1)
        gap = run.real(left[0]) - run.real(right[0])
        margin = error_of(run, *left) + error_of(run, *right) + abs(left[0] * 1) * run.noise()
        return int(run.mp.sign(gap)) if abs(gap) > margin else None

    if tree.printed is not None:
        # Rounded or truncated, the digits are within one unit of the value.
        ends = [plain(tree.printed.value + side * tree.printed.unit, run) for side in (-1, 1)]
        outside = sign(sides[0], [ends[0]] * 2) == -1 or sign(sides[0], [ends[1]] * 2) == 1
        return False if outside else None
    signs = [sign(*pair) for pair in pairwise(sides)]
    facts = [s in _SIGNS[r] for s, r in zip(signs, tree.relations, strict=True) if s is not None]
    return all(facts) if facts and (len(facts) == len(signs) or not all(facts)) else None
