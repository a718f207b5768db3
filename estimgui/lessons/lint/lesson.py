"""The lint of a step or a lesson, over many students' variants."""

import re
from collections import Counter
from collections.abc import Iterator

import numpy as np

from estimgui.lessons.lint.answers import answer_warnings
from estimgui.lessons.lint.controls import control_warnings
from estimgui.lessons.lint.giveaways import giveaway_warnings
from estimgui.lessons.lint.warning import LintWarning
from estimgui.lessons.rules import LessonRules
from estimgui.lessons.seen import Seen, seen_by
from estimgui.lessons.slots import SLOT
from estimgui.model.evaluate import prepare
from estimgui.session import schema as s
from estimgui.stats.progress import report
from estimgui.text.messages import InputError

STUDENTS = 200
_SCENES = 3
"""How many variants are drawn. What shows in only some of them is chance."""
_DECIMAL = re.compile(r"(?<![\w.])\d+\.(\d+)(?![\d%])")


def _flat_numbers(value: object) -> list[float]:
    if isinstance(value, dict | list):
        items = value.values() if isinstance(value, dict) else value
        return [number for each in items for number in _flat_numbers(each)]
    return [abs(value)] if isinstance(value, float | int) else []


def _typed_results(seen: Seen) -> Iterator[LintWarning]:
    """A number in the prose that is one of the view's results, and would not follow it."""
    step, start = seen.step, seen.start
    prose = " ".join([step.text, step.solution, *step.hints])
    quantities = seen.rules.quantities(step, seen.rules.revealed(step, seen.student))
    given = _flat_numbers([start.settings.plain(), step.reveal])
    for typed in _DECIMAL.finditer(SLOT.sub("", prose)):
        number, half = float(typed[0]), 0.5 * 10.0 ** -len(typed[1])
        if len(typed[0].replace(".", "").lstrip("0")) < 3 or number in given:
            continue
        for name, value in quantities.items():
            results = _flat_numbers(value)
            if len(results) <= 4 and np.any(np.abs(np.subtract(results, number)) <= half):
                text = f"{typed[0]} is typed, but it is a result, {name!r}; use a slot."
                yield LintWarning("number_typed", text, typed[0])
                break


def _variant_warnings(rules: LessonRules, step: s.Step, student: str) -> Iterator[LintWarning]:
    try:
        start = rules.revealed(step, student)
        prepare(start.settings, start.table)
        yield from answer_warnings(rules, step, student)
    except InputError as error:
        yield LintWarning("variant_fails", str(error))


def _scene_warnings(rules: LessonRules, step: s.Step, student: str) -> list[LintWarning]:
    try:
        if seen := seen_by(rules, step, student):
            return [*giveaway_warnings(seen), *control_warnings(seen), *_typed_results(seen)]
        return []
    except InputError:  # It is reported with the variant.
        return []


def step_warnings(rules: LessonRules, step: s.Step, students: int = STUDENTS) -> list[LintWarning]:
    """For a step that has no faults. It reports progress, so a worker can cancel it."""
    if rules.lesson.for_students:
        return []
    is_seeded = rules.start(step, "").settings.reseed_label() is not None or step.subsample
    varies = step.values or (rules.lesson.is_personal(step) and is_seeded)
    ids = ["", *(f"student{number}" for number in range(1, students if varies else 1))]
    first: dict[tuple[str, str], LintWarning] = {}
    counts = Counter[tuple[str, str]]()
    for number, student in enumerate(ids):
        report(number / len(ids))
        found = {(each.id, each.about): each for each in _variant_warnings(rules, step, student)}
        first = found | first
        counts.update(found.keys())
        if counts["variant_fails", ""] > _SCENES:  # Each failure may cost a thousand draws.
            ids = ids[: number + 1]
            break
    warnings = [
        each._replace(text=f"{each.text} This happens for {counts[key]} of {len(ids)} students.")
        if counts[key] < len(ids)
        else each
        for key, each in first.items()
    ]
    one, *others = (
        {(each.id, each.about): each for each in _scene_warnings(rules, step, student)}
        for student in ids[:_SCENES]
    )
    return warnings + [each for key, each in one.items() if all(key in o for o in others)]


def lesson_warnings(rules: LessonRules, students: int = STUDENTS) -> list[str]:
    return [
        f"Step {number}: {warning.text}"
        for number, step in enumerate(rules.lesson.steps, 1)
        for warning in step_warnings(rules, step, students)
    ]
