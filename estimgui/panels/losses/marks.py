"""Marks that several losses views draw."""

from collections.abc import Callable

import numpy as np

from estimgui.session.sample import Sample
from estimgui.session.settings import Changes
from estimgui.stats.arrays import Floats
from estimgui.ui.kit.cell_edits import dropped
from estimgui.ui.plot.marks import Points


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
        return Points(sample["x"], sample["y"], size=5)
    return Points(
        sample["x"],
        sample["y"],
        size=7,
        move=move or (lambda index, x, y: dropped(sample, index, x=x, y=y)),
        remove=sample.removed if len(sample) > 1 else None,
    )
