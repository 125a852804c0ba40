"""Tree packing, the swapping strategy, and the theorems on complete graphs."""

import random
from fractions import Fraction
from itertools import combinations, product
from math import comb

import networkx as nx
import pytest

from analytic import (
    InvalidInput,
    avoider_enforcer,
    complete,
    connectivity_threshold,
    graph,
    hall_bias,
    hypergraph,
    maker_breaker,
    perfect_matchings,
    spanning_trees,
    swapping_strategy,
    tree_packing,
)
from analytic.crosscheck.positional import biased_winner, packing_number
from analytic.positional.budget import Budget
from analytic.positional.matching_game import enforced_matching
from analytic.positional.packing import ForestUnion
from analytic.positional.rules import Rules


def spans(edges, network):
    spanned = nx.empty_graph(network.vertices)
    spanned.add_edges_from(edges)
    return nx.is_connected(spanned)


def packing(network):
    trees = tree_packing(network)
    used = [edge for tree in trees for edge in tree]
    assert len(set(used)) == len(used) == len(trees) * (len(network.vertices) - 1)
    assert set(used) <= set(network.edges) and all(spans(tree, network) for tree in trees)
    return len(trees)


def listed(board):
    """The same sets with numbers for names, so that no theorem on the board applies."""
    return hypergraph([[board.vertices.index(x) for x in members] for members in board.sets])


def test_packing_meets_the_partition_bound():
    rng = random.Random(1)
    for _ in range(80):
        network = graph(nx.gnp_random_graph(rng.randint(2, 7), rng.uniform(0.5, 1), rng))
        assert packing(network) == packing_number(network.vertices, network.edges)


