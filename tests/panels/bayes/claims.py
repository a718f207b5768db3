"""What each Bayes sentence claims, worked out again with scipy."""

from itertools import combinations

import numpy as np
from pytest import approx
from scipy import stats

from estimgui.panels.bayes.common import findings as common
from estimgui.panels.bayes.coverage import findings as coverage
from estimgui.panels.bayes.exact import findings as exact
from estimgui.panels.bayes.freehand import findings as freehand
from estimgui.panels.bayes.intervals import findings as intervals
from estimgui.panels.bayes.posterior import findings as posterior
from estimgui.panels.bayes.predict import findings as predict
from estimgui.panels.bayes.rivals import findings as rivals
from estimgui.panels.bayes.sequence import findings as sequence
from estimgui.panels.bayes.typed import findings as typed
from tests.panels.claims import as_written, claim, example

UNKNOWN = "normal_unknown_sigma"


def data(shown, first=None):
    """n, the total, and the SD that a normal model uses."""
    s = shown.settings
    if s.source == "simulated" and "trials" in s.declared:
        totals = {"beta_binomial": s.successes, "gamma_poisson": s.events}
        return s.trials, totals.get(s.model, s.trials * s.sample_mean), s.sigma
    column = shown.sample["x"]
    x = column[: shown.quantities.get("n") if first is None else first]
    if s.model == UNKNOWN:
        return len(x), x.sum(), x.std(ddof=1)
    return len(x), x.sum(), s.sigma or (column.std(ddof=1) if np.ptp(column) else 1)


def prior_of(shown):
    """The parameters that are drawn."""
    prior = shown.result.update.prior
    return prior.a, prior.b


def updated(model, prior, n, total, sd):
    a, b = prior
    if model == "beta_binomial":
        return stats.beta(a + total, b + (n - total))
    if model == "gamma_poisson":
        return stats.gamma(a + total, scale=1 / (b + n))
    if model == UNKNOWN:
        return stats.t(n - 1, total / n, sd / n**0.5)
    precision = 1 / b**2 + n / sd**2
    return stats.norm((a / b**2 + total / sd**2) / precision, precision**-0.5)


def posterior_of(shown, first=None):
    return updated(shown.settings.model, prior_of(shown), *data(shown, first))


def mle(shown):
    n, total, _ = data(shown)
    return total / n


@claim(common.PosteriorIsPrior, rivals.EachPosteriorIsItsPrior)
def _(found, shown):
    return data(shown)[0] == 0


@claim(common.PriorDataConflict)
def _(found, shown):
    (a, b), (n, total, sd), model = prior_of(shown), data(shown), shown.settings.model
    if model == "normal_normal":
        p = tail = 2 * stats.norm.sf(abs(total / n - a) / np.hypot(b, sd / n**0.5))
    else:
        law = stats.betabinom(n, a, b) if model == "beta_binomial" else stats.nbinom(a, b / (b + n))
        k = np.arange(n + 1 if model == "beta_binomial" else max(total, law.isf(1e-9)) + 1)
        chances, seen = law.pmf(k), int(total)
        p = chances[chances <= chances[seen] * (1 + 1e-9)].sum()
        tail = min(chances[: seen + 1].sum(), chances[seen:].sum())
    return p < found.bound <= 0.01 and tail < 0.05


@claim(posterior.WeightedAverage)
def _(found, shown):
    before = updated(shown.settings.model, prior_of(shown), 0, 0, 1).mean()
    average = found.prior_weight * before + (1 - found.prior_weight) * mle(shown)
    stated = [found.mean, average, found.prior_mean, found.mle, found.data_weight]
    mean = posterior_of(shown).mean()
    return stated == approx([mean, mean, before, mle(shown), 1 - found.prior_weight], abs=1e-9)


@claim(posterior.MapIsMle)
def _(found, shown):
    grid = np.linspace(0, 1, 2001)
    peak = grid[posterior_of(shown).logpdf(grid).argmax()]
    return prior_of(shown) == (1, 1) and peak == approx(mle(shown), abs=1e-3)


@claim(posterior.CentredOnSampleMean)
def _(found, shown):
    return [found.mean, posterior_of(shown).median()] == approx([mle(shown)] * 2, abs=1e-9)


