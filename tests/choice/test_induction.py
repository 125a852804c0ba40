from itertools import combinations, permutations

import pytest

from analytic import InvalidInput, optimal_strategy, real, sufficiently_local
from analytic.crosscheck.choice import STATISTICS


def falling_triples(order):
    return sum(a > b > c for a, b, c in combinations(order, 3))


def relative(entries):
    return tuple(sorted(entries).index(entry) + 1 for entry in entries)


@pytest.mark.parametrize("name", ["mallows", "ewens"])
def test_inversions_and_records_are_local(name):
    assert sufficiently_local(STATISTICS[name], 6)


def test_a_witness_shows_that_counting_321_is_not_local():
    verdict = sufficiently_local(falling_triples, 8)
    before, after, k, change, prefix_change = verdict.witness
    assert not verdict and before[k:] == after[k:]
    assert change == falling_triples(after) - falling_triples(before)
    assert prefix_change == falling_triples(after[:k]) - falling_triples(before[:k]) != change


def test_the_strategy_wins_as_often_as_it_says_when_it_is_played():
    strategy = optimal_strategy(falling_triples, 6, "1/3")
    won = total = real(0)
    for order in permutations(range(1, 7)):
        weight = real("1/3") ** falling_triples(order)
        hired = [order[k - 1] for k in range(1, 7) if relative(order[:k]) in strategy.accept]
        assert len(hired) <= 1
        won, total = won + weight * int(hired == [6]), total + weight
    assert strategy.win == won / total


def test_the_classical_game():
    strategy = optimal_strategy(lambda order: 1, 4)
    assert (strategy.win, strategy.reject) == (real("11/24"), 1)
    assert strategy.accept[:2] == [(1, 2), (2, 1, 3)]


@pytest.mark.parametrize(
    "arguments",
    [
        (len, 10),
        (len, 0),
        (3, 3),
        (len, 3, 0),
        (lambda order: None, 3),
        (lambda order: 0, 3),
        (lambda order: -1, 3),
        (lambda order: 0.5, 3, 2),
    ],
)
def test_bad_input(arguments):
    with pytest.raises(InvalidInput, match=r"^optimal_strategy"):
        optimal_strategy(*arguments)
