"""Least squares: how it is worked out, what it costs, and what collinearity does to it."""

from estimgui.model.panel import Panel

PANEL = Panel(
    __name__,
    ["hand", "columns", "collinearity", "ridge", "cost"],
    advanced=["ridge", "cost"],
    command_order=["collinearity", "ridge", "hand", "columns", "cost"],
    data_view="columns",
)
