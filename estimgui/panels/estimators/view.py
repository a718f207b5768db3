"""How each view of the estimators panel is drawn."""

from estimgui.panels.estimators import compare_view, growth_view, sampling_view, shrink_view
from estimgui.ui.scene import Draw

DRAW: dict[str, Draw] = {
    "sampling": sampling_view.draw,
    "compare": compare_view.draw,
    "shrink": shrink_view.draw,
    "growth": growth_view.draw,
}
