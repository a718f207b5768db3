"""Every panel has the same shape, so that a newcomer knows where to look."""

from pathlib import Path

import pytest

import estimgui.panels
from estimgui.panels import REGISTRY
from tests.catalogue import PANELS

ROOT = Path(estimgui.panels.__file__).parent
COMMON = {"settings", "compute", "charts", "wording", "findings"}


def parts(folder):
    """Its modules and the folders that hold any, without what Python itself adds."""
    modules = {path.stem for path in folder.glob("*.py")} - {"__init__"}
    return modules | {path.relative_to(folder).parts[0] for path in folder.glob("*/**/*.py")}


def test_every_panel_folder_is_in_the_registry():
    assert parts(ROOT) == set(REGISTRY.titles)


@pytest.mark.parametrize("panel", PANELS)
def test_a_panel_holds_a_folder_for_each_view_that_it_lists(panel):
    views = {view.id for view in REGISTRY.panel(panel).views}
    assert parts(ROOT / panel) - {"common"} == views
    for view in views:
        files = {path.name for path in (ROOT / panel / view).iterdir()}
        assert files >= {"model.py", "draw.py", "guide.md"}, view


@pytest.mark.parametrize("panel", PANELS)
def test_what_views_share_has_fixed_names(panel):
    assert parts(ROOT / panel / "common") <= COMMON
