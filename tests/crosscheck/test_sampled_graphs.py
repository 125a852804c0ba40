import math

import networkx
import numpy as np
import pytest

from analytic import InvalidInput, pseudo_draw
from analytic.crosscheck.random_graphs import remove_leaves, sample_edges, undecided_share


def sampled(n, lambda_, seed):
    u, v = sample_edges(n, lambda_, np.random.default_rng(seed))
    graph = networkx.empty_graph(n)
    graph.add_edges_from(zip(u.tolist(), v.tolist(), strict=True))
    return graph, u, v


@pytest.mark.parametrize("n", [1, 2, 7, 8])
def test_every_pair_can_be_an_edge_once(n):
    graph, u, _ = sampled(n, n, 0)
    assert len(u) == graph.number_of_edges() == math.comb(n, 2)
    assert networkx.number_of_selfloops(graph) == 0


@pytest.mark.parametrize("seed", range(12))
def test_leaf_removal_equals_removing_one_leaf_at_a_time(seed):
    graph, u, v = sampled(60, 1 + seed / 4, seed)
    matched = 0
    while leaves := [x for x, degree in graph.degree if degree == 1]:
        graph.remove_nodes_from([leaves[0], *graph[leaves[0]]])
        matched += 1
    assert remove_leaves(60, u, v) == (matched, sum(degree > 0 for _, degree in graph.degree))


@pytest.mark.parametrize("moves", range(7))
def test_the_undecided_share_equals_exact_play_on_a_forest(moves):
    forest = networkx.minimum_spanning_tree(sampled(80, 2, moves)[0])

    def result(path, left):
        if not left:
            return 0
        slides = [x for x in forest[path[-1]] if x not in path]
        return max((-result([*path, x], left - 1) for x in slides), default=-1)

    u, v = np.array(forest.edges).T
    assert undecided_share(80, u, v, moves) == sum(not result([x], moves) for x in forest) / 80


def test_the_pseudo_draw_is_seeded_and_near_its_limit():
    p, q = 0, 1
    for _ in range(6):
        p, q = math.exp(-3 * q), math.exp(-3 * p)
    result = pseudo_draw(5000, 3, 6, seed=4)
    assert float(result.limit) == pytest.approx(q - p)
    assert abs(result.share - (q - p)) < 4.5 * result.standard_error < 0.03
    assert result.share == pseudo_draw(5000, 3, 6, seed=4).share != pseudo_draw(5000, 3, 6).share
    assert str(result).startswith("simulated 0.") and "standard error" in str(result)
    assert pseudo_draw(1, 0, 1).share == 0


@pytest.mark.parametrize(
    "arguments",
    [(0, 1, 1), (10, -1, 1), (10, 11, 1), (10, 1, -1), (10, [], 1), (10**6, 9, 1), (10**6, 2, 999)],
)
def test_bad_input_is_refused(arguments):
    with pytest.raises(InvalidInput, match=r"^pseudo_draw: "):
        pseudo_draw(*arguments)
