"""The connectivity games, decided without listing the spanning trees."""

from collections import Counter
from math import comb

from ..arguments import integer, word
from .budget import Budget
from .criteria import AVOIDER_ENFORCER
from .graph_boards import SpanningTrees
from .packing import ForestUnion, Partition, disjoint_trees
from .potentials import Weight
from .rules import Proof, Rules, counted
from .swapping import SwappingStrategy


def connectivity_threshold(n: int, first: str = "avoider") -> int:
    """The largest q at which Enforcer wins the 1:q connectivity game on K_n.

    It is ⌊n/2⌋ − 1, or ⌊n/2⌋ if n is odd and Avoider starts, and he wins at every smaller q
    (Hefetz, Krivelevich and Szabó). Beyond it Avoider gets fewer than n − 1 edges.

    >>> connectivity_threshold(9), connectivity_threshold(9, first="enforcer")
    (4, 3)
    """
    n = integer(n, "connectivity_threshold: n", least=3)
    starts = word(first, "connectivity_threshold: first", *AVOIDER_ENFORCER) == "avoider"
    return (n - 1) // 2 if starts else n // 2 - 1


def enforced_tree(board: SpanningTrees, rules: Rules) -> Proof | None:
    """Enforcer's win at bias 1:q, where a theorem gives it."""
    n, q = board._n, rules.q
    if rules.p > 1:
        return None
    if board._complete and q <= connectivity_threshold(
        max(n, 3), AVOIDER_ENFORCER[not rules.starts]
    ):
        if q == n // 2:
            return Proof(
                False,
                f"the threshold on K_{n}: Avoider gets exactly {n - 1} edges, and Enforcer keeps "
                "them free of cycles (Bednarska and Pikhurko)",
            )
        if rules.starts:
            return Proof(False, _packed(q))
    if len(board.vertices) < (q + 1) * (n - 1):
        return None
    trees = disjoint_trees(n, board._edges, q + 1, Budget())
    if len(trees) <= q:
        return None
    return Proof(False, _packed(q), board._elements(SwappingStrategy(board, trees).turn()))


def _packed(q: int) -> str:
    return f"tree packing: with {q + 1} edge-disjoint spanning trees Enforcer wins by swapping"


def made_tree(board: SpanningTrees, rules: Rules) -> Proof | None:
    """The Maker–Breaker game on a connected graph, where a theorem decides it."""
    n, p, q = board._n, rules.p, rules.q
    if board._complete:
        if q == 1 and n >= 4:
            return Proof(True, _LEHMAN)
        cuts = Counter(
            {k * (n - k): comb(n, k) // (1 + (2 * k == n)) for k in range(1, n // 2 + 1)}
        )
        if Weight(1 + p, 1, q).compare(cuts, {q: 1}) < 0:
            reason = f"Maker meets every cut D of K_{n}, as Σ {1 + p}^(−|D|/{q}) < 1/{1 + p}"
            return Proof(True, f"Beck's criterion: {reason}")
    if 1 in (p, q):
        proof = _lehman(board, rules.starts)
        # A larger bias never hurts a player of a Maker–Breaker game.
        if (q if proof.wins else p) == 1:
            return proof
    # In a first turn Maker can touch 2p vertices, and Breaker goes for another.
    stars = sorted(board._incident, key=len)
    touched = 2 * p if rules.starts else 0
    if touched < n and len(star := stars[touched]) <= q:
        reason = f"Breaker isolates a vertex of degree at most {len(star)} in his first turn"
        return Proof(False, reason, list(star.values()))
    return None


_LEHMAN = "Lehman's theorem: the graph has 2 edge-disjoint spanning trees"


def _lehman(board: SpanningTrees, starts: bool) -> Proof:
    """At 1:1 Maker wins as second player just when there are two edge-disjoint spanning trees."""
    n, edges = board._n, board._edges
    union = ForestUnion(n, edges, 2, Budget())
    lacking = 2 * (n - 1) - len(union.home)
    if not lacking:
        return Proof(True, _LEHMAN)
    if lacking == 1 and starts:
        short, tree = sorted((forest.edges() for forest in union.forests), key=len)
        pieces = Partition(n)
        for edge in short:
            pieces.join(*edge)
        return Proof(
            True,
            "Lehman's theorem: Maker's first edge completes 2 spanning trees that share no other",
            board._elements([next(edge for edge in tree if pieces.separates(*edge))]),
        )
    crossing = [x for x, edge in enumerate(edges) if union.clumps.separates(*edge)]
    parts = union.clumps.classes
    return Proof(
        False,
        f"Lehman's theorem: {parts:,} parts of the graph are joined by only "
        f"{counted(len(crossing), 'edge')}, where Maker needs {2 * (parts - 1) - starts:,}",
        crossing[:1],
    )
