"""How each view of the likelihood panel is drawn."""

from estimgui.panels.likelihood import (
    contours_view,
    curvature_view,
    curve_view,
    logs_view,
    slices_view,
    spread_view,
)
from estimgui.panels.likelihood.data_chart import or_data_alone
from estimgui.ui.scene import Draw

DRAW: dict[str, Draw] = {
    "curve": or_data_alone(curve_view.draw),
    "curvature": or_data_alone(curvature_view.draw),
    "spread": spread_view.draw,
    "contours": or_data_alone(contours_view.draw),
    "logs": or_data_alone(logs_view.draw),
    "slices": slices_view.draw,
}
