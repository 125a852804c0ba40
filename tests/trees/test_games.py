import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import mpmath
import pytest
import sympy

from analytic import (
    InvalidInput,
    Undecided,
    binary,
    binomial,
    core_fraction,
    e,
    escape_game,
    evaluate,
    exp,
    extinction,
    phi,
    poisson,
    real,
    symbol,
    tree_game,
    uniform,
)

# Each was computed by iteration or root finding in mpmath.
DIGITS = [
    ("tree_game(poisson(100)).second", "3.720075976020835962959695803863118337360e-44"),
    ("tree_game(poisson(100)).first", "3.720075976020835962959695803863118337360e-42"),
    ("tree_game(poisson(e + 1e-30)).draw", "1.093110077178293435708776027678961738857e-15"),
    (
        "tree_game(pgf(exp((e + 1e-30)*(x - 1)))).draw",
        "1.093110077178293435708776027678961738857e-15",
    ),
    ("tree_game(poisson(3.5)).draw", "0.7633117934387327809400410175829304447178"),
    ("tree_game(poisson(4), blocking=2).first", "0.08337228196473493429400892057117476649888"),
    ("tree_game(poisson(2), misere=true).second", "0.3556601876979795913615685165148639727019"),
    ("tree_game(uniform(100)).second", "0.09999867172521508463703351375432061550078"),
    (
        "tree_game(pgf(0.02 + 0.49x^2 + 0.49x^10)).draw",
        "0.7524832816564544454512706118522371918564",
    ),
    (
        "tree_game(pgf((exp(4(x-1)) + exp(20(x-1)))/2)).draw",
        "0.7548651918416998429987837499766269187894",
    ),
    ("escape_game(poisson(4)).moving_first", "0.9682390558906063643353206801207331641329"),
    ("extinction(poisson(1 + 1e-20))", "0.9999999999999999999800000000000000000003"),
    ("matching_ratio(3)", "0.4638437289427296276839066316852439434645"),
    ("core_fraction(3)", "0.3127528503152644358243429803767231666894"),
]

# Each solves its fixed-point equation by hand.
FORMS = [
    ("tree_game(poisson(2)).second", "lambert_w(2)/2"),
    ("tree_game(pgf(exp(2x - 2))).second", "lambert_w(2)/2"),
    ("tree_game(poisson(e)).second", "1/e"),
    ("tree_game(pgf(exp(e*(x - 1)))).second", "1/e"),
    ("tree_game(poisson(exp(phi)/phi), blocking=2).second", "phi^2/exp(phi)"),
    ("tree_game(uniform(3)).second", "3 - sqrt(6)"),
    ("tree_game(pgf((1 - x^3)/(3(1 - x)))).second", "3 - sqrt(6)"),
    ("tree_game(binary(9/10)).draw", "sqrt(4*0.81 - 3)/0.9"),
    ("tree_game(binary(sqrt(3)/2)).second", "1 - 1/sqrt(3)"),
    ("tree_game(binary(3/4), misere=true).second", "1/3"),
    ("tree_game(binomial(3, 16/27)).second", "27/64"),
    ("tree_game(binomial(200, 201^199/200^200)).draw", "0"),
    ("tree_game(pgf(1 - sqrt(1 - x)/2)).second", "(9 - sqrt(17))/8"),
    ("tree_game(pgf(x/(3 - 2x))).draw", "1"),
    ("tree_game(pmf([0, 1/2, 0, 0, 1/2])).draw", "1"),
    ("tree_game(poisson(0)).second", "1"),
    ("tree_game(poisson(0), misere=true).first", "1"),
    ("tree_game(binary(1/2), blocking=3).second", "1"),
    ("tree_game(poisson(2)).within(2).q", "exp(-2*exp(-2))"),
    ("escape_game(binary(3/2^(5/3))).moving_second", "2/3"),
    ("escape_game(poisson(3)).moving_first", "0"),
    ("escape_game(binary(1)).moving_second", "1"),
    ("escape_game(pgf(x + (1 - x)^1.5/1.5)).moving_first", "0"),
    ("tree_game(binomial(1000, 1001^999/1000^1000)).draw", "0"),
    ("tree_game(poisson(19!*exp(blocking_root(20))/blocking_root(20)^19), blocking=20).draw", "0"),
    ("tree_game(poisson(root(log(t) - 1 + t*exp(-t), t, 2, 3)), misere=true).draw", "0"),
    ("extinction(pgf((exp(2(x - 1)) + x)/2))", "-lambert_w(-2/e^2)/2"),
    ("extinction(binary(3/4))", "1/3"),
    ("extinction(pmf([0, 1]))", "0"),
    ("extinction(pgf(x + (1 - x)^(3/2)/(3/2)))", "1"),
    ("extinction(pgf(1 - sqrt(1 - x)/2))", "3/4"),
]


