"""The order of each view's charts and tables in 1.0, whose lessons counted them."""

import numpy as np

from estimgui.session.migrations.version1.settings import Values
from estimgui.stats.arrays import Floats
from estimgui.tables.table import Table

TABLES = frozenset({"table", "coefficients", "updates", "ends", "summary"})
"""The ids that are not charts."""
_ORDER = {
    "scoreboard/forecasts": "errors costs table",
    "scoreboard/numbers": "errors shares table",
    "scoreboard/line": "fit table",
    "scoreboard/honesty": "scores table",
    "ols/collinearity": "slopes predictors predictions",
    "ols/ridge": "slope_distribution errors",
    "ols/hand": "fit surface table",
    "ols/columns": "fit residuals coefficients",
    "ols/cost": "operations",
    "descent/steps": "surface updates position loss",
    "descent/race": "surface excess table",
    "descent/hunt": "rates table excess",
    "estimators/sampling": "population sample distribution",
    "estimators/compare": "distributions errors table",
    "estimators/shrink": "distributions errors",
    "estimators/growth": "errors",
    "likelihood/curve": "data curve",
    "likelihood/curvature": "data peak",
    "likelihood/spread": "curves distribution",
    "likelihood/contours": "contours data",
    "likelihood/logs": "product log_sum table",
    "likelihood/slices": "map distribution likelihood",
    "losses/noise": "fit likelihood loss",
    "losses/roads": "fit loss likelihood",
    "losses/boundary": "regression classification",
    "bayes/posterior": "posterior weights",
    "bayes/sequence": "posterior history",
    "bayes/rivals": "priors posteriors",
    "bayes/freehand": "prior posterior",
    "bayes/intervals": "posterior intervals",
    "bayes/predict": "posterior prediction",
    "bayes/coverage": "credible confidence",
    "bayes/exact": "coverage",
    "shrinkage/contours": "contours paths",
    "shrinkage/paths": "paths table",
    "bootstrap/resample": "sample resample distribution",
    "bootstrap/intervals": "intervals ends",
    "bootstrap/truth": "population distribution",
    "bootstrap/coverage": "intervals coverage summary",
    "bootstrap/more": "more_resamples more_data",
    "biasvariance/fits": "fits errors",
    "biasvariance/probe": "fits errors predictions",
    "biasvariance/folds": "data errors",
    "biasvariance/stopping": "data errors",
    "biasvariance/learning": "fits errors",
    "biasvariance/double": "fits errors",
}
_MOST_FORECASTS_LISTED = 20


def _in_complete_rows(values: Values, table: Table, key: str, other: str) -> Floats:
    def column(setting: str) -> str | None:
        return name if (name := values.get(setting)) in table.names else None

    first, second = (table.column(n).numbers if (n := column(k)) else None for k in (key, other))
    if first is None or second is None:
        return np.empty(0)
    is_used = np.isfinite(first) & np.isfinite(second)
    if name := column("filter_by"):
        is_used &= table.column(name).labels == values["filter_value"]
    if name := column("event"):
        is_used &= table.column(name).labels != ""
    return np.asarray(first[is_used])


def _other_order(place: str, values: Values, table: Table | None) -> str | None:
    match place:
        case "scoreboard/forecasts":
            used = _in_complete_rows(values, table, "actual", "predicted") if table else ()
            rows = values["n"] if values["source"] == "simulated" else len(used)
            return "calibration costs table" if rows > _MOST_FORECASTS_LISTED else None
        case "ols/ridge" if values["source"] != "simulated" and not values["population"]:
            return "slopes errors"
        case "ols/hand" if table and len(set(_in_complete_rows(values, table, "x", "y"))) == 1:
            return "fit table"
        case "descent/steps" if values["problem"] == "landscape":
            return "surface loss updates" if values["arithmetic"] else "surface loss"
        case "descent/steps" if values["problem"] != "bowl":
            return "surface fit updates" if values["arithmetic"] else "surface fit loss"
        case "descent/race" if values["problem"] == "bowl":
            return "position excess table"
        case "likelihood/contours" if values["profiles"]:
            return "contours first_profile second_profile"
        case "shrinkage/contours" if values["prior"] == "flat":
            return "contours"
        case "biasvariance/fits" if values["model"] == "powers":
            return "fits errors_by_part"
    return None


def pane_ids(place: str, values: Values, table: Table | None) -> list[str]:
    """`values` has its columns filled in. A simulated sample needs no `table`."""
    return (_other_order(place, values, table) or _ORDER.get(place, "")).split()
