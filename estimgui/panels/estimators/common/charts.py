"""What the estimator views draw and write alike."""

import math
from collections.abc import Sequence

import numpy as np

from estimgui.model.view import Result
from estimgui.panels.estimators.common.compute import EstimatorPerformance
from estimgui.scene.common.distributions import off_chart
from estimgui.scene.marks import Axis, Bars, Chart, Mark, Points, Role, Rule, Segments
from estimgui.scene.scene import Headline, headline
from estimgui.stats.arrays import Floats
from estimgui.stats.sampling.estimators import Target
from estimgui.stats.sampling.histogram import bin_counts, bin_edges, bulk
from estimgui.text.numbers import show
from estimgui.text.precision import plus_minus


def in_order(estimates: Floats) -> Floats:
    return np.sort(estimates[np.isfinite(estimates)])


def mse_headline(
    result: Result,
    key: str,
    performance: EstimatorPerformance,
    label: str,
    role: Role | None = None,
) -> Headline:
    """The exact MSE if it is known, and otherwise the simulated one."""
    if performance.exact.mse is None:
        note = f"simulated {plus_minus(performance.simulated.mse_error)}".rstrip()
        return headline(result, f"{key}.mse", label, note=note, role=role)
    note = f"exact; simulated {show(performance.simulated.score.mse)}"
    return headline(result, f"{key}.exact_mse", label, note=note, role=role)


def _reach(ordered: Floats) -> tuple[float, float]:
    """An estimator with only a few possible values shows them all; others lose their far tails."""
    steps = np.count_nonzero(np.diff(ordered) > 1e-9 * (ordered[-1] - ordered[0]))
    return bulk(ordered, math.inf if steps < 30 else 3)


def histograms_chart(
    target: Target,
    series: Sequence[tuple[EstimatorPerformance, Role]],
    samples: int,
    extra: Sequence[Mark] = (),
) -> Chart:
    """A histogram for each estimator, one under another, all on one scale of density."""
    ordered = [in_order(performance.estimates[:samples]) for performance, _ in series]
    ends = [end for values in ordered if len(values) and np.ptp(values) for end in _reach(values)]
    low, high = bulk(np.sort([*ends, target.truth]), math.inf)
    histograms, marks, beyond = [], list[Mark](), 0.0
    for place, ((_, role), values) in enumerate(zip(series, ordered, strict=True)):
        floor = len(series) - 1.5 - place
        if len(values) and not np.ptp(values):
            marks.append(Segments(values[0], floor, values[0], floor + 0.85, role=role))
        elif len(values):
            bins = round(np.clip(36 * (values[-1] - values[0]) / (high - low), 12, 28))
            edges = bin_edges(values, low, high, bins)
            counts = bin_counts(values, edges)
            histograms.append((edges, counts / (len(values) * (edges[1] - edges[0])), floor, role))
            beyond += len(values) - counts.sum()
    tallest = max((heights.max() for _, heights, _, _ in histograms), default=1)
    for edges, heights, floor, role in histograms:
        marks.append(
            Bars(edges[:-1], edges[1:], floor + 0.85 * heights / tallest, floor, role=role)
        )
    means = [performance.simulated.score.mean or 0.0 for performance, _ in series][::-1]
    floors = np.arange(len(series)) - 0.5
    marks += [
        Rule(x=target.truth, role="truth", label="Truth"),
        Points(
            means,
            floors,
            role="theory",
            shape="triangle",
            label="Their mean",
            fit=False,
            answer=True,
        ),
        *extra,
    ]
    y = Axis("", categories=[performance.short_label for performance, _ in reversed(series)])
    x = Axis(f"Estimate of the {target.name}")
    return Chart("distributions", f"The estimates{off_chart(beyond)}", x, y, marks)