@pytest.mark.parametrize(("text", "digits"), DIGITS)
def test_digits(text, digits):
    assert evaluate(text).digits(40) == digits


@pytest.mark.parametrize(("text", "form"), FORMS)
def test_closed_forms(text, form):
    assert sympy.expand(evaluate(text).exact - real(evaluate(form)).exact) == 0


def test_a_cubic_is_shown_by_its_minimal_polynomial():
    # 4x² = 1 − (1 − x)⁴, divided by x
    assert tree_game(uniform(4)).second.exact.poly.all_coeffs() == [1, -4, 10, -4]


@pytest.mark.parametrize(
    ("chance", "threshold", "at"),
    [
        (lambda t: tree_game(poisson(t)).draw, e, 0),
        (lambda t: tree_game(poisson(t), blocking=2).draw, exp(phi) / phi, 0),
        (lambda t: tree_game(binomial(3, t)).draw, real("16/27"), 0),
        (lambda t: tree_game(binary(t)).draw, real("3/4") ** real("1/2"), 0),
        (lambda t: escape_game(binary(t)).moving_first, 3 / 2 ** real("5/3"), 1),
        (core_fraction, e, 0),
    ],
)
def test_either_side_of_a_threshold(chance, threshold, at):
    assert [chance(threshold + real(d)).sign() for d in ("-1e-30", "0", "1e-30")] == [0, at, 1]


def test_too_near_a_threshold_only_the_draw_is_undecided():
    mp = mpmath.MPContext()
    mp.dps = 30
    game = tree_game(poisson(e + real("1e-6000")))
    assert game.second.digits(20) == mp.nstr(1 / mp.e, 20, strip_zeros=False)
    with pytest.raises(Undecided):
        game.draw.digits(5)


@pytest.mark.parametrize(("mean", "k"), [(2, 1000), (950, 1000), (1000, 1000), (10**6, 1)])
def test_large_blocking_and_tiny_chances(mean, k):
    mp = mpmath.MPContext()
    mp.dps = 30
    p = mp.zero
    for _ in range(20):
        p = mp.gammainc(k, mean * mp.gammainc(k, mean * p, regularized=True), regularized=True)
    first = mp.gammainc(k, 0, mean * p, regularized=True)
    assert abs(mp.mpf(tree_game(poisson(mean), k).first.digits(25)) / first - 1) < 1e-12


@pytest.mark.parametrize("k", [1, 3])
def test_a_large_uniform_law(k):
    # x·g(x) is k/N but for a term near e^(−√(kN)).
    assert tree_game(uniform(10**6), k).second.digits(30) == (real(k) ** 0.5 / 1000).digits(30)
    assert tree_game(uniform(1000), k).draw == 0


def test_misere_chances_far_below_the_precision():
    # 1 − q = e^(−λ) and p = e^(−λ)(e^(λ(1 − q)) − 1), each but for a tiny relative error.
    game, expected = tree_game(poisson(10**6), misere=True), 10**6 * exp(-2 * 10**6)
    assert game.p.digits(30) == game.within(5).p.digits(30) == expected.digits(30)
    assert game.draw.exact is None


