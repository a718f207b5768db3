"""The log-likelihood's peak, its parabola, and where each crosses the cut-off."""

import math
from functools import partial

import numpy as np
from scipy.special import chdtr

from estimgui.model.common.families import parameter_name
from estimgui.model.sample import Sample
from estimgui.model.settings import Changes
from estimgui.panels.likelihood.common.charts import (
    BELOW_CHART,
    data_chart,
    or_data_alone,
    parabola,
)
from estimgui.panels.likelihood.common.wording import (
    MOMENT_NOTICES,
    coverage_note,
    interval_of,
    value_of,
)
from estimgui.panels.likelihood.curvature.findings import findings_of
from estimgui.panels.likelihood.curvature.model import CurvatureResult, CurvatureSettings
from estimgui.scene.common.answers import as_answer
from estimgui.scene.marks import Axis, Chart, Curve, Handle, Mark, Role, Rule, Segments, Text
from estimgui.scene.scene import Headline, Scene, headline, row
from estimgui.text.numbers import show


def _peak_chart(settings: CurvatureSettings, result: CurvatureResult) -> Chart:
    fit, index = result.fit, result.index
    cutoff = fit.cutoff(settings.level, index)
    depth = 5.0 if cutoff < 4 else 12.0

    def move(x: float, y: float) -> Changes:
        return {"level": round(float(chdtr(fit.family.drop_freedom(index), max(-2 * y, 0))), 3)}

    def interval(ends: tuple[float, float], y: float, role: Role, label: str) -> list[Mark]:
        ends = (
            (max(ends[0], result.span[0]), min(ends[1], result.span[1]))
            if math.isinf(ends[1] - ends[0])
            else ends
        )
        marks = [
            Segments(ends, -cutoff, ends, y, role=role, weight="thin"),
            Segments(ends[0], y, ends[1], y, role=role, line="solid", weight="thick"),
            Text(sum(ends) / 2, y, label, role=role),
        ]
        return as_answer(marks)

    drops = np.maximum(result.heights - fit.top, BELOW_CHART)
    marks: list[Mark] = [Curve(result.grid, drops, role="data", label="Log-likelihood")]
    marks += interval(result.interval, -0.8 * depth, "estimate", "Likelihood")
    if result.wald and (bend := parabola(fit, index, depth)):
        marks.append(Curve(*bend, role="theory", label="Parabola"))
        marks += interval(result.wald, -0.95 * depth, "theory", "Wald")
    if settings.source == "simulated":
        marks.append(Rule(x=settings.truth[index], role="truth", label="Truth"))
    marks.append(Handle("Cut-off", None, -cutoff, move, "y", label="Cut-off"))
    return Chart(
        "peak",
        "Log-likelihood near its maximum",
        Axis(parameter_name(fit.family.parameters[index]), result.span),
        Axis("Log-likelihood − its maximum", (-depth, 0.06 * depth)),
        marks,
        hint="Drag the cut-off",
    )


@or_data_alone
def draw(settings: CurvatureSettings, sample: Sample, result: CurvatureResult) -> Scene:
    fit, index = result.fit, result.index
    each = "" if result.expected is None else f"{fit.n:,} × {show(result.expected / fit.n)}"
    mle = f"MLE {value_of(fit, index, fit.mle[index])}"

    def interval(name: str, label: str, role: Role) -> Headline:
        quantity, write = f"{name}_interval", partial(interval_of, fit, index)
        note = coverage_note(result.coverages.get(name)) if result.quantities[quantity] else ""
        return headline(result, quantity, label, write=write, note=note, role=role)

    headlines = [
        headline(result, f"standard_errors[{index}]", "Standard error", note=mle),
        interval("wald", "Wald interval", "theory"),
        interval("likelihood", "Likelihood interval", "estimate"),
        headline(result, "observed_information", "Observed information", note="the curvature"),
        headline(result, "expected_information", "Expected information", note=each),
    ]
    layout = row(data_chart(settings, sample, fit), _peak_chart(settings, result), weights=[2, 3])
    return Scene(
        layout,
        headlines,
        findings_of(result, settings.level),
        explains=("impossible_wald", *MOMENT_NOTICES),
        main=["peak"],
    )
