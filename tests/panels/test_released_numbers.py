"""Every preset of version 1.0 still gives its numbers. New presets and quantities are free."""

import pytest

from estimgui.panels import REGISTRY
from tests.catalogue import PANELS
from tests.panels.presets import preset_output
from tests.panels.released import records

RELEASED = [
    pytest.param(panel, preset, quantities, id=f"{panel}-{preset}")
    for panel in PANELS
    for preset, quantities in records.read(records.FOLDER / "quantities" / f"{panel}.json").items()
]
# An estimate of a Monte Carlo error may be improved, so only its rough size is held.
ROUGHLY = {"rel": 0.5, "abs": 0.05}
# Both ends are the largest replicate or close to it, and 1.0 gave them almost no error.
CORRECTED = {("bootstrap", "unpaired"): {"bca_mc_error": [0.088, 0.088]}}


@pytest.mark.parametrize(("panel", "preset", "released"), RELEASED)
def test_a_preset_gives_the_numbers_of_version_1(panel, preset, released):
    view, _ = REGISTRY.panel(panel).preset(preset)
    quantities = preset_output(panel, view.id, preset).report().quantities
    assert released.keys() <= quantities.keys(), "Lessons and scripts name released quantities."
    assert {name: records.compact(quantities[name]) for name in released} == {
        name: records.about(
            value, ROUGHLY if records.is_monte_carlo_error(name) else records.TOLERANCE
        )
        for name, value in (released | CORRECTED.get((panel, preset), {})).items()
    }
