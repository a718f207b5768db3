"""Choosing the flexibility from one sample, by k-fold cross-validation."""

from dataclasses import dataclass

import numpy as np

from estimgui.model.fields import Integer, Scale
from estimgui.model.sample import Sample
from estimgui.model.view import Preset, Result, View
from estimgui.panels.biasvariance.common.compute.holdout import Holdout, HoldoutSettings, hold_out
from estimgui.panels.biasvariance.common.compute.repeated_fits import defined
from estimgui.panels.biasvariance.common.settings.complexity import ComplexitySettings, lowest
from estimgui.panels.biasvariance.common.settings.population import paired_columns
from estimgui.text.messages import Notice

MOST_FOLDS = 50


class FoldsSettings(HoldoutSettings, ComplexitySettings):
    top_degree = 10

    folds = Integer(
        5,
        "Folds",
        "How many parts the rows are divided into. Each part is held out once.",
        Scale((2, 20), limits=(2, MOST_FOLDS)),
    )
    fold = Integer(
        1,
        "Fold held out",
        "Which part is held out in the left chart.",
        lambda s: Scale((1, s.folds)),
        follows=("folds",),
        more=True,
    )


@dataclass(frozen=True)
class FoldsResult(Result):
    holdout: Holdout
    fold: int
    best: int | None
    simplest: int | None
    """The least flexible level within one standard error of the best."""


def compute(settings: FoldsSettings, sample: Sample) -> FoldsResult:
    rows, complexity = len(paired_columns(sample)[0]), settings.complexity
    folds = min(settings.folds, rows)
    fold = (settings.fold - 1) % folds
    candidates = settings.candidates(rows * (folds - 1) // folds)
    holdout = hold_out(settings, sample, complexity, candidates, settings.level, folds, fold)
    error, standard_error = holdout.folds.error, holdout.folds.standard_error
    best, simplest = lowest(error), None
    if best is not None:
        close = np.flatnonzero(error <= error[best] + standard_error[best])
        simplest = int(close[0 if complexity.adds_flexibility else -1])
    notices = []
    if folds < settings.folds:
        text = f"There are only {rows} rows, so there are {rows} folds: each row is left out once."
        notices.append(Notice("fewer_folds", text))
    if np.isnan(error[holdout.chosen]):
        text = (
            f"With {complexity.phrase(settings.level)} there is no cross-validation error: "
            f"it needs {complexity.needs(settings.level)}, whichever fold is held out."
        )
        notices.append(Notice("too_few_points", text))
    quantities = holdout.quantities() | {
        "cv_error": defined(error[holdout.chosen]),
        "cv_se": defined(standard_error[holdout.chosen]),
        f"best_{complexity.key}": complexity.setting(holdout.levels, best),
        "best_cv_error": None if best is None else error[best],
        f"one_se_{complexity.key}": complexity.setting(holdout.levels, simplest),
    }
    return FoldsResult(holdout, fold, best, simplest, quantities=quantities, notices=notices)


VIEW = View(
    "folds",
    "Cross-validation",
    "Can we choose a model without knowing the true curve?",
    FoldsSettings,
    compute,
    [
        Preset("folds", "Five folds"),
        Preset("training-misleads", "Training error misleads", {"degree": 10}),
        Preset("leave-one-out", "Leave one out", {"n": 20, "folds": 20}),
        Preset("memorise", "One neighbour: no training error", {"model": "knn", "neighbours": 1}),
        Preset("drag-points", "Drag the points", {"source": "typed", "degree": 2, "folds": 4}),
        Preset("crash", "Real data: a crash test", {"source": "example", "degree": 8}),
        Preset(
            "crash-neighbours",
            "The crash test by neighbours",
            {"source": "example", "model": "knn", "neighbours": 12},
        ),
    ],
)
