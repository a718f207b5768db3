"""The estimators panel's views."""

from estimgui.panels.estimators import compare_model, growth_model, sampling_model, shrink_model
from estimgui.session.model import Model

_POPULATION = ("source", "example", "typed", "x", "filter_by", "filter_value", "family", "truth")

MODEL = Model(
    [sampling_model.VIEW, compare_model.VIEW, shrink_model.VIEW, growth_model.VIEW],
    shared=(*_POPULATION, "target", "parameter"),
)
