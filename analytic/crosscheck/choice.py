"""Best choice by backward induction, by mpmath's quadrature, and by playing the game.

Each function takes an mpmath context first. Numbers are ints, Fractions or mpmath's own.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from itertools import accumulate, combinations
from typing import Any, NamedTuple

from ..choice.induction import Permutation, Strategy, optimal_strategy
from ..errors import Undecided
from ..lazy import cached_property

#: The most candidates for induction over permutations, over places, and for a simulation.
MAX_PERMUTED = 7
MAX_PERMUTED_PATTERN = 8
MAX_PLACES = 20_000
MAX_SIMULATED = 1000
#: The most digits for quadrature.
MAX_QUADRATURE_DIGITS = 250


class Model(NamedTuple):
    name: str
    #: θ, or the pattern.
    parameter: Any


def opportunity_cost(mp: Any, theta: Any) -> Model:
    return Model("opportunity_cost", theta)


def mallows(mp: Any, theta: Any) -> Model:
    return Model("mallows", theta)


def ewens(mp: Any, theta: Any) -> Model:
    return Model("ewens", theta)


def avoiding(mp: Any, pattern: Any) -> Model:
    return Model("avoiding", tuple(int(c) for c in str(pattern) if c.isdigit()))


STATISTICS: dict[str, Callable[[Permutation], int]] = {
    "opportunity_cost": lambda order: order.index(len(order)),
    "mallows": lambda order: sum(a > b for a, b in combinations(order, 2)),
    "ewens": lambda order: len(set(accumulate(order, max))),
}


def _avoids(order: Permutation, pattern: Permutation) -> bool:
    low, middle, high = (pattern.index(rank) for rank in (1, 2, 3))
    return not any(three[low] < three[middle] < three[high] for three in combinations(order, 3))


def _real(mp: Any, x: Any) -> Any:
    return mp.fdiv(x.numerator, x.denominator) if isinstance(x, Fraction) else mp.mpf(x)


def _fraction(chance: Any) -> Fraction:
    return Fraction(int(chance._rational.p), int(chance._rational.q))


def _rate(mp: Any, theta: Any) -> Any:
    return -mp.log1p(_real(mp, theta - 1)) if 2 * theta > 1 else -mp.log(_real(mp, theta))


def _odds(mp: Any, r: int, rate: Any) -> Any:
    """Σ θ^(k+1)/(r + k) over k ≥ 0, which is θ ∫ e^(−u)/(r − rθe^(−u/r)) du over u > 0."""
    if mp.dps > MAX_QUADRATURE_DIGITS:
        raise Undecided(f"quadrature stops at {MAX_QUADRATURE_DIGITS} digits")
    scale = r * -mp.expm1(-rate)
    cuts = [mp.one]
    while cuts[-1] > 4 * r * rate:  # the integrand has a pole at −r·rate
        cuts.append(cuts[-1] / 16)
    if len(cuts) > 100:
        raise Undecided("theta is too near 1 for quadrature")
    area = mp.quad(
        lambda u: scale * mp.exp(-u) / (r * -mp.expm1(-rate - u / r)),
        [0, *cuts[::-1], 8, 40, mp.inf],
    )
    return area * mp.exp(-rate) / scale


def cost_win(mp: Any, r: int, theta: Any) -> Any:
    if r == 0 or theta == 0:
        return mp.zero if r else _real(mp, 1 - theta)
    with mp.extraprec(r.bit_length() + 10):
        rate = _rate(mp, theta)
        factor = r * _real(mp, 1 - theta) * mp.exp(-rate * (r - 1))
    return factor * _odds(mp, r, rate)


def cost_switch(mp: Any, r: int) -> Any:
    scaled = mp.findroot(lambda c: _odds(mp, r, c / r) - 1, (0.44, 0.45), verify=False)
    return mp.exp(-scaled / r)


def cost_alpha(mp: Any) -> Any:
    return mp.findroot(lambda x: mp.e1(x) - mp.exp(-x), 0.43)


def cost_beta(mp: Any) -> Any:
    alpha = cost_alpha(mp)
    return alpha * mp.e1(alpha)


def _record_chances(model: Model, theta: Any, n: int) -> list[Any]:
    """The chance that each candidate is a record, where these are independent."""
    if model.name == "ewens":
        return [theta / (theta + i) for i in range(n)]
    # The candidate has j better ones before it with a weight of θ^j.
    return [1 / total for total in accumulate([1] * n, lambda total, _: total * theta + 1)]


class Finite:
    """A game of n candidates."""

    def __init__(self, mp: Any, n: int, model: Model) -> None:
        self._mp, self._n, self._model = mp, n, model

    @cached_property
    def _strategy(self) -> Strategy | None:
        """Backward induction over all the permutations, where they are few enough."""
        n, (name, parameter) = self._n, self._model
        if name == "avoiding":
            if n > MAX_PERMUTED_PATTERN:
                raise Undecided(f"listing permutations stops at n = {MAX_PERMUTED_PATTERN}")
            return optimal_strategy(lambda order: _avoids(order, parameter), n)
        if n <= MAX_PERMUTED and isinstance(parameter, int | Fraction):
            return optimal_strategy(STATISTICS[name], n, parameter)
        return None

    @cached_property
    def _chances(self) -> list[Any]:
        """The chance of each r, from the last place back to the first."""
        mp, n = self._mp, self._n
        if n > MAX_PLACES:
            raise Undecided(f"going through the places stops at n = {MAX_PLACES:,}")
        theta, chances = _real(mp, self._model.parameter), []
        if self._model.name == "opportunity_cost":
            # With the best at place k + 1, the best before it is among the first r with chance r/k.
            weights, later = [theta**k for k in range(n)], mp.zero
            total = mp.fsum(weights)
            for k in range(n - 1, 0, -1):
                later += weights[k] / k
                chances.append(k * later / total)
            return [1 / total, *chances[::-1]]
        none, one = mp.one, mp.zero  # the chances of so many records from here on
        for p in _record_chances(self._model, theta, n)[::-1]:
            none, one = (1 - p) * none, (1 - p) * one + p * none
            chances.append(one)
        return chances[::-1]

    @property
    def win(self) -> Any:
        return _fraction(self._strategy.win) if self._strategy else max(self._chances)

    @property
    def reject(self) -> int | None:
        return self._strategy.reject if self._strategy else _clear_best(self._mp, self._chances)

    def win_with(self, r: int) -> Any:
        return _fraction(self._strategy.win_with(r)) if self._strategy else self._chances[r]


def _clear_best(mp: Any, chances: list[Any]) -> int:
    best = max(chances)
    if sum(chance > best * (1 - 2**24 * mp.eps) for chance in chances) > 1:
        raise Undecided("two numbers to reject are too close to tell apart")
    return chances.index(best)


class Limit:
    """The game as n → ∞."""

    def __init__(self, mp: Any, model: Model) -> None:
        if model.name == "avoiding" or (model.name == "opportunity_cost" and model.parameter > 1):
            raise Undecided("there is no second route to this limit")
        self._mp, self._theta = mp, model.parameter
        self._name = "ewens" if model.parameter == 1 else model.name

    def win_with(self, r: Any) -> Any:
        mp, theta = self._mp, _real(self._mp, self._theta)
        if self._name == "opportunity_cost":
            return cost_win(mp, r, self._theta)
        if self._name == "ewens":  # the next record comes at the fraction t, and is the last
            x = _real(mp, r)
            return x**theta * mp.quad(lambda t: theta / t, [x, 1]) if 0 < x < 1 else 0
        return self._settled._chances[r] if theta > 1 else 0

    @cached_property
    def _settled(self) -> Finite:
        """A Mallows game so long that, to the working precision, more candidates change nothing."""
        n = int(2 * self._mp.prec / abs(_rate(self._mp, self._theta))) + 100
        return Finite(self._mp, n, Model("mallows", self._theta))

    @cached_property
    def _near_best(self) -> dict[Any, Any]:
        mp = self._mp
        if self._name == "ewens":
            theta = _real(mp, self._theta)
            # The odds of the records still to come add up to 1 there.
            x = mp.exp(mp.findroot(lambda y: mp.quad(lambda _: theta, [y, 0]) - 1, -1))
            return {x: self.win_with(x)}
        if self._name == "mallows":
            return dict(enumerate(self._settled._chances))
        guess = int(cost_alpha(mp) / _real(mp, 1 - self._theta))
        return {r: self.win_with(r) for r in range(max(guess - 1, 0), guess + 2)}

    @property
    def win(self) -> Any:
        return max(self._near_best.values())

    @property
    def reject(self) -> Any:
        if self._name == "mallows" and self._theta < 1:
            raise Undecided("the number to reject is a formula in N")
        return list(self._near_best)[_clear_best(self._mp, list(self._near_best.values()))]


def best_choice(mp: Any, n: Any, model: Model | None = None) -> Finite | Limit:
    model = model or Model("ewens", 1)
    return Limit(mp, model) if n == math.inf else Finite(mp, n, model)


def simulate(
    n: Any, model: Model | None, r: int, games: int = 20_000, seed: int = 0
) -> tuple[float, float]:
    """(mean, standard error) of the wins when r are rejected and the next record is hired."""
    import numpy as np

    name, theta = model or Model("opportunity_cost", 1)
    if name == "opportunity_cost" and n == math.inf and 0 < theta < 0.98:
        n = r + math.ceil(-16 / math.log(theta))  # the best comes later once in ten million games
    if name == "avoiding" or n > MAX_SIMULATED or r >= n:
        raise Undecided("this game is not simulated")
    rng, theta = np.random.default_rng(seed), float(theta)
    if name == "opportunity_cost":
        merit = rng.random((games, n), dtype=np.float32)
        weights = np.exp(np.log(theta) * (np.arange(n) - (n - 1) * (theta > 1)))
        merit[np.arange(games), rng.choice(n, games, p=weights / weights.sum())] = 2
        records = merit == np.maximum.accumulate(merit, axis=1)
    else:
        records = rng.random((games, n), dtype=np.float32) < _record_chances(
            Model(name, theta), theta, n
        )
    hired = r + records[:, r:].argmax(axis=1)
    best = n - 1 - records[:, ::-1].argmax(axis=1)
    mean = float((hired == best).mean())
    return mean, math.sqrt(max(mean * (1 - mean), 1 / games) / games)
