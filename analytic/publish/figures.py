"""The look of a figure, and its file. Nothing here touches pyplot."""

import io
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePath
from typing import Any, BinaryIO

import matplotlib.style
from matplotlib.figure import Figure
from matplotlib.mathtext import MathTextParser
from matplotlib.rcsetup import cycler

from ..errors import InvalidInput
from ..files import FilePath, replacing

GREY = "0.55"

# Curves differ in their dashes as well as their colours, so that they survive printing in grey.
_DASHES = ["-", (0, (5, 1.6)), (0, (5, 1.4, 1, 1.4)), (0, (1, 1.3)), (0, (5, 1, 1, 1, 1, 1))]
_COLOURS = ["#111111", "#0b5fa5", "#b5450b", "#1b7a4a", "#7a3b8f"]
_STYLE: dict[str, Any] = {
    "figure.figsize": (4.8, 3.3),
    "figure.constrained_layout.use": True,
    "font.family": ["STIXGeneral", "DejaVu Sans"],
    "font.size": 11,
    "mathtext.fontset": "stix",
    "axes.prop_cycle": cycler(color=_COLOURS, linestyle=_DASHES),
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.xmargin": 0,
    "lines.linewidth": 1.4,
    "legend.frameon": False,
    "legend.handlelength": 2.6,
    "pdf.fonttype": 42,  # publishers refuse Type 3 fonts
    "svg.hashsalt": "analytic",
    "savefig.dpi": 200,
    "savefig.bbox": "tight",
    "savefig.pad_inches": 0.04,
}
#: For each kind of file, the metadata to leave out so that equal figures are equal bytes.
_UNDATED: dict[str, dict[str, None]] = {
    "pdf": {"CreationDate": None},
    "svg": {"Date": None},
    "png": {},
}
# matplotlib's settings, and its parser of mathematics, are shared by all threads.
_LOCK = threading.RLock()


@contextmanager
def journal_style() -> Iterator[None]:
    """The settings under which figures are made and saved. The caller's come back afterwards."""
    with _LOCK, matplotlib.style.context(["default", _STYLE]):
        yield


def kind_of(path: FilePath) -> str:
    """The kind of picture that a file's name asks for."""
    name = PurePath(path if isinstance(path, str) or hasattr(path, "__fspath__") else "")
    if (kind := name.suffix.lower()[1:]) not in _UNDATED:
        raise InvalidInput(f"plot: the file's name must end in .pdf, .svg or .png, not {path}")
    return kind


class Plot(Figure):
    """What `plot` returns: a matplotlib figure."""

    #: What is missing from the picture: each is "invalid" or "undecided", with a message.
    problems: tuple[tuple[str, str], ...] = ()

    def save(self, path: FilePath) -> None:
        """Write a PDF, SVG or PNG file. The same figure always gives the same bytes."""
        kind = kind_of(path)
        with replacing(path) as scratch, scratch.open("wb") as file:
            self._write(file, kind)

    def _write(self, file: BinaryIO, kind: str) -> None:
        with journal_style():
            self.savefig(file, format=kind, metadata=_UNDATED[kind])

    def _repr_svg_(self) -> str:
        self._write(file := io.BytesIO(), "svg")
        return file.getvalue().decode()


def math_label(latex: str, otherwise: str) -> str:
    """A formula as matplotlib sets it; or, if it can't, the other text as it stands."""
    label = f"${latex}$".replace(r"\lvert", "|").replace(r"\rvert", "|")
    try:
        with _LOCK:
            MathTextParser("path").parse(label)
    except (ValueError, RecursionError):
        return otherwise.replace("$", r"\$")
    return label


def text_label(text: str) -> str:
    """A user's label. As in Markdown, $…$ is a formula if it has no space just inside."""
    text = text.encode(errors="replace").decode()  # an argument's stray bytes are no letters
    parts = re.split(r"\$([^\s$](?:[^$]*[^\s$\\])?)\$(?!\d)", " ".join(text.split()))
    return "".join(
        math_label(part, f"${part}$") if i % 2 else part.replace("$", r"\$")
        for i, part in enumerate(parts)
    )
