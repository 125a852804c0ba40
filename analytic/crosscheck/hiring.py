"""The second routes to best choice under their public names, with their cost and simulations."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

from . import choice
from .choice import Model
from .runs import Number, Run, Sample

_GAMES = 20_000
#: The work of one of mpmath's quadratures at about fifty digits.
_QUADRATURE = 20_000


def _simulated(n: Number, model: Model | None, reject: Callable[[], Any]) -> Sample:
    mean, error = choice.simulate(n, model, reject(), _GAMES)
    # The standard error of a rare win is itself uncertain, by a few games.
    return Sample(mean, error, 10 / _GAMES * (error < 1e-3), f"simulation of {_GAMES:,} hirings")


def _checked(run: Run, method: str, value: Number) -> Number:
    run.uses(method)
    return run.shake(run.real(value)) if type(value) is run.mp.mpf else value


def _spend(run: Run, quadratures: int) -> None:
    run.spend(quadratures * _QUADRATURE * (1 + run.mp.dps // 60) ** 2)


def cost_win(run: Run, r: Number, theta: Number) -> Number:
    r = run.whole(r)
    if run.depth and 0 < r <= 1000:  # too many values for quadrature: Σ θ^k r/(r + k) is a ₂F₁
        run.spend(500)
        x = run.real(theta)
        value = (1 - x) * x**r * run.mp.hyp2f1(1, r, r + 1, x)
        return _checked(run, "a hypergeometric series", value)
    _spend(run, 1)
    value = _checked(run, "quadrature", choice.cost_win(run.mp, r, theta))
    model = Model("opportunity_cost", theta)
    return run.offer(value, partial(_simulated, math.inf, model, lambda: r))


def cost_switch(run: Run, r: Number) -> Number:
    _spend(run, 10)
    return _checked(run, "quadrature", choice.cost_switch(run.mp, run.whole(r)))


class BestChoice:
    def __init__(self, run: Run, n: Number, model: Model | None = None) -> None:
        self._run, self._model = run, model
        self._n = n if n == math.inf else run.whole(n)
        self._game = choice.best_choice(run.mp, self._n, model)
        self._method = "the limit's own equations" if n == math.inf else "backward induction"
        if n == math.inf:
            _spend(run, 3)
        else:
            run.spend(10 * min(self._n, choice.MAX_PLACES))

    def _chance(self, value: Number, reject: Callable[[], Any]) -> Number:
        value = _checked(self._run, self._method, value)
        return self._run.offer(value, partial(_simulated, self._n, self._model, reject))

    @property
    def win(self) -> Number:
        return self._chance(self._game.win, lambda: self._game.reject)

    @property
    def reject(self) -> Number:
        return _checked(self._run, self._method, self._game.reject)

    def win_with(self, r: Number) -> Number:
        return self._chance(self._game.win_with(r), lambda: r)


def _model(make: Callable[..., Model]) -> Callable[..., Model]:
    return lambda run, *arguments, **named: make(run.mp, *arguments, **named)


CONSTANTS: dict[str, Callable[[Run], Number]] = {
    "cost_alpha": lambda run: _checked(run, "the secant method", choice.cost_alpha(run.mp)),
    "cost_beta": lambda run: _checked(run, "the secant method", choice.cost_beta(run.mp)),
}
FUNCTIONS: dict[str, Callable[..., Any]] = {
    "cost_win": cost_win,
    "cost_switch": cost_switch,
    "best_choice": BestChoice,
    "opportunity_cost": _model(choice.opportunity_cost),
    "mallows": _model(choice.mallows),
    "ewens": _model(choice.ewens),
    "avoiding": _model(choice.avoiding),
}
