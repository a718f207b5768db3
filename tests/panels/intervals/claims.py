import math
from itertools import combinations

import numpy as np
from pytest import approx
from scipy import stats
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint

from estimgui.panels.intervals.clt import findings as clt
from estimgui.panels.intervals.coverage import findings as coverage
from estimgui.panels.intervals.formula import findings as formula
from estimgui.panels.intervals.shuffle import findings as shuffle
from estimgui.panels.intervals.tests import findings as tests
from estimgui.panels.intervals.transform import findings as transform
from tests.panels.claims import CEILINGS, claim, example

CEILINGS["intervals"] = {"samples": 400, "shuffles": 400}


def simulated_distance(shown):
    return stats.kstest(shown.result.ordered, "norm", method="asymp").statistic


def has_variance(settings):
    return settings.source != "simulated" or settings.model.variance(settings.truth) is not None


@claim(clt.ExactlyNormal)
def population_is_normal(finding, shown):
    s = shown.settings
    return (s.source, s.family, s.statistic) == ("simulated", "normal", "mean")


@claim(clt.CloseToNormal, clt.NotCloseToNormal)
def exact_distance_agrees_with_the_samples(finding, shown):
    is_close = type(finding) is clt.CloseToNormal
    noise = 2.4 / math.sqrt(shown.settings.samples)  # Dvoretzky–Kiefer–Wolfowitz
    agrees = finding.distance == approx(simulated_distance(shown), abs=noise)
    return agrees and is_close == (finding.distance <= 0.02)


@claim(clt.SimulatedDistance)
def distance_is_kolmogorovs(finding, shown):
    return finding.distance == approx(simulated_distance(shown))


@claim(clt.TendsToNormal, clt.NeedsVariance, clt.NoVarianceFound)
def the_theorem_needs_a_variance(finding, shown):
    applies = isinstance(finding, clt.TendsToNormal)
    if isinstance(finding, clt.NeedsVariance) and shown.settings.family != "cauchy":
        return False
    return shown.settings.statistic == "mean" and has_variance(shown.settings) == applies


@claim(clt.OnlyForMeans)
def statistic_is_the_maximum(finding, shown):
    return shown.settings.statistic == "maximum"


example("intervals", "clt", clt.ExactlyNormal, family="normal")
example("intervals", "clt", clt.SimulatedDistance, data={"x": [0, math.pi, 1, 9.1]})


def two_groups(shown):
    s, labels = shown.settings, shown.sample.labels("group")
    return [shown.sample["x"][labels == name] for name in (s.first, s.second)]


def summaries(shown):
    s = shown.settings
    if s.source != "totals":
        groups = two_groups(shown) if "difference" in s.target else [shown.sample["x"]]
        return [(len(x), x.mean(), x.std(ddof=len(x) > 1)) for x in groups]
    if "proportion" in s.target:
        return [(s.n, s.successes / s.n, 0), (s.second_n, s.second_successes / s.second_n, 0)]
    return [(s.n, s.mean, s.sd), (s.second_n, s.second_mean, s.second_sd)]


def textbook_interval(shown, size=None):
    level, groups = shown.settings.level, [(size or n, *rest) for n, *rest in summaries(shown)]
    (n, mean, sd), (n2, mean2, sd2) = groups[0], groups[-1]
    match shown.settings.target:
        case "mean":
            return stats.t.interval(level, n - 1, mean, sd / math.sqrt(n))
        case "variance":
            return (n - 1) * sd**2 / np.array(stats.chi2.interval(level, n - 1))[::-1]
        case "proportion":
            return proportion_confint(mean * n, n, 1 - level, "wilson")
        case "proportion_difference":
            return confint_proportions_2indep(
                mean * n, n, mean2 * n2, n2, "newcomb", alpha=1 - level
            )
    a, b = sd**2 / n, sd2**2 / n2
    freedom = (a + b) ** 2 / (a**2 / (n - 1) + b**2 / (n2 - 1))
    return stats.t.interval(level, freedom, mean - mean2, math.sqrt(a + b))


@claim(formula.IntervalIs)
def interval_is_the_textbooks(finding, shown):
    return [finding.low, finding.high] == approx(list(textbook_interval(shown)), abs=1e-9, rel=1e-6)


@claim(formula.ContainsZero, formula.ExcludesZero)
def zero_is_on_that_side(finding, shown):
    low, high = textbook_interval(shown)
    return (low <= 0 <= high) == isinstance(finding, formula.ContainsZero)


@claim(formula.AssumesNormal)
def target_is_the_variance(finding, shown):
    return shown.settings.target == "variance"


@claim(formula.WaldHasNoWidth)
def every_proportion_is_at_an_end(finding, shown):
    used = summaries(shown)[: 1 + ("difference" in shown.settings.target)]
    return all(share in (0, 1) for _, share, _ in used)


