"""Each preset's output, computed once for all the tests that only read it."""

from functools import cache

from estimgui.panels import REGISTRY
from tests.panels.released.fingerprint import traced


@cache
def traced_preset(panel, view_id, preset):
    view = REGISTRY.panel(panel).view(view_id)
    return traced(view, view.preset_settings[preset])


def preset_output(panel, view_id, preset):
    return traced_preset(panel, view_id, preset)[0]
