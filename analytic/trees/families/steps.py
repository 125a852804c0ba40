"""Derivations for families: the critical condition, the elimination and the closed form."""

from __future__ import annotations

import sympy
from flint import fmpq, fmpz_poly
from sympy import Expr, Function, S, Symbol

from ...notation.template import Template
from ...reals.algebraic import MAX_SHOWN_DEGREE, Algebraic
from ...reals.effort import bounded
from ...reals.formulas import formula, rational
from ...reals.number import Number, Real, is_open
from ...reals.steps import Step, cite, deduce, define, evaluated
from ..games import Game
from ..laws import fresh_symbol
from .closed_forms import scaled, solved
from .contacts import Contact
from .course import Method, survey
from .exact import MAX_EXACT_BLOCKING
from .family import Family
from .free_blocking import critical_formula, critical_mean
from .katz import onset, slope_polynomial
from .queries import blocking_root, first_onset, numeric_family
from .slope_test import Katz, as_katz
from .threshold import Threshold

_SLOPE_TEST = "g has a negative Schwarzian derivative, so there are draws exactly when"
_CONSTANT: dict[Method, str] = {
    "falling": "The chances a₀, a₁, … fall, so x·g(x) rises and g has no 2-cycle.",
    "leafless": "The mover always has a move, so play never ends.",
    "slope": "The slope of g at its fixed point decides, and it never passes −1.",
    "elimination": "Between the roots of a discriminant, h's fixed points are counted exactly.",
    "sweep": "Ball arithmetic covers the range with stretches on which nothing changes.",
}


def _critical(game: Game, a: Number | None = None, b: Number | None = None) -> list[Step]:
    if isinstance(game, Game) and is_open(game.blocking) and a is None and b is None:
        family = Family(game, "critical")
        value = critical_formula(family)
        steps = _poisson(formula(game.blocking), family.t)
        return [*steps, define("The parameter with that mean.", _marked(family.t), value)]
    family = numeric_family(game, "critical")
    return _derivation(family, [first_onset(family, a, b)])


def _at_critical(game: Game, a: Number | None = None, b: Number | None = None) -> list[Step]:
    if isinstance(game, Game) and is_open(game.blocking):
        return _critical(game, a, b)
    family = numeric_family(game, "at_critical")
    found = first_onset(family, a, b)
    there, steps = found._game(), _derivation(family, [found])
    for name in there.attributes:
        if name not in ("p", "q") and isinstance(chance := getattr(there, name), Real):
            words = name.replace("_", " ")
            left = Template(f"P({words})", rf"\Pr(\text{{{{{words}}}}})")
            steps += _value("The chance at that parameter.", left, chance)
    return steps


def _thresholds(game: Game, a: Number | None = None, b: Number | None = None) -> list[Step]:
    family = numeric_family(game, "thresholds")
    span, method, draws, found = survey(family, a, b, first=False)
    if inside := list(filter(span.surrounds, found)):
        return _derivation(family, inside)
    word = family.outcome[:-1]
    chance = Template(f"P({word})", rf"\Pr(\text{{{{{word}}}}})")
    return [*_maps(family), cite(_CONSTANT[method], chance, ">" if draws or found else "=", 0)]


def _blocking_root(k: Number) -> list[Step]:
    root = blocking_root(k)
    steps = _poisson(formula(k), Symbol("lambda"))[:-2]
    return steps + (_value("That root.", Symbol("x0"), root) if isinstance(root, Real) else [])


def _derivation(family: Family, found: list[Threshold]) -> list[Step]:
    katz = as_katz(family) if found[0]._contact is None and found[0]._kind else None
    steps = _maps(family) + (_by_slope(family, katz, found[0]) if katz else [])
    for number, threshold in enumerate(found, start=1):
        name = _marked(family.t, "c" if len(found) == 1 else str(number))
        if threshold._contact is not None:
            steps += _by_contact(family, threshold)
        steps += _value(f"The threshold, where {threshold.note}.", name, threshold)
    return steps


