"""Gradient descent: one update at a time, and optimizers and learning rates compared."""

from estimgui.model.panel import Panel

PANEL = Panel(
    __name__,
    ["steps", "hunt", "race", "network"],
    advanced=["race", "network"],
    command_order=["steps", "race", "hunt"],
)
