import math
import re

import numpy as np
import pytest
from scipy import integrate, stats

import estimgui
from estimgui.model.evaluate import prepare
from estimgui.panels.likelihood import PANEL
from estimgui.panels.likelihood.common.wording import from_log
from estimgui.scene.output import draw_of
from estimgui.stats.families import FAMILIES
from estimgui.text.messages import InputError

HOURS = [3, 5, 7, 18, 43, 85, 91, 98, 100, 130, 230, 487]


def run(x, **settings):
    return estimgui.run("likelihood", data={"x": x}, **settings)


def shown(view_id, **changes):
    view = PANEL.view(view_id)
    settings, sample = prepare(view.settings(changes), None)
    result = view.compute(settings, sample)
    return result, draw_of(PANEL.view(view_id))(settings, sample, result)


def test_it_opens_on_seven_heads_in_ten():
    found = estimgui.run("likelihood").quantities
    assert found["mle"] == [0.7]
    assert found["loglik"] == pytest.approx(10 * math.log(0.5))
    assert found["max_loglik"] == pytest.approx(-6.108643020548935)
    assert found["standard_errors"] == pytest.approx([0.14491376746189438])


def test_gamma_moments_stand_beside_the_mle():
    found = run(HOURS, family="gamma").quantities
    assert found["mle"] == pytest.approx([0.7064931748042884, 0.006536559828567047])
    assert found["moments"] == pytest.approx([0.68666888996743, 0.006353143160839753])


@pytest.mark.parametrize(
    ("family", "x", "undefined", "notice"),
    [
        ("uniform", [0.1, 0.2, 0.3, 2], "standard_errors", "impossible_moments"),
        ("bernoulli", [1] * 10, "standard_errors", "no_curvature"),
        ("cauchy", HOURS, "moments", "no_moments"),
        ("laplace", [1, 2, 4, 8], "standard_errors", "flat_top"),
        ("normal", [0.1] * 3, "mle", "no_maximum"),
    ],
)
def test_what_is_undefined_comes_with_its_reason(family, x, undefined, notice):
    report = run(x, family=family)
    assert report.quantities[undefined] is None
    assert notice in [each.id for each in report.notices]


def test_a_group_with_no_values_has_no_mle():
    typed = {"x": [1, None], "group": ["a", "b"]}
    result, scene = shown("curve", typed=typed, filter_by="group", filter_value="b")
    assert result.notices[0].id == "no_data"
    assert [headline.value for headline in scene.headlines] == ["0", "undefined", "undefined"]


def test_a_refusal_names_the_tables_row_past_any_gap():
    with pytest.raises(InputError, match=r"Row 3 holds -2\.5"):
        run([1, None, -2.5], family="exponential")


def test_expected_information_counts_n_once():
    found = run(HOURS, view="curvature", family="exponential").quantities
    assert found["expected_information"] == pytest.approx(12 * np.mean(HOURS) ** 2)
    assert found["observed_information"] == pytest.approx(found["expected_information"])


def test_the_product_fails_where_a_plain_loop_does():
    product, steps = 1.0, 0
    while product:
        product, steps = product * 0.5, steps + 1
    found = estimgui.run("likelihood", view="logs", guess=0.5).quantities
    assert (found["product"], found["product_lost_at"]) == (0, steps)
    assert found["loglik"] == pytest.approx(2000 * math.log(0.5))
    assert from_log(found["loglik"]) == "8.7×10⁻⁶⁰³"


def test_an_impossible_guess_is_not_called_underflow():
    report = run([1, 0], view="logs", family="bernoulli", guess=1)
    assert "product_lost_at" not in report.quantities
    assert report.notices[0].id == "impossible_guess"


def test_the_slices_match_scipys_binomial():
    found = estimgui.run("likelihood", view="slices", n=12, k=5, p=0.3).quantities
    assert found["probability"] == pytest.approx(stats.binom.pmf(5, 12, 0.3))
    area = integrate.quad(lambda p: stats.binom.pmf(5, 12, p), 0, 1)[0]
    assert (found["sum_over_k"], found["area_over_p"]) == pytest.approx((1, area))


def test_the_ellipse_lies_where_the_quadratic_meets_the_cutoff():
    result, _ = shown("contours")
    offsets = result.ellipse.T - result.fit.mle
    squared = np.einsum("ij,jk,ik->i", offsets, result.fit.observed, offsets)
    assert squared == pytest.approx(stats.chi2.ppf(0.95, 2))


@pytest.mark.parametrize("family", FAMILIES)
def test_each_overlaid_curve_tops_out_at_its_samples_mle(family):
    result, _ = shown("spread", family=family, n=21, curves=4)
    assert result.drops.max(axis=1) == pytest.approx(0, abs=1e-9)
    assert set(result.shown_peaks.round(9)) <= set(result.peaks.round(9))


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize(
    "x", [[0, 0], [1], [1, 2], [0, 1, 1e6], [1e50, 3e49, 1e48], [1e-45, 2e-45, 5e-45], HOURS]
)
def test_awkward_data_are_drawn_or_refused_in_words(family, x):
    views = ["curve", "curvature", "logs"] + ["contours"] * (len(FAMILIES[family].parameters) - 1)
    for view in views:
        if FAMILIES[family].allows(np.array(x, float)).all():
            _, scene = shown(view, family=family, typed={"x": x})
            text = " ".join([scene.sentence, *(each.value for each in scene.headlines)])
            assert not re.search(r"\b(nan|inf)\b", text)
        else:
            with pytest.raises(InputError, match="Row"):
                shown(view, family=family, typed={"x": x})


@pytest.mark.parametrize("family", FAMILIES)
def test_a_large_table_recovers_the_truth(family):
    found = estimgui.run("likelihood", source="simulated", family=family, n=100_000).quantities
    assert found["mle"] == pytest.approx(FAMILIES[family].defaults, rel=0.02, abs=0.02)


@pytest.mark.parametrize(
    ("family", "x", "totals"),
    [
        ("bernoulli", [1] * 34 + [0] * 66, {"successes": 34}),
        ("poisson", HOURS, {"events": sum(HOURS)}),
        ("exponential", HOURS, {"total": sum(HOURS)}),
        ("normal", HOURS, {"mean": np.mean(HOURS), "sd": np.std(HOURS, ddof=1)}),
    ],
)
def test_totals_give_the_same_fit_as_the_observations(family, x, totals):
    found = shown("curve", family=family, source="totals", trials=len(x), **totals)[0].quantities
    expected = dict(run(x, family=family).quantities)
    if family == "poisson":
        expected["max_loglik"] = stats.poisson.logpmf(sum(x), sum(x))
    for name in ("n", "mle", "standard_errors", "likelihood_interval", "max_loglik"):
        assert found[name] == pytest.approx(expected[name], rel=1e-6), name


def test_three_measurements_give_far_less_than_the_stated_coverage():
    found = run([4.1, 5.0, 6.3], view="curvature", family="normal").quantities
    assert (found["wald_coverage"], found["likelihood_coverage"]) == pytest.approx(
        (0.75, 0.85), abs=0.005
    )


def test_another_family_replaces_edited_tosses_together_with_their_column():
    view = PANEL.view("curve")
    edited = view.settings({"typed": {"toss": [1, 1, 0]}, "x": "toss"})
    _, sample = prepare(edited.changed({"family": "poisson"}), None)
    assert list(sample["x"]) == [0, 1, 0, 2, 1, 0, 3, 1]
