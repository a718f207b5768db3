"""The same rows asked two questions: how much, and which side of a mark."""

from dataclasses import dataclass

import numpy as np

from estimgui.model.fields import AutoNumber, Scale
from estimgui.model.sample import Sample
from estimgui.model.sources import ORIGIN, ColumnChoice
from estimgui.model.view import Preset, Result, View
from estimgui.panels.losses.common.compute import coefficients, fitted, require_usable_rows
from estimgui.panels.losses.common.settings import LossesSettings
from estimgui.stats.arrays import Bools
from estimgui.stats.regression.least_squares import Line
from estimgui.stats.regression.noise_models import NOISE_MODELS
from estimgui.text.messages import Notice


class BoundarySettings(LossesSettings):
    y = ColumnChoice("", "Outcome", "The column to predict.", last=True, classes=True)
    pass_mark = AutoNumber(
        None,
        "Pass mark",
        "Outcomes at or above this count as class 1. At first, the outcome's mean.",
        Scale((0, 100), (-1e50, 1e50)),
        follows=(*ORIGIN, "y"),
    )


@dataclass(frozen=True)
class BoundaryResult(Result):
    pass_mark: float
    passed: Bools
    regression: Line | None
    log_odds: Line | None
    boundary: float | None
    accuracy: float | None


def compute(settings: BoundarySettings, sample: Sample) -> BoundaryResult:
    require_usable_rows(sample)
    x, y = sample["x"], sample["y"]
    mark = float(y.mean()) if settings.pass_mark is None else settings.pass_mark
    passed = y >= mark
    fit = NOISE_MODELS["bernoulli"].fit(x, passed.astype(float), (sample.name("x"), "row"))
    notices, boundary, accuracy = list(fit.notices), None, None
    if line := fit.line:
        accuracy = float(((line.at(x) > 0) == passed).mean())
        if abs(line.slope) * np.ptp(x) > 1e-9:
            boundary = -line.intercept / line.slope
        else:
            text = f"The fitted curve is flat, so it gives no boundary in {sample.name('x')}."
            notices.append(Notice("no_boundary", text))
    regression = fitted("normal", sample).line
    quantities = {
        "line": coefficients(regression),
        "log_odds": coefficients(line),
        "boundary": boundary,
        "accuracy": accuracy,
        "passed": int(passed.sum()),
    }
    return BoundaryResult(
        mark, passed, regression, line, boundary, accuracy, quantities=quantities, notices=notices
    )


PRESETS = [
    Preset("boundary", "Scores, or pass and fail"),
    Preset("boundary_strict", "A stricter pass mark", {"pass_mark": 68}),
    Preset(
        "boundary_binary",
        "A line through 0s and 1s",
        {"source": "example", "example": "remission", "pass_mark": 0.5},
    ),
]
VIEW = View(
    "boundary",
    "Decision boundary",
    "How does classification differ from regression?",
    BoundarySettings,
    compute,
    PRESETS,
)
