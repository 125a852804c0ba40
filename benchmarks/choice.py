"""P_r at 50 digits beside mpmath, and Tchoukaillon's length beside the plain loop."""

from fractions import Fraction
from functools import partial
from math import inf

import mpmath
from timing import duration, print_table, seconds

from analytic import best_choice, cost_win, opportunity_cost, tchoukaillon
from analytic.crosscheck import choice

DIGITS = 50
GAPS = {
    "0.95": Fraction(1, 20),
    "1 − 10⁻³": Fraction(1, 10**3),
    "1 − 10⁻⁹": Fraction(1, 10**9),
    "1 − 10⁻³⁰": Fraction(1, 10**30),
}

mp = mpmath.MPContext()


def ours(r, gap):
    return cost_win(r, 1 - gap).digits(DIGITS)


def as_floats(gap):
    """θ and 1 − θ, with enough digits that mpmath loses none to its input."""
    with mp.workdps(2 * DIGITS):
        gap = mp.fdiv(gap.numerator, gap.denominator)
        return 1 - gap, gap


def by_nsum(r, gap):
    theta, gap = as_floats(gap)
    return r * gap * mp.nsum(lambda i: theta**i / i, [r, mp.inf])


def by_lerchphi(r, gap):
    theta, gap = as_floats(gap)
    return r * gap * theta**r * mp.lerchphi(theta, 1, r).real


def correct_digits(value, truth):
    """How many digits agree, to within half a unit of the last, up to the number asked for."""
    with mp.workdps(2 * DIGITS):
        error = 2 * abs(mp.mpf(value) - truth)
        return max(0, min(DIGITS, int(-mp.log10(error)))) if error else DIGITS


def chance_row(name, gap):
    r = best_choice(inf, opportunity_cost(1 - gap)).reject
    with mp.workdps(DIGITS + 15):
        truth = choice.cost_win(mp, r, 1 - gap)  # by quadrature, which none of the three uses
    row, times = [name], []
    for method in (ours, by_nsum, by_lerchphi):
        with mp.workdps(DIGITS):
            times.append(seconds(partial(method, r, gap), 20 if method is ours else 2))
            value = method(r, gap)
        row += [duration(times[-1]), correct_digits(value, truth)]
    return [*row, f"{times[2] / times[0]:.0f}×"]


def plain_length(n):
    modulus = 2
    while n:
        n -= n % modulus
        modulus += 1
    return modulus - 2


def length_row(power):
    n = 10**power
    assert tchoukaillon(n).length == plain_length(n)
    fast, plain = seconds(lambda: tchoukaillon(n).length, 10), seconds(lambda: plain_length(n))
    return [f"10^{power}", duration(fast), duration(plain), f"{plain / fast:.0f}×"]


if __name__ == "__main__":
    print_table(
        ["θ", "cost_win", "digits", "nsum", "digits", "lerchphi", "digits", "gain on lerchphi"],
        (chance_row(name, gap) for name, gap in GAPS.items()),
    )
    print_table(["Stones", "length", "plain loop", "gain"], map(length_row, (9, 12)))
