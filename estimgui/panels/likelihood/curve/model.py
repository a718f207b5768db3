"""The likelihood as a curve over one parameter, with a guess to drag along it."""

from collections.abc import Sequence
from dataclasses import dataclass

from estimgui.model.common.families import parameter_choice, parameter_index
from estimgui.model.common.simulation import level_setting
from estimgui.model.fields import AutoNumber, Toggle
from estimgui.model.memo import Memo
from estimgui.model.sample import Sample
from estimgui.model.sources import ORIGIN
from estimgui.model.view import Preset, Result, View
from estimgui.panels.likelihood.common.compute import (
    FitSettings,
    first_guess,
    fit_notices,
    fit_quantities,
    fitted,
    grid_across,
    guess_scale,
    unfitted,
    window,
)
from estimgui.stats.arrays import Floats, Span
from estimgui.stats.inference.likelihood import LikelihoodFit, profile_point
from estimgui.text.messages import Notice

IMPOSSIBLE = Notice(
    "impossible_guess", "At this guess the data could not happen: the log-likelihood is −∞."
)


class GuessSettings(FitSettings):
    parameter = parameter_choice()
    guess = AutoNumber(
        None,
        lambda s: f"Your guess of {s.model.parameters[s.index].symbol}",
        "A value of the parameter to try. Any other parameter is set to its best.",
        lambda s: guess_scale(s.model.parameters[s.index]),
        follows=("family", "parameter", "x", *ORIGIN),
    )

    @property
    def index(self) -> int:
        return parameter_index(self.family, self.parameter)


class CurveSettings(GuessSettings):
    log = Toggle(False, "Log-likelihood", "Show the logarithm. Its peak is in the same place.")
    parabola = Toggle(
        False, "Curvature parabola", "The parabola that bends as the log-likelihood's peak does."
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
    interval: Span


def guessed(settings: GuessSettings, fit: LikelihoodFit, start: float) -> tuple[float, ...]:
    """Every parameter at the guess, or at `start` until there is one."""
    guess = start if settings.guess is None else settings.guess
    return tuple(value.item() for value in profile_point(fit.surface, settings.index, guess))


_profiles: Memo[tuple[Floats, Floats]] = Memo(4)


def profile_across(fit: LikelihoodFit, index: int, span: Span) -> tuple[Floats, Floats]:
    def make() -> tuple[Floats, Floats]:
        grid = grid_across(fit, index, span)
        return grid, fit.profile(index, grid)

    return _profiles.get((fit, index, span), make)


def steady_window(fit: LikelihoodFit, index: int, *include: float) -> Span:
    """As wide as ten observations would need, so that more data visibly narrow the peak."""
    drop = 4 * min(max(len(fit.x) / 10, 1), 10) * fit.copies
    return window(fit, index, drop, *include)


def compute(settings: CurveSettings, sample: Sample) -> Result:
    if (fit := fitted(settings, sample)) is None:
        return unfitted(settings, sample, ["likelihood_interval", "guess", "loglik"])
    index = settings.index
    theta = guessed(settings, fit, first_guess(fit, index))
    include = [theta[index]]
    if fit.moments and len(theta) == 1:
        include += [0.95 * fit.moments[0]]
    span = steady_window(fit, index, *include)
    loglik, interval = float(fit.height(*theta)), fit.likelihood_interval(index, settings.level)
    quantities = {"likelihood_interval": interval, "guess": theta, "loglik": loglik}
    return CurveResult(
        fit,
        span,
        *profile_across(fit, index, span),
        theta,
        loglik,
        interval,
        quantities=fit_quantities(fit) | quantities,
        notices=fit_notices(fit) + [IMPOSSIBLE] * (loglik == -float("inf")),
    )


def _typed(family: str, values: Sequence[float], **changes: object) -> dict[str, object]:
    return {"family": family, "typed": {"x": values}, **changes}


VIEW = View(
    "curve",
    "Likelihood",
    "Which parameter makes these data most likely?",
    CurveSettings,
    compute,
    [
        Preset("coin", "7 heads in 10 tosses"),
        Preset(
            "die", "14 sixes in 60 rolls", _typed("bernoulli", [1] * 14 + [0] * 46, guess=1 / 6)
        ),
        Preset("more-data", "70 heads in 100", {"copies": 10, "log": True, "parabola": True}),
        Preset(
            "failure-times",
            "Hours between failures",
            {"family": "exponential", "source": "example"},
        ),
        Preset("counts", "Counts", {"family": "poisson"}),
        Preset("measurements", "Measurements", {"family": "normal"}),
        Preset(
            "impossible-moments",
            "Moments miss the possible",
            _typed("uniform", [0.1, 0.2, 0.3, 2.0]),
        ),
        Preset("all-heads", "10 heads in 10", _typed("bernoulli", [1] * 10)),
        Preset("corners", "Laplace finds the median", {"family": "laplace", "log": True}),
        Preset(
            "outlier", "Cauchy shrugs off an outlier", _typed("cauchy", [3, 4.2, 4.8, 5.3, 6.1, 20])
        ),
    ],
)
