"""A lesson's rules: each student's scenes, the right answers, and what a lesson may lack."""

import math
import re
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from estimgui.lessons.number_answers import judge_number
from estimgui.model.evaluate import evaluate, quantity_named
from estimgui.model.panel import Registry
from estimgui.model.settings import SEEDS, Settings, resolve
from estimgui.model.sources import DataSettings, Named
from estimgui.session import scenes
from estimgui.session import schema as s
from estimgui.session.migrations.version1.columns import picked_columns as picked_in_version_1
from estimgui.session.migrations.version1.settings import all_changes
from estimgui.session.saved_tables import table_from
from estimgui.session.state import Session
from estimgui.stats.sampling.draws import stream_key
from estimgui.tables.table import Table
from estimgui.text.messages import InputError
from estimgui.text.numbers import show

Quantities = Mapping[str, Any]
_ACRONYM = re.compile(r"\b(mae|r?mse|sse|rss|mle|map|ols|sd|se|cv|mc|r2)\b")
_TESTS = {"<=": "at most ", ">=": "at least ", "=": ""}


def student_key(student: str) -> str:
    """Letter case and spaces do not make another student."""
    return "".join(unicodedata.normalize("NFKC", student).casefold().split())


def quantity_names(quantities: Quantities) -> Iterator[str]:
    for name, value in quantities.items():
        if isinstance(value, list):
            yield from (f"{name}[{index}]" for index in range(min(len(value), 20)))
        else:
            yield name


def look_up(quantities: Quantities, name: str) -> float | str | None:
    value = quantity_named(quantities, name)
    return value if isinstance(value, float | int | str) else None


def is_met(condition: s.Condition, quantities: Quantities) -> bool:
    found, wanted = look_up(quantities, condition.quantity), condition.value
    if found is None or isinstance(found, str) or isinstance(wanted, str):
        return condition.test == "=" and found == wanted
    if math.isclose(found, wanted, rel_tol=1e-9):
        return True
    return {"<=": found < wanted, ">=": found > wanted, "=": False}[condition.test]


def _name_end(match: re.Match[str]) -> str:
    return f"the {('lower', 'upper')[int(match[2])]} end of the {match[1]}"


def _shortfall(condition: s.Condition, quantities: Quantities, is_named: bool) -> str:
    found, wanted = (
        f"“{value.replace('_', ' ')}”" if isinstance(value, str) else show(value, 4)
        for value in (look_up(quantities, condition.quantity), condition.value)
    )
    goal = f"the goal is {_TESTS[condition.test]}{wanted}."
    if not is_named:
        return f"You have {found}, and {goal}" if found != show(None) else f"Keep trying: {goal}"
    name = re.sub(r"(.+interval)\[([01])\]", _name_end, condition.quantity)
    name = re.sub(r"\[(\d{1,6})\]", lambda item: f" no. {int(item[1]) + 1}", name)
    name = _ACRONYM.sub(lambda word: word[0].upper(), name.replace("_", " "))
    return f"For {name} you have {found}, and {goal}"


def free_settings(step: s.Step, settings: Settings) -> set[str]:
    """The step's controls. Editing the data also makes them typed, and may rename columns."""
    free = set(step.controls)
    if "typed" in free:
        free |= {"source", *(k for k, each in settings.declared.items() if isinstance(each, Named))}
    return free


def chosen_option(question: s.ChoiceQuestion, answer: s.Answer) -> s.Option | None:
    """By its text, so options may be reordered; else by its place, so typos may be mended."""
    by_place = dict(enumerate(question.options)).get(-1 if answer.option is None else answer.option)
    return next((option for option in question.options if option.text == answer.text), by_place)


def unreadable_fields(step: s.Step) -> list[str]:
    return [
        f"The field “{name}” holds “{text}”, which cannot be read as a number; type it again."
        for name, text in step.unreadable.items()
    ]


@dataclass(frozen=True)
class Judgement:
    is_right: bool | None
    """None for free text, which a person reads."""
    feedback: str = ""
    note: str = ""
    """For the teacher, beside the mark."""
    mistake: str = ""
    """What went wrong, in the same words for every student. The summary counts these."""


