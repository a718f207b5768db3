"""The Wald, score and likelihood ratio tests of one parameter, on the χ² scale."""

import math
from typing import NamedTuple

import numpy as np

from estimgui.stats.arrays import Floats, Span
from estimgui.stats.inference.likelihood import LikelihoodFit, profile_point
from estimgui.stats.optimization.roots import find_roots

TESTS = {"wald": "Wald", "score": "score", "likelihood_ratio": "likelihood ratio"}
_SCAN = np.r_[1e-3, 0.4, 0.8:2:0.2, np.geomspace(2, 200, 9)]
"""Where to look for an end of the score interval, in distances to the likelihood interval's."""
_SIDES = np.array([[-1.0], [0.0], [1.0]])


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
        matrices = np.full((len(nulls), len(fit.mle), len(fit.mle)), np.nan)
        for row, theta in enumerate(thetas.tolist()):
            if (information := fit.family.information(theta)) is not None:
                matrices[row] = information
        if rest := [each for each in range(len(fit.mle)) if each != index]:
            others = matrices[:, rest][:, :, rest]
            variances = np.linalg.det(others) / np.linalg.det(matrices) / fit.n
        else:
            variances = 1 / matrices[:, 0, 0] / fit.n
        variances[~((variances > 0) & (variances < math.inf))] = np.nan
        # At the others' best values, the profile's slope is the partial derivative.
        step = 1e-4 * np.minimum(np.sqrt(variances), np.minimum(nulls - low, high - nulls))
        step = np.maximum(step, 4 * np.spacing(np.abs(nulls)))
        moved = thetas.T[:, None].repeat(3, axis=1)
        moved[index] += _SIDES * np.where(np.isnan(step), 0, step)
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
