"""Hypergraph files, with one set on each line."""

import re

from ..arguments import brief
from ..errors import InvalidInput
from ..files import FilePath
from .headings import Row, counts_rows, describes_rows, doubt
from .names import Name
from .rows import read_table

_LABEL = re.compile(r"(?i)[*+•–]|\d+[.:]|(set|row|line|edge)[ _]?\d+:?")
_JOINED = re.compile(r".*\|.*|\w+([-/:+])\w+(\1\w+)+|\d+[-/:+]\d+")


def read_sets(path: FilePath) -> list[frozenset[Name]]:
    """The sets in a file. What may be a label, a count or a matrix is refused."""
    heading, rows = read_table(path)
    if not rows:
        raise InvalidInput(f"{path} has no sets: write one on each line, as in 1,2,3")
    if heading and heading.separated:
        _check_columns(path, heading, rows)
    names = [row.names for row in rows]
    if not heading and counts_rows(rows) and len(names[0]) not in map(len, names[1:]):
        raise doubt(path, rows[0])
    if all(len(line) > 1 and _LABEL.fullmatch(str(line[0])) for line in names):
        raise InvalidInput(
            f"{path}: each line seems to start with a label, such as {brief(names[0][0])}: "
            "delete those, or put another element first"
        )
    if all(len(line) == 1 for line in names) and _JOINED.fullmatch(str(names[0][0])):
        raise InvalidInput(
            f"{path} has one name on each line: separate a set's elements by commas or spaces"
        )
    sets = list(map(frozenset, names))
    for row, line, members in zip(rows, names, sets, strict=True):
        if len(members) < len(line):
            raise InvalidInput(
                f"{path}, line {row.line} names an element twice: list each set's elements "
                "once, and not as a row of a 0–1 matrix"
            )
    return sets


def _check_columns(path: FilePath, heading: Row, rows: list[Row]) -> None:
    first_is_filled = any(row.cells[0] is not None for row in rows)
    for title in [heading.cells[0]] * first_is_filled + heading.names:
        if describes_rows(title):
            raise InvalidInput(
                f"{path}, line {heading.line}: the column headed {brief(title or '')} seems "
                "to describe the rows. Delete that column, or the heading if it holds names"
            )
