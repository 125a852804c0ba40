"""Many digits of four constants, beside mpmath, PARI/GP and a bare python-flint Newton loop.

Each time is for a fresh process after its imports, from the definition to the digits as text.
Only our digits are proved. The peers start from a value that is right to three digits.

    python benchmarks/digits.py [DIGITS…] [--only NAME] [--patience SECONDS]
"""

import argparse
import shutil
import subprocess
from dataclasses import dataclass

from timing import duration, fresh_seconds, print_table


@dataclass(frozen=True)
class Constant:
    """How each tool computes one constant to n digits."""

    ours: str
    mpmath: str
    pari: str
    #: The start, one Newton step's correction at x, and the constant as a function of the root.
    bare: tuple[str, str, str]


CONSTANTS = {
    "draw": Constant(
        'tree_game(poisson("7/2")).draw',
        "(lambda p: exp(-c * p) - p)(findroot(lambda x: exp(-c * exp(-c * x)) - x, 0.0567))",
        "p = solve(x = 0.056, 0.057, exp(-7/2 * exp(-7/2 * x)) - x); exp(-7/2 * p) - p",
        (
            "0.0567",
            "((h := (-3.5 * (g := (-3.5 * x).exp())).exp()) - x) / (12.25 * g * h - 1)",
            "(-3.5 * x).exp() - x",
        ),
    ),
    "threshold": Constant(
        "critical(tree_game(poisson(t), blocking=3))",
        "(lambda x: 2 * exp(x) / x**2)(findroot(lambda x: x**3 - x**2 - 2 * x - 2, 2.27))",
        "p = solve(x = 2.26, 2.28, x^3 - x^2 - 2*x - 2); 2 * exp(p) / p^2",
        ("2.27", "(((x - 1) * x - 2) * x - 2) / ((3 * x - 2) * x - 2)", "2 * x.exp() / (x * x)"),
    ),
    "alpha": Constant(
        "cost_alpha",
        "findroot(lambda x: e1(x) - exp(-x), 0.435)",
        "solve(x = 0.434, 0.436, eint1(x) - exp(-x))",
        ("0.435", "(x.expint(1) - (g := (-x).exp())) / (g - g / x)", "x"),
    ),
    "beta": Constant(
        "cost_beta",
        "(lambda x: x * exp(-x))(findroot(lambda x: e1(x) - exp(-x), 0.435))",
        "p = solve(x = 0.434, 0.436, eint1(x) - exp(-x)); p * exp(-p)",
        ("0.435", "(x.expint(1) - (g := (-x).exp())) / (g - g / x)", "x * (-x).exp()"),
    ),
}

# Modules are imported on first use, so the setup imports the subjects' modules by name.
OUR_SETUP = """
import importlib, pkgutil
import analytic
for package in (analytic.reals, analytic.trees, analytic.choice):
    for module in pkgutil.walk_packages(package.__path__, package.__name__ + "."):
        importlib.import_module(module.name)
from analytic import cost_alpha, cost_beta, critical, poisson, symbol, tree_game
t = symbol("t")
"""
MPMATH_SETUP = """
from mpmath import e1, exp, findroot, libmp, mp, mpf, nstr
assert libmp.BACKEND == "gmpy", "install gmpy2"
c = mpf(3.5)
"""
BARE_LOOP = """
ladder = [int(n * 3.3220) + 30]
while ladder[-1] > 60:
    ladder.append(ladder[-1] // 2 + 8)
x = arb({0})
for ctx.prec in [53, 53, *reversed(ladder)]:
    x = (x - {1}).mid()
({2}).str(n, radius=False)
"""


def pari_seconds(code: str, digits: int, patience: float) -> float:
    """gp's clock counts whole milliseconds, so a short job's time is a mean over many processes."""
    rounds, clock = (100, "getwalltime()") if digits <= 10_000 else (1, "getabstime()")
    program = (
        f"default(realprecision, {digits}); f() = {code};\n"
        f"t = {clock}; Str(f()); print({clock} - t)\n"
    )
    command, times = ["gp", "-q", "-s", "2000000000"], []
    while len(times) < rounds and sum(times) < 1:
        output = subprocess.check_output(command, input=program, text=True, timeout=patience)
        times.append(float(output) / 1000)
    return sum(times) / len(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("digits", nargs="*", type=int, default=[100, 1000, 10_000, 100_000])
    parser.add_argument("--only", choices=CONSTANTS)
    parser.add_argument("--patience", type=float, default=20, help="give a peer this long")
    options = parser.parse_args()

    def row(name: str, n: int) -> list[str]:
        constant, patience = CONSTANTS[name], options.patience
        repeat = 5 if n <= 1000 else 3 if n <= 10_000 else 1
        ours = fresh_seconds(OUR_SETUP, f"({constant.ours}).digits({n})", repeat)
        mpmath_job = f"mp.dps = {n + 5}; nstr({constant.mpmath}, {n})"
        peers = [
            lambda: fresh_seconds(MPMATH_SETUP, mpmath_job, repeat, patience),
            lambda: pari_seconds(constant.pari, n, patience) if shutil.which("gp") else None,
            lambda: fresh_seconds(
                f"from flint import arb, ctx; n = {n}", BARE_LOOP.format(*constant.bare), repeat
            ),
        ]
        cells = []
        for peer in peers:
            try:
                time = peer()
            except subprocess.TimeoutExpired:
                cells.append(f"over {patience / ours:,.0f}×")
            else:
                cells.append("not installed" if time is None else f"{time / ours:.3g}×")
        return [name, f"{n:,}", duration(ours), *cells]

    names = [options.only] if options.only else CONSTANTS
    print("A ratio is the peer's time over ours: above 1, we are faster.\n")
    headings = ["Constant", "Digits", "Ours", "mpmath", "PARI/GP", "Bare loop"]
    print_table(headings, (row(name, n) for name in names for n in options.digits))


if __name__ == "__main__":
    main()
