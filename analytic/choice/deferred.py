"""A quantity of a best-choice game inside a formula, where it is too long to write out."""

import math

from flint import arb
from sympy import Expr

from ..errors import AnalyticError
from ..notation.template import Template
from ..reals.atoms import Rule
from ..reals.formulas import formula
from ..reals.jets import Jet, nan_like
from ..reals.number import Number, Real, real
from ..reals.precision import magnitude
from .games import BestChoice, best_choice
from .weighted import Uniform, Weighted, weighted


def deferred(game: BestChoice, attribute: str, *r: Number) -> Expr:
    """The attribute as a function of n (unless it is infinite), θ (if there is one) and r."""
    rule = _Attribute(game, attribute)
    arguments = [game._n] * rule.finite + [game._model._theta] * rule.weighted + list(r)
    return rule(*map(formula, arguments))


class _Attribute(Rule):
    def __init__(self, game: BestChoice, attribute: str) -> None:
        model = game._model
        self.model, self.attribute, self.finite = model, attribute, game._n != math.inf
        self.weighted = isinstance(model, Weighted) and not isinstance(model, Uniform)
        self.name = model._function if isinstance(model, Weighted) else repr(model)
        self.definition = ("best_choice", self.name, attribute, self.finite)

    def at(self, *arguments: Real) -> Real:
        rest = list(arguments)
        n, model = rest.pop(0) if self.finite else math.inf, self.model
        if self.weighted and isinstance(model, Weighted):
            model = weighted(type(model), rest.pop(0))
        value = getattr(best_choice(n, model), self.attribute)
        return real(value(*rest) if rest else value, "best_choice: the number to reject")

    def over(self, *jets: Jet) -> Jet:
        if all(isinstance(x, arb) and x.is_exact() and abs(magnitude(x)) < 4000 for x in jets):
            try:
                return self.at(*(real(x.fmpq()) for x in jets)).ball()
            except AnalyticError:
                pass
        return nan_like(*jets)

    def displayed(self, *arguments: Expr) -> Expr:
        slots = [f"{{{i}}}" for i in range(len(arguments))]
        texts, latexes = [slots.pop(0)] * 2 if self.finite else ["inf", r"\infty"]
        if self.weighted:
            slot = slots.pop(0)
            texts += f", {self.name}({slot})"
            latexes += rf"; \text{{{{{self.name.replace('_', ' ')}}}}}({slot})"
        elif not isinstance(self.model, Uniform):
            texts += f", {self.name}"
            latexes += rf"; \text{{{{avoiding {self.name[-5:-2]}}}}}"
        if slots:
            return Template(
                f"best_choice({texts}).win_with({slots[0]})",
                f"P_{{{{{slots[0]}}}}}({latexes})",
                *arguments,
            )
        letter = "P^*" if self.attribute == "win" else "r^*"
        return Template(
            f"best_choice({texts}).{self.attribute}", f"{letter}({latexes})", *arguments
        )
