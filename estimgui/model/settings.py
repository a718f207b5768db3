"""Declared settings: one declaration gives the control, validation, `--set` and saved form."""

import difflib
from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import Any, ClassVar, Generic, Self, TypeAlias, TypeVar, overload

from estimgui.text.messages import InputError

T = TypeVar("T")
Dependent: TypeAlias = T | Callable[[Any], T]
"""A value, or a function from the view's other settings to the value."""
Changes = Mapping[str, object]
SEEDS = 10**15


def resolve(value: Dependent[T], settings: "Settings") -> T:
    return value(settings) if callable(value) else value


@dataclass(eq=False)
class Setting(Generic[T]):
    """A descriptor on a `Settings` class. `fields.py` has the kinds."""

    default: Dependent[T]
    label: Dependent[str]
    help: str
    _: KW_ONLY
    when: Callable[[Any], bool] | None = None
    """When it applies. Otherwise its control is hidden."""
    more: Dependent[bool] = False
    """Folded under "More"."""
    control: bool = True
    """False for what only the plot or a button changes."""
    follows: tuple[str, ...] = ()
    """It returns to its default when one of these settings changes."""
    key: str = field(init=False, default="")

    def __set_name__(self, owner: type, key: str) -> None:
        self.key = key

    @overload
    def __get__(self, settings: None, owner: type) -> Self: ...
    @overload
    def __get__(self, settings: "Settings", owner: type) -> T: ...
    def __get__(self, settings: "Settings | None", owner: type) -> Self | T:
        # Values are checked on first use, so that one may depend on another in any order.
        if settings is None:
            return self
        given, fit = settings.pending
        value = given[self.key] if self.key in given else resolve(self.default, settings)
        checked = settings.__dict__[self.key] = self.check(value, settings, fit)
        return checked

    def check(self, value: object, settings: "Settings", fit: bool) -> T:
        """`value` in its proper type. With `fit`, one out of range moves into range."""
        raise NotImplementedError

    def describe(self, settings: "Settings") -> str:
        """What values it takes, to follow "must be"."""
        raise NotImplementedError

    def plain(self, value: T) -> object:
        """The JSON form, which `check` takes back."""
        return list(value) if isinstance(value, tuple) else value

    def applies(self, settings: "Settings") -> bool:
        return self.when is None or self.when(settings)

    def is_shown(self, settings: "Settings") -> bool:
        return self.control and self.key in settings.applying

    def refusal(self, value: object, settings: "Settings") -> InputError:
        shown = f"{value:.15g}" if isinstance(value, float) else repr(value)
        shown = shown if len(shown) <= 60 else shown[:60] + "…"
        name = f"{resolve(self.label, settings)} ({self.key})"
        return InputError(f"{name} must be {self.describe(settings)}, not {shown}.")


@dataclass(eq=False)
class Seed(Setting[int]):
    def check(self, value: object, settings: "Settings", fit: bool) -> int:
        if isinstance(value, str) and value.isdecimal() and len(value) < 20:
            value = int(value)
        if not isinstance(value, int) or not 0 <= value < SEEDS:
            raise self.refusal(value, settings)
        return int(value)

    def describe(self, settings: "Settings") -> str:
        return "a whole number of up to 15 digits"

    def applies(self, settings: "Settings") -> bool:
        return settings.reseed_label() is not None


class Settings:
    """The frozen, valid settings of one view. Controls appear in the order of declaration."""

    declared: ClassVar[dict[str, Setting[Any]]]
    pending: tuple[Changes, bool]
    _values: Mapping[str, Any]

    seed = Seed(1, "Seed", "The same seed always gives the same sample.", more=True)

    def __init_subclass__(cls) -> None:
        found = {
            key: value
            for base in reversed(cls.__mro__)
            for key, value in vars(base).items()
            if isinstance(value, Setting)
        }
        found["seed"] = found.pop("seed")
        cls.declared = found

    def __init__(self, given: Changes | None = None, *, fit: bool = False) -> None:
        given = given or {}
        for key in given.keys() - self.declared.keys():
            close = difflib.get_close_matches(key, self.declared) or list(self.declared)
            raise InputError(f"There is no setting {key!r} here; try {', '.join(close)}.")
        self.__dict__["pending"] = (given, fit)
        self.__dict__["_values"] = {key: getattr(self, key) for key in self.declared}
        del self.__dict__["pending"]
        self.validate()

    def validate(self) -> None:
        """Override to raise InputError for a combination that no one setting's limits exclude."""

    def reseed_label(self) -> str | None:
        """Override to return the text of the "New sample" button wherever the seed matters."""
        return None

    def values(self) -> Mapping[str, Any]:
        return self._values

    @cached_property
    def applying(self) -> Mapping[str, Setting[Any]]:
        """The declared settings that have an effect, given the others."""
        return {key: each for key, each in self.declared.items() if each.applies(self)}

    def plain(self) -> dict[str, object]:
        return {key: self.declared[key].plain(value) for key, value in self.values().items()}

    def changed(self, changes: Changes, *, fit: bool = False) -> Self:
        kept = dict(self.values())
        moved = {key for key, value in changes.items() if not _same(kept.get(key), value)}
        while stale := {
            key
            for key in kept
            if key not in changes and not moved.isdisjoint(self.declared[key].follows)
        }:
            moved |= stale
            kept = {key: value for key, value in kept.items() if key not in stale}
        return type(self)({**kept, **changes}, fit=fit)

    def with_values(self, values: Changes) -> Self:
        """Unlike `changed`, it does not reset the settings that follow these."""
        return type(self)({**self.values(), **values})

    def naming(self, names: Changes) -> Self:
        """A copy with columns and levels filled in, which no other setting's limits depend on."""
        filled = object.__new__(type(self))
        filled.__dict__.update(self.__dict__, **names, _values={**self.values(), **names})
        return filled

    def __setattr__(self, key: str, value: object) -> None:
        raise AttributeError("Settings are frozen: use changed().")

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and self.values() == other.values()

    def __hash__(self) -> int:
        return hash(tuple(self.values().values()))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.plain()})"


def _same(old: object, new: object) -> bool:
    new = tuple(new) if isinstance(new, list) else new
    return isinstance(new, str | int | float | tuple) and (old == new) is True
