"""The surface P(k | p), with a slice through it each way."""

import numpy as np

from estimgui.model.sample import Sample
from estimgui.model.settings import Changes
from estimgui.panels.likelihood.slices.model import CHANCES, SliceResult, SliceSettings
from estimgui.scene.marks import Axis, Band, Bars, Chart, Curve, Handle, HeatMap, Points, Rule
from estimgui.scene.scene import Headline, Scene, row, stack
from estimgui.text.numbers import show


def _both(x: float, y: float) -> Changes:
    return {"p": round(x, 2), "k": y}


def _chance(x: float, y: float) -> Changes:
    return {"p": round(x, 2)}


def _heads(x: float, y: float) -> Changes:
    return {"k": x}


def draw(settings: SliceSettings, sample: Sample, result: SliceResult) -> Scene:
    n, k, p = settings.n, settings.k, settings.p
    heads, chance = np.arange(n + 1.0), float(result.distribution[k])
    k_axis, p_axis = Axis("Heads k", (-0.5, n + 0.5), whole=True), Axis("Chance p", (0, 1))
    height = Axis("P(k | p)", include=[0, 1.3 / n**0.5 if n > 2 else 1])
    surface = Chart(
        "map",
        "P(k | p), shaded by size",
        p_axis,
        k_axis,
        [
            HeatMap(CHANCES, heads, np.sqrt(result.surface), role="data"),
            Rule(x=p, role="rival2", line="solid"),
            Rule(y=k, role="data"),
            Handle("Both slices", p, k, _both),
        ],
        hint="Drag the point",
        click=_both,
        slide=True,
    )
    distribution = Chart(
        "distribution",
        f"Hold p = {show(p)}: a distribution",
        k_axis,
        height,
        [
            Bars(heads - 0.4, heads + 0.4, result.distribution, role="rival2"),
            Points(k, chance, role="guess", size=11),
        ],
        click=_heads,
        slide=True,
    )
    likelihood = Chart(
        "likelihood",
        f"Hold k = {k}: a likelihood",
        p_axis,
        height,
        [
            Band(CHANCES, result.surface[k], role="data"),
            Curve(CHANCES, result.surface[k], role="data"),
            Points(p, chance, role="guess", size=11),
        ],
        click=_chance,
        slide=True,
    )
    headlines = [
        Headline("P(k | p)", show(chance), "the same on both slices", "guess"),
        Headline("Sum over k", show(result.total), "always 1", "rival2"),
        Headline("Area over p", show(result.area), f"1/(n + 1) = 1/{n + 1}", "data"),
    ]
    sentence = (
        f"The bars add up to 1, as chances must. The curve's area is 1/{n + 1}: "
        "a likelihood compares values of p, but is not a distribution over them."
    )
    return Scene(row(surface, stack(distribution, likelihood)), headlines, sentence)
