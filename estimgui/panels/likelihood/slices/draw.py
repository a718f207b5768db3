"""The surface P(k | p), with a slice through it each way."""

import numpy as np

from estimgui.model.sample import Sample
from estimgui.model.settings import Changes
from estimgui.panels.likelihood.slices.findings import findings_of
from estimgui.panels.likelihood.slices.model import PROBABILITIES, SliceResult, SliceSettings
from estimgui.scene.marks import Axis, Band, Bars, Chart, Curve, Handle, HeatMap, Points, Rule
from estimgui.scene.scene import Scene, headline, row, stack
from estimgui.text.numbers import show


def _both(x: float, y: float) -> Changes:
    return {"p": round(x, 2), "k": y}


def _probability(x: float, y: float) -> Changes:
    return {"p": round(x, 2)}


def _heads(x: float, y: float) -> Changes:
    return {"k": x}


def draw(settings: SliceSettings, sample: Sample, result: SliceResult) -> Scene:
    n, k, p = settings.n, settings.k, settings.p
    heads, probability = np.arange(n + 1.0), float(result.distribution[k])
    k_axis, p_axis = Axis("Heads k", (-0.5, n + 0.5), whole=True), Axis("Probability p", (0, 1))
    height = Axis("P(k | p)", include=[0, 1.3 / n**0.5 if n > 2 else 1])
    surface = Chart(
        "map",
        "P(k | p), shaded by size",
        p_axis,
        k_axis,
        [
            HeatMap(PROBABILITIES, heads, np.sqrt(result.surface), role="data"),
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
        f"Fixed p = {show(p)}: a distribution",
        k_axis,
        height,
        [
            Bars(heads - 0.4, heads + 0.4, result.distribution, role="rival2"),
            Points(k, probability, role="guess", size=11),
        ],
        hint="Click a bar to choose k",
        click=_heads,
        slide=True,
    )
    likelihood = Chart(
        "likelihood",
        f"Fixed k = {k}: a likelihood",
        p_axis,
        height,
        [
            Band(PROBABILITIES, result.surface[k], role="data"),
            Curve(PROBABILITIES, result.surface[k], role="data"),
            Points(p, probability, role="guess", size=11),
        ],
        hint="Click to choose p",
        click=_probability,
        slide=True,
    )
    headlines = [
        headline(result, "probability", "P(k | p)", note="the same on both charts", role="guess"),
        headline(result, "sum_over_k", "Sum over k", note="always 1", role="rival2"),
        headline(result, "area_over_p", "Area over p", note=f"1/(n + 1) = 1/{n + 1}", role="data"),
    ]
    return Scene(
        row(surface, stack(distribution, likelihood)),
        headlines,
        findings_of(result),
        main=["distribution", "likelihood"],
    )
