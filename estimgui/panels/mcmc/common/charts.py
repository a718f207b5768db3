"""The posterior's contours, a start's handle, and the histogram over the exact posterior."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from estimgui.model.common.families import parameter_name
from estimgui.model.settings import Changes
from estimgui.model.view import Result
from estimgui.panels.mcmc.common.compute import is_possible
from estimgui.scene.common.distributions import headroom, off_chart
from estimgui.scene.marks import Axis, Bars, Chart, Contours, Curve, Handle, Mark, Role
from estimgui.scene.scene import Headline, headline
from estimgui.stats.arrays import Floats
from estimgui.stats.mcmc.posterior import Posterior
from estimgui.text.numbers import percent, show
from estimgui.text.precision import digits_for, error_note


def parameter_axis(posterior: Posterior, index: int) -> Axis:
    name = parameter_name(posterior.family.parameters[index])
    return Axis(name, posterior.exact.marginals[index].span)


def digits_of(posterior: Posterior, index: int) -> int:
    low, high = posterior.exact.marginals[index].span
    return digits_for(posterior.exact.peak[index], (high - low) / 8)


@lru_cache(maxsize=2)
def posterior_contours(posterior: Posterior) -> Contours:
    across, up = (np.linspace(*each.span, 80) for each in posterior.exact.marginals)
    logs = posterior.log_densities([across[:, None], up[None]]).T
    # The root of the drop is nearly a cone, which a coarse grid traces well.
    cone = np.sqrt(np.clip(max(logs.max(), -1e300) - logs, 0, 1e4))
    return Contours(across, up, cone, [0.5, 1, 1.5, 2, 2.6], filled=True, role="muted")


def exact_curve(posterior: Posterior, index: int) -> Curve:
    return Curve(*posterior.exact.marginals[index].curve, role="theory", label="Exact posterior")


def density_axis(posterior: Posterior, index: int) -> Axis:
    heights = posterior.exact.marginals[index].curve[1]
    return Axis("Density", (0, headroom(1.3 * float(heights[1:-1].max()))))


def start_handle(
    posterior: Posterior, name: str, key: str, start: Floats, role: Role = "guess"
) -> Handle:
    def move(*place: float) -> Changes:
        pairs = zip(place, posterior.exact.marginals, strict=False)
        theta = [min(max(value, each.span[0]), each.span[1]) for value, each in pairs]
        return {key: theta} if is_possible(posterior, theta) else {}

    return Handle(name, start[0], start[1] if posterior.size == 2 else None, move, role=role)


def histogram_chart(
    posterior: Posterior, index: int, draws: Floats, handles: Sequence[Mark] = ()
) -> Chart:
    bins = 12 if draws.size < 200 else 24 if draws.size < 2000 else 36
    counts, edges = np.histogram(draws, bins, posterior.exact.marginals[index].span)
    heights = counts / np.diff(edges) / max(draws.size, 1)
    marks = [
        Bars(edges[:-1], edges[1:], heights, label="Draws"),
        exact_curve(posterior, index),
        *handles,
    ]
    symbol = posterior.family.parameters[index].symbol
    return Chart(
        "histogram",
        f"Draws of {symbol}{off_chart(draws.size - counts.sum())}",
        parameter_axis(posterior, index),
        density_axis(posterior, index),
        marks,
        hint="Drag the starts" if handles else "",
    )


def mean_headline(result: Result, posterior: Posterior, index: int, error: float = 0) -> Headline:
    digits, symbol = digits_of(posterior, index), posterior.family.parameters[index].symbol
    exact = posterior.exact.marginals[index]
    # The grid's error is a share of the posterior's width, so a mean near 0 has fewer right digits.
    right = digits_for(exact.mean or 0, (exact.span[1] - exact.span[0]) / 80, fewest=1)
    return headline(
        result,
        f"posterior_mean[{index}]",
        f"Average draw of {symbol}",
        write=lambda value: show(value, digits),
        note=error_note(error, exact.mean, min(digits, right)),
        role="estimate",
    )


def acceptance_headline(result: Result) -> Headline:
    return headline(result, "acceptance_rate", "Acceptance rate", write=percent)
