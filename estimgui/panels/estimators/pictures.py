"""What the estimator views draw and write alike."""

import math
from collections.abc import Sequence

import numpy as np

from estimgui.messages import show
from estimgui.panels.estimators.experiment import Outcome
from estimgui.stats.arrays import Floats
from estimgui.stats.estimators import Target
from estimgui.stats.histogram import bin_counts, bin_edges, bulk
from estimgui.ui.plot.marks import Axis, Chart, Curve, Mark, Role, Rule


def in_order(estimates: Floats) -> Floats:
    return np.sort(estimates[np.isfinite(estimates)])


def beside(error: float, exact: float | None, digits: int = 3) -> str:
    """The small print under a simulated value: its Monte Carlo error, and the exact value."""
    parts = [f"± {show(error, 1)}"] if math.isfinite(error) and exact != math.inf else []
    return "; ".join(parts + ([] if exact is None else [f"exact {show(exact, digits)}"]))


def mse_note(outcome: Outcome) -> str:
    """What `outcome.mse` is."""
    if outcome.exact.mse is None:
        return f"simulated, ± {show(outcome.simulated.mse_error, 1)}"
    return f"exact; simulated {show(outcome.simulated.score.mse)}"


def off_chart(number: float) -> str:
    return f"{int(number):,} off the chart" if number else ""


def overlaid_chart(
    target: Target,
    series: Sequence[tuple[Outcome, Role]],
    samples: int,
    extra: Sequence[Mark] = (),
) -> Chart:
    """Each estimator's histogram as an outline. Bins are its own, so heights are densities."""
    ordered = [in_order(outcome.estimates[:samples]) for outcome, _ in series]
    ends = [end for values in ordered if len(values) for end in bulk(values, 2.5) if np.ptp(values)]
    low, high = bulk(np.sort([*ends, target.truth]), math.inf)
    marks: list[Mark] = []
    beyond = 0.0
    for (outcome, role), values in zip(series, ordered, strict=True):
        if len(values) and not np.ptp(values):
            marks.append(Rule(x=values[0], role=role, label=outcome.label))
        elif len(values):
            own_low, own_high = max(low, values[0]), min(high, values[-1])
            bins = round(np.clip(40 * (own_high - own_low) / (high - low), 12, 30))
            edges = bin_edges(values, own_low, own_high, bins)
            counts = bin_counts(values, edges)
            heights = np.pad(np.repeat(counts / (len(values) * (edges[1] - edges[0])), 2), 1)
            outline = Curve(
                np.repeat(edges, 2), heights, role=role, label=outcome.label, line="solid"
            )
            marks.append(outline)
            beyond += len(values) - counts.sum()
    marks += [Rule(x=target.truth, role="truth", label="Truth"), *extra]
    x = Axis(f"Estimate of the {target.name}")
    return Chart("The estimates", x, Axis("Density", include=[0]), marks, hint=off_chart(beyond))
