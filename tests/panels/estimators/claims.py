"""Claims about the long run are checked on new samples, which scipy or numpy draws."""

import math
from functools import lru_cache

import numpy as np
from scipy import stats

from estimgui.panels.estimators.common.findings import InfinityIsNumerical
from estimgui.panels.estimators.compare import findings as compare
from estimgui.panels.estimators.growth import findings as growth
from estimgui.panels.estimators.sampling import findings as sampling
from estimgui.panels.estimators.shrink import findings as shrink
from tests.panels.claims import claim, example
from tests.panels.family_oracles import name_of, random_samples

SAMPLES = 1500


def key_of(shown, label):
    return next(key for key, each in shown.result.target.estimators.items() if each.label == label)


@lru_cache(maxsize=2)
def new_samples(population, n):
    if hasattr(population, "ordered"):
        return np.random.default_rng(0).choice(population.ordered, (SAMPLES, n))
    return random_samples(population.family, population.theta, SAMPLES, n)


def errors(shown, key=None, times=1):
    target, n = shown.result.target, times * shown.settings.n
    estimator = target.estimators[key or shown.settings.estimator]
    return (
        estimator.factor(n) * estimator.statistic(new_samples(target.population, n)) - target.truth
    )


def has_mean(values, mean):
    """Rare outcomes that the samples lack are allowed for by the share of `mean`."""
    slack = 6 * values.std() / SAMPLES**0.5 + 0.1 * abs(mean) + 1e-9
    is_nearly_constant = np.unique(values, return_counts=True)[1].max() > 0.98 * SAMPLES
    return is_nearly_constant or abs(values.mean() - mean) <= slack


def is_typed(shown):
    return "custom" in (shown.settings.family, shown.settings.values().get("estimator"))


def is_infinite(shown, key, times=1):
    settings, n = shown.settings, times * shown.settings.n
    is_parameter = settings.target == "parameter"
    match settings.family if settings.source == "simulated" else None:
        case "cauchy":
            return key == "mean" or (n < 5 if key == "median" else n == 3)
        case "custom" if settings.density == TYPED_CAUCHY["density"]:
            return key == "mean"
        case "custom":  # Of the exercises, only the Pareto's moments can be infinite.
            is_pareto = name_of(shown.result.target.population.family) == "pareto"
            order = 4 if settings.target == "variance" else 2
            return is_pareto and key.startswith(("mean", "var")) and settings.truth[0] <= order
        case "exponential":
            return is_parameter and n <= 2
        case "gamma":
            is_rate = settings.parameter == "rate" and n * settings.truth[0] <= 2
            return is_parameter and (n <= 5 or is_rate)
    return False


claim(sampling.NoEstimates)(lambda f, s: np.isnan(s.result.performance.estimates[0]))
claim(sampling.OneEstimate)(lambda f, s: s.settings.samples == 1)
claim(sampling.InfiniteVariance)(
    lambda f, s: s.settings.family != "custom" and is_infinite(s, s.settings.estimator)
)
claim(sampling.NoFiniteVarianceFound)(lambda f, s: is_infinite(s, s.settings.estimator))
claim(InfinityIsNumerical)(lambda f, s: s.settings.family == "custom")
claim(sampling.BiasedUpward)(lambda f, s: has_mean(errors(s), f.size))
claim(sampling.BiasedDownward)(lambda f, s: has_mean(errors(s), -f.size))
claim(sampling.Unbiased, sampling.BiasNegligible)(lambda f, s: has_mean(errors(s), 0))


# The gamma's estimators are known to be too large, and those of the Laplace's scale too small.
@claim(sampling.SimulatedUpward, sampling.SimulatedDownward)
def _(finding, shown):
    is_upward = isinstance(finding, sampling.SimulatedUpward)
    if is_typed(shown):
        return (np.nanmean(errors(shown)) > 0) == is_upward
    return shown.settings.family == ("gamma" if is_upward else "laplace")


@claim(sampling.BiasUnclear, sampling.TypedBiasUnclear)
def _(finding, shown):
    is_custom = shown.settings.source == "simulated" and is_typed(shown)
    if isinstance(finding, sampling.BiasUnclear) and is_custom:
        return False  # More samples may never help.
    found = shown.result.performance.estimates[: shown.settings.samples] - shown.result.target.truth
    if len(found) < 100 or abs(np.nanmean(found)) < 5 * np.nanstd(found) / len(found) ** 0.5:
        return True
    # The normal approximation fails where the long tail is on the other side.
    skewness = stats.skew(found, nan_policy="omit") / len(found) ** 0.5
    return skewness * np.sign(np.nanmean(found)) < -0.04


@claim(sampling.OneEstimateDominates)
def _(finding, shown):
    found = shown.result.performance.estimates[: shown.settings.samples]
    squares = (found - np.nanmean(found)) ** 2
    return finding.share > 0.25 and math.isclose(
        finding.share * np.nansum(squares), np.nanmax(squares)
    )


