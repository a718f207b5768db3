"""The panel's views, in order."""

from estimgui.panels.biasvariance import (
    double_model,
    fits_model,
    folds_model,
    learning_model,
    probe_model,
    stopping_model,
)
from estimgui.session.model import Model

MODEL = Model(
    [
        fits_model.VIEW,
        probe_model.VIEW,
        folds_model.VIEW,
        stopping_model.VIEW,
        learning_model.VIEW,
        double_model.VIEW,
    ],
    data_view="folds",
    shared=("truth", "drawn", "noise"),
)
