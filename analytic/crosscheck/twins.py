"""The twin of each public name. It takes the run first, and then the same arguments."""

from collections.abc import Callable
from typing import Any

from . import finite_games, numbers, trees

CONSTANTS: dict[str, Callable[..., Any]] = numbers.CONSTANTS | finite_games.HEAP_GAMES
FUNCTIONS: dict[str, Callable[..., Any]] = numbers.FUNCTIONS | trees.TREES | finite_games.GAMES
