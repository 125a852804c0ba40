"""Graph files: edge lists and graph6."""

import re
from pathlib import Path

from ..errors import InvalidInput
from ..files import FilePath, read_text
from .headings import Row, counts_rows, describes_rows, doubt
from .names import Name
from .rows import read_table

#: The longest graph6 code, which is that of a graph on about 2,500 vertices.
MAX_GRAPH6 = 525_000

_HEAD = re.compile("(?i)to|target|dst|dest")


def read_graph(path: FilePath) -> list[list[Name]]:
    """The edges and lone vertices in a file."""
    text = read_text(path)
    lines = [code for line in text.split("\n") if (code := line.partition("#")[0].strip())]
    codes = [line.removeprefix(">>graph6<<") for line in lines if line != ">>graph6<<"]
    declared = ">>graph6<<" in text or Path(path).suffix.lower() in (".g6", ".graph6")
    if declared or (codes and _is_graph6(codes[-1]) and all(map(_is_graph6, codes))):
        return _from_graph6(path, codes)
    return read_edge_list(path)


def read_edge_list(path: FilePath) -> list[list[Name]]:
    """The edges or arcs `[from, to]`, and the lone vertices, in a file with one on each line."""
    heading, rows = read_table(path)
    if not rows:
        raise InvalidInput(f"{path} has no edges: write one on each line, as in 1,2")
    columns, width = _end_columns(heading), len(heading.cells) if heading else 0
    edges = [_ends(path, row, columns, width) for row in rows]
    if len(edges) > 1 and all(len(edge) == 1 for edge in edges):
        raise InvalidInput(
            f"{path} has one name on each line: separate an edge's ends by a comma or a space"
        )
    # Some programs begin with counts. One that is also an end of an edge does no harm.
    if not heading and counts_rows(rows):
        first, rest = edges[0], edges[1:]
        if len(first) == 2 or all(len(edge) == 2 and first[0] not in edge for edge in rest):
            raise doubt(path, rows[0])
    return edges


def _end_columns(heading: Row | None) -> list[int]:
    """The two columns that the heading gives to an edge's ends, the tail's first; else none."""
    titles = heading.cells if heading else []
    columns = [index for index, title in enumerate(titles) if not describes_rows(title)]
    if len(columns) != 2:
        return []
    return columns[::-1] if _HEAD.match(str(titles[columns[0]])) else columns


def _ends(path: FilePath, row: Row, columns: list[int], width: int) -> list[Name]:
    """A row's names, less those in the columns of weights and the like."""
    where = f"{path}, line {row.line}"
    if columns and max(columns) < len(row.cells) and set(row.cells[width:]) <= {None}:
        row = row._replace(cells=[row.cells[column] for column in columns])
    names = row.names
    if len(names) not in (1, 2):
        raise InvalidInput(
            f"{where}: an edge has two ends, not {len(names)}. Put # before a title, "
            "quote a name with spaces, and head a column of weights source,target,weight"
        )
    if len(names) == 1 and row.cells[0] is None:
        raise InvalidInput(f"{where}: the edge's first end is missing")
    if names[1:] == names[:1]:
        raise InvalidInput(f"{where}: {names[0]} is joined to itself: remove that")
    return names


def _is_graph6(code: str) -> bool:
    """Whether the text has graph6's alphabet, and the length that its first letters promise."""
    if not re.fullmatch("[?-~]+", code):
        return False
    size, start = (code[1:4], 4) if code[0] == "~" else (code[0], 1)
    n = sum((ord(letter) - 63) << 6 * place for place, letter in enumerate(reversed(size)))
    return len(code) == start + (n * (n - 1) // 2 + 5) // 6


def _from_graph6(path: FilePath, codes: list[str]) -> list[list[Name]]:
    import networkx

    if not codes or not all(map(_is_graph6, codes)):
        raise InvalidInput(f"{path} is not graph6: it should hold one line, the graph's code")
    if len(codes) > 1:
        raise InvalidInput(f"{path} holds {len(codes):,} graphs: keep one line of it")
    if len(codes[0]) > MAX_GRAPH6:
        raise InvalidInput(f"{path} is past the limit of {MAX_GRAPH6:,} letters: use an edge list")
    found = networkx.from_graph6_bytes(codes[0].encode())
    return [list(edge) for edge in found.edges] + [[vertex] for vertex in found.nodes]
