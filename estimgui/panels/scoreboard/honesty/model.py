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
    chance = Number(0.2, "True chance", "How often the event really happens.", Scale((0, 1)))
    stated = Number(0.5, "What you say", "The probability that you announce.", Scale((0, 1)))


@dataclass(frozen=True)
class Standing:
    """One rule's expected scores."""

    yours: float
    honest: float
    best_statement: float | None
    best: float


@dataclass(frozen=True)
class HonestyResult(Result):
    standings: Mapping[str, Standing]


def compute(settings: HonestySettings, sample: Sample) -> HonestyResult:
    standings, notices = {}, []
    quantities: dict[str, object] = {}
    for key, rule in SCORING_RULES.items():
        ideal = rule.best_statement(settings.chance)
        statements = np.array([settings.stated, settings.chance, ideal or 0.0])
        yours, honest, best = rule.expected(settings.chance, statements).tolist()
        standings[key] = Standing(yours, honest, ideal, best)
        quantities |= {f"expected_{key}": yours, f"honest_{key}": honest, f"best_for_{key}": ideal}
        if ideal is None:
            text = f"At this chance {rule.label} scores every statement alike, so none is best."
            notices.append(Notice("no_best_statement", text))
        if np.isinf(yours):
            text = f"{rule.label} is infinite: you rule out something that does happen."
            notices.append(Notice("certain_and_wrong", text))
    return HonestyResult(standings, quantities=quantities, notices=notices)


PRESETS = [
    Preset("hedging", "Say 50% of a 20% chance"),
    Preset("honest", "Tell the truth", {"stated": 0.2}),
    Preset("exaggerate", "Say it never happens", {"stated": 0}),
    Preset("likely-event", "Round 70% up to 95%", {"chance": 0.7, "stated": 0.95}),
]
VIEW = View(
    "honesty",
    "Honesty",
    "Which scores reward telling the truth?",
    HonestySettings,
    compute,
    PRESETS,
)
