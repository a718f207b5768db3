import numpy as np
import pytest

from estimgui.model.evaluate import prepare
from estimgui.panels.biasvariance.common.compute.holdout import hold_out
from estimgui.panels.biasvariance.common.settings.complexity import DEGREE, NEIGHBOURS, PENALTY
from estimgui.panels.biasvariance.folds.model import FoldsSettings
from tests.panels.caches import clear_caches

SETTINGS, SAMPLE = prepare(FoldsSettings({"design": "random"}), None)
FIRST = {
    "settings": SETTINGS,
    "sample": SAMPLE,
    "complexity": PENALTY,
    "candidates": np.array([1.0, 2.0]),
    "level": 1.0,
    "folds": 3,
    "fold": 0,
}


@pytest.mark.parametrize(
    "change",
    [
        {"candidates": np.array([1.0, 3.0])},
        {"complexity": DEGREE},
        {"complexity": NEIGHBOURS},
        {"folds": 4},
        {"fold": 1},
        {"fold": None},
        {"settings": SETTINGS.changed({"seed": 2})},
        {"settings": SETTINGS.changed({"source": "typed"})},  # rescales x
        {"sample": prepare(SETTINGS.changed({"noise": 0.5}), None)[1]},
    ],
)
def test_an_earlier_result_is_never_reused_for_other_inputs(change):
    def errors(arguments):
        holdout = hold_out(**arguments)
        return holdout.folds.by_fold.tolist(), holdout.training.tolist()

    clear_caches()
    first, after_first = errors(FIRST), errors(FIRST | change)
    clear_caches()
    assert first != after_first == errors(FIRST | change)
