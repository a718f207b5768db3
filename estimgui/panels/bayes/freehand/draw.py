"""A pad to draw the prior on, above the posterior that follows from it."""

import numpy as np
from scipy.special import ndtr

from estimgui.model.sample import Sample
from estimgui.model.settings import Changes
from estimgui.panels.bayes.common import charts
from estimgui.panels.bayes.common.charts import ParameterAxis, ParameterFormat
from estimgui.panels.bayes.freehand.findings import findings_of
from estimgui.panels.bayes.freehand.model import FLAT, FreehandResult, FreehandSettings
from estimgui.scene.common.freehand import drawn_over
from estimgui.scene.marks import Axis, Band, Chart, Curve
from estimgui.scene.scene import Action, Scene, stack
from estimgui.stats.arrays import Floats
from estimgui.stats.bayesian.grid_posterior import Tabulated
from estimgui.text.precision import level_name
from estimgui.text.sentences import fill

_SHARES = ndtr(np.linspace(-4.2, 4.2, 57))


def draw(settings: FreehandSettings, sample: Sample, result: FreehandResult) -> Scene:
    observed, knots, posterior = result.observed, result.knots, result.posterior
    heights, ends = np.array(settings.heights), (float(knots[0]), float(knots[-1]))

    def stroke(x: Floats, y: Floats) -> Changes:
        if (drawn := drawn_over(knots, heights, x, np.clip(y, 0, 1))) is None:
            return {}
        # A hand that runs along the floor means zero.
        return {"heights": np.where(drawn < 0.015, 0.0, drawn).round(4).tolist()}

    pad = Chart(
        "prior",
        "Your prior",
        Axis(settings.wording.axis, ends),
        Axis("Relative height", (0, 1)),
        [Band(knots, heights, role="prior"), Curve(knots, heights, role="prior", line="solid")],
        hint="Hold the mouse down and draw",
        stroke=stroke,
    )
    shown = posterior.central(0.9995) if posterior and settings.zoom else ends
    theta_axis = ParameterAxis(observed, shown)
    marks = theta_axis.likelihood(observed)
    top = theta_axis.peak(observed.likelihood) if observed.likelihood else 0.0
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
        fill("The posterior after {n:observation}", {"n": observed.n}),
        Axis(settings.wording.axis, shown),
        Axis("Density", include=[0, 1.06 * top]),
        marks,
    )
    digits = (
        ParameterFormat(interval[0], (interval[1] - interval[0]) / 4)
        if interval
        else ParameterFormat(0, 0)
    )
    was = f"prior mean {digits(result.prior.mean)}" if result.prior else ""
    mean, mle = charts.estimate_headlines(result, digits, was)
    headlines = [
        mean,
        charts.credible_headline(result, digits, credible),
        mle,
        charts.map_headline(result, digits),
    ]
    return Scene(
        stack(pad, after),
        headlines,
        findings_of(result, heights, digits.count),
        actions=[
            Action("Flatten", lambda _: FLAT),
            *charts.data_actions(settings, observed),
            charts.zoom_action(settings.zoom),
        ],
        sliders=charts.hints(observed)
        | {
            key: charts.theta_hint(observed, end)
            for key, end in zip(("left_end", "right_end"), ends, strict=True)
        },
        explains=("no_data", "empty_prior"),
        main=["prior", "posterior"],
    )


def _outline(posterior: Tabulated, knots: Floats) -> Floats:
    """Where to draw it: at the drawing's corners, and by quantiles where those are too few."""
    placed = posterior.quantiles(_SHARES)
    corners = knots[(knots > placed[0]) & (knots < placed[-1])]
    is_resolved = posterior.density.max() * (knots[1] - knots[0]) < 0.07
    return np.union1d(corners, placed[[0, -1]] if is_resolved else placed)
