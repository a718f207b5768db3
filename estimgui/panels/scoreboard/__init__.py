"""Errors: how predictions and forecasts are scored, and what each score rewards."""

from estimgui.model.panel import Panel

PANEL = Panel(
    __name__,
    ["numbers", "line", "forecasts", "honesty"],
    advanced=["honesty"],
    command_order=["forecasts", "numbers", "line", "honesty"],
    data_view="numbers",
)
