"""Partial pooling in the normal hierarchical model, and the James–Stein estimator.

Every function takes the groups' plain means and the variances σ²/nⱼ of those means.
"""

import math
from dataclasses import dataclass

import numpy as np

from estimgui.stats import special
from estimgui.stats.arrays import Floats

FEWEST_FOR_JAMES_STEIN = 4
FEWEST_FOR_STEADY_LOSSES = 6
"""With fewer groups, James–Stein's squared errors have no finite variance."""


@dataclass(frozen=True, eq=False)
class Pooled:
    centre: float
    kept: Floats
    """The share of each mean's distance from the centre that its estimate keeps."""
    estimates: Floats


def pool(means: Floats, variances: Floats, tau: float) -> Pooled:
    totals = tau**2 + variances
    centre = float(np.average(means, weights=totals.min() / totals))
    kept = tau**2 / totals
    return Pooled(centre, kept, centre + kept * (means - centre))


def estimate_tau(means: Floats, variances: Floats) -> float:
    """By restricted maximum likelihood. It can have two maxima, so a grid is narrowed down."""
    if not (spread := float(np.ptp(means))):
        return 0.0
    y, v = (means - means.mean()) / spread, variances / spread**2
    if v.min() > 1:
        return 0.0  # The likelihood then falls from τ = 0 on, by less than rounding can show.
    taus = np.linspace(0, 1, 65) ** 2
    for _ in range(5):
        w = 1 / np.maximum(taus[:, None] ** 2 + v, 1e-100)
        total = w.sum(axis=1)
        squares = (w * (y - (w @ y / total)[:, None]) ** 2).sum(axis=1)
        at = int((np.log(w).sum(axis=1) - np.log(total) - squares).argmax())
        best, taus = taus[at], np.linspace(taus[max(at - 1, 0)], taus[min(at + 1, 64)], 65)
        if best == 0 and taus[-1] ** 2 < 1e-8 * v.min():
            break
    return float(best * spread)


def james_stein(means: Floats, variances: Floats) -> Floats:
    """Shrunk towards the precision-weighted mean; undefined if all the means are equal."""
    centre = pool(means, variances, 0).centre
    squares = float(((means - centre) ** 2 / variances).sum())
    factor = 1 - (len(means) - 3) / squares if np.ptp(means) and squares else math.nan
    return centre + factor * (means - centre)


def james_stein_risks(truths: Floats, variances: Floats) -> Floats:
    """Each group's exact mean squared error, as a multiple of that of its plain mean.

    Stein's lemma leaves moments of a noncentral χ², which is a Poisson mixture of central ones.
    """
    shrinkage = len(truths) - 3
    offsets = (truths - pool(truths, variances, 0).centre) ** 2 / variances
    free = 1 - (1 / variances) / (1 / variances).sum()
    rate = float(offsets.sum()) / 2
    if rate > 1e6:
        counts, chances = np.array([rate]), np.ones(1)  # The risks err by less than 1 / rate².
    else:
        reach = 10 * math.sqrt(rate) + 20
        counts = np.arange(max(0, int(rate - reach)), int(rate + reach), dtype=float)
        chances = np.exp(special.xlogy(counts, rate) - rate - special.gammaln(counts + 1))
    d = shrinkage + 2 * counts
    inverse = chances @ (1 / d)
    squared = free * (chances @ (1 / d / (d + 2))) + offsets / (d[0] + 4) * (
        chances @ ((d[0] + 4) / (d + 2) / (d + 4))
    )
    risks: Floats = 1 - 2 * shrinkage * free * inverse + shrinkage * (shrinkage + 4) * squared
    return risks


def james_stein_losses(truths: Floats, variances: Floats, noise: Floats) -> Floats:
    """Squared errors in the units of the risks. Each row of standard normal `noise` is a sample."""
    errors, weights = np.sqrt(variances), variances.min() / variances
    means = truths - truths[0] + errors * noise
    offsets = (means - (means @ weights / weights.sum())[:, None]) / errors
    moved = (len(truths) - 3) * offsets / (offsets**2).sum(axis=1, keepdims=True)
    return np.asarray((noise - moved) ** 2)
