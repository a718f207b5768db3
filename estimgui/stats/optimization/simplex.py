"""A search for a minimum that needs no gradient, and so also finds one at a corner."""

from collections.abc import Callable
from typing import Any

import numpy as np

from estimgui.stats.arrays import Floats


def simplex_minimum(height: Callable[[Floats], float], start: Floats, reach: float) -> Floats:
    """Nelder and Mead's method. It can stall on a crease, so it starts again while that helps."""
    from scipy.optimize import minimize

    point, level = start, height(start)
    for attempt in range(4):
        corners = point + (-1) ** attempt * reach * np.vstack([0 * start, np.eye(len(start))])
        options: Any = {"initial_simplex": corners, "xatol": 1e-9 * reach, "fatol": np.inf}
        with np.errstate(all="ignore"):
            found = minimize(height, point, method="Nelder-Mead", options=options)
        if not found.fun < level:
            break
        is_gain = level - found.fun > 1e-12 * abs(level) + 1e-18 or level == np.inf
        point, level = found.x, found.fun
        if not is_gain:
            break
    return point
