"""The named boards, published results on them, and what is refused."""

import math
import pickle
from fractions import Fraction
from itertools import combinations, product

import networkx as nx
import pytest

from analytic import (
    InvalidInput,
    Undecided,
    avoider_criterion,
    avoider_enforcer,
    beck_criterion,
    cliques,
    complete,
    erdos_selfridge,
    evaluate,
    hex_board,
    hypergraph,
    maker_breaker,
    perfect_matchings,
    progressions,
    spanning_trees,
    strong_game,
    tic_tac_toe,
    tree_packing,
    two_colouring,
)
from analytic.crosscheck.positional import biased_winner
from analytic.positional import budget


@pytest.mark.parametrize(
    "board",
    [
        *(tic_tac_toe(n, d) for n, d in [(1, 3), (2, 3), (3, 3), (4, 2), (5, 1)]),
        *(progressions(n, k) for n, k in [(9, 1), (9, 2), (14, 4), (3, 4)]),
        cliques(6, 4),
        cliques(3, 4),
        hex_board(4),
        spanning_trees(complete(5)),
        perfect_matchings(complete(6)),
    ],
)
def test_what_a_board_tells_without_listing(board):
    sets = set(board._members)
    assert len(sets) == len(board.sets) == sum(board._sizes().values())
    assert board._smallest() in sets if sets else board._smallest() is None
    for image in board._symmetries():
        assert {tuple(sorted(image[x] for x in members)) for members in sets} == sets
    for part in board._smaller():
        assert set(part.sets) <= set(board.sets)


def test_lines_are_the_collinear_triples():
    cells = list(product(range(3), repeat=3))
    lines = {
        frozenset((a, b, c))
        for a, b, c in combinations(cells, 3)
        if all(x + z == 2 * y for x, y, z in zip(a, b, c, strict=True))
    }
    assert set(tic_tac_toe(3, 3).sets) == lines


def test_hex_sets_are_the_minimal_crossings():
    grid = nx.grid_2d_graph(3, 3)
    grid.add_edges_from(((r, c + 1), (r + 1, c)) for r, c in product(range(2), repeat=2))
    grid.add_edges_from((side, (r, c)) for side, r in [("top", 0), ("bottom", 2)] for c in range(3))
    paths = {frozenset(path[1:-1]) for path in nx.all_simple_paths(grid, "top", "bottom")}
    assert set(hex_board(3).sets) == {a for a in paths if not any(b < a for b in paths)}


def test_hex_on_four_is_won_on_the_short_diagonal():
    assert sum(maker_breaker(hex_board(4)).move) == 3
    assert sum(maker_breaker(hex_board(4), first="breaker").move) == 3


def test_ramsey_and_van_der_waerden_numbers():
    assert two_colouring(cliques(5, 3)) and not two_colouring(cliques(6, 3))
    assert two_colouring(progressions(8, 3)) and not two_colouring(progressions(9, 3))
    assert two_colouring(progressions(34, 4)) and not two_colouring(progressions(35, 4))


def test_known_results():
    assert [maker_breaker(tic_tac_toe(n)).winner for n in (3, 4, 5)] == ["maker", *["breaker"] * 2]
    assert [strong_game(tic_tac_toe(n)).winner for n in (2, 3, 4, 5)] == ["first", *["draw"] * 3]
    assert strong_game(tic_tac_toe(3, 3)).move == (1, 1, 1)
    assert [maker_breaker(progressions(n, 4)).winner for n in (12, 13)] == ["breaker", "maker"]


def test_large_boards_are_won_on_a_part():
    assert "on the part" in maker_breaker(progressions(10**5, 4)).reason
    assert maker_breaker(cliques(300, 3), first="breaker").winner == "maker"
    assert strong_game(cliques(300, 4)).move == (0, 1)


@pytest.mark.parametrize("first", ["avoider", "enforcer"])
def test_enforcer_wins_on_a_part(first):
    # K_300 holds K_5 and an even number of other edges. The cube has no draw, and he can play
    # opposite her cells if he starts, or steal her strategy if he doesn't.
    assert biased_winner(cliques(5, 3).vertices, cliques(5, 3).sets, 1, 1, first) == "enforcer"
    for board in (cliques(300, 3), tic_tac_toe(3, 3)):
        assert avoider_enforcer(board, first=first).winner == "enforcer"


def test_cells_can_be_reused_as_elements():
    spared = hypergraph(tic_tac_toe(2), spare=2)
    assert spared.vertices == (0, 1, (0, 0), (0, 1), (1, 0), (1, 1))
    assert avoider_enforcer(spared, 2, 4).winner == "avoider"
    assert evaluate("maker_breaker(hypergraph(hex_board(3).sets)).move") == "(1, 1)"


def test_avoider_may_have_to_take_everything():
    assert avoider_enforcer(tic_tac_toe(300), p=10**12).winner == "enforcer"


def test_parity_decides_disjoint_pairs():
    pairs = hypergraph([[2 * i, 2 * i + 1] for i in range(30)])
    assert [avoider_enforcer(pairs, q=q).winner for q in range(1, 7)] == ["avoider", "enforcer"] * 3


def test_sums_are_exact_and_bounds_strict():
    assert erdos_selfridge(tic_tac_toe(4)).sum == Fraction(10, 16)
    assert not erdos_selfridge([[0, 1], [0, 2]]).holds
    assert not avoider_criterion([[0, 1]], p=2, q=2).holds
    assert not beck_criterion([[0, 1, 2], [0, 1, 3]], p=2, q=3).holds  # 2 · 4^(−3/2) = 1/4
    assert float(beck_criterion(tic_tac_toe(3), 2, 4).sum) == pytest.approx(8 / 5**1.5)


def test_an_empty_set_and_no_sets():
    assert maker_breaker([[], [0]], first="breaker").winner == "maker"
    assert avoider_enforcer([[], [0]]).winner == "enforcer"
    assert maker_breaker([]).winner == "breaker"
    assert avoider_enforcer([]).move is None


def test_an_outcome_pickles_before_its_move_is_known():
    assert pickle.loads(pickle.dumps(maker_breaker(hex_board(3)))).move == (1, 1)


def test_too_large_is_undecided(monkeypatch):
    with pytest.raises(Undecided, match="the winner is maker, but no move is known"):
        _ = maker_breaker(hex_board(11)).move
    with pytest.raises(Undecided, match=r"^avoider_enforcer: the board is too large"):
        avoider_enforcer(perfect_matchings(complete(200)), q=30)
    monkeypatch.setattr(budget, "MAX_STEPS", 50_000)
    with pytest.raises(Undecided, match="passed 50,000 steps"):
        strong_game(tic_tac_toe(4, 3))


@pytest.mark.parametrize("bad", [-1, 1.5, math.inf, True, None, "no such file", [1]])
def test_bad_input_names_the_function(bad):
    board = tic_tac_toe(3)
    for function, *arguments in [
        (maker_breaker, bad),
        (maker_breaker, board, bad),
        (avoider_enforcer, board, 1, 1, bad),
        (strong_game, bad),
        (tic_tac_toe, 3, bad),
        (hex_board, bad),
        (cliques, 5, bad),
        (spanning_trees, bad),
        (tree_packing, bad),
    ]:
        with pytest.raises(InvalidInput, match=f"^{function.__name__}: "):
            function(*arguments)
