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
    for batch in batches(SIMULATED_SAMPLES, 2 * n):
        rows = draw(FamilyPopulation(family, theta), 0, batch, n)
        mles = family.mle(rows)
        defined = np.isfinite(mles).all(axis=1)
        rows, mles, places = rows[defined], mles[defined], np.array(batch)[defined]
        at_truth: list[float | Floats] = [theta[index]]
        if (other := family.best_other(rows, index, theta[index])) is not None:
            at_truth.insert(1 - index, other[:, None])
        if len(at_truth) == len(theta):
            maxima = family.log_density(rows, list(mles.T[..., None]))
            drops[places] = (maxima - family.log_density(rows, at_truth)).sum(axis=1)
        if len(rows) and (informations := family.observed_informations(rows, mles)) is not None:
            # One entry of the inverse, by Cramer's rule.
            minors = informations[:, 1 - index, 1 - index] if len(theta) == 2 else 1
            precisions = np.abs(np.linalg.det(informations) / minors)
            scores[places] = (mles[:, index] - theta[index]) * np.sqrt(precisions)
    return scores, drops
