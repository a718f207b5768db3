"""The bootstrap panel's views."""

from estimgui.panels.bootstrap import (
    coverage_model,
    intervals_model,
    more_model,
    resample_model,
    truth_model,
)
from estimgui.session.model import Model

MODEL = Model(
    [
        resample_model.VIEW,
        intervals_model.VIEW,
        truth_model.VIEW,
        coverage_model.VIEW,
        more_model.VIEW,
    ],
    shared=(
        *("source", "example", "typed", "filter_by", "filter_value"),
        *("x", "y", "group", "first", "second"),
        *("statistic", "trim", "quantile", "lower_quantile", "separately", "level"),
        *("family", "p", "second_p", "gap", "rho", "n", "missed", "seed"),
    ),
)
