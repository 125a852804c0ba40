"""Leaf removal and geography on seeded samples of G(n, λ/n)."""

from collections.abc import Callable
from math import e, exp, sqrt
from typing import Any

import numpy as np

from ..errors import Undecided
from .runs import Sample

#: Standard errors come from the spread between this many independent graphs.
GRAPHS = 16
#: The vertices of a graph for leaf removal, and for geography.
VERTICES, GAME_VERTICES = 100_000, 20_000
#: The greatest mean degree, and the longest game, that a cross-check simulates.
MAX_DEGREE, MAX_MOVES = 10, 200


def sample_edges(n: int, lambda_: float, rng: np.random.Generator) -> tuple[Any, Any]:
    """The two ends of each edge. The gaps between the pairs that are chosen are geometric."""
    pairs, chance = n * (n - 1) // 2, min(lambda_ / n, 1)
    expected = pairs * chance
    if expected < 1e-12:
        return np.zeros(0, np.int64), np.zeros(0, np.int64)
    gaps = rng.geometric(chance, int(expected + 10 * sqrt(expected) + 30))
    chosen = np.cumsum(np.minimum(gaps, pairs + 1)) - 1
    # Pair number i joins the vertex i mod n to the one that is 1 + ⌊i/n⌋ further round a circle.
    distance, u = np.divmod(chosen[chosen < pairs], n)
    return u, (u + distance + 1) % n


def remove_leaves(n: int, u: Any, v: Any) -> tuple[int, int]:
    """Karp and Sipser's first phase: the pairs that it matches, and the size of the core."""
    matched = 0
    while True:
        degree = np.bincount(u, minlength=n) + np.bincount(v, minlength=n)
        leaf = degree == 1
        at_u, at_v = leaf[u], leaf[v]
        # Each neighbour of a leaf is matched to one; of a lone edge, only one end counts.
        taken = np.zeros(n, bool)
        taken[v[at_u]] = taken[u[at_v & ~at_u]] = True
        if not taken.any():
            return matched, int(np.count_nonzero(degree))
        matched += int(taken.sum())
        kept = ~(taken[u] | taken[v])
        u, v = u[kept], v[kept]


def undecided_share(n: int, u: Any, v: Any, moves: int) -> float:
    """The share of starts from which neither player can force the other to be stuck in time.

    The token never goes straight back, and longer cycles are unrolled.
    """
    if not moves:
        return 1.0
    tail, head = np.concatenate([u, v]), np.concatenate([v, u])
    # For each arc: whether he who is to move after it is known to lose, and whether he may.
    loses, may_lose = np.zeros(len(tail), bool), np.ones(len(tail), bool)
    for _ in range(moves):
        good, hopeful = (np.bincount(tail[arcs], minlength=n) for arcs in (loses, may_lose))
        known = np.count_nonzero(loses) - np.count_nonzero(may_lose)
        loses, may_lose = (
            hopeful[head] == np.roll(may_lose, len(u)),
            good[head] == np.roll(loses, len(u)),
        )
        if known == np.count_nonzero(loses) - np.count_nonzero(may_lose):
            break
    return float(np.mean((good == 0) & (hopeful > 0)))


def average(
    n: int, lambda_: float, seed: int, measure: Callable[[Any, Any], float]
) -> tuple[float, float]:
    """The mean of a measure over independent graphs, and its standard error."""
    rng = np.random.default_rng(seed)
    values = [measure(*sample_edges(n, lambda_, rng)) for _ in range(GRAPHS)]
    return float(np.mean(values)), float(np.std(values, ddof=1)) / sqrt(GRAPHS)


def _leaf_removal(lambda_: float, measure: Callable[[int, int], float], bias: float) -> Sample:
    if lambda_ > MAX_DEGREE:
        raise Undecided("the graphs would have too many edges")
    n = VERTICES
    mean, error = average(n, lambda_, 0, lambda u, v: measure(*remove_leaves(n, u, v)) / n)
    return Sample(mean, error, bias, f"leaf removal on {GRAPHS} graphs of {n:,} vertices")


def matching_ratio(lambda_: float) -> Sample:
    """Matched pairs per vertex. The core has a matching that is all but perfect."""
    return _leaf_removal(lambda_, lambda matched, core: matched + core / 2, 20 / VERTICES)


def core_fraction(lambda_: float) -> Sample:
    """The share of vertices in the core. Near λ = e a finite graph's is of order n^(−2/5)."""
    bias = min(2 * VERTICES**-0.4, 20 / VERTICES / (abs(lambda_ - e) + 1e-9))
    return _leaf_removal(lambda_, lambda matched, core: core, bias + 20 / VERTICES)


def pseudo_draws(lambda_: float, moves: int) -> Sample:
    """The share of undecided starts."""
    if lambda_ > MAX_DEGREE or moves > MAX_MOVES:
        raise Undecided("the graphs would have too many edges, or the game too many moves")
    n = GAME_VERTICES
    mean, error = average(n, lambda_, 0, lambda u, v: undecided_share(n, u, v, moves))

    def limit(rate: float) -> float:
        p, q = 0.0, 1.0
        for _ in range(moves):
            p, q = exp(-rate * q), exp(-rate * p)
        return q - p

    # A finite graph's own mean degree varies, and the limit is not linear in it.
    spread = min(3 * sqrt(2 * lambda_ / n), lambda_)
    bias = abs(limit(lambda_ - spread) + limit(lambda_ + spread) - 2 * limit(lambda_)) + 20 / n
    return Sample(mean, error, bias, f"geography on {GRAPHS} graphs of {n:,} vertices")
