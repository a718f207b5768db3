"""A pinned chart's marks, faded to lie under the live ones. No Qt."""

import math
from dataclasses import replace

import numpy as np

from estimgui.scene import marks as m
from estimgui.scene.values import has_same_axes

_PINNABLE = (m.Curve, m.Bars, m.Points, m.Rule, m.Segments, m.Contours, m.Band)


def ghost_marks(pinned: m.Chart | None, chart: m.Chart) -> list[m.Mark]:
    if pinned is None or not has_same_axes(pinned, chart):
        return []
    width = next((b.bin_width for b in chart.marks if isinstance(b, m.Bars) and b.bin_width), None)
    faded: list[m.Mark] = []
    label = "Pinned"
    for mark in pinned.marks:
        if isinstance(mark, m.Points):
            mark = replace(mark, move=None, remove=None)
        elif isinstance(mark, m.Contours):
            mark = replace(mark, filled=False)
        elif isinstance(mark, m.Bars) and mark.bin_width and width:
            # Counts in bins of another width would give as many values a different area.
            scale = width / mark.bin_width
            mark = replace(mark, top=np.multiply(mark.top, scale), fit=True)
            label = label if math.isclose(scale, 1) else "Pinned, scaled to these bins"
        if isinstance(mark, _PINNABLE):
            opacity = 0.3 if isinstance(mark, m.Bars | m.Band) else 0.75
            mark = replace(mark, observations=None, readout="")
            faded.append(replace(mark, role="muted", label="", opacity=opacity))
    return [*faded, m.Curve([], [], role="muted", label=label)]
