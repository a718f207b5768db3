from collections import Counter

import numpy as np
from pytest import approx
from scipy import stats

from estimgui.panels.bootstrap.common import findings as common
from estimgui.panels.bootstrap.coverage import findings as coverage
from estimgui.panels.bootstrap.intervals import findings as intervals
from estimgui.panels.bootstrap.more import findings as more
from estimgui.panels.bootstrap.resample import findings as resample
from estimgui.panels.bootstrap.truth import findings as truth
from tests.panels.claims import CEILINGS, claim, example

CEILINGS["bootstrap"] = {"samples": 100, "resamples": 500, "n": 80}

ORACLES = {
    "mean": lambda s, x: x.mean(),
    "proportion": lambda s, x: x.mean(),
    "median": lambda s, x: np.median(x),
    "sd": lambda s, x: x.std(),
    "trimmed_mean": lambda s, x: stats.trim_mean(x, s.trim),
    "quantile": lambda s, x: np.quantile(x, s.quantile),
    "quantile_ratio": lambda s, x: np.divide(*np.quantile(x, [s.quantile, s.lower_quantile])),
    "correlation": lambda s, x, y: np.corrcoef(x, y)[0, 1],
    "slope": lambda s, x, y: stats.linregress(x, y).slope,
    "mean_difference": lambda s, a, b: a.mean() - b.mean(),
    "proportion_difference": lambda s, a, b: a.mean() - b.mean(),
    "median_difference": lambda s, a, b: np.median(a) - np.median(b),
}


def replicates(shown):
    values = shown.result.found.values
    return values[~np.isnan(values)]


def percentile_width(shown):
    tail = (1 - shown.settings.level) / 2
    return np.ptp(np.quantile(replicates(shown), [tail, 1 - tail]))


def rounding(shown):
    return 1e-9 * np.abs(replicates(shown)).max()


def named(shown, suffix):
    return [v for name, v in shown.quantities.items() if name.endswith(suffix) and v is not None]


@claim(common.TooFewResamples)
def _(finding, shown):
    return len(replicates(shown)) < 20


@claim(common.PairsSeparated)
def _(finding, shown):
    return shown.settings.separately and len(shown.result.found.data.names) > 1


@claim(common.ZeroWidth)
def _(finding, shown):
    return percentile_width(shown) <= rounding(shown)


@claim(common.CannotExceedEstimate)
def _(finding, shown):
    values, largest = replicates(shown), shown.result.found.data.columns[0].max()
    return values.max() <= largest and finding.share == approx(np.mean(values == largest))


@claim(common.SelectionBias)
def _(finding, shown):
    settings, population = shown.settings, shown.result.source.population
    if settings.statistic == "slope" and settings.source == "simulated":
        return False
    part, whole = (
        ORACLES[settings.statistic](
            settings, *(rows[0] for rows in population.draw(1, range(1), 10_000, missed))
        )
        for missed in (settings.missed, 0)
    )
    return abs(part - whole) > replicates(shown).std() / 10


@claim(resample.DrawInProgress)
def _(finding, shown):
    return finding.draw == shown.settings.draws < finding.total == len(shown.sample)


@claim(resample.ResampleContents)
def _(finding, shown):
    found = shown.result.found
    rows = found.run.bootstrap.resample(min(shown.settings.shown or np.inf, len(found.values)) - 1)
    rows = rows if found.data.groups else rows[:1]
    repeated = sum(times > 1 for each in rows for times in Counter(each).values())
    left_out = sum(len(each) - len(set(each)) for each in rows)
    return (finding.repeated, finding.left_out) == (repeated, left_out)


@claim(resample.EqualReplicates)
def _(finding, shown):
    return np.ptp(shown.result.found.values) <= rounding(shown)


@claim(resample.EstimatedStandardError)
def _(finding, shown):
    return finding.error == approx(replicates(shown).std(ddof=1), abs=rounding(shown))


@claim(intervals.ImpossibleValues)
def _(finding, shown):
    possible = {"sd": (0, np.inf), "proportion": (0, 1)}.get(shown.settings.statistic, (-1, 1))
    low, high = shown.quantities[f"{finding.method.lower()}_interval"]
    return low < possible[0] or high > possible[1]


@claim(intervals.UncertainEnds)
def _(finding, shown):
    errors = [error for each in named(shown, "_mc_error") if np.ndim(each) for error in each]
    return finding.error in errors and finding.error > percentile_width(shown) / 20


@claim(intervals.MethodsAgree, intervals.MethodsDiffer)
def _(finding, shown):
    ends = named(shown, "_interval")
    gap = max(abs(a[side] - b[side]) for a in ends for b in ends for side in (0, 1))
    fits = finding.share < 0.15 if type(finding) is intervals.MethodsAgree else finding.share > 0.05
    return fits and gap == approx(finding.share * percentile_width(shown), abs=rounding(shown))


@claim(truth.ContainsTruth, truth.ExcludesTruth)
def _(finding, shown):
    got = shown.quantities
    low, high = got.get(f"{shown.settings.method}_interval") or got["percentile_interval"]
    if type(finding) is truth.ExcludesTruth:
        return not low <= got["truth"] <= high
    return low - rounding(shown) <= got["truth"] <= high + rounding(shown)


