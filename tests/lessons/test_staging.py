"""A lesson may use any view, so covering and confining have to suit them all."""

import pytest

from estimgui.app import load_drawing
from estimgui.panels import REGISTRY
from estimgui.session import files
from estimgui.session.lesson import free_settings
from estimgui.session.schema import Step
from estimgui.ui.lessons import staging
from estimgui.ui.outcome import Request, work_out
from estimgui.ui.plot.marks import Chart, Handle, Text
from estimgui.ui.scene import panes

PLACES = [(panel, view.id) for panel in REGISTRY.titles for view in REGISTRY.model(panel).views]


def gestures(scene):
    found = list(scene.actions)
    for pane in panes(scene.layout):
        if isinstance(pane, Chart):
            found += [pane.click, pane.stroke, *(getattr(m, "move", None) for m in pane.marks)]
        else:
            found.append(pane.edit)
    return sum(each is not None for each in found)


@pytest.mark.parametrize(("panel", "view_id"), PLACES)
def test_any_view_can_be_confined_and_covered(panel, view_id):
    view = REGISTRY.model(panel).view(view_id)
    settings = view.defaults
    scene = work_out(Request(view, settings, None), load_drawing(panel).draws[view_id]).scene
    saved = files.saved_scene(panel, view_id, settings)
    step = Step("a", "A", saved, controls=tuple(settings.declared), covered=tuple(range(9)))

    assert gestures(staging.confined(scene, settings, ())) == 0
    free = free_settings(step, settings)
    offered = [each for each in scene.actions if getattr(each, "enabled", True)]
    kept = staging.confined(scene, settings, free)
    assert gestures(kept) - len(kept.actions) == gestures(scene) - len(scene.actions)
    assert all(each in kept.actions for each in offered)
    for pane in panes(staging.covered(scene, step).layout):
        if isinstance(pane, Chart):
            assert all(isinstance(mark, Text | Handle) for mark in pane.marks)
        else:
            hidden = set(range(1, len(pane.header))) - set(pane.editable)
            assert {row[column] for row in pane.rows for column in hidden} <= {"?", ""}
