"""1.0's defaults, and which settings it reset when another changed."""

import json
from collections.abc import Mapping
from functools import cache
from typing import Any

from estimgui.bundled import bundled

Values = Mapping[str, Any]
_LEFT_TO_THE_VIEW = object()
"""A few defaults only follow another number, such as successes that cannot exceed the trials."""


@cache
def _views() -> dict[str, dict[str, dict[str, Any]]]:
    """By "panel/view" and setting: `follows`, and a `default` that may branch on a choice."""
    return dict(json.loads(bundled("resources/version1_settings.json").read_bytes()))


def declared(place: str) -> Mapping[str, Mapping[str, Any]]:
    """Empty for a view that 1.0 did not have."""
    return _views().get(place, {})


def _default(place: str, key: str, given: Values) -> Any:
    node = declared(place)[key].get("default", _LEFT_TO_THE_VIEW)
    while isinstance(node, dict) and (other := node.get("depends_on")):
        choice = given[other] if other in given else _default(place, other, given)
        case = str(choice).lower() if isinstance(choice, bool) else str(choice)
        node = node["cases"].get(case, node.get("otherwise", _LEFT_TO_THE_VIEW))
    return node


def completed(place: str, given: Values) -> dict[str, Any]:
    """With 1.0's default for each setting that is missing."""
    missing = {key: _default(place, key, given) for key in declared(place) if key not in given}
    if "sigma" in declared(place) and place.startswith("bayes/"):
        # 1.0 placed an unset prior near the data without being asked.
        missing["prior_from_data"] = True
    if place == "ols/columns":
        # 1.0 had no factors, even where there was no intercept to stand for the first word.
        missing["two_words_as_number"] = True
    return {**given, **{k: v for k, v in missing.items() if v is not _LEFT_TO_THE_VIEW}}


def bootstrap_needs(statistic: object) -> tuple[str, bool]:
    """The columns that a statistic reads, and whether they hold yes and no."""
    name = str(statistic)
    is_paired = name in ("correlation", "slope")
    layout = "pairs" if is_paired else "groups" if name.endswith("_difference") else "one"
    return layout, name.startswith("proportion")


def _implied_changes(place: str, start: Values, changes: Values) -> dict[str, Any]:
    """Two panels changed more than the settings that follow."""
    more: dict[str, Any] = {}
    if place.startswith("likelihood/") and "family" in changes and "typed" in declared(place):
        cells = {cell for column in start["typed"].values() for cell in column}
        if start["typed"] != _default(place, "typed", start) and not cells <= {0, 1, None}:
            more["typed"] = start["typed"]
    if place.startswith("bootstrap/") and "statistic" in changes and declared(place):
        old, new = bootstrap_needs(start["statistic"]), bootstrap_needs(changes["statistic"])
        if old != new:
            if old[1] != new[1] or start["source"] == "simulated":
                more |= dict.fromkeys(("x", "y", "group", "first", "second"), "")
            examples = {"one": "air_conditioning", "pairs": "law_schools", "groups": "mice"}
            if not old[1] and start["example"] == examples[old[0]]:
                more["example"] = "penguins" if new[1] else examples[new[0]]
    return more


def all_changes(place: str, start: Values, changes: Values) -> dict[str, Any]:
    """`changes`, and the value that 1.0 gave to every other setting that they reset."""
    changes = {**_implied_changes(place, start, changes), **changes}
    moved = {
        key
        for key, value in changes.items()
        if value is None or isinstance(value, dict) or value != start.get(key)
    }
    reset: set[str] = set()
    while stale := {
        key
        for key, setting in declared(place).items()
        if key not in changes.keys() | reset and not moved.isdisjoint(setting.get("follows", ()))
    }:
        moved |= stale
        reset |= stale
    after = completed(place, {**{k: v for k, v in start.items() if k not in reset}, **changes})
    return {**changes, **{key: after[key] for key in sorted(reset) if key in after}}
