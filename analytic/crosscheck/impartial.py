"""Impartial games straight from their definitions: the mex rule and plain minimax."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cache, reduce
from itertools import combinations, count
from operator import xor
from typing import TypeVar

from ..errors import Undecided

#: The most options that one question may look at.
MAX_OPTIONS = 2 * 10**6
#: The most moves that a game may last.
MAX_DEPTH = 150

State = TypeVar("State", bound=Hashable)
Heaps = tuple[int, ...]
#: What a heap may become.
Rule = Callable[[int], list[Heaps]]


def _heaps(*sizes: int) -> Heaps:
    return tuple(sorted(size for size in sizes if size))


def _check_size(options: int) -> None:
    if options > MAX_OPTIONS:
        raise Undecided("the game is too large for brute force")


def nim_rule(n: int) -> list[Heaps]:
    """Take any number."""
    _check_size(n)
    return [_heaps(left) for left in range(n)]


def at_least_half_rule(n: int) -> list[Heaps]:
    """Take at least half."""
    return [left for left in nim_rule(n) if 2 * (n - sum(left)) >= n]


def grundys_rule(n: int) -> list[Heaps]:
    """Split into two unequal heaps."""
    _check_size(n)
    return [(a, n - a) for a in range(1, n) if a < n - a]


def subtraction_rule(amounts: Sequence[int]) -> Rule:
    """Take one of the amounts."""
    return lambda n: [_heaps(n - amount) for amount in amounts if amount <= n]


def octal_rule(code: str) -> Rule:
    """Take k, and leave j heaps, where bit j of the code's digit k is set."""
    before, _, after = code.partition(".")
    digits = [int(digit) for digit in (before or "0") + after]

    def options(n: int) -> list[Heaps]:
        _check_size(n)
        return [
            left
            for k, digit in enumerate(digits[: n + 1])
            for a in range((n - k) // 2 + 1)
            if digit >> len(left := _heaps(a, n - k - a)) & 1
        ]

    return options


def _mex(values: set[int]) -> int:
    return next(value for value in count() if value not in values)


def heap_values(rule: Rule, n: int) -> list[int]:
    """The Grundy values of the heaps 0, …, n − 1, by the mex rule."""
    _check_size(n)
    values: list[int] = []
    looked_at = 0
    for heap in range(n):
        options = rule(heap)
        looked_at += len(options)
        _check_size(looked_at)
        values.append(_mex({reduce(xor, (values[a] for a in left), 0) for left in options}))
    return values


def _valuation(options: Callable[[State], Iterable[State]]) -> Callable[[State], int]:
    """The Grundy value of a whole position, with no use of nim-sums."""
    known: dict[State, int] = {}
    looked_at = count()

    def value(state: State, depth: int = 0) -> int:
        _check_size(next(looked_at))
        if depth > MAX_DEPTH:
            raise Undecided("the game is too long for brute force")
        if state not in known:
            known[state] = _mex({value(option, depth + 1) for option in options(state)})
        return known[state]

    return value


def solve_heaps(heaps: Sequence[tuple[Rule, int]]) -> tuple[int, list[list[int | list[int]]]]:
    """The Grundy value and the winning moves of heaps, each with its own rule."""
    Table = tuple[tuple[int, int], ...]
    rules = [rule for rule, _ in heaps]

    def moves(table: Table) -> Iterable[tuple[tuple[int, Heaps], Table]]:
        for i, (kind, size) in enumerate(table):
            for left in rules[kind](size):
                rest = [*table[:i], *table[i + 1 :], *((kind, a) for a in left)]
                yield (size, left), tuple(sorted(rest))

    value = _valuation(lambda table: (after for _, after in moves(table)))
    start = tuple((rules.index(rule), size) for rule, size in heaps)
    winning = sorted({move for move, after in moves(start) if value(after) == 0})
    return value(start), [[size, list(left)] for size, left in winning]


def flips_value(row: str) -> int:
    """The Grundy value of a row of the flip game, played on the text itself."""

    def options(signs: str) -> Iterable[str]:
        return (
            f"{signs[:i]}++{signs[i + 2 :]}" for i in range(len(signs)) if signs[i : i + 2] == "--"
        )

    return _valuation(options)(row)


def solve_graph_game(arcs: Sequence[Sequence[State]], start: State) -> tuple[int, set[State]]:
    """The Grundy value and the winning moves of a token on an acyclic graph."""
    _check_size(len(arcs) ** 2)

    def options(vertex: State) -> list[State]:
        return [arc[1] for arc in arcs if len(arc) == 2 and arc[0] == vertex]

    value = _valuation(options)
    return value(start), {vertex for vertex in options(start) if value(vertex) == 0}


def solve_geography(
    edges: Sequence[Sequence[State]], start: State, blocking: int = 1
) -> tuple[str, set[State]]:
    """The winner of geography and the slides that win, trying every way to block."""
    around: dict[State, set[State]] = {start: set()}
    for u, v in edges:
        around.setdefault(u, set()).add(v)
        around.setdefault(v, set()).add(u)
    looked_at = count()

    @cache
    def mover_wins(vertex: State, visited: frozenset[State]) -> bool:
        if len(visited) > MAX_DEPTH:
            raise Undecided("the game is too long for brute force")
        slides = around[vertex] - visited
        for blocked in combinations(slides, min(blocking - 1, len(slides))):
            _check_size(10 * next(looked_at))
            if all(mover_wins(w, visited | {w}) for w in slides.difference(blocked)):
                return False
        return True

    winner = "first" if mover_wins(start, frozenset([start])) else "second"
    return winner, {w for w in around[start] if not mover_wins(w, frozenset([start, w]))}
