"""The Q-Q plot: sorted values against the quantiles that a distribution expects."""

from collections.abc import Callable

import numpy as np

from estimgui.scene.marks import Axis, Chart, Curve, Points, Role
from estimgui.stats import special
from estimgui.stats.arrays import Floats, Ints


def plotting_positions(n: int) -> Floats:
    """The probability at which each sorted value is drawn, as R's `ppoints` gives it."""
    offset = 3 / 8 if n <= 10 else 1 / 2
    return np.asarray((np.arange(1, n + 1) - offset) / (n + 1 - 2 * offset))


def quantile_chart(
    values: Floats,
    label: str,
    quantile: Callable[[Floats], Floats] | None = None,
    *,
    expected: str = "Normal quantile",
    title: str = "Q-Q plot",
    role: Role = "data",
    observations: Ints | None = None,
    answer: bool = False,
) -> Chart:
    """With a fitted distribution's `quantile` function, the line is y = x.

    Without one, the quantiles are standard normal and the line joins the quartiles, as in R.
    """
    positions = np.empty(len(values))
    positions[np.argsort(values, kind="stable")] = plotting_positions(len(values))
    across = (quantile or special.ndtri)(positions)
    ends = heights = np.array([across.min(), across.max()])
    if quantile is None:
        low, high = np.quantile(values, [0.25, 0.75])
        heights = (low + high) / 2 + (high - low) / 2 * ends / special.ndtri(0.75)
    size = 8 if len(values) <= 50 else 4
    marks = [
        Curve(ends, heights, role="theory", fit=False, answer=answer),
        Points(across, values, role=role, size=size, observations=observations, answer=answer),
    ]
    return Chart("qq", title, Axis(expected), Axis(label), marks)
