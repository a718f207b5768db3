"""Predicted numbers against what happened: MAE, MSE, RMSE and R²."""

from dataclasses import dataclass

import numpy as np

from estimgui.model.common.rows import in_example, noise_to_simulate, require_rows, rows_to_simulate
from estimgui.model.fields import Number, Scale
from estimgui.model.sample import Sample
from estimgui.model.sources import (
    ColumnChoice,
    example_choice,
    is_simulated,
    source_choice,
    typed_columns,
)
from estimgui.model.view import Preset, Result, View
from estimgui.panels.scoreboard.common.compute import error_quantities, r2_notices
from estimgui.panels.scoreboard.common.settings import FittedPredictionSettings, fit_first
from estimgui.stats.arrays import Floats
from estimgui.stats.regression.least_squares import Line, fit_line
from estimgui.stats.regression.scores import ErrorScores, score_errors
from estimgui.stats.sampling.draws import normals
from estimgui.tables.table import Table
from estimgui.text.messages import Notice

ACTUAL = [10, 12, 14, 16, 18]


class NumbersSettings(FittedPredictionSettings):
    source = source_choice("typed")
    example = example_choice("law_schools")
    typed = typed_columns({"actual": ACTUAL, "predicted": [11, 11, 15, 14, 22]})
    actual = ColumnChoice(
        in_example("law_schools", "gpa"), "Actual values", "What really happened."
    )
    predicted = ColumnChoice(
        "",
        lambda s: "Predict from" if s.is_fitted else "Predictions",
        "The column of predictions, or the predictor of the fitted line.",
    )
    fitted = fit_first("Fit a line first", "Score the least-squares line on the chosen column.")
    n = rows_to_simulate(10)
    noise_sd = noise_to_simulate(1.5)
    offset = Number(
        0.0,
        "Constant offset",
        "This number is added to every prediction.",
        Scale((-5, 5), limits=(-1e6, 1e6)),
        when=is_simulated,
    )

    def simulate(self) -> Table:
        actual = np.round(14 + 3 * normals(self.seed, self.n, "actual"), 1)
        errors = self.offset + self.noise_sd * normals(self.seed, self.n, "noise")
        return Table.from_columns({"actual": actual, "predicted": np.round(actual + errors, 2)})


@dataclass(frozen=True)
class NumbersResult(Result):
    predicted: Floats
    scores: ErrorScores


def compute(settings: NumbersSettings, sample: Sample) -> NumbersResult:
    require_rows(sample)
    actual, predicted = sample["actual"], sample["predicted"]
    notices = []
    if settings.is_fitted:
        predicted = (fit_line(predicted, actual) or Line(float(actual.mean()), 0)).at(predicted)
        text = "The line was fitted to these same rows. On new rows its errors are usually larger."
        notices.append(Notice("in_sample", text))
    scores = score_errors(actual, predicted)
    return NumbersResult(
        predicted,
        scores,
        quantities={"n": len(sample), **error_quantities(scores)},
        notices=r2_notices(scores, sample.name("actual")) + notices,
    )


def _predicting(*predicted: float) -> dict[str, object]:
    return {"typed": {"actual": ACTUAL, "predicted": predicted}}


PRESETS = [
    Preset("five-predictions", "Five predictions"),
    Preset("even-misses", "Five errors of size 2", _predicting(12, 10, 16, 14, 20)),
    Preset("one-big-miss", "One error of size 10", _predicting(10, 12, 14, 16, 28)),
    Preset("small-misses", "Errors smaller than 1", _predicting(10.1, 11.9, 14.2, 15.8, 18.8)),
    Preset("always-the-mean", "Always predict the mean", _predicting(14, 14, 14, 14, 14)),
    Preset("worse-than-the-mean", "Worse than the mean", _predicting(17, 16, 13, 12, 12)),
    Preset("many-predictions", "500 simulated predictions", {"source": "simulated", "n": 500}),
]
VIEW = View(
    "numbers",
    "Predictions",
    "How large are the errors of these predictions?",
    NumbersSettings,
    compute,
    PRESETS,
)
