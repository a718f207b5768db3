"""The fits and their error along x, with the predictions at the probe."""

from dataclasses import replace

import numpy as np

from estimgui.model.sample import Sample
from estimgui.model.settings import Changes
from estimgui.panels.biasvariance.common.charts import (
    bias_headline,
    fits_chart,
    new_data_headline,
    simulated_note,
    stacked_bands,
    x_axis,
)
from estimgui.panels.biasvariance.common.compute.repeated_fits import ErrorParts
from estimgui.panels.biasvariance.common.settings.population import PLOTTED
from estimgui.panels.biasvariance.probe.findings import findings
from estimgui.panels.biasvariance.probe.model import ProbeResult, ProbeSettings
from estimgui.scene.marks import Axis, Bars, Chart, Curve, Handle, Mark, Rule, Segments
from estimgui.scene.scene import Scene, SliderHint, headline, row, stack

_Z = np.linspace(-3.6, 3.6, 37)
_BINS = np.linspace(-5, 5, 31)


def _spread_chart(result: ProbeResult) -> Chart:
    population, sd = result.repeated.population, result.along.variance[-1] ** 0.5
    marks: list[Mark] = []
    if sd > 0:
        edges = result.mean_fit + sd * _BINS
        counts, _ = np.histogram((result.predictions - result.mean_fit) / sd, _BINS)
        # Heights are densities, as shares of the exact one's peak.
        heights = counts * np.sqrt(2 * np.pi) / (len(result.predictions) * (_BINS[1] - _BINS[0]))
        density, filled, above = np.exp(-(_Z**2) / 2), counts > 0, 1.2
        marks += [
            Bars(
                edges[:-1][filled],
                edges[1:][filled],
                heights[filled],
                label="Simulated",
                opacity=0.4,
            ),
            Curve(
                result.mean_fit + sd * _Z,
                density,
                role="theory",
                label="Exact",
                line="solid",
                weight="thin",
            ),
            Segments(
                result.truth,
                above,
                result.mean_fit,
                above,
                True,
                role="bias",
                label="Bias",
                answer=True,
                line="solid",
            ),
        ]
    marks += [
        Rule(x=result.mean_fit, label="Average"),
        Rule(x=result.truth, role="truth", label="True value"),
    ]
    # An axis as wide as the noise lets a wider or narrower spread be seen as such.
    reach = 2 * population.noise
    axis = Axis(
        f"Predicted {population.x_scale.y_name}",
        include=(result.truth - reach, result.truth + reach),
    )
    return Chart(
        "predictions",
        "Predictions at the chosen x",
        axis,
        Axis("", include=(0, 1.4), categories=[]),
        marks,
    )


def draw(settings: ProbeSettings, sample: Sample, result: ProbeResult) -> Scene:
    population = result.repeated.population
    x_scale, noise2 = population.x_scale, population.noise**2
    probe = float(x_scale.to_data(np.array(settings.probe)))

    def move(x: float, y: float) -> Changes:
        return {"probe": round(float(x_scale.to_unit(np.array(x))), 3)}

    handle = Handle("Chosen x", probe, None, move)
    fits = fits_chart(result.repeated, sample, own_fit=None)
    fits = replace(
        fits,
        marks=[*fits.marks, handle],
        hint="Drag the line",
        stroke=None,
        click=move,
        slide=True,
    )
    along = ErrorParts(result.along.bias2[:-1], result.along.variance[:-1])
    highest = np.fmax.reduce(result.along.error, initial=0) + noise2
    parts = Chart(
        "errors",
        "Exact error along x",
        x_axis(x_scale),
        Axis("Error", include=(0, highest)),
        [*stacked_bands(x_scale.to_data(PLOTTED), along, noise2), Rule(x=probe, role="guess")],
        click=move,
        slide=True,
    )
    error, simulated_bias = result.along.error[-1], result.predictions.mean() - result.truth
    headlines = [
        bias_headline(
            result,
            "bias",
            "Bias at this x",
            error**0.5,
            simulated_note(simulated_bias, result.mean_se),
        ),
        headline(
            result,
            "sd",
            "SD at this x",
            role="variance",
            note=simulated_note(result.predictions.std(ddof=1), result.sd_se),
        ),
        headline(result, "error", "Bias² + variance", note="at this x"),
        new_data_headline(result, noise2),
    ]
    return Scene(
        row(stack(fits, parts, weights=[4, 3]), _spread_chart(result), weights=[3, 2]),
        headlines,
        findings(settings, result),
        sliders={"neighbours": [SliderHint((1, settings.n))]},
    )
