"""Who uploaded a file, from the name that Moodle or Canvas gave it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

_MOODLE = re.compile(r"(?:^|/)(?P<name>[^/_]*)_(?P<number>\d+)_assignsubmission_[a-z]+")
_CANVAS = re.compile(
    r"(?:^|/)(?P<prefix>(?P<name>\w*?)(?P<late>_LATE|_late)?_(?P<number>\d+)_"
    r"(?:(?P<attachment>\d+)_|(?=(?:text|link)\.html$)))[^/]*$"
)


@dataclass(frozen=True)
class Sender:
    system: str
    number: str
    name: str
    prefix: str
    """A feedback file whose name starts with this is given to the student by that system."""
    is_late: bool = False

    @property
    def key(self) -> str:
        return f"{self.system} {self.number}"


def senders_of(names: Sequence[str], is_canvas_name: bool) -> dict[str, Sender]:
    """By file name. `is_canvas_name` says that the zip or folder is named as Canvas names it."""
    moodle = {
        name: Sender("Moodle", found["number"], found["name"], _moodle_prefix(found))
        for name in names
        if (found := _MOODLE.search(name))
    }
    return moodle or _canvas_senders(names, is_canvas_name)


def _moodle_prefix(found: re.Match[str]) -> str:
    return f"{found['name']}_{found['number']}_assignsubmission_file_"


def _canvas_senders(names: Sequence[str], is_canvas_name: bool) -> dict[str, Sender]:
    """A student may name a file `hw_2026_03_ada`, so the names must fit Canvas as a whole."""
    found = {name: match for name in names if (match := _CANVAS.search(name))}
    users = {each["number"] for each in found.values()}
    named = {(each["number"], each["name"]) for each in found.values()}
    uploads = [(m["number"], m["attachment"]) for m in found.values() if m["attachment"]]
    is_consistent = len(named) == len(users) and len(set(uploads)) == len(uploads)
    # Thirty students cannot be one person, and one person has few files.
    is_class = 2 * len(found) > len(names) and 3 * len(users) >= len(found)
    has_many_names = len({name for _, name in named}) > 1
    if not (is_consistent and is_class and (is_canvas_name or has_many_names)):
        return {}
    return {
        name: Sender("Canvas", each["number"], each["name"], each["prefix"], bool(each["late"]))
        for name, each in found.items()
    }
