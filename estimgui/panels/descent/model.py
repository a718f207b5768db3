"""The descent panel's views."""

from estimgui.panels.descent import hunt_model, race_model, steps_model
from estimgui.session.model import Model

MODEL = Model([steps_model.VIEW, race_model.VIEW, hunt_model.VIEW])
