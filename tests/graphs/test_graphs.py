import math
import pickle
from fractions import Fraction

import networkx
import pytest

from analytic import InvalidInput, complete, graph, hypergraph, random_graph


def test_order_and_repeats_do_not_matter():
    board = graph([["b", 10], [9, "10"], [10, 9], ["a"]])
    assert board.vertices == (9, 10, "a", "b")
    assert board.edges == ((9, 10), (10, "b"))
    assert pickle.loads(pickle.dumps(board)) == board


def test_complete_graphs_are_those_of_networkx():
    assert complete(7) == graph(networkx.complete_graph(7))


def test_random_graphs_are_seeded_and_have_the_mean_degree():
    board = random_graph(5000, Fraction(5, 2), seed=1)
    assert board == random_graph(5000, "2.5", seed=1) != random_graph(5000, 2.5, seed=2)
    assert board == graph([*board.edges, *([v] for v in range(5000))])
    assert abs(len(board.edges) - 6250) < 4 * math.sqrt(6250)
    assert random_graph(10, "1e-30", seed=0).edges == ()


def test_spare_elements_take_new_names():
    board = hypergraph([["a", 4], [4, "a"], [2]], spare=2)
    assert board.vertices == (2, 4, 5, 6, "a")
    assert board.sets == ({"a", 4}, {2})


@pytest.mark.parametrize(
    ("function", "arguments"),
    [
        *((graph, [bad]) for bad in (3, None, [1, 2], [[1, 1]], [[1, 2, 3]], [[1.5, 2]], {1: 2})),
        *((graph, [bad]) for bad in ("no such file", [[True, 2]], [["", 1]], [[10**200, 1]])),
        (graph, [networkx.DiGraph([(1, 2)])]),
        (graph, [networkx.MultiGraph([(1, 2), (1, 2)])]),
        (graph, [networkx.Graph([(1, "1")])]),
        *((complete, [bad]) for bad in (0, 10**9, "x", math.inf)),
        *((random_graph, [9, bad, 1]) for bad in (-1, 10, "x", [1], True, math.nan, 10**400)),
        (random_graph, [10**6, 100, 1]),
        *((hypergraph, [bad]) for bad in (3, [1], [[[1]]], "no such file")),
        (hypergraph, [[[1]], -1]),
    ],
)
def test_bad_input_is_named(function, arguments):
    with pytest.raises(InvalidInput, match=f"^{function.__name__}: "):
        function(*arguments)
