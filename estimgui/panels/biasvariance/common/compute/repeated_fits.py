"""One model fitted to many samples from a known population: what the bias views share."""

from dataclasses import dataclass

import numpy as np

from estimgui.model.common.simulation import samples_setting
from estimgui.model.fields import Choices, Integer, Scale
from estimgui.panels.biasvariance.common.settings.complexity import (
    DEGREE,
    DIALS,
    MODELS,
    Dial,
    DialSettings,
    model_setting,
)
from estimgui.panels.biasvariance.common.settings.population import PLOTTED, SCORED, Population
from estimgui.stats.arrays import Floats
from estimgui.stats.smoothing.decomposition import Experiment, decompose
from estimgui.stats.smoothing.smoothers import Smoothers, chosen_powers
from estimgui.text.messages import Notice
from estimgui.text.numbers import superscript

SHOWN_FITS = 20
POWERS = {"0": "1", "1": "x"} | {str(power): f"x{superscript(power)}" for power in range(2, 10)}


class StudySettings(DialSettings):
    model = model_setting(MODELS | {"powers": "Chosen powers"})
    powers = Choices(
        ("1", "3"),
        "Powers of x",
        "The terms that the fit may use. 1 is the intercept.",
        POWERS,
        fewest=0,
        when=lambda s: s.has_powers,
    )

    @property
    def has_powers(self) -> bool:
        return self.model not in DIALS

    @property
    def dial(self) -> Dial:
        """Chosen powers are compared with whole polynomials."""
        return DIALS.get(self.model, DEGREE)

    def fit(self, x: Floats) -> Smoothers:
        return chosen_powers(x, tuple(map(int, self.powers))) if self.has_powers else super().fit(x)

    def notices(self, population: Population, fits: Smoothers) -> tuple[Notice, ...]:
        if fits.defined[0]:
            return population.notices
        reason = f" with {self.dial.phrase(self.level)}: it needs {self.dial.needs(self.level)}"
        if self.has_powers:
            reason = ": these points are too few to tell the chosen powers apart"
        return *population.notices, Notice("too_few_points", f"There is no single fit{reason}.")


def repeats_setting(default: int) -> Integer:
    return samples_setting(
        default,
        Scale((20, 2000), limits=(2, 5000), log=True),
        more=True,
    )


@dataclass(frozen=True)
class Picture:
    """The chosen model along x. `curves[0]` is the fit to the sample `y`."""

    population: Population
    experiment: Experiment
    y: Floats
    at: Floats
    curves: Floats
    mean_fit: Floats


def picture(
    fits: Smoothers,
    population: Population,
    experiment: Experiment,
    at: Floats = PLOTTED,
    shown: int = SHOWN_FITS,
) -> Picture:
    samples = experiment.samples(range(shown))
    curves = fits.fit(np.vstack([samples, experiment.signal]))(at)[0]
    return Picture(population, experiment, samples[0], at, curves[:-1], curves[-1])


@dataclass(frozen=True)
class Errors:
    """Exact values by level, averaged over the scored points."""

    bias2: Floats
    variance: Floats

    @property
    def error(self) -> Floats:
        return self.bias2 + self.variance

    def including(self, levels: Floats, level: float, own: "Errors") -> tuple[Floats, "Errors"]:
        """These errors at `levels`, with `own` put in its place at `level`."""
        merged, source = np.unique(np.append(level, levels), return_index=True)
        pairs = (own.bias2, self.bias2), (own.variance, self.variance)
        return merged, Errors(*(np.append(*pair)[source] for pair in pairs))

    def quantities(self, level: int, noise: float) -> dict[str, float | None]:
        bias2, variance = self.bias2[level], self.variance[level]
        return {
            "bias2": defined(bias2),
            "variance": defined(variance),
            "error": defined(bias2 + variance),
            "noise_variance": noise**2,
            "new_data_error": defined(bias2 + variance + noise**2),
        }


def exact_errors(fits: Smoothers, population: Population, experiment: Experiment) -> Errors:
    parts = decompose(fits, experiment, SCORED, population.truth(SCORED))
    return Errors(parts.bias2.mean(axis=1), parts.variance.mean(axis=1))


def defined(value: float) -> float | None:
    return float(value) if np.isfinite(value) else None
