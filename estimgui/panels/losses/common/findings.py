"""Findings that several losses views share."""

from estimgui.scene.finding import Finding


class NoFiniteFit(Finding):
    """The fit's own notice, which names the cause."""

    text = "{reason}"
    notice_id: str
    reason: str
