"""The solver against exact root isolation, and the recursions against play on small trees."""

from fractions import Fraction
from functools import cache
from itertools import combinations, pairwise, product
from math import comb, prod

import pytest
from flint import arb, ctx, fmpq, fmpq_poly
from hypothesis import example, given, settings
from hypothesis import strategies as st

from analytic import escape_game, extinction, pmf, tree_game

X = fmpq_poly([0, 1])
WEIGHTS = st.lists(st.sampled_from([0, 0, 0, 1, 2, 7, 49, 200]), min_size=1, max_size=11).filter(
    any
)


def turn(weights, k, misere):
    """The chance that fewer than k children are good (and in misère play, that some isn't)."""
    terms = (
        fmpq(weight, sum(weights)) * comb(n, j) * X**j * (1 - X) ** (n - j)
        for n, weight in enumerate(weights)
        for j in range(min(k, n + 1 - misere))
    )
    return sum(terms, fmpq_poly())


def fixed_points(polynomial):
    """Balls around all of them in [0, 1], by Descartes' rule of signs and bisection."""
    if polynomial == X:
        return [arb(0), arb(1)]
    points = []
    for factor, _ in (polynomial - X).factor()[1]:
        if factor.degree() > 1:
            points += roots_between(factor, fmpq(0), fmpq(1))
        elif 0 <= (point := -factor[0] / factor[1]) <= 1:
            points.append((point, point))
    with ctx.workprec(100):
        return [arb(low).union(arb(high)) for low, high in sorted(points)]


def roots_between(f, low, high):
    moved = fmpq_poly(f(low + (high - low) * X).coeffs()[::-1])(X + 1)
    changes = sum(a != b for a, b in pairwise(c > 0 for c in moved.coeffs() if c))
    middle = (low + high) / 2
    if changes > 1:
        return roots_between(f, low, middle) + roots_between(f, middle, high)
    for _ in range(70 * changes):
        middle = (low + high) / 2
        low, high = (middle, high) if (f(middle) > 0) == (f(low) > 0) else (low, middle)
    return [(low, high)] * changes


def law_of(weights):
    return pmf([Fraction(weight, sum(weights)) for weight in weights])


def matches(number, ball):
    return number.enclosure(80).overlaps(ball)


@settings(max_examples=120)
@given(WEIGHTS, st.integers(1, 3), st.booleans())
@example([2, 0, 49, 0, 0, 0, 0, 0, 0, 0, 49], 1, False)
@example([1, 0, 3], 1, True)
def test_tree_games_match_root_isolation(weights, k, misere):
    g = turn(weights, k, misere)
    points, game = fixed_points(g(g)), tree_game(law_of(weights), k, misere)
    assert matches(game.p, points[0])
    assert matches(game.q, points[-1])
    assert matches(1 - game.first, points[-1])
    assert (game.draw > 0) == (len(points) > 1)


@settings(max_examples=60)
@given(WEIGHTS)
@example([1, 4, 0, 0, 3])
def test_escape_and_extinction_match_root_isolation(weights):
    g, m, law = turn(weights, 1, False), turn(weights, 1, True), law_of(weights)
    assert matches(escape_game(law).moving_second, fixed_points(m(g))[-1])
    assert matches(1 - escape_game(law).moving_first, fixed_points(g(m))[0])
    assert matches(extinction(law), fixed_points(g(1 - X))[0])


def trees(chances, depth):
    """Every tree cut off at this depth, with its chance. None is a node not yet seen."""
    if depth == 0:
        return [(None, 1)]
    smaller = trees(chances, depth - 1)
    return [
        (tuple(tree for tree, _ in children), chance * prod(weight for _, weight in children))
        for n, chance in enumerate(chances)
        for children in product(smaller, repeat=n)
    ]


@cache
def play(tree, k, misere):
    """1 if the mover can force a win, −1 if the blocker can, and otherwise 0."""
    if tree is None:
        return 0
    stuck = 1 if misere else -1
    return min(
        max((-play(child, k, misere) for child in left), default=stuck)
        for blocked in range(min(k, len(tree) + 1))
        for left in combinations(tree, len(tree) - blocked)
    )


@pytest.mark.parametrize("misere", [False, True])
@pytest.mark.parametrize("k", [1, 2, 3])
@pytest.mark.parametrize(("weights", "depth"), [([1, 2, 4], 3), ([3, 1, 2, 5, 2], 2), ([1, 1], 6)])
def test_the_recursion_is_exact_play(weights, depth, k, misere):
    chances = [Fraction(weight, sum(weights)) for weight in weights]
    for n in range(depth + 1):
        shares = dict.fromkeys((1, -1, 0), 0)
        for tree, chance in trees(chances, n):
            shares[play(tree, k, misere)] += chance
        horizon = tree_game(pmf(chances), k, misere).within(n)
        assert [horizon.first, horizon.second, horizon.draw] == list(shares.values())
