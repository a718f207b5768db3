"""What Home lists beside the map, as plain data."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Item:
    text: str
    act: Callable[[], object]
    detail: str = ""
    done: float = 0
    """The share that is finished."""
    results: Sequence[tuple[float, str]] = ()
    """Shares of the whole, each with its colour."""
    about: Sequence[str] = ()
    """The paragraphs of its card."""
    is_optional: bool = False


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
    course: Section
    practice: Callable[[], Section]
    """Its exercises are read only when it is opened."""
