"""Many samples' intervals, one above another."""

import numpy as np

from estimgui.scene.marks import Mark, Points, Role, Segments
from estimgui.stats.arrays import Bools, Floats


def stacked_intervals(low: Floats, high: Floats, missed: Bools, role: Role) -> list[Mark]:
    """The rungs count from 1. Which of them miss the truth is part of the answer."""
    rungs = np.arange(1, len(low) + 1)
    misses = low[missed], rungs[missed], high[missed], rungs[missed]
    marks: list[Mark] = [
        Segments(low, rungs, high, rungs, role=role, label="Interval", fit=False),
        Segments(*misses, role="error", label="Miss", weight="thick", fit=False, answer=True),
    ]
    # An interval can shrink to a point, which a line would not show.
    if (empty := low == high).any():
        lost = empty & missed
        marks += [
            Points(low[empty], rungs[empty], role=role, size=4),
            Points(low[lost], rungs[lost], role="error", size=6, answer=True),
        ]
    return marks
