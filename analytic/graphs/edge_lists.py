"""Graph files: edge lists and graph6."""

import re
from pathlib import Path

from ..errors import InvalidInput
from ..files import FilePath, read_text
from .names import Name
from .rows import Row, read_table

#: The longest graph6 code, which is that of a graph on about 2,500 vertices.
MAX_GRAPH6 = 525_000

_NOT_AN_END = re.compile(r"(?i)(none|edge|id|label|index|weight|type|unnamed:? 0|[ _])+")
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
    edges = [_ends(path, row, heading) for row in rows]
    if len(edges) > 1 and all(len(edge) == 1 for edge in edges):
        raise InvalidInput(
            f"{path} has one name on each line: separate an edge's ends by a comma or a space"
        )
    titles = [str(title) for title in (heading.names if heading else [])]
    ends = [title for title in titles if not _NOT_AN_END.fullmatch(title)]
    return [edge[::-1] for edge in edges] if ends and _HEAD.match(ends[0]) else edges


def _ends(path: FilePath, row: Row, heading: Row | None) -> list[Name]:
    """A row's names, less those in columns that the heading gives to weights and the like."""
    names = row.names
    if heading and len(heading.cells) > 2 and len(row.cells) == len(heading.cells):
        columns = zip(heading.cells, row.cells, strict=True)
        names = [
            c for title, c in columns if c is not None and not _NOT_AN_END.fullmatch(str(title))
        ]
    if len(names) not in (1, 2):
        raise InvalidInput(
            f"{path}, line {row.line}: an edge has two ends, not {len(names)}. Put # before a "
            "title, quote a name with spaces, and head a column of weights source,target,weight"
        )
    if names[1:] == names[:1]:
        raise InvalidInput(f"{path}, line {row.line}: {names[0]} is joined to itself: remove that")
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
