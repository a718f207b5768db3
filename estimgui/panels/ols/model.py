"""The views of least squares."""

from estimgui.panels.ols import (
    collinearity_model,
    columns_model,
    cost_model,
    hand_model,
    ridge_model,
)
from estimgui.session.model import Model

MODEL = Model(
    [
        collinearity_model.VIEW,
        ridge_model.VIEW,
        hand_model.VIEW,
        columns_model.VIEW,
        cost_model.VIEW,
    ],
    data_view="columns",
)
