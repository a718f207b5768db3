"""Words and axes that the scoreboard's views share."""

from collections.abc import Sequence

from estimgui.model.sample import Sample
from estimgui.scene.marks import Axis, Role
from estimgui.stats.regression.scores import ErrorScores
from estimgui.text.numbers import percent, show

# Beyond this many rows, a mark for each row is too crowded to read.
FEW_ROWS = 20
RULE_ROLES: dict[str, Role] = {"mae": "rival4", "brier": "rival2", "log_loss": "estimate"}


def row_axis(sample: Sample, label: str) -> Axis:
    numbers: Sequence[str] = [str(row + 1) for row in sample.rows]
    return Axis(label, (-0.6, len(sample) - 0.4), categories=numbers)


def lions_share(subject: str, shares: tuple[float, float]) -> str:
    """`shares` are the largest error's, of the absolute and of the squared error."""
    absolute, squared = map(percent, shares)
    if absolute == squared:
        return f"{subject} makes {absolute} of the error"
    return f"{subject} makes {absolute} of the absolute error but {squared} of the squared error"


def against_the_mean(scores: ErrorScores) -> str:
    if scores.r2 is None:
        return ""
    if scores.r2 == 0:
        return "R² is 0: no better than always predicting the mean."
    if scores.r2 < 0:
        return "R² is negative: always predicting the mean has less squared error."
    removed = "over 99.9%" if 0.999 < scores.r2 < 1 else f"{show(100 * scores.r2)}%"
    return f"Squared error is {removed} less than for predicting the mean."
