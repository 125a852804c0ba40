"""Run every note, and write what it prints to the Markdown file beside it."""

import io
import runpy
from contextlib import redirect_stdout
from pathlib import Path

HERE = Path(__file__).parent
SCRIPTS = sorted(path for path in HERE.glob("*.py") if path.stem not in ("notes", "render"))


def rendering(script):
    """The Markdown that a note prints."""
    with redirect_stdout(io.StringIO()) as printed:
        runpy.run_path(str(script), run_name="__main__")
    return printed.getvalue().rstrip("\n") + "\n"


if __name__ == "__main__":
    for script in SCRIPTS:
        script.with_suffix(".md").write_text(rendering(script), encoding="utf-8", newline="\n")
