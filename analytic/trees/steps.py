"""Derivations for single games: f, then g, the system, and its solution."""

from collections.abc import Callable
from functools import partial
from math import factorial

import sympy
from flint import arb
from sympy import Expr, Function, S

from ..notation.template import Template
from ..reals.algebraic import Algebraic
from ..reals.effort import bounded
from ..reals.formulas import formula
from ..reals.number import Number, Real
from ..reals.precision import working
from ..reals.steps import Step, cite, deduce, define, evaluated
from .branching import Branching
from .chances import FixedPoint
from .classical import Poisson
from .closed_forms import solved
from .expansions import Y, limit
from .families.steps import STEPS as FAMILY_STEPS
from .games import EscapeGame, TreeGame
from .horizons import Horizon
from .laws import Law, Value, checked_law, fresh_symbol
from .location import Location, has_negative_schwarzian
from .maps import Round, Turn
from .random_graphs import core, core_fraction, matched, matching_ratio
from .sweep import narrowed

_LONGEST_SUM = 8
_SHOWN_GENERATIONS = 4

#: Why the least fixed point is the one found, for each way in which the solver can find it.
_REASONS = {
    "constant": "No node has enough children to matter, so the first move decides.",
    "leafless": "The mover always has a move, so play never ends.",
    "falling": "The chances a₀, a₁, … fall, so x·g(x) rises; it is pq at both p and q.",
    "schwarzian": "The map has a negative Schwarzian derivative, so its slope at α decides.",
    "window": "Balls exclude fixed points outside a window where h‴ ≠ 0, so the slope decides.",
    "sweep": "Ball arithmetic sweeps from 0 and isolates the first fixed point.",
    "critical": "The slope is exactly −1, and the multiple fixed point is the only one.",
    "fold": "The graph touches the diagonal exactly, and balls exclude earlier fixed points.",
    "threshold": "The parameter is a threshold, and its proof gives the fixed points.",
    "subcritical": "The mean is at most 1 and f is convex, so f(x) > x below 1.",
}
_CHANCES = {
    "second": "The second player wins with the chance that is the least solution.",
    "first": "The first player wins unless the second avoids losing.",
    "draw": "What is left is a draw.",
}


def _chance(words: str) -> Expr:
    return Template(f"P({words})", rf"\Pr(\text{{{{{words}}}}})")


def _variable(law: Law) -> Expr:
    return fresh_symbol("xzs", law.free_symbols)


def _name(turn: Turn) -> Function:
    return Function("m" if turn.misere else "g")


def _generating(law: Law) -> Step:
    return define("The offspring's generating function.", Function("f")(_variable(law)), law.pgf)


def _turn(turn: Turn) -> list[Step]:
    """The definition of g or m, and what it comes to for this law."""
    x, k, f = _variable(turn.law), turn.k, turn.law.generating(Y)
    left = _name(turn)(x)
    text, latex = "f(1 - {0})", "f(1 - {0})"
    if k > 1:
        text = "sum({0}^j*f⁽ʲ⁾(1 - {0})/j!, j, 0, {1})"
        latex = r"\sum_{{j=0}}^{{{1}}} \frac{{{0}^j}}{{j!}} f^{{(j)}}(1 - {0})"
    if turn.misere:
        text += " - sum(aⱼ*{0}^j, j, 0, {1})" if k > 1 else " - f(0)"
        latex += r" - \sum_{{j=0}}^{{{1}}} a_j {0}^j" if k > 1 else " - f(0)"
    winners = "no child is" if k == 1 else f"fewer than {k} children are"
    reason = f"The mover loses if {winners} good for her, each being so with chance {x}"
    reason += ", and some child is not." if turn.misere else "."
    steps = [define(reason, left, Template(text, latex, x, k - 1))]
    if k > _LONGEST_SUM:
        return steps
    meaning = S.Zero
    for j in range(k):
        leaves = formula(limit(f.diff(Y, j), Y, 0)) if turn.misere else 0
        meaning += x**j * (f.diff(Y, j).xreplace({Y: 1 - x}) - leaves) / factorial(j)
    sample = dict.fromkeys(turn.law.free_symbols, sympy.Rational(2, 7))
    samples = [{**sample, x: sympy.Rational(1, n)} for n in (2, 3, 5)]
    right = turn.formula().xreplace({Y: x})
    return [*steps, deduce("For this law.", left, right, meaning={left: meaning}, samples=samples)]


