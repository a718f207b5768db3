"""Data that come in groups, whether the groups are hidden or known."""

from estimgui.model.panel import Panel

PANEL = Panel(__name__, ["em", "pooling"], advanced=["pooling"])
