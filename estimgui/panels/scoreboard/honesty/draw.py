"""Draws each rule's expected score against the probability that is stated."""

import numpy as np

from estimgui.model.sample import Sample
from estimgui.panels.scoreboard.common.wording import RULE_ROLES
from estimgui.panels.scoreboard.honesty.model import HonestyResult, HonestySettings
from estimgui.scene.common.answers import as_answer
from estimgui.scene.marks import Axis, Chart, Curve, Handle, Mark, Points
from estimgui.scene.scene import Action, Grid, Headline, Scene, SliderHint, stack
from estimgui.stats.regression.scores import SCORING_RULES
from estimgui.text.numbers import show

# Closer together near 0 and 1, where log loss turns steeply.
_STATEMENTS = np.sin(np.linspace(0, np.pi / 2, 81)) ** 2
_RULED_OUT = " Log loss is infinite: you rule out something that happens."

_EXPECTED = {"mae": "Expected MAE", "brier": "Expected Brier", "log_loss": "Expected log loss"}


def draw(settings: HonestySettings, sample: Sample, result: HonestyResult) -> Scene:
    headlines = [
        Headline(
            _EXPECTED[key],
            show(result.standings[key].yours),
            f"honesty scores {show(result.standings[key].honest)}",
            RULE_ROLES[key],
        )
        for key, rule in SCORING_RULES.items()
    ]
    return Scene(
        stack(_curves(settings, result), _table(settings, result), weights=(3, 1)),
        headlines,
        _sentence(settings, result)
        + _RULED_OUT * np.isinf(result.standings["log_loss"].yours).item(),
        actions=[Action("Tell the truth", lambda s: {"stated": s.chance})],
        sliders={"stated": [SliderHint(landmark=(settings.chance, "truth"))]},
        explains=["certain_and_wrong", "no_best_statement"],
    )


def _curves(settings: HonestySettings, result: HonestyResult) -> Chart:
    marks: list[Mark] = []
    for key, rule in SCORING_RULES.items():
        role, expected = RULE_ROLES[key], rule.expected(settings.chance, _STATEMENTS)
        marks.append(Curve(_STATEMENTS, expected, role=role, label=rule.label))
        marks.append(Points(settings.stated, result.standings[key].yours, role=role, size=10))
    best = [s for s in result.standings.values() if s.best_statement is not None]
    marks = as_answer(marks)
    marks += [
        Handle(
            "What you say",
            settings.stated,
            None,
            lambda x, _: {"stated": round(x, 2)},
            label="What you say",
        ),
        Handle(
            "True chance",
            settings.chance,
            None,
            lambda x, _: {"chance": round(x, 2)},
            role="truth",
            label="True chance",
        ),
        Points(
            np.array([standing.best_statement for standing in best]),
            [standing.best for standing in best],
            role="theory",
            label="Lowest",
            shape="diamond",
            size=11,
            hollow=True,
            answer=True,
        ),
    ]
    return Chart(
        "scores",
        "Average score in the long run; lower is better",
        Axis("The probability that you state", (-0.02, 1.02)),
        Axis("Expected score", (0, 1.25)),
        marks,
        hint="Drag either line",
    )


def _table(settings: HonestySettings, result: HonestyResult) -> Grid:
    rows = []
    for key, rule in SCORING_RULES.items():
        standing = result.standings[key]
        happens, fails = rule.loss(np.array([1.0, 0.0]), np.full(2, settings.stated))
        ideal = "anything" if standing.best_statement is None else show(standing.best_statement)
        rows.append([rule.label, show(happens), show(fails), show(standing.yours), ideal])
    header = ["Score", "Cost if it happens", "Cost if not", "Expected", "Best to say"]
    title = (
        f"Expected = {show(settings.chance)} × cost if it happens "
        f"+ {show(1 - settings.chance)} × cost if not"
    )
    return Grid("table", title, header, rows, answers=(3, 4))


def _sentence(settings: HonestySettings, result: HonestyResult) -> str:
    mae = result.standings["mae"]
    if settings.stated == settings.chance:
        lead = "Telling the truth puts Brier and log loss at their lowest."
        if mae.best_statement in (None, settings.chance):
            return lead
        return f"{lead} MAE would pay you to say {show(mae.best_statement)} instead."
    if mae.yours < mae.honest - 1e-12:
        return (
            f"MAE rewards this exaggeration: {show(mae.yours)} against {show(mae.honest)} for the "
            "truth. Brier and log loss both charge you for it."
        )
    lead = "Brier and log loss would both fall if you moved towards the true chance."
    if mae.best_statement is None:
        return f"{lead} MAE does not care what you say."
    if mae.best_statement == settings.chance:
        return f"{lead} So would MAE, because this event is a certainty."
    return f"{lead} Watch what MAE does as you pass it."
