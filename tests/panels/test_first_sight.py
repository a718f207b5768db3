"""What every view shows before Details, in which order views come, and what their numbers are."""

import re
from decimal import Decimal

import numpy as np
import pytest

from estimgui import api
from estimgui.model.evaluate import quantity_named
from estimgui.model.fields import Choice
from estimgui.model.settings import resolve
from estimgui.model.sources import TypedTableSetting
from estimgui.panels import REGISTRY
from estimgui.scene.guide import guide_of, parts_in
from estimgui.scene.marks import Chart
from estimgui.scene.scene import panes, without_details
from tests.catalogue import PANELS, VIEWS, scene_texts
from tests.panels.presets import preset_output

RELEASED_ORDER = {
    "scoreboard": "forecasts numbers line honesty",
    "ols": "collinearity ridge hand columns cost",
    "descent": "steps race hunt",
    "estimators": "sampling compare shrink growth",
    "likelihood": "curve curvature spread contours logs slices",
    "losses": "noise roads boundary",
    "bayes": "posterior sequence rivals freehand intervals predict coverage exact",
    "shrinkage": "contours paths",
    "bootstrap": "resample intervals truth coverage more",
    "biasvariance": "fits probe folds stopping learning double",
}
MOST_CONTROLS = 8
WRITTEN_NUMBER = re.compile(r"(−?\d[\d,]*(?:\.(\d+))?)(?: ?× ?10([⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+))?(%| [kMGT]B)?")
UNITS = {"": 0, "%": -2, "kB": 3, "MB": 6, "GB": 9, "TB": 12}
POWERS = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")


def outputs(panel, view):
    return [preset_output(panel, view.id, preset.id) for preset in view.presets]


@pytest.mark.parametrize("panel", RELEASED_ORDER)
def test_a_command_gets_the_view_that_it_got_in_the_first_release(panel):
    model = REGISTRY.panel(panel)
    released = [model.view(each) for each in RELEASED_ORDER[panel].split()]
    assert api.requested_view(panel, None, False, {}) is released[0]
    for key in {key for view in released for key in view.settings.declared}:
        first = next(view for view in released if key in view.settings.declared)
        assert api.requested_view(panel, None, False, {key: None}) is first
    with_data = [view for view in released if view.takes_data]
    with_data.sort(key=lambda view: view.id != model.data_view)
    assert [view for view in model.data_views() if view in released] == with_data


def test_no_two_views_share_a_name():
    names = [view.label for panel in REGISTRY.titles for view in REGISTRY.panel(panel).views]
    assert {name for name in names if names.count(name) > 1} == set()


@pytest.mark.parametrize("panel", PANELS)
def test_advanced_views_come_last(panel):
    model = REGISTRY.panel(panel)
    marks = [each in model.advanced for each in model.view_ids]
    assert marks == sorted(marks) and sum(marks) == len(model.advanced)


@pytest.mark.parametrize(("panel", "view"), VIEWS)
def test_a_view_opens_with_little(panel, view):
    scenes = [output.scene for output in outputs(panel, view)]
    there = {pane.id for scene in scenes for pane in panes(scene.layout)}
    for scene, settings in zip(scenes, view.preset_settings.values(), strict=True):
        assert set(scene.main) <= there
        assert set(scene.main_numbers) <= {each.id for each in scene.headlines}
        shown = list(panes(without_details(scene).layout))
        assert len(shown) <= 3 and any(isinstance(pane, Chart) for pane in shown)
        assert len(scene.main_numbers) <= 3
        controls = [
            key
            for key, each in settings.declared.items()
            if each.is_shown(settings)
            and not (resolve(each.more, settings) or type(each) is TypedTableSetting)
        ]
        assert len(controls) <= MOST_CONTROLS, controls


@pytest.mark.parametrize(("panel", "view"), VIEWS)
def test_a_guide_depends_only_on_values_that_its_settings_can_have(panel, view):
    assert ":::" not in guide_of(view)
    for part in (part for part in parts_in(view.package) if part.key):
        setting = view.settings.declared[part.key]
        every = view.preset_settings.values()
        known = {"True", "False"}
        if isinstance(setting, Choice):
            known = {option for each in every for option in resolve(setting.options, each)}
        assert set(part.values) <= known


@pytest.mark.parametrize(("panel", "view"), VIEWS)
def test_no_label_has_a_combining_hat(panel, view):
    """DejaVu Sans draws none, so the estimate would read as the true value. Guides typeset it."""
    texts = [view.label, view.question, *(preset.label for preset in view.presets)]
    for output in outputs(panel, view):
        texts += [*scene_texts(output.scene), *(notice.text for notice in output.notices)]
        for each in output.filled.declared.values():
            texts += [resolve(each.label, output.filled), each.help]
        for pane in panes(output.scene.layout):
            texts += [pane.x.label, pane.y.label] if isinstance(pane, Chart) else pane.header
    assert not [text for text in texts if "\N{COMBINING CIRCUMFLEX ACCENT}" in text]


def written_numbers(text):
    """Each number in the text, and half a unit of its last digit. Decimals do not underflow."""
    for digits, decimals, power, unit in WRITTEN_NUMBER.findall(text):
        scale = Decimal(10) ** (int(power.translate(POWERS) or 0) + UNITS[unit.strip()])
        digits = digits.replace(",", "").replace("−", "-")
        zeros = (
            0 if decimals else min(len(digits) - len(digits.rstrip("0")), max(0, len(digits) - 2))
        )
        yield (
            Decimal(digits) * scale,
            Decimal("0.5001") * scale * Decimal(10) ** (zeros - len(decimals)),
        )


def agrees(headline, value):
    written = list(written_numbers(headline.value))
    if value is None or isinstance(value, str):
        return not written or headline.value.startswith("over ")
    values = [Decimal(float(each)) for each in np.ravel(value) if np.isfinite(each)]
    if headline.id == "loglik" and "log" not in headline.label.lower():
        values = [
            each.exp() for each in values
        ]  # The likelihood itself is often too small a float.
    return len(written) == len(values) and all(
        abs(each - exact) <= error for (each, error), exact in zip(written, values, strict=True)
    )


@pytest.mark.parametrize(("panel", "view"), VIEWS)
def test_a_headline_shows_the_quantity_that_it_names(panel, view):
    wrong = {}
    for output in outputs(panel, view):
        for each in output.scene.headlines:
            value = quantity_named(output.result.quantities, each.id)
            if not agrees(each, value):
                wrong.setdefault((each.id, each.label), (each.value, value))
    assert not wrong, wrong
