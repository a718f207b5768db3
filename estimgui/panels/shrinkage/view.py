"""How each view of the Shrinkage tab is drawn."""

from estimgui.panels.shrinkage import contours_view, paths_view
from estimgui.ui.scene import Draw

DRAW: dict[str, Draw] = {"contours": contours_view.draw, "paths": paths_view.draw}
