"""What "Hide the answer" must take away on the tabs that fit a model."""

import pytest

from estimgui.api import configure
from estimgui.scene.hiding import without_answer
from estimgui.scene.marks import Text
from estimgui.scene.output import Request, compute_output
from estimgui.scene.scene import Grid, panes


def in_sight(scene):
    """Legend entries, words on a chart and table cells."""
    found = set()
    for pane in panes(scene.layout):
        if isinstance(pane, Grid):
            found.update(*pane.rows, pane.footer or ())
        else:
            found.update(mark.text if isinstance(mark, Text) else mark.label for mark in pane.marks)
    return found


@pytest.mark.parametrize(
    ("panel", "preset", "answers"),
    [
        ("scoreboard", "five-forecasts", {"0.6005", "1.725"}),
        ("scoreboard", "five-predictions", {"4.6", "error²"}),
        ("scoreboard", "outlier", {"1.80", "2.07"}),
        ("scoreboard", "hedging", {"Lowest", "0.2"}),
        ("ols", "similar", {"Other samples", "95% region"}),
        ("ols", "a-little-ridge", {"MSE", "Mean of ridge"}),
        ("ols", "study-hours", {"Least squares", "Minimum", "58"}),
        ("ols", "anscombe", {"Fit", "Confidence band", "0.5001"}),
        ("descent", "bowl", {"Next step", "0.64"}),
        ("descent", "race", {"44", "Minimum"}),
        ("descent", "hunt", {"never", "−17.18"}),
        ("losses", "normal", {"Fit", "Noise"}),
        ("losses", "roads", {"Formula", "Likelihood"}),
        ("shrinkage", "lasso", {"MAP", "Posterior", "Mean"}),
    ],
)
def test_the_answer_leaves_the_charts_and_tables(panel, preset, answers):
    view, settings = configure(panel, preset, None, {})
    scene = compute_output(Request(view, settings, None)).scene
    assert answers <= in_sight(scene)
    assert not answers & in_sight(without_answer(scene))
