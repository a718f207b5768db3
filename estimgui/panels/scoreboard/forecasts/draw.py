"""Draws forecasts beside their outcomes, and what each rule charges for a miss."""

import numpy as np

from estimgui.model.sample import Sample
from estimgui.model.settings import Changes
from estimgui.panels.scoreboard.common.charts import Rounding, miss_marks
from estimgui.panels.scoreboard.common.wording import FEW_ROWS, RULE_ROLES, row_axis
from estimgui.panels.scoreboard.forecasts.model import ForecastResult, ForecastSettings
from estimgui.scene.common.cell_edits import (
    LISTED_ROWS,
    cell_number,
    cell_text,
    listed,
    listing_title,
)
from estimgui.scene.marks import Axis, Chart, Curve, Mark, Points
from estimgui.scene.scene import Action, Grid, Headline, Scene, row, stack
from estimgui.stats.regression.scores import SCORING_RULES, calibration
from estimgui.text.messages import InputError
from estimgui.text.numbers import count, percent, show

_OUTCOME_WORDS = {"0": 0.0, "no": 0.0, "1": 1.0, "yes": 1.0}
_MISSES = 1 - np.linspace(1, 0.03, 24) ** 2
_CHANCES = (-0.08, 1.08)


def draw(settings: ForecastSettings, sample: Sample, result: ForecastResult) -> Scene:
    editable = sample.is_editable and not settings.is_fitted
    few = len(sample) <= FEW_ROWS
    left = _by_event(sample, result, editable) if few else _calibration(sample, result)
    layout = stack(
        row(left, _costs(result, few), weights=(1, 1)),
        _table(sample, result, editable),
        weights=(5, 3),
    )
    headlines = [
        Headline(
            rule.label,
            show(result.scores[key], 4),
            f"saying 50% scores {show(rule.expected(1, np.array([0.5]))[0])}",
            RULE_ROLES[key],
        )
        for key, rule in SCORING_RULES.items()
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
        _sentence(sample, result),
        actions=[add],
        explains=["certain_and_wrong"] * bool(result.scorable.all()),
    )


def _by_event(sample: Sample, result: ForecastResult, editable: bool) -> Chart:
    rounding: Rounding = {
        "actual": lambda height: float(height > 0.5),
        "predicted": lambda height: round(min(max(height, 0.0), 1.0), 2),
    }
    labels = "Forecast", "Outcome"
    marks = miss_marks(sample, result.stated, labels, rounding if editable else None)
    hint = "Drag a forecast" if editable else ""
    across = row_axis(sample, "Event")
    return Chart("errors", "Each miss", across, Axis("Probability", _CHANCES), marks, hint=hint)


def _calibration(sample: Sample, result: ForecastResult) -> Chart:
    said, happened = calibration(sample["actual"][result.scorable], result.stated[result.scorable])
    marks = [
        Curve([0, 1], [0, 1], role="theory", label="Honest"),
        Points(said, happened, label="Forecasts, grouped", answer=True),
    ]
    across, up = Axis("Forecast", _CHANCES), Axis("Share that happened", _CHANCES)
    return Chart("calibration", "Did they come true as often as said?", across, up, marks)


def _costs(result: ForecastResult, few: bool) -> Chart:
    marks: list[Mark] = []
    for key, rule in SCORING_RULES.items():
        role = RULE_ROLES[key]
        marks.append(Curve(_MISSES, rule.expected(0, _MISSES), role=role, label=rule.label))
        if few:
            marks.append(Points(result.losses["mae"], result.losses[key], role=role, answer=True))
    return Chart(
        "costs",
        "What a miss costs",
        Axis("Size of the miss", (0, 1.03)),
        Axis("Cost", (0, 3.3)),
        marks,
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

    title = "Type your own events and forecasts; 1 means it happened" if editable else "Row by row"
    return Grid(
        "table",
        listing_title(sample, title),
        ["Row", *["Event"] * named, "Outcome", "Forecast", "|Error|", "Error²", "Log loss"],
        rows,
        footer=["Mean", *[""] * len(keys), *(show(result.scores[key], 4) for key in SCORING_RULES)],
        answers=range(len(keys) + 1, len(keys) + 4),
        editable=range(1, len(keys) + 1) if editable else (),
        edit=edit if editable else None,
        remove=sample.removed if editable and len(sample) > 1 else None,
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


def _confidence(result: ForecastResult) -> str:
    """How sure the forecasts were of the side that they favoured, against how often it won."""
    sure = np.maximum(result.stated, 1 - result.stated).mean()
    # A forecast of exactly 50% favours neither side, and so is half right.
    right = (1 + np.sign(0.5 - result.losses["mae"]).mean()) / 2
    return f"On average they were {percent(sure)} sure, and right {percent(right)} of the time."


def _sentence(sample: Sample, result: ForecastResult) -> str:
    brier, log_loss = result.scores["brier"], result.scores["log_loss"]
    if brier is None or log_loss is None or not result.scorable.all():
        left_out = count(int((~result.scorable).sum()), "row")
        return f"The scores leave out {left_out} that cannot be scored."
    if log_loss == 0:
        return "Every forecast was certain and right, so every score is 0."
    worst = int(np.argmax(result.losses["log_loss"]))
    if np.isinf(log_loss):
        return (
            f"Row {sample.rows[worst] + 1} was certain, and wrong. That costs 1 in MAE or Brier, "
            "but log loss never forgives it: it is infinite."
        )
    if np.isclose(brier, 0.25):
        return "By the Brier score, these forecasts do just as well as always saying 50%."
    standing = "better" if brier < 0.25 else "worse"
    verdict = f"By Brier and log loss, these forecasts do {standing} than always saying 50%."
    if (brier < 0.25) != (log_loss < np.log(2)):
        verdict = f"By Brier, though not by log loss, these do {standing} than always saying 50%."
    if len(sample) > FEW_ROWS:
        return f"{verdict} {_confidence(result)}"
    given = 1 - result.losses["mae"][worst]
    share = result.losses["log_loss"][worst] / (log_loss * len(sample))
    return (
        f"{verdict} Row {sample.rows[worst] + 1} gave {show(100 * given)}% to what happened, "
        f"and makes {percent(share)} of the log loss."
    )
