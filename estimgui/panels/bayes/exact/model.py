"""The exact coverage of three intervals for a proportion, at every true chance."""

from dataclasses import dataclass

import numpy as np

from estimgui.model.common.simulation import sample_size_setting
from estimgui.model.fields import Choices, Number, Scale
from estimgui.model.memo import Memo
from estimgui.model.sample import Sample
from estimgui.model.settings import Settings
from estimgui.model.view import Preset, Result, View
from estimgui.panels.bayes.common.settings import interval_level_setting
from estimgui.panels.bayes.common.wording import SHAPE
from estimgui.stats.arrays import Floats
from estimgui.stats.bayesian.conjugate import BetaBinomial
from estimgui.stats.bayesian.distributions import BetaDistribution
from estimgui.stats.inference.proportion_intervals import (
    Bounds,
    coverage_at,
    coverage_curve,
    wald_bounds,
    wilson_bounds,
)

METHODS = {"credible": "Credible", "wilson": "Wilson", "wald": "Wald"}


class ExactSettings(Settings):
    p = Number(0.05, "True p", "Where to read the curves.", Scale((0.001, 0.999), (0, 1)))
    n = sample_size_setting(10, Scale((1, 100), (1, 1_000)))
    alpha = Number(2, "Prior a", "The credible interval's prior: successes seen before.", SHAPE)
    beta = Number(2, "Prior b", "The credible interval's prior: failures seen before.", SHAPE)
    methods = Choices(tuple(METHODS), "Intervals", "Which curves to draw.", METHODS)
    level = interval_level_setting()


@dataclass(frozen=True)
class ExactResult(Result):
    curves: dict[str, tuple[Floats, Floats]]
    at_p: dict[str, float]


_curves: Memo[tuple[Floats, Floats]] = Memo(6)


def _curve(bounds: Bounds) -> tuple[Floats, Floats]:
    return _curves.get(np.array(bounds).tobytes(), lambda: coverage_curve(bounds))


def compute(settings: ExactSettings, sample: Sample) -> ExactResult:
    n, level = settings.n, settings.level
    successes = np.arange(n + 1.0)
    posteriors = BetaBinomial().posterior(
        BetaDistribution(settings.alpha, settings.beta), n, successes
    )
    bounds = {
        "credible": posteriors.central_bounds(level),
        "wilson": wilson_bounds(successes, n, level),
        "wald": wald_bounds(successes, n, level),
    }
    at_p = {key: float(coverage_at(np.array([settings.p]), bounds[key])[0]) for key in METHODS}
    curves = {key: _curve(bounds[key]) for key in settings.methods}
    quantities = {f"{key}_coverage": share for key, share in at_p.items()}
    return ExactResult(curves, at_p, quantities=quantities)


PRESETS = [
    Preset("ten-trials", "Ten trials"),
    Preset("hundred-trials", "A hundred trials", {"n": 100}),
    Preset("jeffreys", "Jeffreys' prior", {"alpha": 0.5, "beta": 0.5, "n": 30}),
    Preset("firm-prior", "A strong prior", {"alpha": 20, "beta": 20, "p": 0.3}),
]
VIEW = View(
    "exact",
    "Exact coverage",
    "How does the coverage depend on the true p?",
    ExactSettings,
    compute,
    PRESETS,
)
