import math

import numpy as np
from pytest import approx
from scipy import optimize, stats

from estimgui.panels.likelihood.common.findings import NoMaximum, NotIdentifiable
from estimgui.panels.likelihood.contours import findings as contours
from estimgui.panels.likelihood.curvature import findings as curvature
from estimgui.panels.likelihood.curve import findings as curve
from estimgui.panels.likelihood.derivation import findings as derivation
from estimgui.panels.likelihood.logs import findings as logs
from estimgui.panels.likelihood.slices.findings import AreaIsNotOne
from estimgui.panels.likelihood.spread import findings as spread
from estimgui.stats.inference.likelihood import fit_family
from tests.panels.claims import as_written, claim, example
from tests.panels.family_oracles import log_density, name_of, random_samples
from tests.panels.likelihood import check_claims  # noqa: F401


def loglik(shown, theta):
    fit = shown.result.fit
    if fit.family.key == "poisson":  # Totals give values that are not whole.
        return fit.copies * stats.poisson.logpmf(round(fit.x.sum()), len(fit.x) * theta[0])
    return fit.copies * log_density(fit.family, fit.x, theta).sum()


def drop(shown):
    return loglik(shown, shown.quantities["mle"]) - loglik(shown, shown.quantities["guess"])


@claim(NoMaximum)
def _(finding, shown):
    if not len(shown.sample):
        return shown.quantities["n"] <= 1
    x = shown.sample["x"]
    ties = np.unique(x, return_counts=True)[1].max()
    return 2 * ties >= len(x) or np.ptp(x) < 1e-3 * abs(x.mean())


claim(curve.ImpossibleGuess)(lambda f, s: drop(s) == math.inf)
claim(curve.AtMaximum)(lambda f, s: drop(s) < 1e-4)
claim(curve.NearMaximum)(lambda f, s: 0.9899 < math.exp(-drop(s)) < 1.0001)
claim(curve.ShareOfMaximum)(lambda f, s: abs(math.exp(-drop(s)) - f.share) < 1e-3)
claim(curve.FarBelowMaximum)(lambda f, s: drop(s) > 4.6)


@claim(curve.MaximumIsLeft, curve.MaximumIsRight)
def _(finding, shown):
    highest = shown.result.grid[shown.result.heights.argmax()]
    is_left = highest < shown.quantities["guess"][shown.settings.index]
    guess = shown.output.scene.findings[0]
    written = as_written(guess.guess, guess.digits)
    is_written_left = shown.quantities["mle"][shown.settings.index] < written
    return is_left == is_written_left == isinstance(finding, curve.MaximumIsLeft)


def overlap(shown):
    ends = np.array([shown.quantities[f"{name}_interval"] for name in ("wald", "likelihood")])
    return (ends[:, 1].min() - ends[:, 0].max()) / np.ptp(ends)


claim(curvature.IntervalsAgree)(lambda f, s: overlap(s) > 0.93)
claim(curvature.IntervalsDiffer)(lambda f, s: overlap(s) < 0.975)
claim(curvature.ApproximateLevel)(lambda f, s: s.settings.family != "uniform")


@claim(curvature.NoWaldInterval)
def _(finding, shown):
    is_corner = (shown.settings.family, shown.settings.parameter) == ("laplace", "location")
    has_cliff = name_of(shown.settings.model) in ("uniform", "shifted_exponential")
    return is_corner or has_cliff or np.ptp(shown.result.fit.x) == 0


claim(curvature.OtherPeakNotSmooth)(
    lambda f, s: (s.settings.family, s.settings.parameter) == ("laplace", "scale")
)


@claim(curvature.WaldIncludesImpossible)
def _(finding, shown):
    def is_possible(value):
        theta = list(shown.quantities["mle"])
        theta[shown.result.index] = value
        return not np.isnan(log_density(shown.settings.model, 1.0, theta))

    wald, likelihood = (shown.quantities[f"{name}_interval"] for name in ("wald", "likelihood"))
    return not all(map(is_possible, wald)) and all(map(is_possible, likelihood))


