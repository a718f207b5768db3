"""The likelihood as a curve over one parameter, with a guess to drag along it."""

from collections.abc import Sequence
from dataclasses import dataclass

from estimgui.model.common.families import exercise_settings, overdispersion_notices
from estimgui.model.common.simulation import level_setting
from estimgui.model.fields import Toggle
from estimgui.model.sample import Sample
from estimgui.model.view import Preset, Result, View
from estimgui.panels.likelihood.common.compute import (
    coverage_quantities,
    coverages_of,
    first_guess,
    fit_notices,
    fit_quantities,
    fitted,
    guessed,
    impossible_notice,
    profile_across,
    steady_range,
    unfitted,
)
from estimgui.panels.likelihood.common.settings import GuessSettings, copies_integer
from estimgui.stats.arrays import Floats, Span
from estimgui.stats.inference.likelihood import LikelihoodFit
from estimgui.stats.inference.likelihood_coverage import RealCoverage


class LikelihoodCurveSettings(GuessSettings):
    copies = copies_integer(1, more=True)
    log = Toggle(False, "Log-likelihood", "Show the logarithm. Its maximum is in the same place.")
    parabola = Toggle(
        False,
        "Quadratic approximation",
        "The parabola with the same curvature as the log-likelihood at its maximum.",
        more=lambda s: not s.log,
    )
    level = level_setting(more=True)


@dataclass(frozen=True)
class CurveResult(Result):
    fit: LikelihoodFit
    span: Span
    grid: Floats
    heights: Floats
    theta: tuple[float, ...]
    loglik: float
    coverage: RealCoverage | None


def compute(settings: LikelihoodCurveSettings, sample: Sample) -> Result:
    if (fit := fitted(settings, sample)) is None:
        return unfitted(settings, sample, ["likelihood_interval", "guess", "loglik"])
    index = settings.index
    theta = guessed(settings, fit, first_guess(fit, index))
    include = [theta[index]]
    if fit.moments and len(theta) == 1:
        include += [0.95 * fit.moments[0]]
    span = steady_range(fit, index, *include)
    loglik, interval = float(fit.height(*theta)), fit.likelihood_interval(index, settings.level)
    quantities = {"likelihood_interval": interval, "guess": theta, "loglik": loglik}
    coverages = coverages_of(settings, fit, index, settings.level)
    notices = fit_notices(fit) + overdispersion_notices(settings.source, fit.family, sample)
    return CurveResult(
        fit,
        span,
        *profile_across(fit, index, span),
        theta,
        loglik,
        coverages.get("likelihood"),
        quantities=fit_quantities(fit) | quantities | coverage_quantities(coverages),
        notices=notices + [impossible_notice(fit)] * (loglik == -float("inf")),
    )


def _typed(family: str, values: Sequence[float], **changes: object) -> dict[str, object]:
    return {"family": family, "typed": {"x": values}, **changes}


VIEW = View(
    "curve",
    "Likelihood function",
    "Which parameter value makes these data most likely?",
    LikelihoodCurveSettings,
    compute,
    [
        Preset("coin", "7 heads in 10 tosses"),
        Preset(
            "die", "14 sixes in 60 rolls", {"typed": {"six": [1] * 14 + [0] * 46}, "guess": 1 / 6}
        ),
        Preset("more-data", "70 heads in 100", {"copies": 10, "log": True, "parabola": True}),
        Preset(
            "failure-times",
            "Hours between failures",
            {"family": "exponential", "source": "example"},
        ),
        Preset(
            "totals",
            "34 successes in 100 trials",
            {"source": "totals", "trials": 100, "successes": 34},
        ),
        Preset("counts", "Counts", {"family": "poisson"}),
        Preset("measurements", "Measurements", {"family": "normal"}),
        Preset(
            "impossible-moments",
            "An impossible moment estimate",
            _typed("uniform", [0.1, 0.2, 0.3, 2.0]),
        ),
        Preset("all-heads", "10 heads in 10", {"typed": {"toss": [1] * 10}}),
        Preset("typed_density", "Type your own density", exercise_settings("weibull")),
        Preset("corners", "Laplace: the MLE is the median", {"family": "laplace", "log": True}),
        Preset("outlier", "Cauchy with an outlier", _typed("cauchy", [3, 4.2, 4.8, 5.3, 6.1, 20])),
    ],
)
