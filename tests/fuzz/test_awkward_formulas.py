"""Formulas that once raised an error or did not end."""

import pytest

from estimgui.api import configure
from estimgui.scene.output import Request, compute_output
from tests.catalogue import NOT_A_NUMBER, scene_texts

CASES = [
    ("intervals", "zero_slope", {"formula": "1e-320 (1 - p)"}),
]


@pytest.mark.parametrize(("panel", "preset", "typed"), CASES)
def test_it_gives_a_scene_or_a_message(panel, preset, typed):
    output = compute_output(Request(*configure(panel, preset, None, typed), None))
    assert output.problem or not any(map(NOT_A_NUMBER.search, scene_texts(output.scene)))
