"""What a student has practised, which kind comes next, and mastery by topic."""

import time
import uuid
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from random import Random

import msgspec

from estimgui.lessons.practice.kinds import Kind
from estimgui.session import schema as s
from estimgui.session.atomic import write_whole

MASTERED = 3
"""The level of a kind that is mastered."""
_RETURNS_AFTER = {"wrong": 2, "right_after_hint": 5}
"""This many other exercises."""
_DAY = 86_400


class Try(msgspec.Struct, frozen=True):
    kind: str
    outcome: s.Outcome
    time: float
    mistake: str = ""


class PracticeLog:
    """Each window writes a file of its own and reads them all, so none can overwrite another."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._name = folder, f"{uuid.uuid4().hex}.json"
        self._mine: list[Try] = []

    def tries(self) -> list[Try]:
        """Oldest first. A file that cannot be read is left as it is."""
        found = list(self._mine)
        for path in self._folder.glob("*.json"):
            if path.name != self._name:
                with suppress(OSError, msgspec.MsgspecError, UnicodeError):
                    found += msgspec.json.decode(path.read_bytes(), type=list[Try])
        return sorted(found, key=lambda each: each.time)

    def record(self, kind: str, outcome: s.Outcome, mistake: str = "") -> None:
        """If writing fails, this raises, and the try is written with the next one."""
        self._mine.append(Try(kind, outcome, time.time(), mistake))
        self._folder.mkdir(parents=True, exist_ok=True)
        write_whole(self._folder / self._name, msgspec.json.encode(self._mine))


def levels(tries: Iterable[Try]) -> dict[str, int]:
    """By kind. A right answer adds one, a hint adds nothing, and a wrong answer starts again."""
    found: dict[str, int] = defaultdict(int)
    for each in tries:
        found[each.kind] = (
            0 if each.outcome == "wrong" else found[each.kind] + (each.outcome == "right")
        )
    return dict(found)


def next_kind(kinds: Sequence[Kind], tries: Sequence[Try], now: float, seed: int) -> Kind:
    """One that went wrong and has waited its turn; else a new one; else the most overdue.

    Two repeats in a row are followed by a new kind, so that wrong answers do not block the rest.
    """
    earlier = {each.kind for each in tries[:-2]}
    has_repeated = len(tries) > 2 and all(each.kind in earlier for each in tries[-2:])
    last = {each.kind: (place, each) for place, each in enumerate(tries)}
    level = levels(tries)

    def urgency(kind: Kind) -> tuple[int, float]:
        if kind.id not in last:
            return (4 if has_repeated else 2), 0
        place, latest = last[kind.id]
        others = len(tries) - 1 - place
        if wait := _RETURNS_AFTER.get(latest.outcome):
            if others >= wait or now - latest.time > _DAY:
                return 3, others / wait
        elif others:
            # Each right answer in a row triples the wait, in exercises and in days.
            return 1, (others + (now - latest.time) / _DAY) / 3 ** min(level[kind.id], 6)
        return (1, others / wait) if wait and others else (0, 0)

    return max(Random(seed).sample(list(kinds), len(kinds)), key=urgency)


@dataclass(frozen=True)
class Mastery:
    topic: str
    title: str
    kinds: int
    tried: int
    mastered: int
    share: float
    """From 0 to 1, which is reached when every kind is mastered."""


def mastery(kinds: Iterable[Kind], tries: Iterable[Try]) -> list[Mastery]:
    level, by_topic = levels(tries), defaultdict[tuple[str, str], list[str]](list)
    for kind in kinds:
        by_topic[kind.topic.id, kind.topic.title].append(kind.id)
    found = []
    for (topic, title), ids in by_topic.items():
        reached = [min(level[each], MASTERED) for each in ids if each in level]
        share = sum(reached) / (MASTERED * len(ids))
        found.append(Mastery(topic, title, len(ids), len(reached), reached.count(MASTERED), share))
    return found
