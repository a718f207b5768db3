"""Losses as noise models: where each loss comes from, and three methods for one fit."""

from estimgui.model.panel import Panel

PANEL = Panel(
    __name__,
    ["noise", "boundary", "glm", "roads", "typed"],
    advanced=["typed"],
    command_order=["noise", "roads", "boundary"],
)
