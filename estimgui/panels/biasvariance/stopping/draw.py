"""The fit after some steps of descent, beside its training and validation error."""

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
from estimgui.panels.biasvariance.common.settings.complexity import MOST_STEPS, STEPS
from estimgui.panels.biasvariance.stopping.model import StoppingResult, StoppingSettings
from estimgui.scene.scene import Action, Headline, Scene, row
from estimgui.text.numbers import show


def _sentence(result: StoppingResult) -> str:
    holdout = result.holdout
    now, best = holdout.validation[[holdout.chosen, result.best]]
    stop = STEPS.phrase(holdout.levels[result.best])
    if result.best == len(holdout.levels) - 1 and now <= 1.05 * best:
        return "The validation error is still falling, so stopping early gains nothing here."
    if now <= 1.05 * best:
        return (
            "This is a good time to stop: the validation error is at or near its lowest, though "
            "more steps would go on lowering the training error."
        )
    if holdout.chosen < result.best:
        return f"Too soon: the fit is still taking shape. Validation error is lowest after {stop}."
    return (
        "Too late: each step still lowers the training error, but the held-out points are now "
        f"predicted worse than after {stop}."
    )


def draw(settings: StoppingSettings, sample: Sample, result: StoppingResult) -> Scene:
    holdout = result.holdout
    stop, least = holdout.levels[result.best], holdout.validation[result.best]
    handle = dial_handle(STEPS, settings.steps)
    errors = dial_chart(
        "Error as training goes on",
        dial_axis(STEPS, holdout.levels),
        holdout_axis(holdout, holdout.validation, sample),
        [*holdout_curves(holdout, validation_is_faint=False), handle, best_star(stop, least)],
        handle,
    )
    actions = [
        Action("Start again", lambda s: {"steps": 1}, settings.steps > 1),
        Action(
            "Train 3 times as long",
            lambda s: {"steps": min(3 * s.steps, MOST_STEPS)},
            settings.steps < MOST_STEPS,
        ),
        Action("Stop at the best", lambda s: {"steps": int(stop)}),
    ]
    best = Headline("Best stop", f"{stop:,.0f}", f"validation {show(least)}")
    return Scene(
        row(holdout_chart(f"After {STEPS.phrase(settings.steps)}", holdout, sample), errors),
        [*holdout_headlines(holdout), best],
        _sentence(result),
        actions=actions,
    )
