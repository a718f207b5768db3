"""How each of the bootstrap's views is drawn."""

from estimgui.panels.bootstrap import (
    coverage_view,
    intervals_view,
    more_view,
    resample_view,
    truth_view,
)
from estimgui.ui.scene import Draw

DRAW: dict[str, Draw] = {
    "resample": resample_view.draw,
    "intervals": intervals_view.draw,
    "truth": truth_view.draw,
    "coverage": coverage_view.draw,
    "more": more_view.draw,
}
