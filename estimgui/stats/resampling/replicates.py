"""A statistic's values over many resamples, and what they say about its error."""

import math
from functools import cached_property

import numpy as np

from estimgui.stats.arrays import Floats
from estimgui.stats.monte_carlo import no_spread_error, sd_error


class Replicates:
    """Undefined replicates are counted and left out. With too few left, a summary is NaN."""

    def __init__(self, values: Floats, estimate: float) -> None:
        ordered = np.sort(values)
        self.estimate = estimate
        self.count = int(ordered.searchsorted(np.nan))
        self.undefined = len(values) - self.count
        self.ordered = ordered = ordered[: self.count]
        # The same numbers added in another order differ in the last digits, and are still a tie.
        middle = ordered[3 * self.count // 4] - ordered[self.count // 4] if self.count else 0.0
        self.tolerance = float(2e-15 * abs(estimate) + 1e-9 * middle)
        # A ratio of sums, such as the slope of points on one line, loses a few more digits.
        if self.count and (reach := np.abs(ordered[[0, -1]] - estimate).max()) < 1e-13 * abs(
            estimate
        ):
            self.tolerance += float(reach)
        self.below = int(ordered.searchsorted(estimate - self.tolerance, "left"))
        self.ties = int(ordered.searchsorted(estimate + self.tolerance, "right")) - self.below
        ordered[self.below : self.below + self.ties] = estimate

    @cached_property
    def _moments(self) -> tuple[float, float, float]:
        """Bias, SD, and the SD's own Monte Carlo error."""
        if self.count < 2:
            return math.nan, math.nan, math.nan
        gaps = self.ordered - self.estimate
        bias = float(gaps.sum()) / self.count
        if gaps[0] == gaps[-1]:
            return bias, 0.0, no_spread_error(self.count)
        scale = float(gaps[-1] - gaps[0])
        gaps -= bias
        gaps /= scale
        gaps *= gaps
        second, fourth = float(gaps.sum()) / self.count, float(gaps @ gaps) / self.count
        spread = math.sqrt(second * self.count / (self.count - 1))
        error = math.sqrt(max(0.0, fourth - second**2) / (4 * second * self.count))
        return bias, scale * spread, scale * sd_error(error, spread, self.count)

    @property
    def bias(self) -> float:
        return self._moments[0]

    @property
    def bias_error(self) -> float:
        if self.standard_error == 0:
            return no_spread_error(self.count)
        return self.standard_error / math.sqrt(max(1, self.count))

    @property
    def standard_error(self) -> float:
        return self._moments[1]

    @property
    def standard_error_error(self) -> float:
        return self._moments[2]

    @property
    def share_at_estimate(self) -> float:
        return self.ties / self.count if self.count else math.nan
