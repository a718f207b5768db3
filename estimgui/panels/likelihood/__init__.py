"""Likelihood, maximum likelihood and Fisher information."""

from estimgui.model.panel import Panel

_DATA = ("source", "example", "typed", "x", "filter_by", "filter_value", "truth")
_TOTALS = ("trials", "successes", "events", "total", "mean", "sd")
PANEL = Panel(
    __name__,
    ["curve", "logs", "slices", "derivation", "contours", "check", "curvature", "spread"],
    advanced=["curvature", "spread"],
    command_order=["curve", "curvature", "spread", "contours", "logs", "slices"],
    shared=("family", "density", "parameters", "support", *_DATA, *_TOTALS),
)
