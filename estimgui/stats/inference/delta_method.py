"""Two ways to the error of a function of the MLE: its tangent, and the parametric bootstrap."""

import math

import numpy as np

from estimgui.stats.arrays import Floats
from estimgui.stats.inference.likelihood import LikelihoodFit
from estimgui.stats.progress import batches
from estimgui.stats.sampling.draws import uniform_samples


def delta_error(gradient: Floats, covariance: Floats | None) -> float | None:
    if covariance is None or not (np.abs(gradient) < 1e100).all():
        return None
    return math.sqrt(max(float(gradient @ covariance @ gradient), 0))


def parametric_estimates(fit: LikelihoodFit, samples: int, seed: int) -> Floats:
    """The MLE of each sample from the fitted distribution: a row each, NaN where there is none."""
    found = []
    for batch in batches(samples, fit.n * (100 if fit.family.is_typed else 1)):
        rows = fit.family.sample(uniform_samples(seed, batch, fit.n, "parametric"), fit.mle)
        with np.errstate(all="ignore"):
            found.append(fit.family.mle(rows))
    return np.concatenate(found)
