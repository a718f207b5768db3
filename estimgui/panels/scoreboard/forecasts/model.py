"""Stated probabilities against what happened: MAE, the Brier score and log loss."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from estimgui.model.common.rows import require_rows, rows_to_simulate
from estimgui.model.fields import Number, Scale
from estimgui.model.sample import Sample
from estimgui.model.sources import (
    ColumnChoice,
    example_choice,
    is_simulated,
    source_choice,
    typed_columns,
)
from estimgui.model.view import PartlyDefinedError, Preset, Result, View
from estimgui.panels.scoreboard.common.settings import FittedPredictionSettings, fit_first
from estimgui.stats import special
from estimgui.stats.arrays import Bools, Floats
from estimgui.stats.regression.glm import LOGIT, fit_glm
from estimgui.stats.regression.scores import SCORING_RULES
from estimgui.stats.sampling.draws import uniforms
from estimgui.tables.table import Table
from estimgui.text.messages import InputError, Notice


def _events(*forecasts: float) -> dict[str, list[object]]:
    days = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday")
    events = [f"Rain on {day}" for day in days]
    return {"event": [*events], "outcome": [0, 0, 0, 1, 0], "forecast": [*forecasts]}


def is_outcome(values: Floats) -> Bools:
    return np.asarray((values == 0) | (values == 1))


def is_probability(values: Floats) -> Bools:
    return (values >= 0) & (values <= 1)


class ForecastSettings(FittedPredictionSettings):
    source = source_choice("typed")
    example = example_choice("remission")
    typed = typed_columns(_events(0.9, 0.8, 0.7, 0.6, 0.95))
    actual = ColumnChoice(
        "",
        "Outcomes",
        "1 or yes if the event happened, 0 or no if it did not.",
        prefer=lambda _, values: bool(is_outcome(values).all()),
    )
    predicted = ColumnChoice(
        "",
        lambda s: "Forecast from" if s.is_fitted else "Forecasts",
        "The probability given to each event, or the predictor of the fitted model.",
        probabilities=True,
        prefer=lambda s, values: s.is_fitted or bool(is_probability(values).all()),
    )
    fitted = fit_first("Fit a model first", "Score a logistic regression on the chosen column.")
    event = ColumnChoice(
        lambda s: "event" if s.source == "typed" and "event" in s.typed.table.names else "",
        "Event names",
        "A column that says what each event is.",
        labels=True,
        optional=True,
        more=True,
        when=lambda s: not is_simulated(s),
    )
    n = rows_to_simulate(1_000)
    boldness = Number(
        1.0,
        "Overconfidence",
        "At 1 the forecasts are the true probabilities. Larger values move them towards 0 and 1, "
        "and smaller values move them towards 50%.",
        Scale((0.2, 5), log=True),
        when=is_simulated,
    )

    def simulate(self) -> Table:
        chances = 0.02 + 0.96 * uniforms(self.seed, self.n, "chance")
        happened = uniforms(self.seed, self.n, "outcome") < chances
        stated = special.expit(self.boldness * special.logit(chances))
        return Table.from_columns({"outcome": happened, "forecast": stated})


@dataclass(frozen=True)
class ForecastResult(Result):
    stated: Floats
    scorable: Bools
    losses: Mapping[str, Floats]  # by rule; NaN for a row that cannot be scored
    scores: Mapping[str, float | None]


def compute(settings: ForecastSettings, sample: Sample) -> ForecastResult:
    require_rows(sample)
    outcomes, stated = sample["actual"], sample["predicted"]
    notices = []
    if settings.is_fitted:
        stated = _fitted_chances(sample)
        text = "The model was fitted to these same rows. On new rows its scores are usually worse."
        notices.append(Notice("in_sample", text))
    scorable = is_outcome(outcomes) & is_probability(stated)
    usable = np.where(scorable, stated, np.nan)
    losses = {key: rule.loss(outcomes, usable) for key, rule in SCORING_RULES.items()}
    scores = {
        key: float(each[scorable].mean()) if scorable.any() else None
        for key, each in losses.items()
    }
    for index in np.flatnonzero(np.isinf(losses["log_loss"]))[:1]:
        text = (
            f"Log loss is infinite: row {sample.rows[index] + 1} gave a probability of 0 "
            "to the outcome that happened."
        )
        notices.insert(0, Notice("certain_and_wrong", text))
    quantities = {"n": len(sample), **scores, "rmse": scores["brier"] and scores["brier"] ** 0.5}
    result = ForecastResult(
        stated, scorable, losses, scores, quantities=quantities, notices=notices
    )
    if not scorable.all():
        raise PartlyDefinedError(_fault(sample, int(np.argmin(scorable))), result)
    return result


def _fault(sample: Sample, index: int) -> str:
    key, wanted = "predicted", "a probability from 0 to 1, such as 0.7 or 70%"
    if not is_outcome(sample["actual"])[index]:
        key, wanted = "actual", "1 if the event happened and 0 if it did not"
    place = f"Row {sample.rows[index] + 1} of {sample.name(key)!r}"
    return f"{place} holds {sample[key][index]:.15g}; give {wanted}."


def _fitted_chances(sample: Sample) -> Floats:
    outcomes, x = sample["actual"], sample["predicted"]
    if not is_outcome(outcomes).all():
        raise InputError(_fault(sample, int(np.argmin(is_outcome(outcomes)))))
    if x.min() == x.max():
        return np.full(len(x), outcomes.mean())
    line = fit_glm(LOGIT, x[:, None], outcomes)
    if line is None:
        raise InputError(
            f"{sample.name('predicted')!r} separates the outcomes perfectly, so no logistic model "
            "is best; choose another column."
        )
    return np.asarray(special.expit(line[0] + line[1] * x))


PRESETS = [
    Preset("five-forecasts", "Five rain forecasts"),
    Preset("good-forecasts", "A good forecaster", {"typed": _events(0.1, 0.2, 0.3, 0.8, 0.05)}),
    Preset("coin-flip", "Always forecast 50%", {"typed": _events(0.5, 0.5, 0.5, 0.5, 0.5)}),
    Preset("certain-and-wrong", "Certain and wrong", {"typed": _events(0, 0, 0, 0, 0)}),
    Preset("honest-forecaster", "1,000 calibrated forecasts", {"source": "simulated"}),
    Preset(
        "bold-forecaster", "1,000 overconfident forecasts", {"source": "simulated", "boldness": 3}
    ),
]
VIEW = View(
    "forecasts", "Forecasts", "How good were these forecasts?", ForecastSettings, compute, PRESETS
)
