"""A chance as a function of the law's free symbols, for use inside formulas."""

from flint import arb
from sympy import Expr

from ..notation.template import Template
from ..reals.atoms import Rule
from ..reals.formulas import formula
from ..reals.jets import Jet, is_finite, nan_like
from ..reals.number import Real
from ..reals.programs import Program
from .outcomes import Process

_LETTERS = {"p": "p", "q": "q", "moving_first": "e_1", "moving_second": "e_2"}


class Chance(Rule):
    """The named chance of a process. Its arguments are the free symbols, in order of name."""

    effort = 2**11

    def __init__(self, process: Process, name: str) -> None:
        self._process, self._name = process, name
        self._symbols = sorted(process.law.free_symbols, key=str)
        self._parameters = [
            Program(formula(value), *self._symbols) for value in process.law._parameters
        ]
        self.definition = (process._definition, name)

    def applied(self) -> Expr:
        """The formula for the chance."""
        return self(*self._symbols)

    def at(self, *arguments: Real) -> Real:
        values = dict(zip(self._symbols, arguments, strict=True))
        return self._process.at(values)._chance(self._name)

    def over(self, *jets: Jet) -> Jet:
        bases = [jet if isinstance(jet, arb) else jet[0] for jet in jets]
        balls = [parameter(*bases) for parameter in self._parameters]
        if all(map(is_finite, balls)) and self._process.law._admits(balls, self._process.blocking):
            result = self._process._over(self._name, balls, jets)
            if is_finite(result):
                return result
        return nan_like(*jets)

    def displayed(self, *arguments: Expr) -> Expr:
        names = dict(zip(self._symbols, arguments, strict=True))
        parameters = [parameter.expression.xreplace(names) for parameter in self._parameters]
        process = self._process._call(self._process.law._call(parameters))
        if not self._name:
            return process
        letter = _LETTERS.get(self._name, rf"\operatorname{{{{{self._name}}}}}")
        return Template(f"{{0}}.{self._name}", letter + r"\left[{0}\right]", process)
