"""Histograms of replicates: bins that hold still as they fill, and show no false comb."""

import math
from dataclasses import dataclass

import numpy as np

from estimgui.panels.bootstrap.common.compute.bootstrap import Findings
from estimgui.scene.common.distributions import off_chart
from estimgui.scene.marks import Band, Mark, Rule
from estimgui.stats.arrays import Floats, Ints
from estimgui.stats.resampling.replicates import Replicates, sorted_quantile
from estimgui.text.sentences import capitalized

_PILOT = 1000
_MOST_BARS = 1000


@dataclass(frozen=True)
class Bins:
    """Bin k starts at `origin + k * width`. Values outside `reach` get no bar."""

    origin: float
    width: float
    usual: tuple[float, float]
    reach: tuple[float, float]

    @property
    def frame(self) -> tuple[float, float]:
        margin = 0.03 * (self.usual[1] - self.usual[0])
        return self.usual[0] - margin, self.usual[1] + margin

    def index(self, values: Floats | float) -> Floats:
        index: Floats = np.floor((np.asarray(values) - self.origin) / self.width)
        return index

    def centre(self, index: Floats) -> Floats:
        return self.origin + (index + 0.5) * self.width


def _lattice_step(ordered: Floats, extent: float) -> float:
    """The step that all values are apart by a multiple of, as proportions are; else 0."""
    gaps = np.diff(ordered)
    gaps = gaps[gaps > 1e-7 * extent]
    if not len(gaps) or (step := float(gaps.min())) < extent / 2000:
        return 0.0
    multiples = gaps / step
    return step if np.abs(multiples - multiples.round()).max() < 1e-3 else 0.0


def bins_for(
    ordered: Floats, count: int, least_width: float = 0, whole_range: bool = False
) -> Bins:
    """About `count` bins over the bulk of the values. Wild tails are left off unless wanted."""
    first, last = float(ordered[0]), float(ordered[-1])
    low, high = (first, last) if whole_range else (sorted_quantile(ordered, p) for p in (0.1, 0.9))
    spare = 3 * ((high - low) or (last - first))
    usual = max(first, low - spare), min(last, high + spare)
    size = max(abs(first), abs(last))
    extent = max(usual[1] - usual[0], 1e-13 * size * count) if last > first else (size or 1) / 5
    # The bins end where the values do, so none straddles a limit such as a correlation of 1.
    width = max(extent / count * (1 + 1e-9), least_width)
    origin = usual[0] if last > first else first - width / 2
    if step := _lattice_step(ordered, max(extent, width)):
        width = step * max(1, round(width / step))
        origin = float(ordered[len(ordered) // 2]) - step / 2
    reach = min(usual[0], low - spare) - width, max(usual[1], high + spare) + width
    if last == first:
        usual = first - extent / 2, last + extent / 2
    return Bins(origin, width, usual, reach)


def replicate_bins(found: Findings, count: int, least_width: float = 0) -> Bins:
    """Set by the run's first replicates, drawn or not, so that more of them leave it alone."""
    is_quick = len(found.data.columns[0]) <= 1000
    pilot = np.append(
        found.run.values(_PILOT) if is_quick else found.values[:_PILOT], found.estimate
    )
    return bins_for(Replicates(pilot, found.estimate).ordered, count, least_width)


@dataclass(frozen=True)
class Histogram:
    edges: Floats
    counts: Ints
    beyond: int
    """How many values lie outside the bars."""

    @classmethod
    def of(cls, ordered: Floats, bins: Bins) -> "Histogram":
        ends = np.clip(ordered[[0, -1]] if len(ordered) else bins.usual, *bins.reach)
        first, last = bins.index(ends)
        edges = bins.origin + bins.width * np.arange(first, min(last, first + _MOST_BARS) + 2)
        counts = np.diff(bins.index(ordered).searchsorted(np.arange(len(edges)) + first))
        return cls(edges, counts, len(ordered) - int(counts.sum()))

    @property
    def note(self) -> str:
        return off_chart(self.beyond)

    def outline(self, scale: float) -> tuple[Floats, Floats]:
        return self.edges.repeat(2), np.r_[0, self.counts.repeat(2), 0] * scale


def interval_marks(found: Findings, method: str) -> list[Mark]:
    if not (interval := found.best(method)):
        return []
    label = f"{capitalized(interval.label)} interval"
    return [Band(interval.ends, math.inf, -math.inf, opacity=0.13, label=label, answer=True)]


def truth_marks(truth: float, upright: bool = True) -> list[Mark]:
    if math.isnan(truth):
        return []
    x, y = (truth, None) if upright else (None, truth)
    return [Rule(x, y, role="truth", label="Truth")]