def _marked(t: Expr, mark: str = "c") -> Expr:
    return Template(f"{{0}}_{mark}", f"{{{{{{0}}}}}}_{{{{{mark}}}}}", t)


def _value(reason: str, left: Expr, number: Real) -> list[Step]:
    """The closed form that the solver found, and the digits."""
    if number.exact is None:
        return [evaluated(reason, left, number)]
    form = Step(reason, left, "=", number.exact, "algebra")
    return [form] if number.exact.is_Rational else [form, evaluated("Its digits.", left, number)]


def _names(family: Family) -> tuple[Function, Function]:
    """The names of the inner and the outer map."""
    inner = Function("g" if family.play == "normal" else "m")
    return inner, Function("g") if family.play == "escape" else inner


def _maps(family: Family) -> list[Step]:
    x = family.x
    steps = [define("The generating function.", Function("f")(x), family.generating)]
    if family.game.blocking <= MAX_EXACT_BLOCKING:
        for name, expression in dict(zip(_names(family), family.maps, strict=True)).items():
            play = "normal" if name.__name__ == "g" else "misère"
            reason = (
                f"The mover's chance of losing in {play} play, if each child is lost with chance"
            )
            steps.append(define(f"{reason} {x}.", name(x), expression))
    return steps


def _prime(name: str, argument: Expr) -> Expr:
    return Template(f"{name}′({{0}})", f"{name}'({{0}})", argument)


def _by_slope(family: Family, katz: Katz, threshold: Threshold) -> list[Step]:
    k, c, t = family.game.blocking, rational(katz.c), family.t
    if c == 0 and k > MAX_EXACT_BLOCKING:
        return [*_poisson(S(k), t), evaluated("The root.", Symbol("x0"), onset(katz.c, k).root)]
    alpha = Symbol("alpha") if t.name != "alpha" else Symbol("beta")
    u, y = fresh_symbol("uv", [t]), fresh_symbol("yw", [t])
    z, critical = y if c == 0 else fresh_symbol("zw", [t]), onset(katz.c, k)
    steps = [cite(_SLOPE_TEST, _prime("g", alpha), "<", -1), define("The mean.", u, katz.mean)]
    polynomial = _polynomial(slope_polynomial(katz.c, k), z)
    if k <= MAX_EXACT_BLOCKING:
        shape = family.maps[0].xreplace({family.x: y / katz.mean})
        w = y / (1 + c * y)
        decay = sympy.exp(-y) if c == 0 else (1 + c * y) ** (-1 / c)
        weights = [
            sympy.prod(1 + i * c for i in range(j)) / sympy.factorial(j) for j in range(k + 1)
        ]
        g = decay * sum(weight * w**j for j, weight in enumerate(weights[:k]))
        samples = [{y: fmpq(1, n), t: threshold} for n in (3, 7)]
        G, top = Function("G")(y), k * weights[k]
        steps.append(
            deduce(
                f"With {y} = {u}{family.x}, g is free of {t}.",
                G,
                g,
                meaning={G: shape},
                samples=samples,
            )
        )
        steps.append(
            deduce(
                f"Eliminating {u} from g(α) = α and g′(α) = −1 makes this zero at {y} = {u}α.",
                G + y * _prime("G", y),
                -decay * (top * polynomial / sympy.LC(polynomial, z)).expand().xreplace({z: w}),
                meaning={G: g, _prime("G", y): g.diff(y)},
                samples=samples,
            )
        )
    if c != 0:
        steps.append(define("A change of variable.", z, y / (1 + c * y)))
    if k <= MAX_SHOWN_DEGREE:
        steps.append(define("By Descartes' rule this has one positive root.", polynomial, 0))
    steps += _value("That root.", z, critical.root)
    steps += _value(f"The critical mean is −1/G′({y}).", u, critical.mean)
    return steps + _value(f"The fixed point there is {y}/{u}.", alpha, critical.fixed_point)


