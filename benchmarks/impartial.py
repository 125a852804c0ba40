"""Impartial games against a plain numpy loop and against networkx."""

import networkx
import numpy as np
from timing import duration, fresh_seconds, print_table, seconds

from analytic import geography, octal, random_graph

#: The Guy–Smith theorem needs this many values to prove the period of 0.16.
NEEDED = 509_622
PREFIX = 60_000


def plain_loop(count: int) -> list[int]:
    """The values of 0.16 by the mex rule: take one lone counter, or two and leave 1 or 2 heaps."""
    values = np.zeros(count, np.intp)
    values[1] = 1
    for n in range(3, count):
        half = n // 2
        seen = np.zeros(64, bool)
        seen[values[:half] ^ values[n - 1 - half : n - 1][::-1]] = True
        values[n] = seen.argmin()
    return values.tolist()


def period_row() -> list[str]:
    assert plain_loop(5000) == octal("0.16").values(5000)
    # Scaling by the square would also scale the loop's fixed cost a heap, so that is taken out.
    fixed = seconds(lambda: plain_loop(1000)) / 1000
    quadratic = seconds(lambda: plain_loop(PREFIX), repeat=1) - fixed * PREFIX
    peer = quadratic * (NEEDED / PREFIX) ** 2 + fixed * NEEDED
    ours = fresh_seconds("import numpy, analytic", "assert analytic.octal('0.16').period == 149459")
    return row("Prove the period of 0.16", ours, f"numpy loop, scaled from {PREFIX:,} heaps", peer)


def geography_row() -> list[str]:
    board = random_graph(2000, 4, seed=1)
    network = networkx.Graph(board.edges)
    start = max(network, key=network.degree)
    ours = seconds(lambda: geography(board, start).moves)
    peer = seconds(lambda: networkx.max_weight_matching(network), repeat=1)
    return row("Geography on 2,000 vertices, all moves", ours, "one networkx matching", peer)


def row(job: str, ours: float, peer_name: str, peer: float) -> list[str]:
    return [job, duration(ours), peer_name, duration(peer), f"{peer / ours:.0f}×"]


if __name__ == "__main__":
    print_table(
        ["Job", "analytic", "Peer", "Peer's time", "Ratio"], [period_row(), geography_row()]
    )