@claim(truth.NoTrueValue)
def _(finding, shown):
    # A ratio may divide by 0; the others need a moment or an upper bound.
    settings = shown.settings
    return settings.family == "cauchy" or settings.statistic in {"maximum", "quantile_ratio"}


@claim(truth.InfiniteVariance)
def _(finding, shown):
    s = shown.settings
    is_continuous = s.source == "simulated" and s.family not in {"bernoulli", "poisson"}
    is_unbounded = s.statistic == "quantile_ratio" or (s.statistic == "slope" and s.n <= 3)
    return is_continuous and (is_unbounded or s.family == "cauchy")


@claim(truth.StandardErrorRatio)
def _(finding, shown):
    error = shown.quantities.get("exact_standard_error") or shown.result.sampling.ordered.std(
        ddof=1
    )
    spread = approx(replicates(shown).std(ddof=1), abs=rounding(shown))
    return shown.quantities["true_standard_error"] is not None and finding.ratio * error == spread


def outcomes(shown):
    """How many intervals are too low, contain the true value, are too high, and do not exist."""
    value, counts = shown.quantities["truth"], Counter()
    for low, high in shown.result.tallies[shown.settings.method].ends:
        slack = 1e-12 * (high - low) + 1e-15 * abs(value)
        side = "low" if high < value - slack else "high" if low > value + slack else "hit"
        counts["none" if np.isnan(low + high) else side] += 1
    return counts


@claim(coverage.NoIntervals)
def _(finding, shown):
    return set(outcomes(shown)) == {"none"}


@claim(coverage.TooFewSamples)
def _(finding, shown):
    return (finding.hits, finding.samples) == (outcomes(shown)["hit"], shown.settings.samples)


@claim(coverage.CoverageNearLevel, coverage.CoverageAboveLevel, coverage.CoverageBelowLevel)
def _(finding, shown):
    hits, samples, level = outcomes(shown)["hit"], shown.settings.samples, shown.settings.level
    fewer, more = stats.binom.cdf(hits, samples, level), stats.binom.sf(hits - 1, samples, level)
    return (
        finding.coverage == hits / samples
        and {
            coverage.CoverageNearLevel: min(fewer, more) > 0.002,
            coverage.CoverageAboveLevel: more < 0.1,
            coverage.CoverageBelowLevel: fewer < 0.1,
        }[type(finding)]
    )


@claim(coverage.OftenNoInterval)
def _(finding, shown):
    return finding.share == outcomes(shown)["none"] / shown.settings.samples


@claim(coverage.MostlyTooLow, coverage.MostlyTooHigh)
def _(finding, shown):
    counts = outcomes(shown)
    side = "low" if type(finding) is coverage.MostlyTooLow else "high"
    return counts[side] > 0.66 * (counts["low"] + counts["high"])


@claim(more.WidthWithMoreData)
def _(finding, shown):
    got = shown.quantities
    width = approx(got["width_by_sample_size"][-1], abs=rounding(shown) * (1 + finding.share))
    is_larger = got["sample_sizes"][-1] == finding.factor * shown.settings.n
    return is_larger and finding.share * percentile_width(shown) == width


@claim(more.SquareRootRule)
def _(finding, shown):
    is_cauchy = "family" in shown.settings.applying and shown.settings.family == "cauchy"
    is_mean = shown.settings.statistic.startswith(("mean", "proportion"))
    return finding.share == 0.25 and is_mean and not is_cauchy


@claim(more.ResamplesReduceMonteCarloError)
def _(finding, shown):
    return shown.quantities["width_by_resamples"][-1] == approx(
        percentile_width(shown), abs=rounding(shown)
    )


def case(view, expect=None, **settings):
    example("bootstrap", view, expect, **settings)


case("resample", resample.DrawInProgress, draws=3)
case("resample", resample.EqualReplicates, data={"x": [2.5] * 5})
case("resample", common.CannotExceedEstimate, statistic="maximum")
case("intervals", common.ZeroWidth, data={"x": [2.5] * 5})
case("intervals", intervals.MethodsAgree, source="simulated", n=100)
case("intervals", intervals.MethodsDiffer, resamples=10_000)
for view in "truth", "more":
    case(view, never=common.SelectionBias, statistic="slope", missed=0.5, n=100, seed=3)
    case(view, common.SelectionBias, statistic="correlation", missed=0.5, n=100)
case("truth", truth.InfiniteVariance, statistic="slope", n=3)
case("truth", truth.NoTrueValue, family="cauchy")
case("more", never=more.SquareRootRule, family="cauchy")
QUICK = {"samples": 300, "resamples": 200}
case("coverage", coverage.CoverageAboveLevel, statistic="median", family="bernoulli", n=50, **QUICK)
case("coverage", coverage.OftenNoInterval, statistic="proportion", p=0.1, method="bca", **QUICK)
case("coverage", coverage.NoIntervals, statistic="proportion", p=0.001, method="bca", samples=2)


TENTHS = [0.1, 0.2, 0.3, 0.7, 0.9]
for constant in "mean(x - mean(x))", "sum(x - mean(x))", "sd(x)^2 - var(x)":
    for data in None, {"x": TENTHS}:
        case("resample", resample.EqualReplicates, data=data, statistic="custom", formula=constant)
for key in "slope", "correlation":
    case("resample", statistic=key, data={"x": TENTHS, "y": [0.3, 0.6, 0.9, 2.1, 2.7]})
