"""Likelihood, maximum likelihood and Fisher information."""

from estimgui.model.panel import Panel

PANEL = Panel(
    __name__,
    ["curve", "curvature", "spread", "contours", "logs", "slices"],
    shared=("family", "source", "example", "typed", "x", "filter_by", "filter_value", "truth"),
)
