"""What intervals are made from, so that a new level or method takes no resampling.

`Evidence` is one bootstrap, in plain floats. `Study` is many, with an array in place of each float
and NaN in place of each refusal. The methods are written once, for both.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from estimgui.stats.arrays import Floats
from estimgui.stats.monte_carlo import sorted_quantile
from estimgui.stats.resampling.replicates import Replicates

Each: TypeAlias = Any
"""A plain value for `Evidence`, and an array for `Study`."""


class NoInterval(Exception):
    """The message says why, as a clause."""


@dataclass(frozen=True)
class Pivots:
    """Each replicate's distance from the estimate in its own standard errors, in order."""

    ordered: Floats
    standard_error: float

    @classmethod
    def of(cls, values: Floats, errors: Floats, among: Replicates, error: float) -> "Pivots":
        gaps = values - among.estimate
        errors = np.where(errors < 1e-9 * np.abs(gaps), 0.0, errors)  # what rounding leaves of 0
        with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
            pivots = np.where(np.abs(gaps) <= among.tolerance, 0.0, gaps / errors)
        # Infinite pivots stay: dropping them would cut off the very tail that sets an end.
        return cls(np.sort(pivots[~np.isnan(pivots)]), error)


NO_PIVOTS = Pivots(np.empty(0), math.nan)


class IntervalInputs:
    def __init__(
        self, replicates: Replicates, acceleration: float, pivots: Pivots = NO_PIVOTS
    ) -> None:
        self.replicates, self.acceleration, self.pivots = replicates, acceleration, pivots
        self.estimate, self.pivot_error = replicates.estimate, pivots.standard_error
        self.share_below = (replicates.below + replicates.ties / 2) / max(1, replicates.count)

    @property
    def standard_error(self) -> float:
        return self.replicates.standard_error

    def quantile(self, share: float) -> float:
        return sorted_quantile(self.replicates.ordered, float(share))

    def pivot(self, share: float) -> float:
        if len(self.pivots.ordered) < 2:
            raise NoInterval("too few resamples have a standard error of their own")
        return sorted_quantile(self.pivots.ordered, share)

    def only_if(self, holds: Each, value: float, otherwise: str) -> float:
        if not holds:
            raise NoInterval(otherwise)
        return value


class _SortedRows:
    """Rows of any lengths, left where they are. One of under two values has no quantiles."""

    def __init__(self, rows: Sequence[Floats]) -> None:
        self._rows = [row if len(row) > 1 else np.full(2, np.nan) for row in rows]
        self._last = np.array([len(row) - 1 for row in self._rows])

    def _ranked(self, ranks: Floats) -> Floats:
        places = np.fmin(ranks, self._last).astype(int).tolist()
        return np.fromiter(map(np.ndarray.item, self._rows, places), float)

    def quantile(self, share: float | Floats) -> Floats:
        position = share * self._last
        rank = np.floor(position)
        low, high = self._ranked(rank), self._ranked(rank + 1)
        with np.errstate(invalid="ignore"):
            return np.where(position == rank, low, low + (position - rank) * (high - low))


class ManyIntervalInputs:
    def __init__(self, each: Sequence[IntervalInputs]) -> None:
        self.estimate, self.standard_error, self.share_below, self.acceleration = np.transpose(
            [(e.estimate, e.standard_error, e.share_below, e.acceleration) for e in each]
        )
        self.pivot_error = np.array([e.pivot_error for e in each])
        self.quantile = _SortedRows([e.replicates.ordered for e in each]).quantile
        self.pivot = _SortedRows([e.pivots.ordered for e in each]).quantile

    def only_if(self, holds: Each, value: Floats, otherwise: str) -> Floats:
        return np.where(holds, value, np.nan)
