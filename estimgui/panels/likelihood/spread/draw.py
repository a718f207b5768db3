"""Many log-likelihoods above the histogram of their peaks."""

import math

import numpy as np

from estimgui.model.common.families import parameter_name
from estimgui.model.sample import Sample
from estimgui.panels.likelihood.spread.findings import findings_of
from estimgui.panels.likelihood.spread.model import SpreadResult, SpreadSettings
from estimgui.scene.common.distributions import count_bars, headroom, off_chart
from estimgui.scene.marks import Axis, Bundle, Chart, Curve, Mark, Points, Rule
from estimgui.scene.scene import Scene, headline, stack
from estimgui.stats.sampling.histogram import bin_counts, bin_edges
from estimgui.text.numbers import show
from estimgui.text.precision import digits_for, error_note


def draw(settings: SpreadSettings, sample: Sample, result: SpreadResult) -> Scene:
    x = Axis(parameter_name(result.parameter), result.span)
    curves = Chart(
        "curves",
        f"Log-likelihoods of the first {len(result.grids)} samples",
        x,
        Axis("ℓ − maximum", (-3, 0.3)),
        [
            Bundle(result.grids, result.drops, role="data", opacity=0.6),
            Rule(x=result.truth, role="truth", label="Truth"),
            Points(result.shown_peaks, 0, role="estimate", label="MLE", size=7),
        ],
    )
    edges = bin_edges(result.peaks, *result.span, 30)
    counts = bin_counts(result.peaks, edges)
    marks: list[Mark] = [count_bars(edges, counts, fit=False)]
    if result.bound_sd:
        z = np.linspace(-4, 4, 49)
        area = len(result.peaks) * (edges[1] - edges[0])
        bell = area * np.exp(-z * z / 2) / (result.bound_sd * math.sqrt(2 * math.pi))
        label = "Normal with the bound's SD"
        at = result.truth + result.bound_sd * z
        marks.append(Curve(at, bell, role="theory", label=label, answer=True))
    marks.append(Rule(x=result.truth, role="truth", label="Truth"))
    beyond = len(result.peaks) - int(counts.sum())
    histogram = Chart(
        "distribution",
        f"The MLEs of {len(result.peaks):,} samples" + off_chart(beyond),
        x,
        Axis("Samples", include=[0, headroom(counts.max())]),
        marks,
    )
    simulated, exact = result.simulated, result.exact
    digits = digits_for(result.truth, simulated.score.sd or 0)
    mean_note = error_note(simulated.mean_error, exact.mean, digits)
    sd_note = error_note(simulated.sd_error, exact.sd)
    bound_note = "if unbiased" if result.bound_sd else "does not apply"
    headlines = [
        headline(
            result,
            "peak_mean",
            "Mean of the MLEs",
            write=lambda mean: show(mean, digits),
            note=mean_note,
        ),
        headline(result, "peak_sd", "SD of the MLEs", note=sd_note, role="estimate"),
        headline(result, "bound_sd", "Bound on the SD", note=bound_note, role="theory"),
    ]
    return Scene(
        stack(curves, histogram),
        headlines,
        findings_of(result, settings.model),
        explains=("no_bound", "infinite_variance"),
        main=["distribution"],
    )
