import numpy as np
import pytest
from pytest import approx
from scipy import stats

from estimgui.formulas.errors import FormulaError
from estimgui.stats.families import FAMILIES
from estimgui.stats.families.typed.family import typed_family
from estimgui.stats.families.typed.library import BUILT_IN, EXERCISES
from estimgui.stats.inference.likelihood import fit_family
from estimgui.text.messages import InputError
from tests.stats.families.typed_densities import DENSITIES, shortfall_from_scipy


@pytest.mark.parametrize("key", BUILT_IN)
def test_a_built_in_family_typed_gives_the_same_numbers(key):
    known, typed = FAMILIES[key], typed_family(*BUILT_IN[key])
    theta, u = known.defaults, np.random.default_rng(1).random((30, 20))
    rows = known.quantile(u, theta)
    assert typed.sample(u, theta) == approx(rows, rel=1e-4, abs=1e-5)
    assert typed.mle(rows) == approx(known.mle(rows), rel=1e-6, abs=1e-7)
    for moment in ("mean", "variance", "kurtosis", "information"):
        assert getattr(typed, moment)(theta) == approx(getattr(known, moment)(theta), abs=1e-6)
    ours, theirs = fit_family(typed, rows[0]), fit_family(known, rows[0])
    assert ours.top == approx(theirs.top)
    assert ours.standard_error(0) == approx(theirs.standard_error(0))
    for index in range(len(theta)):
        interval = theirs.likelihood_interval(index, 0.9)
        assert ours.likelihood_interval(index, 0.9) == approx(interval, rel=1e-5)


@pytest.mark.parametrize("name", DENSITIES)
def test_the_fit_is_as_likely_as_scipys_at_extreme_scales(name):
    assert shortfall_from_scipy(name, 1e-6) < 1e-6
    assert shortfall_from_scipy(name, 1e6, seed=4) < 1e-6


@pytest.mark.parametrize("theta", [(1e5, 3), (-2e-6, 1e-6), (0, 1e6)])
def test_quantiles_at_any_scale_and_offset(theta):
    family, u = typed_family(*DENSITIES["gumbel_l"][:3]), np.array([1e-6, 0.1, 0.5, 0.999])
    assert stats.gumbel_l.cdf(family.quantile(u, theta), *theta) == approx(u, rel=1e-4)


def test_only_the_moments_that_exist_are_given():
    pareto = typed_family(*EXERCISES["pareto"].written)
    assert pareto.mean((1.5,)) == approx(3)
    assert (pareto.mean((1.0,)), pareto.variance((2.0,))) == (None, None)


def test_a_constant_factor_may_be_left_out():
    family, x = typed_family("exp(-(x-m)^2/2)", "m", ""), np.array([0.3, 2.0])
    assert family.log_density(x, (1,)) == approx(stats.norm.logpdf(x, 1))


@pytest.mark.parametrize(
    ("written", "words"),
    [
        (("exp(-r x)", "r > 0", "x > 0"), "integrates"),
        (("r^x exp(-r)", "r > 0", "x = 0, 1, ..."), "integra"),
        (("r / x", "r > 0", "x > 0"), "finite, positive integral"),
        (("k exp(-k x)", "r > 0", "x > 0"), "“k” is not in the list"),
    ],
)
def test_what_is_no_density_is_refused(written, words):
    with pytest.raises(InputError, match=words):
        typed_family(*written).mle(np.array([[1.0, 2.0]]))


@pytest.mark.parametrize(
    ("parameters", "support"),
    [
        ("", ""),
        ("a, a", ""),
        ("a,b,c,d,f", ""),
        ("2 < a < 1", ""),
        ("a > b", ""),
        ("a", "x = 0, 2"),
    ],
)
def test_faulty_lists_are_refused(parameters, support):
    with pytest.raises(FormulaError):
        typed_family("1", parameters, support)


def test_a_profile_that_levels_off_has_an_unbounded_interval():
    x = stats.t.rvs(5, size=40, random_state=1)
    fit = fit_family(typed_family(*DENSITIES["t"][:3]), x)
    assert fit.top - stats.norm.logpdf(x, x.mean(), x.std()).sum() < fit.cutoff(0.9999)
    assert fit.likelihood_interval(0, 0.9999)[1] == np.inf


def test_a_moment_that_only_just_exists_is_found():
    pareto = typed_family("a / x^(a + 1)", "a > 0", "x > 1")
    assert pareto.mean((1.01,)) == approx(stats.pareto(1.01).mean(), rel=1e-5)
    assert pareto.variance((2.01,)) == approx(stats.pareto(2.01).var(), rel=1e-5)
    student = typed_family(
        "gamma((v+1)/2) / gamma(v/2) / sqrt(v) * (1 + x^2/v)^(-(v+1)/2)", "v > 0", ""
    )
    assert student.variance((2.01,)) == approx(stats.t(2.01).var(), rel=1e-5)
    assert (student.mean((1.0,)), student.mean((1.01,))) == (None, 0)