@claim(posterior.StudentPosterior)
def _(found, shown):
    n, total, sd = data(shown)
    ends = stats.t(found.df, total / n, sd / n**0.5).interval(shown.settings.level)
    return found.df == n - 1 and shown.quantities["credible_interval"] == approx(ends)


@claim(sequence.LatestUpdate)
def _(found, shown):
    n = data(shown)[0]
    means = [posterior_of(shown, first).mean() for first in (n - 1, n)]
    return [found.latest, found.before, found.after] == approx([shown.sample["x"][n - 1], *means])


@claim(sequence.PosteriorSoFar)
def _(found, shown):
    return found.n == data(shown)[0] and found.median == approx(posterior_of(shown).median())


def rival_posteriors(shown, observed):
    priors = [(each.prior.a, each.prior.b) for each in shown.result.updates]
    return [updated(shown.settings.model, prior, *observed) for prior in priors]


@claim(rivals.GapBetweenMeans)
def _(found, shown):
    gaps = [
        np.ptp([each.mean() for each in rival_posteriors(shown, observed)])
        for observed in ((0, 0, 1), data(shown))
    ]
    return [found.before, found.after] == approx(gaps, abs=1e-9)


@claim(rivals.PosteriorsSimilar, rivals.PosteriorsDiffer)
def _(found, shown):
    ends = [each.interval(0.95) for each in rival_posteriors(shown, data(shown))]
    shared = min(
        (min(b, d) - max(a, c)) / (max(b, d) - min(a, c))
        for (a, b), (c, d) in combinations(ends, 2)
    )
    return shared >= 0.6 if isinstance(found, rivals.PosteriorsSimilar) else shared < 0.7


@claim(freehand.EmptyPrior)
def _(found, shown):
    return max(shown.settings.heights) == 0


@claim(freehand.MleRuledOut)
def _(found, shown):
    knots, at = shown.result.knots, mle(shown)
    near = at + np.ptp(knots) * np.linspace(-1e-6, 1e-6, 9)
    return (
        found.mle == approx(at) and not np.interp(near, knots, shown.settings.heights, 0, 0).any()
    )


@claim(freehand.FlatDrawing, freehand.PriorTimesLikelihood)
def _(found, shown):
    drawn, (n, total, sd), model = shown.result.posterior, data(shown), shown.settings.model
    flat = {"beta_binomial": (1, 1), "gamma_poisson": (1, 0)}.get(model, (0, np.inf))
    matters = drawn.density > drawn.density.max() / 1000
    theta = drawn.theta[matters]
    logs = updated(model, flat, n, total, sd).logpdf(theta)
    if isinstance(found, freehand.PriorTimesLikelihood):
        logs += np.log(np.interp(theta, shown.result.knots, shown.settings.heights))
    is_proportional = np.ptp(logs - np.log(drawn.density[matters])) < 1e-3 + 1e-12 * -logs.min()
    return is_proportional and np.trapezoid(drawn.density, drawn.theta) == approx(1)


@claim(freehand.SeveralPeaks)
def _(found, shown):
    y = shown.result.posterior.density
    return (y < np.minimum(np.maximum.accumulate(y), np.maximum.accumulate(y[::-1])[::-1])).any()


@claim(intervals.RangeProbability, intervals.RangeAlmostCertain, intervals.RangeAlmostImpossible)
def _(found, shown):
    p = np.diff(posterior_of(shown).cdf([found.low, found.high]))[0]
    low, high = (as_written(end, found.digits) for end in (found.low, found.high))
    if found.low < found.high and low == high:
        return False
    if isinstance(found, intervals.RangeProbability):
        return found.probability == approx(p, abs=1e-6)
    return p > 0.999 if isinstance(found, intervals.RangeAlmostCertain) else p < 0.001


@claim(predict.NextTrial)
def _(found, shown):
    return shown.settings.future == 1 and found.probability == approx(posterior_of(shown).mean())


@claim(predict.VarianceRatio)
def _(found, shown):
    """The law of total variance."""
    (mean, variance), (n, _, sd) = posterior_of(shown).stats(), data(shown)
    model, m = shown.settings.model, shown.settings.future
    if model == "beta_binomial":
        return found.ratio == approx(1 + (m - 1) * variance / (mean * (1 - mean)))
    if model == "gamma_poisson":
        return found.ratio == approx(1 + m * variance / mean)
    within = (n - 1) / (n - 3) if model == UNKNOWN else 1
    return found.ratio == approx(within + m * variance / sd**2)


