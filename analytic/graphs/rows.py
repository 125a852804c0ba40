"""Files of names, separated by commas, semicolons, tabs or spaces."""

import re
from collections import Counter
from typing import NamedTuple

from ..arguments import brief
from ..errors import InvalidInput
from ..files import FilePath, read_text
from .names import Name, name_order, vertex_name

__all__ = ["name_order", "read_rows", "read_table", "vertex_name"]

#: The most lines that a file may have.
MAX_LINES = 10**6

#: How far down a file its titles and headings may reach.
_TOP = 6

_HEADING = re.compile(
    r"((from|to|source|src|target|dst|dest|destination|start|end|head|tail|first|second|third"
    r"|node|vertex|vertice|endpoint|element|member|item|cell|col|column|field|edge|set|line"
    r"|winning|id|name|label|index|weight|type|unnamed)s?[ _.:-]*)+(\d+|(?<=[ _.-])[a-z])?",
    re.IGNORECASE,
)
_TITLE = re.compile(
    r"\b((hyper)?(graph|edge)|set|board|list|table|data|export(ed)?|report|generated|network"
    r"|title|sheet|total)s?\b",
    re.IGNORECASE,
)
_QUOTED = r""""(?:[^"]|"")*"|“[^”]*”|'[^']*'(?=[\s,;]|$)"""
_TOKEN = re.compile(rf"{_QUOTED}|[,;\t]|#.*|[^\s,;]+")
_NUMBERS = re.compile(r"[0-9]{1,18}(?:(?: *[,;\t] *| +)[0-9]{1,18})*")
_BRACKETED = re.compile(r"[\[({]([^\[\](){}]*)[\])}],?")
_NETWORKX_DATA = re.compile(r"[\s,;]\{('.*)?\}$")


class Row(NamedTuple):
    """A line's cells, None where empty, and whether more than spaces separate them."""

    line: int
    cells: list[Name | None]
    separated: bool

    @property
    def names(self) -> list[Name]:
        """The cells that aren't empty."""
        return [cell for cell in self.cells if cell is not None]


def read_rows(path: FilePath) -> list[tuple[int, list[Name]]]:
    """The number and the names of each line that has any, without titles and headings."""
    heading, rows = read_table(path)
    if heading and len(heading.names) > 1:
        for cell in (heading.cells[0], *heading.names):
            if re.fullmatch(r"(?i)(none|set|edge|id|name|label|index|weight|[ _])+", str(cell)):
                raise InvalidInput(
                    f"{path}, line {heading.line}: the column headed {brief(cell or '')} seems "
                    "to describe the rows. Delete that column, or the heading if it holds names"
                )
    return [(row.line, row.names) for row in rows]


def read_table(path: FilePath) -> tuple[Row | None, list[Row]]:
    """The heading row, if there is one, and the rows of names below it."""
    text = read_text(path)
    if text.count("\n") > MAX_LINES:
        raise InvalidInput(f"{path} has more than the limit of {MAX_LINES:,} lines")
    lines = enumerate(text.replace("\ufeff", "").rstrip("\x1a").split("\n"), 1)
    rows = [row for number, line in lines if (row := _split(path, number, line)).names]
    heading, rows = _behead(path, rows)
    _check_spelling(path, rows)
    return heading, rows


def _split(path: FilePath, number: int, line: str) -> Row:
    """Cut a line at its separators, or at its spaces if it has none."""
    where = f"{path}, line {number}"
    line = line.strip(" ")
    if _NUMBERS.fullmatch(line) and not ("," in line and ";" in line):
        parts = re.split("[ ,;\t]+", line)
        return Row(number, [vertex_name(part, where) for part in parts], " " not in line)
    if line.lstrip().lower().startswith(("%", "//", "sep=", '"#')):
        return Row(number, [], False)
    line = _NETWORKX_DATA.sub("", line)
    if bracketed := _BRACKETED.fullmatch(line.strip()):
        line = bracketed[1]
    fields: list[list[str]] = [[]]
    gaps = set()
    gap = ""
    for token in _TOKEN.findall(line):
        if token in ",;\t":
            gap += token
            fields.append([])
        elif token[0] != "#":
            if gap and any(fields):
                gaps.add(gap.strip()[:1] or "\t")
            gap = ""
            fields[-1].append(token)
    if len(gaps) > 1:
        raise InvalidInput(f"{where} mixes separators: use one kind, and quote a name that has one")
    if not gaps:
        fields = [[token] for field in fields for token in field]
        if len(fields) > 1 and line.rstrip().endswith((",", ";")) and not line[0].isdigit():
            fields = [[token for field in fields for token in field]]  # one cell of a spreadsheet
    return Row(number, [_cell(field, where) for field in fields], bool(gaps))


