"""The language, from Python."""

from typing import Any

from ..arguments import as_rational, brief
from ..errors import InvalidInput
from ..reals.number import Rational
from .lines import Definitions, Scope
from .statements import result_of
from .vocabulary import built_in


def evaluate(text: str, /, *, let: Definitions = (), **values: object) -> Any:
    """The value of an expression of the language, or the truth of a statement.

    The text is parsed, never run as Python. `let` gives definitions, and the other keywords
    give values to variables (`lambda_` stands for lambda).

    >>> evaluate("F(1) + n", let="F(x) = x*e1(x)", n=2).digits(10)
    '2.219383934'
    >>> evaluate("cost_beta ~ 0.2815")
    True
    """
    bindings = {}
    for name, value in values.items():
        if built_in(name := name.removesuffix("_")) is not None:
            raise InvalidInput(f"evaluate: {name} is built in, so it can't be {brief(value)}")
        fraction = None if type(value) is int else as_rational(value)
        bindings[name] = value if fraction is None else Rational(fraction)
    try:
        return result_of(Scope(let).read(text, bindings), bindings)
    except RecursionError:
        raise InvalidInput("the expression nests too deeply") from None
