"""Bias² and variance point by point, and the spread of the predictions at one x."""

from dataclasses import dataclass

import numpy as np

from estimgui.model.fields import Number, Scale
from estimgui.model.sample import Sample
from estimgui.model.sources import is_simulated
from estimgui.model.view import Preset, View
from estimgui.panels.biasvariance.common.compute.repeated_fits import (
    ErrorParts,
    RepeatedFitSettings,
    RepeatedFitsResult,
    defined,
    fit_repeatedly,
    repeats_setting,
)
from estimgui.panels.biasvariance.common.settings.population import PLOTTED
from estimgui.stats.arrays import Floats
from estimgui.stats.progress import batches
from estimgui.stats.smoothing.decomposition import decompose


class ProbeSettings(RepeatedFitSettings):
    first_degree = 1

    probe = Number(
        0.5,
        lambda s: "Predict at x" if is_simulated(s) else "Position of x (−1 to 1)",
        "Where to look at the predictions, from the left end (−1) to the right end (1).",
        Scale((-1, 1)),
    )
    repeats = repeats_setting(500)


@dataclass(frozen=True)
class ProbeResult(RepeatedFitsResult):
    along: ErrorParts
    """At each plotted x, and last at the probe."""
    truth: float
    mean_fit: float
    predictions: Floats
    mean_se: float
    sd_se: float


def compute(settings: ProbeSettings, sample: Sample) -> ProbeResult:
    population = settings.population(sample)
    experiment = settings.experiment(population, settings.n)
    fits = settings.fit(experiment.x)
    at = np.append(PLOTTED, settings.probe)
    truth = population.truth(at)
    exact = decompose(fits, experiment, at, truth)
    along = ErrorParts(exact.bias2[0], exact.variance[0])
    mean_fit = float(exact.mean_fit[0, -1] if along.bias2[-1] else truth[-1])
    predictions = np.concatenate(
        [
            fits.fit(experiment.samples(rows))(at[-1:]).ravel()
            for rows in batches(settings.repeats, settings.n)
        ]
    )
    spread = float(predictions.std(ddof=1))
    mean_se = spread / settings.repeats**0.5
    sd_se = spread / (2 * (settings.repeats - 1)) ** 0.5
    quantities = along.quantities(-1, population.noise) | {
        "true_value": truth[-1],
        "mean_prediction": defined(mean_fit),
        "bias": defined(mean_fit - truth[-1]),
        "sd": defined(along.variance[-1] ** 0.5),
        "simulated_bias": defined(predictions.mean() - truth[-1]),
        "simulated_bias_se": defined(mean_se),
        "simulated_sd": defined(spread),
        "simulated_sd_se": defined(sd_se),
    }
    return ProbeResult(
        fit_repeatedly(fits, population, experiment),
        along,
        float(truth[-1]),
        mean_fit,
        predictions,
        mean_se,
        sd_se,
        quantities=quantities,
        notices=settings.notices(population, fits),
    )


VIEW = View(
    "probe",
    "Pointwise error",
    "At which x are the bias and the variance large?",
    ProbeSettings,
    compute,
    [
        Preset("probe", "A line cannot follow the curve"),
        Preset("probe-cubic", "A cubic has little bias", {"degree": 3}),
        Preset("probe-edge", "High variance at the edges", {"degree": 9, "probe": 0.96}),
        Preset(
            "probe-step", "High bias near the step", {"truth": "step", "degree": 7, "probe": 0.1}
        ),
        Preset(
            "probe-neighbours",
            "Neighbours: bias at the edge",
            {"truth": "line", "model": "knn", "neighbours": 8, "probe": 0.95},
        ),
    ],
)
