"""Marks that show a distribution, for any panel."""

import math
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from estimgui.scene.marks import Bars, Curve, Role
from estimgui.scene.ranges import round_step
from estimgui.stats.arrays import Floats
from estimgui.stats.families import Family, Theta

MOST_BARS = 45


def has_bars(family: Family, low: float, high: float) -> bool:
    """Whether each value gets a bar of its own; a wide family of counts is drawn as a curve."""
    return family.discrete and high - low <= MOST_BARS


def density(family: Family, theta: Theta, x: Floats) -> Floats:
    allowed = family.allows(x)
    heights = np.zeros(len(x))
    # Beside a pole, such as a gamma's with a tiny shape, the density passes what a float holds.
    heights[allowed] = np.exp(np.minimum(family.log_density(x[allowed], theta), 600))
    return heights


def density_curve(family: Family, theta: Theta, low: float, high: float) -> tuple[Floats, Floats]:
    """Even steps, plus quantiles to resolve a narrow peak, plus both sides of any jump."""
    inner, ends = family.curve_points(theta, low, high)
    hair = 1e-9 * (high - low)
    x = np.concatenate([np.linspace(low, high, 50), inner, ends - hair, ends + hair])
    x = x[(x >= low) & (x <= high)]
    x = np.unique(np.round(x) if family.discrete else x)
    return x, density(family, theta, x)


def distribution(
    family: Family,
    theta: Theta,
    span: tuple[float, float],
    role: Role,
    label: str,
    sides: tuple[float, float] = (-0.4, 0.4),
) -> Bars | Curve:
    """`sides` places each bar around its whole number. The curve runs past `span` on both sides."""
    low, high = span
    if has_bars(family, low, high):
        x = np.arange(np.ceil(low) - 3, high + 4)
        x = x[family.allows(x)]
        mark: Bars | Curve = Bars(x + sides[0], x + sides[1], density(family, theta, x))
    else:
        margin = (high - low) / 3
        mark = Curve(*density_curve(family, theta, low - margin, high + margin))
    return replace(mark, role=role, label=label, fit=False)


def count_bars(
    edges: Floats, counts: ArrayLike, *, role: Role = "estimate", label: str = "", fit: bool = True
) -> Bars:
    """A histogram of counts in equal bins."""
    width = float(edges[1] - edges[0])
    return Bars(edges[:-1], edges[1:], counts, bin_width=width, role=role, label=label, fit=fit)


def headroom(height: float) -> float:
    """A round number a little above `height`, so that an axis changes seldom."""
    step = round_step(height / 4)
    return math.ceil(1.04 * height / step) * step


def off_chart(number: float) -> str:
    """For the end of a title, which unlike a hint stays in an exported figure."""
    return f" ({int(number):,} off the chart)" if number else ""


def peak_height(family: Family, theta: Theta) -> float:
    """How tall an axis must be. A density that is infinite at its edge runs off the top."""
    heights = density(family, theta, family.quantile(np.linspace(0.04, 0.96, 25), theta))
    return float(heights.max() if family.discrete else min(heights.max(), 6 * np.median(heights)))