@claim(formula.SizeNeeded, formula.SizeNeededInEachGroup)
def size_is_the_smallest_that_suffices(finding, shown):
    def margin(n):
        return np.ptp(textbook_interval(shown, n)) / 2 if n > 1 else math.inf

    return margin(finding.n) * (1 - 1e-6) <= finding.margin < margin(finding.n - 1) * (1 + 1e-6)


example("intervals", "formula", formula.ExcludesZero, source="totals", target="mean_difference")


def sides(shown, key):
    """The shares of intervals that lie below the truth, and above it."""
    low, high = shown.result.rivals[key].tally.ends.T
    truth = shown.quantities["true_value"]
    slack = 1e-12 * (high - low) + 1e-15 * abs(truth)
    return np.mean(high < truth - slack), np.mean(low > truth + slack)


@claim(coverage.ExactCoverages, coverage.SimulatedCoverages)
def shares_are_those_of_the_intervals(finding, shown):
    s = shown.settings
    for key, share in (s.method, finding.first_share), (s.rival, finding.second_share):
        hits = round((1 - sum(sides(shown, key))) * s.samples)
        if type(finding) is coverage.SimulatedCoverages:
            if hits != round(share * s.samples):
                return False
        elif stats.binomtest(hits, s.samples, min(share, 1)).pvalue < 1e-6:
            return False
    return finding.percent == approx(100 * s.level)


@claim(coverage.MostlyTooLow, coverage.MostlyTooHigh)
def most_misses_are_on_that_side(finding, shown):
    low, high = sides(shown, shown.settings.method)
    return (low if type(finding) is coverage.MostlyTooLow else high) > 0.66 * (low + high)


example("intervals", "coverage", coverage.MostlyTooHigh, family="bernoulli", truth=[0.9], n=20)


def difference(shown, first, second):
    centre = getattr(np, shown.settings.statistic)
    return centre(first, axis=-1) - centre(second, axis=-1)


@claim(shuffle.ExtremeShuffles)
def that_many_shuffles_are_extreme(finding, shown):
    groups = two_groups(shown)
    observed, slack = difference(shown, *groups), 1e-9 * np.ptp(np.concatenate(groups))
    extreme = (np.abs(shown.result.differences) >= abs(observed) - slack).sum()
    counts_agree = (finding.extreme, finding.shuffles) == (extreme, shown.settings.shuffles)
    return counts_agree and finding.observed == approx(observed, abs=slack)


@claim(shuffle.TooFewSplits)
def no_split_is_more_extreme(finding, shown):
    first, second = two_groups(shown)
    pooled = np.concatenate([first, second])
    sizes = np.abs(
        [
            difference(shown, pooled[list(picks)], np.delete(pooled, picks))
            for picks in combinations(range(len(pooled)), len(first))
        ]
    )
    return 0.05 < finding.p == approx(np.mean(sizes >= sizes.max() - 1e-9 * np.ptp(pooled)))


@claim(shuffle.ChanceCanExplain, shuffle.ChanceRarelyGives)
def every_p_value_is_on_that_side(finding, shown):
    shares = [
        shown.quantities[key] for key in ("p_value", "exact_p_value") if key in shown.quantities
    ]
    test = stats.binomtest(shown.quantities["extreme"], shown.settings.shuffles, 0.05)
    is_above = isinstance(finding, shuffle.ChanceCanExplain)
    is_sure = "exact_p_value" in shown.quantities or test.pvalue < 0.01
    return is_sure and all((share > 0.05) == is_above for share in shares)


@claim(shuffle.ShuffleMore)
def the_shuffles_leave_it_open(finding, shown):
    test = stats.binomtest(shown.quantities["extreme"], shown.settings.shuffles, 0.05)
    return "exact_p_value" not in shown.quantities and test.pvalue > 1e-7


example("intervals", "shuffle", shuffle.ShuffleMore, example="penguins", group="sex", shuffles=9)
SHIFTED = {"x": [*range(30), *np.arange(30) + 5.1], "g": ["a"] * 30 + ["b"] * 30}  # p is 0.03.
example("intervals", "shuffle", shuffle.ShuffleMore, data=SHIFTED, shuffles=2, seed=6)


def rejecting(shown):
    names = {"wald": "Wald", "score": "score", "likelihood_ratio": "likelihood ratio"}
    alpha = 1 - shown.settings.level
    return {name: stats.chi2.sf(shown.quantities[key], 1) < alpha for key, name in names.items()}


@claim(tests.AllReject, tests.NoneRejects)
def the_tests_agree(finding, shown):
    return set(rejecting(shown).values()) == {type(finding) is tests.AllReject}


