import numpy as np
from pytest import approx

from estimgui.panels.likelihood.check import findings
from estimgui.stats.families import FAMILIES
from tests.panels.claims import claim, example


def aics(shown):
    x, own, found = shown.sample["x"], shown.settings.model, {}
    for family in {own, *FAMILIES.values()}:
        if family.discrete == own.discrete and family.allows(x).all():
            mle = family.mle(x[None])[0]
            if np.isfinite(mle).all():
                found[family.label] = 2 * len(mle) - 2 * family.log_density(x, list(mle)).sum()
    return found


@claim(findings.LargestGap)
def largest_gap(finding, shown):
    """A fine sample of the fit's quantiles stands for its distribution."""
    x, count = np.sort(shown.sample["x"]), 4000
    fit = shown.settings.model.quantile((np.arange(count) + 0.5) / count, shown.quantities["mle"])
    places = np.r_[x, fit]
    gaps = x.searchsorted(places, "right") / len(x) - fit.searchsorted(places, "right") / count
    return finding.gap == approx(np.abs(gaps).max(), abs=1 / count)


@claim(findings.LowestAic)
def lowest_aic(finding, shown):
    found = aics(shown)
    return len(found) == finding.count > 1 and found[finding.family] == approx(min(found.values()))


@claim(findings.CloseRival, findings.BetterRival)
def rival_is_lower(finding, shown):
    found = aics(shown)
    difference = found[shown.settings.model.label] - found[finding.rival]
    if isinstance(finding, findings.CloseRival):
        return 0 < difference < 2
    return 2 <= finding.difference == approx(difference, rel=1e-4)


def large_sample(shown, n):
    return shown.settings.population.sample(np.random.default_rng(n).uniform(1e-9, 1, n))


@claim(findings.RightFamily)
def right_family(finding, shown):
    settings = shown.settings
    is_same = settings.family == settings.true_family
    return is_same and finding.limit == settings.true_parameters[settings.index]


def never_settles(s):
    """The largest value grows without end, or the median jumps between 0 and 1."""
    if s.true_family == "bernoulli":
        return s.family == "laplace" and s.true_parameters[0] == 0.5
    return s.family == "uniform"


@claim(findings.Converges)
def converges(finding, shown):
    fits = shown.settings.model.mle(large_sample(shown, 40_000).reshape(10, -1))
    fits = fits[:, shown.settings.index]
    is_near = finding.limit == approx(np.nanmedian(fits), rel=0.01, abs=2 * np.nanstd(fits))
    return is_near and not never_settles(shown.settings)


@claim(findings.NoLimit)
def no_limit(finding, shown):
    """The truth has no mean, or no upper end for a uniform fit, or mostly one value."""
    family, truth = shown.settings.family, shown.settings.true_family
    if truth == "cauchy" or never_settles(shown.settings):
        return family != "cauchy"
    counts = np.unique(large_sample(shown, 4000), return_counts=True)[1]
    return family == "cauchy" and counts.max() > 1900


@claim(findings.StandardErrors)
def standard_errors(finding, shown):
    index, quantities = shown.settings.index, shown.quantities
    family, x, mle = shown.settings.model, shown.sample["x"], quantities["mle"]
    model = np.linalg.inv(family.observed_information(x, mle))[index, index] ** 0.5
    is_counted = 2 <= finding.samples <= shown.settings.samples
    is_real = finding.real == quantities["real_se"][index]
    return is_counted and is_real and finding.model == approx(model, rel=1e-4)


example("likelihood", "check", findings.CloseRival, family="gamma")
for kind, family, truth, value, n in (
    (findings.NoLimit, "uniform", "poisson", 0.05, 100),
    (findings.NoLimit, "laplace", "bernoulli", 0.5, 100),
    (findings.Converges, "normal", "bernoulli", 0.0003, 20_000),
):
    given = {"family": family, "true_family": truth, "true_parameters": [value], "n": n}
    example("likelihood", "check", kind, source="simulated", samples=40, **given)
