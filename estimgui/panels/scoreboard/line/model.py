"""A line fitted by hand, scored beside the mean and the best lines under two losses."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from estimgui.model.common.hand_line import HandLineSettings
from estimgui.model.common.rows import require_rows
from estimgui.model.fields import Choice, Toggle
from estimgui.model.memo import Memo
from estimgui.model.sample import Sample
from estimgui.model.sources import typed_columns
from estimgui.model.view import Preset, Result, View
from estimgui.panels.scoreboard.common.compute import error_quantities, r2_notices
from estimgui.stats.regression.absolute_loss import AbsoluteLine, fit_absolute_line
from estimgui.stats.regression.least_squares import Line, fit_line
from estimgui.stats.regression.scores import ErrorScores, score_errors
from estimgui.text.messages import Notice

_ROUNDING = 1e-15
X = [1, 2, 3, 4, 5, 6, 7, 8, 9]
Y = [2.9, 2.7, 4.4, 4.0, 5.6, 5.0, 6.2, 7.4, 7.1]


class LineScoreSettings(HandLineSettings):
    typed = typed_columns({"x": X, "y": Y})
    residuals = Choice(
        "sticks",
        "Show errors as",
        "MAE is the mean length of the lines. MSE is the mean area of the squares.",
        {"sticks": "Vertical lines", "squares": "Squares", "none": "Nothing"},
    )
    show_squared = Toggle(False, "Show least squares", "The line with the lowest RMSE.")
    show_absolute = Toggle(
        False, "Show least absolute error", "A line with the lowest MAE.", more=True
    )


@dataclass(frozen=True)
class ScoredLine:
    line: Line
    scores: ErrorScores


@dataclass(frozen=True)
class LineScoreResult(Result):
    yours: ScoredLine
    references: Mapping[str, ScoredLine]  # "mean", and where x varies "squared" and "absolute"


_references: Memo[dict[str, ScoredLine]] = Memo()


def _scored(line: Line, sample: Sample) -> ScoredLine:
    x, y = sample["x"], sample["y"]
    predicted = line.at(x)
    on_the_line = np.abs(y - predicted) <= _ROUNDING * (
        abs(line.intercept) + np.abs(line.slope * x)
    )
    return ScoredLine(line, score_errors(y, np.where(on_the_line, y, predicted)))


def _without_residues(line: Line, sample: Sample) -> Line:
    """An intercept or slope that is only rounding becomes 0."""
    rise = abs(line.slope) * np.ptp(sample["x"])
    reach = abs(line.slope) * np.abs(sample["x"]).max()
    return replace(
        line,
        intercept=line.intercept if abs(line.intercept) > _ROUNDING * reach else 0.0,
        slope=line.slope if rise > _ROUNDING * np.ptp(sample["y"]) else 0.0,
    )


def _fit_references(sample: Sample) -> dict[str, ScoredLine]:
    x, y = sample["x"], sample["y"]
    lines = {
        "mean": Line(float(y.mean()), 0.0),
        "squared": fit_line(x, y),
        "absolute": fit_absolute_line(x, y),
    }
    return {
        key: _scored(_without_residues(line, sample), sample) for key, line in lines.items() if line
    }


def compute(settings: LineScoreSettings, sample: Sample) -> LineScoreResult:
    require_rows(sample)
    yours = _scored(settings.guess(sample), sample)
    references = _references.get(sample, lambda: _fit_references(sample))
    squared, absolute = references.get("squared"), references.get("absolute")
    quantities = {
        "n": len(sample),
        **error_quantities(yours.scores),
        "least_squares": squared and [squared.line.intercept, squared.line.slope],
        "least_rmse": squared and squared.scores.rmse,
        "least_absolute": absolute and [absolute.line.intercept, absolute.line.slope],
        "least_mae": absolute and absolute.scores.mae,
    }
    notices = r2_notices(yours.scores, sample.name("y"))
    if absolute is None:
        text = f"{sample.name('x')} does not vary, so the data do not determine a best slope."
        notices.append(Notice("constant_column", text))
    elif (
        settings.show_absolute
        and isinstance(absolute.line, AbsoluteLine)
        and not absolute.line.unique
    ):
        notices.append(
            Notice("tied_lines", "Several lines have the lowest MAE. One of them is shown.")
        )
    return LineScoreResult(yours, references, quantities=quantities, notices=notices)


_REVEALED = {"show_squared": True, "show_absolute": True}
_CLOSE = {"intercept": 2.1, "slope": 0.58}
PRESETS = [
    Preset("nine-points", "Nine points"),
    Preset(
        "squares", "Errors as squares", {"residuals": "squares", "intercept": 3.5, "slope": 0.3}
    ),
    Preset(
        "outlier",
        "One outlier",
        {"typed": {"x": X, "y": [*Y[:7], 0.5, Y[8]]}, **_CLOSE, **_REVEALED},
    ),
    Preset("wrong-way", "Worse than the mean", {"intercept": 6.5, "slope": -0.3}),
    Preset("law-schools", "Real data: law schools", {"source": "example"}),
]
VIEW = View(
    "line", "Fitting a line", "Can you find the best line?", LineScoreSettings, compute, PRESETS
)
