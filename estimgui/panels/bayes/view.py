"""How each view of the Bayes tab is drawn."""

from estimgui.panels.bayes import (
    coverage_view,
    exact_view,
    freehand_view,
    intervals_view,
    posterior_view,
    predict_view,
    rivals_view,
    sequence_view,
)
from estimgui.ui.scene import Draw

DRAW: dict[str, Draw] = {
    "posterior": posterior_view.draw,
    "sequence": sequence_view.draw,
    "rivals": rivals_view.draw,
    "freehand": freehand_view.draw,
    "intervals": intervals_view.draw,
    "predict": predict_view.draw,
    "coverage": coverage_view.draw,
    "exact": exact_view.draw,
}