@claim(predict.NoFiniteVariance)
def _(found, shown):
    wide, narrow = (np.ptp(shown.quantities[f"{k}_interval"]) for k in ("predictive", "plug_in"))
    return (
        found.n == data(shown)[0] and not np.isfinite(posterior_of(shown).var()) and wide > narrow
    )


def coverage_of(model, method, prior, theta, n, level, sd=1):
    """Over every count, or over evenly spaced quantiles of normal samples."""
    if model == UNKNOWN:
        shares = (np.arange(300) + 0.5) / 300
        sd = np.sqrt(stats.chi2(n - 1).ppf(shares) / (n - 1))
        return np.mean(2 * stats.norm.cdf(stats.t(n - 1).ppf((1 + level) / 2) * sd) - 1)
    if model == "normal_normal":
        totals = stats.norm(n * theta, sd * n**0.5).ppf((np.arange(2000) + 0.5) / 2000)
        chances = np.full(2000, 1 / 2000)
    else:
        law = stats.binom(n, theta) if model == "beta_binomial" else stats.poisson(n * theta)
        totals = np.arange(law.ppf(1 - 1e-9) + 1)
        chances = law.pmf(totals)
    if method == "credible":
        low, high = updated(model, prior, n, totals, sd).interval(level)
        return chances @ ((low <= theta) & (theta <= high))
    at = totals / n if method == "wald" else theta
    variance = at * (1 - at) if model == "beta_binomial" else at
    return chances @ (
        abs(totals / n - theta) <= stats.norm.isf((1 - level) / 2) * np.sqrt(variance / n)
    )


def coverage_in(shown, method):
    s = shown.settings
    truth = s.truth if s.source == "simulated" else shown.sample["x"].mean()
    return coverage_of(s.model, method, prior_of(shown), truth, s.n, s.level, s.sigma)


@claim(coverage.ExactCredibleCoverage)
def _(found, shown):
    if shown.settings.model == "beta_binomial" and as_written(found.truth, found.digits) == 1:
        return found.truth == 1
    return found.coverage == approx(coverage_in(shown, "credible"), abs=2e-3)


@claim(coverage.ConfidenceFallsShort)
def _(found, shown):
    real = coverage_in(shown, shown.settings.method)
    return found.coverage == approx(real, abs=1e-6) and real < shown.settings.level


@claim(coverage.SimulatedCredibleCoverage)
def _(found, shown):
    low, high = shown.result.credible.tally.ends.T
    hits = (low <= found.truth) & (found.truth <= high)
    return (found.coverage, found.samples) == (approx(hits.mean()), len(hits))


@claim(coverage.CoverageOverPrior)
def _(found, shown):
    tally = shown.result.credible.tally
    agrees = stats.binomtest(int(tally.hits.sum()), tally.samples, found.level).pvalue > 1e-6
    return agrees and len(set(shown.result.truths)) > 1


@claim(coverage.LevelIsPriorAverage)
def _(found, shown):
    return np.isfinite(prior_of(shown)).all()


def exact_coverage(shown, method):
    s = shown.settings
    return coverage_of("beta_binomial", method, (s.alpha, s.beta), s.p, s.n, s.level)


@claim(exact.LowestCoverage)
def _(found, shown):
    real = exact_coverage(shown, found.method.lower())
    if as_written(found.p, found.digits) == 1 != found.p:
        return False
    return found.coverage == approx(real, abs=1e-6) and real < shown.settings.level


@claim(exact.CoverageNearLevel)
def _(found, shown):
    s = shown.settings
    return all(exact_coverage(shown, method) >= s.level - 0.0201 for method in s.methods)


@claim(exact.CoverageJumps)
def _(found, shown):
    return found.outcomes == shown.settings.n + 1


