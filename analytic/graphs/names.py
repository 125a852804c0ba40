"""The names of vertices: whole numbers and words."""

import re
import unicodedata

from ..arguments import brief, integer
from ..errors import InvalidInput

Name = int | str

#: The most digits in a vertex's number.
MAX_NAME_DIGITS = 100

_LARGEST = 10**MAX_NAME_DIGITS
_WHOLE = re.compile(rf"0|-?[1-9][0-9]{{0,{MAX_NAME_DIGITS - 1}}}")


def vertex_name(value: object, what: str) -> Name:
    """The value as a name; `what` reads like "geography: the start".

    "7" and 7 are one name, so that lists and files agree. Coordinates, such as the
    cells of a board or the vertices of a networkx grid, are named by their text.

    >>> [vertex_name(value, "a vertex") for value in (7, "7", "007", (0, 1), [0, 1])]
    [7, 7, '007', '(0, 1)', '(0, 1)']
    """
    if isinstance(value, str):
        text = unicodedata.normalize("NFC", value.strip())
        if not text:
            raise InvalidInput(f"{what} has an empty name")
        return int(text) if _WHOLE.fullmatch(text) else text
    if isinstance(value, tuple) or (
        isinstance(value, list) and len(value) > 1 and all(isinstance(x, Name) for x in value)
    ):
        return str(tuple(vertex_name(part, what) for part in value))
    try:
        number = integer(value, what)
    except InvalidInput:
        raise InvalidInput(
            f'{what} must be a whole number or a "word", not {brief(value)}'
        ) from None
    if abs(number) >= _LARGEST:
        raise InvalidInput(f"{what} must have at most {MAX_NAME_DIGITS} digits")
    return number


def name_order(name: Name) -> tuple[int, Name]:
    """The key that sorts numbers by size, then words by their letters, then a board's cells."""
    return 0 if isinstance(name, int) else 1 if isinstance(name, str) else 2, name


def name_text(name: Name) -> str:
    """A name as the language writes it."""
    return f'"{name}"' if isinstance(name, str) else str(name)
