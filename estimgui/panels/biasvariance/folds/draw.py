"""One split of the sample, beside the training and cross-validation error."""

from dataclasses import replace

from estimgui.model.sample import Sample
from estimgui.panels.biasvariance.common.charts import (
    best_star,
    complexity_axis,
    complexity_handle,
    holdout_axis,
    holdout_chart,
    holdout_curves,
    holdout_headlines,
    slider_chart,
)
from estimgui.panels.biasvariance.folds.findings import findings
from estimgui.panels.biasvariance.folds.model import FoldsResult, FoldsSettings
from estimgui.scene.marks import Curve, Segments
from estimgui.scene.scene import Action, Scene, SliderHint, headline, row
from estimgui.text.numbers import show


def draw(settings: FoldsSettings, sample: Sample, result: FoldsResult) -> Scene:
    holdout, complexity, best = result.holdout, settings.complexity, result.best
    levels, chosen, folds = holdout.levels, holdout.chosen, len(holdout.folds.sizes)
    error, standard_error = holdout.folds.error, holdout.folds.standard_error
    handle = complexity_handle(complexity, settings.level)
    marks = [*holdout_curves(holdout, Curve(levels, error, label="Cross-validation")), handle]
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
        marks += [bar, replace(best_star(at, least), label="Lowest ± SE")]
    errors = slider_chart(
        "Error by flexibility",
        complexity_axis(complexity, levels),
        holdout_axis(holdout, error, sample),
        marks,
        handle,
    )
    pick, simplest = complexity.setting(levels, best), complexity.setting(levels, result.simplest)
    training, *others = holdout_headlines(result, holdout)
    headlines = [
        training,
        headline(
            result,
            "cv_error",
            "Cross-validation error",
            role="estimate",
            note=f"{folds} folds, SE {show(standard_error[chosen], 2)}",
        ),
        headline(
            result,
            f"best_{complexity.key}",
            f"Chosen {complexity.noun}",
            write=lambda level: show(level, 2),
            note=f"one-SE rule: {show(simplest, 2)}",
        ),
        *others,
    ]
    actions = [
        Action("Hold out the next fold", lambda s: {"fold": s.fold % folds + 1}),
        Action("Go to the lowest error", lambda s: {complexity.key: pick}, best is not None),
    ]
    fit = holdout_chart(f"Fold {result.fold + 1} of {folds} held out", holdout, sample)
    return Scene(
        row(fit, errors),
        headlines,
        findings(settings, result),
        actions=actions,
        sliders={"neighbours": [SliderHint((1, max(2, len(sample) * (folds - 1) // folds)))]},
        main=["data", "errors"],
    )
