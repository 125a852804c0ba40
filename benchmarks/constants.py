"""Sums, products and integrals at 100 digits, beside mpmath's nsum, nprod and quad."""

from collections.abc import Iterator
from math import inf
from statistics import geometric_mean
from types import SimpleNamespace

import mpmath
from timing import duration, print_table, seconds

import analytic

DIGITS = 100
PEERS = {"sum": mpmath.nsum, "product": mpmath.nprod, "integral": mpmath.quad}
FUNCTIONS = ("exp", "log", "sqrt", "sin", "factorial", "harmonic")
OURS = SimpleNamespace(q=analytic.real, **{name: getattr(analytic, name) for name in FUNCTIONS})
THEIRS = SimpleNamespace(q=mpmath.mpf, **{name: getattr(mpmath, name) for name in FUNCTIONS})

CASES = [
    ("sum", "i^(-3/2)", lambda m, i: i ** m.q("-1.5"), 1, inf),
    ("sum", "0.95^i/i", lambda m, i: m.q("0.95") ** i / i, 8, inf),
    ("product", "(1 + 2/k)^(1/(k + 1))", lambda m, k: (1 + 2 / k) ** (1 / (k + 1)), 1, inf),
    ("integral", "exp(-t)/t", lambda m, t: m.exp(-t) / t, 1, inf),
    ("integral", "log(t) exp(-t)", lambda m, t: m.log(t) * m.exp(-t), 0, 1),
    ("sum", "1/(2^i - 1)", lambda m, i: 1 / (2**i - 1), 1, inf),
    ("sum", "1/(i i!)", lambda m, i: 1 / (i * m.factorial(i)), 1, inf),
    ("sum", "(-1)^i/sqrt(i)", lambda m, i: (-1) ** i / m.sqrt(i), 1, inf),
    ("sum", "harmonic(i)/i^2", lambda m, i: m.harmonic(i) / i**2, 1, inf),
    ("integral", "exp(-x^2)", lambda m, x: m.exp(-(x**2)), 0, 1),
    ("integral", "1/sqrt(1 - x^2)", lambda m, x: 1 / m.sqrt(1 - x**2), 0, 1),
    ("integral", "x/(exp(x) - 1)", lambda m, x: x / (m.exp(x) - 1), 0, inf),
    ("integral", "x^x", lambda m, x: x**x, 0, 1),
]


def compare(name, label, term, a, b) -> tuple[list[object], float]:
    """A row of the table, and mpmath's time over ours. Each has its nodes cached by then."""
    x, answers = analytic.symbol("x"), {}

    def ours(digits: int = DIGITS) -> str:
        return getattr(analytic, name)(term(OURS, x), x, a, b).digits(digits)

    def theirs() -> None:
        answers["mpmath"] = PEERS[name](lambda t: term(THEIRS, t), [a, b])

    with mpmath.workdps(DIGITS):
        our_time, their_time = seconds(ours, 2), seconds(theirs, 2)
    with mpmath.workdps(DIGITS + 20):
        error = abs(answers["mpmath"] / mpmath.mpf(ours(DIGITS + 15)) - 1)
        correct = min(DIGITS, max(0, int(-mpmath.log10(error)))) if error < 1 else 0
    ratio = their_time / our_time
    title = f"{name} of {label}, {a} to {b}"
    return [
        title,
        duration(our_time),
        DIGITS,
        duration(their_time),
        correct,
        f"{ratio:.2g}×",
    ], ratio


def rows() -> Iterator[list[object]]:
    ratios = []
    for case in CASES:
        row, ratio = compare(*case)
        ratios.append(ratio)
        yield row
    yield ["geometric mean", "", "", "", "", f"{geometric_mean(ratios):.2g}×"]


if __name__ == "__main__":
    print_table(["Case", "analytic", "Digits proved", "mpmath", "Digits right", "Speed-up"], rows())
