"""One model fitted to many samples from a known population: what the bias views share."""

from dataclasses import dataclass

import numpy as np

from estimgui.model.common.simulation import samples_setting
from estimgui.model.fields import Choices, Integer, Scale
from estimgui.model.view import Result
from estimgui.panels.biasvariance.common.settings.complexity import (
    COMPLEXITIES,
    DEGREE,
    MODELS,
    Complexity,
    ComplexitySettings,
    model_setting,
)
from estimgui.panels.biasvariance.common.settings.population import PLOTTED, SCORED, CurvePopulation
from estimgui.stats.arrays import Floats
from estimgui.stats.smoothing.decomposition import Experiment, decompose
from estimgui.stats.smoothing.smoothers import Smoothers, chosen_powers
from estimgui.tables.table import Table
from estimgui.text.messages import Notice
from estimgui.text.numbers import superscript

SHOWN_FITS = 20
POWERS = {"0": "1", "1": "x"} | {str(power): f"x{superscript(power)}" for power in range(2, 10)}


class RepeatedFitSettings(ComplexitySettings):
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
        return self.model not in COMPLEXITIES

    @property
    def complexity(self) -> Complexity:
        """Chosen powers are compared with whole polynomials."""
        return COMPLEXITIES.get(self.model, DEGREE)

    def fit(self, x: Floats) -> Smoothers:
        return chosen_powers(x, tuple(map(int, self.powers))) if self.has_powers else super().fit(x)

    def notices(self, population: CurvePopulation, fits: Smoothers) -> tuple[Notice, ...]:
        if fits.defined[0]:
            return population.notices
        model, needs = self.complexity.phrase(self.level), self.complexity.needs(self.level)
        text = f"There is no unique fit with {model}: it needs {needs}."
        if self.has_powers:
            text = "There is no unique fit: these points cannot separate the chosen powers."
        return *population.notices, Notice("too_few_points", text)


def repeats_setting(default: int) -> Integer:
    return samples_setting(
        default,
        Scale((20, 2000), limits=(2, 5000), log=True),
        more=True,
    )


@dataclass(frozen=True)
class RepeatedFits:
    """The chosen model along x. `curves[0]` is the fit to the sample `y`."""

    population: CurvePopulation
    experiment: Experiment
    y: Floats
    at: Floats
    curves: Floats
    mean_fit: Floats


@dataclass(frozen=True)
class RepeatedFitsResult(Result):
    repeated: RepeatedFits

    def drawn_sample(self) -> Table:
        x = self.repeated.population.x_scale.to_data(self.repeated.experiment.x)
        return Table.from_columns({"x": x, "y": self.repeated.y}, "Sample")


def fit_repeatedly(
    fits: Smoothers,
    population: CurvePopulation,
    experiment: Experiment,
    at: Floats = PLOTTED,
    shown: int = SHOWN_FITS,
) -> RepeatedFits:
    samples = experiment.samples(range(shown))
    curves = fits.fit(np.vstack([samples, experiment.signal]))(at)[0]
    return RepeatedFits(population, experiment, samples[0], at, curves[:-1], curves[-1])


@dataclass(frozen=True)
class ErrorParts:
    """Exact values by level, averaged over the scored points."""

    bias2: Floats
    variance: Floats

    @property
    def error(self) -> Floats:
        return self.bias2 + self.variance

    def including(
        self, levels: Floats, level: float, own: "ErrorParts"
    ) -> tuple[Floats, "ErrorParts"]:
        """These errors at `levels`, with `own` put in its place at `level`."""
        merged, source = np.unique(np.append(level, levels), return_index=True)
        pairs = (own.bias2, self.bias2), (own.variance, self.variance)
        return merged, ErrorParts(*(np.append(*pair)[source] for pair in pairs))

    def quantities(self, level: int, noise: float) -> dict[str, float | None]:
        bias2, variance = self.bias2[level], self.variance[level]
        return {
            "bias2": defined(bias2),
            "variance": defined(variance),
            "error": defined(bias2 + variance),
            "noise_variance": noise**2,
            "new_data_error": defined(bias2 + variance + noise**2),
        }


def exact_errors(
    fits: Smoothers, population: CurvePopulation, experiment: Experiment
) -> ErrorParts:
    parts = decompose(fits, experiment, SCORED, population.truth(SCORED))
    return ErrorParts(parts.bias2.mean(axis=1), parts.variance.mean(axis=1))


def defined(value: float) -> float | None:
    return float(value) if np.isfinite(value) else None
