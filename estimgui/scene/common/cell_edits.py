"""How a sample's numbers are shown in, typed into and dragged through an editable table."""

import math

import numpy as np

from estimgui.model.sample import LARGEST_VALUE, Sample
from estimgui.model.settings import Changes
from estimgui.scene.ranges import round_step
from estimgui.stats.arrays import Floats
from estimgui.text.messages import InputError
from estimgui.text.precision import rounded_within
from estimgui.text.typed_numbers import read_number

LISTED_ROWS = 40
# A longer table cannot be read row by row anyway, so it shows just enough to see the arithmetic.
_GLIMPSE = 5


def listed(sample: Sample) -> range:
    return range(len(sample) if len(sample) <= LISTED_ROWS else _GLIMPSE)


def listing_title(sample: Sample, title: str) -> str:
    if len(sample) > LISTED_ROWS:
        return f"The first {_GLIMPSE} of {len(sample):,} rows; the last line covers them all"
    return title


def cell_text(value: float) -> str:
    """Without a thousands mark, which would be read back as a decimal comma."""
    return f"{value + 0.0:.12g}".replace("-", "−")


def cell_number(text: str) -> float:
    value = read_number(text)
    if abs(value) > LARGEST_VALUE:
        raise InputError(f"{text!r} cannot be used as a number; type one such as 12.5.")
    return value


def breadth(values: Floats) -> float:
    """The range of the values, or a stand-in of their own size if they are all equal."""
    return float(values.max() - values.min()) or abs(float(values[0])) or 1.0


def room_to_drag(values: Floats) -> tuple[float, ...]:
    """Ends for an axis that leave space to make an outlier, and do not run away from one."""
    ordered = np.sort(values)
    low, high = ordered[len(values) // 4], ordered[-1 - len(values) // 4]
    if not high - low > 1e-290:
        return ()
    step = round_step((high - low) / 4)
    reach = 1.4 * (high - low)
    return math.floor((low - reach) / step) * step, math.ceil((high + reach) / step) * step


def snapped(value: float, among: Floats) -> float:
    """A dragged value, rounded to about a pixel so that the arithmetic stays readable."""
    return rounded_within(value, breadth(among))


def dropped(sample: Sample, index: int, **places: float) -> Changes:
    """A point, dragged to new values of some columns. Whole numbers stay as they are."""
    cells = {
        key: place if float(place).is_integer() else snapped(place, sample[key])
        for key, place in places.items()
    }
    return sample.moved(index, **cells)
