"""The fits and their error along x, with the predictions at the probe."""

from dataclasses import replace

import numpy as np

from estimgui.model.sample import Sample
from estimgui.model.settings import Changes
from estimgui.panels.biasvariance.common.charts import (
    TOO_FEW,
    bias_headline,
    fits_chart,
    simulated_note,
    stacked_bands,
    x_axis,
)
from estimgui.panels.biasvariance.common.compute.repeated_fits import Errors
from estimgui.panels.biasvariance.common.settings.population import PLOTTED
from estimgui.panels.biasvariance.probe.model import ProbeResult, ProbeSettings
from estimgui.scene.marks import Axis, Bars, Chart, Curve, Handle, Mark, Rule, Segments
from estimgui.scene.scene import Headline, Scene, SliderHint, row, stack
from estimgui.text.numbers import percent, show

_Z = np.linspace(-3.6, 3.6, 37)
_BINS = np.linspace(-5, 5, 31)


def _spread_chart(result: ProbeResult) -> Chart:
    population, sd = result.picture.population, result.along.variance[-1] ** 0.5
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
        Rule(x=result.truth, role="truth", label="Truth"),
    ]
    # An axis as wide as the noise lets a wider or narrower spread be seen as such.
    reach = 2 * population.noise
    axis = Axis(
        f"Predicted {population.frame.y_name}", include=(result.truth - reach, result.truth + reach)
    )
    return Chart(
        "predictions",
        "Predictions at the probe",
        axis,
        Axis("", include=(0, 1.4), categories=[]),
        marks,
    )


def _sentence(settings: ProbeSettings, result: ProbeResult, place: str) -> str:
    bias2, variance = result.along.bias2[-1], result.along.variance[-1]
    if np.isnan(variance):
        return TOO_FEW
    if result.picture.population.key == "step" and settings.probe == 0:
        return (
            "On the jump itself the truth counts as 0, halfway up. A hair to either side it is "
            "−1 or 1, and the fits miss it by far more: move the probe a little."
        )
    bias, sd = result.mean_fit - result.truth, show(variance**0.5, 2)
    if bias2 + variance == 0:
        return f"At {place} every fit gives exactly the true value."
    share = bias2 / (bias2 + variance)
    if share < 0.01:
        return (
            f"At {place} the fits are about right on average, but scatter with SD {sd}. "
            "Nearly all the error here is variance."
        )
    return (
        f"At {place} the fits are {show(abs(bias), 2)} too {'high' if bias > 0 else 'low'} on "
        f"average and scatter with SD {sd}. Bias² is {percent(share)} of the error here."
    )


def draw(settings: ProbeSettings, sample: Sample, result: ProbeResult) -> Scene:
    population = result.picture.population
    frame, noise2 = population.frame, population.noise**2
    probe = float(frame.outward(np.array(settings.probe)))
    place = f"x = {show(round(probe, 3) if not len(sample) else probe)}"

    def move(x: float, y: float) -> Changes:
        return {"probe": round(float(frame.inward(np.array(x))), 3)}

    handle = Handle("Probe", probe, None, move)
    fits = fits_chart(result.picture, sample, own_fit=None)
    fits = replace(
        fits,
        marks=[*fits.marks, handle],
        hint="Drag the probe",
        stroke=None,
        click=move,
        slide=True,
    )
    along = Errors(result.along.bias2[:-1], result.along.variance[:-1])
    highest = np.fmax.reduce(result.along.error, initial=0) + noise2
    parts = Chart(
        "errors",
        "Exact error along x",
        x_axis(frame),
        Axis("Error", include=(0, highest)),
        [*stacked_bands(frame.outward(PLOTTED), along, noise2), Rule(x=probe, role="guess")],
        click=move,
        slide=True,
    )
    error, miss = result.along.error[-1], result.predictions.mean() - result.truth
    headlines = [
        bias_headline(
            "Bias here",
            result.mean_fit - result.truth,
            error**0.5,
            simulated_note(miss, result.mean_se),
        ),
        Headline(
            "SD here",
            show(result.along.variance[-1] ** 0.5),
            simulated_note(result.predictions.std(ddof=1), result.sd_se),
            "variance",
        ),
        Headline("Bias² + variance", show(error), "at the probe"),
        Headline("Error on new data", show(error + noise2), f"adds noise {show(noise2)}"),
    ]
    return Scene(
        row(stack(fits, parts, weights=[4, 3]), _spread_chart(result), weights=[3, 2]),
        headlines,
        _sentence(settings, result, place),
        sliders={"neighbours": [SliderHint((1, settings.n))]},
    )
