"""Resamples of which only the order statistics that a statistic asks for are drawn.

A resample is ⌊n·U⌋ for n uniform numbers U. The k-th smallest of them follows Beta(k, n + 1 − k),
and the rest are uniform on either side of it. So a median costs the same at any n, and the whole
resample behind it can still be filled in.
"""

import bisect
from typing import Any

import numpy as np
from scipy.special import ndtri

from estimgui.stats.arrays import Floats, Ints
from estimgui.stats.resampling.indices import Picks, Stream
from estimgui.stats.sampling.draws import uniform_samples
from estimgui.stats.sampling.samples import Samples, Variable


def _gamma(stream: Stream, shape: int, count: int) -> Floats:
    """Marsaglia and Tsang's rejection method."""
    level = shape - 1 / 3
    z = ndtri(stream.uniforms(count))
    root = np.maximum(1 + z / (9 * level) ** 0.5, 1e-100)
    cube = root * root * root
    bound = z * z / 2 + level * (1 - cube + np.log(cube))
    values: Floats = level * cube
    if (spoilt := (np.log(stream.uniforms(count)) >= bound).nonzero()[0]).size:
        values[spoilt] = _gamma(stream, shape, spoilt.size)
    return values


def _beta(stream: Stream, a: int, b: int, count: int) -> Floats:
    if a == 1:
        least: Floats = -np.expm1(np.log(stream.uniforms(count)) / b)
        return least
    first = _gamma(stream, a, count)
    return first / (first + _gamma(stream, b, count))


class OrderDraws(Samples):
    """One block of resamples. Ask for every rank that matters before asking for `fill`."""

    def __init__(self, variable: Variable, stream: Stream, name: str, rows: int) -> None:
        self.variable, self.size = variable, len(variable.values)
        self._stream, self._name, self.count = stream, name, rows
        self._ranks = [-1, self.size]
        self._uniforms = [np.zeros(rows), np.ones(rows)]

    def _uniform(self, rank: int) -> Floats:
        place = bisect.bisect_left(self._ranks, rank)
        if self._ranks[place] != rank:
            self._stream.start(f"{self._name}/{len(self._ranks)}")
            below, above = self._ranks[place - 1 : place + 1]
            low, high = self._uniforms[place - 1 : place + 1]
            share = _beta(self._stream, rank - below, above - rank, len(low))
            self._ranks.insert(place, rank)
            self._uniforms.insert(place, low + (high - low) * share)
        return self._uniforms[place]

    def _positions(self, uniforms: Floats) -> Ints:
        return np.minimum((uniforms * self.size).astype(np.intp), self.size - 1)

    def ranked(self, rank: int) -> tuple[Floats, Floats]:
        low, high = (
            self.variable.values[self._positions(self._uniform(r))]
            for r in (rank, min(rank + 1, self.size - 1))
        )
        return low, high

    def _needs_every_value(self, *_: Any, **__: Any) -> Floats:
        raise TypeError("Only a statistic that is `by_rank` can be drawn by rank.")

    mean = middle_mean = scatter = _needs_every_value

    def fill(self, seed: int, rows: range) -> Picks:
        """These resamples in full, each in a random order of drawing."""
        known = np.array([uniforms[rows.start : rows.stop] for uniforms in self._uniforms]).T
        ranks = np.arange(self.size)
        low = known[:, np.searchsorted(self._ranks, ranks, "right") - 1]
        high = known[:, np.searchsorted(self._ranks, ranks, "left")]
        between = uniform_samples(seed, rows, self.size, f"{self._name}/between")
        order = uniform_samples(seed, rows, self.size, f"{self._name}/order").argsort()
        return np.take_along_axis(self._positions(low + (high - low) * between), order, axis=1)
