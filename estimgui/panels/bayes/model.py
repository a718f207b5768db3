"""The views of the Bayes tab."""

from estimgui.panels.bayes import (
    coverage_model,
    exact_model,
    freehand_model,
    intervals_model,
    posterior_model,
    predict_model,
    rivals_model,
    sequence_model,
)
from estimgui.session.model import Model

MODEL = Model(
    [
        posterior_model.VIEW,
        sequence_model.VIEW,
        rivals_model.VIEW,
        freehand_model.VIEW,
        intervals_model.VIEW,
        predict_model.VIEW,
        coverage_model.VIEW,
        exact_model.VIEW,
    ],
    shared=[
        "model",
        "source",
        "example",
        "typed",
        "x",
        "filter_by",
        "filter_value",
        "sigma",
        "prior_a",
        "prior_b",
        "prior_mean",
        "prior_sd",
        "trials",
        "successes",
        "events",
        "sample_mean",
        "level",
    ],
)
