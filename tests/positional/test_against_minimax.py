"""Winners, moves and witnesses on random small boards, against plain minimax."""

import random
from itertools import combinations, product

import pytest

from analytic import (
    avoider_criterion,
    avoider_enforcer,
    beck_criterion,
    cliques,
    graph,
    hales_jewett_pairing,
    hex_board,
    hypergraph,
    kutz_chain,
    maker_breaker,
    perfect_matchings,
    progressions,
    spanning_trees,
    strong_game,
    tic_tac_toe,
    two_colouring,
)
from analytic.crosscheck.positional import biased_winner, strong_winner
from analytic.positional import avoider_search
from analytic.positional.board import as_board
from analytic.positional.budget import Budget
from analytic.positional.layout import Layout
from analytic.positional.rank_three import RankThreeSearch
from analytic.positional.weak_search import WeakSearch

STARTERS = {
    "maker": maker_breaker,
    "breaker": maker_breaker,
    "avoider": avoider_enforcer,
    "enforcer": avoider_enforcer,
}


def random_board(rng, most=8, sizes=(1, 2, 2, 3, 3, 3, 3, 4, 4, 5)):
    n = rng.randint(2, most)
    sets = [rng.sample(range(n), min(n, rng.choice(sizes))) for _ in range(rng.randint(1, n + 2))]
    return hypergraph(sets, spare=rng.choice([0, 0, 1]))


def random_graph(rng):
    n = rng.randint(2, 6)
    edges = list(combinations(range(n), 2))
    return graph(rng.sample(edges, rng.randint(1, min(len(edges), 9))))


def check(board, p, q, first):
    game = STARTERS[first](board, p, q, first)
    rules = (board.vertices, board.sets, p, q, first)
    assert game.winner == biased_winner(*rules), (rules, game)
    if game.winner == first:
        bias = p if first in ("maker", "avoider") else q
        turn = game.move if bias > 1 else [game.move]
        assert len(set(turn)) == min(bias, len(board.vertices))
        assert biased_winner(*rules, turn) == first, (rules, game)
    else:
        assert game.move is None
    return game.reason


def check_strong(board):
    game = strong_game(board)
    assert game.winner == strong_winner(board.vertices, board.sets), board.sets
    if game.winner == "first":
        assert strong_winner(board.vertices, board.sets, [game.move]) == "first", board.sets
    return game.reason


def mentioned(reasons, *phrases):
    return all(any(phrase in reason for reason in reasons) for phrase in phrases)


@pytest.mark.parametrize("first", STARTERS)
def test_biased_games(first):
    rng = random.Random(first)
    reasons = [
        check(random_board(rng), rng.choice([1, 1, 1, 2, 3]), rng.choice([1, 1, 2, 3]), first)
        for _ in range(300)
    ]
    assert mentioned(reasons, "criterion", "search")


@pytest.mark.parametrize("endgame", [0, 4])
def test_avoider_enforcer_above_the_endgame(endgame, monkeypatch):
    monkeypatch.setattr(avoider_search, "ENDGAME", endgame)
    rng = random.Random(endgame)
    reasons = [
        check(
            random_board(rng, sizes=(2, 2, 3, 3, 3, 4)),
            rng.choice([1, 1, 2]),
            rng.choice([1, 1, 2]),
            rng.choice(["avoider", "enforcer"]),
        )
        for _ in range(150)
    ]
    assert mentioned(reasons, "on just", "criterion")


def test_enforcer_steals_a_strategy_only_when_avoider_moves_last():
    rng = random.Random(7)
    reasons = []
    for _ in range(60):
        triples = rng.sample(list(combinations(range(6), 3)), rng.randint(9, 16))
        board = hypergraph(triples, spare=rng.randint(0, 1))
        reasons += [check(board, 1, 1, first) for first in ("avoider", "enforcer")]
    assert mentioned(reasons, "strategy stealing", "search")


def test_strong_games():
    rng = random.Random(1)
    reasons = [check_strong(random_board(rng, sizes=(2, 2, 3, 3, 3, 4))) for _ in range(300)]
    assert mentioned(reasons, "as Breaker", "2-colourable", "search")


@pytest.mark.parametrize("first", STARTERS)
def test_games_on_graphs(first):
    rng = random.Random(first)
    reasons = [
        check(kind(random_graph(rng)), rng.choice([1, 1, 2]), rng.choice([1, 1, 2]), first)
        for kind in [spanning_trees, spanning_trees, perfect_matchings] * 40
    ]
    assert mentioned(reasons, "Lehman" if STARTERS[first] is maker_breaker else "tree packing")


