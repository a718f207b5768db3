"""How well a fitted family describes a sample, and what its MLE does when the family is wrong."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr, ndtri

from estimgui.stats.arrays import Floats, Ints
from estimgui.stats.families import Family, Theta
from estimgui.stats.inference.likelihood import LikelihoodFit
from estimgui.stats.progress import batches
from estimgui.stats.sampling.draws import uniform_samples
from estimgui.stats.sampling.populations import FamilyPopulation, FinitePopulation

_BAND_RANKS = 120


def distribution_function(family: Family, theta: Theta, x: Floats) -> Floats:
    """P(X ≤ x), by bisection on the quantile function, which is all that every family has."""
    below = np.zeros(len(x))
    for halving in range(1, 27):
        step = 0.5**halving
        below += step * (family.sample(below + step, theta) <= x)
    return below


class Gap(NamedTuple):
    """Where the empirical distribution function is furthest from the fitted one."""

    at: float
    empirical: float
    fitted: float

    @property
    def size(self) -> float:
        """A fit that is exact, as a Bernoulli fit always is, leaves only the bisection's error."""
        gap = abs(self.empirical - self.fitted)
        return gap if gap > 1e-7 else 0.0


def largest_gap(family: Family, theta: Theta, x: Floats) -> Gap:
    """The Kolmogorov–Smirnov distance, which lies at a value or just before one."""
    values, counts = np.unique(x, return_counts=True)
    fitted = before = distribution_function(family, theta, values)
    if family.discrete:
        before = distribution_function(family, theta, values - 0.5)
    totals = counts.cumsum()
    empirical, fitted = np.r_[totals, totals - counts] / len(x), np.r_[fitted, before]
    place = int(np.abs(empirical - fitted).argmax())
    return Gap(values.item(place % len(values)), empirical.item(place), fitted.item(place))


def aic(fit: LikelihoodFit) -> float:
    return 2 * len(fit.mle) - 2 * fit.top


def uniform_band(n: int, samples: int, seed: int) -> tuple[Ints, Floats]:
    """Some ranks from 0, and the central 95% of simulated sorted uniform values at each."""
    ranks = np.arange(n)
    if n > _BAND_RANKS:
        reach = ndtri(0.5 / n)
        ranks = np.unique((n * ndtr(np.linspace(reach, -reach, _BAND_RANKS))).astype(np.intp))
    rows = [np.sort(uniform_samples(seed, b, n, "band"))[:, ranks] for b in batches(samples, n)]
    return ranks, np.quantile(np.vstack(rows), [0.025, 0.975], axis=0, method="weibull")


@np.errstate(all="ignore")
def sandwich_errors(fit: LikelihoodFit) -> Floats | None:
    """From J⁻¹ K J⁻¹, where J is the observed information and K sums the scores' products."""
    if fit.covariance is None:
        return None
    mle, scores = np.array(fit.mle), []
    for index, nudge in enumerate(np.diag(1e-3 * np.sqrt(fit.covariance.diagonal()))):
        above, below = (fit.family.log_density(fit.x, list(mle + each)) for each in (nudge, -nudge))
        scores.append((above - below) / ((mle + nudge) - (mle - nudge))[index])
    errors = np.sqrt(((fit.covariance @ scores) ** 2).sum(axis=1))
    return errors if np.isfinite(errors).all() else None


@lru_cache(maxsize=8)
def _kept_uniforms(seed: int, samples: range, n: int, stream: str) -> Floats:
    """They stay the same while the truth or a value is dragged."""
    values = uniform_samples(seed, samples, n, stream)
    values.flags.writeable = False
    return values


def repeated_fits(
    family: Family, population: FamilyPopulation | FinitePopulation, n: int, samples: int, seed: int
) -> Floats:
    """The MLEs of new samples from the population, without the samples that have none."""
    stream = "refits" if isinstance(population, FamilyPopulation) else "resampled refits"
    draws = (population.sample(_kept_uniforms(seed, b, n, stream)) for b in batches(samples, n))
    fits = np.vstack([family.mle(rows[family.allows(rows).all(axis=1)]) for rows in draws])
    return np.asarray(fits[np.isfinite(fits).all(axis=1)])


def _even_quantiles(truth: FamilyPopulation, count: int, tilt: float) -> Floats:
    """For counts, `tilt` decides the side of a median that lies exactly between two values."""
    if not truth.family.discrete:
        return truth.sample((np.arange(count) + 0.5) / count)
    # A rare value must be among the quantiles many times.
    count = count * math.ceil(0.005 / (truth.variance or 1)) + 1
    return truth.sample((np.arange(count) + 0.5 + tilt) / count)


def limit_of_mle(family: Family, truth: FamilyPopulation) -> Floats | None:
    """The MLE of the whole population, as evenly spaced quantiles. None if it does not settle."""
    if family is truth.family:
        return np.array(truth.theta)
    coarse, fine = (
        family.mle(_even_quantiles(truth, count, tilt)[None])[0]
        for count, tilt in ((1000, -1e-6), (16_000, 1e-6))
    )
    if not np.isfinite([coarse, fine]).all():
        return None
    if not np.isfinite(family.log_density(truth.sample(np.array([1 - 1e-12])), list(fine))).all():
        return None  # A value that the fit rules out will come in the end, and move it.
    quartiles = np.array([0.25, 0.75])
    spread = truth.variance**0.5 if truth.variance else np.ptp(truth.sample(quartiles))
    moved = family.quantile(quartiles, fine.tolist()) - family.quantile(quartiles, coarse.tolist())
    if (
        not family.discrete
        and np.abs(moved).max() > (0.5 if truth.family.discrete else 0.05) * spread
    ):
        return None
    # Rounding leaves a trace where symmetry gives exactly 0.
    is_location = [each.limits[0] < 0 for each in family.parameters]
    return np.where(is_location & (np.abs(fine) < 1e-10 * spread), 0, fine)
