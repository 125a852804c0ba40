import math

import mpmath
import pytest
import sympy

from analytic import InvalidInput, Undecided, evaluate, poisson, real, symbol, tree_game

NAMED = [
    ("poisson(3.3)", "exp(3.3(x - 1))", "3.3"),
    ("binomial(7, 0.4)", "(0.6 + 0.4x)^7", "2.8"),
    ("geometric(3/4)", "1/(4 - 3x)", "3"),
    ("negative_binomial(2.5, 0.8)", "(5 - 4x)^(-2.5)", "10"),
    ("uniform(150)", "(1 - x^150)/(150(1 - x))", "74.5"),
    ("binary(0.9)", "0.1 + 0.9x^2", "1.8"),
]


@pytest.mark.parametrize(("named", "formula", "mean"), NAMED)
def test_a_named_law_is_its_formula(named, formula, mean):
    laws = evaluate(named), evaluate(f"pgf({formula})")
    assert [law.mean for law in laws] == [real(mean)] * 2
    for rules in ((1, False), (3, False), (2, True)):
        first, second = (tree_game(law, *rules) for law in laws)
        assert first.p.digits(25) == second.p.digits(25)
        assert first.draw.digits(25) == second.draw.digits(25)


@pytest.mark.parametrize(
    ("formula", "f"),
    [
        ("(exp(x - 1) - 1)/(x - 1)", lambda x: mpmath.expm1(x - 1) / (x - 1)),
        ("(1 - sqrt(1 - x))/x", lambda x: 1 / (1 + mpmath.sqrt(1 - x))),
        ("1 + (1 - x)*log(1 - x)/(2x)", lambda x: 1 + (1 - x) * mpmath.log1p(-x) / (2 * x)),
        ("(2 - x)/(3 - 2x)", lambda x: (2 - x) / (3 - 2 * x)),
        (
            "(1 - x^2)/(8(1 - x)) + (2 - x)^(-1.5)/4 + (1/(3 - 2x))^2.5/4 + (1 - sqrt(1 - x))/4",
            lambda x: (
                (1 + x) / 8 + ((2 - x) ** -1.5 + (3 - 2 * x) ** -2.5 + 1 - (1 - x) ** 0.5) / 4
            ),
        ),
        ("cosh(4x)/cosh(4)", lambda x: mpmath.cosh(4 * x) / mpmath.cosh(4)),
        ("1/2 + x^(10^9)/2", lambda x: 0.5),
    ],
)
def test_awkward_formulas_match_iteration(formula, f):
    p = 1e-9
    for _ in range(150):
        p = f(1 - f(1 - p))
    assert float(evaluate(f"tree_game(pgf({formula})).p")) == pytest.approx(float(p), rel=1e-9)


def test_infinite_mean():
    assert evaluate("pgf(1 - sqrt(1 - x)/2).mean") == math.inf


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("poisson(-1)", "poisson: the mean must be at least 0, not -1"),
        ("poisson(true)", "poisson: the mean must be a finite number"),
        ("binomial(2.5, 0.5)", "binomial: n must be a whole number"),
        ("binomial(3, 1.5)", "binomial: the chance t must be at most 1"),
        ("geometric(1)", "geometric: the ratio t must be less than 1"),
        ("negative_binomial(-1, 0.5)", "negative_binomial: r must be at least 0"),
        ("uniform(0)", "uniform: N must be at least 1"),
        ("binary([1])", "binary: the chance t must be a finite number"),
        ("pmf([0.5, 0.4])", "pmf: the probabilities sum to 9/10, not 1"),
        ("pmf([1.5, -0.5])", "pmf: the chance of 1 children must be at least 0"),
        ("pmf([t, t])", "pmf: the probabilities sum to 2"),
        ("pmf(1)", "pmf: the probabilities must be a list"),
        ("pgf(2x - x^2)", "pgf: the chance of 2 children must be at least 0"),
        ("pgf(exp(x))", "pgf: the value at x = 1 must be 1"),
        ("pgf(1/(1 - x))", "pgf: the value at x = 1 must be 1"),
        ("pgf(2/(3 - x) + (1 - x)*x^5/1000)", "pgf: the chance of 6 children is negative"),
        ("pgf(2 + 1/(1 - 2x))", "pgf: the chance of at most 0 children is above 1"),
        ("pgf(sqrt(x))", "pgf: the formula has no power series"),
        ("pgf(floor(x))", "pgf: a generating function is a power series"),
        ("pgf(exp(z - 1))", "pgf: the formula's variable must be x"),
        ('pgf("x")', "pgf: give a formula in x"),
    ],
)
def test_bad_laws(text, message):
    with pytest.raises(InvalidInput) as caught:
        evaluate(text)
    assert str(caught.value).startswith(message)


def test_a_late_negative_coefficient_gives_no_answer_if_it_breaks_monotonicity():
    with pytest.raises((InvalidInput, Undecided), match="derivative 1"):
        evaluate("tree_game(pgf(2/(3 - x) + (1 - x)*x^300)).p")


def test_free_symbols():
    t, x, z = sympy.symbols("t x z")
    assert poisson(x).pgf == sympy.exp(x * (z - 1))
    assert evaluate("binary(t)").conditions() == [1 - t, t]
    assert evaluate("binomial(n, t)").at({symbol("n"): 4, t: "1/2"}).mean == 2
    with pytest.raises(InvalidInput, match="at most 1"):
        evaluate("binary(t)").at({t: 2})
