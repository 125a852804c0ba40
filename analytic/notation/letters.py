"""The names of symbols, in LaTeX. This doesn't import sympy."""

import re

from .escaping import latex_text

_COMMANDS = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau "
    "upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega "
    "varepsilon vartheta varphi varrho ell"
)
# LaTeX has no commands for the Greek letters that look like Latin ones.
_CAPITALS = "Alpha Beta Epsilon Zeta Eta Iota Kappa Mu Nu Omicron Rho Tau Chi"
_LETTERS = (
    {name: f"\\{name}" for name in _COMMANDS.split()}
    | {name: rf"\mathrm{{{c}}}" for name, c in zip(_CAPITALS.split(), "ABEZHIKMNOPTX", strict=True)}
    | {"omicron": "o"}
)


def latex_symbol(name: str) -> str:
    r"""A symbol's name, for math mode.

    >>> print(*map(latex_symbol, ["x1", "p_n", "lambda", "size"]))
    x_{1} p_{n} \lambda \mathit{size}
    """
    match = re.fullmatch(r"([A-Za-z]+)(?:_?(\d+)|_([A-Za-z][A-Za-z0-9]*))?('*)", name, re.ASCII)
    if not match:
        return rf"\text{{{latex_text(name)}}}"
    stem, number, index, primes = match.groups()
    letter = _LETTERS.get(stem) or (stem if len(stem) == 1 else rf"\mathit{{{stem}}}")
    subscript = number or (index and latex_symbol(index))
    return f"{letter}{primes}_{{{subscript}}}" if subscript else f"{letter}{primes}"
