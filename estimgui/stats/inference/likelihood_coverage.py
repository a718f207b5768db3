"""How often the Wald interval and the likelihood interval really contain the true value."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.special import chdtri

from estimgui.stats.arrays import Floats
from estimgui.stats.families import Family
from estimgui.stats.inference.coverage import CoverageTally
from estimgui.stats.inference.critical_values import critical_z
from estimgui.stats.optimization.roots import find_peaks
from estimgui.stats.progress import batches
from estimgui.stats.sampling.populations import FamilyPopulation, draw

SIMULATED_SAMPLES = 1000
LARGEST_SIMULATED_N = 200


@dataclass(frozen=True)
class RealCoverage:
    probability: float
    mc_error: float | None = None
    """None if the probability is exact."""


@lru_cache(maxsize=16)
def interval_coverages(
    family: Family, theta: tuple[float, ...], index: int, n: int, level: float
) -> dict[str, RealCoverage]:
    """By "wald" and "likelihood", for samples of n at `theta`. What is unknown is left out."""
    if any(value in each.limits for value, each in zip(theta, family.parameters, strict=True)):
        return {}  # On the boundary every sample is the same.
    z, cutoff = critical_z(level), float(chdtri(family.drop_freedom(index), 1 - level)) / 2
    if exact := family.exact_coverage(index, n, theta, z, cutoff):
        named = zip(("wald", "likelihood"), exact, strict=True)
        return {name: RealCoverage(share) for name, share in named if share is not None}
    if n > LARGEST_SIMULATED_N or family.discrete or family.is_typed:
        return {}
    scores, drops = _simulated_statistics(family, family.similar_member(theta), index, n)
    coverages = {}
    for name, statistics, limit in (("wald", scores, z), ("likelihood", drops, cutoff)):
        # An interval contains the truth when the statistic at the truth is within its limit.
        tally = CoverageTally.of(statistics[:, None] + np.array([-limit, limit]), 0.0)
        if tally.defined:
            coverages[name] = RealCoverage(tally.coverage, tally.error)
    return coverages


@lru_cache(maxsize=32)
def _simulated_statistics(
    family: Family, theta: tuple[float, ...], index: int, n: int
) -> tuple[Floats, Floats]:
    """Each sample's Wald z and log-likelihood drop at the truth. They serve every level."""
    scores, drops = np.full((2, SIMULATED_SAMPLES), math.nan)
    for batch in batches(SIMULATED_SAMPLES, 8 * n):
        rows = draw(FamilyPopulation(family, theta), 0, batch, n)
        mles = family.mle(rows)
        defined = np.isfinite(mles).all(axis=1)
        rows, mles, places = rows[defined], mles[defined], np.array(batch)[defined]
        maxima = family.log_density(rows, list(mles.T[..., None])).sum(axis=1)
        drops[places] = maxima - _profile_at_truth(family, theta, index, rows)
        informations = list(map(family.observed_information, rows, mles))
        if all(each is not None for each in informations):
            variances = np.linalg.pinv(np.array(informations), hermitian=True)[:, index, index]
            scores[places] = (mles[:, index] - theta[index]) / np.sqrt(np.abs(variances))
    return scores, drops


def _profile_at_truth(family: Family, theta: tuple[float, ...], index: int, rows: Floats) -> Floats:
    """Every row's log-likelihood, maximized over the other parameter if there is one."""
    if len(theta) == 1:
        return np.asarray(family.log_density(rows, theta).sum(axis=1))
    is_scale = family.parameters[1 - index].is_scale

    def loglik(steps: Floats) -> Floats:
        other = (theta[1 - index] * np.exp(steps) if is_scale else steps)[..., None]
        point = (other, theta[1]) if index else (theta[0], other)
        return np.asarray(family.log_density(rows[:, None], point).sum(axis=-1))

    if is_scale:
        reach = 12 / math.sqrt(rows.shape[1])
        grid = np.tile(np.linspace(-reach, reach, 13), (len(rows), 1))
    else:
        grid = np.quantile(rows, np.linspace(0, 1, 13), axis=1).T
    return loglik(find_peaks(loglik, grid)[:, None])[:, 0]