@claim(sampling.AllAbove, sampling.AllBelow)
def _(finding, shown):
    found = shown.result.performance.estimates[: shown.settings.samples] - shown.result.target.truth
    return np.nanmin(found) > 0 if isinstance(finding, sampling.AllAbove) else np.nanmax(found) < 0


@claim(compare.SameEstimates)
def _(finding, shown):
    found = shown.result.performances
    first, second = (found[key_of(shown, each)] for each in (finding.best, finding.second))
    return np.allclose(first.estimates, second.estimates, rtol=1e-5, equal_nan=True)


@claim(sampling.Efficient)
def _(finding, shown):
    found = errors(shown)
    return has_mean(found, 0) and has_mean(found**2, shown.quantities["cramer_rao"])


def squared_errors(shown, label, times=1):
    return errors(shown, key_of(shown, label), times) ** 2


def finite_keys(shown):
    return [key for key in shown.result.performances if not is_infinite(shown, key)]


claim(compare.OnlyOneEstimator)(lambda f, s: len(set(s.result.target.estimators.values())) == 1)
claim(compare.AllMseInfinite)(lambda f, s: not finite_keys(s))
claim(compare.BuiltInMseInfinite)(lambda f, s: set(finite_keys(s)) <= {"custom"})
claim(compare.OnlyFiniteMse)(lambda f, s: finite_keys(s) == [key_of(s, f.best)])


@claim(compare.EqualMse)
def _(finding, shown):
    gaps = squared_errors(shown, finding.best) - squared_errors(shown, finding.second)
    return has_mean(gaps / (squared_errors(shown, finding.best).mean() or 1), 0)


@claim(compare.MseTooClose)
def _(finding, shown):
    first, second = (
        (each.estimates - shown.result.target.truth) ** 2
        for each in shown.result.performances.values()
        if each.label in (finding.best, finding.second)
    )
    return abs(np.nanmean(first - second)) < 4 * np.nanstd(first - second) / len(first) ** 0.5


@claim(compare.SmallerOnSameSamples)
def _(finding, shown):
    first, second = (
        shown.quantities[f"{key_of(shown, each)}.mse"] for each in (finding.best, finding.second)
    )
    return first < second


@claim(compare.SmallestMse)
def _(finding, shown):
    best = squared_errors(shown, finding.best)
    gaps = [errors(shown, key) ** 2 - best for key in finite_keys(shown)]
    return all(each.mean() >= 0 or has_mean(each, 0) for each in gaps)


@claim(compare.BiasedButBetter)
def _(finding, shown):
    scores = sorted(
        (each.exact for each in shown.result.performances.values()), key=lambda s: s.mse or math.inf
    )
    unbiased = next(score for score in scores if score.bias == 0)
    return 0 < scores[0].bias ** 2 < unbiased.variance - scores[0].variance


def shrunk(shown, found):
    weight, truth = shown.settings.shrink, shown.result.target.truth
    return (1 - weight) * found + weight * (shown.settings.anchor - truth)


@claim(shrink.MseUnchanged)
def _(finding, shown):
    found = errors(shown)
    return np.isnan(found).all() or has_mean(shrunk(shown, found) ** 2 - found**2, 0)


@claim(shrink.ShrinkageHelps, shrink.ShrinkageHurts)
def _(finding, shown):
    if (finding.after < finding.before) != isinstance(finding, shrink.ShrinkageHelps):
        return False
    if "plain.exact_mse" in shown.quantities:
        return has_mean(shrunk(shown, errors(shown)) ** 2, finding.after)
    found = shown.result.plain.estimates - shown.result.target.truth
    return math.isclose(np.nanmean(shrunk(shown, found) ** 2), finding.after, rel_tol=1e-6)


claim(shrink.MseMayBeInfinite)(lambda f, s: is_typed(s))
claim(compare.TypedMseIsSimulated)(lambda f, s: s.result.performances["custom"].exact.mse is None)
claim(compare.TypedSometimesUndefined)(
    lambda f, s: f.undefined == np.isnan(s.result.performances["custom"].estimates).sum() > 0
)
claim(shrink.MseIsSimulated)(lambda f, s: s.settings.family in ("gamma", "laplace", "cauchy"))


@claim(growth.RmseHalves, growth.RmseRatio)
def _(finding, shown):
    before, after = (squared_errors(shown, finding.estimator, times) for times in (1, 4))
    gaps = after - getattr(finding, "ratio", 0.5) ** 2 * before
    is_rare = min(len(np.unique(before)), len(np.unique(after))) < 4
    return is_rare or abs(gaps.mean()) < 0.1 * after.mean() or has_mean(gaps, 0)


@claim(growth.SimulatedRmseRatio)
def _(finding, shown):
    key, result = key_of(shown, finding.estimator), shown.result
    before, after = (
        np.nanmean((each[key].estimates - result.target.truth) ** 2)
        for each in (result.at_n, result.at_4n)
    )
    return math.isclose(after / before, finding.ratio**2, rel_tol=1e-6)


@claim(growth.RmseStaysInfinite, growth.RmseBecomesFinite)
def _(finding, shown):
    key, stays = key_of(shown, finding.estimator), isinstance(finding, growth.RmseStaysInfinite)
    return is_infinite(shown, key) and is_infinite(shown, key, 4) == stays


