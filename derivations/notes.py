"""How a note prints its Markdown. Mathematics is fenced, so that GitHub leaves it as it is."""

import inspect
from fractions import Fraction

import sympy

from analytic import derive

DIGITS = 12


def latex(thing):
    """LaTeX for a formula, a fraction or an object of the package. A string is left as it is."""
    if isinstance(thing, str):
        return thing
    if hasattr(thing, "latex"):
        return thing.latex()
    if isinstance(thing, Fraction):
        thing = sympy.Rational(thing)
    return sympy.latex(thing, ln_notation=True).replace(r"\operatorname", r"\mathrm")


def math(*parts):
    """Mathematics within a line."""
    return f"$`{' '.join(map(latex, parts))}`$"


def value(name, number):
    """A number within a line: its closed form, if it has one, and its digits."""
    if number.exact is not None and number.exact.is_Rational:
        return math(name, "=", number)
    form = [] if number.exact is None else ["=", number]
    return math(name, *form, r"\approx", number.latex(DIGITS))


def say(text):
    """A paragraph or a heading."""
    print(*text.split(), end="\n\n")


def show(*parts):
    """Mathematics on a line of its own."""
    print(f"```math\n{' '.join(map(latex, parts))}\n```\n")


def grid(headings, rows):
    """A table."""
    for row in (headings, ["---"] * len(headings), *rows):
        print("|", " | ".join(map(str, row)), "|")
    print()


def opening(title, summary, glossary):
    """The title, the result in a sentence or two, and the words that the note uses."""
    say(f"# {title}")
    say(summary)
    say("## Glossary")
    for term, meaning in glossary.items():
        print(f"- **{term}**: {' '.join(meaning.split())}")
    print()


def code(*functions):
    """Definitions, just as the script runs them."""
    print("```python\n" + "\n\n".join(map(inspect.getsource, functions)) + "```\n")


def steps(expression):
    """The checked steps from a definition to its result."""
    say(f"These are the steps of `analytic derive '{expression}'`.")
    print(derive(expression, digits=DIGITS).render("markdown"), end="")