def _value(reason: str, left: Expr, number: Value) -> list[Step]:
    """A number's closed form, if it has one, and its digits."""
    if not isinstance(number, Real):
        return []
    if (form := number.exact) is None or form.has(sympy.CRootOf):
        return [evaluated(reason, left, number)]
    steps = [cite(reason, left, "=", form)]
    return steps if form.is_Rational else [*steps, evaluated("Its digits.", left, number)]


def _solution(unknown: Expr, point: Real) -> list[Step]:
    """How the solver's algebra reaches a fixed point, and its value."""
    number = bounded(lambda: solved(point)) if isinstance(point, FixedPoint) else None
    if number is None or (form := number.exact) is None:
        return _value("The least solution.", unknown, point)
    assert isinstance(point, FixedPoint)
    if isinstance(number, Algebraic):
        terms = enumerate(number.polynomial.coeffs())
        left = sympy.Add(*(int(c) * unknown**j for j, c in terms))
        reason = "Elimination leaves this factor, the only one that vanishes in the enclosure."
    else:
        left, reason = point.map.formula().xreplace({Y: unknown}) - unknown, "The equation."
    method = "Lambert's W solves it." if form.has(sympy.LambertW) else "The root in the enclosure."
    return [deduce(reason, left, 0, meaning={unknown: form}), *_value(method, unknown, point)]


def _slope(game: TreeGame) -> list[Step]:
    """α, and the slope there."""
    turn, (alpha, is_alpha, _) = game._turn, game._least
    if not is_alpha:
        with working(64):
            alpha = FixedPoint(Location(turn, *narrowed(turn, arb(0), arb(1)), "sweep"))
    name, letter = _name(turn).__name__, sympy.Symbol("alpha")
    steps = [evaluated(f"{name} decreases, so it has one fixed point.", letter, alpha)]
    if turn.k <= _LONGEST_SUM:
        left = Template(f"{name}′({{0}})", f"{name}'({{0}})", letter)
        steps.append(evaluated("The slope there.", left, turn.at(alpha, 1)))
    return steps


def _tree_game(game: TreeGame, attribute: str | None) -> list[Step]:
    law, turn = game.law, game._turn
    p, q = game._unknowns()
    sides = (
        game.system.sides if turn.k <= _LONGEST_SUM else [(p, _name(turn)(q)), (q, _name(turn)(p))]
    )
    steps = [
        _generating(law),
        *_turn(turn),
        define("The second player wins; this is the least solution.", *sides[0]),
        define("The second player doesn't lose; this is the greatest.", *sides[1]),
    ]
    if attribute == "system":
        return steps
    chances = {"second": p, "first": 1 - q, "draw": q - p}
    wanted = [name for name in _CHANCES if attribute in (None, name)]
    if law.free_symbols:
        if law._is_falling() and not game.misere:
            steps.append(cite(_REASONS["falling"], p, "=", q))
        elif has_negative_schwarzian(turn):
            reason = "The Schwarzian is negative, so equality holds unless the slope at the fixed"
            steps.append(cite(f"{reason} point is below −1.", p, "<=", q))
        return steps + [define(_CHANCES[name], _chance(name), chances[name]) for name in wanted]
    point, is_alpha, why = game.p, *game._least[1:]
    if why in ("schwarzian", "window", "critical", "sweep"):
        steps += _slope(game)
    if why in _REASONS:
        steps.append(cite(_REASONS[why], p, "=" if game.draw == 0 else "<", q))
    steps += _solution(p, point)
    if not is_alpha:
        steps += _value("One turn from there.", q, game.q)
    for name in wanted:
        steps.append(define(_CHANCES[name], _chance(name), chances[name]))
        steps += _value("With those values.", _chance(name), getattr(game, name))
    return steps


