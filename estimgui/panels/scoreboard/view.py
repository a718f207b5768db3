"""How each view of the error scoreboard is drawn."""

from estimgui.panels.scoreboard import forecasts_view, honesty_view, line_view, numbers_view
from estimgui.ui.scene import Draw

DRAW: dict[str, Draw] = {
    "forecasts": forecasts_view.draw,
    "numbers": numbers_view.draw,
    "line": line_view.draw,
    "honesty": honesty_view.draw,
}
