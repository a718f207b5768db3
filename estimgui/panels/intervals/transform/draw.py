import math
from typing import cast

import numpy as np

from estimgui.model.common.families import parameter_name
from estimgui.model.sample import Sample
from estimgui.model.sources import is_simulated
from estimgui.panels.intervals.common.wording import interval_text
from estimgui.panels.intervals.transform.findings import findings
from estimgui.panels.intervals.transform.model import (
    TransformResult,
    TransformSettings,
    value_along,
)
from estimgui.scene.common.distributions import off_chart
from estimgui.scene.marks import Axis, Band, Bars, Chart, Curve, Handle, Mark, Points, Rule
from estimgui.scene.scene import Scene, headline, row
from estimgui.stats.sampling.histogram import bin_counts, bin_edges, bulk
from estimgui.text.precision import plus_minus


def _function_chart(settings: TransformSettings, result: TransformResult) -> Chart:
    fit, index = result.fit, settings.index
    peak, parameter = fit.mle[index], fit.family.parameters[index]
    likely = fit.likelihood_interval(index, settings.level)
    low, high = fit.reach(index, 4)
    values = np.linspace(low, high, 101)
    truth = [*settings.truth] if is_simulated(settings) else []
    if truth:
        # The axes hold still while the truth is dragged, so the curve must reach further.
        values = np.union1d(values, np.linspace(*fit.reach(index, 16), 101))
    heights = value_along(result.function, fit.mle, index, values)
    heights = np.where(np.abs(heights) < 1e100, heights, np.nan)
    slope = result.gradient[index] if result.error is not None else math.nan
    inner = heights[np.isfinite(heights) & (values >= likely[0]) & (values <= likely[1])]
    shown = [*(result.delta or ()), *([inner.min(), inner.max()] if len(inner) else [])]
    marks = [
        Band(
            likely,
            np.inf,
            -np.inf,
            role="muted",
            label="Likelihood interval",
            opacity=0.15,
            fit=False,
        ),
        Curve(values, heights, role="data", label="g", fit=False),
        Curve(
            values,
            result.estimate + slope * (values - peak),
            role="rival2",
            label="Tangent",
            fit=False,
        ),
        Points(peak, result.estimate, role="estimate", size=11, label="MLE"),
    ]
    if truth:
        marks.append(
            Handle(
                "Truth",
                truth[index],
                None,
                lambda x, _: {"truth": (*truth[:index], x, *truth[index + 1 :])},
                role="truth",
            )
        )
    title = (
        "The function and its tangent" if len(fit.mle) == 1 else "g, with the rest held at the MLE"
    )
    across = Axis(parameter_name(parameter), include=(low, high, *truth[index : index + 1]))
    up = Axis(f"g = {settings.formula}"[:40], include=shown)
    return Chart("function", title, across, up, marks, hint="Drag the truth" if truth else "")


def _bootstrap_chart(result: TransformResult) -> Chart:
    replicates, estimate, outside = result.replicates, result.estimate, 0.0
    marks: list[Mark] = []
    if len(replicates):
        edges = bin_edges(replicates, *bulk(replicates, 3), 30)
        counts = bin_counts(replicates, edges)
        heights, outside = (
            counts / len(replicates) / (edges[1] - edges[0]),
            len(replicates) - counts.sum(),
        )
        marks.append(Bars(edges[:-1], edges[1:], heights, label="Bootstrap", answer=True))
    if result.error:
        z = np.linspace(-3.2, 3.2, 65)
        density = np.exp(-(z**2) / 2) / math.sqrt(2 * math.pi) / result.error
        marks.append(
            Curve(estimate + z * result.error, density, role="rival2", label="Delta method")
        )
    marks.append(Rule(x=estimate, role="data"))
    axes = Axis("Estimate of g"), Axis("Density", include=[0])
    return Chart("bootstrap", f"Parametric bootstrap{off_chart(outside)}", *axes, marks)


def draw(settings: TransformSettings, sample: Sample, result: TransformResult) -> Scene:
    ends_error = plus_minus(result.end_error)
    se_error = cast(float | None, result.quantities["bootstrap_se_mc_error"]) or 0.0
    headlines = [
        headline(result, "estimate", "MLE of g"),
        headline(
            result,
            "delta_interval",
            "Delta interval",
            write=interval_text,
            note="approximate",
            role="rival2",
        ),
        headline(
            result,
            "bootstrap_interval",
            "Bootstrap interval",
            write=interval_text,
            note=ends_error,
            role="estimate",
        ),
        headline(result, "delta_se", "Delta SE", role="rival2"),
        headline(
            result, "bootstrap_se", "Bootstrap SE", note=plus_minus(se_error), role="estimate"
        ),
    ]
    layout = row(_function_chart(settings, result), _bootstrap_chart(result))
    return Scene(layout, headlines, findings(result), main=("function", "bootstrap"))
