"""How often simulated intervals contain the truth, and how precisely that is known."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from estimgui.stats.arrays import Bools, Floats
from estimgui.stats.monte_carlo import share_error

TOO_LOW, HIT, TOO_HIGH = -1, 0, 1


def side_missed(low: Floats, high: Floats, truth: Floats | float, rounded: bool = False) -> Floats:
    """`TOO_LOW`, `HIT` or `TOO_HIGH` for each interval, ends included; NaN if it has no ends.

    With `rounded`, an end that differs from the truth only by rounding error is a hit too.
    """
    slack = 1e-12 * (high - low) + 1e-15 * np.abs(truth) if rounded else 0.0
    sides = np.where(low > truth + slack, TOO_HIGH, np.where(high < truth - slack, TOO_LOW, HIT))
    return np.where(np.isnan(low) | np.isnan(high), np.nan, sides)


@dataclass(frozen=True)
class CoverageTally:
    """One interval for each sample. A sample that gave no interval counts as a miss."""

    ends: Floats
    """A row for each sample; NaN where there is no interval."""
    sides: Floats

    @classmethod
    def of(cls, ends: Floats, truth: Floats | float, rounded: bool = False) -> "CoverageTally":
        return cls(ends, side_missed(ends[:, 0], ends[:, 1], truth, rounded))

    @property
    def samples(self) -> int:
        return len(self.sides)

    @cached_property
    def defined(self) -> int:
        return int(np.isfinite(self.sides).sum())

    @property
    def hits(self) -> Bools:
        return np.asarray(self.sides == HIT)

    def count(self, side: int) -> int:
        return int((self.sides == side).sum())

    def share(self, side: int) -> float:
        return self.count(side) / self.samples

    @property
    def usual_miss(self) -> int | None:
        """The side with two thirds of the misses or more, if chance cannot explain that."""
        low, high = self.count(TOO_LOW), self.count(TOO_HIGH)
        if max(low, high) < 2 * min(low, high) or abs(low - high) <= 4 * math.sqrt(low + high):
            return None
        return TOO_LOW if low > high else TOO_HIGH

    @property
    def coverage(self) -> float:
        return self.share(HIT)

    @property
    def error(self) -> float:
        """The coverage's Monte Carlo SD. It is above 0 even if every interval hits, or none."""
        return share_error(self.count(HIT), self.samples)

    @property
    def plausible(self) -> tuple[float, float]:
        """Where the long-run coverage lies, with about 95% confidence."""
        adjusted = (self.count(HIT) + 2) / (self.samples + 4)  # Agresti and Coull (1998)
        return max(0, adjusted - 2 * self.error), min(1, adjusted + 2 * self.error)

    @cached_property
    def median_width(self) -> float:
        widths = (self.ends[:, 1] - self.ends[:, 0])[np.isfinite(self.sides)]
        return float(np.median(widths)) if len(widths) else math.nan

    def quantities(self, prefix: str) -> dict[str, float]:
        return {
            f"{prefix}coverage": self.coverage,
            f"{prefix}coverage_mc_error": self.error,
            f"{prefix}too_low": self.share(TOO_LOW),
            f"{prefix}too_high": self.share(TOO_HIGH),
            f"{prefix}median_width": self.median_width,
        }
