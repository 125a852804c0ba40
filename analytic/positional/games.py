"""The three positional games. Each tries theorems and criteria, and then searches."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain
from math import comb

from ..errors import InvalidInput, Undecided
from ..graphs.hypergraphs import Hypergraph
from .avoider_search import AvoiderSearch
from .board import Board, as_board
from .budget import MAX_STEPS, MAX_TRIAL_STEPS, Budget, asked_by
from .classic_boards import Cliques, Hex
from .colourings import find_colouring
from .connectivity import enforced_tree, made_tree
from .criteria import AVOIDER_ENFORCER, MAKER_BREAKER, Criterion, avoider_sum, breaker_sum
from .graph_boards import PerfectMatchings, SpanningTrees
from .layout import Layout
from .matching_game import enforced_matching, made_matching
from .pairings import private_pairs
from .potentials import greedy_turn
from .rank_three import RankThreeSearch, rank_three_proof
from .rules import Outcome, Proof, Rules, counted, read_rules
from .strong_search import StrongSearch
from .weak_search import WeakSearch

#: A board with more elements than this is first tried on parts of it.
SMALL_BOARD = 40
#: A board with more elements than this is searched only briefly, for a short win.
MAX_LONG_SEARCH = 256

_STEALING = ", so the starter wins by strategy stealing"


def maker_breaker(board: Hypergraph, p: int = 1, q: int = 1, first: str = "maker") -> Outcome:
    """The game in which Maker wants all of some set, and Breaker wants to stop her.

    In turn Maker takes p free elements and Breaker q. The winner is proved by a theorem,
    a criterion or a search. With sets of at most three elements at 1:1, three rounds of
    search are enough. A board too large for all of these is undecided.

    >>> game = maker_breaker(tic_tac_toe(3))
    >>> game.winner, game.move
    ('maker', (1, 1))
    """
    rules = read_rules("maker_breaker", board, p, q, first, MAKER_BREAKER)
    with asked_by("maker_breaker"):
        proof = _without_search(rules) or _weak_on_part(rules) or _weak(rules)
    return Outcome("maker_breaker", rules, proof, MAKER_BREAKER)


def avoider_enforcer(board: Hypergraph, p: int = 1, q: int = 1, first: str = "avoider") -> Outcome:
    """The game in which Avoider loses if she gets all of some set, as Enforcer wants.

    In turn Avoider takes exactly p free elements and Enforcer exactly q; the last turn takes
    what is left. A larger bias may help or hurt, and elements in no set count. The winner is
    proved by a theorem, the Avoider criterion or a search, or else is undecided.

    >>> [avoider_enforcer(perfect_matchings(complete(4)), q=q).winner for q in (3, 4, 5)]
    ['avoider', 'enforcer', 'avoider']
    """
    rules = read_rules("avoider_enforcer", board, p, q, first, AVOIDER_ENFORCER)
    with asked_by("avoider_enforcer"):
        proof = _avoiding(rules)
    return Outcome("avoider_enforcer", rules, proof, AVOIDER_ENFORCER)


def strong_game(board: Hypergraph) -> Outcome:
    """The game in which two players take an element in turn, and the first to get a set wins.

    By strategy stealing the second player never wins, so the result is "first" or "draw".
    It is a draw if Breaker wins the Maker–Breaker game, and a win if the board has no
    2-colouring. Otherwise it is searched.

    >>> strong_game(tic_tac_toe(3)).winner, strong_game(tic_tac_toe(3, d=3)).winner
    ('draw', 'first')
    """
    rules = Rules(as_board(board, "strong_game"))
    with asked_by("strong_game"):
        proof = _strong(rules)
    return Outcome("strong_game", rules, proof, ("first", "draw"))


def _layout(board: Board, budget: Budget | None = None) -> Layout:
    layout = Layout(board, budget or Budget())
    if len(layout.elements) > MAX_LONG_SEARCH and max(board._sizes()) > 3:
        layout.budget.steps = min(layout.budget.steps, 2 * MAX_TRIAL_STEPS)
    return layout


def _searched(layout: Layout) -> str:
    return f"exhaustive search of {counted(max(layout.budget.positions, 1), 'position')}"


def _out_of_reach(rules: Rules, smallest: tuple[int, ...] | None, player: str) -> str | None:
    """Why Maker or Avoider can't get a set whatever is played, if that is so."""
    if smallest is None:
        return "the board has no sets"
    if (share := rules.share(rules.size)) < len(smallest):
        return (
            f"{player} gets {counted(share, 'element')}, and a set has at least {len(smallest):,}"
        )
    return None


