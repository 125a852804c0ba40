import pickle
from functools import reduce
from operator import xor

import networkx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from analytic import (
    InvalidInput,
    Undecided,
    at_least_half,
    complete,
    flips,
    graph_game,
    grundys_game,
    nim,
    octal,
    subtraction,
)
from analytic.crosscheck import impartial as brute
from analytic.impartial import positions

games = st.one_of(
    st.just((nim, brute.nim_rule)),
    st.just((at_least_half, brute.at_least_half_rule)),
    st.just((grundys_game, brute.grundys_rule)),
    st.lists(st.integers(1, 5), min_size=1).map(
        lambda amounts: (subtraction(amounts), brute.subtraction_rule(amounts))
    ),
    st.from_regex(r"[04]\.[0-7]{1,3}", fullmatch=True).map(
        lambda code: (octal(code), brute.octal_rule(code))
    ),
)
arcs = st.lists(st.lists(st.integers(0, 8), min_size=2, max_size=2, unique=True).map(sorted))


@given(st.lists(st.tuples(games, st.integers(0, 6)), min_size=1, max_size=3))
def test_sums_agree_with_minimax_on_the_whole_position(heaps):
    position = sum(game.heaps([size]) for (game, _), size in heaps)
    value, moves = brute.solve_heaps([(rule, size) for (_, rule), size in heaps])
    assert (position.grundy, position.moves) == (value, moves)
    assert position.winner == ("first" if moves else "second")
    assert position.move == (moves[0] if moves else None)
    assert position.reason.startswith("the Grundy value is")


@pytest.mark.parametrize("code", ["0.07", "0.77", "0.4", "4.3", "0.137"])
def test_moves_past_the_table_are_those_of_the_mex_rule(code):
    rule = brute.octal_rule(code)
    values = brute.heap_values(rule, 402)
    for size in (400, 401):
        for other in range(8):
            expected = [
                [size, list(left)]
                for left in sorted(rule(size))
                if reduce(xor, (values[a] for a in left), 0) == other
            ]
            moves = (octal(code).heaps([size]) + nim.heaps([other])).moves
            assert [move for move in moves if move[0] == size] == expected


def test_one_move_is_given_where_there_are_too_many_to_list(monkeypatch):
    monkeypatch.setattr(positions, "MAX_MOVES", 100)
    position = octal("0.07").heaps([10**30])
    with pytest.raises(InvalidInput, match=r"\.move gives one"):
        _ = position.moves
    _, left = position.move
    assert sum(left) == 10**30 - 2
    assert octal("0.07").heaps(left).winner == "second"


@given(st.text("+--", max_size=13))
def test_flips_agree_with_play_on_the_text(row):
    assert flips(row).grundy == brute.flips_value(row)


@given(arcs, st.integers(0, 3))
def test_graph_games_agree_with_minimax(pairs, heap):
    position = graph_game([*pairs, [0]], 0)
    value, moves = brute.solve_graph_game(pairs, 0)
    assert (position.grundy, position.moves) == (value, sorted(moves))
    # The sum with a heap is the game on the product graph, as in the definition of a sum.
    product = [[(u, h), (v, h)] for u, v in pairs for h in range(4)]
    product += [[(u, h), (u, g)] for u in range(9) for h in range(4) for g in range(h)]
    value, moves = brute.solve_graph_game(product, (0, heap))
    total = position + nim.heaps([heap])
    assert total.grundy == value
    assert total.moves == [[heap, [h] if h else []] for v, h in moves if v == 0] + sorted(
        v for v, _ in moves if v
    )


def test_graph_games_come_from_networkx_and_from_files(tmp_path):
    assert graph_game(networkx.path_graph(5000, networkx.DiGraph), 0).moves == [1]
    file = tmp_path / "arcs.csv"
    for text in ("a,b\nb,c\na,c\n", "Target;Source\nb;a\nc;b\nc;a\n"):
        file.write_text(text)
        assert graph_game(file, "a").moves == ["c"]


def test_positions_pickle_and_print_briefly():
    position = flips("--+----") + graph_game([[1, 2]], 1) + nim.heaps([10**5000] * 1000)
    assert pickle.loads(pickle.dumps(position)).grundy == position.grundy == 1 ^ 2 ^ 1
    assert len(repr(position) + position.reason) < 1500


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: graph_game([[1, 2], [2, 3], [3, 1]], 1), "cycle 1 → 2 → 3 → 1"),
        (lambda: graph_game([[1, 1]], 1), "cycle"),
        (lambda: graph_game([[1, 2]], 3), "not a vertex"),
        (lambda: graph_game(complete(3), 0), "undirected"),
        (lambda: graph_game([[1, 2, 3]], 1), "two ends"),
        (lambda: flips("--x"), "only"),
        (lambda: flips(5), "quotes"),
        (lambda: nim.heaps([1]) + 1, "adds to another"),
        (lambda: 1 + nim.heaps([1]), "adds to another"),
        (lambda: nim + nim, "add positions"),
    ],
)
def test_bad_input_is_explained(call, message):
    with pytest.raises(InvalidInput, match=message):
        call()


def test_brute_force_declines_large_games():
    with pytest.raises(Undecided):
        brute.solve_heaps([(brute.nim_rule, 10**30)])
    with pytest.raises(Undecided):
        brute.solve_heaps([(brute.subtraction_rule([1]), 10**4)])
