"""Every panel, view and preset, as test parameters. ESTIMGUI_PANELS narrows them."""

import os
import re

import pytest

from estimgui.panels import REGISTRY
from estimgui.scene.marks import Text
from estimgui.scene.scene import Grid, panes

PANELS = os.environ.get("ESTIMGUI_PANELS", "").split() or list(REGISTRY.titles)
VIEWS = [
    pytest.param(panel, view, id=f"{panel}-{view.id}")
    for panel in PANELS
    for view in REGISTRY.panel(panel).views
]
PRESETS = [
    pytest.param(panel, view, preset, id=f"{panel}-{preset.id}")
    for panel, view in (each.values for each in VIEWS)
    for preset in view.presets
]
NOT_A_NUMBER = re.compile(r"\b(nan|NaN|inf)\b|(?<![.:] )(?<!^)\bNone\b")


def scene_texts(scene):
    yield scene.sentence
    for headline in scene.headlines:
        yield from (headline.label, headline.value, headline.note)
    for pane in panes(scene.layout):
        yield pane.title
        if isinstance(pane, Grid):
            yield from (cell for row in (*pane.rows, pane.footer or ()) for cell in row)
        else:
            yield from (mark.text if isinstance(mark, Text) else mark.label for mark in pane.marks)
