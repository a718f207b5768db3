"""The values at which a slider stops: round numbers, evenly spread. No Qt."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from estimgui.model.fields import Scale
from estimgui.scene.ranges import round_step
from estimgui.stats.arrays import Floats

STOPS = 240


def _roundest(values: Floats, share: float) -> list[float]:
    """Each positive value with the fewest digits that leave it within `share` of itself."""
    mantissas = values / 10 ** np.floor(np.log10(values)) * 10.0 ** np.arange(16)[:, None]
    fits = np.abs(np.rint(mantissas) - mantissas) <= mantissas * share
    fits[-1] = True
    pairs = zip(values.tolist(), fits.argmax(axis=0).tolist(), strict=True)
    return [float(f"{value:.{decimals}e}") for value, decimals in pairs]


@lru_cache(maxsize=64)
def slider_stops(scale: Scale, whole: bool) -> tuple[float, ...]:
    least, most = scale.bounds
    low, high = (min(most, max(least, end)) for end in scale.span)
    if not high > low:
        return (low,)
    if scale.log and low > 0:
        step = (math.log(high) - math.log(low)) / STOPS
        even = np.exp(math.log(low) + step * np.arange(1, STOPS))
        values = _roundest(even, step / 2) + [0.0] * (least == 0)
    else:
        step = max(round_step((high - low) / STOPS), whole)
        steps = range(math.ceil(low / step), math.floor(high / step) + 1)
        decimals = -math.floor(math.log10(step))
        values = [min(high, max(low, round(index * step, decimals))) for index in steps]
    # Ends that come from data give way to the round numbers just inside them.
    ends = [end for end in (low, high) if end == float(f"{end:.4g}") or end in scale.bounds]
    return tuple(sorted({float(round(v)) if whole else v for v in (*values, *ends)})) or (low,)


def nearest_stop(stops: Sequence[float], value: float) -> int:
    above = min(bisect_left(stops, value), len(stops) - 1)
    return min(above, max(0, above - 1), key=lambda index: abs(stops[index] - value))
