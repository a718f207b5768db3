"""The names that a step's formulas can use: its random values, then what its scene has."""

import math
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np

from estimgui.formulas.errors import shortened
from estimgui.formulas.expression import parse
from estimgui.formulas.tree import CONSTANTS
from estimgui.formulas.vocabulary import Vocabulary, spelled
from estimgui.formulas.words import function_named
from estimgui.model.evaluate import evaluate, prepare, quantity_named, sample_table
from estimgui.session.state import Session
from estimgui.text.messages import InputError

Computed = float | str | list[float]
Values = Mapping[str, Computed]
Names = Mapping[str, Any]
_WORD = re.compile(
    r"""`(?P<quoted>[^`]+)`|"[^"]*"|'[^']*'|\d\.?[eE][-+]?\d"""
    r"|(?P<word>[^\W\d²³](?:\.?[^\W²³])*(?:\[\d+\])?)(?P<call> *\()?"
)
_ITEM = re.compile(r"(.+)\[(\d{1,6})\]")


def names_used(formula: str) -> list[str]:
    """Without the functions that it calls. An item, such as `x[0]`, keeps its index."""
    return [
        match["quoted"] or match["word"]
        for match in _WORD.finditer(formula)
        if match["quoted"]
        or (match["word"] and not (match["call"] and _is_function(match["word"])))
    ]


def _is_function(word: str) -> bool:
    return word != "n" and function_named(word) is not None


def without_index(name: str) -> str:
    return item[1] if (item := _ITEM.fullmatch(name)) else name


def quantity_names(quantities: Names) -> Iterator[str]:
    for name, value in quantities.items():
        if isinstance(value, list):
            yield from (f"{name}[{index}]" for index in range(min(len(value), 20)))
        else:
            yield name


def look_up(quantities: Names, name: str) -> float | str | None:
    value = quantity_named(quantities, name)
    return value if isinstance(value, float | int | str) else None


def scene_names(session: Session, quantities: Callable[[], Names] | None) -> Names:
    """The quantities; the settings, also as `setting.n`; and the columns in use, as `data.x`."""
    view, settings, table = session.view, session.settings, session.table
    names = {key: value for key, value in settings.plain().items() if key in settings.applying}
    names |= {f"setting.{key}": value for key, value in names.items()}
    with suppress(InputError):
        columns = sample_table(*prepare(settings, table), None).columns
        names |= {f"data.{column.name}": column.values for column in columns}
    return {**names, **(quantities() if quantities else evaluate(view, settings, table).quantities)}


def _find(names: Names, word: str) -> Any:
    """NaN for what is undefined, and None for a name that formulas cannot use."""
    base = without_index(word)
    if (name := base if base in names else spelled(base)) not in names:
        return None
    value = names[name]
    if base != word:
        index = int(word[len(base) + 1 : -1])
        is_list = isinstance(value, list | tuple | np.ndarray)
        value = value[index] if is_list and index < len(value) else None
    if isinstance(value, str):
        return value
    try:
        array = np.asarray(value, float)
    except (TypeError, ValueError):
        return None
    return array if array.ndim < 2 else None


class Scope:
    """The scene is computed only if a formula names something that is not one of the values."""

    def __init__(self, values: Values, scene: Callable[[], Names] = dict) -> None:
        self.values, self._compute_scene = values, scene

    @cached_property
    def _scene(self) -> Names:
        return self._compute_scene()

    def adding(self, **more: Computed) -> "Scope":
        return Scope({**more, **self.values}, lambda: self._scene)

    def value(self, formula: str) -> Computed:
        found: dict[str, Any] = {}
        for word in names_used(formula):
            value = _find(self.values, word)
            if value is None and spelled(word) not in CONSTANTS:
                value = _find(self._scene, word)
            if value is not None:
                found[word] = value
        texts = {name: [value] for name, value in found.items() if isinstance(value, str)}
        lists = tuple(name for name, value in found.items() if np.ndim(value))
        numbers = tuple(name for name in found if name not in texts and name not in lists)
        vocabulary = Vocabulary(numbers, samples=lists, texts=tuple(texts), gives="anything")
        expression = parse(formula, vocabulary)
        try:
            result = expression(found | texts)
        except ValueError:
            raise InputError(
                f"The lists in “{shortened(formula)}” have different lengths; make them equal."
            ) from None
        # Text is a column of one row to the formula language.
        if result.size == 1 and expression.rows not in lists:
            return result.item()  # type: ignore[no-any-return]
        return result.tolist()  # type: ignore[no-any-return]

    def number(self, formula: str) -> float:
        if not (isinstance(value := self.value(formula), float) and math.isfinite(value)):
            raise InputError(f"“{shortened(formula)}” does not give one number in this scene.")
        return value
