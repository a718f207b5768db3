"""What Home lists beside the map, as plain data."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Item:
    text: str
    act: Callable[[], object]
    detail: str = ""
    done: float = 0
    """The share that is finished, in a numbered section."""


@dataclass(frozen=True)
class Section:
    """One with no items is not shown."""

    title: str
    items: Sequence[Item]
    note: str = ""
    is_numbered: bool = False


@dataclass(frozen=True)
class Contents:
    next_step: Item
    sections: Sequence[Section]
