"""Confidence intervals for a proportion, and the exact coverage of any interval for one."""

from collections.abc import Callable

import numpy as np
from scipy.special import betaincinv

from estimgui.stats.arrays import Floats
from estimgui.stats.bayesian.predictive import binomial_cdf
from estimgui.stats.inference.critical_values import critical_z

Bounds = tuple[Floats, Floats]


def wald_bounds(successes: Floats, trials: float, level: float) -> Bounds:
    """The estimate ± z standard errors, cut off at 0 and 1."""
    share = successes / trials
    margin = critical_z(level) * np.sqrt(share * (1 - share) / trials)
    return np.maximum(share - margin, 0), np.minimum(share + margin, 1)


def wilson_bounds(successes: Floats, trials: int, level: float) -> Bounds:
    z = critical_z(level)

    def lower(k: Floats) -> Floats:
        # The usual form with its subtraction rationalised, so that no successes give exactly 0.
        reach = z * np.sqrt(z * z + 4 * k * (trials - k) / trials)
        return np.asarray(2 * k * k / (trials * (2 * k + z * z + reach)))

    return lower(successes), 1 - lower(trials - successes)


def agresti_coull_bounds(successes: Floats, trials: int, level: float) -> Bounds:
    """The Wald interval, after adding z²/2 successes and as many failures."""
    added = critical_z(level) ** 2
    return wald_bounds(successes + added / 2, trials + added, level)


def clopper_pearson_bounds(successes: Floats, trials: int, level: float) -> Bounds:
    def lower(k: Floats) -> Floats:
        return np.where(k > 0, betaincinv(np.maximum(k, 1), trials - k + 1, (1 - level) / 2), 0.0)

    return lower(successes), 1 - lower(trials - successes)


PROPORTION_INTERVALS: dict[str, tuple[str, Callable[[Floats, int, float], Bounds]]] = {
    "wald": ("Wald", wald_bounds),
    "wilson": ("Wilson", wilson_bounds),
    "agresti_coull": ("Agresti–Coull", agresti_coull_bounds),
    "exact": ("Clopper–Pearson", clopper_pearson_bounds),
}


def coverage_at(chances: Floats, bounds: Bounds) -> Floats:
    """How often the interval holds each true chance. `bounds` rise with 0, 1, … n successes."""
    low, high = bounds
    trials = len(low) - 1
    last = np.searchsorted(low, chances, side="right").astype(float) - 1
    first = np.searchsorted(high, chances, side="left").astype(float)
    return binomial_cdf(last, trials, chances) - binomial_cdf(first - 1, trials, chances)


def coverage_curve(bounds: Bounds) -> tuple[Floats, Floats]:
    """Coverage over 0 < p < 1, with a point on each side of every jump."""
    jumps = np.concatenate(bounds)
    chances = np.concatenate([jumps - 1e-9, jumps + 1e-9, np.linspace(1e-9, 1 - 1e-9, 101)])
    chances = np.unique(chances[(chances > 0) & (chances < 1)])
    return chances, coverage_at(chances, bounds)
