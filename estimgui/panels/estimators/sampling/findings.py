"""Whether the estimator is biased, as far as theory or the simulation can say."""

import math

import numpy as np

from estimgui.panels.estimators.common.compute import has_typed_density
from estimgui.panels.estimators.sampling.model import SamplingResult, SamplingSettings
from estimgui.scene.finding import Finding
from estimgui.stats.sampling.estimators import TYPED_KEY

FEWEST_SAMPLES_FOR_BIAS = 100
"""With fewer, the mean of skewed estimates is too often far out on the wrong side."""


class NoEstimates(Finding):
    text = "None of these samples gives an estimate. Increase the sample size n."


class OneEstimate(Finding):
    text = "One sample gives one estimate. Press “Draw 1” to see how the estimate varies."


class InfiniteVariance(Finding):
    text = (
        "Some samples give extremely large errors. The variance of this estimator is infinite, "
        "so the simulated standard error does not converge."
    )


class NoFiniteVarianceFound(Finding):
    text = (
        "Some samples give extremely large errors. A numerical calculation found no finite "
        "variance for this estimator, so do not trust the simulated standard error."
    )


class OneEstimateDominates(Finding):
    share: float
    text = "One estimate causes {share:%} of the variance, so the standard error is unreliable."


class BiasedUpward(Finding):
    size: float
    text = "This estimator is biased: in the long run, its mean is {size} above the true value."


class BiasedDownward(Finding):
    size: float
    text = "This estimator is biased: in the long run, its mean is {size} below the true value."


class SimulatedUpward(Finding):
    size: float
    text = (
        "This estimator is biased: the mean of these estimates is {size:2} above the true "
        "value, which is more than chance explains."
    )


class SimulatedDownward(Finding):
    size: float
    text = (
        "This estimator is biased: the mean of these estimates is {size:2} below the true "
        "value, which is more than chance explains."
    )


class AllAbove(Finding):
    text = "Every one of these estimates is above the true value."


class AllBelow(Finding):
    text = "Every one of these estimates is below the true value."


class BiasUnclear(Finding):
    text = (
        "These samples are not enough to show whether this estimator is biased. Draw more samples."
    )


class TypedBiasUnclear(Finding):
    """More samples may never help: the estimator may be unbiased, or have no mean."""

    text = (
        "These samples do not show whether this estimator is biased. A simulation can reveal a "
        "bias, but it cannot prove that there is none."
    )


class BiasNegligible(Finding):
    text = (
        "The estimates vary from sample to sample. Any bias is less than 1% of the standard error."
    )


class Unbiased(Finding):
    text = (
        "The estimates vary from sample to sample, but in the long run their mean is the true "
        "value: this estimator is unbiased."
    )


class Efficient(Finding):
    text = (
        "This estimator is unbiased, and its variance equals the Cramér–Rao bound. No unbiased "
        "estimator has a smaller variance."
    )


def _without_verdict(settings: SamplingSettings, result: SamplingResult) -> Finding:
    errors = result.performance.estimates[: settings.samples] - result.target.truth
    errors = errors[np.isfinite(errors)]
    if len(errors) < 10 or errors.min() <= 0 <= errors.max():
        is_typed = settings.estimator == TYPED_KEY or has_typed_density(result.target)
        return TypedBiasUnclear() if is_typed else BiasUnclear()
    return AllAbove() if errors[0] > 0 else AllBelow()


def _dominance(settings: SamplingSettings, result: SamplingResult) -> list[Finding]:
    """Without an exact variance, only this can show that the true one may be infinite."""
    estimates = result.performance.estimates[: settings.samples]
    estimates = estimates[np.isfinite(estimates)]
    if result.performance.exact.variance is not None or len(estimates) < FEWEST_SAMPLES_FOR_BIAS:
        return []
    squares = (estimates - estimates.mean()) ** 2
    is_dominated = squares.max() > 0.3 * squares.sum()
    return [OneEstimateDominates(squares.max() / squares.sum())] if is_dominated else []


def _errors_needed(settings: SamplingSettings, result: SamplingResult) -> float:
    """Most simulations miss a long tail's rare values, and so err towards the other side."""
    errors = result.performance.estimates[: settings.samples] - result.target.truth
    errors = errors[np.isfinite(errors)]
    scores = (errors - errors.mean()) / np.ptp(errors)
    skewness_of_mean = float(scores**2 @ scores / (scores @ scores) ** 1.5)
    # 500 suits the mean of a Pareto with shape 1.2 and the variance of a log-normal with σ = 2.
    return 4 + (500 * skewness_of_mean**2 if skewness_of_mean * errors.mean() < 0 else 0)


def findings_of(settings: SamplingSettings, result: SamplingResult) -> list[Finding]:
    simulated, exact = result.performance.simulated, result.performance.exact
    if not simulated.count:
        return [NoEstimates()]
    if settings.samples == 1:
        return [OneEstimate()]
    if exact.variance == math.inf:
        return [NoFiniteVarianceFound() if has_typed_density(result.target) else InfiniteVariance()]
    if exact.bias is None:
        bias = simulated.score.bias or 0.0
        # Equal estimates have no Monte Carlo error, although a rare sample may give another.
        can_judge = simulated.count >= FEWEST_SAMPLES_FOR_BIAS and simulated.score.variance
        if not (can_judge and abs(bias) > _errors_needed(settings, result) * simulated.mean_error):
            return [_without_verdict(settings, result), *_dominance(settings, result)]
        biased = (SimulatedUpward if bias > 0 else SimulatedDownward)(abs(bias))
        return [biased, *_dominance(settings, result)]
    if exact.bias:
        # A median's exact mean is integrated numerically, so a tiny bias may be rounding error.
        if abs(exact.bias) < 1e-3 * (exact.sd or 0):
            return [BiasNegligible()]
        return [(BiasedUpward if exact.bias > 0 else BiasedDownward)(abs(exact.bias))]
    bound = result.target.bound(settings.n)
    is_efficient = bound and math.isclose(exact.variance or 0, bound, rel_tol=1e-7)
    return [Efficient() if is_efficient and settings.target == "parameter" else Unbiased()]
