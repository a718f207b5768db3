"""Run estimators on many samples, and score them beside what theory says."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from estimgui.stats.arrays import Floats
from estimgui.stats.families import ExactMoments
from estimgui.stats.monte_carlo import FEW_REPEATS, mse_error, no_spread_error, variance_error
from estimgui.stats.progress import batches
from estimgui.stats.sampling.estimators import Target
from estimgui.stats.sampling.kept_samples import kept_samples, unit_population
from estimgui.stats.sampling.populations import FamilyPopulation, Population, draw
from estimgui.text.precision import without_residue


def _blocks(population: Population, seed: int, samples: int, n: int) -> Iterator[Floats]:
    """Draws are kept where they serve other true values too."""
    unit, shift, factor = unit_population(population)
    family = population.family if isinstance(population, FamilyPopulation) else None
    if family is None or family.is_typed or family.discrete:
        return (draw(population, seed, batch, n) for batch in batches(samples, n))
    return (shift + factor * rows for rows in kept_samples(unit, seed, range(samples), n))


def simulate(
    target: Target, keys: Sequence[str], sizes: Sequence[int], samples: int, seed: int
) -> Floats:
    """Estimates by size, estimator and sample.

    Sizes that double take separate stretches of the same draws. If each extended the last, one
    extreme value would fade as n grew, and even the Cauchy mean would seem to settle.
    """
    estimators = [target.estimators[key] for key in keys]
    estimates = np.empty((len(sizes), len(keys), samples))
    stop = 0
    for rows in _blocks(target.population, seed, samples, max(sizes)):
        start, stop = stop, stop + len(rows)
        for n, found in zip(sizes, estimates[:, :, start:stop], strict=True):
            part = rows[:, n : 2 * n] if 2 * n <= rows.shape[1] else rows[:, :n]
            values = {rule: rule(part) for rule in {e.statistic for e in estimators}}
            found[:] = [e.factor(n) * values[e.statistic] for e in estimators]
    return estimates


@dataclass(frozen=True)
class Score:
    """MSE = bias² + variance. NaN is undefined, and None is "no formula is known"."""

    mean: float | None
    bias: float | None
    variance: float | None
    mse: float | None

    @property
    def sd(self) -> float | None:
        return None if self.variance is None else math.sqrt(self.variance)


@dataclass(frozen=True)
class SimulatedScore:
    """The same scores over the `count` samples that gave an estimate, with Monte Carlo errors.

    The variance has divisor `count`, so that the parts add up to the MSE exactly.
    """

    count: int
    score: Score
    mean_error: float = math.nan
    variance_error: float = math.nan
    mse_error: float = math.nan
    sd_error: float = math.nan


def exact_score(moments: ExactMoments, truth: float) -> Score:
    bias = None if moments.mean is None else moments.mean - truth
    if bias is not None and abs(bias) < 1e-13 * abs(truth):
        bias = 0.0  # an unbiasing factor cancels only to rounding
    if moments.variance is None or bias is None:
        mse = math.inf if moments.variance == math.inf else None
    else:
        mse = moments.variance if math.isinf(moments.variance) else moments.variance + bias**2
    return Score(moments.mean, bias, moments.variance, mse)


def _error_of_mean(values: Floats, mean: float) -> float:
    if not mean:
        return 0.0
    gaps = values / mean - 1  # scaled first, since these are squares already
    return mean * math.sqrt(float(gaps @ gaps) / len(values) / (len(values) - 1))


def simulated_score(estimates: Floats, truth: float, exact: Score) -> SimulatedScore:
    """Where the exact variance is infinite, so is the Monte Carlo error: none is given."""
    errors = estimates[np.isfinite(estimates)] - truth
    count = len(errors)
    if not count:
        return SimulatedScore(0, Score(math.nan, math.nan, math.nan, math.nan))
    bias = float(errors.sum()) / count
    if count == 1:
        return SimulatedScore(1, Score(truth + bias, bias, math.nan, bias**2))
    spreads = (errors - bias) ** 2 if errors.max() > errors.min() else np.zeros(count)
    variance = float(spreads.sum()) / count
    mse = variance + bias**2
    score = Score(without_residue(truth + bias, abs(truth), 1e-14), bias, variance, mse)
    if exact.variance == math.inf:
        return SimulatedScore(count, score)
    if not variance:
        return SimulatedScore(count, score, *[no_spread_error(count)] * 3)
    # A few estimates often lie close together by chance, which must not make the errors small.
    spread = max(variance, exact.variance or 0) if count < FEW_REPEATS else variance
    spread_error = float(variance_error(_error_of_mean(spreads, variance), spread, count))
    return SimulatedScore(
        count,
        score,
        math.sqrt(max(variance / (count - 1), spread / count)),
        spread_error,
        mse_error(_error_of_mean(errors**2, mse), spread, bias, count),
        spread_error / (2 * math.sqrt(spread)),
    )