@claim(growth.MostlyBias)
def _(finding, shown):
    found = errors(shown, key_of(shown, finding.estimator), 4)
    return found.mean() ** 2 > 0.4 * np.mean(found**2)


RARE = {"family": "bernoulli", "truth": [0.0001], "samples": 100}
TYPED_CAUCHY = {
    "family": "custom",
    "density": "s / (pi * (s^2 + (x - mu)^2))",
    "parameters": "mu, s > 0",
    "support": "",
}
PARETO = {"family": "custom", "density": "a / x^(a + 1)", "parameters": "a > 0", "support": "x > 1"}
GAMMA = {"family": "gamma", "target": "parameter"}
LAPLACE_SCALE = {"family": "laplace", "target": "parameter", "parameter": "scale"}
for view, kind, settings in [
    ("sampling", sampling.BiasUnclear, {**GAMMA, "samples": 2, "seed": 26}),
    (
        "sampling",
        sampling.TypedBiasUnclear,  # unbiased, though these estimates average 5 errors too low
        {
            "family": "custom",
            "density": "a / x^(a + 1)",
            "parameters": "a > 0",
            "support": "x >= 1",
            "truth": [1.2],
            "target": "mean",
            "n": 5,
            "estimator": "custom",
            "formula": "sum(x) / n",
            "samples": 5000,
        },
    ),
    ("sampling", sampling.SimulatedUpward, {**GAMMA, "samples": 500}),
    ("sampling", sampling.SimulatedDownward, {**LAPLACE_SCALE, "samples": 2000}),
    ("sampling", sampling.NoEstimates, {"family": "cauchy", "target": "parameter", "n": 2}),
    (
        "sampling",
        sampling.BiasNegligible,
        {"family": "gamma", "truth": [1e5, 1], "n": 3, "estimator": "median"},
    ),
    ("compare", compare.OnlyOneEstimator, {"family": "poisson", "target": "parameter"}),
    ("compare", compare.BuiltInMseInfinite, {**GAMMA, "formula": "mean(x)"}),
    ("compare", compare.SameEstimates, {"target": "mean", "formula": "sum(x) / n"}),
    ("compare", compare.SameEstimates, {**RARE, "target": "parameter", "formula": "max(x)"}),
    ("compare", compare.EqualMse, {"family": "laplace", "target": "mean", "n": 2}),
    ("sampling", sampling.AllBelow, {**RARE, "estimator": "custom", "formula": "mean(x)"}),
    ("sampling", sampling.AllAbove, {"estimator": "custom", "formula": "mean(x) + 100"}),
    ("sampling", sampling.NoFiniteVarianceFound, {**TYPED_CAUCHY, "truth": [0, 1]}),
    ("sampling", sampling.InfiniteVariance, {"family": "cauchy"}),
    ("sampling", sampling.Unbiased, {**PARETO, "truth": [2.01]}),
    ("growth", InfinityIsNumerical, {**TYPED_CAUCHY, "target": "mean", "truth": [0, 1]}),
    (
        "sampling",
        sampling.TypedBiasUnclear,
        {"family": "cauchy", "estimator": "custom", "formula": "mean(x)"},
    ),
    (
        "compare",
        compare.SmallerOnSameSamples,
        {"target": "mean", "n": 316, "formula": "sum(x) / (n + 2)", "seed": 872},
    ),
    ("compare", compare.AllMseInfinite, GAMMA),
    ("compare", compare.OnlyFiniteMse, {"family": "cauchy", "target": "mean"}),
    ("compare", compare.EqualMse, {"target": "mean", "n": 2}),
    ("compare", compare.MseTooClose, {**LAPLACE_SCALE, "samples": 100}),
    (
        "compare",
        compare.TypedSometimesUndefined,
        {"family": "bernoulli", "target": "parameter", "formula": "mean(x) sd(x) / sd(x)"},
    ),
    (
        "compare",
        compare.TypedMseIsSimulated,
        {"family": "exponential", "target": "parameter", "n": 3, "formula": "1 / mean(x)"},
    ),
    (
        "shrink",
        shrink.MseMayBeInfinite,
        {"family": "cauchy", "target": "parameter", "estimator": "custom", "formula": "mean(x)"},
    ),
    ("shrink", shrink.MseUnchanged, {"shrink": 0}),
    ("shrink", shrink.MseIsSimulated, {**GAMMA, "n": 20}),
    ("growth", growth.SimulatedRmseRatio, GAMMA),
    ("growth", growth.RmseBecomesFinite, {**GAMMA, "n": 3}),
]:
    example("estimators", view, kind, **settings)

CAUCHY_MEAN = {"family": "cauchy", "target": "mean", "formula": "mean(x)"}
example(
    "estimators",
    "sampling",
    sampling.OneEstimateDominates,
    estimator="custom",
    samples=400,
    **CAUCHY_MEAN,
)
example("estimators", "compare", compare.SmallestMse, never=compare.MseTooClose, **CAUCHY_MEAN)