@claim(curvature.InformationsDiffer)
def _(finding, shown):
    fit, index = shown.result.fit, shown.result.index
    step = 1e-2 * min(fit.standard_error(index), fit.mle[1])
    heights = fit.profile(index, fit.mle[index] + step * np.array([-1, 0, 1]))
    observed = -np.diff(heights, 2)[0] / step**2
    return math.isclose(observed * 2 * fit.mle[1] ** 2 / fit.n, finding.ratio, rel_tol=0.1)


@claim(curvature.CoverageAtN, curvature.ExactLevel)
def _(finding, shown):
    settings, fit, index = shown.settings, shown.result.fit, shown.result.index
    theta = settings.truth if settings.source == "simulated" else fit.mle
    claimed, samples = getattr(finding, "coverage", settings.level), 60
    hits = 0
    for x in random_samples(fit.family, theta, samples, fit.n):
        if other := fit_family(fit.family, x):
            hits += other.top - other.profile(index, theta[index])[0] <= fit.cutoff(settings.level)
    return stats.binomtest(int(hits), samples, min(max(claimed, 0.02), 0.98)).pvalue > 1e-5


@np.errstate(all="ignore")
def best_second(shown, shift):
    first, second = shown.quantities["mle"]
    error = shown.quantities["standard_errors"][0]
    return optimize.minimize_scalar(
        lambda log: -loglik(shown, (first + shift * error, second * math.exp(log))),
        np.array([-0.1, 0.1]) * min(0.1, shown.quantities["standard_errors"][1] / second),
    ).x


claim(contours.ContoursRise)(lambda f, s: best_second(s, 0.02) > best_second(s, -0.02))
claim(contours.ContoursFall)(lambda f, s: best_second(s, 0.02) < best_second(s, -0.02))
claim(contours.NearlyUncorrelated)(lambda f, s: abs(np.corrcoef(s.result.ellipse)[0, 1]) < 0.2)
claim(contours.GuessInside)(lambda f, s: stats.chi2.cdf(2 * drop(s), 2) <= f.level / 100)
claim(contours.GuessOutside)(lambda f, s: stats.chi2.cdf(2 * drop(s), 2) > f.level / 100)


def multiplied(shown):
    """The running product from a plain loop, and the true log of the last."""
    terms = log_density(shown.settings.model, shown.sample["x"], shown.quantities["guess"])
    products = [1.0]
    for factor in np.exp(terms).tolist() * shown.settings.repeats:
        products.append(products[-1] * factor)
    return products, terms.sum() * shown.settings.repeats


@claim(logs.ProductOverflows, logs.ProductUnderflows)
def _(finding, shown):
    products, log = multiplied(shown)
    lost = math.inf if isinstance(finding, logs.ProductOverflows) else 0
    return math.isfinite(log) and abs(products.index(lost) - finding.observation) <= 1


@claim(logs.ProductIsWrong, logs.ProductLosesDigits, logs.ProductIsCorrect)
def _(finding, shown):
    products, log = multiplied(shown)
    error = abs(math.log(products[-1]) - log)
    if isinstance(finding, logs.ProductIsCorrect):
        return error < 1e-5
    return min(products) < 1e-300 and (error > 0.4) == isinstance(finding, logs.ProductIsWrong)


claim(logs.ProductIsZero)(
    lambda f, s: s.settings.family != "custom" and multiplied(s)[1] == -math.inf
)
claim(logs.ComputedLogIsInfinite)(lambda f, s: s.result.logs.min() == -math.inf)


@claim(AreaIsNotOne)
def _(finding, shown):
    heights = stats.binom.pmf(shown.settings.k, shown.settings.n, np.linspace(0, 1, 4001))
    return math.isclose(np.trapezoid(heights, dx=1 / 4000) * finding.denominator, 1, rel_tol=1e-3)


claim(spread.NoBound)(lambda f, s: name_of(s.settings.model) in ("uniform", "shifted_exponential"))
claim(spread.AllBelowTruth)(lambda f, s: all(s.result.peaks < s.settings.truth[0]))


