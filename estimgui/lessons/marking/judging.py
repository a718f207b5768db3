"""Marking each file. Every answer is judged afresh from the lesson and the id that was typed."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from estimgui.lessons.goals import target
from estimgui.lessons.judgement import Judgement
from estimgui.lessons.marking.hand_ins import Listed, listing
from estimgui.lessons.marking.plain_text import plain_text, with_plain_formulas
from estimgui.lessons.marking.senders import Sender, senders_of
from estimgui.lessons.rules import LessonRules, sound_rules, student_key
from estimgui.lessons.scope import Scope
from estimgui.lessons.slots import fill
from estimgui.lessons.student_copy import is_copy_of
from estimgui.model.panel import Registry
from estimgui.session import files
from estimgui.session import schema as s
from estimgui.stats.progress import listening, report
from estimgui.text.messages import InputError
from estimgui.text.numbers import show

_TESTS = {"<=": "≤", ">=": "≥", "=": "="}


@dataclass(frozen=True)
class JudgedAnswer:
    """`given` is None where the question was not answered."""

    given: str | None
    expected: str
    judgement: Judgement
    step: s.Step
    """With this student's numbers in its texts."""


@dataclass(frozen=True)
class JudgedFile:
    name: str
    sender: Sender | None = None
    typed_id: str = ""
    saved: str = ""
    is_for_lesson: bool = False
    problem: str = ""
    """Why it has no score."""
    note: str = ""
    answers: dict[str, JudgedAnswer] = field(default_factory=dict)

    @property
    def author(self) -> str:
        """The same for all the files of one student, with or without a roster."""
        return self.sender.key if self.sender else student_key(self.typed_id)

    @property
    def version(self) -> str:
        return f"{self.name} {self.saved}"

    @property
    def given(self) -> dict[str, str]:
        return {step: each.given for step, each in self.answers.items() if each.given is not None}


def open_lesson(registry: Registry, path: Path) -> LessonRules:
    try:
        lesson = files.read(path)
        if not isinstance(lesson, s.Lesson):
            raise InputError("It is saved work or a hand-in, not a lesson.")
        if lesson.for_students:
            raise InputError("It is the copy for students; use your own, which has the answers.")
        return sound_rules(registry, lesson)
    except InputError as error:
        raise InputError(f"Cannot mark with {path.name}: {error}") from None


def judge_files(rules: LessonRules, source: Path, skip: Iterable[Path] = ()) -> list[JudgedFile]:
    judged: list[JudgedFile] = []
    with listing(source, skip) as found:
        senders = senders_of([each.name for each in found], "submissions" in source.name.lower())
        for each in found:
            report(len(judged) / len(found))
            with listening(lambda *_: None):  # One answer's progress is not the folder's.
                judged.append(replace(_judge_file(rules, each), sender=senders.get(each.name)))
    return judged


def _judge_file(rules: LessonRules, listed: Listed) -> JudgedFile:
    lesson = rules.lesson
    try:
        hand_in = files.decode(listed.read())
    except InputError as error:
        return JudgedFile(listed.name, problem=str(error))
    if not isinstance(hand_in, s.HandIn):
        kind = "a lesson" if isinstance(hand_in, s.Lesson) else "saved work"
        return JudgedFile(listed.name, problem=f"It is {kind}, not a hand-in.")
    file = JudgedFile(listed.name, None, hand_in.student, hand_in.saved)
    if hand_in.lesson.id != lesson.id:
        return replace(file, problem=f"It answers another lesson, “{hand_in.lesson.title}”.")
    if not student_key(hand_in.student):
        return replace(file, problem="It has no student id.")
    file = replace(file, is_for_lesson=True)
    try:
        if problem := rules.sample_problem(hand_in):
            return replace(file, problem=f"{problem} It has no score.")
    except InputError as error:
        return replace(file, problem=f"Its sample cannot be checked, so it has no score. {error}")
    is_same = is_copy_of(hand_in.lesson, rules)
    note = "" if is_same else "Made with another edition of the lesson."
    answers = {
        step.id: _judge_answer(rules, step, hand_in) for step in lesson.steps if step.question
    }
    return replace(file, note=note, answers=answers)


def _counted_answer(rules: LessonRules, step: s.Step, hand_in: s.HandIn) -> s.Answer | None:
    """While feedback waits, a challenge is also met by the scene as the student left it."""
    is_waiting = hand_in.lesson.feedback_waits or hand_in.lesson.for_students
    if is_waiting and isinstance(step.question, s.Challenge) and step.id in hand_in.scenes:
        scene, start = hand_in.scenes[step.id], rules.start(step, hand_in.student)
        left = s.Answer(settings=scene.settings, columns=scene.columns)
        with suppress(InputError):
            is_moved = rules.attempt(step, hand_in.student, left).settings != start.settings
            is_recorded = step.id in hand_in.answers
            if is_moved and (not is_recorded or rules.judge(step, hand_in.student, left).is_right):
                return left
    return hand_in.counted_answers().get(step.id)


def _judge_answer(rules: LessonRules, step: s.Step, hand_in: s.HandIn) -> JudgedAnswer:
    answer, expected = hand_in.counted_answers().get(step.id), ""
    filled = step
    try:
        answer = _counted_answer(rules, step, hand_in)
        filled = rules.filled(step, hand_in.student)
        expected = _expected(rules, step, filled, hand_in.student)
        judgement = rules.judge(step, hand_in.student, answer) if answer else Judgement(False)
    except (InputError, RecursionError) as error:
        judgement = Judgement(False, note=str(error))
    given = answer.text or "; ".join(answer.lines) if answer else None
    if answer and isinstance(step.question, s.Challenge):
        tried = answer.settings or {}
        given = ", ".join(f"{key}={tried.get(key)}" for key in step.controls)[:200]
    elif given and isinstance(step.question, s.ChoiceQuestion):
        given = with_plain_formulas(given)
    return JudgedAnswer(given, expected, judgement, filled)


def _expected(rules: LessonRules, step: s.Step, filled: s.Step, student: str) -> str:
    match filled.question:
        case s.Derivation(lines=lines):
            return "; ".join(line.key for line in lines)
        case s.ChoiceQuestion(options=options):
            return " / ".join(with_plain_formulas(each.text) for each in options if each.right)
        case s.NumberQuestion() | s.GuessQuestion() as question:
            tolerance = question.tolerance
            margin = f"{100 * tolerance:g}%" if question.relative else f"{tolerance:g}"
            return f"{show(rules.right_number(step, question, student), 7)} ± {margin}"
        case s.Challenge(conditions=conditions):
            return ", ".join(_goal(each, rules.scope(step, student)) for each in conditions)
    return ""


def _goal(condition: s.Condition, start: Scope) -> str:
    wanted = target(condition, start)
    value = wanted if isinstance(wanted, str) else f"{wanted:g}"
    label = plain_text(fill(condition.label, start)) or condition.quantity
    return f"{label} {_TESTS[condition.test]} {value}"
