"""Likelihood, maximum likelihood and Fisher information."""

from estimgui.model.panel import Panel

_DATA = ("source", "example", "typed", "x", "filter_by", "filter_value", "truth")
_TOTALS = ("trials", "successes", "events", "total", "mean", "sd")
PANEL = Panel(
    __name__,
    ["curve", "logs", "slices", "contours", "curvature", "spread"],
    advanced=["curvature", "spread"],
    command_order=["curve", "curvature", "spread", "contours", "logs", "slices"],
    shared=("family", *_DATA, *_TOTALS),
)