@claim(tests.OnlyOneRejects, tests.OnlyOneDoesNotReject)
def only_that_test_differs(finding, shown):
    rejects = type(finding) is tests.OnlyOneRejects
    return [name for name, does in rejecting(shown).items() if does == rejects] == [finding.test]


@claim(tests.NotRejected)
def the_profile_falls_to_the_cutoff_at_each_end(finding, shown):
    fit, index = shown.result.fit, shown.settings.index
    cutoff = stats.chi2.ppf(shown.settings.level, 1)
    inner = np.linspace(finding.low, finding.high, 9)
    drops = 2 * (fit.top - fit.profile(index, inner))
    limits = fit.family.parameters[index].limits
    return (drops[1:-1] <= cutoff).all() and all(
        drops[end] == approx(cutoff, rel=0.01) or inner[end] == approx(limits[end], abs=1e-9)
        for end in (0, -1)
    )


@claim(tests.ErrorRates)
def rates_are_the_shares_of_small_p_values(finding, shown):
    rates = (stats.chi2.sf(shown.result.simulated, 1) < finding.percent / 100).mean(axis=1)
    error = np.sqrt(rates * (1 - rates) / shown.settings.samples).max()
    is_honest = finding.error == approx(error, abs=2 / shown.settings.samples)
    return is_honest and [finding.wald, finding.score, finding.likelihood_ratio] == approx(rates)


@claim(tests.RatioRejects)
def the_ratio_test_rejects(finding, shown):
    return rejecting(shown)["likelihood ratio"]


example("intervals", "tests", tests.AllReject, null=1)
example(
    "intervals", "tests", tests.OnlyOneDoesNotReject, data={"x": [3]}, family="poisson", null=0.4
)


@claim(transform.CarriesOver)
def estimate_is_the_function_of_the_mle(finding, shown):
    family = shown.settings.model
    mle = family.mle(shown.sample["x"][None])[0]
    values = {each.key: value for each, value in zip(family.parameters, mle, strict=True)}
    return finding.estimate == approx(float(shown.result.function(values)), abs=1e-9)


def steepest_chord(shown, step):
    function, mle = shown.result.function, np.array(shown.quantities["mle"])
    places = mle + step * np.vstack([0 * mle, np.eye(len(mle)), -np.eye(len(mle))])
    heights = function(dict(zip(function.vocabulary.numbers, places.T, strict=True)))
    return np.abs(heights - heights[0]).max() / step


@claim(transform.ZeroSlope)
def only_the_bootstrap_varies(finding, shown):
    is_flat = steepest_chord(shown, 1e-6) <= 0.1 * steepest_chord(shown, 1e-3)
    return is_flat and shown.quantities["delta_se"] == 0 < np.ptp(shown.result.replicates)


@claim(transform.NoTangent)
def only_the_bootstrap_has_an_interval(finding, shown):
    is_flat = steepest_chord(shown, 1e-6) <= 0.1 * steepest_chord(shown, 1e-3)
    found = shown.quantities
    return not is_flat and found["delta_interval"] is None and found["bootstrap_interval"]


for corner in "abs(p - 0.5)", "max(p, 1 - p)", "if(p < 0.5, 0, 1)", "floor(10 p)":
    coin = {"data": {"x": [0, 1] * 15}, "family": "bernoulli"}
    example("intervals", "transform", transform.NoTangent, formula=corner, **coin)
TINY = {"data": {"x": [1e-9, 4e-9, 6e-9]}, "family": "normal"}
example("intervals", "transform", never=transform.NoTangent, formula="1 - exp(-sigma)", **TINY)
CENTRED = {"data": {"x": [0.1, 0.2, -0.3]}, "family": "normal"}
example("intervals", "transform", transform.ZeroSlope, formula="mu^2", **CENTRED)


@claim(transform.IntervalsAgree, transform.IntervalsDiffer)
def ends_are_that_far_apart(finding, shown):
    level, found = shown.settings.level, shown.quantities
    delta = found["estimate"] + found["delta_se"] * np.array(stats.norm.interval(level))
    ends = np.quantile(shown.result.replicates, [(1 - level) / 2, (1 + level) / 2])
    gap = np.abs(ends - delta).max()
    if isinstance(finding, transform.IntervalsAgree):
        return gap <= 0.1001 * np.ptp(delta)
    return finding.gap == approx(gap) and gap > 0.0999 * np.ptp(delta)


_PARETO = {
    "family": "custom",
    "density": "a / x^(a + 1)",
    "parameters": "a > 0",
    "support": "x > 1",
}
example("intervals", "clt", clt.NoVarianceFound, truth=[2], **_PARETO)
example("intervals", "clt", never=clt.NoVarianceFound, truth=[2.01], **_PARETO)
example("intervals", "clt", clt.SimulatedDistance, truth=[2.1], statistic="maximum", **_PARETO)