def test_misere_play_when_every_edge_can_be_blocked():
    # m = 1 − f, and f(x) = 1/(N(1 − x)) but for a term in x^N.
    p = mpmath.findroot(lambda x: 1 - (1 - x**1000) / (1000 * (1 - x)) - x, (0.96, 0.97))
    assert float(tree_game(uniform(1000), 2000, misere=True).p) == pytest.approx(p, rel=1e-12)


def test_an_infinite_slope_at_the_end_is_no_crash():
    with pytest.raises(Undecided, match="infinite"):
        evaluate("escape_game(pgf(1/2 + x*(1 - sqrt(1 - x))/2))")._round().at(real(1), 1)


def test_many_digits():
    mp = mpmath.MPContext()
    mp.dps = 1020
    p = mp.findroot(lambda x: mp.exp(-3.5 * mp.exp(-3.5 * x)) - x, 0.0567)
    assert tree_game(poisson(3.5)).p.digits(1000) == mp.nstr(p, 1000, strip_zeros=False)


@pytest.mark.parametrize("mean", [2, 4])
def test_the_chances_are_related_by_algebra(mean):
    game = tree_game(poisson(mean), blocking=2)
    assert game.first + game.second + game.draw == 1
    assert game.p == (1 + mean * game.q) * exp(-mean * game.q)


def test_a_supplied_solution_is_used():
    t, p, q = symbol("t"), real("1/4"), real("2/3")
    game = tree_game(poisson(t)).at({t: 3}, solution=(p, q))
    assert (game.second, game.first, game.draw) == (p, Fraction(1, 3), Fraction(5, 12))
    assert escape_game(binary(t)).at({t: 1}, solution=(q,)).moving_first == Fraction(8, 9)


@pytest.mark.parametrize(
    "text",
    [
        "tree_game(2)",
        "tree_game(poisson(2), blocking=0)",
        "tree_game(poisson(2), blocking=1.5)",
        "tree_game(poisson(2), blocking=10^9)",
        "tree_game(poisson(2), misere=1)",
        "tree_game(poisson(2)).within(-1)",
        "tree_game(poisson(2)).within(10^9)",
        'escape_game("poisson")',
        "extinction([1])",
        "matching_ratio(-1)",
        "core_fraction(inf)",
    ],
)
def test_bad_arguments(text):
    with pytest.raises(InvalidInput, match=r"^(tree_game|within|escape_game|extinction|\w+_\w+): "):
        evaluate(text)


def test_games_and_chances_pickle():
    game = evaluate("tree_game(pgf((exp(4(x-1)) + exp(20(x-1)))/2))")
    digits = game.draw.digits(20)
    assert pickle.loads(pickle.dumps(game)).draw.digits(20) == digits
    formula = tree_game(poisson(symbol("t"))).draw
    assert pickle.loads(pickle.dumps(formula)) == formula


def test_threads_share_a_game():
    game = tree_game(binary("9/10"))
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda n: game.draw.digits(n), range(20, 400, 20)))
    assert found == [(2 * real(6) ** 0.5 / 9).digits(n) for n in range(20, 400, 20)]


def test_digits_of_named_laws_need_no_sympy():
    program = (
        "import sys; from analytic import tree_game, binomial, poisson, extinction, uniform, e\n"
        "for law in binomial(3, '16/27'), poisson(e + 1e-30), uniform(9):\n"
        "    tree_game(law).draw.digits(30), extinction(law).digits(30)\n"
        "print('sympy' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "False\n"


def test_extinction_of_a_poisson_law():
    assert extinction(poisson(1)) == 1
    assert float(extinction(poisson(2))) == pytest.approx(-mpmath.lambertw(-2 * mpmath.e**-2) / 2)


def test_cancellation_in_a_law_does_not_stall_the_digits():
    mp = mpmath.MPContext()
    mp.dps, size = 150, 10**18
    p = mp.mpf("1e-36")
    for _ in range(2 * 150):
        p = -mp.expm1(size * mp.log1p(-p)) / (size * p) - mp.one / size
    assert tree_game(uniform(size), misere=True).p.digits(30) == mp.nstr(p, 30, strip_zeros=False)
