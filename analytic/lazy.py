"""A cached property that is safe beside the lock on flint's precision."""

import functools
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any, TypeVar

Value = TypeVar("Value")


class cached_property(functools.cached_property[Value]):
    """functools' own, as in Python 3.12.

    In 3.11 it holds one lock for all instances while it computes. A thread that then waits for
    `working` would deadlock with one that asks for the property inside a `working` block.
    """

    def __init__(self, function: Callable[[Any], Value]) -> None:
        super().__init__(function)
        self.lock = nullcontext()
