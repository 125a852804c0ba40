"""Games on trees and their thresholds at 30 digits, from text to digits.

The unit is one mpmath `findroot` for the Poisson(7/2) draw at 100 digits. Each case runs once to
load its modules. Then it is timed with the caches of sympy and of this package emptied.
"""

import gc
from contextlib import suppress
from functools import _lru_cache_wrapper, partial

import mpmath
from timing import duration, print_table, seconds

import analytic

GAMES = [
    "tree_game(poisson(100)).second",
    "tree_game(poisson(100)).first",
    "tree_game(poisson(e + 1e-30)).draw",
    "tree_game(uniform(100)).second",
    "tree_game(binary(9/10)).draw",
    "tree_game(binomial(3, 16/27)).second",
    "tree_game(geometric(3/4)).second",
    "tree_game(poisson(2), misere=true).second",
    "escape_game(poisson(4)).moving_first",
    "escape_game(poisson(3)).moving_first",
    "tree_game(pmf([0, 1/2, 0, 0, 1/2])).draw",
    "tree_game(pgf(x/(3 - 2*x))).draw",
    "tree_game(pgf(1 - sqrt(1 - x)/2)).second",
    "extinction(poisson(1 + 1e-20))",
    "extinction(pmf([0, 1]))",
    "tree_game(pgf(0.02 + 0.49*x^2 + 0.49*x^10)).draw",
    "tree_game(pgf((exp(4*(x-1)) + exp(20*(x-1)))/2)).draw",
    "matching_ratio(2)",
    "core_fraction(2)",
    "matching_ratio(3)",
    "core_fraction(3)",
]
THRESHOLDS = [
    "critical(tree_game(binary(t)))",
    "critical(tree_game(binomial(3, t)))",
    "thresholds(tree_game(geometric(t)))",
    "critical(tree_game(poisson(lambda), misere=true))",
    "critical(escape_game(poisson(lambda)))",
    "critical(escape_game(binary(t)))",
    "critical(tree_game(pgf(1 - t + t*(x^2 + x^10)/2)), 0, 1)",
    "at_critical(tree_game(pgf(1 - t + t*(x^2 + x^10)/2)), 0, 1).draw",
    "critical(tree_game(pgf((exp(t*(x-1)) + exp(5*t*(x-1)))/2)), 0, 10)",
    "thresholds(tree_game(pgf(0.1 + 0.9*exp(t*(x-1)))), 0, 30)",
    "critical(tree_game(poisson(lambda), blocking=100))",
    "critical(tree_game(geometric(t)))",
]


def unit() -> None:
    with mpmath.workdps(100):
        mean = mpmath.mpf(7) / 2
        p = mpmath.findroot(lambda x: mpmath.exp(-mean * mpmath.exp(-mean * x)) - x, 0.0567)
        mpmath.nstr(mpmath.exp(-mean * p) - p, 100)


def answer(text: str) -> None:
    with suppress(analytic.InvalidInput):  # the right answer for a family with no threshold
        value = analytic.evaluate(text)
        for number in value if isinstance(value, list) else [value]:
            analytic.real(number).digits(30)


def row(text: str, goal: int) -> list[str]:
    answer(text)
    caches = [item for item in gc.get_objects() if isinstance(item, _lru_cache_wrapper)]
    times = []
    for _ in range(3):
        for cache in caches:
            cache.cache_clear()
        times.append(seconds(partial(answer, text), repeat=1))
    units = min(times) / seconds(unit, repeat=20)
    return [f"`{text}`", duration(min(times)), f"{units:,.1f}", f"{goal:,}"]


if __name__ == "__main__":
    cases = [*((text, 100) for text in GAMES), *((text, 20_000) for text in THRESHOLDS)]
    print_table(["Case", "Time", "Units", "Goal"], (row(*case) for case in cases))
