"""ErrorParts on held-out rows of one sample: what cross-validation and early stopping share."""

from dataclasses import dataclass

import numpy as np

from estimgui.model.common.simulation import sample_size_setting
from estimgui.model.fields import Scale
from estimgui.model.memo import Memo
from estimgui.model.sample import Sample
from estimgui.model.sources import is_simulated, source_choice
from estimgui.panels.biasvariance.common.compute.repeated_fits import defined
from estimgui.panels.biasvariance.common.settings.complexity import Complexity
from estimgui.panels.biasvariance.common.settings.population import (
    FEWEST_ROWS,
    PLOTTED,
    SCORED,
    UNIT_SCALE,
    CurvePopulation,
    CurveSettings,
    PredictorScale,
    design_setting,
    paired_columns,
)
from estimgui.stats.arrays import Bools, Floats, Ints
from estimgui.stats.smoothing.cross_validation import CrossValidation, cross_validate, deal_folds
from estimgui.tables.table import Table

# An error this far below the variance of y is rounding error.
_EXACT = 1e-24
_MOST_RESIDUALS_DRAWN = 100


class HoldoutSettings(CurveSettings):
    source = source_choice()
    n = sample_size_setting(
        40, Scale((10, 200), limits=(FEWEST_ROWS, 100_000), log=True), when=is_simulated
    )
    design = design_setting(is_simulated)

    def simulate(self) -> Table:
        experiment = self.experiment(self.population(Sample()), self.n)
        return Table.from_columns({"x": experiment.x, "y": experiment.samples(range(1))[0]})

    def reseed_label(self) -> str:
        return "New sample" if is_simulated(self) else "New split"


@dataclass(frozen=True)
class Holdout:
    """By level. All but `folds` describe the fit that leaves out the `held` rows."""

    x_scale: PredictorScale
    population: CurvePopulation | None
    held: Bools
    curve: Floats
    predicted: Floats
    """At the held rows, if they are few enough to draw one by one."""
    levels: Floats
    chosen: int
    folds: CrossValidation
    training: Floats
    validation: Floats
    actual: Floats | None
    """The error that the fit really makes on new data, where the truth is known."""

    def quantities(self) -> dict[str, object]:
        found: dict[str, object] = {
            "training_rows": int((~self.held).sum()),
            "validation_rows": int(self.held.sum()),
            "training_error": defined(self.training[self.chosen]),
            "validation_error": defined(self.validation[self.chosen]),
        }
        if self.actual is not None:
            found["new_data_error"] = defined(self.actual[self.chosen])
        return found


_deals: Memo[Ints] = Memo(2)
_fits: Memo[tuple[Floats, Floats]] = Memo(4)
# These are small, and enough to remember a sweep of the folds slider.
_folds: Memo[CrossValidation] = Memo(20)


def hold_out(
    settings: HoldoutSettings,
    sample: Sample,
    complexity: Complexity,
    candidates: Floats,
    level: float,
    folds: int,
    fold: int | None,
) -> Holdout:
    """Score `candidates` and `level`. Only a level that is not a candidate costs new work.

    With `fold` None, the first fold is the only one that is ever held out.
    """
    x, y = paired_columns(sample)
    population = settings.population(sample) if is_simulated(settings) else None
    x_scale = UNIT_SCALE
    if population is None:
        x_scale = PredictorScale(float(x.min()), float(x.max()), sample.name("x"), sample.name("y"))
    centre = y.mean()
    x, y = x_scale.to_unit(x), y - centre
    split = len(x), folds, settings.seed
    dealt = _deals.get(split, lambda: deal_folds(*split))
    is_single = fold is None
    if fold is None:
        fold, dealt = 0, np.where(dealt == 0, 0, -1)
    held = dealt == fold
    at = np.concatenate([PLOTTED, SCORED, x[held] if held.sum() <= _MOST_RESIDUALS_DRAWN else []])

    def fit_once(levels: Floats) -> tuple[Floats, Floats]:
        fits = complexity.fit(x[~held], levels)
        with np.errstate(over="ignore", invalid="ignore"):
            return fits.training_error(y[~held]), fits.fit(y[None, ~held])(at)[:, 0] + centre

    def score(levels: Floats) -> tuple[Floats, Floats, Floats]:
        key = levels.tobytes(), complexity, split, is_single, x_scale, sample
        crossed = _folds.get(
            key, lambda: cross_validate(lambda kept: complexity.fit(kept, levels), x, y, dealt)
        )
        return crossed.by_fold.T, *_fits.get((fold, key), lambda: fit_once(levels))

    groups = [candidates] if level in candidates else [candidates, np.array([level])]
    levels, order = np.unique(np.concatenate(groups), return_index=True)
    by_level, training, curves = (
        np.concatenate(parts)[order] for parts in zip(*map(score, groups), strict=True)
    )
    for errors in by_level, training:
        errors[errors < _EXACT * (y @ y) / len(y)] = 0
    chosen = int(np.searchsorted(levels, level))
    plotted, scored, predicted = np.split(curves, np.cumsum([len(PLOTTED), len(SCORED)]), axis=1)
    actual = None
    if population:
        errors = scored - population.truth(SCORED)
        actual = (errors**2).mean(axis=1) + population.noise**2
    return Holdout(
        x_scale,
        population,
        held,
        plotted[chosen],
        predicted[chosen],
        levels,
        chosen,
        CrossValidation(by_level.T, np.bincount(dealt + 1)[1:]),
        training,
        by_level[:, fold],
        actual,
    )
