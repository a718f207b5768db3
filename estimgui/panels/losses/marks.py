"""Marks that several losses views draw."""

from collections.abc import Callable
from functools import partial

import numpy as np

from estimgui.messages import show
from estimgui.session.sample import Sample
from estimgui.session.settings import Changes
from estimgui.stats.arrays import Floats
from estimgui.stats.least_squares import Line
from estimgui.ui.kit.cell_edits import snapped
from estimgui.ui.plot.marks import Points


def across(sample: Sample, points: int = 2) -> Floats:
    """Evenly spaced values of x, from a little before the data to a little after."""
    low, high = float(sample["x"].min()), float(sample["x"].max())
    margin = 0.03 * (high - low)
    return np.linspace(low - margin, high + margin, points)


def dropped(sample: Sample, index: int, x: float, y: float) -> Changes:
    # A whole number stays as it is, however wide the column's range.
    height = y if float(y).is_integer() else snapped(y, sample["y"])
    return sample.moved(index, x=snapped(x, sample["x"]), y=height)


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
        move=move or (partial(dropped, sample)),
        remove=sample.removed if len(sample) > 1 else None,
    )


def equation(line: Line | None) -> str:
    if line is None:
        return "undefined"
    return f"{show(line.intercept)} {'−' if line.slope < 0 else '+'} {show(abs(line.slope))}x"
