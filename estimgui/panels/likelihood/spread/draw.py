"""Many log-likelihoods above the histogram of their peaks."""

import math

import numpy as np

from estimgui.model.common.families import parameter_name
from estimgui.model.sample import Sample
from estimgui.panels.likelihood.spread.model import SpreadResult, SpreadSettings
from estimgui.scene.common.distributions import count_bars, headroom, off_chart
from estimgui.scene.marks import Axis, Bundle, Chart, Curve, Mark, Points, Rule
from estimgui.scene.scene import Headline, Scene, stack
from estimgui.stats.sampling.histogram import bin_counts, bin_edges
from estimgui.text.numbers import percent, show
from estimgui.text.precision import digits_for, error_note


def _sentence(result: SpreadResult) -> str:
    if result.bound_sd is None:
        return (
            "These peaks are cliffs, with no curvature, so no bound applies. "
            "Every one falls short of the truth."
        )
    if result.exact.sd == math.inf:
        return "A few samples put their peak very far out. The bound is no guide at so small an n."
    is_exact = result.exact.sd is not None
    gap = (result.exact.sd or result.simulated.score.sd or 0) / result.bound_sd - 1
    if is_exact and abs(gap) < 1e-6:
        return "The peaks scatter exactly as the bound says: no unbiased estimator does better."
    noise = 0 if is_exact else 2 * result.simulated.sd_error / result.bound_sd
    if abs(gap) < 0.02 + noise or (gap < 0 and result.exact.bias == 0):
        return (
            "The peaks scatter about as much as the bound says: the sharper, the closer together."
        )
    if gap < 0:
        return (
            f"The peaks scatter {percent(-gap)} less than the bound. That is allowed: "
            "the bound is for unbiased estimators, and this MLE is biased."
        )
    return f"The peaks scatter {percent(gap)} more than the bound. Raise n and the gap closes."


def draw(settings: SpreadSettings, sample: Sample, result: SpreadResult) -> Scene:
    x = Axis(parameter_name(result.parameter), result.span)
    curves = Chart(
        "curves",
        f"Log-likelihoods of the first {len(result.grids)} samples",
        x,
        Axis("Drop from the peak", (-3, 0.3)),
        [
            Bundle(result.grids, result.drops, role="data", opacity=0.6),
            Rule(x=result.truth, role="truth", label="Truth"),
            Points(result.shown_peaks, 0, role="estimate", label="Peak (MLE)", size=7),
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
    marks.append(Rule(x=result.truth, role="truth"))
    beyond = len(result.peaks) - int(counts.sum())
    histogram = Chart(
        "distribution",
        f"The peaks of {len(result.peaks):,} samples" + off_chart(beyond),
        x,
        Axis("Samples", include=[0, headroom(counts.max())]),
        marks,
    )
    simulated, exact = result.simulated, result.exact
    digits = digits_for(result.truth, simulated.score.sd or 0)
    mean_note = error_note(simulated.mean_error, exact.mean, digits)
    sd_note = error_note(simulated.sd_error, exact.sd)
    bound_note = "1/√(n·I₁) at the truth" if result.bound_sd else "does not apply"
    headlines = [
        Headline("Mean of the peaks", show(simulated.score.mean, digits), mean_note),
        Headline("SD of the peaks", show(simulated.score.sd), sd_note, "estimate"),
        Headline("Bound on the SD", show(result.bound_sd), bound_note, "theory"),
    ]
    return Scene(stack(curves, histogram), headlines, _sentence(result), explains=("no_bound",))
