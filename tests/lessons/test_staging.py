"""A lesson may use any view, so covering and confining have to suit them all."""

import pytest

from estimgui.lessons import staging
from estimgui.lessons.rules import free_settings
from estimgui.panels import REGISTRY
from estimgui.scene.marks import Chart, Handle, Text
from estimgui.scene.output import Request, compute_output
from estimgui.scene.scene import panes
from estimgui.session import scenes
from estimgui.session.schema import Step
from estimgui.session.state import Session

PLACES = [(panel, view.id) for panel in REGISTRY.titles for view in REGISTRY.panel(panel).views]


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
    view = REGISTRY.panel(panel).view(view_id)
    settings = view.defaults
    scene = compute_output(Request(view, settings, None)).scene
    saved = scenes.saved_scene(Session(REGISTRY, panel).at(panel, view_id))
    every = tuple(pane.id for pane in panes(scene.layout))
    step = Step("a", "A", saved, controls=tuple(settings.declared), covered=every)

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
