"""What cross-validation chooses. It speaks of this sample, not of the true curve."""

import numpy as np

from estimgui.panels.biasvariance.common.findings import ModelName, TooFewPoints
from estimgui.panels.biasvariance.folds.model import FoldsResult, FoldsSettings
from estimgui.scene.finding import Finding


class ChosenByCrossValidation(Finding):
    text = (
        "Cross-validation chooses {best}: of the models plotted, it predicts the held-out "
        "points best."
    )
    best: ModelName


class WithinOneStandardError(Finding):
    text = (
        "Cross-validation chooses {best}. The error with {model} is within one standard error "
        "of the lowest, so the difference may be chance."
    )
    model: ModelName
    best: ModelName


class LessFlexibleThanChoice(Finding):
    text = (
        "Cross-validation chooses {best}. The model with {model} is less flexible, and predicts"
        " the held-out points worse."
    )
    model: ModelName
    best: ModelName


class MoreFlexibleThanChoice(Finding):
    text = (
        "Cross-validation chooses {best}. The model with {model} is more flexible, but predicts"
        " the held-out points worse."
    )
    model: ModelName
    best: ModelName


class BetterOnNewData(Finding):
    text = "On new data, however, the fit shown has the lower error."


def findings(settings: FoldsSettings, result: FoldsResult) -> list[Finding]:
    holdout, complexity, best = result.holdout, settings.complexity, result.best
    error, chosen = holdout.folds.error, holdout.chosen
    if best is None or np.isnan(error[chosen]):
        return [TooFewPoints()]
    model, choice = (ModelName(complexity, holdout.levels[at]) for at in (chosen, best))
    if chosen == best:
        return [ChosenByCrossValidation(choice)]
    if error[chosen] <= error[best] + holdout.folds.standard_error[best]:
        return [WithinOneStandardError(model, choice)]
    is_simpler = (chosen < best) == complexity.adds_flexibility
    verdict = (LessFlexibleThanChoice if is_simpler else MoreFlexibleThanChoice)(model, choice)
    is_misled = holdout.actual is not None and holdout.actual[chosen] < holdout.actual[best]
    return [verdict, BetterOnNewData()] if is_misled else [verdict]
