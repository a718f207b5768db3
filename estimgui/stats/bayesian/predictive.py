"""Distributions of a count, whether the parameter is known or only believed."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import special

from estimgui.stats.arrays import Floats
from estimgui.stats.bayesian.distributions import Interval, ParameterDistribution, Reals
from estimgui.stats.progress import batches


@dataclass(frozen=True)
class Count:
    """`at_most(k)` is the cumulative probability, for whole k from 0 to below `most`."""

    mean: float
    sd: float
    at_most: Callable[[Floats], Floats]
    most: float = math.inf

    def cdf(self, counts: Floats) -> Floats:
        inside = self.at_most(np.clip(counts, 0, self.most - 1))
        return np.where(counts < 0, 0.0, np.where(counts >= self.most, 1.0, inside))

    def chance(self, low: float, high: float) -> float:
        """Both ends count."""
        return float(np.diff(self.cdf(np.array([low - 1, high])))[0])

    def central(self, level: float) -> Interval:
        """Leaves at most half of the rest on each side, so it holds `level` or more."""
        tail = (1 - level) / 2
        return self._quantile(tail), self._quantile(1 - tail)

    def _quantile(self, share: float) -> float:
        # Cantelli's inequality gives a count that is surely high enough.
        low, high = -1, math.ceil(min(self.most, self.mean + self.sd / math.sqrt(1 - share)))
        while high - low > 1:
            counts = np.arange(low + 1, high, max(1, (high - low) // 32))
            short = self.cdf(counts.astype(float)) < share
            low, high = int(counts[short].max(initial=low)), int(counts[~short].min(initial=high))
        return float(high)


Forecast = Count | ParameterDistribution


def binomial_cdf(counts: Floats, trials: int, chance: Reals) -> Floats:
    inside = special.bdtr(np.clip(counts, 0, trials), trials, chance)
    return np.where(counts < 0, 0.0, inside)


def poisson_cdf(counts: Floats, mean: Reals) -> Floats:
    return np.where(counts < 0, 0.0, special.pdtr(np.maximum(counts, 0), mean))


def binomial(trials: int, chance: float) -> Count:
    sd = math.sqrt(trials * chance * (1 - chance))
    return Count(trials * chance, sd, lambda k: binomial_cdf(k, trials, chance), trials)


def poisson(mean: float) -> Count:
    return Count(mean, math.sqrt(mean), lambda k: poisson_cdf(k, mean))


def beta_binomial_probabilities(trials: int, a: float, b: float) -> Floats:
    logs = np.zeros(trials + 1)
    # In batches and in place, since fresh arrays of a million numbers cost more than the sums.
    for batch in batches(trials, 1, 16_384):
        k = np.arange(batch.start, batch.stop, dtype=float)
        # Each probability over the one before: this keeps its digits however large a and b are.
        steps = np.log((trials - k) * (a + k) / ((k + 1) * (b + (trials - 1 - k))))
        steps[0] += logs[batch.start]
        steps.cumsum(out=logs[batch.start + 1 : batch.stop + 1])
    logs -= logs.max()
    chances = np.exp(logs, out=logs)
    chances /= chances.sum()
    return chances


def beta_binomial(trials: int, a: float, b: float) -> Count:
    table = np.cumsum(beta_binomial_probabilities(trials, a, b))
    variance = trials * a * b * (a + b + trials) / ((a + b) ** 2 * (a + b + 1))
    return Count(trials * a / (a + b), math.sqrt(variance), lambda k: table[k.astype(int)], trials)


def negative_binomial(periods: int, shape: float, rate: float) -> Count:
    """The events in `periods` periods, when their rate follows Gamma(shape, rate)."""
    mean = periods * shape / rate
    return Count(
        mean,
        math.sqrt(mean * (1 + periods / rate)),
        lambda k: np.asarray(1 - special.betainc(k + 1, shape, periods / (rate + periods))),
    )


def draw_counts(
    shares: Floats, thetas: Floats, guesses: Floats, cdf: Callable[[Floats, Floats], Floats]
) -> Floats:
    """Invert `cdf(count, theta)` for a different theta each, by walking from close guesses."""
    counts = np.maximum(0, np.round(guesses))
    rising = np.arange(len(counts))
    while len(rising := rising[cdf(counts[rising], thetas[rising]) < shares[rising]]):
        counts[rising] += 1
    falling = np.arange(len(counts))
    while len(falling := falling[cdf(counts[falling] - 1, thetas[falling]) >= shares[falling]]):
        counts[falling] -= 1
    return counts
