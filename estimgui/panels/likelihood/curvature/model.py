"""The peak's curvature as information, and the two intervals that the curve gives."""

from dataclasses import dataclass

import numpy as np

from estimgui.model.common.families import overdispersion_notices, parameter_choice
from estimgui.model.common.simulation import level_setting
from estimgui.model.sample import Sample
from estimgui.model.view import Preset, Result, View
from estimgui.panels.likelihood.common.compute import (
    coverage_quantities,
    coverages_of,
    fit_notices,
    fit_quantities,
    fitted,
    plot_range,
    profile_across,
    unfitted,
)
from estimgui.panels.likelihood.common.settings import FitSettings
from estimgui.stats.arrays import Floats, Span
from estimgui.stats.families.typed.family import TypedFamily
from estimgui.stats.inference.likelihood import LikelihoodFit, inverse
from estimgui.stats.inference.likelihood_coverage import RealCoverage
from estimgui.text.messages import Notice
from estimgui.text.numbers import show

_QUANTITIES = ("observed_information", "expected_information", "wald_interval")


class CurvatureSettings(FitSettings):
    parameter = parameter_choice()
    level = level_setting(more=False)


@dataclass(frozen=True)
class CurvatureResult(Result):
    """With two parameters, information is what is left once the other has been estimated."""

    fit: LikelihoodFit
    index: int
    span: Span
    grid: Floats
    heights: Floats
    observed: float | None
    expected: float | None
    wald: Span | None
    interval: Span
    wald_is_impossible: bool
    coverages: dict[str, RealCoverage]


def compute(settings: CurvatureSettings, sample: Sample) -> Result:
    if (fit := fitted(settings, sample)) is None:
        return unfitted(settings, sample, [*_QUANTITIES, "likelihood_interval"])
    index = settings.index
    observed = None if fit.covariance is None else 1 / float(fit.covariance[index, index])
    expected = None if fit.expected is None else 1 / float(inverse(fit.expected)[index, index])
    wald = fit.wald_interval(index, settings.level)
    interval = fit.likelihood_interval(index, settings.level)
    notices = fit_notices(fit) + overdispersion_notices(settings.source, fit.family, sample)
    limits = fit.family.parameters[index].limits
    impossible = [end for end in wald or () if end != np.clip(end, *limits)]
    if impossible:
        text = f"The Wald interval reaches {show(impossible[0])}, which is not a possible value."
        notices.append(Notice("impossible_wald", text))
    if fit.family.drop_freedom(index) != 1:
        cutoff = fit.cutoff(settings.level, index)
        text = (
            f"This family is not regular: its interval uses the larger cut-off "
            f"{show(cutoff)}, which makes the coverage exact."
        )
        if fit.family.is_typed:
            text = (
                f"This family is not regular: its interval uses the larger cut-off {show(cutoff)}."
            )
        notices.append(Notice("irregular_cutoff", text))
    if isinstance(fit.family, TypedFamily) and expected is None:
        text = "The expected information at this MLE is infinite, or cannot be computed."
        if fit.family.density.moving:
            text = "A family that is not regular has no expected information."
        notices.append(Notice("not_regular", text))
    # The frame ignores copies up to a point, so that the peak is seen to tighten inside it.
    # Nor does it follow the level, so that the ends of the intervals are what move.
    widest = 0.99 if settings.level <= 0.99 else 0.9999
    low, high = plot_range(fit, index, 1.2 * fit.cutoff(widest, index) * min(fit.copies, 50))
    outer = fit.wald_interval(index, widest) or (low, high)
    span = min(low, outer[0]), max(high, outer[1])
    quantities: dict[str, object] = dict(zip(_QUANTITIES, (observed, expected, wald), strict=True))
    coverages = coverages_of(settings, fit, index, settings.level)
    quantities |= {"likelihood_interval": interval} | coverage_quantities(coverages)
    return CurvatureResult(
        fit,
        index,
        span,
        *profile_across(fit, index, span),
        observed,
        expected,
        wald,
        interval,
        bool(impossible),
        coverages,
        quantities=fit_quantities(fit) | quantities,
        notices=notices,
    )


VIEW = View(
    "curvature",
    "Fisher information",
    "How precisely do the data determine the parameter?",
    CurvatureSettings,
    compute,
    [
        Preset("ten-tosses", "7 heads in 10 tosses"),
        Preset("forty-tosses", "Four times the data", {"copies": 4}),
        Preset("wald-fails", "A Wald interval that passes 1", {"typed": {"toss": [1] * 9 + [0]}}),
        Preset(
            "lopsided",
            "A skewed log-likelihood",
            {"family": "exponential", "typed": {"x": [1, 2, 6]}},
        ),
        Preset(
            "observed-differs",
            "Observed and expected differ",
            {"family": "cauchy", "typed": {"x": [-4.4, -3.1, -2.5, 0.3, 2.2, 3.0, 4.1]}},
        ),
        Preset("edge", "A maximum on the boundary", {"typed": {"toss": [1] * 10}}),
    ],
)
