"""A pad to draw the prior on, above the posterior that follows from it."""

import numpy as np
from scipy.special import ndtr

from estimgui.model.sample import Sample
from estimgui.model.settings import Changes
from estimgui.panels.bayes.common import charts
from estimgui.panels.bayes.common.charts import Digits, Window
from estimgui.panels.bayes.freehand.model import FLAT, FreehandResult, FreehandSettings
from estimgui.scene.common.freehand import drawn_over
from estimgui.scene.marks import Axis, Band, Chart, Curve
from estimgui.scene.scene import Action, Headline, Scene, stack
from estimgui.stats.arrays import Floats
from estimgui.stats.bayesian.grid_posterior import Tabulated
from estimgui.text.numbers import show
from estimgui.text.precision import level_name

_SHARES = ndtr(np.linspace(-4.2, 4.2, 57))


def draw(settings: FreehandSettings, sample: Sample, result: FreehandResult) -> Scene:
    evidence, knots, posterior = result.evidence, result.knots, result.posterior
    heights, ends = np.array(settings.heights), (float(knots[0]), float(knots[-1]))

    def stroke(x: Floats, y: Floats) -> Changes:
        if (drawn := drawn_over(knots, heights, x, np.clip(y, 0, 1))) is None:
            return {}
        # A hand that runs along the floor means zero.
        return {"heights": np.where(drawn < 0.015, 0.0, drawn).round(4).tolist()}

    pad = Chart(
        "prior",
        "Your prior",
        Axis(settings.words.axis, ends),
        Axis("Relative height", (0, 1)),
        [Band(knots, heights, role="prior"), Curve(knots, heights, role="prior", line="solid")],
        hint="Hold the mouse down and draw",
        stroke=stroke,
    )
    shown = posterior.central(0.9995) if posterior and settings.zoom else ends
    window = Window(evidence, shown)
    marks = window.likelihood(evidence)
    top = window.peak(evidence.likelihood) if evidence.likelihood else 0.0
    credible = f"{level_name(settings.level)} credible"
    interval = posterior.central(settings.level) if posterior else None
    if posterior and interval:
        x = np.union1d(_outline(posterior, knots), interval)
        y = np.interp(x, posterior.theta, posterior.density)
        inside = (interval[0] <= x) & (x <= interval[1])
        marks.insert(0, Band(x[inside], y[inside], label=credible, fit=False, answer=True))
        marks.append(Curve(x, y, label="Posterior", weight="thick", fit=False, answer=True))
        top = max(top, float(posterior.density.max()))
    after = Chart(
        "posterior",
        f"After {evidence.in_words()}",
        Axis(settings.words.axis, shown),
        Axis("Density", include=[0, 1.06 * top]),
        marks,
    )
    digits = Digits(interval[0], (interval[1] - interval[0]) / 4) if interval else Digits(0, 0)
    was = f"prior mean {show(result.prior.mean)}" if result.prior else ""
    headlines = [
        Headline("Posterior mean", digits(posterior.mean if posterior else None), was, "estimate"),
        Headline("MAP", digits(posterior.mode if posterior else None), "the peak", "estimate"),
        Headline("MLE", digits(evidence.mle), "the data alone", "data"),
        Headline(credible, digits.span(interval), "equal tails"),
    ]
    return Scene(
        stack(pad, after),
        headlines,
        _sentence(result, heights),
        actions=[
            Action("Flatten", lambda _: FLAT),
            *charts.data_actions(settings, evidence),
            charts.zoom_action(settings.zoom),
        ],
        sliders=charts.hints(evidence)
        | {
            key: charts.theta_hint(evidence, end)
            for key, end in zip(("left_end", "right_end"), ends, strict=True)
        },
        explains=("no_data", "empty_prior"),
    )


def _outline(posterior: Tabulated, knots: Floats) -> Floats:
    """Where to draw it: at the drawing's corners, and by quantiles where those are too few."""
    placed = posterior.quantiles(_SHARES)
    corners = knots[(knots > placed[0]) & (knots < placed[-1])]
    is_resolved = posterior.density.max() * (knots[1] - knots[0]) < 0.07
    return np.union1d(corners, placed[[0, -1]] if is_resolved else placed)


def _sentence(result: FreehandResult, heights: Floats) -> str:
    mle, posterior = result.evidence.mle, result.posterior
    if posterior is None:
        return "Draw above the floor somewhere: a prior must allow at least some values."
    if mle is None:
        return "With no data the posterior is your drawing, scaled to area 1."
    at_mle = np.interp(mle, result.knots, heights, left=0, right=0)
    if not at_mle:
        return (
            f"The data point to {show(mle)}, but your prior gives that zero. Zero times any "
            "likelihood is zero, so no amount of data can bring it back."
        )
    if not np.ptp(heights):
        return "With a flat prior the posterior has the likelihood's shape. Draw to bend it."
    if posterior.peaks > 1:
        return (
            f"The posterior has {posterior.peaks} humps, so no one number sums it up. At each "
            "point it is your prior's height times the likelihood, scaled to area 1."
        )
    return "At each point the posterior is your prior's height times the likelihood, rescaled."
