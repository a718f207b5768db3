"""Draws forecasts beside their outcomes, and the loss of each under every scoring rule."""

import numpy as np

from estimgui.model.sample import Sample
from estimgui.model.settings import Changes
from estimgui.panels.scoreboard.common.charts import (
    FEW_ROWS,
    RULE_ROLES,
    Rounding,
    error_marks,
    row_axis,
)
from estimgui.panels.scoreboard.forecasts.findings import choose_findings
from estimgui.panels.scoreboard.forecasts.model import ForecastResult, ForecastSettings
from estimgui.scene.common.cell_edits import (
    LISTED_ROWS,
    cell_number,
    cell_text,
    listed,
    listing_title,
)
from estimgui.scene.marks import Axis, Chart, Curve, Mark, Points, Text
from estimgui.scene.scene import Action, Grid, Headline, Scene, headline, row, stack
from estimgui.stats.regression.scores import SCORING_RULES, calibration
from estimgui.text.messages import InputError
from estimgui.text.numbers import show

_OUTCOME_WORDS = {"0": 0.0, "no": 0.0, "1": 1.0, "yes": 1.0}
_USUAL_LOSS = 3.3
_CHANCES = (-0.08, 1.08)


def draw(settings: ForecastSettings, sample: Sample, result: ForecastResult) -> Scene:
    editable = sample.is_editable and not settings.is_fitted
    few = len(sample) <= FEW_ROWS
    left = _by_event(sample, result, editable) if few else _calibration(sample, result)
    layout = stack(
        row(left, _losses(sample, result, few), weights=(1, 1)),
        _table(sample, result, editable),
        weights=(5, 3),
    )
    headlines = [
        *(
            _score(result, key, rule.label, rule.expected(1, np.array([0.5]))[0])
            for key, rule in SCORING_RULES.items()
        ),
        _score(result, "rmse", "RMSE", 0.5),
    ]
    named = {"event": f"Event {len(sample) + 1}"} if sample.names("event") else {}
    add = Action(
        "Add an event",
        lambda _: sample.added(actual=1.0, predicted=0.5, **named),
        editable and len(sample) < LISTED_ROWS,
    )
    return Scene(
        layout,
        headlines,
        choose_findings(sample, result),
        actions=[add],
        explains=["certain_and_wrong"] * bool(result.scorable.all()),
    )


def _score(result: ForecastResult, key: str, label: str, at_half: float) -> Headline:
    note = f"always 50%: {show(at_half)}"
    return headline(
        result, key, label, write=lambda v: show(v, 4), note=note, role=RULE_ROLES.get(key)
    )


def _by_event(sample: Sample, result: ForecastResult, editable: bool) -> Chart:
    rounding: Rounding = {
        "actual": lambda height: float(height > 0.5),
        "predicted": lambda height: round(min(max(height, 0.0), 1.0), 2),
    }
    labels = "Forecast", "Outcome"
    marks = error_marks(sample, result.stated, labels, rounding if editable else None)
    hint = "Drag a forecast" if editable else ""
    across = row_axis(sample, "Event")
    return Chart(
        "errors", "Forecasts and outcomes", across, Axis("Probability", _CHANCES), marks, hint=hint
    )


def _calibration(sample: Sample, result: ForecastResult) -> Chart:
    forecast, happened = calibration(
        sample["actual"][result.scorable], result.stated[result.scorable]
    )
    marks = [
        Curve([0, 1], [0, 1], role="theory", label="Perfect calibration"),
        Points(forecast, happened, label="Groups of forecasts", answer=True),
    ]
    across, up = Axis("Forecast", _CHANCES), Axis("Observed share", _CHANCES)
    return Chart("calibration", "Calibration", across, up, marks)


def _losses(sample: Sample, result: ForecastResult, few: bool) -> Chart:
    """The axis reaches the largest finite log loss, so that the worst forecast is on it."""
    log_losses = np.where(result.scorable, result.losses["log_loss"], -1)
    top = max(_USUAL_LOSS, float(log_losses[np.isfinite(log_losses)].max(initial=0)))
    rows = np.flatnonzero(result.scorable) if few else np.argmax(log_losses, keepdims=True)
    # The probability of what happened. Log loss is steep where it is near 0.
    given = np.append(np.linspace(1, 0.2, 17), np.exp(-np.linspace(1.8, top, 10)))
    marks: list[Mark] = []
    for key, rule in SCORING_RULES.items():
        role, errors, losses = RULE_ROLES[key], result.losses["mae"][rows], result.losses[key][rows]
        marks += [
            Curve(1 - given, rule.expected(1, given), role=role, label=rule.label),
            Points(errors, losses, role=role, answer=True, observations=sample.rows[rows]),
        ]
    if np.isinf(log_losses).any():
        marks.append(Text(0.95, top, "infinite", "left", role=RULE_ROLES["log_loss"], answer=True))
    title = "The loss of each forecast" if few else "The loss of the worst forecast"
    return Chart(
        "costs", title, Axis("Absolute error", (0, 1.03)), Axis("Loss", include=(0,)), marks
    )


def _table(sample: Sample, result: ForecastResult, editable: bool) -> Grid:
    named = bool(sample.names("event"))
    names = sample.labels("event") if named else None
    rows = [
        [
            f"{sample.rows[index] + 1}",
            *([] if names is None else [names[index]]),
            cell_text(sample["actual"][index]),
            cell_text(
                float(f"{result.stated[index]:.4g}")
                if result.scorable[index]
                else result.stated[index]
            ),
            *(show(result.losses[key][index], 4) for key in SCORING_RULES),
        ]
        for index in listed(sample)
    ]
    keys = ["event"] * named + ["actual", "predicted"]

    def edit(index: int, column: int, text: str) -> Changes:
        key = keys[column - 1]
        return sample.moved(index, **{key: _cell(key, text.strip())})

    return Grid(
        "table",
        listing_title(sample, "The loss in each row (outcome 1: it happened)"),
        ["Row", *["Event"] * named, "Outcome", "Forecast", "|Error|", "Error²", "Log loss"],
        rows,
        footer=["Mean", *[""] * len(keys), *(show(result.scores[key], 4) for key in SCORING_RULES)],
        answers=range(len(keys) + 1, len(keys) + 4),
        editable=range(1, len(keys) + 1) if editable else (),
        edit=edit if editable else None,
        hint="Type over a value to change it",
        remove=sample.removed if editable and len(sample) > 1 else None,
        observations=sample.rows,
    )


def _cell(key: str, text: str) -> str | float:
    if key == "event":
        if not text:
            raise InputError("An event needs a name; type a word or two.")
        return text
    if key == "actual":
        if text.lower() not in _OUTCOME_WORDS:
            raise InputError(f"{text!r} is not an outcome; type 1 if it happened and 0 if not.")
        return _OUTCOME_WORDS[text.lower()]
    if not 0 <= (stated := cell_number(text)) <= 1:
        raise InputError(f"{text} is not a probability; type one from 0 to 1, or such as 70%.")
    return stated
