"""The perfect matching game on K_2n, by Hall's theorem.

Split the vertices into halves. A set of edges between them has a perfect matching when it
meets every *block*: all the edges from k vertices of one half to n + 1 − k of the other. So
one player gets a matching just when the other gets no whole block, and the roles change.
"""

from bisect import bisect_left
from collections import Counter

from flint import fmpz

from ..arguments import integer
from .graph_boards import PerfectMatchings
from .potentials import Weight
from .rules import Proof, Rules

#: The largest n of `hall_bias`.
MAX_HALL = 10_000


def _blocks(n: int) -> Counter[int]:
    """How many blocks there are of each size."""
    sizes: Counter[int] = Counter()
    count = fmpz(n)  # C(n, k) · C(n, k − 1)
    for k in range(1, n + 1):
        sizes[k * (n + 1 - k)] += int(count)
        count = count * ((n - k) * (n + 1 - k)) // (k * (k + 1))
    return sizes


def hall_bias(n: int) -> int:
    """The largest q at which the Hall argument gives Enforcer a perfect matching of K_2n.

    In the argument of Hefetz, Krivelevich and Szabó he sets aside the edges inside two halves,
    and the least number t of others that makes them a multiple of q + 1. At bias 1:q he then
    avoids what is left of every k × (n + 1 − k) block, which the Avoider criterion allows if
    Σ C(n, k) C(n, k − 1) (1 + 1/q)^(t − k(n+1−k)) is below (1 + 1/q)^(−q). It is 0 if no q does.

    He wins at every smaller q too. `avoider_enforcer` sets nothing aside, and may prove more.

    >>> [hall_bias(n) for n in (20, 100, 1000)]
    [3, 11, 84]
    """
    n = integer(n, "hall_bias: n", least=1, most=MAX_HALL)
    blocks = _blocks(n)
    # With t = 0 the sum rises with q and the bound falls, and at q = n one term is too large.
    q = bisect_left(range(1, n), True, key=lambda q: not _avoidable(blocks, q, q))
    while q and not _avoidable(blocks, q, q + -n * (n - 1) % (q + 1)):
        q -= 1
    return q


def _avoidable(blocks: Counter[int], q: int, margin: int) -> bool:
    return Weight(q + 1, q).compare(blocks, {margin: 1}) < 0


def enforced_matching(board: PerfectMatchings, rules: Rules) -> Proof | None:
    """Enforcer's win on a complete graph, by avoiding every block.

    The Avoider criterion holds whatever the opponent's bias, and however many elements lie in
    no set. So it applies to the whole graph, with the edges inside the halves spare.
    """
    n, q = board._n // 2, rules.q
    margin = 0 if rules.closing else q
    if not board._complete or q >= n or not _avoidable(_blocks(n), q, margin):
        return None
    bound = f"({q + 1}/{q})^(−{q})" if margin else "1 and Avoider moves last"
    return Proof(
        False,
        f"Hall's theorem and the Avoider criterion: in K_{n},{n} Enforcer avoids every "
        f"k × ({n + 1} − k) block D, as Σ ({q + 1}/{q})^(−|D|) < {bound}",
        board._elements((0, v) for v in range(1, q + 1)),  # spare edges are the lightest
    )


def made_matching(board: PerfectMatchings, rules: Rules) -> Proof | None:
    """Maker's win on a complete graph, even as second player, by breaking every block."""
    n, p, q = board._n // 2, rules.p, rules.q
    if not board._complete or Weight(1 + p, 1, q).compare(_blocks(n), {q: 1}) >= 0:
        return None
    return Proof(
        True,
        f"Hall's theorem and Beck's criterion: in K_{n},{n} Maker meets every k × ({n + 1} − k) "
        f"block D, as Σ {1 + p}^(−|D|/{q}) < 1/{1 + p}",
    )
