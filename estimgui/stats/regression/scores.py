"""Scores for predicted numbers and for forecast probabilities. Lower is better, except for R²."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from estimgui.stats.arrays import Floats
from estimgui.stats.regression.design import require_workable
from estimgui.stats.regression.least_squares import deviations


@dataclass(frozen=True, eq=False)
class ErrorScores:
    errors: Floats  # actual − predicted
    mae: float
    mse: float
    baseline_mse: float  # of always predicting the mean; exactly 0 for a constant truth

    @property
    def rmse(self) -> float:
        # Rounding must not put it below MAE, which it equals when all errors are one size.
        return max(self.mae, float(np.sqrt(self.mse)))

    @property
    def r2(self) -> float | None:
        """Negative when the mean predicts better; undefined for a constant truth."""
        r2 = 1 - self.mse / self.baseline_mse if self.baseline_mse else -np.inf
        if not np.isfinite(r2):
            return None
        return r2 if abs(r2) > 1e-14 else 0.0  # the mean's own score, whatever the rounding

    @property
    def worst_row(self) -> int:
        return int(np.argmax(np.abs(self.errors)))

    def worst_shares(self) -> tuple[float, float] | None:
        """The largest error's share of all absolute error, and of all squared error."""
        largest = abs(self.errors[self.worst_row])
        if not largest:
            return None
        relative = np.abs(self.errors) / largest
        return 1 / float(relative.sum()), 1 / float(relative @ relative)


def score_errors(actual: Floats, predicted: Floats) -> ErrorScores:
    require_workable("actual", float(np.abs(actual).max()))
    require_workable("predicted", float(np.abs(predicted).max()))
    errors = actual - predicted
    baseline = float(np.mean(deviations(actual) ** 2))
    return ErrorScores(errors, float(np.abs(errors).mean()), float(np.mean(errors**2)), baseline)


@dataclass(frozen=True)
class ScoringRule:
    """What it costs to have stated a probability, once the outcome (0 or 1) is known."""

    label: str
    loss: Callable[[Floats, Floats], Floats]
    proper: bool  # whether stating the true chance is the one best policy

    def expected(self, chance: float, stated: Floats) -> Floats:
        """The long-run average loss. An outcome that never happens costs nothing."""
        total = np.zeros_like(stated)
        for outcome, weight in ((0.0, 1 - chance), (1.0, chance)):
            if weight:
                total += weight * self.loss(np.full_like(stated, outcome), stated)
        return total

    def best_statement(self, chance: float) -> float | None:
        """None where every statement scores the same."""
        if self.proper:
            return chance
        # An improper rule here is linear in the statement, so its best is at an end.
        never, always = self.expected(chance, np.array([0.0, 1.0]))
        return None if never == always else float(always < never)


def _log_loss(outcomes: Floats, stated: Floats) -> Floats:
    """Never clipped: being certain and wrong costs infinity."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.abs(np.where(outcomes == 1, np.log(stated), np.log1p(-stated)))


SCORING_RULES = {
    "mae": ScoringRule("MAE", lambda outcomes, stated: np.abs(outcomes - stated), proper=False),
    "brier": ScoringRule("Brier", lambda outcomes, stated: (outcomes - stated) ** 2, proper=True),
    "log_loss": ScoringRule("Log loss", _log_loss, proper=True),
}


def calibration(outcomes: Floats, stated: Floats, bins: int = 10) -> tuple[Floats, Floats]:
    """For each non-empty band of forecasts: their mean, and how often the event happened."""
    band = np.minimum((stated * bins).astype(np.intp), bins - 1)
    sizes = np.bincount(band)
    filled = sizes > 0
    said, happened = (np.bincount(band, column)[filled] for column in (stated, outcomes))
    return np.asarray(said / sizes[filled]), np.asarray(happened / sizes[filled])
