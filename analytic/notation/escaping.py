"""Users' text, made safe to set in LaTeX or Markdown."""

import re
import unicodedata

# Each of these gives the right glyph in pdflatex's default font encoding as well as in T1.
_SPECIALS = {character: "\\" + character for character in "_%&#${}"} | {
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': "{''}",
    "`": r"\textasciigrave{}",
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
    "–": "--",
    "—": "---",
    "‘": "{`}",
    "’": "{'}",
    "“": "{``}",
    "”": "{''}",
    "…": r"\dots{}",
}
_LETTERS = "ßss æae ÆAE œoe ŒOE øo ØO łl ŁL ıi §S ¶P £pounds ©copyright †dag €texteuro °textdegree"
_SPECIALS |= {entry[0]: rf"\{entry[1:]}{{}}" for entry in _LETTERS.split()}

_SIGNS = (
    "αalpha βbeta γgamma δdelta εvarepsilon ϵepsilon ζzeta ηeta θtheta ϑvartheta ιiota κkappa "
    "λlambda μmu νnu ξxi πpi ρrho σsigma ςvarsigma τtau υupsilon φvarphi ϕphi χchi ψpsi ωomega "
    "ΓGamma ΔDelta ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΥUpsilon ΦPhi ΨPsi ΩOmega ℓell "
    "≈approx ≤le ≥ge ≠ne ≡equiv ∼sim ±pm ∓mp ×times ÷div ·cdot ⋅cdot ∘circ √surd ∞infty ∂partial "
    "∑sum ∏prod ∫int ∈in ∉notin ⊂subset ⊆subseteq ∪cup ∩cap ∅emptyset ∀forall ∃exists ¬neg "
    "→to ←leftarrow ↦mapsto ⇒Rightarrow ⇔Leftrightarrow ⊕oplus •bullet ✓checkmark "
    "⌊lfloor ⌋rfloor ⌈lceil ⌉rceil ⟨langle ⟩rangle"
)
_MATH = {entry[0]: "\\" + entry[1:] for entry in _SIGNS.split()}
_MATH |= {"−": "-", "⁄": "/", "ο": "o", "′": "{}'"}
_MATH |= {sign: rf"\mathbb{{{letter}}}" for sign, letter in zip("ℕℤℚℝℂ", "NZQRC", strict=True)}
_SPECIALS |= {character: rf"\ensuremath{{{math}}}" for character, math in _MATH.items()}
_SPECIALS |= dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧ", "ABEZHIKMNOPTX", strict=True))

_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327",
        "`'^~=u.\"rHvdc",
        strict=True,
    )
)
_SCRIPTS = {"<super>": r"\textsuperscript", "<sub>": r"\textsubscript"}


def latex_text(text: str) -> str:
    """Text for LaTeX's text mode. A character that pdflatex lacks is shown as its code point.

    >>> print(latex_text("50% of p_1 for λ"))
    50\\% of p\\_1 for \\ensuremath{\\lambda}
    """
    characters = unicodedata.normalize("NFC", re.sub(r"\s+", " ", text))
    return "".join(
        # Two hyphens would be set as a dash.
        "-{}" if characters.startswith("--", place) else _latex_character(character)
        for place, character in enumerate(characters)
    )


def _latex_character(character: str) -> str:
    if character in _SPECIALS:
        return _SPECIALS[character]
    if " " <= character <= "~":
        return character
    codes = unicodedata.decomposition(character).split()
    tag = codes.pop(0) if codes and codes[0].startswith("<") else ""
    parts = [chr(int(code, 16)) for code in codes]
    if len(parts) == 2 and parts[0].isascii() and parts[0].isalpha() and parts[1] in _ACCENTS:
        return f"\\{_ACCENTS[parts[1]]}{{{parts[0]}}}"
    if tag:
        plain = "".join(map(_latex_character, parts))
        script = _SCRIPTS.get(tag)
        # ½ is spaced off, so that 1½ doesn't read as 11/2.
        return f"{script}{{{plain}}}" if script else (r"\," if tag == "<fraction>" else "") + plain
    return f"{{[}}U+{ord(character):04X}{{]}}"


def markdown_text(text: str) -> str:
    """Text for one line or table cell of Markdown.

    >>> print(markdown_text("a|b <i> *c*"))
    a\\|b \\<i\\> \\*c\\*
    """
    return re.sub(r"[\\`*_\[\]<>|$&~#]", r"\\\g<0>", re.sub(r"\s+", " ", text))
