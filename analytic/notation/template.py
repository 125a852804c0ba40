"""A node that stands in a formula only to be printed."""

from typing import Any

import sympy
from sympy.core.symbol import Str


class Template(sympy.Expr):  # type: ignore[misc]
    """Two `str.format` patterns, for text and for LaTeX, and the arguments that fill them.

    It binds like a function call.

    >>> from analytic.notation.latex import to_latex
    >>> r, theta = sympy.symbols("r theta")
    >>> print(to_latex(2 * Template("cost_win({0}, {1})", "P_{{{0}}}({1})", r - 1, theta)))
    2P_{r - 1}(\\theta)
    """

    is_commutative = True

    def __new__(cls, text: Any, latex: Any, *args: Any) -> Any:
        patterns = (Str(item) if isinstance(item, str) else item for item in (text, latex))
        return super().__new__(cls, *patterns, *map(_node, args))


def _node(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return sympy.Tuple(*map(_node, value))
    return Str(value) if isinstance(value, str) else sympy.sympify(value, strict=True)
