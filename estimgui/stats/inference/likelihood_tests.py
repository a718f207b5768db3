"""The Wald, score and likelihood ratio tests of one parameter, on the χ² scale."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from estimgui.stats.arrays import Floats, Span
from estimgui.stats.inference.likelihood import LikelihoodFit, fit_family, profile_point
from estimgui.stats.optimization.roots import find_roots
from estimgui.stats.progress import report
from estimgui.stats.sampling.populations import FamilyPopulation, draw

TESTS = {"wald": "Wald", "score": "score", "likelihood_ratio": "likelihood ratio"}
_SCAN = np.r_[1e-3, 0.4, 0.8:2:0.2, np.geomspace(2, 200, 9)]
"""Where to look for an end of the score interval, in distances to the likelihood interval's."""


class NullTests(NamedTuple):
    """A value for each null value; NaN where a test is undefined."""

    statistics: Floats
    """A row for each of `TESTS`."""
    slopes: Floats
    """Of the profile log-likelihood."""
    variances: Floats
    """The parameter's entry in the inverse of the expected information, at the null."""


def restricted_mle(fit: LikelihoodFit, index: int, nulls: Floats) -> Floats:
    """A row of parameters for each null value, with the others at their best."""
    return np.column_stack(np.broadcast_arrays(*profile_point(fit.surface, index, nulls)))


def null_tests(fit: LikelihoodFit, index: int, nulls: Floats) -> NullTests:
    thetas = restricted_mle(fit, index, nulls)
    low, high = fit.family.parameters[index].limits
    with np.errstate(all="ignore"):
        found = [fit.family.information(theta) for theta in thetas.tolist()]
        unknown = np.full((len(fit.mle),) * 2, np.nan)
        matrices = np.array([unknown if each is None else each for each in found])
        rest = [each for each in range(len(fit.mle)) if each != index]
        others = matrices[:, rest][:, :, rest]
        variances = np.linalg.det(others) / np.linalg.det(matrices) / fit.n
        variances[~((variances > 0) & (variances < math.inf))] = np.nan
        # At the others' best values, the profile's slope is the partial derivative.
        step = 1e-4 * np.minimum(np.sqrt(variances), np.minimum(nulls - low, high - nulls))
        step = np.maximum(step, 4 * np.spacing(np.abs(nulls)))
        moved = [np.broadcast_to(column, (3, len(nulls))) for column in thetas.T]
        moved[index] = nulls + np.outer([-1, 0, 1], np.nan_to_num(step))
        before, heights, after = fit.height(*moved)
        slopes = (after - before) / (moved[index][2] - moved[index][0])
        wald = ((fit.mle[index] - nulls) / (fit.standard_error(index) or math.nan)) ** 2
        statistics = np.array([wald, slopes**2 * variances, np.maximum(2 * (fit.top - heights), 0)])
        statistics[1:, nulls == fit.mle[index]] *= 0
    return NullTests(statistics, slopes, variances)


def score_interval(fit: LikelihoodFit, index: int, level: float) -> Span:
    """The values around the MLE that the score test does not reject. It may reach a limit."""
    peak, cutoff = fit.mle[index], 2 * fit.cutoff(level)
    limits = fit.family.parameters[index].limits

    def excess(nulls: Floats) -> Floats:
        return np.asarray(np.sqrt(null_tests(fit, index, nulls).statistics[1]) - math.sqrt(cutoff))

    scans = []
    for limit, end in zip(limits, fit.likelihood_interval(index, level), strict=True):
        offsets = (end - peak) * _SCAN
        if math.isfinite(room := limit - peak) and room:
            offsets = -room * np.expm1(-offsets / room) * (1 - 1e-9)
        scans.append(peak + offsets)
    # Both sides go together, since a call costs the same for one value as for a few.
    nulls, ends = np.array(scans), np.array(limits, dtype=float)
    is_beyond = (excess(nulls.ravel()).reshape(nulls.shape) > 0) & (nulls != peak)
    if len(sides := np.flatnonzero(is_beyond.any(axis=1))):
        first = is_beyond[sides].argmax(axis=1)
        inner, outer = nulls[sides, np.maximum(first - 1, 0)], nulls[sides, first]
        ends[sides] = find_roots(excess, inner, outer, 1e-7)
    return ends.item(0), ends.item(1)


@lru_cache(maxsize=64)
def _null_block(population: FamilyPopulation, index: int, n: int, seed: int, block: int) -> Floats:
    family, null = population.family, np.array([population.theta[index]])
    size, by_sample = _block_size(population, n), {}
    # Sample 0 is left out, as it has the random numbers of the simulated data.
    rows = draw(population, seed, range(1 + block * size, 1 + (block + 1) * size), n)
    # Counts with the same total have the same likelihood.
    keys = rows.sum(axis=1).tolist() if family.discrete and family.totals else range(size)
    for key, x in dict(zip(keys, rows, strict=True)).items():
        fit = fit_family(family, x)
        by_sample[key] = null_tests(fit, index, null).statistics[:, 0] if fit else [math.nan] * 3
    return np.array([by_sample[key] for key in keys])


def _block_size(population: FamilyPopulation, n: int) -> int:
    return max(1, min(5 if population.family.is_typed else 100, 50_000 // n))


def null_statistics(
    population: FamilyPopulation, index: int, n: int, samples: int, seed: int
) -> Floats:
    """A row for each of `TESTS`, over samples for which the null value is true."""
    blocks, count = [], math.ceil(samples / _block_size(population, n))
    for block in range(count):
        blocks.append(_null_block(population, index, n, seed, block))
        report((block + 1) / count)
    return np.concatenate(blocks)[:samples].T
