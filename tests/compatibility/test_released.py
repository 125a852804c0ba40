"""What each release promised. Its folder is never edited; a new release adds a folder.

`python tests/compatibility/test_released.py` prints today's surface, for the new folder.
"""

import inspect
import json
from pathlib import Path

import pytest

import analytic
from analytic.cli.main import COMMANDS, parser_for

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/surface.json"))
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)


def parameters_of(value):
    if not inspect.isfunction(value):
        return None
    parameters = inspect.signature(value).parameters.values()
    return [f"{p.kind.name.lower()} {p.replace(annotation=p.empty)}" for p in parameters]


def surface():
    names = {}
    for name in dir(analytic):
        value = getattr(analytic, name)
        names[name] = parameters_of(value)
        if inspect.isclass(value):
            own = [*vars(value), *getattr(value, "__annotations__", ())]
            for member in getattr(value, "attributes", own):
                if not member.startswith("_") and member != "ball":
                    names[f"{name}.{member}"] = parameters_of(getattr(value, member, None))
    flags = {
        f"{command} {flag}": list(action.choices or ())
        for command in COMMANDS
        for action in parser_for(command)._actions
        for flag in action.option_strings
    }
    language = [entry.name for entry in analytic.list_names()]
    return {"python": names, "flags": flags, "language": language}


def stored(release, name):
    return json.loads((release / name).read_text(encoding="utf-8"))


@each_release
def test_names_signatures_and_flags_remain(release):
    then, now = stored(release, "surface.json"), surface()
    assert set(then["language"]) <= set(now["language"])
    for name, old in then["python"].items():
        new = now["python"][name]
        if old is not None:  # more parameters may follow, if they are optional
            assert new[: len(old)] == old, name
            assert all("=" in added or "*" in added for added in new[len(old) :]), name
    for flag, choices in then["flags"].items():
        assert set(choices) <= set(now["flags"][flag]), flag


@each_release
def test_stored_files_and_json_fields_remain(release, run, monkeypatch):
    monkeypatch.chdir(release)
    for case in stored(release, "commands.json"):
        done = run(*case["arguments"], "--format", "json")
        assert done.status == case["status"], case["arguments"]
        for found, expected in zip(done.json, case["objects"], strict=True):
            assert set(case["fields"]) <= set(found)
            assert {field: found[field] for field in expected} == expected


if __name__ == "__main__":
    print(json.dumps(surface(), indent=1))
