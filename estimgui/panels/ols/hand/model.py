"""One predictor, worked through as on paper: deviations, products, slope and intercept."""

from dataclasses import dataclass

import numpy as np

from estimgui.model.common.hand_line import HandLineSettings
from estimgui.model.common.rows import HOURS, SCORES, STUDY_HOURS, require_rows
from estimgui.model.memo import Memo
from estimgui.model.sample import Sample
from estimgui.model.sources import typed_columns
from estimgui.model.view import Preset, Result, View
from estimgui.panels.ols.common.compute.summary import fit_notices, fit_quantities
from estimgui.stats.arrays import Floats
from estimgui.stats.regression.least_squares import Line, LinearFit, deviations, fit_least_squares


class HandSettings(HandLineSettings):
    typed = typed_columns(STUDY_HOURS)


@dataclass(frozen=True)
class HandCalculation:
    fit: LinearFit
    x_mean: float
    y_mean: float
    across: Floats  # x − x̄
    up: Floats  # y − ȳ
    sxy: float
    sxx: float

    @property
    def best(self) -> Line | None:
        return None if self.fit.coefficients is None else Line(*self.fit.coefficients.tolist())

    def contours(self, extra_sse: Floats, corners: int = 64) -> tuple[Floats, Floats]:
        """Intercepts and slopes around each ellipse on which RSS exceeds its least by so much.

        The excess is n·(the change in height at x̄)² + Sxx·(the change in slope)².
        """
        angles = np.linspace(0, 2 * np.pi, corners + 1)
        radii = np.sqrt(extra_sse)[:, None]
        slopes = self.sxy / self.sxx + radii * np.sin(angles) / np.sqrt(self.sxx)
        heights = self.y_mean + radii * np.cos(angles) / np.sqrt(len(self.across))
        return heights - slopes * self.x_mean, slopes


@dataclass(frozen=True)
class HandResult(Result):
    calculation: HandCalculation
    guess: Line
    guess_sse: float


_calculations: Memo[HandCalculation] = Memo()


def _centre(values: Floats) -> tuple[float, Floats]:
    """The mean and the deviations. Where paper gives 0, so does this."""
    apart = deviations(values)
    rounding = min(5e-16 * np.abs(values).max(), 1e-9 * np.abs(apart).max())
    mean = float(values.mean())
    return mean if abs(mean) > rounding else 0.0, np.where(np.abs(apart) > rounding, apart, 0.0)


def _work_out(sample: Sample) -> HandCalculation:
    fit = fit_least_squares(sample["x"], sample["y"], sample.names("x"))
    (x_mean, across), (y_mean, up) = _centre(sample["x"]), _centre(sample["y"])
    is_level = fit.coefficients is None or fit.coefficients[1] == 0
    sxy = 0.0 if is_level else float(across @ up)
    return HandCalculation(fit, x_mean, y_mean, across, up, sxy, float(across @ across))


def compute(settings: HandSettings, sample: Sample) -> HandResult:
    require_rows(sample)
    calculation = _calculations.get(sample, lambda: _work_out(sample))
    guess = settings.guess(sample)
    guess_sse = float(np.sum((sample["y"] - guess.at(sample["x"])) ** 2))
    least = calculation.fit.sse
    if guess_sse <= least * (1 + 1e-9) + 1e-20 * calculation.fit.total_squares:
        guess_sse = least  # They differ only by rounding.
    quantities = fit_quantities(calculation.fit) | {
        "x_mean": calculation.x_mean,
        "y_mean": calculation.y_mean,
        "sxy": calculation.sxy,
        "sxx": calculation.sxx,
        "guess_sse": guess_sse,
    }
    notices = fit_notices(calculation.fit, sample.name("y"))
    return HandResult(calculation, guess, guess_sse, quantities=quantities, notices=notices)


_BEST_OF_FIVE = {"intercept": 45.8, "slope": 5.8}
PRESETS = [
    Preset("study-hours", "Study hours and scores"),
    Preset("at-the-bottom", "The least-squares line", _BEST_OF_FIVE),
    Preset(
        "centred",
        "Centred hours",
        {"typed": {"hours − 3": [hours - 3 for hours in HOURS], "score": SCORES}},
    ),
    Preset(
        "far-point",
        "One high-leverage point",
        {"typed": {"hours": [*HOURS, 12], "score": [*SCORES, 55]}, **_BEST_OF_FIVE},
    ),
]
VIEW = View(
    "hand",
    "Simple regression",
    "How are the slope and intercept calculated?",
    HandSettings,
    compute,
    PRESETS,
)
