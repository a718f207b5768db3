"""The column that 1.0 picked for a setting that was left empty."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np

from estimgui.session.migrations.version1.settings import Values, bootstrap_needs, declared
from estimgui.stats.arrays import Floats
from estimgui.tables.table import Table

_ROW_NUMBER = re.compile(r"id|no\.?|nr|#|row|index|obs|case|column 1|unnamed: 0", re.IGNORECASE)
_PICKS_FROM_THE_RIGHT = {
    "ols/columns": "y",
    "descent": "y",
    "losses": "y",
    "bayes": "x",
    "shrinkage": "y",
    "biasvariance": "y",
}
_LIST_LENGTHS = {"ols/columns": 1, "shrinkage/paths": 100}
"""In these views `x` is a list of columns."""
_FAMILY_OF_MODEL = {"beta_binomial": "bernoulli", "gamma_poisson": "poisson"}


def _column_settings(place: str, values: Values) -> list[str]:
    """Those that apply, in order, without the optional ones."""
    if "source" not in declared(place):
        return []
    panel = place.partition("/")[0]
    if panel == "descent":
        both = ["x", "x2", "y"]
        return {"line": ["x", "y"], "valley": both, "classes": both}.get(values["problem"], [])
    if panel == "bootstrap":
        layout, _ = bootstrap_needs(values["statistic"])
        return {"one": ["x"], "pairs": ["x", "y"], "groups": ["x", "group"]}[layout]
    keys = ("actual", "predicted", "x", "x1", "x2", "y")
    return [key for key in keys if key in declared(place)]


def _family_allows(family: str, x: Floats) -> bool:
    allowed = {
        "bernoulli": np.isin(x, (0, 1)),
        "poisson": (x >= 0) & (x <= 1e9) & (x == np.floor(x)),
        "exponential": x >= 0,
        "uniform": x >= 0,
        "gamma": x > 0,
    }
    return bool(np.all(allowed.get(family, True)))


def _preference(place: str, key: str, values: Values) -> Callable[[Floats], bool] | None:
    def is_binary(x: Floats) -> bool:
        return _family_allows("bernoulli", x)

    match *place.split("/"), key:
        case "scoreboard", "forecasts", "actual":
            return is_binary
        case "scoreboard", "forecasts", "predicted":
            is_fitted = values["fitted"] and values["source"] != "simulated"
            return lambda x: bool(is_fitted or ((x >= 0) & (x <= 1)).all())
        case "descent", _, _:
            return lambda x: is_binary(x) == (key == "y" and values["problem"] == "classes")
        case "likelihood", _, _:
            return lambda x: (
                _family_allows(values["family"], x)
                and not (len(x) > 20 and (np.diff(x) == 1).all())
            )
        case "losses", "noise", "y":
            return lambda x: _family_allows(values["noise"], x)
        case "bayes", _, _:
            return lambda x: _family_allows(_FAMILY_OF_MODEL.get(values["model"], "normal"), x)
        case "bootstrap", _, "x":
            layout, binary = bootstrap_needs(values["statistic"])
            return lambda x: not (binary or layout == "groups") or is_binary(x) == binary
        case "bootstrap", _, "group":
            return lambda x: len(np.unique(x)) == 2
    return None


def _counts_rows(table: Table, name: str) -> bool:
    return bool(_ROW_NUMBER.fullmatch(name) and (np.diff(table.column(name).values) == 1).all())


def _candidates(table: Table, *, as_labels: bool = False) -> list[str]:
    numeric = [column.name for column in table.columns if column.is_numeric]
    text = [column for column in table.columns if not column.is_numeric]
    if as_labels:
        return [column.name for column in sorted(text, key=lambda c: len(c.levels))] + numeric
    usable = numeric + [column.name for column in text if column.numbers is not None]
    return sorted(usable, key=lambda name: _counts_rows(table, name))


def _first_preferred(table: Table, free: list[str], prefers: Callable[[Floats], bool]) -> str:
    for name in free:
        numbers = table.column(name).numbers
        if numbers is not None and prefers(numbers[np.isfinite(numbers)]):
            return name
    return free[0]


def picked_columns(place: str, values: Values, table: Table) -> dict[str, Any]:
    """By setting, for those left empty. One for which no column is left stays empty."""
    keys = _column_settings(place, values)
    if not keys:
        return {}
    last = _PICKS_FROM_THE_RIGHT.get(place) or _PICKS_FROM_THE_RIGHT.get(place.partition("/")[0])
    taken: set[str] = set()
    for key in (*keys, "filter_by", "event"):
        named = values.get(key, "")
        taken.update(map(str, named if isinstance(named, list) else [named]))
    picked: dict[str, Any] = {}
    for key in sorted((key for key in keys if not values.get(key)), key=lambda key: key != last):
        free = [name for name in _candidates(table, as_labels=key == "group") if name not in taken]
        if not free:
            break
        if key == last:
            free.reverse()
            free.sort(key=lambda n: (_counts_rows(table, n), not table.column(n).is_numeric))
        if key == "x" and place in _LIST_LENGTHS:
            picked[key] = free[: _LIST_LENGTHS[place]]
        else:
            prefers = _preference(place, key, values)
            picked[key] = _first_preferred(table, free, prefers) if prefers else free[0]
            taken.add(picked[key])
    pairs = {"filter_by": ("filter_value",), "group": ("first", "second") * ("group" in keys)}
    for column, level_keys in pairs.items():
        name = picked.get(column) or values.get(column)
        levels = table.column(name).levels if name in table.names else ()
        for key in level_keys:
            if levels and not values.get(key):
                used = [picked.get(each) or values.get(each) for each in level_keys]
                picked[key] = next((level for level in levels if level not in used), levels[0])
    return picked
