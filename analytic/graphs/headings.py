"""Telling a file's titles and headings from its rows of names."""

import re
from collections import Counter
from typing import NamedTuple

from ..arguments import brief
from ..errors import InvalidInput
from ..files import FilePath
from .names import Name

#: How far down a file its titles and heading may reach.
_TOP = 6

_NAME_COLUMN = re.compile(
    r"(?i)((from|to|source|src|target|dst|dest|destination|start|end|head|tail|first|second|third"
    r"|node|vertex|endpoint|element|member|item|cell|col|column|field)s?[ _.-]?){1,2}"
    r"(\d+|id|name|(?<=[ _.-])[a-z])?"
)
_OTHER_COLUMN = re.compile(r"(?i)(edge|set|line|id|name|label|index|weight|type)s?([ _](id|name))?")
_TITLE = re.compile(
    r"(?i)\b((hyper)?(graph|edge)|set|board|list|table|data|export(ed)?|report|generated|network"
    r"|title|sheet|total)s?\b|: "
)


class Row(NamedTuple):
    """A line's cells, None where empty, and whether more than spaces separate them."""

    line: int
    cells: list[Name | None]
    separated: bool

    @property
    def names(self) -> list[Name]:
        """The cells that aren't empty."""
        return [cell for cell in self.cells if cell is not None]

    @property
    def words(self) -> list[str]:
        """The names that aren't numbers."""
        return [cell for cell in self.cells if isinstance(cell, str)]

    @property
    def text(self) -> str:
        """The names, with spaces between them."""
        return " ".join(map(str, self.names))


def describes_rows(title: Name | None) -> bool:
    """Whether a column with this heading holds labels, weights or the like, and not names."""
    return not _NAME_COLUMN.fullmatch(str(title))


def behead(path: FilePath, rows: list[Row]) -> tuple[Row | None, list[Row]]:
    """Drop the titles and take the heading. A row that may be one or may be data is refused."""
    uses = Counter(word for row in rows for word in set(row.words))
    heading = None
    for index, row in enumerate(rows[:_TOP]):
        if _is_heading(path, row, rows, uses):
            for above in rows[:index]:
                phrase = row.separated and not above.separated and above.words
                if not (phrase or (_is_new(above, uses) and _TITLE.search(above.text))):
                    raise doubt(path, above if _is_new(above, uses) else row)
            heading, rows = row, [other for other in rows[index:] if other.names != row.names]
            break
    else:
        for _ in range(_TOP):
            if len(rows) > 1 and _is_title(rows[0], rows[1:], uses):
                rows = rows[1:]
        if len(rows) > 1 and _may_be_heading(rows[0], rows[1:], uses):
            raise doubt(path, rows[0])
    if len(rows) > 1 and _may_be_note(rows[-1], rows[:-1], uses):
        raise doubt(path, rows[-1])
    return heading, rows


def counts_rows(rows: list[Row]) -> bool:
    """Whether the first row may give the number of names or of rows below it, or both."""
    first = rows[0]
    if len(rows) <= 3 or first.separated or len(first.names) > 2:
        return False
    counts = [len({name for row in rows[1:] for name in row.names}), len(rows) - 1]
    return first.names in (counts, counts[::-1], counts[:1], counts[1:])


def doubt(path: FilePath, row: Row) -> InvalidInput:
    """The complaint about a row that may or may not be data."""
    return InvalidInput(
        f"{path}, line {row.line}: {brief(row.text)} may be a heading or a note. "
        "If so, put # before it; if these are names, move the line among the others"
    )


def _is_heading(path: FilePath, row: Row, rows: list[Row], uses: Counter[str]) -> bool:
    """Whether a row has the usual titles of columns, and the file doesn't use them as names."""
    titles = [word for word in row.words if not describes_rows(word)]
    labels = [word for word in row.words if _OTHER_COLUMN.fullmatch(word)]
    if row.words != row.names or len(titles + labels) < 2 or not titles:
        return False
    copies = sum(other.names == row.names for other in rows)
    if any(uses[word] > copies for word in row.words):
        if row is rows[0] and row.text.lower() in ("source target", "from to"):
            raise doubt(path, row)
        return False
    # Beside node3, the names node1 and node2 are data.
    stems = {_stem(word) for word in uses if word not in row.words}
    return not any(_stem(title) in stems for title in titles)


def _stem(word: str) -> str:
    return re.sub(r"(?i)([ _.-][a-z]|[ _.-]?\d+)$", "#", word)


def _is_new(row: Row, uses: Counter[str]) -> bool:
    """Whether a row has words, and no other row has any of them."""
    return bool(row.words) and all(uses[word] == 1 for word in row.words)


def _is_unlike(row: Row, others: list[Row]) -> bool:
    """Whether a row is a phrase, beside a table that has separators or only numbers."""
    body = others[min(_TOP, len(others) // 2) :]
    is_table = all(other.separated for other in body) or not any(other.words for other in body)
    return is_table and not row.separated and any(len(word) > 2 for word in row.words)


def _is_title(row: Row, below: list[Row], uses: Counter[str]) -> bool:
    return _is_new(row, uses) and _is_unlike(row, below) and bool(_TITLE.search(row.text))


def _may_be_note(row: Row, others: list[Row], uses: Counter[str]) -> bool:
    if _is_unlike(row, others) and any(uses[word] == 1 and len(word) > 2 for word in row.words):
        return True
    return any(uses[word] == 1 and _TITLE.search(f"{word} ") for word in row.words) and (
        _is_new(row, uses) or not row.separated
    )


def _may_be_heading(row: Row, below: list[Row], uses: Counter[str]) -> bool:
    """Whether a first row stands apart from the rest by its words, or by joining none of them."""
    if _may_be_note(row, below, uses):
        return True
    if row.separated and row.names == list(range(max(len(row.names), 2))):  # numbered columns
        return row.cells[0] is None or all(other.words == other.names for other in below)
    if not _is_new(row, uses) or row.words != row.names:
        return False
    if not any(other.words for other in below) or row.text.lower() == "u v":
        return True
    if min(map(len, row.words)) > 1 + max(len(str(v)) for other in below for v in other.names):
        return True
    counts = Counter(name for other in below for name in other.names)
    linked = all(any(counts[name] > 1 for name in other.names) for other in below)
    return linked and max(map(len, row.words)) > 2
