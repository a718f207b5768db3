"""The losses panel's views."""

from estimgui.panels.losses import boundary_model, noise_model, roads_model
from estimgui.session.model import Model

MODEL = Model([noise_model.VIEW, roads_model.VIEW, boundary_model.VIEW])