def _horizon(horizon: Horizon, attribute: str | None) -> list[Step]:
    game, n = horizon.game, horizon.n
    g, (p, q) = _name(game._turn), game._unknowns()

    def indexed(letter: Expr, index: object) -> Expr:
        return Template(f"{{0}}[{index}]", f"{{0}}_{{{{{index}}}}}", letter)

    steps = [
        _generating(game.law),
        *_turn(game._turn),
        define("Nobody has won before play starts.", indexed(p, 0), 0),
        define("Nor has anybody lost.", indexed(q, 0), 1),
        define("One generation more.", indexed(p, "n + 1"), g(indexed(q, "n"))),
        define("Likewise.", indexed(q, "n + 1"), g(indexed(p, "n"))),
    ]
    for i in sorted({*range(1, min(n, _SHOWN_GENERATIONS) + 1), n} - {0}):
        for letter, value in ((p, game.within(i).p), (q, game.within(i).q)):
            left, reason = indexed(letter, i), "By the recursion."
            steps += _value(reason, left, value) or [define(reason, left, value)]
    if attribute in ("first", "draw"):
        left, last = _chance(attribute), indexed(q, n)
        right = 1 - last if attribute == "first" else last - indexed(p, n)
        steps.append(define(_CHANCES[attribute], left, right))
        steps += _value("With those values.", left, getattr(horizon, attribute))
    return steps


def _escape_game(game: EscapeGame, attribute: str | None) -> list[Step]:
    rising: Round = game._round()
    first, second = (Template(f"e{i}", f"e_{i}") for i in (1, 2))
    g, m = _name(rising.outer), _name(rising.inner)
    steps = [
        _generating(game.law),
        *_turn(rising.outer),
        *_turn(rising.inner),
        define("Moving first, Escaper needs one good child.", first, 1 - g(second)),
        define(
            "Moving second, she needs a child, and all to be good; the greatest solution counts.",
            second,
            m(1 - first),
        ),
    ]
    if game.law.free_symbols:
        return steps
    chance = game.moving_first
    reason = _REASONS.get(game._least.reason, "Enclosed from both sides.")
    steps += _value(reason.replace("the first fixed point", "the least 1 − e₁"), first, chance)
    if attribute == "moving_first":
        return steps
    return steps + _value("One turn from there.", second, game.moving_second)


def _extinction(law: Law) -> list[Step]:
    process = Branching(checked_law(law, "extinction"))
    eta = fresh_symbol(["eta", "xi"], law.free_symbols)
    reason = "A tree is finite when all its subtrees are; the least solution in [0, 1] counts."
    steps = [_generating(law), define(reason, eta, law.generating(eta))]
    if law.free_symbols:
        return steps
    point = process._chance("")
    if not isinstance(law.mean, float):
        steps += _value("The mean number of children.", Template("f′(1)", "f'(1)"), law.mean)
    if isinstance(point, FixedPoint):
        return [*steps, cite("The mean is above 1.", eta, "<", 1), *_solution(eta, point)]
    reasons = {**_REASONS, "leafless": "Every node has a child."}
    return steps + _value(reasons.get(process._least.reason, "Enclosed."), eta, point)


def _share(
    function: Callable[[Number], Value], rule: Callable[..., Value], lambda_: Number
) -> list[Step]:
    value, game = function(lambda_), TreeGame(Poisson(lambda_))
    p, q = game._unknowns()
    left = Template(function.__name__, rf"\text{{{{{function.__name__.replace('_', ' ')}}}}}")
    right = rule(formula(lambda_), p, q, q - p)
    reason = "Karp and Sipser's theorem on leaf removal in G(n, λ/n)."
    steps = [*_tree_game(game, "p"), cite(reason, left, "=", right)]
    return steps + _value("With those values.", left, value)


STEPS: dict[str | type, Callable[..., list[Step]]] = {
    **FAMILY_STEPS,  # type: ignore[dict-item]
    TreeGame: _tree_game,
    Horizon: _horizon,
    EscapeGame: _escape_game,
    "extinction": _extinction,
    "matching_ratio": partial(_share, matching_ratio, matched),
    "core_fraction": partial(_share, core_fraction, core),
}
