"""What every preset shows, as one text file for each view in `__snapshots__/`.

After a change that is meant, run this and read the difference before you commit it:

    python -m pytest tests/panels/test_snapshots.py --snapshot-update -k PANEL
"""

import pytest
from syrupy.extensions.single_file import SingleFileSnapshotExtension, WriteMode

from estimgui.panels import REGISTRY
from tests.catalogue import PANELS
from tests.panels.presets import preset_output
from tests.panels.scene_text import scene_text

# Other panels are skipped, not left out, or syrupy would take their files for unused ones.
VIEWS = [
    pytest.param(
        panel,
        view,
        id=f"{panel}-{view.id}",
        marks=pytest.mark.skipif(panel not in PANELS, reason="not in ESTIMGUI_PANELS"),
    )
    for panel in REGISTRY.titles
    for view in REGISTRY.panel(panel).views
]


class TextFile(SingleFileSnapshotExtension):
    file_extension = "txt"
    _write_mode = WriteMode.TEXT


@pytest.mark.parametrize(("panel", "view"), VIEWS)
def test_scene(snapshot, panel, view):
    shown = "\n".join(
        f"== {preset.id}: {preset.label}\n{scene_text(preset_output(panel, view.id, preset.id))}"
        for preset in view.presets
    )
    assert shown == snapshot(extension_class=TextFile)
