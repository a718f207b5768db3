"""The line with the least sum of absolute errors, found exactly.

For any slope the best intercept is the median residual, which leaves a convex, piecewise linear
loss in the slope alone. Each split of the points into an upper and a lower half gives one of its
straight pieces. Crossing a falling piece with a rising one, again and again, ends on the corner at
the bottom. Every step is one partition, and ties or points in a row cannot stall it.
"""

from dataclasses import dataclass

import numpy as np

from estimgui.stats.arrays import Floats
from estimgui.stats.progress import report
from estimgui.stats.regression.least_squares import Line, intercept_through

_USUAL_STEPS = 30  # only paces the progress bar
_NUDGE = 1e-9


@dataclass(frozen=True)
class AbsoluteLine(Line):
    unique: bool  # False when other lines score exactly as well


def fit_absolute_line(x: Floats, y: Floats) -> AbsoluteLine | None:
    """The least-absolute-deviations line, or None where x is constant."""
    if x.max() == x.min():
        return None
    x_centre, y_centre = float(np.median(x)), float(np.median(y))
    across, up = x - x_centre, y - y_centre
    slope = _best_slope(across, up)
    residuals = up - slope * across
    middle = [(len(x) - 1) // 2, len(x) // 2]
    below, above = np.partition(residuals, middle)[middle]

    typical_rise = float(np.abs(up).mean())
    nudge = _NUDGE * (abs(slope) + (typical_rise or 1.0) / float(np.abs(across).mean()))
    level = any(_is_level(_halves(residuals + side * across), across) for side in (-nudge, nudge))
    unique = not level and above - below <= _NUDGE * typical_rise
    intercept = intercept_through(x_centre, y_centre + float(below + above) / 2, slope)
    return AbsoluteLine(intercept, slope, bool(unique))


def _halves(residuals: Floats) -> Floats:
    """+1 for the upper half, −1 for the lower, and 0 for a middle point."""
    half = len(residuals) // 2
    order = np.argpartition(residuals, half)
    signs = np.ones(len(residuals))
    signs[order[:half]] = -1
    signs[order[half]] = 1 - len(residuals) % 2
    return signs


def _is_level(signs: Floats, x: Floats) -> bool:
    return bool(abs(signs @ x) <= 1e-14 * np.abs(x).sum())


def _best_slope(x: Floats, y: Floats) -> float:
    # The piece for `signs` is signs·y − slope × signs·x. These two hold at slopes of ∓∞.
    falling = _halves(x)
    rising = -falling
    low, high = -np.inf, np.inf
    step = 0
    while True:
        change = falling - rising
        slope = float(change @ y / (change @ x))
        if not low < slope < high:
            return slope
        signs = _halves(y - slope * x)
        if _is_level(signs, x):
            return slope
        if signs @ x > 0:
            falling, low = signs, slope
        else:
            rising, high = signs, slope
        step += 1
        report(step / (step + _USUAL_STEPS))
