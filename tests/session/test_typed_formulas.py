"""A typed formula gives the same numbers after saving, and from its copied command."""

import json
import shlex

import pytest

from estimgui.cli.main import main
from estimgui.model.evaluate import evaluate
from estimgui.panels import REGISTRY
from estimgui.session import commands, files
from estimgui.session.state import Session
from estimgui.session.work import opened, work_of

STATISTIC = {"statistic": "custom"}
PARETO = {"density": "alpha / x^(alpha+1)"}
CASES = [
    ("bootstrap", "resample", [STATISTIC, {"formula": "mean(y) / mean(x)"}]),
    ("bootstrap", "resample", [STATISTIC, {"formula": "median(hours) + n"}]),
    ("bootstrap", "intervals", [{"source": "simulated"}, {**STATISTIC, "formula": "mean(x > 1)"}]),
    ("descent", "steps", [{"problem": "custom"}, {"formula": "θ^4 − 2θ"}]),
    ("descent", "race", [{"problem": "custom", "start": [1, 2]}, {"formula": "u^2 + cosh(v)"}]),
    ("losses", "typed", [{"formula": "max(k e, (k - 1) e)"}]),
    ("losses", "typed", [{"formula": "if(e > 0, k e^2, abs(e))", "k": 3}]),
    ("losses", "typed", [{"formula": "max(k e, (k - 1) e)"}, {"k": 0.2}, {"formula": "e^2 + k e"}]),
    ("biasvariance", "fits", [{"truth": "custom"}, {"formula": "2"}]),
    ("bayes", "typed", [{"family": "poisson"}, {"prior": "1"}]),
    ("bayes", "typed", [{"family": "custom"}, PARETO, {"prior": "alpha^2 / (a + alpha)!"}]),
    ("bayes", "typed", [{"family": "custom"}, PARETO, {"parameters": "alpha > 1"}]),
    ("bayes", "typed", [{"family": "custom"}, PARETO, {"parameters": "0 < alpha < 9"}]),
]


@pytest.mark.parametrize(("panel", "view", "edits"), CASES)
def test_a_formula_survives(panel, view, edits, capsys):
    session = Session(REGISTRY, panel).at(panel, view)
    for changes in edits:
        session = session.with_settings(session.settings.changed(changes))
    wanted = evaluate(session.view, session.settings, None).quantities
    reopened = opened(REGISTRY, files.encode(work_of(session)))
    assert reopened.is_whole and reopened.session.settings == session.settings
    assert main([*shlex.split(commands.command(session))[1:], "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["quantities"] == wanted