def _greedy(rules: Rules, criterion: Criterion, breaker: bool) -> list[int]:
    """The starter's turn in the proof of a criterion. With enough to spare, any turn will do."""
    if criterion._survives(rules.p):
        return []
    return greedy_turn(rules.board, criterion._weight, rules.first_bias, breaker)


def _without_search(rules: Rules) -> Proof | None:
    """The Maker–Breaker game by counting, by a theorem on its board, or by Beck's criterion."""
    board = rules.board
    smallest = board._smallest()
    if reason := _out_of_reach(rules, smallest, "Maker"):
        return Proof(False, reason)
    if smallest is not None and len(smallest) <= rules.p * rules.starts:
        reason = f"Maker takes a set of {counted(len(smallest), 'element')} at once"
        return Proof(True, reason, smallest)
    if isinstance(board, Hex) and rules.first_bias == max(rules.p, rules.q):
        reason = "strategy stealing: Hex has no draw, and the two players' goals are mirror images"
        return Proof(rules.starts, reason, partial(_weak_turn, rules))
    if isinstance(board, SpanningTrees) and (proof := made_tree(board, rules)):
        return proof
    if isinstance(board, PerfectMatchings) and (proof := made_matching(board, rules)):
        return proof
    if (criterion := breaker_sum(rules)).holds:
        return Proof(False, str(criterion), partial(_greedy, rules, criterion, True))
    return None


def _pairing(rules: Rules) -> Proof | None:
    """Breaker's win by a pair for each set. He may open anywhere."""
    if rules.p == 1 and 2 * sum(rules.board._sizes().values()) <= rules.size:
        with suppress(Undecided):
            if pairs := private_pairs(rules.board._members, Budget(10 * MAX_TRIAL_STEPS)):
                reason = (
                    f"a Hales–Jewett pairing: each of {counted(len(pairs), 'set')} has its own pair"
                )
                return Proof(False, reason, pairs[0][:1])
    return None


def _parts(board: Board) -> Iterable[Board]:
    return board._smaller() if len(board.vertices) > SMALL_BOARD else ()


def _uncolourable(board: Board) -> str | None:
    """Why every 2-colouring of the board has a set of one colour, if that is soon seen."""
    if isinstance(board, Cliques) and board._n >= (bound := comb(2 * board._k - 2, board._k - 1)):
        return f"Ramsey's theorem: from K_{bound} on the board is not 2-colourable"
    budget = Budget(MAX_TRIAL_STEPS * (5 if len(board.vertices) > SMALL_BOARD else 1))
    with suppress(Undecided):
        for part in chain(_parts(board), [board]):
            if find_colouring(Layout(part, budget)) is None:
                return f"{part._title} is not 2-colourable (every colouring was refuted)"
    return None


