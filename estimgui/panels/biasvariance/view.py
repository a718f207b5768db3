"""How each view is drawn."""

from estimgui.panels.biasvariance import (
    double_view,
    fits_view,
    folds_view,
    learning_view,
    probe_view,
    stopping_view,
)
from estimgui.ui.scene import Draw

DRAW: dict[str, Draw] = {
    "fits": fits_view.draw,
    "probe": probe_view.draw,
    "folds": folds_view.draw,
    "stopping": stopping_view.draw,
    "learning": learning_view.draw,
    "double": double_view.draw,
}
