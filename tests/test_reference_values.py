"""Independently computed values from every subject, through the command line's JSON."""

import json
import re
from decimal import Context, Decimal
from pathlib import Path

import pytest

LINES = Path(__file__).with_name("reference_values.tsv").read_text(encoding="utf-8").splitlines()
CASES = [line.split("\t") for line in LINES if not line.startswith("#")]


def normal(value):
    if isinstance(value, list):
        return [normal(item) for item in value]
    text = str(value).lower()
    return Decimal(text) if re.match(r"-?\d", text) else text


@pytest.mark.parametrize(("expression", "expected"), CASES, ids=[case[0][:70] for case in CASES])
def test_value(run, expression, expected):
    def answer_to(text):
        (answer,) = run("eval", text, "--digits", 40, "--format", "json").json
        return answer

    answer, options = answer_to(expression), expected.split(" or ")
    if answer["status"] != "ok":
        assert answer["status"] in options, answer["message"]
        assert "internal error" not in answer["message"]
        return
    wanted = options[0].removeprefix("closed ")
    if "/" in wanted:
        assert answer["exact"] == wanted
        wanted = Context(prec=40).divide(*map(Decimal, wanted.split("/")))
    elif wanted.startswith("["):
        wanted = json.loads(wanted, parse_float=str)
    assert normal(answer["value"]) == normal(wanted)
    if expected.startswith("closed "):
        assert "root" not in answer["exact"]
    if answer["exact"]:
        assert normal(answer_to(answer["exact"])["value"]) == normal(wanted)
