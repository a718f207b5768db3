"""The long-run score of stating one probability when the true chance is another."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from estimgui.model.fields import Number, Scale
from estimgui.model.sample import Sample
from estimgui.model.settings import Settings
from estimgui.model.view import Preset, Result, View
from estimgui.stats.regression.scores import SCORING_RULES
from estimgui.text.messages import Notice


class HonestySettings(Settings):
    chance = Number(0.2, "True probability", "How often the event really happens.", Scale((0, 1)))
    stated = Number(0.5, "Your forecast", "The probability that you forecast.", Scale((0, 1)))


@dataclass(frozen=True)
class ExpectedScores:
    """One rule's expected scores."""

    yours: float
    honest: float
    best_statement: float | None
    best: float


@dataclass(frozen=True)
class HonestyResult(Result):
    expected: Mapping[str, ExpectedScores]


def compute(settings: HonestySettings, sample: Sample) -> HonestyResult:
    expected, notices = {}, []
    quantities: dict[str, object] = {}
    for key, rule in SCORING_RULES.items():
        ideal = rule.best_statement(settings.chance)
        statements = np.array([settings.stated, settings.chance, ideal or 0.0])
        yours, honest, best = rule.expected(settings.chance, statements).tolist()
        expected[key] = ExpectedScores(yours, honest, ideal, best)
        quantities |= {f"expected_{key}": yours, f"honest_{key}": honest, f"best_for_{key}": ideal}
        if ideal is None:
            text = f"Every forecast has the same expected {rule.label} here, so none is best."
            notices.append(Notice("no_best_statement", text))
        if np.isinf(yours):
            text = f"{rule.label} is infinite: you give probability 0 to a possible outcome."
            notices.append(Notice("certain_and_wrong", text))
    return HonestyResult(expected, quantities=quantities, notices=notices)


PRESETS = [
    Preset("hedging", "Forecast 50% when it is 20%"),
    Preset("honest", "Forecast the true probability", {"stated": 0.2}),
    Preset("exaggerate", "Forecast 0%", {"stated": 0}),
    Preset("likely-event", "Forecast 95% when it is 70%", {"chance": 0.7, "stated": 0.95}),
]
VIEW = View(
    "honesty",
    "Proper scores",
    "Which scores are best when you forecast the true probability?",
    HonestySettings,
    compute,
    PRESETS,
)
