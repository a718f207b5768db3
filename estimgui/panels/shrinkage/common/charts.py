"""What both views draw: the paths, and the two linked sliders."""

from collections.abc import Sequence

import numpy as np

from estimgui.model.sources import is_simulated
from estimgui.model.view import Result
from estimgui.panels.shrinkage.common.compute import ShrinkageFit
from estimgui.panels.shrinkage.common.settings import ShrinkageSettings
from estimgui.scene.marks import SERIES, Axis, Bundle, Chart, Curve, Handle, Mark, Points, Rule
from estimgui.scene.scene import Headline, SliderHint, headline
from estimgui.text.numbers import show
from estimgui.text.sentences import capitalized


def per_sd(settings: ShrinkageSettings) -> str:
    return " (per SD)" if settings.standardize else ""


def paths_chart(settings: ShrinkageSettings, fit: ShrinkageFit, hint: str = "") -> Chart:
    """The slopes that matter most have a colour each, and the rest are grey."""
    prior = settings.slope_prior
    named = np.arange(len(fit.names))
    if len(named) > len(SERIES) and is_simulated(settings):
        named = np.flatnonzero(settings.true_slopes())
    elif len(named) > len(SERIES):
        named = np.sort(np.argsort(-np.abs(fit.path).sum(axis=0))[: len(SERIES) - 1])
    marks: list[Mark] = [Rule(y=0, role="muted", weight="thin")]
    if fit.slopes is not None:
        if len(others := np.delete(fit.path.T, named, axis=0)):
            marks.append(
                Bundle(fit.penalties, others, role="data", label="Others", opacity=0.6, answer=True)
            )
        pairs = list(zip(named, SERIES[len(named) == 2 :], strict=False))
        marks += [
            Curve(fit.penalties, fit.path[:, j], role=role, label=fit.names[j], answer=True)
            for j, role in pairs
        ]
        if prior.shrinks:
            marks.append(Handle("Penalty λ", fit.penalty, None, lambda x, y: {"penalty": x}))
            marks += [
                Points(fit.penalty, fit.slopes[j], role=role, answer=True) for j, role in pairs
            ]
    return Chart(
        "paths",
        f"{capitalized(prior.method)} paths" if prior.shrinks else "A flat prior has no penalty",
        Axis("Penalty λ", log=True, include=[fit.penalties[0], fit.penalties[-1]]),
        Axis(f"Slope{per_sd(settings)}"),
        marks,
        hint=hint if prior.shrinks else "",
    )


def penalty_headline(settings: ShrinkageSettings, result: Result) -> Headline:
    return headline(result, "penalty", "Penalty λ", note=settings.slope_prior.formula, role="guess")


def distance_headline(result: Result, fit: ShrinkageFit) -> Headline:
    if fit.truth is None:
        return headline(result, "sigma", "Noise SD σ", note="treated as known")
    note = f"OLS: {show(fit.distance(fit.ols))}"
    return headline(result, "map_distance", "Distance to truth", note=note, role="truth")


def hints(settings: ShrinkageSettings, fit: ShrinkageFit) -> dict[str, Sequence[SliderHint]]:
    """Both sliders cover the same stretch of the path, in opposite directions."""
    prior = settings.slope_prior
    if is_simulated(settings):
        found = {"sigma": SliderHint(value=fit.sigma)}
        low, high = 0.1, 1_000.0
    else:
        found = {"sigma": SliderHint((fit.usual_sigma / 10, fit.usual_sigma * 10), fit.sigma)}
        low, high = prior.penalty_span(fit.problem)
    if prior.shrinks:
        scales = prior.scale(fit.usual_sigma, high), prior.scale(fit.usual_sigma, low)
        found["scale"] = SliderHint(scales, fit.scale)
        found["penalty"] = SliderHint((low, high), fit.penalty)
    return {key: [hint] for key, hint in found.items()}
