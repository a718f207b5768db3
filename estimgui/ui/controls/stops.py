"""The values at which a slider stops: round numbers, evenly spread. No Qt."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache

from estimgui.session.fields import Scale
from estimgui.ui.plot.ranges import round_step

STOPS = 240


def _roundest(value: float, tolerance: float) -> float:
    shortened = (float(f"{value:.{digits}g}") for digits in range(1, 18))
    return next(short for short in shortened if abs(short - value) <= tolerance)


@lru_cache(maxsize=64)
def slider_stops(scale: Scale, whole: bool) -> tuple[float, ...]:
    least, most = scale.bounds
    low, high = (min(most, max(least, end)) for end in scale.span)
    if not high > low:
        return (low,)
    if scale.log and low > 0:
        step = (math.log(high) - math.log(low)) / STOPS
        even = (math.exp(math.log(low) + step * index) for index in range(1, STOPS))
        values = [_roundest(value, value * step / 2) for value in even] + [0.0] * (least == 0)
    else:
        step = max(round_step((high - low) / STOPS), whole)
        steps = range(math.ceil(low / step), math.floor(high / step) + 1)
        values = [min(high, max(low, _roundest(index * step, step * 1e-6))) for index in steps]
    # Ends that come from data give way to the round numbers just inside them.
    ends = [end for end in (low, high) if end == float(f"{end:.4g}") or end in scale.bounds]
    return tuple(sorted({float(round(v)) if whole else v for v in (*values, *ends)})) or (low,)


def nearest_stop(stops: Sequence[float], value: float) -> int:
    above = min(bisect_left(stops, value), len(stops) - 1)
    return min(above, max(0, above - 1), key=lambda index: abs(stops[index] - value))
