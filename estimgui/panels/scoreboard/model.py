"""The views of the error scoreboard."""

from estimgui.panels.scoreboard import forecasts_model, honesty_model, line_model, numbers_model
from estimgui.session.model import Model

MODEL = Model(
    [forecasts_model.VIEW, numbers_model.VIEW, line_model.VIEW, honesty_model.VIEW],
    data_view="numbers",
)
