"""Gradient descent: one update at a time, optimizers racing, and the hunt for a learning rate."""

from estimgui.model.panel import Panel

PANEL = Panel(__name__, ["steps", "race", "hunt"])
