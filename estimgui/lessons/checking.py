"""Everything that is wrong with a saved file, for its author to correct."""

from collections.abc import Iterator
from pathlib import Path

from estimgui.lessons.attempt import Attempt
from estimgui.lessons.lint.lesson import lesson_warnings
from estimgui.lessons.rules import LessonRules
from estimgui.lessons.seen import output_of
from estimgui.lessons.staging import part_ids
from estimgui.model.panel import Registry
from estimgui.scene.marks import Chart
from estimgui.scene.scene import panes
from estimgui.session import schema as s
from estimgui.session.work import OpenedWork, open_file
from estimgui.text.messages import InputError


def _scene_faults(rules: LessonRules, step: s.Step) -> Iterator[str]:
    sessions = [rules.start(step, ""), *([rules.revealed(step, "")] if step.reveal else [])]
    outputs = list(map(output_of, sessions))
    # A view that is partly defined still draws, and a lesson may be about just that case.
    yield from (output.problem for output in outputs if not output.scene)
    if not (drawn := [output.scene for output in outputs if output.scene]):
        return
    every = [pane for scene in drawn for pane in panes(scene.layout)]
    fields = [
        ("covered", step.covered, [pane.id for pane in every]),
        ("shown", step.shown, [each for scene in drawn for each in part_ids(scene)]),
    ]
    question = step.question
    if isinstance(question, s.Measured) and (
        question.chart or isinstance(question, s.GuessQuestion)
    ):
        charts = [pane.id for pane in every if isinstance(pane, Chart)]
        fields.append(("chart", (question.chart,), charts))
    for field, named, known in fields:
        for name in (name for name in named if name not in known):
            choices = ", ".join(dict.fromkeys(known))
            yield f"The scene has no {name!r} for the field {field!r}; choose from {choices}."


def step_faults(registry: Registry, lesson: s.Lesson, step: s.Step) -> list[str]:
    """The step is loaded alone, so that one that cannot open hides no other's faults."""
    try:
        rules = LessonRules(registry, lesson.with_only(step))
    except InputError as error:
        return [str(error)]
    found = [*rules.step_faults(step), *_scene_faults(rules, step)]
    if rules.unrepeatable_steps:
        found.append("Its seed gives another sample here; replace its scene in the lesson editor.")
    return list(dict.fromkeys(found))


def lesson_faults(registry: Registry, lesson: s.Lesson) -> list[str]:
    found = [] if lesson.steps else ["The lesson has no steps."]
    ids = [step.id for step in lesson.steps]
    for number, step in enumerate(lesson.steps, 1):
        faults = step_faults(registry, lesson, step)
        if step.id in ids[: number - 1]:
            faults.append(f"An earlier step has the id {step.id!r} too; give each its own.")
        found += [f"Step {number}: {fault}" for fault in faults]
    return found


def _hand_in_faults(registry: Registry, hand_in: s.HandIn) -> list[str]:
    try:
        problem = Attempt(LessonRules(registry, hand_in.lesson), earlier=hand_in).sample_problem
    except InputError as error:
        problem = str(error)
    return [problem] if problem else []


def check_file(registry: Registry, path: Path, students: int) -> tuple[str, list[str], list[str]]:
    """The kind of file, its faults and its warnings. Raises InputError if it cannot be read."""
    match opened := open_file(registry, path):
        case OpenedWork():
            newer = ["It was saved by a newer estimgui."] * opened.is_newer_format
            return "work", [*newer, *opened.left_out], []
        case s.Lesson():
            if faults := lesson_faults(registry, opened):
                return "lesson", faults, []
            return "lesson", [], lesson_warnings(LessonRules(registry, opened), students)
        case s.HandIn():
            return "handin", _hand_in_faults(registry, opened), []
