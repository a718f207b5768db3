import numpy as np
import pytest
from scipy import integrate, stats

import estimgui
from estimgui.model.sample import Sample
from estimgui.panels.bayes.common.compute import update_of
from estimgui.panels.bayes.posterior.findings import findings_of
from estimgui.panels.bayes.posterior.model import PosteriorSettings
from estimgui.session.migrations.version1.settings import completed
from estimgui.text.messages import InputError


def run(**settings):
    return estimgui.run("bayes", **settings)


def notices(report):
    return {notice.id for notice in report.notices}


def test_it_opens_on_seven_of_ten():
    found = run().quantities
    assert found["posterior_parameters"] == [9, 5]
    assert [found[key] for key in ("posterior_mean", "posterior_mode", "mle")] == pytest.approx(
        [9 / 14, 2 / 3, 0.7]
    )
    assert found["credible_interval"] == pytest.approx(stats.beta(9, 5).interval(0.95))
    assert found["hpd_interval"] == pytest.approx([0.401306981, 0.873687889])
    assert found["wilson_interval"] == pytest.approx([0.396778147, 0.892208733])


@pytest.mark.parametrize(
    ("x", "prior", "totals", "oracle"),
    [
        (["yes", "no", "yes"], {"model": "beta_binomial"}, {"successes": 2}, stats.beta(4, 3)),
        ([0, 5, 2], {"model": "gamma_poisson"}, {"events": 7}, stats.gamma(9, scale=1 / 4)),
        (
            [1.0, 2.5, 2.5],
            {"model": "normal_normal", "prior_mean": 1, "prior_sd": 2, "sigma": 2},
            {"sample_mean": 2},
            stats.norm(1.75, 1),
        ),
    ],
)
def test_a_table_its_totals_and_one_by_one_updating_agree_with_scipy(x, prior, totals, oracle):
    for report in (
        run(data={"x": x}, **prior),
        run(trials=3, **prior, **totals),
        run(view="sequence", data={"x": x[::-1]}, seen=3, **prior),
    ):
        assert report.quantities["credible_interval"] == pytest.approx(oracle.interval(0.95))


@pytest.mark.parametrize(
    ("shape", "trials", "mode", "notice"),
    [
        (1, 0, None, "no_single_mode"),
        (0.5, 0, None, "no_single_mode"),
        (0.5, 10, 0, "mode_on_boundary"),
    ],
)
def test_shapes_at_or_below_one_are_explained(shape, trials, mode, notice):
    report = run(prior_a=shape, prior_b=shape, trials=trials, successes=0)
    assert report.quantities["posterior_mode"] == mode
    assert notice in notices(report)


def test_impossible_data_are_refused_by_name():
    with pytest.raises(InputError, match="trials"):
        run(successes=11, trials=10)
    with pytest.raises(InputError, match=r"Row 3 holds 2\.5"):
        run(model="gamma_poisson", data={"x": [1, None, 2.5]})


def test_whatever_is_taken_from_the_data_is_owned_up_to():
    masses = np.random.default_rng(0).normal(4200, 800, 100_000)
    report = run(data={"mass": masses}, model="normal_normal", prior_from_data=True)
    assert notices(report) == {"sigma_estimated", "prior_from_data"}
    assert report.quantities["posterior_mean"] == pytest.approx(masses.mean(), abs=0.01)
    assert report.quantities["posterior_sd"] == pytest.approx(stats.sem(masses), rel=1e-4)
    assert "overdispersed" in notices(run(model="gamma_poisson", data={"x": [0, 0, 1, 40, 2]}))


def test_a_drawn_prior_matches_quadrature():
    heights = [0.1, 1, 0, 0.3, 0.6]

    def moment(power):
        def integrand(p):
            return p ** (7 + power) * (1 - p) ** 3 * np.interp(p, np.linspace(0, 1, 5), heights)

        return integrate.quad(integrand, 0, 1, points=[0.25, 0.5, 0.75])[0]

    mean = run(view="freehand", heights=heights).quantities["posterior_mean"]
    assert mean == pytest.approx(moment(1) / moment(0), rel=1e-5)
    assert "empty_prior" in notices(run(view="freehand", heights=[0, 0]))


def test_the_rule_of_succession():
    assert run(preset="sunrise").quantities["predictive_mean"] == pytest.approx(11 / 12)


def test_the_forecast_of_a_normal_mean_adds_the_two_variances():
    found = run(view="predict", model="normal_normal", trials=2, future=4).quantities
    assert found["predictive_sd"] ** 2 == pytest.approx(1 / 4 + 1 / 2.25)


