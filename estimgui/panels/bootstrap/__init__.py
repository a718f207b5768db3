"""The bootstrap: an estimate's sampling distribution, estimated from one sample."""

from estimgui.model.panel import Panel

PANEL = Panel(
    __name__,
    ["resample", "more", "intervals", "truth", "coverage"],
    advanced=["truth", "coverage"],
    command_order=["resample", "intervals", "truth", "coverage", "more"],
    shared=(
        *("source", "example", "typed", "filter_by", "filter_value"),
        *("x", "y", "group", "first", "second"),
        *("statistic", "formula", "trim", "quantile", "lower_quantile", "separately", "level"),
        *("family", "p", "second_p", "gap", "rho", "n", "missed", "seed"),
    ),
)
