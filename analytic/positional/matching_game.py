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
    """The largest q at which Hall's theorem makes Enforcer force a perfect matching of K_2n.

    At bias 1:q he avoids every k × (n + 1 − k) block of edges between two halves, which the
    Avoider criterion allows while Σ C(n, k) C(n, k − 1) (1 + 1/q)^(−k(n+1−k)) is below
    (1 + 1/q)^(−q). He then wins at every smaller q too. It is 0 if even q = 1 fails.

    >>> [hall_bias(n) for n in (20, 100, 1000)]
    [3, 12, 85]
    """
    n = integer(n, "hall_bias: n", least=1, most=MAX_HALL)
    blocks = _blocks(n)
    # The sum rises with q and the bound falls. At q = n the term k = 1 is already too large.
    return bisect_left(
        range(1, n), True, key=lambda q: Weight(q + 1, q).compare(blocks, {q: 1}) >= 0
    )


def enforced_matching(board: PerfectMatchings, rules: Rules) -> Proof | None:
    """Enforcer's win on a complete graph, where the Hall argument gives it."""
    n = board._n // 2
    if not board._complete or rules.p > 1 or rules.q > (bias := hall_bias(n)):
        return None
    # He spends a first turn inside one half. Of the other edges inside the halves he sets
    # aside a multiple of q + 1, where he answers Avoider; the few left over lie in no block.
    inside = board._elements((0, v) for v in range(1, rules.q + 1))
    reason = f"Hall's theorem and the Avoider criterion: on K_{2 * n} Enforcer wins for q ≤ {bias}"
    return Proof(False, reason, inside)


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
