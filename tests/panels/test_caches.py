"""A cache only saves time: what was computed before never changes a result or a scene."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import fields, is_dataclass

import numpy as np
import pytest

from estimgui.model.column_choice import candidates
from estimgui.model.common.predictors import AboutPredictors
from estimgui.model.fields import Choice, Choices, Numbers, Sliding, Toggle
from estimgui.model.formula import Formula
from estimgui.model.memo import Memo
from estimgui.model.settings import resolve
from estimgui.model.sources import ColumnChoice, ColumnsChoice, Level, TypedTableSetting
from estimgui.scene.output import Request, compute_output
from estimgui.tables.examples import load_example
from estimgui.text.messages import InputError
from tests.catalogue import VIEWS
from tests.panels.caches import clear_caches

FEW = {"samples": 40, "resamples": 100, "repeats": 40}
"""Smaller simulations use the same caches."""


def other_values(setting, value, output):
    """Values to try for a setting, which are near its present one where that means something."""
    settings = output.filled
    if isinstance(setting, Toggle):
        return [not value]
    if isinstance(setting, Choice):
        options = list(resolve(setting.options, settings))
        return [option for option in options if option != value][: 2 if len(options) > 8 else None]
    if isinstance(setting, Choices):
        return [value[1:], [*value, *resolve(setting.options, settings)]]
    if isinstance(setting, Sliding):
        spans = [scale.span for scale in setting.scales(settings)]
        if value is None:
            middle = [0.6 * low + 0.4 * high for low, high in spans]
            return [middle if setting.is_vector else middle[0]]
        parts = list(value) if setting.is_vector else [value]
        moved = [
            [*parts[:at], _nudged(parts[at], span, setting.whole), *parts[at + 1 :]]
            for at, span in enumerate(spans)
        ]
        return moved if setting.is_vector else moved[0]
    if isinstance(setting, Formula):
        return [each for each in resolve(setting.examples, settings).values() if each != value][:2]
    if isinstance(setting, Numbers):
        return [value[::-1]]
    if isinstance(setting, TypedTableSetting):
        return [{name: cells[1:] for name, cells in value.columns}]
    if isinstance(setting, AboutPredictors):
        return [value[1:]]
    if isinstance(setting, ColumnsChoice):
        return [value[1:]]
    if isinstance(setting, ColumnChoice):
        names = candidates(output.source, setting) if output.source else []
        return [name for name in names if name not in settings.values().values()][:1]
    if isinstance(setting, Level):
        column = settings.values()[setting.of]
        return output.source.column(column).levels[-1:] if output.source and column else []
    assert type(value) is int, f"Say here how to change a {type(setting).__name__}."
    return [value + 1]


def _nudged(value, span, whole):
    low, high = span
    step = max(abs(value) / 4, 1) if whole else abs(value) / 4 or (high - low) / 20
    return value - step if value - step >= low else value + step


def contents(value):
    """Nested plain values, without functions."""
    if is_dataclass(value):
        return {field.name: contents(getattr(value, field.name)) for field in fields(value)}
    if isinstance(value, Mapping):
        return {key: contents(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [contents(item) for item in value]
    return None if callable(value) else value


def shown(output):
    result = output.result
    return contents(
        {
            "problem": output.problem,
            "quantities": result and result.quantities,
            "notices": output.notices,
            "scene": output.scene,
        }
    )


def differences(one, other, path=""):
    if isinstance(one, dict) and isinstance(other, dict) and one.keys() == other.keys():
        for key in one:
            yield from differences(one[key], other[key], f"{path}.{key}")
    elif isinstance(one, list) and isinstance(other, list) and len(one) == len(other):
        for index, pair in enumerate(zip(one, other, strict=True)):
            yield from differences(*pair, f"{path}[{index}]")
    elif not _is_close(one, other):
        yield path


def _is_close(one, other):
    if type(one) is not type(other):
        return False
    if not isinstance(one, float | np.ndarray):
        return one == other
    return np.shape(one) == np.shape(other) and (
        np.asarray(one).tobytes() == np.asarray(other).tobytes()
        or np.allclose(one, other, rtol=1e-7, atol=1e-12, equal_nan=True)
    )


def starts(view):
    yield from view.preset_settings.items()
    if view.takes_data:
        for source in ("example", "typed"):
            with suppress(InputError):
                yield f"with {source} data", view.defaults.changed({"source": source}, fit=True)


def from_cold(view, settings):
    clear_caches()
    return compute_output(Request(view, settings, None))


@pytest.mark.parametrize(("panel", "view"), VIEWS)
def test_warm_and_cold_caches_agree_after_each_setting_changes(panel, view):
    tried = set()
    for preset, start in starts(view):
        fewer = {key: few for key, few in FEW.items() if start.values().get(key, 0) > few}
        start = start.changed(fewer, fit=True)
        # Each source of data and each switch leads to its own code, and so to its own caches.
        switches = [key for key, each in start.applying.items() if isinstance(each, Toggle)]
        route = tuple(start.values().get(key) for key in ("source", *switches))
        keys = [key for key in start.applying if (key, route) not in tried]
        if not keys:
            continue
        tried.update((key, route) for key in keys)
        cold = from_cold(view, start)
        expected = shown(cold)
        for key in keys:
            for value in other_values(start.declared[key], cold.filled.values()[key], cold):
                before = start
                with suppress(InputError):
                    before = start.changed({key: value}, fit=True)
                if before != start:
                    from_cold(view, before)
                    warm = compute_output(Request(view, start, None))
                    assert not list(differences(shown(warm), expected)), (
                        f"Preset {preset} differs after {key}={value}: a cache's key omits {key}."
                    )
    assert tried


def test_both_kinds_of_cache_are_found_and_cleared():
    from estimgui.model.sample import _selections

    assert isinstance(_selections, Memo)
    table = load_example("penguins")
    _selections.get("key", lambda: "old")
    clear_caches()
    assert _selections.get("key", lambda: "new") == "new"
    assert load_example("penguins") is not table