@pytest.mark.parametrize(
    ("preset", "exact"),
    [("rare-truth", 0.97**10), ("by-a-hair", 0.95**10), ("from-the-prior", 0.95)],
)
def test_simulated_coverage_agrees_with_the_exact(preset, exact):
    found = run(preset=preset, samples=20_000).quantities
    assert found["exact_credible_coverage"] == pytest.approx(exact)
    for kind in ("credible", "confidence"):
        gap = found[f"{kind}_coverage"] - found[f"exact_{kind}_coverage"]
        assert abs(gap) < 4 * found[f"{kind}_coverage_error"]


def test_a_table_serves_as_the_population():
    report = run(view="coverage", model="beta_binomial", data={"x": [1] + [0] * 19}, samples=20_000)
    assert "table_as_population" in notices(report)
    assert report.quantities["credible_coverage"] == pytest.approx(0.95**10, abs=0.015)
    assert run(view="exact").quantities["credible_coverage"] == pytest.approx(0.95**10)


@pytest.mark.parametrize(
    ("given", "predictive", "seen"),
    [
        (
            {"prior_a": 50, "prior_b": 50, "trials": 4, "successes": 4},
            stats.betabinom(4, 50, 50),
            4,
        ),
        ({"prior_a": 0.5, "prior_b": 0.7, "successes": 3}, stats.betabinom(10, 0.5, 0.7), 3),
        *(
            (
                {"model": "gamma_poisson", "prior_a": shape, "prior_b": 2, "events": events},
                stats.nbinom(shape, 2 / 12),
                events,
            )
            for shape in (0.3, 1, 9)
            for events in (0, 4, 39, 40, 200)
        ),
    ],
)
def test_conflict_p_sums_the_outcomes_that_are_no_more_probable(given, predictive, seen):
    chances = predictive.pmf(np.arange(2000))
    expected = chances[chances <= chances[seen] * (1 + 1e-9)].sum()
    assert run(**given).quantities["conflict_p"] == pytest.approx(expected, rel=1e-6, abs=0)


@pytest.mark.parametrize(("offset", "unit"), [(0, 1), (1e9, 1), (0, 1e-30), (-4e20, 1e19)])
def test_measurements_get_t_distributions_at_any_scale(offset, unit):
    x = offset + unit * np.array([4.1, 5.0, 6.3, 2.2, 4.9, 7.5])
    s, data = x.std(ddof=1), {"x": x}

    def agree(ends, scale):
        expected = np.array(stats.t(5, scale=scale).interval(0.95)) / unit
        return (np.array(ends) - x.mean()) / unit == pytest.approx(expected, rel=1e-3)

    for view in ({}, {"view": "intervals"}, {"view": "sequence", "seen": 6}):
        found = run(data=data, **view).quantities
        assert agree(found["credible_interval"], s / 6**0.5)
        assert np.array(found["sigma_interval"]) / s == pytest.approx(
            np.sqrt(stats.invgamma(2.5, scale=2.5).interval(0.95)), rel=1e-5
        )
    found = run(data=data, view="predict", future=1).quantities
    assert agree(found["predictive_interval"], s * (1 + 1 / 6) ** 0.5)
    ends = {"left_end": offset - 30 * unit, "right_end": offset + 40 * unit}
    found = run(data=data, view="freehand", heights=[1, 1], **ends).quantities
    assert agree(found["credible_interval"], s / 6**0.5)


def test_with_unknown_sigma_the_coverage_is_the_stated_level():
    found = run(view="coverage", model="normal_unknown_sigma", n=3, samples=20_000).quantities
    assert found["credible_coverage"] == pytest.approx(0.95, abs=0.005)


def test_no_default_prior_looks_at_the_data():
    data = {"x": [4100.5, 5000, 6300]}
    found = run(data=data, sigma=900).quantities
    assert found["credible_interval"] == pytest.approx(
        stats.norm(5133.5, 900 / 3**0.5).interval(0.95)
    )
    for view in ("rivals", "freehand"):
        with pytest.raises(InputError, match="prior_from_data"):
            run(data=data, view=view)
        assert "prior_from_data" in notices(run(data=data, view=view, prior_from_data=True))


def test_a_scene_of_version_1_keeps_its_prior_from_the_data():
    saved = {"model": "normal_normal", "source": "typed", "typed": {"x": [41.0, 50.0, 63.0]}}
    found = run(**completed("bayes/posterior", saved)).quantities
    assert found["prior_parameters"] == [50, 20]


def test_a_true_prior_is_seldom_said_to_conflict():
    said = [
        "conflict" in findings_of(update_of(PosteriorSettings(given), Sample()))[0].sentence
        for given in (
            {"prior_a": 9, "prior_b": 30, "trials": 40, "successes": k} for k in range(41)
        )
    ]
    assert 0 < stats.betabinom(40, 9, 30).pmf(range(41)) @ said < 0.01
