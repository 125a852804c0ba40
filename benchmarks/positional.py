"""Almost-disjoint boards of rank 3, and the exact solvers against plain minimax."""

import random
from functools import partial
from itertools import combinations

from timing import duration, print_table, seconds

from analytic import avoider_enforcer, hypergraph, maker_breaker, progressions, strong_game
from analytic.crosscheck.positional import biased_winner, strong_winner


def almost_disjoint(n, seed, reach, edge_of_winning):
    """Random triples of nearby elements, no two sharing a pair.

    On the edge of winning, a triple is kept only if Breaker still wins: such boards are the
    hard ones, since every line of Maker's has to be refuted.
    """
    rng = random.Random(seed)
    sets, pairs = [], set()
    for _ in range(4 * n if edge_of_winning else n):
        start = rng.randrange(n)
        triple = sorted((start + step) % n for step in rng.sample(range(reach), 3))
        if pairs.isdisjoint(combinations(triple, 2)) and not (
            edge_of_winning and maker_breaker([*sets, triple]).winner == "maker"
        ):
            sets.append(triple)
            pairs.update(combinations(triple, 2))
    return hypergraph(sets, spare=n - len(set().union(*sets)))


def rank_three():
    for n, hard in [(60, False), (60, True), (240, False)]:
        boards = [almost_disjoint(n, seed, reach, hard) for seed in (1, 2) for reach in (6, 12, n)]
        wins = sum(maker_breaker(board).winner == "maker" for board in boards)
        worst = max(seconds(lambda b=board: maker_breaker(b).move, 1) for board in boards)
        kind = "Breaker only just wins" if hard else "random"
        yield n, kind, f"{wins} of {len(boards)}", duration(worst)


def against_minimax():
    board = progressions(13, 4)
    listed = (board.vertices, board.sets)
    for game, peer in [
        (maker_breaker, partial(biased_winner, *listed, 1, 1, "maker")),
        (avoider_enforcer, partial(biased_winner, *listed, 1, 1, "avoider")),
        (strong_game, partial(strong_winner, *listed)),
    ]:
        assert game(board).winner == peer()
        ours, theirs = seconds(partial(game, board)), seconds(peer, 1)
        yield game.__name__, duration(ours), duration(theirs), f"{theirs / ours:.3g}×"


if __name__ == "__main__":
    print_table(["Elements", "Almost-disjoint rank 3", "Maker wins", "Slowest"], rank_three())
    print_table(["On progressions(13, 4)", "analytic", "Plain minimax", "Ratio"], against_minimax())
