"""Whether a statistic's sampling distribution has a variance, which no simulation can tell."""

import math

import numpy as np

from estimgui.stats.resampling.sampling_plans import FamilyMarginal, LinePairs, SamplingPlan
from estimgui.stats.resampling.statistics import Statistic, StatisticOptions
from estimgui.stats.sampling.samples import IndexedSamples


def has_finite_variance(
    population: SamplingPlan, statistic: Statistic, options: StatisticOptions, n: int, missed: float
) -> bool:
    """Among the samples of `n` in which the statistic is defined."""
    x = population.parts[0]
    # Discrete values have light tails here, and a divisor that is not 0 stays away from 0.
    if not isinstance(x, FamilyMarginal) or x.member.family.discrete:
        return True
    if statistic.divides_by == "spread":
        # Near 0, Σ(x − x̄)² behaves as a χ² with n − 1 degrees of freedom.
        return n > 3 or (isinstance(population, LinePairs) and population.noise_sd == 0)
    if statistic.divides_by == "quantile":
        return _ratio_has_variance(x, options, n, missed)
    if not _is_heavy_tailed(x):
        return True
    has_truth = not math.isnan(population.truth(statistic, options))
    return has_truth and not _reads_the_extremes(statistic, options, n, missed)


def _is_heavy_tailed(x: FamilyMarginal) -> bool:
    return math.isnan(x.variance()[0])


def _ratio_has_variance(
    x: FamilyMarginal, options: StatisticOptions, n: int, missed: float
) -> bool:
    if options.quantile == options.lower_quantile:
        return True
    lowest, low = x.at(missed + np.array([1e-8, 1e-6]))
    if lowest < 0:
        return False  # The denominator has a positive density at 0.
    numerator, denominator = (
        math.ceil(level * (n - 1) - 1e-9) + 1
        for level in (options.quantile, options.lower_quantile)
    )
    # These are the highest ranks that each reads. Positive values then bound the ratio.
    if numerator <= denominator:
        return True
    if _is_heavy_tailed(x) and numerator >= n - 1:
        return False
    # If P(x < t) falls as t^a, then P(denominator < t) falls as t^(a·rank), which must beat t².
    inverse_a = math.log(low / lowest, 100)
    return denominator > 2.05 * inverse_a


def _reads_the_extremes(
    statistic: Statistic, options: StatisticOptions, n: int, missed: float
) -> bool:
    """In a Cauchy sample, the two highest and the two lowest values have infinite variance."""
    rows = np.tile(np.arange(1.0, n + 1), (3, 1))
    moved = rows.copy()
    moved[1, -2:] += 0.5
    moved[2, :2] -= 0.5 * (not missed)
    groups = [moved, rows] if statistic.layout == "groups" else [moved]
    values = statistic.value([IndexedSamples.from_rows(each) for each in groups], options)
    return bool(np.ptp(values) > 1e-9)
