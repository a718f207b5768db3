"""A prior on regression slopes is a penalty: ridge and lasso."""

from estimgui.model.panel import Panel

PANEL = Panel(
    __name__,
    ["contours", "paths", "choose"],
    data_view="paths",
    shared=[
        "source",
        "example",
        "typed",
        "filter_by",
        "filter_value",
        "y",
        "prior",
        "n",
        "correlation",
    ],
)
