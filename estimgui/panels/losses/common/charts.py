"""Marks that several losses views draw."""

from collections.abc import Callable

import numpy as np

from estimgui.model.sample import Sample
from estimgui.model.settings import Changes
from estimgui.scene.common.cell_edits import dropped
from estimgui.scene.marks import Points
from estimgui.stats.arrays import Floats


def across(sample: Sample, points: int = 2) -> Floats:
    """Evenly spaced values of x, from a little before the data to a little after."""
    low, high = float(sample["x"].min()), float(sample["x"].max())
    margin = 0.03 * (high - low)
    return np.linspace(low - margin, high + margin, points)


def data_points(
    sample: Sample, move: Callable[[int, float, float], Changes] | None = None
) -> Points:
    """Draggable and removable while there are few enough."""
    if not sample.is_editable:
        return Points(sample["x"], sample["y"], size=5, observations=sample.rows)
    return Points(
        sample["x"],
        sample["y"],
        size=7,
        move=move or (lambda index, x, y: dropped(sample, index, x=x, y=y)),
        remove=sample.removed if len(sample) > 1 else None,
        observations=sample.rows,
    )
