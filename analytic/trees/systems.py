"""A game's equations, for display."""

from collections.abc import Iterator
from dataclasses import dataclass

import sympy
from sympy import Expr

from ..notation.latex import to_latex
from ..notation.text import to_text


@dataclass(frozen=True, repr=False)
class System:
    """Equations that each give an unknown by a formula. Iterating yields sympy's `Eq`s."""

    sides: tuple[tuple[Expr, Expr], ...]

    def __iter__(self) -> Iterator[sympy.Eq]:
        return (sympy.Eq(left, right, evaluate=False) for left, right in self.sides)

    def __repr__(self) -> str:
        return ", ".join(f"{to_text(left)} = {to_text(right)}" for left, right in self.sides)

    def latex(self) -> str:
        """The equations in LaTeX, one under the other."""
        rows = r" \\ ".join(f"{to_latex(left)} &= {to_latex(right)}" for left, right in self.sides)
        return rf"\begin{{aligned}} {rows} \end{{aligned}}"

    def _repr_latex_(self) -> str:
        return f"${self.latex()}$"
