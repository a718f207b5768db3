"""Redrawing a curve with the mouse."""

import numpy as np

from estimgui.stats.arrays import Floats


def drawn_over(knots: Floats, heights: Floats, path_x: Floats, path_y: Floats) -> Floats | None:
    """The heights at `knots`, replaced by the path wherever it has been. The latest pass wins.

    None until the path reaches a second knot, so that a stray click leaves no spike.
    """
    nearest = np.abs(path_x[:, None] - knots).argmin(axis=1).tolist()
    if min(nearest) == max(nearest):
        return None
    drawn, misses = np.array(heights, float), np.abs(path_x - knots[nearest])
    drawn[nearest[0]] = path_y[0]
    for step in range(1, len(nearest)):
        first, last = nearest[step - 1], nearest[step]
        if first != last:
            along = np.arange(abs(last - first) + 1)
            rise = (path_y[step] - drawn[first]) / along[-1]
            drawn[first + np.sign(last - first) * along] = drawn[first] + rise * along
        elif misses[step] <= misses[step - 1]:
            drawn[last] = path_y[step]
    return drawn
