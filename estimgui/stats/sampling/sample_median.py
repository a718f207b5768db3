"""The mean and variance of a sample's median, from its middle order statistics."""

from collections.abc import Callable

import numpy as np
from scipy.special import betainc, betaincinv, gammaln, log_ndtr, ndtr

from estimgui.stats.arrays import Floats


def normal_nodes(count: int) -> tuple[Floats, Floats]:
    scores = np.linspace(-7.5, 7.5, count)
    weights = np.exp(-(scores**2) / 2)
    return scores, weights / weights.sum()


def continuous_median(quantile: Callable[[Floats], Floats], n: int) -> tuple[float, float]:
    """By quadrature: the k-th smallest of n uniforms is Beta(k, n + 1 − k)."""
    k = (n + 1) // 2
    scores, weights = normal_nodes(81)
    lower = betaincinv(k, n + 1 - k, ndtr(scores))
    medians = quantile(lower)
    if n % 2 == 0:
        # The next one up is the smallest of the k uniforms that lie above the k-th.
        scores, step_weights = normal_nodes(31)
        upper = 1 - np.outer(1 - lower, np.exp(log_ndtr(scores) / k))
        medians = (medians[:, None] + quantile(np.minimum(upper, 1 - 2.0**-53))).ravel() / 2
        weights = np.outer(weights, step_weights).ravel()
    mean = float(weights @ medians)
    return mean, float(weights @ (medians - mean) ** 2)


def discrete_median(values: Floats, masses: Floats, n: int) -> tuple[float, float]:
    """For a population of rising `values`, each with a positive mass."""
    k = (n + 1) // 2
    below = np.clip(np.cumsum(masses)[:-1] / masses.sum(), 0, 1 - 2.0**-53)
    ranks = (k, n + 1 - k)
    reached = sum(betainc(rank, n + 1 - rank, below) for rank in ranks) / 2
    chances = np.diff(reached, prepend=0.0, append=1.0)
    mean = float(chances @ values)
    variance = float(chances @ (values - mean) ** 2)
    if n % 2 == 0 and len(values) > 1:
        # Averaging the middle two takes off a quarter of their mean squared distance. They
        # straddle gaps i ≤ j with chance C(n, k) · below[i]^k · (1 − below[j])^k.
        gaps = np.log(np.diff(values))
        left = gaps + k * np.log(below)
        right = gaps + k * np.log1p(-below) + gammaln(n + 1) - 2 * gammaln(k + 1)
        distance = 2 * np.exp(np.logaddexp.accumulate(left) + right) - np.exp(left + right)
        variance -= float(distance.sum()) / 4
    return mean, max(variance, 0.0)