def _polynomial(polynomial: fmpz_poly, z: Expr) -> Expr:
    content = polynomial.content()
    return sympy.Add(*(int(c // content) * z**j for j, c in enumerate(polynomial.coeffs())))


def _poisson(k: Expr, t: Expr) -> list[Step]:
    """Poisson blocking for any k, with the sum left as a sum."""
    if not is_open(k):
        letter = fresh_symbol("kn", [t])
        return [define("The blocking number.", letter, k), *_poisson(letter, t)]
    taken = [t, *k.free_symbols]
    y, j, u = (fresh_symbol(letters, taken) for letters in ("yw", "ji", "uv"))
    alpha, x0 = Symbol("alpha"), Symbol("x0")
    G, slope = Function("G")(y), _prime("G", y)

    def term(n: Expr) -> Expr:
        return y**n * sympy.exp(-y) / sympy.factorial(n)

    def head(point: Expr) -> Expr:
        return sympy.Sum(point**j / sympy.factorial(j), (j, 0, k - 1))

    rate = Template("d/d{1}({0})", r"\frac{{d}}{{d{1}}}\left({0}\right)", term(j), y)
    meaning = {G: sympy.exp(-y) * head(y), slope: -term(k - 1)}
    there = _prime("G", x0)
    return [
        define(f"For a Poisson law of mean {u}, g(x) = G({y}) at {y} = {u}x.", G, meaning[G]),
        deduce("One term's slope.", rate, term(j - 1) - term(j), meaning={rate: term(j).diff(y)}),
        cite("So the sum telescopes.", slope, "=", meaning[slope]),
        cite(_SLOPE_TEST, _prime("g", alpha), "<", -1),
        deduce(
            f"Eliminating {u} from g(α) = α and g′(α) = −1 makes this zero at {y} = {u}α.",
            G + y * slope,
            sympy.exp(-y) * (head(y) - y**k / sympy.factorial(k - 1)),
            meaning=meaning,
        ),
        define(
            "By Descartes' rule it has one positive root.",
            x0**k,
            sympy.factorial(k - 1) * head(x0),
        ),
        deduce(
            "The critical mean, from g′(α) = −1.",
            -1 / there,
            critical_mean(k, x0),
            meaning={there: meaning[slope].xreplace({y: x0})},
        ),
        deduce(
            "The second player then wins with chance α.",
            alpha,
            x0**k / (sympy.factorial(k - 1) * sympy.exp(x0)),
            meaning={alpha: x0 / critical_mean(k, x0)},
        ),
    ]


def _by_contact(family: Family, threshold: Threshold) -> list[Step]:
    solution = threshold._contact
    assert solution is not None and isinstance(solution.system, Contact)
    if family.game.blocking > MAX_EXACT_BLOCKING:
        return []
    unknowns, equations = solution.system.equations()
    reasons = {
        1: ["The escapes change where the slope of m∘g at 0 passes 1."],
        2: ["The map has one fixed point.", "The draws change where its slope passes −1."],
        3: ["One move from p.", "One move back.", "The two moves touch the diagonal: a fold."],
    }[len(unknowns)]
    steps = [define(why, eq.lhs, eq.rhs) for why, eq in zip(reasons, equations, strict=True)]
    number: Real | None = threshold._value
    if number is solution.point[-1]:
        number = bounded(lambda: solved(solution, len(unknowns) - 1))
    others = " and ".join(map(str, unknowns[:-1]))
    if isinstance(number, Algebraic) and number.exact is not None and others:
        left = _polynomial(number.polynomial, family.t)
        reason = f"Eliminating {others} by resultants leaves this factor."
        steps.append(deduce(reason, left, 0, meaning={family.t: number.exact}))
    elif len(unknowns) == 2 and (form := scaled(family)):
        reason = f"With {form.y} = {form.rate}·{family.x}, eliminating {family.t} leaves this."
        steps.append(define(reason, form.condition, 0))
    for unknown, value in zip(unknowns[:-1], solution.point, strict=False):
        steps += _value("Krawczyk's test proves the solution, and isolates it.", unknown, value)
    return steps


STEPS = {
    "critical": _critical,
    "at_critical": _at_critical,
    "thresholds": _thresholds,
    "blocking_root": _blocking_root,
}
