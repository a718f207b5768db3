"""What every registered panel promises. A panel is tested by being listed."""

import json
import re
from dataclasses import asdict

import pytest
from PySide6.QtWidgets import QSlider

import estimgui
from estimgui.model.fields import Choice, Sliding, Toggle
from estimgui.model.model_choice import with_suitable_model
from estimgui.model.settings import resolve
from estimgui.panels import REGISTRY
from estimgui.scene.guide import guide_of
from estimgui.scene.output import Request, compute_output
from estimgui.scene.scene import Grid, panes
from estimgui.tables.table import Table
from estimgui.ui.plot.chart_view import ChartView
from estimgui.ui.prose.formulas import typeset
from estimgui.ui.prose.markdown import formulas_in
from tests.catalogue import NOT_A_NUMBER, PANELS, PRESETS, VIEWS, scene_texts
from tests.driver import look_the_same, pixels

AWKWARD = {
    "empty": [],
    "one row": [1.0],
    "two rows": [0.0, 1.0],
    "constant": [3.0] * 6,
    "zeros": [0.0] * 6,
    "huge": [1e40, 3e40, 2e40, 7e40, 5e40, 4e40],
    "tiny": [1e-40, 3e-40, 2e-40, 7e-40, 5e-40, 4e-40],
    "far from zero": [1.7e12 + step for step in (0, 1, 5, 2, 9, 4)],
    "gaps": [1.0, None, 0.0, "n/a", 1.0, 0.0, 1.0],
}


def sound_output(panel, view, settings, table=None):
    """Computed and drawn with no exception or warning; a refusal is allowed."""
    output = compute_output(Request(view, settings, table))
    if output.scene:
        texts = [*scene_texts(output.scene), *(notice.text for notice in output.notices)]
        assert not [text for text in texts if NOT_A_NUMBER.search(text)], settings
    if not output.problem:
        report = output.report()
        json.dumps(asdict(report), allow_nan=False)
        given = len(output.result.notices) + len(output.sample.notices)
        assert len(report.notices) == given, f"An undefined quantity has no reason: {settings}"
    return output


@pytest.mark.parametrize(("panel", "view", "preset"), PRESETS)
def test_preset_gives_a_whole_scene(panel, view, preset):
    output = sound_output(panel, view, view.preset_settings[preset.id])
    assert not output.problem
    assert 3 <= len(output.scene.headlines) <= 5
    assert output.scene.sentence
    ids = [pane.id for pane in panes(output.scene.layout)]
    assert len(set(ids)) == len(ids), ids
    for pane in panes(output.scene.layout):
        if isinstance(pane, Grid):
            assert {len(row) for row in pane.rows} <= {len(pane.header)}
        else:
            assert all(axis.label or axis.categories is not None for axis in (pane.x, pane.y))
    report = output.report()
    assert estimgui.run(panel, preset=preset.id).quantities == report.quantities
    assert estimgui.run(panel, **report.settings).quantities == report.quantities


@pytest.mark.parametrize(("panel", "view"), VIEWS)
def test_every_setting_at_both_ends(panel, view):
    tried = set()
    for start in view.preset_settings.values():
        for key, setting in start.declared.items():
            if key in tried or not setting.applies(start):
                continue
            tried.add(key)
            values = []
            if isinstance(setting, Sliding):
                ends = zip(*(scale.span for scale in setting.scales(start)), strict=True)
                values = [end if setting.is_vector else end[0] for end in ends]
            elif isinstance(setting, Choice):
                values = list(resolve(setting.options, start))
            elif isinstance(setting, Toggle):
                values = [False, True]
            for value in values:
                sound_output(panel, view, start.changed({key: value}, fit=True))
    assert tried


@pytest.mark.parametrize(("panel", "view"), [each for each in VIEWS if each.values[1].takes_data])
@pytest.mark.parametrize("kind", AWKWARD)
def test_awkward_data_get_an_answer_or_a_sentence(panel, view, kind):
    cells = AWKWARD[kind]
    table = Table.from_columns({"a": cells, "b": cells[::-1], "c": cells[1:] + cells[:1]})
    settings = view.defaults.changed(
        with_suitable_model(view.defaults, {"source": "table"}, table), fit=True
    )
    output = sound_output(panel, view, settings, table)
    assert output.scene or output.problem.endswith(".")


@pytest.mark.parametrize("panel", PANELS)
def test_guides_and_presets_hang_together(panel):
    model = REGISTRY.panel(panel)
    presets = [preset.id for view in model.views for preset in view.presets]
    assert len(set(presets)) == len(presets)
    for view in model.views:
        assert view.package == f"estimgui.panels.{panel}.{view.id}"
        guide = guide_of(view)
        links = re.findall(r"\]\(preset:([^)]+)\)", guide)
        assert links and set(links) <= set(presets)
        assert view.preset_settings[view.presets[0].id] == view.defaults
        assert view.question.endswith("?")
        for source in formulas_in(guide):
            formula = typeset(*source)
            assert formula.svg and formula.speech and "\\" not in formula.speech, source


@pytest.mark.parametrize(("panel", "view"), VIEWS)
def test_every_slider_and_handle_moves_in_one_undo_step(new_user, panel, view):
    user = new_user(panel).open(panel, view.id)
    start, numbers = user.settings, user.quantities
    pictures = [pixels(chart) for chart in user.visible(ChartView)]
    for slider in user.visible(QSlider):
        part = user.visible(QSlider, slider.objectName()).index(slider)
        user.slide(
            slider.objectName(), 0.4 if slider.value() < 0.25 * slider.maximum() else 0, part
        )
        assert user.settings != start, slider.objectName()
        user.keys("Ctrl+Z")
        assert (user.settings, user.quantities) == (start, numbers)
    for index, pane in enumerate(panes(user.scene.layout)):
        found = [] if isinstance(pane, Grid) else user.pane(index).targets()
        for target in {t.name.rstrip("0123456789"): t for t in found if t.move}.values():
            chart, (x, y) = user.pane(index), target.pixel
            across, down = chart.width() / 4, chart.height() / 4
            end = x + (across if x < 2 * across else -across), y + (down if y < 2 * down else -down)
            user.trace(chart.viewport(), [(x, y), end])
            if user.settings != start:
                user.keys("Ctrl+Z")
            assert (user.settings, user.quantities) == (start, numbers)
    for before, chart in zip(pictures, user.visible(ChartView), strict=True):
        assert look_the_same(before, pixels(chart))


@pytest.mark.parametrize("panel", PANELS)
def test_a_picture_does_not_depend_on_what_was_shown_before(new_user, panel):
    presets = [preset.id for view in REGISTRY.panel(panel).views for preset in view.presets[:2]]
    pictures = []
    for order in (presets, presets[::-1]):
        user, seen = new_user(panel), {}
        for preset in order:
            user.open(panel, preset=preset)
            shown = user.window.page.stage.panes
            seen[preset] = [pixels(chart) for chart in shown if isinstance(chart, ChartView)]
        pictures.append(seen)
    for preset in presets:
        for one, other in zip(pictures[0][preset], pictures[1][preset], strict=True):
            assert look_the_same(one, other), preset
