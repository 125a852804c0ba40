"""How wide LaTeX will be, and how to break it into lines that fit.

Widths are in points, for Computer Modern at 10 pt, and err on the wide side.
"""

import re
from collections.abc import Iterable, Iterator

from ..notation.escaping import latex_text

#: What a table or formula may take before it is split.
PAGE_WIDTH = 450.0
#: The length of the lines that it is split into: that of LaTeX's article class.
LINE_WIDTH = 340.0

_TOKEN = re.compile(r"\\(?:begin|end)\{[a-z*]+\}|\\[A-Za-z]+|\\.|\d{1,5}|.", re.DOTALL)
_TOKENS_BY_WIDTH = {
    0.0: r"\mathit \mathrm \ensuremath \displaystyle \! &",
    1.7: r"\, \operatorname",
    3.4: ". ' ! i l",
    4.0: r"\left \right \bigl \bigr",
    4.6: "( ) [ ] , ; j r t",
    8.8: r"m w @ \% \# \&",
    11.0: "M W",
    13.4: r"+ - = < > \le \ge \ne \approx \times \cdot \to \pm",
    16.0: r"\sum \prod \int \sqrt \ln \quad \dots \ldots \cdots",
    21.0: r"\sin \cos \tan \lim \min \max \exp \log \qquad",
    31.0: r"\bmod \sinh \cosh \tanh \coth \arcsin \arccos \arctan",
}
_WIDTHS = {token: size for size, tokens in _TOKENS_BY_WIDTH.items() for token in tokens.split()}
_BREAK_BEFORE = ("+", "-", "=", "<", ">", r"\le", r"\ge", r"\approx")


def _atoms(latex: str) -> list[str]:
    """The tokens at the top level, with each group in braces, or environment, as one."""
    atoms: list[str] = []
    depth = start = 0
    for match in _TOKEN.finditer(latex):
        token = match.group()
        if depth == 0:
            start = match.start()
        depth += token == "{" or token.startswith("\\begin{")
        depth -= token == "}" or token.startswith("\\end{")
        if depth == 0:
            atoms.append(latex[start : match.end()])
    return atoms


def width(latex: str, space: float = 0.0) -> float:
    """The width of a formula or, given the width of a space, of text."""
    total, scale = 0.0, 1.0
    atoms = iter(_atoms(latex))
    for atom in atoms:
        if atom in ("^", "_"):
            scale = 0.82
            continue
        if atom.isdigit():
            size = 5.0 * len(atom)
        elif atom in (r"\frac", r"\binom"):
            margin = 3 if atom == r"\frac" else 15
            size = margin + max(width(next(atoms, "")), width(next(atoms, "")))
        elif atom in (r"\text", r"\textit"):
            size = width(next(atoms, ""), space=3.6)
        elif atom.startswith("{"):
            size = width(atom[1:-1], space)
        elif atom.startswith("\\begin{"):
            rows = atom[atom.index("}") + 1 : atom.rindex("\\end{")].split("\\\\")
            size = 20 + max(map(width, rows))
        elif atom.isspace():
            size = space
        else:
            size = _WIDTHS.get(atom, 9.0 if atom.isupper() else 7.8 if len(atom) > 1 else 5.8)
        total += scale * size
        scale = 1.0
    return total


def text_width(text: str) -> float:
    """The width of a user's text."""
    return width(latex_text(text), space=3.4)


def _filled(pieces: Iterable[tuple[str, float]], room: float) -> list[str]:
    lines: list[list[str]] = [[]]
    used = 0.0
    for piece, size in pieces:
        if lines[-1] and used + size > room:
            lines.append([])
            used = 0.0
        lines[-1].append(piece)
        used += size
    return ["".join(line).strip() for line in lines]


def text_lines(text: str, room: float) -> list[str]:
    """A user's text in LaTeX, broken between words, or inside a word that is too long."""
    words = re.findall(r"\S+\s*", text)
    pieces = (piece for word in words for piece in ([word] if text_width(word) <= room else word))
    return [latex_text(line) for line in _filled(((p, text_width(p)) for p in pieces), room)]


def _loosened(latex: str, room: float) -> Iterator[str]:
    """The atoms of a formula, with what is too wide and can't be broken in a form that can."""
    atoms = _atoms(latex)[::-1]
    while atoms:
        atom = atoms.pop()
        wide = [width(group) > room - 30 for group in atoms[:-3:-1]]
        if atom == r"\frac" and any(wide):
            for opening in ("(", "/("):
                yield from (opening, *_loosened(atoms.pop()[1:-1], room), ")")
        elif atom == r"\sqrt" and wide[0]:
            yield from ("(", *_loosened(atoms.pop()[1:-1], room), ")^{1/2}")
        elif atom == "^" and wide[0]:
            yield from (r"\mathbin{\hat{}}(", *_loosened(atoms.pop()[1:-1], room), ")")
        elif atom == r"\text" and wide[0] and "\\" not in atoms[-1]:
            for part in re.findall(r"\S{1,20}\s*|\s+", atoms.pop()[1:-1]):
                yield from (r"\text", f"{{{part}}}")
        else:
            yield {r"\left": r"\bigl", r"\right": r"\bigr"}.get(atom, atom)


def _unbreakable(atoms: Iterable[str]) -> Iterator[str]:
    """Atoms joined to their arguments, scripts and closing punctuation."""
    piece = last = ""
    for atom in atoms:
        follows = atom[0] in "{^_')]!,. " or atom in (r"\,", r"\!")
        in_root = piece.startswith("\\sqrt") and "{" not in piece
        if piece and not (follows or in_root or last in ("^", "_", r"\bigl", r"\bigr")):
            yield piece
            piece = ""
        piece, last = piece + atom, atom
    yield piece


def math_lines(latex: str, room: float) -> list[str]:
    """A formula or number in lines, broken before a sign or after a comma where possible."""
    if width(latex) <= room:
        return [latex]
    if system := re.fullmatch(r"\\begin\{aligned\}(.*)\\end\{aligned\}", latex, re.DOTALL):
        rows = "".join("\0" if a == "\\\\" else a for a in _atoms(system[1]) if a != "&")
        return [line for row in rows.split("\0") for line in math_lines(row.strip(), room)]
    terms: list[list[str]] = [[]]
    for piece in _unbreakable(_loosened(latex, room)):
        after_comma = terms[-1] and terms[-1][-1].endswith(", ")
        if after_comma or piece.strip() in _BREAK_BEFORE:
            terms.append([])
        terms[-1].append(piece)
    pieces = (
        piece
        for term in terms
        for piece in (["".join(term)] if width("".join(term)) <= room else term)
    )
    first, *rest = _filled(((piece, width(piece)) for piece in pieces), room)
    return [first, *("{}" + line if line[0] in "+-" else line for line in rest)]
