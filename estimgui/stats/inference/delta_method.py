"""Two ways to the error of a function of the MLE: its tangent, and the parametric bootstrap."""

import math
from collections.abc import Callable

import numpy as np

from estimgui.stats.arrays import Floats
from estimgui.stats.inference.likelihood import LikelihoodFit
from estimgui.stats.sampling.kept_samples import kept_samples, unit_population
from estimgui.stats.sampling.populations import FamilyPopulation

_NUDGES = np.array([-1e-3, 1e-3, -1e-5, 1e-5])
"""In standard errors: a wider pair and a narrower pair."""


@np.errstate(all="ignore")
def tangent(
    function: Callable[[Floats], Floats], at: float, error: float, height: float, slope: float
) -> tuple[float, float]:
    """The height and the slope without rounding residue. The slope is NaN at a corner or a jump.

    A formula's derivative takes one side there. A true tangent's error falls faster than the step.
    """
    places = at + error * _NUDGES
    changes = function(places) - height
    if not np.isfinite(changes).all():
        return height, slope
    misses = np.abs(changes - slope * (places - at))
    wide, narrow, change = misses[:2].max(), misses[2:].max(), np.abs(changes).max()
    rounding = 1e-13 * (abs(height) + abs(slope * at)) + 1e-15  # As in 1 − exp(−θ) for a tiny θ.
    if wide > 0.01 * change and narrow > max(3e-3 * wide, rounding):
        return height, math.nan
    residue = 1e-8 * change
    is_flat = abs(slope) * error * _NUDGES[1] < residue
    return 0.0 if abs(height) < residue else height, 0.0 if is_flat else slope


def delta_error(gradient: Floats, covariance: Floats | None) -> float | None:
    if covariance is None or not (np.abs(gradient) < 1e100).all():
        return None
    return math.sqrt(max(float(gradient @ covariance @ gradient), 0))


def parametric_estimates(fit: LikelihoodFit, samples: int, seed: int) -> Floats:
    """The MLE of each sample from the fitted distribution: a row each, NaN where there is none."""
    unit, shift, factor = unit_population(FamilyPopulation(fit.family, fit.mle))
    blocks = kept_samples(unit, seed, range(samples), fit.n, "parametric")
    with np.errstate(all="ignore"):
        return np.concatenate([fit.family.mle(shift + factor * rows) for rows in blocks])
