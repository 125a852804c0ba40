"""The examples in the README and the manual are run, and what is generated is up to date."""

import doctest
import re
import runpy
import shlex
import shutil
from pathlib import Path

import pytest

import analytic

PROJECT = Path(__file__).parents[1]
PAGES = [PROJECT / "README.md", *sorted((PROJECT / "docs").glob("*.md"))]


def blocks(page, language):
    pattern = rf"^```{language}\n(.*?)^```"
    return re.findall(pattern, page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


def pages_with(language):
    pages = [page for page in PAGES if blocks(page, language)]
    return pytest.mark.parametrize("page", pages, ids=[page.name for page in pages])


@pytest.fixture(autouse=True)
def scratch_project(tmp_path, monkeypatch):
    shutil.copytree(PROJECT / "docs" / "example", tmp_path / "docs" / "example")
    monkeypatch.chdir(tmp_path)


@pages_with("pycon")
def test_python_examples(page):
    names = {name: getattr(analytic, name) for name in analytic.__all__}
    text = "\n".join(blocks(page, "pycon"))
    examples = doctest.DocTestParser().get_doctest(text, names, page.name, str(page), 0)
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert attempted and not failed


@pages_with("console")
def test_command_examples(page, run):
    for block in blocks(page, "console"):
        for example in re.split(r"^\$ ", block.replace(" \\\n    ", " "), flags=re.MULTILINE)[1:]:
            line, _, expected = example.partition("\n")
            program, *arguments = shlex.split(line)
            if program == "cat":  # shows a file that the next command reads
                Path(arguments[0]).write_text(expected, encoding="utf-8")
                continue
            assert Path(program).name == "analytic"
            done = run(*arguments)
            parts = re.split(r"^\.\.\.\n", expected, flags=re.MULTILINE)
            pattern = r"(?:.*\n)*".join(map(re.escape, parts))
            assert re.fullmatch(pattern, done.err + done.out), f"{line}\n{done.err}{done.out}"


def test_links_lead_somewhere_and_the_readme_lists_every_page():
    for page in PAGES:
        prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
        for target in re.findall(r"\]\(([\w./-]+)(?:#[\w-]*)?\)", prose):
            assert (page.parent / target).exists(), f"{page.name}: {target}"
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []


def test_the_reference_is_up_to_date():
    expected = runpy.run_path(str(PROJECT / "docs" / "reference.py"))["page"]()
    assert (PROJECT / "docs" / "reference.md").read_text(encoding="utf-8") == expected, "make docs"


LIMITS = (PROJECT / "docs" / "limits.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("example", re.findall(r"\| `([^`]*)` \|$", LIMITS, re.MULTILINE))
def test_input_past_a_limit_is_refused_with_the_limit(example, run):
    done = run(*shlex.split(example))
    assert (done.status, done.out) == (2, "")
    assert re.search("limit|at most|more than|too large|between", done.err)
