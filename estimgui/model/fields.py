"""The kinds of setting."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any, TypeVar

import numpy as np

from estimgui.model.settings import Dependent, Setting, Settings, resolve
from estimgui.stats.arrays import Span
from estimgui.text.messages import InputError
from estimgui.text.typed_numbers import AmbiguousNumberError, list_items, read_number

T = TypeVar("T")
LONGEST_LIST = 10_000


@dataclass(frozen=True)
class Scale:
    """The slider covers `span`; typing and dragging may go as far as `limits`.

    On a log slider whose lower limit is 0, the left end stands for exactly 0.
    """

    span: Span
    limits: Span | None = None
    log: bool = False
    label: str = ""
    """Names one component of a Vector."""
    why: str = ""
    """Added to a refusal, for a limit that needs its reason."""

    @property
    def bounds(self) -> Span:
        return self.limits or self.span

    def admit(self, value: object, fit: bool, whole: bool = False) -> float | None:
        low, high = self.bounds
        if (type(value) is int or (type(value) is float and not whole)) and low < value < high:
            return float(value)  # Nearly every value, on every frame.
        if isinstance(value, str):
            try:
                value = read_number(value, whole=whole)
            except AmbiguousNumberError:
                raise
            except InputError:
                return None  # The setting's own refusal also gives its range.
        if isinstance(value, bool) or not isinstance(value, float | int | Real) or value != value:
            return None
        fitted = float(min(max(value, low), high))
        if not math.isfinite(fitted):
            return None
        fitted = float(round(fitted)) if whole else fitted
        return fitted if fit or fitted == value else None

    def describe(self) -> str:
        low, high = (f"{end:,.10g}" for end in self.bounds)
        return f"from {low} to {high}" + (f" ({self.why})" if self.why else "")


def _items(value: object) -> list[object] | None:
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if isinstance(value, str):
        value = list_items(value)
    if isinstance(value, int | float):
        return [value]
    is_list = isinstance(value, Sequence) and len(value) <= LONGEST_LIST
    return list(value) if is_list and isinstance(value, Iterable) else None


@dataclass(eq=False)
class Sliding(Setting[T]):
    """A setting that is shown as one slider for each of its scales."""

    whole = False
    is_vector = False
    takes_none = False

    def scales(self, settings: Settings) -> Sequence[Scale]:
        raise NotImplementedError

    def describe(self, settings: Settings) -> str:
        scales = self.scales(settings)
        if self.is_vector:
            return "a list of " + " and ".join(f"{s.label} {s.describe()}" for s in scales)
        return f"a {'whole ' * self.whole}number {scales[0].describe()}"


@dataclass(eq=False)
class _Single(Sliding[T]):
    scale: Dependent[Scale]

    def scales(self, settings: Settings) -> Sequence[Scale]:
        return (resolve(self.scale, settings),)

    def check(self, value: object, settings: Settings, fit: bool) -> Any:
        if value is None and self.takes_none:
            return None
        if (admitted := resolve(self.scale, settings).admit(value, fit, self.whole)) is None:
            raise self.refusal(value, settings)
        return int(admitted) if self.whole else admitted


class Number(_Single[float]):
    pass


class Integer(_Single[int]):
    whole = True


class AutoNumber(_Single[float | None]):
    """None lets `compute` choose from the data; the scene's SliderHint says what it chose."""

    takes_none = True


@dataclass(eq=False)
class _Several(Sliding[T]):
    parts: Dependent[Sequence[Scale]]
    is_vector = True

    def scales(self, settings: Settings) -> Sequence[Scale]:
        return resolve(self.parts, settings)

    def check(self, value: object, settings: Settings, fit: bool) -> Any:
        if value is None and self.takes_none:
            return None
        scales = self.scales(settings)
        # Where one number is due, its comma is a decimal comma.
        items = [value] if isinstance(value, str) and len(scales) == 1 else _items(value) or []
        admitted = [s.admit(item, fit, self.whole) for s, item in zip(scales, items, strict=False)]
        numbers = tuple(number for number in admitted if number is not None)
        if not len(numbers) == len(scales) == len(items):
            raise self.refusal(value, settings)
        return numbers


class Vector(_Several[tuple[float, ...]]):
    """A few numbers, such as a family's parameters, each with a labelled Scale."""


class AutoVector(_Several[tuple[float, ...] | None]):
    takes_none = True


@dataclass(eq=False)
class Numbers(Setting[tuple[float, ...]]):
    """Any count of numbers, such as a freehand curve. Declare it with `control=False`."""

    scale: Scale
    lengths: tuple[int, int] = (0, LONGEST_LIST)

    def check(self, value: object, settings: Settings, fit: bool) -> tuple[float, ...]:
        items = _items(value)
        admitted = (self.scale.admit(item, fit) for item in items or [])
        numbers = tuple(number for number in admitted if number is not None)
        fewest, most = self.lengths
        if items is None or len(numbers) != len(items) or not fewest <= len(items) <= most:
            raise self.refusal(value, settings)
        return numbers

    def describe(self, settings: Settings) -> str:
        fewest, most = self.lengths
        length = f"{fewest}" if fewest == most else f"{fewest} to {most:,}"
        return f"a list of {length} numbers {self.scale.describe()}"


class Toggle(Setting[bool]):
    def check(self, value: object, settings: Settings, fit: bool) -> bool:
        word = str(value).lower()
        if word not in ("true", "false", "1", "0", "yes", "no"):
            raise self.refusal(value, settings)
        return word in ("true", "1", "yes")

    def describe(self, settings: Settings) -> str:
        return "true or false"


@dataclass(eq=False)
class Choice(Setting[str]):
    options: Dependent[Mapping[str, str]]
    """From id to the label in the chooser."""

    def check(self, value: object, settings: Settings, fit: bool) -> str:
        options = resolve(self.options, settings)
        if isinstance(value, str | int) and str(value) in options:
            return str(value)
        if not fit:
            raise self.refusal(value, settings)
        default = resolve(self.default, settings)
        return default if default in options else next(iter(options))

    def describe(self, settings: Settings) -> str:
        return "one of " + ", ".join(resolve(self.options, settings))


@dataclass(eq=False)
class Choices(Setting[tuple[str, ...]]):
    """Several of the options, kept in the options' order."""

    options: Dependent[Mapping[str, str]]
    fewest: int = 1

    def check(self, value: object, settings: Settings, fit: bool) -> tuple[str, ...]:
        options = resolve(self.options, settings)
        items = _items(value)
        asked = {str(item) for item in items or []}
        chosen = tuple(option for option in options if option in asked)
        if items is None or len(chosen) < self.fewest or not (fit or asked <= options.keys()):
            raise self.refusal(value, settings)
        return chosen

    def describe(self, settings: Settings) -> str:
        return f"{self.fewest} or more of " + ", ".join(resolve(self.options, settings))
