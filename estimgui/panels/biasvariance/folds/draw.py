"""One split of the sample, beside training, validation and cross-validation error."""

from dataclasses import replace

import numpy as np

from estimgui.model.sample import Sample
from estimgui.panels.biasvariance.common.charts import (
    best_star,
    dial_axis,
    dial_chart,
    dial_handle,
    holdout_axis,
    holdout_chart,
    holdout_curves,
    holdout_headlines,
)
from estimgui.panels.biasvariance.folds.model import FoldsResult, FoldsSettings
from estimgui.scene.marks import Curve, Segments
from estimgui.scene.scene import Action, Headline, Scene, SliderHint, row
from estimgui.text.numbers import show


def _sentence(settings: FoldsSettings, result: FoldsResult) -> str:
    holdout, dial, best = result.holdout, settings.dial, result.best
    error, chosen = holdout.folds.error, holdout.chosen
    if best is None or np.isnan(error[chosen]):
        return "Too few points are left to pin this model down. Choose a simpler one, or add data."
    name, pick = dial.phrase(settings.level), dial.phrase(holdout.levels[best])
    if dial.loosens and best == len(error) - 1:
        pick += " (the highest tried)"
    if chosen == best:
        return (
            f"Cross-validation picks {pick}, using only the sample. Training error cannot choose: "
            "it rewards whatever is most flexible."
        )
    if error[chosen] <= error[best] + holdout.folds.standard_error[best]:
        return (
            f"Cross-validation picks {pick}, but {name} is within one standard error of it: "
            "this sample can hardly tell them apart."
        )
    if (chosen < best) == dial.loosens:
        return (
            f"With {name} the fit is too stiff to follow the data. Cross-validation picks {pick}."
        )
    return (
        f"With {name} the fit follows its training points closely but predicts held-out points "
        f"worse. Cross-validation picks {pick}."
    )


def draw(settings: FoldsSettings, sample: Sample, result: FoldsResult) -> Scene:
    holdout, dial, best = result.holdout, settings.dial, result.best
    levels, chosen, folds = holdout.levels, holdout.chosen, len(holdout.folds.sizes)
    error, standard_error = holdout.folds.error, holdout.folds.standard_error
    handle = dial_handle(dial, settings.level)
    marks = [
        *holdout_curves(holdout, validation_is_faint=True),
        Curve(levels, error, label="Cross-validation", fit=False, answer=True),
        handle,
    ]
    if best is not None:
        at, least, reach = levels[best], error[best], standard_error[best]
        bar = Segments(
            at,
            least - reach,
            at,
            least + reach,
            role="theory",
            line="solid",
            fit=False,
            answer=True,
        )
        marks += [bar, replace(best_star(at, least), label="Best ± SE")]
    errors = dial_chart(
        "Error by flexibility",
        dial_axis(dial, levels),
        holdout_axis(holdout, error, sample),
        marks,
        handle,
    )
    pick, simplest = dial.setting(levels, best), dial.setting(levels, result.simplest)
    headlines = [
        *holdout_headlines(holdout),
        Headline(
            "Cross-validation",
            show(error[chosen]),
            f"{folds} folds, SE {show(standard_error[chosen], 2)}",
            "estimate",
        ),
        Headline(f"Best {dial.noun}", show(pick, 2), f"one-SE rule: {show(simplest, 2)}"),
    ]
    actions = [
        Action("Hold out the next fold", lambda s: {"fold": s.fold % folds + 1}),
        Action("Go to the best", lambda s: {dial.key: pick}, best is not None),
    ]
    fit = holdout_chart(f"Fold {result.fold + 1} of {folds} held out", holdout, sample)
    return Scene(
        row(fit, errors),
        headlines,
        _sentence(settings, result),
        actions=actions,
        sliders={"neighbours": [SliderHint((1, max(2, len(sample) * (folds - 1) // folds)))]},
    )
