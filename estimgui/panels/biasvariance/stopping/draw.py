"""The fit after some steps of descent, beside its training and validation error."""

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
from estimgui.panels.biasvariance.common.settings.complexity import MOST_STEPS, STEPS
from estimgui.panels.biasvariance.stopping.findings import findings
from estimgui.panels.biasvariance.stopping.model import StoppingResult, StoppingSettings
from estimgui.scene.common.buttons import start_again
from estimgui.scene.marks import Curve
from estimgui.scene.scene import Action, Scene, headline, row
from estimgui.text.numbers import show


def draw(settings: StoppingSettings, sample: Sample, result: StoppingResult) -> Scene:
    holdout = result.holdout
    stop, least = holdout.levels[result.best], holdout.validation[result.best]
    handle = complexity_handle(STEPS, settings.steps)
    errors = slider_chart(
        "Error as training goes on",
        complexity_axis(STEPS, holdout.levels),
        holdout_axis(holdout, holdout.validation, sample),
        [
            *holdout_curves(
                holdout,
                Curve(holdout.levels, holdout.validation, role="rival2", label="Validation"),
            ),
            handle,
            replace(best_star(stop, least), label="Lowest"),
        ],
        handle,
    )
    actions = [
        start_again(settings, "steps", 1),
        Action(
            "Train 3 times as long",
            lambda s: {"steps": min(3 * s.steps, MOST_STEPS)},
            settings.steps < MOST_STEPS,
        ),
        Action("Stop at the lowest error", lambda s: {"steps": int(stop)}),
    ]
    best = headline(
        result,
        "best_steps",
        "Steps to stop at",
        write="{:,}".format,
        note=f"validation {show(least)}",
    )
    training, validation, *others = holdout_headlines(result, holdout)
    return Scene(
        row(holdout_chart(f"After {STEPS.phrase(settings.steps)}", holdout, sample), errors),
        [training, validation, best, *others],
        findings(result),
        actions=actions,
        main=["errors"],
    )
