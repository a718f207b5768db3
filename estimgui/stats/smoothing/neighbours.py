"""k nearest neighbours on a line, as `Smoothers`.

In sorted x the neighbours of a point are one run, so a running total gives their mean at once.
Points tied for the last place share its weight, so the order of the rows never matters.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from estimgui.stats.arrays import Bools, Floats, Ints
from estimgui.stats.progress import batches
from estimgui.stats.smoothing.smoothers import Curves

# Distances this close, for x in [−1, 1], are equal but for rounding.
_TIE = 1e-14


class _Runs(NamedTuple):
    """By level and point: the run of all neighbours, and within it those that are not tied."""

    start: Ints
    stop: Ints
    inner_start: Ints
    inner_stop: Ints
    tied_share: Floats


@dataclass(frozen=True)
class Neighbours:
    order: Ints
    sorted_x: Floats
    counts: Ints

    @property
    def defined(self) -> Bools:
        return self.counts <= len(self.order)

    @cached_property
    def _weight(self) -> Floats:
        return np.where(self.defined, 1 / self.counts, np.nan)[:, None]

    @property
    def freedom(self) -> Floats:
        x = self.sorted_x
        copies = x.searchsorted(x, side="right") - x.searchsorted(x)
        return np.asarray(np.minimum(self._weight, 1 / copies).sum(axis=1))

    def _runs(self, at: Floats) -> _Runs:
        x = self.sorted_x
        counts = np.minimum(self.counts, len(x))[:, None]
        # Bisect for the first run whose next point would be no nearer than its first.
        first, padded = np.maximum(x.searchsorted(at) - counts, 0), np.append(x, np.inf)
        widest = int(np.minimum(counts, len(x) - counts).max())
        for power in reversed(range(widest.bit_length())):
            tried = first + (2**power - 1)
            behind = at - padded.take(tried, mode="clip")
            first += 2**power * (behind > padded.take(tried + counts, mode="clip") - at)
        radius = np.maximum(at - x[first], x[first + counts - 1] - at)
        start = x.searchsorted(at - radius - _TIE)
        stop = x.searchsorted(at + radius + _TIE, side="right")
        inner_start = x.searchsorted(at - radius + _TIE, side="right")
        inner_stop = np.maximum(x.searchsorted(at + radius - _TIE), inner_start)
        inner = inner_stop - inner_start
        share = (counts - inner) / (stop - start - inner)
        return _Runs(start, stop, inner_start, inner_stop, share)

    def _averager(self, samples: Floats) -> Callable[[_Runs], Floats]:
        means = samples.mean(axis=1)
        totals = np.zeros((len(self.order) + 1, len(samples)))
        np.cumsum(samples.T[self.order] - means, axis=0, out=totals[1:])

        def average(runs: _Runs) -> Floats:
            share = runs.tied_share[..., None]
            sums = (totals[runs.stop] - totals[runs.start]) * share
            sums += (totals[runs.inner_stop] - totals[runs.inner_start]) * (1 - share)
            fitted: Floats = sums * self._weight[..., None] + means
            return fitted.transpose(0, 2, 1)

        return average

    def fit(self, samples: Floats) -> Curves:
        average = self._averager(samples)
        return lambda at: average(self._runs(at))

    def moments(self, signal: Floats, at: Floats) -> tuple[Floats, Floats]:
        runs = self._runs(at)
        inner = runs.inner_stop - runs.inner_start
        squares = inner + (runs.stop - runs.start - inner) * runs.tied_share**2
        return self._averager(signal[None])(runs)[:, 0], squares * self._weight**2

    def training_error(self, y: Floats) -> Floats:
        curves, sorted_y = self.fit(y[None]), y[self.order]
        total = np.zeros(len(self.counts))
        for rows in batches(len(y), len(self.counts)):
            part = slice(rows.start, rows.stop)
            total += ((curves(self.sorted_x[part])[:, 0] - sorted_y[part]) ** 2).sum(axis=1)
        return total / len(y)


def nearest_neighbours(x: Floats, counts: Floats) -> Neighbours:
    """The mean of the nearest `counts` points. x should lie in [−1, 1]."""
    order = np.argsort(x, kind="stable")
    return Neighbours(order, x[order], counts.astype(np.intp))
