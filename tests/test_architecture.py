import ast
import re
from importlib.util import resolve_name
from pathlib import Path

import pytest

import analytic

ROOT = Path(analytic.__file__).parent
SUBJECTS = ["trees", "choice", "mancala", "impartial", "positional"]
LAYERS = [
    ["errors", "arguments", "files", "lazy", "notation"],
    ["reals", "graphs"],
    SUBJECTS,
    ["crosscheck"],
    ["language"],
    ["claims", "publish"],
    ["cli"],
]
LEVEL = {part: level for level, parts in enumerate(LAYERS) for part in parts}
MODULES = {
    path: ast.parse(path.read_text(encoding="utf-8"))
    for path in sorted(ROOT.rglob("*.py"))
    if path.parent != ROOT or not path.stem.startswith("__")
}


def part_of(path):
    return path.relative_to(ROOT).parts[0].removesuffix(".py")


def imports_of(path):
    package = ".".join(path.relative_to(ROOT.parent).parts[:-1])
    for node in ast.walk(MODULES[path]):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


def test_imports_point_one_way():
    wrong = []
    for path in MODULES:
        here = part_of(path)
        for name in imports_of(path):
            top, there, *_ = [*name.split("."), None]
            inward = top == "analytic" and there not in (here, "__version__")
            if inward and LEVEL[there] >= max(LEVEL[here], 1):
                wrong.append(f"{path.relative_to(ROOT)} imports {name}")
    assert wrong == []


def test_no_cached_property_takes_a_lock():
    users = [path.name for path in MODULES if "functools.cached_property" in imports_of(path)]
    assert users == []


def test_a_cross_check_shares_no_numerics_with_what_it_checks():
    second = [path for path in MODULES if part_of(path) == "crosscheck"]
    used = {name for path in second for name in imports_of(path)}
    assert any(name.startswith("mpmath") for name in used)
    assert [name for name in used if re.match(r"flint|analytic\.reals\.(?!number\.)", name)] == []


@pytest.mark.parametrize(
    ("names", "allowed"),
    [({"print"}, ["cli"]), ({"eval", "exec", "parse_expr", "lambdify"}, [])],
)
def test_only_the_command_line_prints_and_no_text_is_run(names, allowed):
    calls = [
        f"{path.relative_to(ROOT)}:{node.lineno}"
        for path, tree in MODULES.items()
        for node in ast.walk(tree)
        if isinstance(node, ast.Call) and part_of(path) not in allowed
        if getattr(node.func, "id", None) in names
        or getattr(node.func, "attr", None) in names - {"eval"}
    ]
    assert calls == []


def test_the_architecture_page_names_every_package():
    page = (Path(__file__).parents[1] / "docs" / "architecture.md").read_text(encoding="utf-8")
    packages = {path.parent.name for path in MODULES} - {"analytic"}
    assert [name for name in packages if f"{name}/" not in page] == []
