import pickle
import random
from collections import Counter
from itertools import combinations, product

import networkx
import pytest

from analytic import InvalidInput, Undecided, complete, geography, graph, random_graph
from analytic.crosscheck.impartial import solve_geography
from analytic.impartial import blocking, sliding
from analytic.impartial.matchings import avoidable_vertices


def random_tree(rng, n):
    return graph([[0], *([rng.randrange(v), v] for v in range(1, n))])


def matching_size(network):
    return len(networkx.max_weight_matching(network))


@pytest.mark.parametrize(("k", "method"), [(1, "matching"), *product([2, 3], ["search", "table"])])
def test_winner_and_moves_agree_with_minimax(k, method, monkeypatch):
    if method == "table":
        monkeypatch.setattr(blocking, "_GLANCE", 0)
    rng = random.Random(k)
    for seed in range(120):
        n = rng.randint(1, 9)
        board = random_graph(n, rng.uniform(0.2, 0.9) * n, seed)
        if seed % 3 == 0:
            board = graph([[0], *board.edges, *([rng.randrange(v), v] for v in range(n, n + 6))])
        game = geography(board, 0, blocking=k)
        winner, moves = solve_geography(board.edges, 0, k)
        assert (game.winner, game.moves) == (winner, sorted(moves))
        assert game.move == (min(moves) if winner == "first" else None)


def test_avoidable_vertices_are_those_whose_removal_costs_nothing():
    for seed in range(25):
        network = networkx.gnm_random_graph(22, 22 + seed, seed)
        avoidable, size = avoidable_vertices([list(network[v]) for v in range(22)], 0)
        network.remove_node(0)
        assert size == matching_size(network)
        for v in network:
            rest = network.copy()
            rest.remove_node(v)
            assert (v in avoidable) == (matching_size(rest) == size)


def test_all_moves_on_2000_vertices_take_one_matching(monkeypatch):
    calls = []
    monkeypatch.setattr(
        sliding, "avoidable_vertices", lambda *args: calls.append(1) or avoidable_vertices(*args)
    )
    # A torus of even side is regular and bipartite, so every edge is in a perfect matching.
    game = geography(networkx.grid_2d_graph(40, 50, periodic=True), (0, 0))
    assert (game.winner, len(game.moves)) == ("first", 4)
    assert "size 1000, and 999 without" in game.reason
    assert len(calls) == 1


def beats_every_reply(game, k, factor):
    """Play out the strategy against every block and move; with a factor, from it alone."""
    start = game._names[0]
    around = [v for edge in game._graph.edges if start in edge for v in edge if v != start]
    along = game.moves if factor is None else [v for u, v in factor if u == start]
    if game.winner == "second":
        assert len(along) < k
        replies = [v for v in around if v not in along]
    else:
        replies = {game.slide(blocked) for blocked in combinations(around, k - 1)}
        assert replies <= set(along)
    for v in replies:
        assert game.after(v).winner != game.winner
        beats_every_reply(game.after(v), k, factor)


@pytest.mark.parametrize("k", [1, 2, 3])
def test_strategies_beat_every_reply(k):
    rng = random.Random(k)
    for seed in range(40):
        game = geography(random_tree(rng, rng.randint(1, 16)), 0, blocking=k)
        assert game.winner == solve_geography(game._graph.edges, 0, k)[0]
        beats_every_reply(game, k, game.factor)
        beats_every_reply(geography(random_graph(7, 4, seed), 0, blocking=k), k, None)


@pytest.mark.parametrize("k", [1, 2, 3])
def test_the_factor_is_a_largest_one(k):
    def fits(edges):
        return max(Counter(v for edge in edges for v in edge).values(), default=0) <= k

    rng = random.Random(k)
    for _ in range(30):
        tree = random_tree(rng, 10)
        factor = geography(tree, rng.randrange(10), blocking=k).factor
        assert fits(factor)
        assert {tuple(sorted(edge)) for edge in factor} <= set(tree.edges)
        assert not any(map(fits, combinations(tree.edges, len(factor) + 1)))


def test_long_games_need_no_deep_recursion():
    assert geography([[v, v + 1] for v in range(19_999)], 0).moves == [1]
    # Each vertex of the cycle has a leaf, so one more winning move is enough, as without blocking.
    for n, winner in ((1200, "first"), (1201, "second")):
        crown = [[v, w] for v in range(n) for w in ((v + 1) % n, n + v)]
        assert geography(crown, 0, blocking=2).winner == winner


def test_complete_graphs_are_solved_by_symmetry():
    # With fewer than k vertices left the mover loses, and from there the winner alternates.
    assert [geography(complete(40), 0, blocking=k).winner for k in (1, 2, 3)] == [
        "first",
        "second",
        "first",
    ]


def test_a_search_past_its_budget_is_undecided(monkeypatch):
    monkeypatch.setattr(blocking, "MAX_SEARCH", 1000)
    with pytest.raises(Undecided, match="budget"):
        _ = geography(random_graph(60, 20, 1), 0, blocking=2).winner


def test_games_pickle():
    game = geography([["a", "b"], ["b", 3], ["a", 4]], "a")
    assert game.moves == pickle.loads(pickle.dumps(game)).moves == [4]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: geography(complete(3), 3), "^geography: .* not a vertex"),
        (lambda: geography(complete(3), 0, blocking=0), "at least 1"),
        (lambda: geography(5, 0), "^geography: give a list"),
        (lambda: geography(complete(3), 0).factor, "has a cycle"),
        (lambda: geography(complete(3), 0).slide([1]), "at most 0"),
        (lambda: geography(complete(3), 0).after(0), "not next to"),
    ],
)
def test_bad_input_is_explained(call, message):
    with pytest.raises(InvalidInput, match=message):
        call()
