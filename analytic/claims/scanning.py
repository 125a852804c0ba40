"""Finding the numbers that a line of prose or LaTeX prints."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

_THIN = r"(?:\\[,;:!\x20]|\\thinspace\x20?|[~\u00a0\u2009\u202f])"
_DOTS = r"(?:[\s$]{0,3}(?:…|⋯|\.\.\.|\\[lc]?dots[cbo]?(?![A-Za-z])))"
_WHOLE = rf"[0-9]{{1,3}}(?:(?:{_THIN}|,|\{{,\}})[0-9]{{3}}(?![0-9])){{1,99}}(?!,?[0-9])|[0-9]++"
# A plain space continues the places only after a full group of three or five.
_SPACED = r"(?:(?:[0-9]{5}\x20)+[0-9]{1,5}|(?:[0-9]{3}\x20)+[0-9]{1,3})(?!\.?[0-9])"
_PLACES = rf"(?:{_SPACED}|[0-9]++)(?:\x20?{_THIN}{{1,2}}\x20?[0-9]++(?!\.[0-9]))*"
_POWER = (
    rf"[eE][-+−]?[0-9]+|{_THIN}?\s{{0,3}}(?:\\times|\\cdot|[×·⋅x*]){_THIN}?\s*10\s*"
    r"(?:\^\s*(?:\{\s*[-+−]?\s*[0-9]+\s*\}|[-−]?[0-9]+)|⁻?[⁰¹²³⁴-⁹]+)"
)
_NUMBER = re.compile(
    rf"""(?<![0-9A-Za-z.])(?:
        (?P<fraction>[0-9]++/[0-9]++(?![./^][0-9{{]))
      | (?P<version>[0-9]++(?:\.[0-9]++){{2,}})
      | (?:(?P<decimal>(?:{_WHOLE})?\.{_PLACES}
                      |[0-9]++\{{,\}}(?![0-9]{{3}}\{{,\}}){_PLACES}
                      |(?<![0-9],)[0-9]++,(?![0-9]++[.,][0-9]){_PLACES})
          |{_WHOLE})
        {_DOTS}?(?P<power>{_POWER})?{_DOTS}?(?:{_THIN}?[\s$]{{0,3}}\\?%)?
    )""",
    re.VERBOSE,
)

_GROUP = r"\{(?:[^{}]|\{[^{}]*\})*\}"
_UNITS = r"(?:pt|mm|cm|em|ex|bp|mu)\b|\\[a-z]*(?:width|height|skip|sep|indent)\b"
# What LaTeX doesn't print as a number: cross-references, layout, lengths and indices.
_UNPRINTED = re.compile(
    r"\\(?:[a-zA-Z]*ref|cite[a-z]*|label|tag|url|includegraphics|[cm]line|cmidrule|usepackage"
    r"|documentclass|input|include|color|textcolor|[a-z]+color|multicolumn|multirow|scalebox"
    r"|linespread|[hv]?phantom|footnotemark|bibitem)(?![A-Za-z])\*?"
    rf"(?:\([lr]*\))?(?:\[[^\]]*\])*(?:{_GROUP})?"
    rf"|\\begin\{{(?:tabular|array|longtable)\}}{_GROUP}|\\arraystretch\}}?{_GROUP}"
    rf"|(?<![0-9.])[0-9.]++(?:{_UNITS})|[0-9.]++in(?=[]}},])|\#[0-9]"
    r"|(?<!10)\^\s*(?:[0-9]|\{[^{}.]*\})|_\s*(?:[0-9]|\{[^{}.]*\})"
)
_FRACTION = re.compile(
    r"\\[dt]?frac\s*(?:\{\s*([0-9]+)\s*\}|([0-9]))\s*(?:\{\s*([0-9]+)\s*\}|([0-9]))"
)
_BARE_POWER = re.compile(
    r"((?:\\times|\\cdot|[×·⋅x*])[\s\\,;~]{0,5})?(?<![0-9.])10\^(?:\{([-+]?[0-9]+)\}|([0-9]))"
)
_EMPHASIS = re.compile(
    r"\\(?:num|math(?:bf|rm|it)|text(?:bf|it|rm)?|emph|underline|bm|boldsymbol|textcolor\{\w+\})"
    r"(?:\[[^\]]*\])?\{([^{}]*(?:\{[^{}]*\}[^{}]*)*)\}"
)
_RELATION = re.compile(
    r"(?:^|[=<>≈≤≥(\[{,:;&$|]|\\(?:approx|simeq|sim|doteq|[lg]eq?|to|q?quad|[(\[,;]))\s*$"
)


class Printed(NamedTuple):
    """A number found in a line, as text that may follow `~`; or a fraction, which is exact."""

    text: str
    kind: Literal["integer", "decimal", "fraction"]


def numbers_in(line: str, latex: bool) -> Iterator[Printed]:
    """The numbers in a line with no comment, from the left.

    >>> [n.text for n in numbers_in("$x_0 = -0.4348...$ by (2), or 3/7", latex=True)]
    ['-0.4348...', '2', '3/7']
    """
    line = _EMPHASIS.sub(r"\1", re.sub(r"(\\[A-Za-z]+)(?=\\)", r"\1 ", line))
    line = _FRACTION.sub(lambda m: f"{m[1] or m[2]}/{m[3] or m[4]} ", line)
    if latex:
        line = _UNPRINTED.sub("@", line)
    line = re.sub(r"(\\[A-Za-z]+)(?=[0-9.])", r"\1 ", line).replace("$-$", " -").replace("{-}", "-")
    line = _BARE_POWER.sub(lambda m: m[0] if m[1] else f"1e{m[2] or m[3]}", line)
    for match in _NUMBER.finditer(line):
        text, before = match[0].replace("$", ""), line[max(0, match.start() - 20) : match.start()]
        sign = "-" * _is_negative(before)
        if match["fraction"]:
            yield Printed(sign + text, "fraction")
        elif re.fullmatch("[0-9]+,[0-9]{1,3}", text) and _is_pair(
            before, line[match.end() : match.end() + 9]
        ):
            first, second = text.split(",")
            yield from (Printed(sign + first, "integer"), Printed(second, "integer"))
        elif not match["version"]:
            yield Printed(
                sign + text, "decimal" if match["decimal"] or match["power"] else "integer"
            )


def _is_negative(before: str) -> bool:
    """Whether the text ends with a sign, as opposed to a subtraction or a dash."""
    rest = before.rstrip()
    if not rest.endswith(("-", "−", "–")):
        return False
    if rest != before:  # "= - 0.5", but neither "x - 0.5" nor an item of a list
        return bool(rest[:-1].strip() and _RELATION.search(rest[:-1]))
    return rest[:-1].endswith(" ") or bool(_RELATION.search(rest[:-1]))


def _is_pair(before: str, after: str) -> bool:
    """Whether 0,1 stands in brackets or in a list, and so is two numbers."""
    return before.endswith(("(", "[", "\\{", ",")) or bool(re.match(r"[])]|\\}|,\S", after))
