"""Draws each rule's expected score against the probability that is stated."""

import numpy as np

from estimgui.model.sample import Sample
from estimgui.panels.scoreboard.common.charts import RULE_ROLES
from estimgui.panels.scoreboard.honesty.findings import choose_findings
from estimgui.panels.scoreboard.honesty.model import HonestyResult, HonestySettings
from estimgui.scene.common.answers import as_answer
from estimgui.scene.marks import Axis, Chart, Curve, Handle, Mark, Points
from estimgui.scene.scene import Action, Grid, Scene, SliderHint, headline, stack
from estimgui.stats.regression.scores import SCORING_RULES
from estimgui.text.numbers import show

# Closer together near 0 and 1, where log loss turns steeply.
_STATEMENTS = np.sin(np.linspace(0, np.pi / 2, 81)) ** 2
_EXPECTED = {"mae": "Expected MAE", "brier": "Expected Brier", "log_loss": "Expected log loss"}


def draw(settings: HonestySettings, sample: Sample, result: HonestyResult) -> Scene:
    headlines = [
        headline(
            result,
            f"expected_{key}",
            label,
            note=f"honest forecast: {show(result.expected[key].honest)}",
            role=RULE_ROLES[key],
        )
        for key, label in _EXPECTED.items()
    ]
    return Scene(
        stack(_curves(settings, result), _table(settings, result), weights=(3, 1)),
        headlines,
        choose_findings(result, settings.stated),
        actions=[Action("Forecast the true probability", lambda s: {"stated": s.chance})],
        sliders={"stated": [SliderHint(landmark=(settings.chance, "truth"))]},
        explains=["certain_and_wrong", "no_best_statement"],
    )


def _curves(settings: HonestySettings, result: HonestyResult) -> Chart:
    marks: list[Mark] = []
    for key, rule in SCORING_RULES.items():
        role, expected = RULE_ROLES[key], rule.expected(settings.chance, _STATEMENTS)
        marks.append(Curve(_STATEMENTS, expected, role=role, label=rule.label))
        marks.append(Points(settings.stated, result.expected[key].yours, role=role, size=10))
    best = [s for s in result.expected.values() if s.best_statement is not None]
    marks = as_answer(marks)
    marks += [
        Handle(
            "Your forecast",
            settings.stated,
            None,
            lambda x, _: {"stated": round(x, 2)},
            label="Your forecast",
        ),
        Handle(
            "True probability",
            settings.chance,
            None,
            lambda x, _: {"chance": round(x, 2)},
            role="truth",
            label="True probability",
        ),
        Points(
            np.array([scores.best_statement for scores in best]),
            [scores.best for scores in best],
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
        "Expected scores (lower is better)",
        Axis("Forecast", (-0.02, 1.02)),
        Axis("Expected score", (0, 1.25)),
        marks,
        hint="Drag either line",
    )


def _table(settings: HonestySettings, result: HonestyResult) -> Grid:
    rows = []
    for key, rule in SCORING_RULES.items():
        scores = result.expected[key]
        happens, fails = rule.loss(np.array([1.0, 0.0]), np.full(2, settings.stated))
        ideal = "any" if scores.best_statement is None else show(scores.best_statement)
        rows.append([rule.label, show(happens), show(fails), show(scores.yours), ideal])
    header = ["Score", "Loss if it happens", "Loss if not", "Expected loss", "Best forecast"]
    title = (
        f"Expected loss = {show(settings.chance)} × loss if it happens "
        f"+ {show(1 - settings.chance)} × loss if not"
    )
    return Grid("table", title, header, rows, answers=(3, 4))
