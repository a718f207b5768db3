"""Bias and variance: how flexible a fitted curve should be, and how to tell."""

from estimgui.model.panel import Panel

PANEL = Panel(
    __name__,
    ["fits", "learning", "folds", "probe", "stopping", "double"],
    advanced=["stopping", "double"],
    command_order=["fits", "probe", "folds", "stopping", "learning", "double"],
    data_view="folds",
    shared=("truth", "formula", "drawn", "noise"),
)
