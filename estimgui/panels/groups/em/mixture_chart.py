"""The values, coloured by responsibility, under components that can be dragged."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np

from estimgui.model.sample import Sample
from estimgui.model.settings import Changes
from estimgui.panels.groups.em.model import EmResult
from estimgui.panels.groups.em.settings import START, EmSettings
from estimgui.scene.marks import Axis, Bars, Chart, Curve, Handle, Mark, Points, Role
from estimgui.stats.arrays import Floats
from estimgui.stats.mixtures.normal import Mixture
from estimgui.stats.sampling.histogram import bin_edges, places_in_line

NAMES = "ABCDE"
MOST_DOTS = 500
_COLOURS: tuple[Role, ...] = ("estimate", "rival2", "rival3", "rival1", "rival4")
"""The first two are far apart, so that a blend of them is easy to see."""
_SHADES = 4
_ROOT_TWO_PI = math.sqrt(2 * math.pi)


def mixture_chart(settings: EmSettings, sample: Sample, result: EmResult) -> Chart:
    x, mixture = sample["x"], result.mixture
    bins = int(np.clip(1.8 * math.sqrt(len(x)), 8, 40))
    edges = bin_edges(np.sort(x), x.min(), x.max(), bins)
    width, last = edges[1] - edges[0], len(edges) - 2
    cells = np.minimum((x - edges[0]) // width, last).astype(np.intp)
    unit = 1 / (len(x) * width)
    heights, margin = np.bincount(cells, minlength=last + 1) * unit, 0.12 * np.ptp(x)
    span = min(x.min() - margin, edges[0]), max(x.max() + margin, edges[-1])
    top = 1.35 * heights.max()
    near = mixture.means[:, None] + mixture.sds[:, None] * np.linspace(-4, 4, 41)
    grid = np.sort(np.append(np.linspace(*span, 40), near.clip(*span)))
    marks: list[Mark] = [Bars(edges[:-1], edges[1:], heights, role="muted", opacity=0.25)]
    marks += _dots(sample, (places_in_line(cells) + 0.5) * unit, result)
    if settings.source == "simulated":
        even = np.linspace(*span, 100)
        truth = np.exp(settings.truth.log_terms(even)).sum(axis=0)
        marks.append(Curve(even, truth, role="truth", label="Truth", weight="thin"))
    total = np.exp(mixture.log_terms(grid)).sum(axis=0)
    marks.append(Curve(grid, total, role="theory", label="Mixture", fit=False))
    peaks = mixture.weights / mixture.sds / _ROOT_TWO_PI
    bell = np.exp(-0.5 * np.linspace(-4, 4, 41) ** 2)
    for k, peak in enumerate(peaks):
        marks.append(
            Curve(near[k], peak * bell, role=_COLOURS[k], line="solid", label=NAMES[k], fit=False)
        )
    for k, peak in enumerate(np.minimum(peaks, 0.97 * top)):
        mean, sd = mixture.means[k], mixture.sds[k]
        marks += [
            Handle(f"Mean of {NAMES[k]}", mean, peak, partial(_move_peak, mixture, k, peak)),
            Handle(
                f"SD of {NAMES[k]}", mean + sd, peak * bell[25], partial(_widen, mixture, k), "x"
            ),
        ]
    return Chart(
        "mixture",
        "The mixture" if len(x) <= MOST_DOTS else f"The mixture, and {MOST_DOTS} of the values",
        Axis(sample.name("x"), span),
        Axis("Density", (0, top)),
        marks,
        hint="Drag a peak or a side",
    )


def _dots(sample: Sample, heights: Floats, result: EmResult) -> Iterator[Mark]:
    shown = np.linspace(0, len(sample) - 1, min(len(sample), MOST_DOTS)).astype(np.intp)
    x, y = sample["x"][shown], heights[shown]
    size = 10 if len(x) < 50 else 8 if len(x) <= 200 else 6
    if result.last_e_step is None:
        yield Points(x, y, size=size, readout="x")
        return
    shares = result.run.mixtures[result.last_e_step].e_step(x)[0]
    # Each colour is painted over the earlier ones, as thickly as leaves the right blend.
    shades = np.rint(_SHADES * shares / np.maximum(shares.cumsum(axis=0), 1e-300))
    shades[0] = _SHADES
    covered = np.zeros(len(x), dtype=bool)
    for shade in shades[::-1]:
        shade[covered] = 0
        covered |= shade == _SHADES
    for k, shade in enumerate(shades):
        for level in np.unique(shade[shade > 0]):
            at = shade == level
            yield Points(
                x[at], y[at], role=_COLOURS[k], size=size, opacity=level / _SHADES, readout="x"
            )


def _restart(weights: Floats, means: Floats, sds: Floats) -> Changes:
    start = zip(START, (weights.tolist(), means.tolist(), sds.tolist()), strict=True)
    return {**dict(start), "steps": 0, "e_step": False}


def _move_peak(mixture: Mixture, k: int, peak: float, x: float, y: float) -> Changes:
    """Sideways moves the mean. Upwards raises the weight, which the others then share."""
    weights, means = mixture.weights.copy(), mixture.means.copy()
    means[k] = x
    if rest := np.delete(weights, k).sum():
        own = np.clip(weights[k] * y / peak, 0.02, 0.98)
        weights *= (1 - own) / rest
        weights[k] = own
    return _restart(weights, means, mixture.sds)


def _widen(mixture: Mixture, k: int, x: float, y: float) -> Changes:
    sds = mixture.sds.copy()
    sds[k] = abs(x - mixture.means[k]) or sds[k]
    return _restart(mixture.weights, mixture.means, sds)
