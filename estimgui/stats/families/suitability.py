"""Whether a family is a sensible model for some values, which is more than being possible."""

import numpy as np

from estimgui.stats.arrays import Floats
from estimgui.stats.families import FAMILIES, Family

FEWEST_COUNTS = 10
SMALL_COUNT = 5


def is_yes_no(values: Floats) -> bool:
    return len(values) > 0 and bool(FAMILIES["bernoulli"].allows(values).all())


def looks_poisson(values: Floats) -> bool:
    """Being whole is not enough: heights and marks are, and would get wrong intervals."""
    are_counts = len(values) >= FEWEST_COUNTS and FAMILIES["poisson"].allows(values).all()
    return bool(are_counts and values.min() == 0 and _variance_is_near_mean(values, 1.5))


def family_suits(family: Family, values: Floats) -> bool:
    if not len(values) or not family.allows(values).all():
        return False
    if family.is_typed:
        return True
    if is_yes_no(values):
        return family is FAMILIES["bernoulli"]
    return not family.discrete or values.min() <= SMALL_COUNT or _variance_is_near_mean(values, 2)


def _variance_is_near_mean(values: Floats, factor: float) -> bool:
    mean = values.mean()
    return len(values) < 2 or bool(mean / factor <= np.var(values, ddof=1) <= mean * factor)