def _cell(tokens: list[str], where: str) -> Name | None:
    """The name that the words of one cell spell."""
    text = " ".join(tokens)
    if re.fullmatch(_QUOTED, text):
        text = text[1:-1].replace('""', '"').strip()
    elif re.search(r'["“”\[\]{}]', text) or text.count("(") != text.count(")"):
        raise InvalidInput(f"{where}: {brief(text)} has a stray quote or bracket")
    elif len(tokens) > 1 and all(token.isdigit() for token in tokens):
        raise InvalidInput(f"{where} mixes separators: use one kind, and quote a name that has one")
    if text in ("--", "->", "<->", "NaN", "NULL", "N/A"):
        raise InvalidInput(f"{where}: {text} is no name: delete it, and leave only the names")
    # Spreadsheets and data frames write the whole number 3 as 3.0.
    text = re.sub(r"^[+]?(-?[0-9]+)(\.0+)?$", r"\1", text.replace("−", "-"))
    return vertex_name(text, where) if text else None


def _behead(path: FilePath, rows: list[Row]) -> tuple[Row | None, list[Row]]:
    """Drop the titles and take the heading. A row that may be one or may be data is refused."""
    uses = Counter(name for row in rows for name in set(row.names))
    top = 0
    heading = None
    for index, row in enumerate(rows[:_TOP]):
        if all(_HEADING.fullmatch(str(name)) for name in row.names) and len(row.names) > 1:
            if any(uses[name] > 1 for name in row.names):
                if not all(uses[name] > 1 for name in row.names) and index == 0:
                    break
                if index == 0 and sum(other.names == row.names for other in rows) == 1:
                    break
                raise _doubt(path, row)
            if any(len(above.names) > 1 and above.separated for above in rows[:index]):
                raise _doubt(path, row)
            heading, top = row, index + 1
            break
    while top < min(len(rows) - 1, _TOP) and _is_title(rows[top], rows[top + 1 :], uses):
        top += 1
    rows = rows[top:]
    if len(rows) > 1:
        if heading is None and _stands_apart(rows[0], rows[1:], uses):
            raise _doubt(path, rows[0])
        if _reads_as_prose(rows[-1]) and all(
            uses[name] == 1 for name in rows[-1].names if isinstance(name, str)
        ):
            raise _doubt(path, rows[-1])
    return heading, rows


def _reads_as_prose(row: Row) -> bool:
    text = " ".join(map(str, row.names))
    return bool(_TITLE.search(text)) or ": " in text


def _is_title(row: Row, below: list[Row], uses: Counter[Name]) -> bool:
    """Whether a row is a phrase of new words, laid out unlike the table below it."""
    words = [name for name in row.names if isinstance(name, str)]
    if row.separated or not words or any(uses[word] > 1 for word in words):
        return False
    body = below[min(_TOP, len(below) - 1) :]
    unlike = all(other.separated for other in body) or _all_numbers(body)
    return unlike and _reads_as_prose(row)


def _stands_apart(row: Row, below: list[Row], uses: Counter[Name]) -> bool:
    """Whether a first row is so unlike the others that it may be a heading."""
    names = row.names
    words = [name for name in names if isinstance(name, str)]
    if not words or any(uses[word] > 1 for word in words):
        return False
    if _reads_as_prose(row):
        return True
    if len(words) < len(names):
        return not row.separated and len(names) > 2 and _all_numbers(below)
    if _all_numbers(below[1:] or below) or [word.lower() for word in words] == ["u", "v"]:
        return True
    others = [str(name) for other in below for name in other.names]
    if min(map(len, words)) > max(map(len, others)) + 1:
        return True
    linked = all(any(uses[name] > 1 for name in other.names) for other in below)
    return linked and max(map(len, words)) > 2


def _all_numbers(rows: list[Row]) -> bool:
    return all(isinstance(name, int) for row in rows for name in row.names)


def _doubt(path: FilePath, row: Row) -> InvalidInput:
    return InvalidInput(
        f"{path}, line {row.line}: {brief(' '.join(map(str, row.names)))} may be a heading or a "
        "note. If so, put # before it; if these are names, move the line among the others"
    )


def _check_spelling(path: FilePath, rows: list[Row]) -> None:
    """Refuse what may be one name written in two ways."""
    names = {name for row in rows for name in row.names}
    spaced = any(isinstance(name, str) and " " in name for name in names)
    for row in rows:
        if spaced and not row.separated and (whole := " ".join(map(str, row.names))) in names:
            row.cells[:] = [vertex_name(whole, str(path))]
        for name in row.names:
            if isinstance(name, str) and re.fullmatch("0[0-9]{1,18}", name) and int(name) in names:
                raise InvalidInput(
                    f"{path}, line {row.line}: {name} and {int(name)} may be one name or two: "
                    "write each in one way"
                )
