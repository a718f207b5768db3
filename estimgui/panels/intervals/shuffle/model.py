import math
from dataclasses import dataclass

import numpy as np

from estimgui.model.fields import Choice, Integer, Scale
from estimgui.model.memo import Memo
from estimgui.model.sample import Sample
from estimgui.model.sources import (
    ColumnChoice,
    DataSettings,
    example_choice,
    source_choice,
    typed_columns,
)
from estimgui.model.view import Preset, Result, View
from estimgui.panels.intervals.common.compute import group_rows
from estimgui.panels.intervals.common.settings import group_settings
from estimgui.stats.arrays import Floats, Ints
from estimgui.stats.monte_carlo import share_error
from estimgui.stats.resampling.permutation import PermutationTest
from estimgui.text.messages import InputError

MOST_SHUFFLES = 100_000


class ShuffleSettings(DataSettings):
    source = source_choice("example", simulated=None)
    example = example_choice("mice")
    typed = typed_columns({"score": [71, 78, 85, 52, 58, 63], "group": list("AAABBB")})
    x = ColumnChoice("", "Values", "The column that holds the observations.")
    group, first, second = group_settings()
    statistic = Choice(
        "mean",
        "Compare",
        "What is compared between the groups.",
        {"mean": "Means", "median": "Medians"},
    )
    shuffles = Integer(
        200,
        "Shuffles",
        "How many times the group labels are shuffled.",
        Scale((1, 10_000), (1, MOST_SHUFFLES), log=True),
    )

    def reseed_label(self) -> str:
        return "New shuffles"


@dataclass(frozen=True)
class ShuffleResult(Result):
    test: PermutationTest
    rows: Ints
    """Where each of the test's values stands in the sample."""
    differences: Floats
    prepared: Floats
    """The sorted differences of these and some later shuffles, so that the bins hold still."""
    extreme: int
    p_value: float
    error: float


_tests: Memo[tuple[PermutationTest, Ints]] = Memo(2)
_shuffles: Memo[tuple[Floats, Floats]] = Memo(3)


def compute(settings: ShuffleSettings, sample: Sample) -> ShuffleResult:
    def make() -> tuple[PermutationTest, Ints]:
        first, second = group_rows(settings, sample, 1)
        rows = np.concatenate([first, second])
        if np.ptp(sample["x"][rows]) == 0:
            raise InputError("All values are equal, so a shuffle changes nothing; change a value.")
        return PermutationTest(sample["x"][rows], len(first), settings.statistic), rows

    test, rows = _tests.get((sample, settings.first, settings.second, settings.statistic), make)
    shuffles = settings.shuffles
    ahead = 10 ** max(3, math.ceil(math.log10(shuffles))) if len(rows) <= 500 else shuffles
    every, prepared = _shuffles.get(
        (test, settings.seed, ahead),
        lambda: (found := test.shuffled(settings.seed, ahead), np.sort(found)),
    )
    differences = every[:shuffles]
    extreme = int(test.is_extreme(differences).sum())
    p_value, error = (extreme + 1) / (shuffles + 1), share_error(extreme, shuffles)
    quantities: dict[str, object] = {
        "difference": test.observed,
        "shuffled_difference": float(differences[-1]),
        "extreme": extreme,
        "p_value": p_value,
        "p_value_mc_error": error,
    }
    if test.every_split is not None:
        quantities |= {"exact_p_value": test.exact_p_value, "splits": len(test.every_split)}
    parts = test, rows, differences, prepared, extreme, p_value, error
    return ShuffleResult(*parts, quantities=quantities)


_PENGUINS = {"example": "penguins", "x": "bill_length_mm", "group": "sex", "shuffles": 1000}
PRESETS = [
    Preset("mice", "Does the treatment help the mice?"),
    Preset("first_shuffle", "Start with one shuffle", {"shuffles": 1}),
    Preset("medians", "Compare the medians", {"statistic": "median", "shuffles": 1000}),
    Preset("clear_difference", "A clear difference: penguins", _PENGUINS),
    Preset("tiny_groups", "Groups too small to show a difference", {"source": "typed"}),
]
VIEW = View(
    "shuffle",
    "Permutation test",
    "Could chance alone explain the difference?",
    ShuffleSettings,
    compute,
    PRESETS,
)
