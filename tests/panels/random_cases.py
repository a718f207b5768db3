"""Seeded random settings and awkward data for any view."""

import math
from dataclasses import dataclass

import numpy as np

from estimgui.model.fields import Choice, Choices, Numbers, Sliding, Toggle
from estimgui.model.formula import Formula
from estimgui.model.model_choice import with_suitable_model
from estimgui.model.settings import resolve
from estimgui.tables.table import Table
from estimgui.text.messages import InputError

LARGEST_COUNT = 1_000
"""Larger sizes cost time and bring no new kind of sentence."""


@dataclass(frozen=True)
class Case:
    settings: object
    table: Table | None = None

    def __repr__(self):
        given = {key: self.settings.plain()[key] for key in self.settings.applying}
        return f"{given}, data={self.table.to_columns() if self.table else None}"


def _predictor(rng, n):
    x = rng.normal(0, 1, n).round(2)
    return [
        x,
        np.abs(x) + 0.05,
        rng.integers(0, 4, n).astype(float),  # ties
        np.append(x[1:], 40.0),  # a leverage point
        np.arange(1.0, n + 1) ** 1.5,
        rng.uniform(0.01, 0.99, n).round(2),
        1000 + x / 100,
    ][rng.integers(7)]


def _outcome(rng, x):
    n, noise = len(x), rng.normal(0, 1, len(x))
    z = (x - np.median(x)) / (x.std() or 1)
    return [
        2 + 3 * z + noise,
        2 + 3 * z,  # no noise
        noise,
        z**2 + noise / 10,  # not monotone
        np.append((z + noise / 5)[:-1], -30.0),  # one point far from the line
        noise * np.where(np.arange(n) % 2, 10, 0.1),  # equal means, unequal spread
        (z + noise > 0) * 1.0,
        (z > 0) * 1.0,  # separated classes
        (np.abs(z) < 0.5) * 1.0,  # only the middle values pass
        rng.poisson(np.exp(z.clip(-2, 2))) * 1.0,
        rng.exponential(1, n) ** 3,
        np.full(n, float(rng.integers(3))),
    ][rng.integers(12)].round(4)


def random_table(rng):
    n = int(rng.choice([2, 3, 4, 5, 8, 12, 25, 60]))
    x = _predictor(rng, n)
    columns = {"x": x, "y": _outcome(rng, x)}
    match rng.integers(5):
        case 0:
            columns = {"y": columns["y"], "x": x}
        case 1:
            columns = {"x": x, "w": x + rng.normal(0, 10.0 ** -rng.integers(4), n), **columns}
        case 2:
            columns = {"x": x, "w": _predictor(rng, n), **columns}
    return Table.from_columns({**columns, "group": [("a", "b")[row % 2] for row in range(n)]})


def _on_scale(rng, scale, whole):
    low, high = scale.span
    high = max(low, min(high, LARGEST_COUNT)) if whole else high
    if rng.random() < 0.2:
        return (low, high)[rng.integers(2)]
    if scale.log and low > 0:
        return math.exp(rng.uniform(math.log(low), math.log(high)))
    return float(rng.uniform(low, high))


def random_value(rng, setting, settings):
    """None for a setting that takes no random value, such as a column's name."""
    if isinstance(setting, Sliding):
        values = [_on_scale(rng, scale, setting.whole) for scale in setting.scales(settings)]
        return values if setting.is_vector else values[0]
    if isinstance(setting, Choice | Choices):
        options = [each for each in resolve(setting.options, settings) if each != "table"]
        size = rng.integers(1, len(options) + 1) if isinstance(setting, Choices) else None
        return np.asarray(rng.choice(options, size, replace=False)).tolist()
    if isinstance(setting, Formula) and (examples := resolve(setting.examples, settings)):
        return str(rng.choice(list(examples.values())))
    if isinstance(setting, Numbers):
        old = settings.values()[setting.key]
        return [rng.uniform(*setting.scale.span) if rng.random() < 0.5 else each for each in old]
    return bool(rng.integers(2)) if isinstance(setting, Toggle) else None


def random_case(rng, view):
    """A preset with a new seed, perhaps an awkward table, and up to five settings changed."""
    presets = list(view.preset_settings.values())
    settings = presets[rng.integers(len(presets))].changed({"seed": int(rng.integers(1000))})
    table = random_table(rng) if view.takes_data and rng.random() < 0.4 else None
    for _ in range(rng.integers(6)):
        setting = list(settings.applying.values())[rng.integers(len(settings.applying))]
        if (value := random_value(rng, setting, settings)) is not None:
            settings = _changed(settings, {setting.key: value})
    if table:
        settings = _changed(settings, with_suitable_model(settings, {"source": "table"}, table))
        if "interactions" in settings.declared and rng.random() < 0.6:
            settings = _changed(settings, _model_with_groups(rng))
    return Case(settings, table)


def _model_with_groups(rng):
    return {
        "y": "y",
        "x": [["group"], ["x", "group"], ["group", "x"]][rng.integers(3)],
        "interactions": [["x", "group"]] * int(rng.integers(2)),
        "reference": {"group": "ab"[rng.integers(2)]},
        "at": {"group": "b"} if rng.random() < 0.2 else {},
    }


def _changed(settings, changes):
    try:
        return settings.changed(changes, fit=True)
    except InputError:
        return settings
