"""Gradient descent: one update at a time, and optimizers and learning rates compared."""

from estimgui.model.panel import Panel

PANEL = Panel(
    __name__,
    ["steps", "hunt", "race"],
    advanced=["race"],
    command_order=["steps", "race", "hunt"],
)
