"""How well a fitted family describes a sample, and what its MLE does when the family is wrong."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr, ndtri

from estimgui.stats.arrays import Floats, Ints
from estimgui.stats.families import FAMILIES, Family, Theta
from estimgui.stats.inference.likelihood import LikelihoodFit
from estimgui.stats.progress import batches
from estimgui.stats.sampling.draws import uniform_samples
from estimgui.stats.sampling.kept_samples import unit_population
from estimgui.stats.sampling.populations import FamilyPopulation, FinitePopulation

_BAND_RANKS = 120


class Gap(NamedTuple):
    """Where the empirical distribution function is furthest from the fitted one."""

    at: float
    empirical: float
    fitted: float

    @property
    def size(self) -> float:
        """A fit that is exact, as a Bernoulli fit always is, leaves only the search's error."""
        gap = abs(self.empirical - self.fitted)
        return gap if gap > 1e-7 else 0.0


def largest_gap(family: Family, theta: Theta, x: Floats) -> Gap:
    """The Kolmogorov–Smirnov distance, which lies at a value or just before one."""
    values, counts = np.unique(x, return_counts=True)
    totals = counts.cumsum()
    empirical = np.concatenate([totals, totals - counts]) / len(x)
    values, at = np.tile(values, 2), np.concatenate([values, values - 0.5 * family.discrete])
    # A family has only a quantile function, so the fitted shares are narrowed down from that.
    width = 1 / 256
    fitted = width * family.sample(np.linspace(0, 1, 257)[1:-1], theta).searchsorted(at, "right")
    while width > 1e-8:
        gaps = np.abs(empirical - fitted)
        kept = gaps >= gaps.max() - 2 * width
        values, at, empirical, fitted = values[kept], at[kept], empirical[kept], fitted[kept]
        parts = 128 if len(at) < 32 else 4
        width /= parts
        tried = family.sample(fitted[:, None] + width * np.arange(1, parts), theta)
        fitted += width * (tried <= at[:, None]).sum(axis=1)
    place = int(np.abs(empirical - fitted).argmax())
    return Gap(values.item(place), empirical.item(place), fitted.item(place))


class Rival(NamedTuple):
    family: Family
    aic: float

    @classmethod
    def of(cls, family: Family, loglik: float) -> "Rival":
        return cls(family, 2 * len(family.parameters) - 2 * loglik)


def other_families(family: Family, x: Floats) -> list[Rival]:
    """A density and a probability have different units, so their AICs cannot be compared."""
    return [
        Rival.of(each, float(each.log_density(x, mle).sum()))
        for each in FAMILIES.values()
        if each is not family and each.discrete == family.discrete and each.allows(x).all()
        if all(map(math.isfinite, mle := each.mle(x[None])[0].tolist()))
    ]


def uniform_band(n: int, samples: int, seed: int) -> tuple[Ints, Floats]:
    """Some ranks from 0, and the central 95% of simulated sorted uniform values at each."""
    ranks = np.arange(n)
    if n > _BAND_RANKS:
        reach = ndtri(0.5 / n)
        ranks = np.unique((n * ndtr(np.linspace(reach, -reach, _BAND_RANKS))).astype(np.intp))
    rows = [np.sort(uniform_samples(seed, b, n, "band"))[:, ranks] for b in batches(samples, n)]
    # Weibull's quantiles, which `np.quantile` gives at several times the cost.
    places = (np.array([0.025, 0.975]) * (samples + 1) - 1).clip(0, samples - 1)
    ordered = np.sort(np.vstack(rows), axis=0)
    below, above = ordered[places.astype(int)], ordered[np.ceil(places).astype(int)]
    return ranks, below + (above - below) * (places % 1)[:, None]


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


@lru_cache(maxsize=4)
def _kept_draws(population: FamilyPopulation, seed: int, samples: range, n: int) -> Floats:
    return population.sample(_kept_uniforms(seed, samples, n, "refits"))


def _draws(
    population: FamilyPopulation | FinitePopulation, seed: int, samples: range, n: int
) -> Floats:
    if isinstance(population, FinitePopulation):
        return population.sample(_kept_uniforms(seed, samples, n, "resampled refits"))
    unit, shift, factor = unit_population(population)
    return shift + factor * _kept_draws(unit, seed, samples, n)


def repeated_fits(
    family: Family, population: FamilyPopulation | FinitePopulation, n: int, samples: int, seed: int
) -> Floats:
    """The MLEs of new samples from the population, without the samples that have none."""
    draws = (_draws(population, seed, b, n) for b in batches(samples, n))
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
