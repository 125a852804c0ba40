import csv
import io

import pytest

# Zero by an identity of Ramanujan, which is beyond the algebra here.
ZERO = "polylog(2, 1/3) - polylog(2, 1/9)/6 - pi^2/18 + log(3)^2/6"


def test_eval_prints_the_documented_json_and_goes_on_after_a_failure(run):
    lines = (
        "\ufefftree_game(uniform(3)).second\r\n\r\npoisson(-1)\r\nlet a = 2\r\n[a, 1/a] # half\r\n"
    )
    done = run("eval", "-", "--digits", 5, "--format", "json", stdin=lines)
    assert done.status == 2
    assert done.json[0] == {
        "input": "tree_game(uniform(3)).second",
        "status": "ok",
        "value": "0.55051",
        "exact": "3 - sqrt(6)",
        "latex": r"3 - \sqrt{6}",
    }
    assert done.json[1] == {
        "input": "poisson(-1)",
        "status": "invalid",
        "message": "poisson: the mean must be at least 0, not -1",
    }
    assert (done.json[2]["value"], done.json[2]["exact"]) == (["2", "0.50000"], "[2, 1/2]")


@pytest.mark.parametrize(
    ("arguments", "out"),
    [
        (["-1/3", "--digits", 3], "-0.333\n  exact: -1/3\n"),
        (["-e", "--decimals", 2, "--rounding", "down"], "-2.71\n  exact: -e\n"),
        (["2^200", "--digits", 3], f"{2**200}\n"),
        (["sqrt(2)^2"], "2\n"),
        (["--let", "F(x) = x + 1", "n=F(2)"], "n = 3\n"),
        (["1 < 2", '"a"'], "true\na\n"),
    ],
)
def test_eval_as_text(run, arguments, out):
    assert vars(run("eval", *arguments)) == {"status": 0, "out": out, "err": "", "json": []}


def test_an_error_points_at_its_place(run):
    done = run("eval", "1 + log(-1)")
    assert (done.status, done.out) == (2, "")
    assert done.err.splitlines()[1:] == ["  1 + log(-1)", "      ^^^^^^^"]


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (["verify", "-e", "1 == 1"], 0),
        (["verify", "-e", "erratum 1 == 2"], 0),
        (["verify", "-e", "erratum 1 == 1"], 1),
        (["verify", "-e", f"{ZERO} == 0"], 0),
        (["verify", "-e", f"{ZERO} == 0", "--strict"], 3),
        (["verify", "-e", f"{ZERO} > 0", "-e", "1 == 2"], 1),
        (["verify", "-e", "1 == 2", "-e", "1 =="], 2),
        (["verify", "no-such-file"], 2),
        (["eval", ZERO], 3),
        (["eval", ZERO, "1/0"], 2),
        (["eval", "pi = 3"], 2),
        (["eval", "pi", "--digits", 0], 2),
        (["eval", "pi", "--digits", 3, "--decimals", 3], 2),
        (["eval", "pi", "--standalone", "--format", "json"], 2),
        (["eval", "pi", "--format", "macros"], 2),
        (["table", "k", "--over", "k=1..3", "--resume"], 2),
        (["table", "k/2", "--over", "k=1..3", "--format", "bfile"], 2),
        (["table", "k", "--over", "k=1...3"], 2),
        (["derive", "pi"], 2),
        (["identify", "0.123"], 2),
        (["identify", "0.4348182150"], 0),
        (["list", "nothing like it"], 2),
        (["list", "--digits", 3, "--cross-check"], 0),
        (["frobnicate"], 2),
        (["--help"], 0),
    ],
)
def test_exit_status(run, arguments, status):
    done = run(*arguments)
    assert done.status == status
    assert done.err or status != 2


def test_verify_as_json(run, tmp_path):
    (tmp_path / "a.claims").write_text("1 +\nerratum pi ~ 3.15  # off\n")
    first, second = run("verify", tmp_path / "a.claims", "--format", "json").json
    assert (first["line"], first["verdict"]) == (1, "invalid")
    assert second == {
        "file": str(tmp_path / "a.claims"),
        "line": 2,
        "statement": "pi ~ 3.15",
        "verdict": "refuted",
        "erratum": True,
        "message": "wrong from its 3rd digit: the right digits are 3.14",
        "label": "off",
    }


def test_a_table_keeps_the_cells_that_did_not_fail(run):
    done = run("table", "=a: b: 1/k", "k^2", "--over", "k=-1..1", "--format", "csv")
    assert done.status == 2
    assert done.err == "error: =a: b at k = 0: division by zero\n"
    rows = [["k", "'=a: b", "k^2"], ["-1", "-1", "1"], ["0", "invalid", "0"], ["1", "1", "1"]]
    assert list(csv.reader(io.StringIO(done.out))) == rows


@pytest.mark.parametrize(
    "arguments",
    [
        ["eval", "pi", "1/0"],
        ["table", "nothing", "--over", "k=1..3"],
        ["table", "k/0", "--over", "k=1..3"],
        ["table", "k/2", "--over", "k=2..3", "--format", "bfile"],
        ["verify", "-e", "1 =="],
        ["derive", "pi"],
    ],
)
def test_a_failed_run_leaves_the_output_file_as_it_was(run, tmp_path, arguments):
    (tmp_path / "out").write_text("precious")
    assert run(*arguments, "-o", tmp_path / "out").status == 2
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"out": "precious"}


def test_a_file_under_check_is_never_the_output(run, tmp_path):
    (paper := tmp_path / "paper.tex").write_text("3.14 % check: pi")
    assert run("verify", paper, "-o", paper).status == 2
    assert paper.read_text() == "3.14 % check: pi"


def test_every_commands_latex_compiles(run, pdflatex):
    label = r"_ % & # $ \ ^ ~ α"
    commands = [
        ["verify", "-e", f"pi ~ 3.{'1' * 1000} # {label}", "-e", f'"{label}" == 1'],
        ["eval", "exp(phi)/phi", "tree_game(poisson(λ), blocking=2).system", "tchoukaillon(17)"],
        [
            "table",
            f"{label}: log(k)",
            "sqrt(k^2)²/(k-e)^(1/2)^2 + cost_win(2, 1/k)",
            "--over",
            "k=3..5",
        ],
        ["derive", "critical(tree_game(poisson(lambda), blocking=2))", "--digits", 1000],
        ["identify", "0.43481821500399293"],
        ["list"],
    ]
    start, end = run("eval", "1", "--standalone").out.split(r"\[ 1 \]")
    bodies = [run(*command, "--format", "latex").out for command in commands]
    assert all(bodies)
    pdflatex(start + "\n".join(bodies) + end)
