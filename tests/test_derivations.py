"""The notes in derivations/ are what their scripts print today."""

import re
import runpy
from pathlib import Path

import pytest

FOLDER = Path(__file__).parents[1] / "derivations"
RENDER = runpy.run_path(str(FOLDER / "render.py"))


@pytest.mark.parametrize("script", RENDER["SCRIPTS"], ids=lambda path: path.stem)
def test_no_rendering_is_stale(script, monkeypatch):
    monkeypatch.syspath_prepend(FOLDER)
    stored = script.with_suffix(".md").read_text(encoding="utf-8")
    assert RENDER["rendering"](script) == stored, "run python derivations/render.py"


def test_the_index_lists_every_note_and_no_other():
    index = (FOLDER / "README.md").read_text(encoding="utf-8")
    notes = {script.with_suffix(".md").name for script in RENDER["SCRIPTS"]}
    assert set(re.findall(r"\]\((\w+\.md)\)", index)) == notes
    assert {page.name for page in FOLDER.glob("*.md")} == notes | {"README.md"}
