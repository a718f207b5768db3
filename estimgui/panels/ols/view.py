"""How each view of least squares is drawn."""

from estimgui.panels.ols import collinearity_view, columns_view, cost_view, hand_view, ridge_view
from estimgui.ui.scene import Draw

DRAW: dict[str, Draw] = {
    "collinearity": collinearity_view.draw,
    "ridge": ridge_view.draw,
    "hand": hand_view.draw,
    "columns": columns_view.draw,
    "cost": cost_view.draw,
}