@claim(spread.InfiniteMleVariance)
def _(finding, shown):
    settings = shown.settings
    is_rate = settings.parameter == "rate" and settings.n * settings.truth[0] <= 2
    return settings.family == "gamma" and (settings.n <= 5 or is_rate)


@claim(spread.MleReachesBound)
def _(finding, shown):
    return (shown.settings.family, shown.settings.parameter) in [
        ("bernoulli", "p"),
        ("poisson", "rate"),
        ("normal", "mu"),
    ]


@claim(spread.MleAboveBound)
def _(finding, shown):
    n = shown.settings.n
    if shown.settings.family == "exponential":
        ratio = stats.invgamma(n, scale=n).std() * n**0.5
    else:
        ratio = np.median(random_samples("laplace", (0, 1), 3000, n), axis=1).std() * n**0.5
    return math.isclose(ratio, 1 + finding.excess / 100, rel_tol=0.06)


@claim(spread.BiasedMleBelowBound)
def _(finding, shown):
    ratio = stats.chi(shown.settings.n - 1).std() * 2**0.5
    is_normal_sd = shown.settings.parameter == "sigma"
    return is_normal_sd and math.isclose(100 * (1 - ratio), finding.shortfall, rel_tol=0.02)


@claim(spread.SimulatedSdRatio)
def _(finding, shown):
    sd = finding.ratio * shown.quantities["cramer_rao"] ** 0.5
    return math.isclose(shown.result.peaks.std(), sd, rel_tol=1e-6)


@claim(curve.OnlyLocalMaximum)
def _(finding, shown):
    x, (k, s, a) = shown.sample["x"], shown.quantities["mle"]
    spike = stats.weibull_min.logpdf(x - x.min() + 1e-200, 0.5, 0, s).sum()
    return spike > stats.weibull_min.logpdf(x, k, a, s).sum()


def slice_at(shown, value):
    """The score and the information from pytest import approx
    from scipy's log-likelihood, by differences."""
    theta, index = list(shown.quantities["mle"]), shown.settings.index
    step = 1e-4 * np.ptp(shown.result.fit.reach(index, 0.5))
    low, middle, high = (
        loglik(shown, [*theta[:index], value + side * step, *theta[index + 1 :]])
        for side in (-1, 0, 1)
    )
    return (high - low) / (2 * step), (2 * middle - low - high) / step**2


@claim(derivation.ScoreIsZero)
def _(finding, shown):
    score, information = slice_at(shown, finding.mle)
    return (
        abs(score) < 0.01 * information**0.5 and not 0 < abs(finding.mle) * information**0.5 < 1e-13
    )


@claim(derivation.NoSmoothPeak)
def _(finding, shown):
    name, x = name_of(shown.result.fit.family), shown.result.fit.x
    is_flat = name.startswith("cauchy") and len(x) == 2
    return name in ("uniform", "laplace", "shifted_exponential") or np.ptp(x) == 0 or is_flat


@claim(derivation.NewtonHasArrived, derivation.NewtonIsAway)
def _(finding, shown):
    path, mle = shown.quantities["newton_path"], shown.quantities["mle"][shown.settings.index]
    slack = 1e-3 * slice_at(shown, mle)[1] ** -0.5
    return abs(abs(path[finding.step] - mle) - getattr(finding, "distance", 0)) < slack


@claim(derivation.NewtonFoundAnotherZero)
def _(finding, shown):
    at = shown.quantities["newton"]
    score, information = slice_at(shown, at)
    is_elsewhere = at != approx(shown.quantities["mle"][shown.settings.index])
    return is_elsewhere and abs(score) < 0.01 * abs(information) ** 0.5


@claim(derivation.NewtonHasFailed)
def _(finding, shown):
    with np.errstate(all="ignore"):
        score, information = slice_at(shown, shown.quantities["newton"])
        return not abs(score / information) < 1e3 * np.ptp(shown.result.span)


@claim(NotIdentifiable)
def _(finding, shown):
    x = np.array([0.5, 2.0])
    return shown.settings.model.log_density(x, (1, 6)) == approx(
        shown.settings.model.log_density(x, (2, 3))
    )


