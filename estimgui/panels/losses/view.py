"""How each losses view is drawn."""

from estimgui.panels.losses import boundary_view, noise_view, roads_view
from estimgui.ui.scene import Draw

DRAW: dict[str, Draw] = {
    "noise": noise_view.draw,
    "roads": roads_view.draw,
    "boundary": boundary_view.draw,
}
