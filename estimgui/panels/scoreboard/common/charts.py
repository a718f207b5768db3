"""Marks that set each prediction beside what happened."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from estimgui.model.sample import Sample
from estimgui.model.settings import Changes
from estimgui.scene.marks import Axis, Mark, Points, Role, Segments
from estimgui.stats.arrays import Floats

# Beyond this many rows, a mark for each row is too crowded to read.
FEW_ROWS = 20
RULE_ROLES: dict[str, Role] = {"mae": "rival4", "brier": "rival2", "log_loss": "estimate"}
Rounding = Mapping[str, Callable[[float], float]]
"""For `actual` and `predicted`: from the height of a drag to the cell's new value."""


def error_marks(
    sample: Sample, predicted: Floats, labels: tuple[str, str], rounding: Rounding | None
) -> list[Mark]:
    """Without `rounding`, nothing can be dragged."""

    def mover(key: str) -> Callable[[int, float, float], Changes] | None:
        if rounding is None:
            return None
        return lambda index, _, height: sample.moved(index, **{key: rounding[key](height)})

    actual, places = sample["actual"], np.arange(len(sample))
    remove = sample.removed if rounding and len(sample) > 1 else None
    forecast, happened = labels
    return [
        Segments(places, actual, places, predicted, role="error", observations=sample.rows),
        # First, so that it is the one grabbed where the two coincide.
        Points(
            places,
            predicted,
            role="guess",
            label=forecast,
            size=13,
            move=mover("predicted"),
            remove=remove,
            observations=sample.rows,
        ),
        Points(
            places,
            actual,
            label=happened,
            shape="square",
            move=mover("actual"),
            remove=remove,
            observations=sample.rows,
        ),
    ]


def row_axis(sample: Sample, label: str) -> Axis:
    numbers: Sequence[str] = [str(row + 1) for row in sample.rows]
    return Axis(label, (-0.6, len(sample) - 0.4), categories=numbers)
