"""The kinds of exercise, and one exercise with its own numbers."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache, cached_property

from msgspec.structs import replace

from estimgui.lessons.judgement import Judgement
from estimgui.lessons.listing import listed_lessons
from estimgui.lessons.number_answers import margin_of
from estimgui.lessons.rules import LessonRules
from estimgui.model.panel import Registry
from estimgui.session import schema as s
from estimgui.text.messages import InputError

_TRIES_FOR_EACH = 20


@dataclass(frozen=True)
class Kind:
    step: s.Step
    topic: s.Lesson
    """Its file, whose `id` and `title` are the topic's."""

    @property
    def id(self) -> str:
        return self.step.id

    @property
    def lesson(self) -> s.Lesson:
        """With just this step. Any text given as the student's id picks the numbers."""
        return replace(self.topic.with_only(self.step), personal=True)


@cache
def listed_kinds() -> dict[str, Kind]:
    """By id: those that ship, then the administrator's."""
    topics = [each.lesson for each in listed_lessons("practice")]
    return {
        step.id: Kind(step, topic)
        for topic in topics
        for step in topic.steps
        if isinstance(step.question, s.Measured)
    }


def kinds_named(names: Sequence[str]) -> list[Kind]:
    """Each name is the id of a kind, or else of a topic or a panel."""
    every, found = listed_kinds(), dict[str, Kind]()
    for name in names:
        group = [k.id for k in every.values() if name in (k.topic.id, k.step.scene.panel)]
        if not (chosen := [name] if name in every else group):
            close = get_close_matches(name, every, n=1)
            advice = f"did you mean {close[0]}?" if close else "see estimgui practice --list."
            raise InputError(f"There is no kind of exercise {name[:60]!r}; {advice}")
        found |= {each: every[each] for each in chosen}
    return list(found.values())


@dataclass(frozen=True, eq=False)
class Exercise:
    """`rules`, `kind.step` and `variant` are what `LessonRules` calls a step and a student."""

    kind: Kind
    rules: LessonRules
    variant: str

    @cached_property
    def step(self) -> s.Step:
        """With its slots filled."""
        return self.rules.filled(self.kind.step, self.variant)

    @property
    def question(self) -> s.Measured:
        assert isinstance(self.step.question, s.Measured)
        return self.step.question

    @property
    def prompt(self) -> str:
        return f"{self.step.text}\n\n{self.question.prompt}".strip()

    @cached_property
    def answer(self) -> float:
        return self.rules.right_number(self.kind.step, self.question, self.variant)

    @property
    def tolerance(self) -> float:
        return margin_of(self.question, self.answer)

    @property
    def mistakes(self) -> list[tuple[s.Mistake, float]]:
        return list(self.rules.mistakes(self.kind.step, self.question, self.variant))

    def judge(self, text: str) -> Judgement:
        return self.rules.judge(self.kind.step, self.variant, s.Answer(text))


def exercise(registry: Registry, kind: Kind, seed: int) -> Exercise:
    return exercises(registry, kind, 1, seed)[0]


def exercises(registry: Registry, kind: Kind, count: int, seed: int) -> list[Exercise]:
    """All different, as long as the kind has enough variants."""
    rules = LessonRules(registry, kind.lesson)
    found: dict[tuple[str, float], Exercise] = {}
    for number in range(count * _TRIES_FOR_EACH):
        made = Exercise(kind, rules, f"{seed}/{number}")
        found.setdefault((made.prompt, made.answer), made)
        if len(found) == count:
            break
    different = list(found.values())
    return [different[number % len(different)] for number in range(count)]