def _first_difference(fair: Settings, theirs: Settings, table: Table | None) -> str | None:
    """The label of a setting that applies and differs."""
    fair, theirs = scenes.filled_in(fair, table), scenes.filled_in(theirs, table)
    for key, setting in fair.applying.items():
        if fair.values()[key] != theirs.values()[key]:
            return resolve(setting.label, fair)
    return None


def _reached_in_version_1(step: s.Step, start: Session, given: Settings) -> Settings:
    """Where 1.0 took the step's scene when its controls were set as in `given`."""
    place, free = "/".join(start.place), free_settings(step, start.settings)
    before = start.settings.plain() | {
        k: step.scene.settings.get(k, "") for k in step.scene.columns
    }
    chosen = {key: value for key, value in given.plain().items() if key in free}
    reached = type(given)(before | all_changes(place, before, chosen), fit=True)
    if not isinstance(reached, DataSettings) or reached.source == "simulated":
        return reached
    table = reached.table(start.table)
    columns = picked_in_version_1(place, reached.plain(), table) if table else {}
    return scenes.with_picked_columns(reached, columns, start.table)


class LessonRules:
    def __init__(self, registry: Registry, lesson: s.Lesson) -> None:
        self.registry, self.lesson = registry, lesson
        self.tables = {key: table_from(saved) for key, saved in lesson.tables.items()}
        self._starts = {
            step.id: scenes.session_at(registry, step.scene, self.tables) for step in lesson.steps
        }
        self._known: dict[tuple[str, Settings], Quantities] = {}
        if len(self._starts) != len(lesson.steps):
            raise InputError("It is damaged: two steps have the same id.")
        for step in lesson.steps:
            self.revealed(step, "")
        self.unrepeatable_steps = [
            number
            for number, step in enumerate(lesson.steps, 1)
            if lesson.personal and scenes.seed_gives_another_sample(registry, step.scene)
        ]
        """The numbers of the steps for which no personal sample can be made here."""

    def sample_problem(self, hand_in: s.HandIn | None = None) -> str:
        """Why a student's own samples cannot be made here, if they cannot."""
        for number, step in enumerate(self.lesson.steps, 1):
            if number in self.unrepeatable_steps:
                return (
                    f"Personal samples cannot be made for step {number}: on this computer, "
                    "its seed does not give the sample that is saved in the lesson."
                )
            seen = hand_in.scenes.get(step.id) if hand_in and self.lesson.personal else None
            if seen and self._saw_another_sample(step.scene, seen):
                return (
                    f"The student's sample in step {number} cannot be made again: on this "
                    "computer, the seed does not give the sample that is saved in the hand-in."
                )
        return ""

    def _saw_another_sample(self, start: s.SavedScene, seen: s.SavedScene) -> bool:
        if (seen.panel, seen.view) != (start.panel, start.view):
            return False
        if start.settings.get("source") == "simulated" and seen.settings.get("source") == "typed":
            # A computer that could not make the sample showed the lecturer's, as typed data.
            return bool(start.sample) and seen.settings.get("typed") == start.sample
        return scenes.seed_gives_another_sample(self.registry, seen)

    def start(self, step: s.Step, student: str) -> Session:
        session = self._starts[step.id]
        if not (self.lesson.personal and student):
            return session
        seed = stream_key(session.settings.seed, f"{self.lesson.id}/{student_key(student)}")
        return session.with_settings(session.settings.changed({"seed": seed % SEEDS}))

    def revealed(self, step: s.Step, student: str) -> Session:
        session = self.start(step, student)
        settings = session.settings.changed(step.reveal)
        columns = {k: name for k, name in step.reveal_columns.items() if not step.reveal.get(k)}
        return session.with_settings(scenes.with_picked_columns(settings, columns, session.table))

    def quantities(self, step: s.Step, session: Session) -> Quantities:
        settings = session.settings
        # Where the seed has no effect, a whole class shares one computation.
        key = step.id, settings if settings.reseed_label() else settings.changed({"seed": 0})
        if key not in self._known:
            self._known[key] = evaluate(session.view, settings, session.table).quantities
        return self._known[key]

    def right_number(self, step: s.Step, question: s.Measured, student: str) -> float:
        value = look_up(self.quantities(step, self.revealed(step, student)), question.quantity)
        if value is None or isinstance(value, str):
            raise InputError(f"The quantity {question.quantity!r} is not a number in this scene.")
        return float(value)

    def attempt(self, step: s.Step, student: str, answer: s.Answer) -> Session:
        """The step's scene with the student's settings, which may differ only in its controls."""
        session = self.start(step, student)
        start, table = session.settings, session.table
        given = session.view.settings(answer.settings)
        theirs = scenes.with_picked_columns(given, answer.columns, table)
        free = free_settings(step, start)
        fair = start.changed({k: v for k, v in theirs.values().items() if k in free}, fit=True)
        if (label := _first_difference(fair, theirs, table)) is None:
            return session.with_settings(fair)
        # A control may reset other settings, and 1.0 had its own defaults and columns for them.
        with suppress(InputError):
            fair = _reached_in_version_1(step, session, given)
            if _first_difference(fair, theirs, table) is None:
                return session.with_settings(fair)
        raise InputError(
            f"“{label}” has to stay as it was in this challenge; restore the scene and try again."
        )

    def judge(self, step: s.Step, student: str, answer: s.Answer) -> Judgement:
        """Raises InputError for something that is no answer, such as words for a number."""
        match step.question:
            case s.ChoiceQuestion() as question:
                if (option := chosen_option(question, answer)) is None:
                    raise InputError("Choose one of the answers.")
                return Judgement(option.right, option.feedback)
            case s.NumberQuestion() | s.GuessQuestion() as question:
                right = self.right_number(step, question, student)
                is_right, note = judge_number(answer.text, question, right)
                return Judgement(is_right, note=note)
            case s.Challenge(conditions=conditions):
                found = self.quantities(step, self.attempt(step, student, answer))
                is_named = len({condition.quantity for condition in conditions}) > 1
                missed = [
                    _shortfall(c, found, is_named) for c in conditions if not is_met(c, found)
                ]
                return Judgement(not missed, missed[0] if missed else "")
        return Judgement(None)

    def answers_a_changed_scene(
        self, step: s.Step, student: str, answer: s.Answer, seen: Session
    ) -> bool:
        """Whether a number is right for what the student has made of the step's scene."""
        start, question = self.start(step, student), step.question
        is_changed = seen.place == start.place and seen.settings != start.settings
        if not (is_changed and isinstance(question, s.Measured)):
            return False
        try:
            found = evaluate(seen.view, seen.settings, seen.table).quantities
            value = look_up(found, question.quantity)
        except InputError:
            return False
        return isinstance(value, float | int) and judge_number(answer.text, question, value)[0]

    def faults(self) -> list[str]:
        """Why students cannot take the lesson yet."""
        found = [] if self.lesson.steps else ["The lesson has no steps."]
        for number, step in enumerate(self.lesson.steps, 1):
            found += [f"Step {number}: {fault}" for fault in self.step_faults(step)]
        return found

    def step_faults(self, step: s.Step) -> list[str]:
        start = self.start(step, "").settings
        found = [
            f"This view has no control {k!r}." for k in step.controls if k not in start.declared
        ]
        if step.question and not step.question.prompt.strip():
            found.append("The question has no text.")
        if step.unreadable:
            return found + unreadable_fields(step)
        try:
            found += self._question_faults(step, start)
        except InputError as error:
            found.append(str(error))
        return found

    def _question_faults(self, step: s.Step, start: Settings) -> Iterator[str]:
        match step.question:
            case s.ChoiceQuestion(options=options):
                if len({o.text for o in options}) < max(2, len(options)):
                    yield "A choice needs two or more different answers."
                if not any(option.right for option in options):
                    yield "No answer is ticked as right."
            case s.NumberQuestion() | s.GuessQuestion() as question:
                self.right_number(step, question, "")
            case s.Challenge(conditions=conditions):
                if not (conditions and step.controls):
                    yield "A challenge needs a goal, and a control to reach it with."
                elif self.judge(step, "", s.Answer(settings=start.plain())).is_right:
                    yield "The challenge is already solved when it opens."


def sound_rules(registry: Registry, lesson: s.Lesson) -> LessonRules:
    """Raises InputError with the lesson's first fault."""
    rules = LessonRules(registry, lesson)
    for fault in rules.faults():
        raise InputError(fault)
    return rules
