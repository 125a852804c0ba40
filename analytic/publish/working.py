"""A derivation written out: as text, Markdown, LaTeX or JSON."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING

from ..arguments import word
from ..notation.digits import latex_number
from ..notation.escaping import latex_text, markdown_text
from ..reals.number import Real
from ..reals.rounding import Rounding
from .document import standalone as document
from .layout import Layout
from .lines import LINE_WIDTH, math_lines, text_lines

if TYPE_CHECKING:
    from ..reals.steps import Step

DERIVATION_FORMATS = ("text", "markdown", "latex", "json")

_CHECKS = {
    "definition": "definition",
    "theorem": "by the theorem named",
    "algebra": "checked by algebra",
    "enclosure": "proved by enclosures",
    "samples": "checked numerically, not proved",
}
_RELATIONS = {"<=": ("<=", r"\le"), ">=": (">=", r"\ge"), "~": ("≈", r"\approx")}


@dataclass(frozen=True, slots=True)
class WrittenStep:
    """A statement as `text` and as `latex`, with its `reason` and the `check` that it passed."""

    reason: str
    text: str
    latex: str
    check: str


def written(step: Step, rounding: Rounding) -> WrittenStep:
    """A solver's step, in print."""
    from ..notation.latex import to_latex
    from ..notation.text import to_text

    if isinstance(step.right, Real):
        digits = step.right._round(rounding)
        right = digits, latex_number(digits)
    else:
        right = to_text(step.right), to_latex(step.right)
    sign = _RELATIONS.get(step.relation, (step.relation, step.relation))
    text = f"{to_text(step.left)} {sign[0]} {right[0]}"
    return WrittenStep(step.reason, text, f"{to_latex(step.left)} {sign[1]} {right[1]}", step.check)


@dataclass(frozen=True, slots=True, repr=False)
class Derivation:
    """What `derive` returns: a `title`, and `steps` with `reason`, `text`, `latex` and `check`."""

    title: str
    steps: tuple[WrittenStep, ...]

    def render(self, format: str = "text", *, standalone: bool = False) -> str:
        """The derivation as "text", "markdown", "latex" or "json"."""
        chosen = word(format, "derive: the format", *DERIVATION_FORMATS)
        chunks: Iterator[str] = getattr(self, f"_{chosen}")()
        whole = standalone and chosen == "latex"
        return "".join(document(chunks, Layout("latex")) if whole else chunks)

    def _remarks(self) -> Iterator[tuple[int, str, WrittenStep]]:
        for number, step in enumerate(self.steps, 1):
            reason = step.reason.rstrip(".")
            yield number, f"{reason} [{_CHECKS[step.check]}]", step

    def _text(self) -> Iterator[str]:
        yield f"{self.title}\n"
        for number, remark, step in self._remarks():
            yield f"{number:>3}. {remark}\n       {step.text}\n"

    def _markdown(self) -> Iterator[str]:
        for number, remark, step in self._remarks():
            indent = " " * len(f"{number}. ")
            yield f"{number}. {markdown_text(remark)}\n\n{indent}$${step.latex}$$\n\n"

    def _latex(self) -> Iterator[str]:
        yield "\\begin{enumerate}\n"
        for _, remark, step in self._remarks():
            yield f"\\item {{}}{' '.join(text_lines(remark, LINE_WIDTH))}\n"
            lines = math_lines(step.latex, LINE_WIDTH)
            body = " \\\\\n".join(f"{{}}{line}" if i else line for i, line in enumerate(lines))
            kind = "gather*" if len(lines) > 1 else "equation*"
            yield f"\\begin{{{kind}}}\n{body}\n\\end{{{kind}}}\n"
        yield "\\end{enumerate}\n"

    def _json(self) -> Iterator[str]:
        return (json.dumps(asdict(step)) + "\n" for step in self.steps)

    def __str__(self) -> str:
        return self.render().rstrip("\n")

    __repr__ = __str__

    def _repr_markdown_(self) -> str:
        return self.render("markdown")

    def _repr_latex_(self) -> str:
        rows = (
            rf"& \text{{{latex_text(remark)}}} \\ & \qquad {step.latex}"
            for _, remark, step in self._remarks()
        )
        return "$$\\begin{aligned}" + r" \\ ".join(rows) + "\\end{aligned}$$"
