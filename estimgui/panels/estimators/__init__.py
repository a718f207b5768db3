"""An estimate is a random variable."""

from estimgui.model.panel import Panel

_POPULATION = ("source", "example", "typed", "x", "filter_by", "filter_value", "family", "truth")
PANEL = Panel(
    __name__,
    ["sampling", "compare", "growth", "shrink"],
    advanced=["shrink"],
    command_order=["sampling", "compare", "shrink", "growth"],
    shared=(*_POPULATION, "density", "parameters", "support", "target", "parameter"),
)