PRODUCT = {"family": "custom", "density": "a b exp(-a b x)", "parameters": "a > 0, b > 0"}
SHIFTED_WEIBULL = {
    "family": "custom",
    "density": "k/s * ((x-a)/s)^(k-1) * exp(-((x-a)/s)^k)",
    "parameters": "k > 0, s > 0, a",
    "support": "x > a",
}
ONES = {"x": [1] * 10}
SKEWED = {"x": [-9, -8, 1, 2, 3]}
for view, kind, settings in [
    ("logs", logs.ProductIsWrong, {"typed": ONES, "guess": 0.7, "copies": 300}),
    ("logs", logs.ProductLosesDigits, {"typed": ONES, "guess": 0.7, "copies": 203}),
    ("logs", logs.ProductIsZero, {"guess": 1}),
    ("contours", contours.ContoursFall, {"family": "cauchy", "typed": SKEWED}),
    ("contours", contours.GuessOutside, {"guess": [1, 5]}),
    ("curve", NoMaximum, {"family": "normal", "typed": {"x": [4, 4]}}),
    ("curve", curve.ImpossibleGuess, {"guess": 1}),
    (
        "curve",
        curve.OnlyLocalMaximum,
        SHIFTED_WEIBULL | {"typed": {"x": [2.1, 3.4, 4.0, 4.6, 5.0, 5.3, 6.1, 6.6, 8.9]}},
    ),
    ("derivation", derivation.NewtonHasArrived, {"steps": 9}),
    ("curve", NotIdentifiable, PRODUCT),
    ("curve", curve.AtMaximum, {"guess": 0.7}),
    ("curve", curve.NearMaximum, {"guess": 0.71}),
    ("curve", curve.MaximumIsRight, {"guess": 0.99999, "typed": ONES}),
    ("curve", curve.MaximumIsLeft, {"guess": 0.7004}),
    ("curvature", curvature.OtherPeakNotSmooth, {"family": "laplace", "parameter": "scale"}),
    ("curvature", curvature.ExactLevel, {"family": "uniform"}),
    ("curvature", curvature.IntervalsAgree, {"copies": 50}),
    ("spread", spread.InfiniteMleVariance, {"family": "gamma", "n": 4}),
    ("spread", spread.BiasedMleBelowBound, {"family": "normal", "parameter": "sigma"}),
    ("spread", spread.SimulatedSdRatio, {"family": "gamma"}),
]:
    example("likelihood", view, kind, **settings)
example(
    "likelihood",
    "curve",
    never=curve.MaximumIsLeft,
    data={"x": [-3, 3]},
    family="custom",
    density="1 / (pi (1 + (x - m)^2))",
    parameters="m",
    support="",
    guess=2.5,
)
example(
    "likelihood",
    "derivation",
    derivation.ScoreIsZero,
    data={"x": [-0.1, -0.2, 0.3]},
    family="normal",
)


@claim(spread.NotSmooth)
def _(finding, shown):
    truth = shown.settings.truth
    logs = shown.settings.model.log_density(truth[0] + np.array([-1e-12, 0, 1e-12]), truth)
    return np.ptp(logs) > 1e-7


LOCATION = {"family": "custom", "parameters": "mu", "support": ""}
for rough in "exp(-sqrt(abs(x - mu)))", "if(x < mu, 1, 2) * exp(-abs(x - mu))":
    example("likelihood", "spread", spread.NotSmooth, **LOCATION, density=rough, samples=50)
GUMBEL = {**LOCATION, "density": "exp(mu - x - exp(mu - x))", "guess": 800}
example("likelihood", "curve", never=curve.ImpossibleGuess, data={"x": [1, 2, 4]}, **GUMBEL)
_GUMBEL = {"density": "exp(-(x-m) - exp(-(x-m)))", "parameters": "m", "support": ""}
example(
    "likelihood",
    "logs",
    logs.ComputedLogIsInfinite,
    source="simulated",
    family="custom",
    guess=800,
    **_GUMBEL,
)
