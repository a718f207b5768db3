"""The likelihood panel's views."""

from estimgui.panels.likelihood import (
    contours_model,
    curvature_model,
    curve_model,
    logs_model,
    slices_model,
    spread_model,
)
from estimgui.session.model import Model

MODEL = Model(
    [
        curve_model.VIEW,
        curvature_model.VIEW,
        spread_model.VIEW,
        contours_model.VIEW,
        logs_model.VIEW,
        slices_model.VIEW,
    ],
    shared=("family", "source", "example", "typed", "x", "filter_by", "filter_value", "truth"),
)
