"""The views of the Shrinkage tab."""

from estimgui.panels.shrinkage import contours_model, paths_model
from estimgui.session.model import Model

MODEL = Model(
    [contours_model.VIEW, paths_model.VIEW],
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
