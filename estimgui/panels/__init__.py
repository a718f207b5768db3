"""The registry. A panel is a folder here and a line below; each loads on first use."""

from functools import cache
from importlib import import_module
from typing import cast

from estimgui.model.panel import Panel, Registry

TITLES = {
    "scoreboard": "Errors",
    "ols": "Least squares",
    "descent": "Descent",
    "estimators": "Estimators",
    "intervals": "Intervals",
    "likelihood": "Likelihood",
    "losses": "Losses",
    "bayes": "Bayes",
    "mcmc": "MCMC",
    "shrinkage": "Shrinkage",
    "groups": "Groups",
    "bootstrap": "Bootstrap",
    "biasvariance": "Bias and variance",
}

REGISTRY = Registry(
    TITLES,
    cache(lambda panel: cast(Panel, import_module(f"{__name__}.{panel}").PANEL)),
    for_new_data=("ols", "intervals"),
)
