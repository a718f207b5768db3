"""A lesson's rules: each student's scenes, the right answers, and what a lesson may lack."""

import math
import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from estimgui.lessons.number_answers import judge_number
from estimgui.model.evaluate import evaluate, quantity_named
from estimgui.model.panel import Registry
from estimgui.model.settings import SEEDS, Settings, resolve
from estimgui.model.sources import Named
from estimgui.session import files
from estimgui.session import schema as s
from estimgui.session.state import Session
from estimgui.stats.sampling.draws import stream_key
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


@dataclass(frozen=True)
class Judgement:
    is_right: bool | None
    """None for free text, which a person reads."""
    feedback: str = ""
    note: str = ""
    """For the teacher, beside the mark."""


class LessonRules:
    def __init__(self, registry: Registry, lesson: s.Lesson) -> None:
        self.registry, self.lesson = registry, lesson
        self.tables = {key: files.table_from(saved) for key, saved in lesson.tables.items()}
        self._starts = {
            step.id: files.session_at(registry, step.scene, self.tables) for step in lesson.steps
        }
        self._known: dict[tuple[str, Settings], Quantities] = {}
        if len(self._starts) != len(lesson.steps):
            raise InputError("It is damaged: two steps have the same id.")
        for step in lesson.steps:
            self.revealed(step, "")

    def start(self, step: s.Step, student: str) -> Session:
        session = self._starts[step.id]
        if not (self.lesson.personal and student):
            return session
        seed = stream_key(session.settings.seed, f"{self.lesson.id}/{student_key(student)}")
        return session.with_settings(session.settings.changed({"seed": seed % SEEDS}))

    def revealed(self, step: s.Step, student: str) -> Session:
        session = self.start(step, student)
        return session.with_settings(session.settings.changed(step.reveal))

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

    def attempt(self, step: s.Step, student: str, given: Mapping[str, Any]) -> Session:
        """The step's scene with the student's settings, which may differ only in its controls."""
        session = self.start(step, student)
        start, theirs = session.settings, session.view.settings(given)
        free = free_settings(step, start)
        fair = start.changed({k: v for k, v in theirs.values().items() if k in free}, fit=True)
        for key, setting in fair.declared.items():
            if fair.values()[key] != theirs.values()[key] and setting.applies(fair):
                raise InputError(
                    f"“{resolve(setting.label, fair)}” has to stay as it was in this challenge; "
                    "restore the scene and try again."
                )
        return session.with_settings(fair)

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
                found = self.quantities(step, self.attempt(step, student, answer.settings or {}))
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
            try:
                self._check(step)
            except InputError as error:
                found.append(f"Step {number}: {error}")
        return found

    def _check(self, step: s.Step) -> None:
        start = self.start(step, "")
        for key in set(step.controls) - start.settings.declared.keys():
            raise InputError(f"This view has no control {key!r}.")
        if step.question and not step.question.prompt.strip():
            raise InputError("The question has no text.")
        match step.question:
            case s.ChoiceQuestion(options=options):
                if len({o.text for o in options}) < max(2, len(options)):
                    raise InputError("A choice needs two or more different answers.")
                if not any(option.right for option in options):
                    raise InputError("No answer is ticked as right.")
            case s.NumberQuestion() | s.GuessQuestion() as question:
                self.right_number(step, question, "")
            case s.Challenge(conditions=conditions):
                if not (conditions and step.controls):
                    raise InputError("A challenge needs a goal, and a control to reach it with.")
                if self.judge(step, "", s.Answer(settings=start.settings.plain())).is_right:
                    raise InputError("The challenge is already solved when it opens.")


def sound_rules(registry: Registry, lesson: s.Lesson) -> LessonRules:
    """Raises InputError with the lesson's first fault."""
    rules = LessonRules(registry, lesson)
    for fault in rules.faults():
        raise InputError(fault)
    return rules
