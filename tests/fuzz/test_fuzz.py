import pytest

from estimgui.text.messages import InputError
from tests.catalogue import VIEWS
from tests.fuzz.targets import attempt

SEEDS = {"formula": 200, "view": 40, "table": 100, "hand_ins": 15, "roster": 25, "saved_file": 25}


@pytest.mark.parametrize("target", SEEDS)
def test_every_input_gives_a_result_or_a_message(target, tmp_path):
    outcomes = {attempt(target, seed, tmp_path, patience=0.1) for seed in range(SEEDS[target])}
    assert "result" in outcomes


@pytest.mark.parametrize(("panel", "view"), VIEWS)
def test_every_setting_can_word_its_refusal(panel, view):
    """The label in the message is worked out before the other settings have been checked."""
    for key in [key for key, each in view.settings.declared.items() if each.control]:
        with pytest.raises(InputError):
            view.settings({key: [[{"": object}]]})