def test_packing_of_larger_graphs():
    assert [packing(complete(n)) for n in range(2, 14)] == [n // 2 for n in range(2, 14)]
    # A 2k-edge-connected graph has k trees, and these have too few edges for more.
    assert packing(graph(nx.hypercube_graph(6))) == 3
    assert packing(graph(nx.circulant_graph(60, range(1, 8)))) == 7
    halves = [(u + s, v + s) for u, v in combinations(range(12), 2) for s in (0, 12)]
    assert packing(graph(halves + [(v, v + 12) for v in range(3)])) == 3


def test_a_partition_rules_out_one_more_tree():
    rng = random.Random(4)
    for _ in range(40):
        sizes = [rng.randint(2, 10) for _ in range(4)]
        network = graph(nx.random_partition_graph(sizes, 0.9, rng.uniform(0, 0.3), rng))
        more = packing(network) + 1
        clumps = ForestUnion(sum(sizes), network.edges, more, Budget()).clumps
        assert sum(clumps.separates(*edge) for edge in network.edges) < more * (clumps.classes - 1)


def test_packing_a_large_graph_takes_few_steps():
    edges = list(nx.random_regular_graph(4, 3000, seed=1).edges)
    union = ForestUnion(3000, [(min(e), max(e)) for e in edges], 2, Budget(3_000_000))
    assert all(nx.is_tree(nx.Graph(forest.edges())) for forest in union.forests)
    assert len({edge for forest in union.forests for edge in forest.edges()}) == 2 * 2999


def test_listed_sets():
    rng = random.Random(2)
    for _ in range(30):
        network = graph(nx.gnp_random_graph(rng.randint(2, 6), 0.6, rng))
        n, edges = len(network.vertices), network.edges
        trees = [some for some in combinations(edges, n - 1) if spans(some, network)]
        matchings = [s for s in combinations(edges, n // 2) if len(set().union(*s)) == n]
        assert sorted(tuple(sorted(s)) for s in spanning_trees(network).sets) == trees
        assert sorted(tuple(sorted(s)) for s in perfect_matchings(network).sets) == matchings


def beats_every_reply(play, network, q):
    if not play.free:
        return spans(play.avoider, network)
    for edge in play.free:
        after = play.play(edge)
        assert set(after.reply) <= set(play.free) - {edge}
        assert len(set(after.reply)) == min(q, len(play.free) - 1)
        if not beats_every_reply(after, network, q):
            return False
    return True


@pytest.mark.parametrize("first", ["avoider", "enforcer"])
@pytest.mark.parametrize(("n", "edges", "q"), [(4, 6, 1), (5, 8, 1), (5, 9, 1)])
def test_swapping_beats_every_reply(n, edges, q, first):
    network = graph(complete(n).edges[:edges])
    assert beats_every_reply(swapping_strategy(network, q, first), network, q)


def test_swapping_beats_random_play_at_larger_biases():
    rng = random.Random(3)
    for _ in range(100):
        network = graph(nx.gnp_random_graph(rng.randint(8, 11), 0.9, rng))
        q = len(tree_packing(network)) - 1
        play = swapping_strategy(network, q, rng.choice(["avoider", "enforcer"]))
        while free := play.free:
            play = play.play(rng.choice(free))
            assert len(set(play.reply) & set(free)) == min(q, len(free) - 1)
        assert spans(play.avoider, network)


def test_illegal_play():
    play = swapping_strategy(complete(4)).play([1, 0])
    with pytest.raises(InvalidInput, match="is taken"):
        play.play([0, 1])
    with pytest.raises(InvalidInput, match="not an edge"):
        play.play([0, 9])
    with pytest.raises(InvalidInput, match="the graph has 2"):
        swapping_strategy(complete(5), q=2)


@pytest.mark.parametrize("first", ["avoider", "enforcer"])
def test_the_threshold_on_complete_graphs(first):
    for n, q in product([3, 4, 5], [1, 2, 3]):
        board = spanning_trees(complete(n))
        winner = biased_winner(board.vertices, board.sets, 1, q, first)
        assert avoider_enforcer(board, q=q, first=first).winner == winner
        assert (winner == "enforcer") == (q <= connectivity_threshold(n, first))
    for n, q in product([40, 41], range(17, 23)):
        game = avoider_enforcer(spanning_trees(complete(n)), q=q, first=first)
        assert (game.winner == "enforcer") == (q <= n // 2 - 1 + (n % 2 and first == "avoider"))


def test_maker_on_complete_graphs_agrees_with_search():
    reasons = set()
    for kind, n in [(spanning_trees, 5), (perfect_matchings, 6)]:
        board = kind(complete(n))
        for p, q, first in product([1, 2, 3, 7], [1, 2, 4], ["maker", "breaker"]):
            game = maker_breaker(board, p, q, first)
            assert game.winner == maker_breaker(listed(board), p, q, first).winner
            reasons.add(game.reason[:12])
    assert {"Hall's theor", "Beck's crite", "Breaker isol", "Lehman's the"} <= reasons


def block_sum(n, q):
    ratio = Fraction(q, q + 1)
    return sum(
        comb(n, k) * comb(n, n + 1 - k) * ratio ** (k * (n + 1 - k)) for k in range(1, n + 1)
    )


@pytest.mark.parametrize("n", [1, 2, 5, 7, 8, 14, 20, 33, 100])
def test_hall_bias_against_exact_fractions(n):
    def holds(q):
        t = next(t for t in range(q + 1) if (n * (n - 1) + t) % (q + 1) == 0)
        return block_sum(n, q) < Fraction(q, q + 1) ** (q + t)

    assert hall_bias(n) == max(filter(holds, range(1, min(n, 15))), default=0)


def test_the_solver_sets_no_edges_aside():
    eased = 0
    for n, p, q, first in product([6, 13, 14, 19], [1, 2], [1, 2, 3], ["avoider", "enforcer"]):
        rules = Rules(perfect_matchings(complete(2 * n)), p, q, first == "avoider")
        turns = "a" * p + "e" * q if rules.starts else "e" * q + "a" * p
        last = turns[(n * (2 * n - 1) - 1) % (p + q)]
        total, strict = block_sum(n, q), Fraction(q, q + 1) ** q
        proof = enforced_matching(rules.board, rules)
        assert (proof is not None) == (total < (1 if last == "a" else strict))
        eased += proof is not None and total >= strict
    assert eased
    assert hall_bias(100) == 11
    assert avoider_enforcer(perfect_matchings(complete(200)), q=12).winner == "enforcer"


def test_enforcer_opens_inside_a_half():
    game = avoider_enforcer(perfect_matchings(complete(200)), q=11, first="enforcer")
    assert game.winner == "enforcer" and "Hall" in game.reason
    assert len(game.move) == 11 and all(v < 100 for _, v in game.move)
