import random

import numpy as np
import pytest

from analytic import tchoukaillon_bin, tchoukaillon_least, tchoukaillon_with
from analytic.mancala import congruences


def least_by_trying(bins, bound):
    numbers = left = np.arange(bound + 1)
    for i in range(1, max(bins) + 1):
        held = left % (i + 1)
        left = left - held
        if i in bins:
            numbers, left = numbers[held == bins[i]], left[held == bins[i]]
    return numbers[0]


@pytest.mark.parametrize("seed", range(12))
def test_the_sieve_strikes_out_no_solution(seed):
    chance = random.Random(seed)
    n, places = chance.randrange(300_000), chance.sample(range(1, 70), chance.randint(2, 5))
    given = {i: tchoukaillon_bin(i, n) for i in sorted(places)}
    stretches = [congruences._stretch(given, i, 1, i) for i in given]
    assert congruences._meet(stretches, 10**8, given) == least_by_trying(given, n)


def test_bins_far_apart():
    # The answer was found by trying every n.
    bins = [[10, 3], [20, 5], [30, 7], [40, 1], [50, 2], [60, 4]]
    assert tchoukaillon_with(bins) == 2323749108


def test_a_bin_far_from_the_store():
    n = tchoukaillon_with([[10**8, 5]])
    assert n > tchoukaillon_least(10**8)
    assert [tchoukaillon_bin(10**8, m) for m in (n - 1, n)] == [6, 5]
