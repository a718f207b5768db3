"""The permutation test of two groups. The first `size` of the pooled values are the first group."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import combinations

import numpy as np

from estimgui.stats.arrays import Bools, Floats, Ints
from estimgui.stats.progress import batches
from estimgui.stats.sampling.draws import uniform_samples

MOST_ENUMERATED_VALUES = 4_000_000
CENTRES: dict[str, Callable[..., Floats]] = {"mean": np.mean, "median": np.median}


@lru_cache(maxsize=1)
def _every_order(n: int, size: int) -> Ints:
    """A row for each split: the positions of its first group, and then of its second."""
    fewer = min(size, n - size)
    picks = np.array(list(combinations(range(n), fewer)))
    is_second = np.full((len(picks), n), fewer == size)
    np.put_along_axis(is_second, picks, fewer != size, 1)
    return is_second.argsort(axis=1, kind="stable")


@lru_cache(maxsize=16)
def _random_orders(seed: int, shuffles: range, n: int) -> Ints:
    """They stay the same while a value is dragged."""
    orders = uniform_samples(seed, shuffles, n, "shuffles").argsort(axis=1)
    orders.flags.writeable = False
    return orders


@dataclass(frozen=True, eq=False)
class PermutationTest:
    values: Floats
    size: int
    centre: str

    def differences(self, orders: Ints) -> Floats:
        rows, centre = (self.values - self.values[0])[orders], CENTRES[self.centre]
        return centre(rows[:, : self.size], axis=1) - centre(rows[:, self.size :], axis=1)

    @cached_property
    def _rounding(self) -> float:
        return float(1e-12 * np.ptp(self.values) + 1e-15 * np.abs(self.values).max())

    @cached_property
    def observed(self) -> float:
        difference = float(self.differences(np.arange(len(self.values))[None])[0])
        return difference if abs(difference) > self._rounding else 0.0

    def is_extreme(self, differences: Floats) -> Bools:
        """At least as far from 0 as the observed one. Rounding error does not break a tie."""
        return np.abs(differences) >= abs(self.observed) - self._rounding

    def orders(self, seed: int, shuffles: range) -> Ints:
        return _random_orders(seed, shuffles, len(self.values))

    def shuffled(self, seed: int, shuffles: int) -> Floats:
        parts = [
            self.differences(self.orders(seed, b)) for b in batches(shuffles, len(self.values))
        ]
        return np.concatenate([np.zeros(0), *parts])

    @cached_property
    def every_split(self) -> Floats | None:
        """The sorted differences of all the splits; None if there are too many."""
        n = len(self.values)
        fewer = min(self.size, n - self.size)
        if fewer > 20 or math.comb(n, fewer) * n > MOST_ENUMERATED_VALUES:
            return None
        orders = _every_order(n, self.size)
        parts = [self.differences(orders[b.start : b.stop]) for b in batches(len(orders), n)]
        return np.sort(np.concatenate(parts))

    @cached_property
    def exact_p_value(self) -> float | None:
        return None if self.every_split is None else float(self.is_extreme(self.every_split).mean())
