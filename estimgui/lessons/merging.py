"""Joining the progress that two windows have made in one lesson."""

from collections.abc import Callable, Mapping
from typing import TypeVar

from msgspec.structs import replace

from estimgui.session import schema as s

T = TypeVar("T")
_GAP = "\n\n"


def _joined(
    base: Mapping[str, T],
    mine: Mapping[str, T],
    theirs: Mapping[str, T],
    both: Callable[[str], T] | None = None,
) -> dict[str, T]:
    """`both` decides where each side has made a change of its own; without it, mine does."""
    joined = dict(theirs)
    for step in [*base, *mine]:
        if mine.get(step) in (base.get(step), theirs.get(step)):
            continue
        is_contested = step in theirs and theirs[step] != base.get(step)
        if step in mine:
            joined[step] = both(step) if both and is_contested else mine[step]
        elif not is_contested:
            joined.pop(step, None)
    return joined


def _both_texts(base: str, mine: str, theirs: str) -> str:
    """One under the other. A text that was joined before is brought up to date where it stands."""
    padded, earlier = f"{_GAP}{theirs}{_GAP}", f"{_GAP}{base}{_GAP}"
    if base and earlier in padded:
        text = padded.replace(earlier, f"{_GAP}{mine}{_GAP}", 1)[len(_GAP) : -len(_GAP)]
    else:
        text = f"{theirs}{_GAP}{mine}"
    return text if len(text) <= s.LONGEST_PROSE else mine


def merged(base: s.HandIn | None, mine: s.HandIn, theirs: s.HandIn | None) -> s.HandIn:
    """`theirs`, with the changes that lead from `base` to `mine`."""
    if theirs is None:
        return mine
    before = base or s.HandIn(format="estimgui", version=s.VERSION, lesson=mine.lesson)
    written = {step.id for step in mine.lesson.steps if isinstance(step.question, s.TextQuestion)}

    def answer(step: str) -> s.Answer:
        if step in written:
            texts = (each.answers.get(step, s.Answer()).text for each in (before, mine, theirs))
            return s.Answer(_both_texts(*texts))
        return (theirs if step in theirs.revealed else mine).answers[step]

    def outcome(step: str) -> s.Outcome:
        return (theirs if step in theirs.revealed else mine).outcomes[step]

    answers = _joined(before.answers, mine.answers, theirs.answers, answer)
    unchecked = _joined(before.unchecked, mine.unchecked, theirs.unchecked)
    revealed = _joined(*(dict.fromkeys(each.revealed, True) for each in (before, mine, theirs)))  # type: ignore[arg-type]
    scenes = mine.scenes
    if theirs.lesson.is_same_edition(mine.lesson):
        scenes = _joined(before.scenes, mine.scenes, theirs.scenes)
    tables = theirs.tables | mine.tables
    return replace(
        mine,
        step=theirs.step if mine.step == before.step else mine.step,
        answers=answers,
        unchecked={k: each for k, each in unchecked.items() if each.lines or k not in answers},
        revealed=tuple(sorted(revealed)),
        hints=_joined(before.hints, mine.hints, theirs.hints),
        outcomes=_joined(before.outcomes, mine.outcomes, theirs.outcomes, outcome),
        scenes=scenes,
        tables={key: tables[key] for scene in scenes.values() if (key := scene.table)},
    )
