"""With the answer hidden, a view keeps its evidence and loses what follows from it."""

import pytest

from estimgui.scene.hiding import without_answer
from estimgui.scene.marks import Chart
from estimgui.scene.scene import panes


def labels(scene):
    charts = [pane for pane in panes(scene.layout) if isinstance(pane, Chart)]
    return {mark.label for chart in charts for mark in chart.marks}


@pytest.mark.parametrize(
    ("panel", "view", "kept", "hidden"),
    [
        ("estimators", "compare", "Bound", "Variance"),
        ("estimators", "shrink", "Original", "MSE"),
        ("likelihood", "contours", "Data", "Approx. 95% region"),
        ("bayes", "posterior", "Prior", "Posterior"),
        ("bayes", "coverage", "Interval", "Misses the truth"),
        ("bootstrap", "coverage", "Interval", "Misses the truth"),
        ("bootstrap", "more", "Estimate", "Percentile interval"),
        ("biasvariance", "fits", "Fits", "Bias²"),
        ("biasvariance", "folds", "Training", "Cross-validation"),
    ],
)
def test_the_evidence_stays_and_the_answer_goes(new_user, panel, view, kept, hidden):
    scene = new_user(panel).open(panel, view).scene
    assert {kept, hidden} <= labels(scene)
    assert {kept, hidden} & labels(without_answer(scene)) == {kept}


def test_a_chart_with_nothing_left_says_so_and_keeps_its_axes(new_user):
    user = new_user("losses")
    before = user.pane(2).frame
    assert "F6" in user.keys("F6").scene.sentence
    assert user.pane(2).chart.marks[-1].text == "Hidden for now"
    assert user.pane(2).frame.y.shown[1] == before.y.shown[1]
