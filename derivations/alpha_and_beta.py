"""The best strategy and its chance, as interviews become free."""

from fractions import Fraction

from notes import code, grid, math, opening, say, steps, value

from analytic import best_choice, cost_alpha, cost_beta, opportunity_cost, real, symbol

theta, alpha, beta = map(symbol, ("theta", "alpha", "beta"))


def best(theta):
    """The best number to reject, scaled by the cost of an interview, and its chance."""
    game = best_choice(float("inf"), opportunity_cost(theta))
    return game.reject * (1 - theta), game.win


opening(
    "When interviews are almost free",
    f"""As the cost of an interview vanishes, it is best to reject about {math(alpha / (1 - theta))}
    candidates, where {value(alpha, cost_alpha)}. The chance of success tends to
    {value(beta, cost_beta)}.""",
    {
        math(theta): "the discount for each interview before the best.",
        math(r"P_r(\theta)"): f"""the chance of success after rejecting {math("r")}, with very many
            candidates. It comes from [a recurrence](cost_recurrence.md).""",
        math("E_1"): "the exponential integral.",
    },
)
say("## Watching the limit")
code(best)
rows = []
for discount in (1 - Fraction(1, 10**n) for n in (1, 2, 4, 6)):
    scaled, chance = best(discount)
    assert abs(cost_alpha - scaled) < 1 - discount and chance > cost_beta
    rows.append([real(discount).decimals(6), real(scaled).decimals(6), chance.decimals(9)])
grid([math(theta), math(symbol("r") * (1 - theta)), "Chance"], rows)
say("## The two constants")
say("With a slight discount the terms change slowly, so the series is nearly an integral.")
steps("cost_beta")
free = best_choice(float("inf")).win
assert cost_beta < free
say(f"""With no cost at all the chance is {value("P", free)}, which is more. However slight the
    discount, enough candidates make it felt, so the two limits can't be swapped.""")
