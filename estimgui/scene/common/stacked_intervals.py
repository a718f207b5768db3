"""Many samples' intervals, one above another."""

import numpy as np

from estimgui.scene.marks import Mark, Points, Role, Segments
from estimgui.stats.arrays import Bools, Floats

MISSED = "Misses the truth"


def stacked_intervals(low: Floats, high: Floats, missed: Bools, role: Role) -> list[Mark]:
    """The rows count from 1. Which of them miss the truth is part of the answer."""
    rows = np.arange(1, len(low) + 1)
    misses = low[missed], rows[missed], high[missed], rows[missed]
    marks: list[Mark] = [
        Segments(low, rows, high, rows, role=role, label="Interval", fit=False),
        Segments(*misses, role="error", label=MISSED, weight="thick", fit=False, answer=True),
    ]
    # An interval can shrink to a point, which a line would not show.
    if (empty := low == high).any():
        lost = empty & missed
        marks += [
            Points(low[empty], rows[empty], role=role, size=4),
            Points(low[lost], rows[lost], role="error", size=6, answer=True),
        ]
    return marks
