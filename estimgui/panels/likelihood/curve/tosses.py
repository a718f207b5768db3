"""A few tosses of a coin, with their likelihood written out as a product."""

import math
from dataclasses import replace

import numpy as np

from estimgui.model.sample import EDITABLE_ROWS, Sample
from estimgui.model.view import Result
from estimgui.panels.likelihood.curve.model import CurveResult, LikelihoodCurveSettings
from estimgui.scene.common.coin import as_tosses, holds_tosses, toss_actions
from estimgui.scene.marks import Axis, Chart, Mark, Points, Text
from estimgui.scene.scene import Action, Draw, Scene, stack
from estimgui.stats.arrays import Floats
from estimgui.text.numbers import show

MOST_FACTORS = 10


def _product_chart(tosses: Floats, p: float) -> Chart:
    """Under each coin stands its probability: p for heads, and 1 − p for tails."""
    n, factors = len(tosses), np.where(tosses == 1, p, 1 - p)
    places = np.arange(n)
    marks: list[Mark] = [
        Text(place, 0.74, "H" if toss else "T", "centre")
        for place, toss in zip(places.tolist(), tosses, strict=True)
    ]
    marks += [
        Points(places[tosses == 1], 0.74, size=26, hollow=True, role="data", readout=""),
        Points(places[tosses == 0], 0.74, size=26, hollow=True, role="muted", readout=""),
    ]
    for place, factor in enumerate(factors.tolist()):
        text = f"{show(factor, 3)} {'×' if place < n - 1 else '≈'}"
        marks.append(Text(place + 0.1, 0.2, text, "centre", role="guess"))
    marks.append(Text(n - 0.45, 0.2, show(math.prod(factors)), "right", role="guess", answer=True))
    spare = (MOST_FACTORS - n) / 2
    return Chart(
        "product",
        "The likelihood is a product: p for each head, and 1 − p for each tail",
        Axis("", (-0.5 - spare, n + 1.2 + spare), categories=[]),
        Axis("", (0, 1.05), categories=[]),
        marks,
    )


def with_tosses(draw: Draw) -> Draw:
    """Adds the buttons and the product where the data are a coin's, even before its first toss."""

    def drawn(settings: LikelihoodCurveSettings, sample: Sample, result: Result) -> Scene:
        scene = draw(settings, sample, result)
        if settings.family != "bernoulli" or not holds_tosses(settings, sample):
            return scene
        p = result.theta[0] if isinstance(result, CurveResult) else None
        held = {"guess": settings.guess if p is None else p, "copies": settings.repeats}
        actions = [
            *toss_actions(
                lambda x: {**as_tosses([*sample["x"].tolist(), x]), **held},
                len(sample) < EDITABLE_ROWS,
            ),
            Action("Clear the tosses", lambda _: {**as_tosses([]), **held}, len(sample) > 0),
            *scene.actions,
        ]
        if p is None or settings.repeats > 1 or len(sample) > MOST_FACTORS:
            return replace(scene, actions=actions)
        layout = stack(scene.layout, _product_chart(sample["x"], p), weights=(3.1, 1))
        # The coins already show the data, so their bars wait for Details.
        return replace(scene, actions=actions, layout=layout, main=["curve", "product"])

    return drawn
