"""A bootstrap that keeps its replicates, so that asking again costs only the new resamples."""

from collections.abc import Callable, Iterator

import numpy as np

from estimgui.stats.arrays import Floats
from estimgui.stats.resampling.bootstrap import Bootstrap
from estimgui.stats.resampling.interval_inputs import NO_PIVOTS, IntervalInputs, Pivots
from estimgui.stats.resampling.replicates import Replicates

Watcher = Callable[[float, int], None]
"""Told the share of the work that is done, and how many replicates are ready. It may raise."""


class _Growing:
    """The first values of an endless series, which `more` gives in pieces."""

    def __init__(self, more: Callable[[range], Iterator[Floats]]) -> None:
        self._more = more
        self._known: Floats = np.empty(0)

    def first(self, count: int, made: Callable[[int], None]) -> Floats:
        known = self._known
        if (done := len(known)) >= count:
            return known[:count]
        values = np.empty(count)
        values[:done] = known
        for piece in self._more(range(done, count)):
            values[done : done + len(piece)] = piece
            done += len(piece)
            self._known = values[:done]  # a cancelled run keeps what it has
            made(done)
        return values


def _unwatched(share: float, ready: int) -> None:
    pass


class IncrementalBootstrap:
    def __init__(self, bootstrap: Bootstrap) -> None:
        self.bootstrap = bootstrap
        self._values = _Growing(bootstrap.replicates)
        self._errors = _Growing(bootstrap.errors)
        self._last: tuple[tuple[int, bool], IntervalInputs] | None = None

    def values(self, resamples: int, watch: Watcher = _unwatched) -> Floats:
        """The replicates in the order of drawing."""
        return self._values.first(resamples, lambda done: watch(done / resamples, done))

    def interval_inputs(
        self, resamples: int, studentize: bool = False, watch: Watcher = _unwatched
    ) -> IntervalInputs:
        last, bootstrap = self._last, self.bootstrap
        if last and last[0] == (resamples, studentize):
            return last[1]
        part = 1.0 if not studentize else 0.5 if bootstrap.statistic.is_average else 0.02
        values = self.values(resamples, lambda share, ready: watch(part * share, ready))
        replicates, pivots = Replicates(values, bootstrap.estimate), NO_PIVOTS
        if studentize:
            errors = self._errors.first(
                resamples, lambda done: watch(part + (1 - part) * done / resamples, resamples)
            )
            by_formula = bootstrap.statistic.is_average
            error = bootstrap.formula_error if by_formula else replicates.standard_error
            pivots = Pivots.of(values, errors, replicates, error)
        inputs = IntervalInputs(replicates, bootstrap.acceleration, pivots)
        self._last = (resamples, studentize), inputs
        return inputs
