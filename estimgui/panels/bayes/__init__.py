"""Prior, likelihood and posterior for one parameter."""

from estimgui.model.panel import Panel

PANEL = Panel(
    __name__,
    [
        "posterior",
        "sequence",
        "intervals",
        "rivals",
        "freehand",
        "typed",
        "predict",
        "coverage",
        "exact",
    ],
    advanced=["coverage", "exact"],
    command_order=[
        "posterior",
        "sequence",
        "rivals",
        "freehand",
        "intervals",
        "predict",
        "coverage",
        "exact",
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
        "prior_from_data",
        "trials",
        "successes",
        "events",
        "sample_mean",
        "level",
    ],
)