CONFLICT = common.PriorDataConflict
THREE = {"x": [4.1, 5.0, 6.3]}
example("bayes", "posterior", never=CONFLICT, prior_a=50, prior_b=50, trials=4, successes=4)
example("bayes", "posterior", CONFLICT, prior_a=1, prior_b=100, trials=20, successes=6)
example("bayes", "posterior", never=CONFLICT, prior_a=0.5, prior_b=0.5, trials=999, successes=500)
example(
    "bayes",
    "rivals",
    rivals.PosteriorsDiffer,
    priors=2,
    prior_a=1,
    prior_b=1,
    second_prior=[100, 100],
    trials=4,
    successes=2,
)
example("bayes", "rivals", rivals.EachPosteriorIsItsPrior, trials=0, successes=0)
example(
    "bayes",
    "freehand",
    never=freehand.MleRuledOut,
    heights=[0, 1, 1, 1, 1],
    trials=1000,
    successes=0,
)
example("bayes", "freehand", freehand.EmptyPrior, heights=[0, 0])
example("bayes", "freehand", freehand.SeveralPeaks, trials=2, successes=1)
example("bayes", "sequence", sequence.PosteriorSoFar, data=THREE, seen=0)
example("bayes", "predict", predict.NoFiniteVariance, data=THREE)
example("bayes", "coverage", coverage.SimulatedCredibleCoverage, data=THREE)
example("bayes", "intervals", intervals.RangeAlmostCertain, range_from=0, range_to=1)
example("bayes", "intervals", intervals.RangeAlmostImpossible, range_from=0, range_to=0.1)
example("bayes", "exact", exact.CoverageNearLevel, p=0.5, n=100)
example("bayes", "exact", exact.LowestCoverage, p=0.9999)
example("bayes", "intervals", range_from=0.5, range_to=0.50001)
example("bayes", "coverage", coverage.ExactCredibleCoverage, truth=0.9999)


def mass_grows_at_an_end(shown, log_density):
    """Whether each further factor of 1,000 towards an end of the range holds as much mass."""
    low, high = shown.settings.model.parameters[0].limits
    for end, sign in ((low, 1), (high, -1)):
        gaps = np.array([1e-9, 1e-12]) if np.isfinite(end) else np.array([1e20, 1e23])
        theta = end + sign * gaps if np.isfinite(end) else -sign * gaps
        with np.errstate(all="ignore"):
            inner, outer = log_density(theta) + np.log(gaps)
        if outer > inner - 1e-3:
            return True
    return False


def typed_log_product(shown, theta):
    logs = shown.settings.model.log_density(shown.sample["x"], [theta[:, None]]).sum(axis=1)
    return logs + shown.result.prior.log_density(theta)


@claim(typed.ImproperPosterior)
def _(finding, shown):
    if (pole := shown.result.prior.pole) is not None:
        gaps = np.array([1e-6, 1e-9])
        far, near = typed_log_product(shown, pole + gaps) + np.log(gaps)
        return near > far - 1e-3
    return mass_grows_at_an_end(shown, lambda theta: typed_log_product(shown, theta))


@claim(typed.PosteriorIsProduct, typed.ImproperPriorWorks)
def _(finding, shown):
    table = shown.result.posterior.table
    theta = table.quantiles(np.array([0.2, 0.4, 0.6, 0.8]))
    ratios = np.log(np.interp(theta, table.theta, table.density)) - typed_log_product(shown, theta)
    is_improper = mass_grows_at_an_end(shown, shown.result.prior.log_density)
    return np.ptp(ratios) < 1e-3 and is_improper == isinstance(finding, typed.ImproperPriorWorks)


@claim(typed.PriorExcludesMle)
def _(finding, shown):
    table = shown.result.posterior.table
    return np.interp(shown.quantities["mle"], table.theta, table.density) == 0


example("bayes", "typed", typed.PriorExcludesMle, prior="theta > 0.5", data={"x": [0, 0, 1]})
example("bayes", "typed", typed.ImproperPriorWorks, family="exponential", prior="1 / theta")
example(
    "bayes",
    "typed",
    typed.ImproperPriorWorks,
    family="poisson",
    prior="exp(theta)",
    data={"x": [1, 2, 3]},
)
example("bayes", "posterior", posterior.CentredOnSampleMean, data={"x": [-0.1, -0.2, 0.3]})
example("bayes", "sequence", sequence.LatestUpdate, data={"x": [1, 2, -0.1, -0.2, -2.7]})


for pole in "1 / abs(theta - 0.3)", "1 / (theta - 0.37)^2":
    for table in None, {"x": [1] * 200}:
        example("bayes", "typed", typed.ImproperPosterior, prior=pole, data=table)
example("bayes", "typed", never=typed.ImproperPosterior, prior="exp(-1e20 (theta - 0.3)^2)")
