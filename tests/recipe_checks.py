"""Run by test_recipes.py, in a project to which the recipes have been added."""

import numpy as np
import pytest
from scipy import stats

import estimgui
from estimgui.model.fields import Choice, Choices
from estimgui.model.settings import resolve
from estimgui.panels import REGISTRY
from estimgui.stats.families import FAMILIES
from estimgui.stats.optimization.optimizers import OPTIMIZERS, OptimizerOptions
from tests.panels.test_contract import sound_output

VALUES = [3.0, 5.0, 7.0, 18.0, 43.0, 2.5, 11.0]


def offers(settings, option):
    """The settings that choose `option`, in each way that these settings allow."""
    for key, setting in settings.declared.items():
        is_choice = isinstance(setting, Choice | Choices) and setting.applies(settings)
        if is_choice and option in (options := resolve(setting.options, settings)):
            yield settings.changed({key: option if isinstance(setting, Choice) else [*options]})


@pytest.mark.parametrize(
    ("option", "expected"),
    [
        ("rayleigh", {"estimators", "likelihood", "bootstrap"}),
        ("iqr", {"bootstrap"}),
        ("sign", {"descent"}),
    ],
)
def test_every_view_that_offers_the_entry_can_show_it(option, expected):
    shown = set()
    for panel in expected:
        for view in REGISTRY.panel(panel).views:
            cases = [s for start in view.preset_settings.values() for s in offers(start, option)]
            # One case for each set of controls: the others differ only in their numbers.
            for settings in {tuple(case.applying): case for case in cases}.values():
                if not sound_output(panel, view, settings).problem:
                    shown.add(panel)
    assert shown == expected


def test_the_view_computes_the_mean():
    assert estimgui.run("centre", data={"x": VALUES}).quantities["mean"] == np.mean(VALUES)


def test_the_family_matches_scipy():
    family, twin, x = FAMILIES["rayleigh"], stats.rayleigh(scale=2), np.array(VALUES)
    assert family.log_density(x, [2]) == pytest.approx(twin.logpdf(x))
    assert family.surface(x).height([2]) == pytest.approx(twin.logpdf(x).sum())
    assert family.quantile(x / 50, [2]) == pytest.approx(twin.ppf(x / 50))
    moments = family.mean([2]), family.variance([2]), family.kurtosis([2]) - 3
    assert moments == pytest.approx(twin.stats("mvk"))
    assert family.mle(x[None])[0, 0] == pytest.approx(stats.rayleigh.fit(x, floc=0)[1])
    assert family.information([2])[0, 0] == pytest.approx(
        twin.expect(lambda t: (t**2 / 8 - 1) ** 2)
    )


def test_a_family_without_moments_has_its_mle_compared():
    report = estimgui.run("estimators", view="compare", family="rayleigh", target="parameter")
    assert report.quantities and not [key for key in report.quantities if "moments" in key]


def test_the_statistic_matches_scipy_and_keeps_its_capitals():
    report = estimgui.run("bootstrap", data={"x": VALUES}, statistic="iqr", resamples=200)
    assert report.quantities["estimate"] == pytest.approx(stats.iqr(VALUES))
    settings = REGISTRY.panel("bootstrap").data_views()[0].defaults
    assert resolve(settings.declared["statistic"].options, settings)["iqr"] == "IQR"


def test_the_optimizer_steps_against_the_sign_of_the_gradient():
    rule = OPTIMIZERS["sign"].rule(None, OptimizerOptions(0.1))
    assert rule(np.zeros(2), np.array([3.0, -0.2])).tolist() == [-0.1, 0.1]