def _weak_on_part(rules: Rules) -> Proof | None:
    """Maker's win on a smaller board inside a large one."""
    budget = Budget(MAX_STEPS // 4)
    with suppress(Undecided):
        for part in _parts(rules.board):
            proof = _weak_search(replace(rules, board=part), budget)
            if proof.wins:
                turn = [rules.board._index[name] for name in part._named(proof.elements())]
                return Proof(True, f"Maker wins on the part {part._title}: {proof.reason}", turn)
    return None


def _weak(rules: Rules) -> Proof:
    if proof := _pairing(rules):
        return proof
    # If Breaker could stop Maker as second player, she could stop him too, and colour the board.
    if rules.starts and rules.p >= rules.q and (reason := _uncolourable(rules.board)):
        return Proof(True, reason + _STEALING, partial(_weak_turn, rules))
    return _weak_search(rules)


def _weak_search(rules: Rules, budget: Budget | None = None) -> Proof:
    layout = _layout(rules.board, budget)
    if rules.p == rules.q == 1 and not any(layout.levels[4:]):
        turn, reason = rank_three_proof(layout, rules.starts)
    else:
        turn, reason = WeakSearch(layout, rules.p, rules.q).opening(rules.starts), _searched(layout)
    return Proof(
        (turn is not None) == rules.starts, reason, [layout.elements[x] for x in turn or ()]
    )


def _weak_turn(rules: Rules) -> Sequence[int]:
    return _weak_search(rules).elements()


def _avoiding(rules: Rules) -> Proof:
    board = rules.board
    smallest = board._smallest()
    if reason := _out_of_reach(rules, smallest, "Avoider"):
        return Proof(True, reason)
    if smallest == ():
        return Proof(False, "a set is empty, so Avoider has it already")
    if rules.share(rules.size) == rules.size:
        return Proof(False, "Avoider takes the whole board in her first turn")
    if isinstance(board, SpanningTrees) and (proof := enforced_tree(board, rules)):
        return proof
    if isinstance(board, PerfectMatchings) and (proof := enforced_matching(board, rules)):
        return proof
    if (criterion := avoider_sum(rules)).holds:
        return Proof(True, str(criterion), partial(_greedy, rules, criterion, False))
    # A strategy that avoids while moving last also avoids while the opponent does. So if she
    # had one, Enforcer could follow it too, and between them they would colour the board.
    if rules.p == rules.q == rules.closing == 1 and (reason := _uncolourable(board)):
        reason += " and Avoider moves last, so Enforcer wins by strategy stealing"
        return Proof(False, reason, partial(_avoider_turn, rules))
    return _avoider_search(rules)


def _enforced_on_part(rules: Rules) -> Proof | None:
    """Enforcer's win on some of the sets."""
    board, budget = rules.board, Budget(MAX_STEPS // 4)
    with suppress(Undecided):
        for part in chain(_parts(board), [board]):
            layout = _layout(part, budget)
            layout.elements = [board._index[name] for name in part._named(layout.elements)]
            search = AvoiderSearch(layout, rules)
            for levels in chain(search.cores(), [layout.levels] * (part is not board)):
                if not search.avoids(levels, layout.free, search.symmetries(levels)):
                    turn, sets = search.opening(levels), counted(sum(levels).bit_count(), "set")
                    return Proof(False, f"{_searched(layout)} on just {sets}", turn or ())
    return None


def _avoider_search(rules: Rules) -> Proof:
    if proof := _enforced_on_part(rules):
        return proof
    layout = _layout(rules.board)
    turn = AvoiderSearch(layout, rules).opening(layout.levels)
    return Proof((turn is not None) == rules.starts, _searched(layout), turn or ())


def _avoider_turn(rules: Rules) -> Sequence[int]:
    return _avoider_search(rules).elements()


def _strong(rules: Rules) -> Proof:
    board = rules.board
    smallest = board._smallest()
    if smallest == ():
        raise InvalidInput("strong_game: a set is empty, so both players have it: remove it")
    if smallest is not None and len(smallest) == 1:
        return Proof(True, "the first player takes a set of 1 element at once", smallest)
    if (weak := _without_search(rules) or _pairing(rules)) and not weak.wins:
        return Proof(False, f"the second player draws as Breaker: {weak.reason}")
    if reason := _uncolourable(board):
        return Proof(True, reason + _STEALING, partial(_strong_turn, board))
    return _strong_search(board)


def _strong_search(board: Board) -> Proof:
    layout = _layout(board)
    weak = WeakSearch(layout, 1, 1) if any(layout.levels[4:]) else RankThreeSearch(layout)
    x = StrongSearch(weak).opening()
    return Proof(x is not None, _searched(layout), [] if x is None else [layout.elements[x]])


def _strong_turn(board: Board) -> Sequence[int]:
    return _strong_search(board).elements()
