"""How each descent view is drawn."""

from estimgui.panels.descent import hunt_view, race_view, steps_view
from estimgui.ui.scene import Draw

DRAW: dict[str, Draw] = {"steps": steps_view.draw, "race": race_view.draw, "hunt": hunt_view.draw}
