"""An expression in LaTeX just as it was written, for headings and titles."""

from ..notation.escaping import latex_text
from .syntax import Attribute, Call, Chain, Index, List, Literal, Name, Node, Statement, Unary
from .tokens import GREEK, is_symbol

_NAMES = {
    "phi": r"\varphi",
    "euler_gamma": r"\gamma",
    "cost_alpha": r"\alpha",
    "cost_beta": r"\beta",
    "inf": r"\infty",
}
_OPERATORS = {
    **{name: f"\\{name}" for name in "sin cos tan sinh cosh tanh min max zeta ln".split()},
    **{name: f"\\arc{name[1:]}" for name in ("asin", "acos", "atan")},
    "log": r"\ln",
    "gamma": r"\Gamma",
    "digamma": r"\psi",
    "e1": "E_1",
}
_PATTERNS = {
    ("sqrt", 1): r"\sqrt{{{0}}}",
    ("exp", 1): "e^{{{0}}}",
    ("abs", 1): r"\left|{0}\right|",
    ("floor", 1): r"\left\lfloor {0} \right\rfloor",
    ("ceil", 1): r"\left\lceil {0} \right\rceil",
    ("choose", 2): r"\binom{{{0}}}{{{1}}}",
    ("harmonic", 1): "H_{{{0}}}",
    ("lambert_w", 1): "W({0})",
    ("cost_win", 2): "P_{{{0}}}({1})",
}
# LaTeX has no commands for the Greek letters that look like Latin ones.
_LATIN = "omicron Alpha Beta Epsilon Zeta Eta Iota Kappa Mu Nu Omicron Rho Tau Chi"
_LETTERS = set(GREEK.values()) - set(_LATIN.split())


def typeset_name(name: str) -> str:
    """A name, for math mode."""
    if name in _NAMES:
        return _NAMES[name]
    letter = name.rstrip("0123456789")
    if not is_symbol(name) or not (len(letter) == 1 or letter in _LETTERS):
        return rf"\text{{{latex_text(name)}}}"
    index = name[len(letter) :]
    return "\\" * (letter in _LETTERS) + letter + (f"_{{{index}}}" if index else "")


def typeset(node: Node) -> str:
    """An expression, for math mode."""
    match node:
        case Name(name=name):
            return typeset_name(name)
        case Literal() if node.text.isascii() and node.text.replace(".", "").isdigit():
            return node.text
        case Literal(value=float()):
            return _NAMES["inf"]
        case Literal(value=int(value)) if not node.text.isascii():  # a superscript
            return str(value)
        case Unary(operator=operator, operand=operand):
            inner = _bare(operand) if operator == "√" else typeset(operand)
            pattern = {"-": "-{}", "!": "{}!", "√": r"\sqrt{{{}}}", "()": r"\left({}\right)"}
            return pattern[operator].format(inner)
        case Chain():
            return _chain(node)
        case Call():
            return _call(node)
        case Attribute(owner=owner, name=name):
            return rf"{typeset(owner)}.\text{{{latex_text(name)}}}"
        case Index(owner=owner, index=index):
            return f"{typeset(owner)}[{typeset(index)}]"
        case List(items=items):
            return f"[{', '.join(map(typeset, items))}]"
        case Statement(sides=(left, right), relations=(relation,), clauses=()):
            sign = {"==": "=", "!=": r"\ne", "<=": r"\le", ">=": r"\ge"}.get(relation, relation)
            return f"{typeset(left)} {sign} {typeset(right)}"
    return rf"\text{{{latex_text(node.text)}}}"


def _bare(node: Node) -> str:
    return typeset(node.operand if isinstance(node, Unary) and node.operator == "()" else node)


def _chain(node: Chain) -> str:
    first, *others = node.operands
    if node.operators == ("^",):
        base = typeset(first)
        return (rf"\left({base}\right)" if "^" in base and base[-1] == "}" else base) + (
            f"^{{{_bare(others[0])}}}"
        )
    text = _bare(first) if node.operators[0] == "/" else typeset(first)
    for operator, operand in zip(node.operators, others, strict=True):
        right = typeset(operand)
        if operator == "/":
            text = rf"\frac{{{text}}}{{{_bare(operand)}}}"
        elif operator == "*":
            text += (r" \cdot " if right[0] in "0123456789.-" else r"\,") + right
        else:
            text += f" {operator} {right}"
    return text


def _call(node: Call) -> str:
    name = node.function.name if isinstance(node.function, Name) else ""
    arguments = [typeset(argument) for argument in node.arguments]
    if not node.keywords and (name, len(arguments)) in _PATTERNS:
        return _PATTERNS[name, len(arguments)].format(*arguments)
    arguments += [f"{typeset_name(key)} = {typeset(value)}" for key, value in node.keywords]
    return f"{_OPERATORS.get(name) or typeset(node.function)}({', '.join(arguments)})"
