"""The bins of a histogram of replicates, and the marks that go over it."""

import math

import numpy as np

from estimgui.panels.bootstrap.common.compute.bootstrap import BootstrapSummary
from estimgui.scene.marks import Band, Mark, Rule
from estimgui.stats.resampling.replicates import Replicates
from estimgui.stats.sampling.histogram import Bins, bins_for
from estimgui.text.sentences import capitalized

_PILOT = 1000


def replicate_bins(found: BootstrapSummary, count: int, least_width: float = 0) -> Bins:
    """Set by the run's first replicates, drawn or not, so that more of them leave it alone."""
    is_quick = len(found.data.columns[0]) <= 1000
    pilot = np.append(
        found.run.values(_PILOT) if is_quick else found.values[:_PILOT], found.estimate
    )
    return bins_for(Replicates(pilot, found.estimate).ordered, count, least_width)


def interval_marks(found: BootstrapSummary, method: str) -> list[Mark]:
    if not (interval := found.best(method)):
        return []
    label = f"{capitalized(interval.label)} interval"
    return [Band(interval.ends, math.inf, -math.inf, opacity=0.13, label=label, answer=True)]


def truth_marks(truth: float, upright: bool = True) -> list[Mark]:
    if math.isnan(truth):
        return []
    x, y = (truth, None) if upright else (None, truth)
    return [Rule(x, y, role="truth", label="True value")]
