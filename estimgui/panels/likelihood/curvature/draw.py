"""The log-likelihood's peak, its parabola, and where each crosses the cut-off."""

import numpy as np
from scipy.special import chdtr

from estimgui.model.common.families import parameter_name
from estimgui.model.sample import Sample
from estimgui.model.settings import Changes
from estimgui.panels.likelihood.common.charts import data_chart, or_data_alone
from estimgui.panels.likelihood.common.wording import MOMENT_NOTICES, interval_of, value_of
from estimgui.panels.likelihood.curvature.model import CurvatureResult, CurvatureSettings
from estimgui.panels.likelihood.curve.draw import PLUNGE, parabola
from estimgui.scene.common.answers import as_answer
from estimgui.scene.marks import Axis, Chart, Curve, Handle, Mark, Role, Rule, Segments, Text
from estimgui.scene.scene import Headline, Scene, row
from estimgui.text.numbers import percent, show
from estimgui.text.precision import level_name


def _peak_chart(settings: CurvatureSettings, result: CurvatureResult) -> Chart:
    fit, index, cutoff = result.fit, result.index, result.fit.cutoff(settings.level)
    depth = 5.0 if cutoff < 4 else 12.0

    def move(x: float, y: float) -> Changes:
        return {"level": round(float(chdtr(fit.family.drop_freedom, max(-2 * y, 0))), 3)}

    def interval(ends: tuple[float, float], y: float, role: Role, label: str) -> list[Mark]:
        marks = [
            Segments(ends, -cutoff, ends, y, role=role, weight="thin"),
            Segments(ends[0], y, ends[1], y, role=role, line="solid", weight="thick"),
            Text(sum(ends) / 2, y, label, role=role),
        ]
        return as_answer(marks)

    drops = np.maximum(result.heights - fit.top, PLUNGE)
    marks: list[Mark] = [Curve(result.grid, drops, role="data", label="Log-likelihood")]
    marks += interval(result.interval, -0.85 * depth, "estimate", "Likelihood")
    if result.wald and (bend := parabola(fit, index, depth)):
        marks.append(Curve(*bend, role="theory", label="Parabola"))
        marks += interval(result.wald, -0.95 * depth, "theory", "Wald")
    if settings.source == "simulated":
        marks.append(Rule(x=settings.truth[index], role="truth", label="Truth"))
    marks.append(Handle("Cut-off", None, -cutoff, move, "y", label="Cut-off"))
    return Chart(
        "peak",
        "The peak and its parabola",
        Axis(parameter_name(fit.family.parameters[index]), result.span),
        Axis("Log-likelihood − its maximum", (-depth, 0.06 * depth)),
        marks,
        hint="Drag the cut-off",
    )


def _sentence(result: CurvatureResult) -> str:
    if result.wald is None:
        return (
            "No parabola fits this peak, so there is no Wald interval. The curve still gives one."
        )
    if result.wald_is_impossible:
        return (
            "The parabola is a poor copy of this lopsided peak: Wald runs into impossible values, "
            "while the likelihood interval cannot."
        )
    if result.observed and result.expected and abs(result.observed / result.expected - 1) > 0.2:
        shape = "sharper" if result.observed > result.expected else "flatter"
        return (
            f"This sample's peak is {shape} than is usual for its size: the observed information "
            f"is {percent(result.observed / result.expected)} of the expected. The SE and Wald "
            "use the observed."
        )
    miss = max(abs(a - b) for a, b in zip(result.wald, result.interval, strict=True))
    if miss < 0.03 * (result.wald[1] - result.wald[0]):
        return "The parabola hugs the curve, so the two intervals nearly agree."
    return (
        "The curve parts from the parabola before the cut-off, so the two intervals differ. "
        "More data make the peak both sharper and more like a parabola."
    )


@or_data_alone
def draw(settings: CurvatureSettings, sample: Sample, result: CurvatureResult) -> Scene:
    fit, index = result.fit, result.index
    error, level = fit.standard_error(index), f"{level_name(settings.level)} confidence"
    each = "" if result.expected is None else f"{fit.n:,} × {show(result.expected / fit.n)}"
    headlines = [
        Headline("Observed information", show(result.observed), "the peak's curvature"),
        Headline("Expected information", show(result.expected), each),
        Headline("Standard error", show(error), f"MLE {value_of(fit, index, fit.mle[index])}"),
        Headline("Wald interval", interval_of(fit, index, result.wald), level, "theory"),
        Headline(
            "Likelihood interval", interval_of(fit, index, result.interval), level, "estimate"
        ),
    ]
    layout = row(data_chart(settings, sample, fit), _peak_chart(settings, result), weights=[2, 3])
    return Scene(
        layout, headlines, _sentence(result), explains=("impossible_wald", *MOMENT_NOTICES)
    )