@pytest.mark.parametrize(
    "board", [tic_tac_toe(3), tic_tac_toe(2, 3), hex_board(3), progressions(8, 3), cliques(4, 3)]
)
def test_boards_with_symmetries(board):
    check_strong(board)
    for p, q, first in product([1, 2], [1, 2], STARTERS):
        check(board, p, q, first)


def test_each_criterion_is_sufficient():
    rng = random.Random(2)
    held = 0
    for _ in range(400):
        board, first = random_board(rng, 7), rng.choice(list(STARTERS))
        p, q = rng.randint(1, 3), rng.randint(1, 3)
        making = STARTERS[first] is maker_breaker
        if (beck_criterion if making else avoider_criterion)(board, p, q, first).holds:
            held += 1
            assert biased_winner(board.vertices, board.sets, p, q, first) in ("breaker", "avoider")
    assert held > 50


def test_witnesses():
    rng = random.Random(3)
    for _ in range(200):
        board = random_board(rng, 6, sizes=(2, 3, 3, 4))
        elements, sets = board.vertices, board.sets
        winner = biased_winner(elements, sets, 1, 1, "maker")

        def proper(red, sets=sets):
            return all(0 < len(members & set(red)) < len(members) for members in sets)

        def covers(pairs, sets=sets):
            apart = len({x for pair in pairs for x in pair}) == 2 * len(pairs)
            return apart and all(any(set(pair) <= members for pair in pairs) for members in sets)

        if colouring := two_colouring(board):
            assert proper(colouring[0]) and sorted(colouring[0] + colouring[1]) == list(elements)
        else:
            assert not any(proper(red) for k in range(4) for red in combinations(elements, k))
            assert winner == "maker"
        if pairs := hales_jewett_pairing(board):
            assert covers(pairs) and winner == "breaker"
        else:
            couples = list(combinations(elements, 2))
            assert not any(covers(some) for k in range(4) for some in combinations(couples, k))


def is_chain(sets):
    return [len(members) for members in sets] == [2, *[3] * (len(sets) - 2), 2] and all(
        len(set(sets[i]) & set(sets[j])) == (j == i + 1)
        for i, j in combinations(range(len(sets)), 2)
    )


def has_chain(sets, path=()):
    used = frozenset().union(*path[:-1])
    return is_chain(path) or any(
        has_chain(sets, (*path, members))
        for members in sets
        if (len(members & path[-1]) == 1 and not members & used if path else len(members) == 2)
    )


def test_a_chain_is_found_whenever_there_is_one():
    rng = random.Random(4)
    found = 0
    for _ in range(600):
        runs = [rng.sample(range(i, i + 4), 3) for i in rng.choices(range(1, 8), k=9)]
        board = hypergraph([[0, 1], [rng.randint(7, 10), 11], *runs])
        chain = kutz_chain(board)
        assert (chain is not None) == has_chain(board.sets), board.sets
        assert chain is None or is_chain(chain)
        found += chain is not None
    assert 100 < found < 500


def test_three_rounds_agree_with_the_unlimited_search():
    rng = random.Random(5)
    wins = cuts = 0
    for _ in range(500):
        n = rng.randint(8, 20)
        starts = rng.choices(range(n - 5), k=rng.randint(n // 2, n))
        sets = [rng.sample(range(i, i + 6), rng.choice([2] + [3] * 20)) for i in starts]
        layout = Layout(as_board(sets, "test"), Budget())
        limited, unlimited = RankThreeSearch(layout), WeakSearch(layout, 1, 1)
        turn = limited.opening(True)
        assert (turn is None) == (unlimited.opening(True) is None), sets
        assert (limited.opening(False) is None) == (unlimited.opening(False) is None), sets
        if turn:
            free = layout.free ^ 1 << turn[0]
            assert unlimited.breaker(layout.claim(layout.levels, free, turn[0]), free, 1, ()).zone
        wins += turn is not None
        cuts += limited.articulations
    assert 50 < wins < 450 and cuts > 10


def test_rank_three():
    rng = random.Random(6)
    reasons = [
        check(random_board(rng, 9, sizes=[2] + [3] * 9), 1, 1, rng.choice(["maker", "breaker"]))
        for _ in range(200)
    ]
    assert mentioned(reasons, "Maker can force", "Maker can't force", "path lemma", "pairing")
