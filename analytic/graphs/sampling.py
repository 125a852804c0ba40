"""Erdős–Rényi random graphs."""

from typing import Any

from ..arguments import as_rational, brief, integer
from ..errors import InvalidInput
from .simple import Graph

#: The most vertices of a random graph, and the most edges that it may expect.
MAX_RANDOM_VERTICES = 10**6
MAX_RANDOM_EDGES = 2 * 10**6


def random_graph(n: int, lambda_: Any, seed: int) -> Graph:
    """A sample of G(n, λ/n): each pair of 0, …, n − 1 is an edge with chance λ/n.

    The same seed gives the same graph. It takes time linear in the graph's size.

    >>> random_graph(4, 4, seed=1) == complete(4)
    True
    """
    n = integer(n, "random_graph: n", least=1, most=MAX_RANDOM_VERTICES)
    seed = integer(seed, "random_graph: the seed", least=0)
    mean = _mean_degree(lambda_, n)
    if mean * (n - 1) / 2 > MAX_RANDOM_EDGES:
        raise InvalidInput(
            f"random_graph: that is past the limit of {MAX_RANDOM_EDGES:,} edges: lower n or lambda"
        )
    import networkx

    chance = 1 - (1 - mean / n)  # networkx divides by log(1 − p), so a p lost in that must be 0
    edges = networkx.fast_gnp_random_graph(n, chance, seed).edges
    return Graph(tuple(range(n)), tuple(sorted((min(edge), max(edge)) for edge in edges)))


def _mean_degree(value: Any, n: int) -> float:
    exact = as_rational(value)
    try:
        mean = float(value if exact is None else exact)
    except (TypeError, ValueError, OverflowError):
        mean = -1
    if isinstance(value, bool) or not 0 <= mean <= n:
        raise InvalidInput(
            f"random_graph: lambda must be a number from 0 to n = {n}, not {brief(value)}"
        )
    return mean
