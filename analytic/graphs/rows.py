"""Files of names, separated by commas, semicolons, tabs or spaces."""

import re
import unicodedata

from ..arguments import brief, read_number
from ..errors import InvalidInput
from ..files import FilePath, read_text
from .headings import Row, behead
from .names import Name, vertex_name

#: The most lines that a file may have.
MAX_LINES = 10**6

_QUOTED = r""""(?:[^"]|"")*"|“[^”]*”|'[^']*'(?=[\s,;]|$)"""
_MISSING = re.compile(r"(?i:n/a)|NaN|nan|NULL|#N/A|#[A-Z/0]+[!?]")
_TOKEN = re.compile(rf"{_QUOTED}|[,;\t]|#N/A|#[A-Z/0]+[!?]|#.*|[^\s,;]+")
_NUMBERS = re.compile(r"[1-9][0-9]{0,17}(?:(?: *[,;\t] *| +)(?:0|[1-9][0-9]{0,17}))*")
_DECIMAL = re.compile(r"[-+]?[0-9]+(\.0+|(\.[0-9]+)?[eE][-+][0-9]{1,2})|\+[0-9]+")
_BRACKETED = re.compile(r"[\[({]([^\[\](){}]*)[\])}],?")
_NETWORKX_DATA = re.compile(r"[\s,;]\{('[^{}]*)?\}$")
_MIXED = "mixes separators: use one kind, and quote a name that has one"


def read_table(path: FilePath) -> tuple[Row | None, list[Row]]:
    """The heading row, if there is one, and the rows of names below it."""
    text = read_text(path)
    if text.count("\n") > MAX_LINES:
        raise InvalidInput(f"{path} has more than the limit of {MAX_LINES:,} lines")
    lines = enumerate(text.replace("\ufeff", "").rstrip("\x1a").split("\n"), 1)
    rows = [row for number, line in lines if (row := _split(path, number, line)).names]
    heading, rows = behead(path, _rejoin(rows))
    _check_spelling(path, rows)
    return heading, rows


def _split(path: FilePath, number: int, line: str) -> Row:
    """Cut a line at its separators, or at its spaces if it has none."""
    line = line.strip(" ")
    if _NUMBERS.fullmatch(line) and not ("," in line and ";" in line):
        cells: list[Name | None] = list(map(int, re.split("[ ,;\t]+", line)))
        return Row(number, cells, "," in line or ";" in line or "\t" in line)
    if line.lstrip().lower().startswith(("%", "//", "sep=", '"# ', "```")):
        return Row(number, [], False)
    where = f"{path}, line {number}"
    line = _NETWORKX_DATA.sub("", line)
    if bracketed := _BRACKETED.fullmatch(line.strip()):
        line = bracketed[1]
        if not line.strip():
            raise InvalidInput(f"{where} has no names in its brackets: delete the line")
    fields: list[list[str]] = [[]]
    kinds = set()
    gap = ""
    for token in _TOKEN.findall(line):
        if token in ",;\t":
            gap += token
            fields.append([])
        elif _MISSING.fullmatch(token):
            raise InvalidInput(f"{where}: {token} marks a missing value: put a name, or quote it")
        elif token[0] != "#":
            if gap.strip() or (gap and any(fields)):
                kinds.add(gap.strip()[:1] or "\t")
            gap = ""
            fields[-1].append(token)
    if len(kinds) > 1:
        raise InvalidInput(f"{where} {_MIXED}")
    if not kinds:
        fields = [[token] for field in fields for token in field]
    return Row(number, [_cell(field, where) for field in fields], bool(kinds))


def _cell(tokens: list[str], where: str) -> Name | None:
    """The name that the words of one cell spell."""
    text = " ".join(tokens)
    if re.fullmatch(_QUOTED, text):
        text = text[1:-1].replace('""', '"').strip()
    elif re.search(r'["“”\[\]{}]', text) or text.count("(") != text.count(")"):
        raise InvalidInput(f"{where}: {brief(text)} has a stray quote or bracket")
    elif len(tokens) > 1 and all(token.isdigit() for token in tokens):
        raise InvalidInput(f"{where} {_MIXED}")
    elif text in ("-", "--", "->", "<->", "→"):
        raise InvalidInput(f"{where}: {text} is no name: delete it, and leave only the names")
    text = text.replace("−", "-")
    # Spreadsheets and numpy write the whole number 3 as 3.0, or as 3.000e+00.
    if _DECIMAL.fullmatch(text) and (value := read_number(text)) is not None and value.q == 1:
        text = str(value)
    return vertex_name(text, where) if text else None


def _rejoin(rows: list[Row]) -> list[Row]:
    """Mend a line that holds one name with spaces, where other lines show it to be one."""
    spaced = {name for row in rows for name in row.names if isinstance(name, str) and " " in name}
    return [
        Row(row.line, [row.text], False) if spaced and row.text in spaced else row for row in rows
    ]


def _check_spelling(path: FilePath, rows: list[Row]) -> None:
    """Refuse what may be one name written in two ways. The letters a and A are two names."""
    lines = {name: row.line for row in reversed(rows) for name in row.names}
    spellings: dict[str, Name] = {}
    for name in lines:
        plain = unicodedata.normalize("NFKC", str(name)).rstrip(".")
        if plain.isdigit():
            plain = plain.lstrip("0")
        elif sum(map(str.isalpha, plain)) > 2:
            plain = plain.casefold()
        if (other := spellings.setdefault(plain, name)) != name:
            raise InvalidInput(
                f"{path}, lines {lines[other]} and {lines[name]}: {brief(other)} and "
                f"{brief(name)} may be one name or two. Write them alike, or less alike"
            )
