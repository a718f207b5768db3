"""Marking a folder of hand-ins. Every answer is judged afresh from the lesson and the id."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from estimgui.lessons.rules import LessonRules, sound_rules, student_key
from estimgui.model.panel import Registry
from estimgui.session import files
from estimgui.session import schema as s
from estimgui.stats.progress import listening, report
from estimgui.tables.table import Cell
from estimgui.tables.writer import csv_bytes, xlsx_bytes
from estimgui.text.messages import InputError
from estimgui.text.numbers import count
from estimgui.text.typed_numbers import typed_number

MOST_FILES = 20_000
MarkSheet = tuple[list[str], list[list[Cell]]]


@dataclass(frozen=True)
class Marked:
    """One file. `answers` holds, by step, what was said and whether it is right."""

    path: Path
    student: str = ""
    saved: str = ""
    problem: str = ""
    note: str = ""
    answers: dict[str, tuple[str, bool | None]] = field(default_factory=dict)


@dataclass(frozen=True)
class Marks:
    lesson: s.Lesson
    folder: Path
    rows: Sequence[Marked]

    def _questions(self) -> list[tuple[str, s.Step, bool]]:
        return [
            (f"{number}. {step.title}", step, not isinstance(step.question, s.TextQuestion))
            for number, step in enumerate(self.lesson.steps, 1)
            if step.question
        ]

    def by_student(self, *, brief: bool = False) -> MarkSheet:
        """`brief` is for the screen: the header gives only the steps' numbers."""
        questions = self._questions()
        header = ["Student", "File", "Score", "Out of", "Note"]
        for name, _, is_scored in questions:
            lead = name.partition(" ")[0] if brief else f"{name}:"
            header += [f"{lead} mark"] * is_scored + [f"{lead} answer"]
        out_of = sum(is_scored for _, _, is_scored in questions)
        table = []
        for row in self.rows:
            score = sum(is_right is True for _, is_right in row.answers.values())
            cells: list[Cell] = [row.student, row.path.relative_to(self.folder).as_posix()]
            cells += [None, None, row.problem] if row.problem else [score, out_of, row.note]
            for _, step, is_scored in questions:
                said, is_right = row.answers.get(step.id, ("", False))
                cells += [None if row.problem else int(bool(is_right))] * is_scored
                cells.append(said if brief else _answer_cell(step, said))
            table.append(cells)
        return header, table

    def by_question(self) -> MarkSheet:
        marked = [row for row in self.rows if not row.problem]
        table: list[list[Cell]] = []
        for name, step, is_scored in self._questions():
            given = [row.answers[step.id] for row in marked if step.id in row.answers]
            wrong = Counter(_alike(step, said) for said, is_right in given if is_right is False)
            commonest = wrong.most_common(1)[0] if wrong else (None, None)
            right = len(given) - wrong.total() if is_scored else None
            table.append([name, len(marked), len(given), right, *commonest])
        return [
            "Question",
            "Students",
            "Answered",
            "Right",
            "Commonest wrong answer",
            "Times",
        ], table

    def tally(self) -> str:
        aside = sum(bool(row.problem) for row in self.rows)
        return (
            f"Marked {count(len(self.rows) - aside, 'hand-in')}; {count(aside, 'file')} set aside."
        )

    def outputs(self, path: Path) -> dict[Path, bytes]:
        """A workbook holds both sheets. CSV needs a second file."""
        sheets = self.by_student(), self.by_question()
        if path.suffix.lower() == ".csv":
            return dict(zip(output_paths(path), (csv_bytes(*each) for each in sheets), strict=True))
        return {path: xlsx_bytes(zip(("By student", "By question"), sheets, strict=True))}


def output_paths(path: Path) -> list[Path]:
    is_csv = path.suffix.lower() == ".csv"
    return [path, path.with_name(f"{path.stem}-summary.csv")] if is_csv else [path]


def _answer_cell(step: s.Step, said: str) -> Cell:
    """A plain number is a number. Any other answer stays as it was typed."""
    is_plain = isinstance(step.question, s.Measured) and re.fullmatch(r"[-−]?\d+(\.\d+)?", said)
    number = typed_number(said) if is_plain else None
    return said if number is None else number


def _alike(step: s.Step, said: str) -> str:
    number = typed_number(said) if isinstance(step.question, s.Measured) else None
    return said if number is None else f"{number:.4g}"


def open_lesson(registry: Registry, path: Path) -> LessonRules:
    try:
        lesson = files.read(path)
        if not isinstance(lesson, s.Lesson):
            raise InputError("It is saved work or a hand-in, not a lesson.")
        return sound_rules(registry, lesson)
    except InputError as error:
        raise InputError(f"Cannot mark with {path.name}: {error}") from None


def _mark_file(rules: LessonRules, path: Path) -> Marked:
    lesson = rules.lesson
    try:
        if path.suffix.lower() != files.SUFFIX:
            raise InputError("It is not an .estim file.")
        hand_in = files.read(path)
    except InputError as error:
        return Marked(path, problem=str(error))
    if not isinstance(hand_in, s.HandIn):
        kind = "a lesson" if isinstance(hand_in, s.Lesson) else "saved work"
        return Marked(path, problem=f"It is {kind}, not a hand-in.")
    row = Marked(path, hand_in.student, hand_in.saved)
    if hand_in.lesson.id != lesson.id:
        return replace(row, problem=f"It answers another lesson, “{hand_in.lesson.title}”.")
    if not student_key(hand_in.student):
        return replace(row, problem="It has no student id.")
    try:
        if problem := rules.sample_problem(hand_in):
            return replace(row, problem=f"{problem} It has no score.")
    except InputError as error:
        return replace(row, problem=f"Its sample cannot be checked, so it has no score. {error}")
    is_same = hand_in.lesson.is_same_edition(lesson)
    notes = [] if is_same else ["Made with another edition of the lesson."]
    for number, step in enumerate(lesson.steps, 1):
        if step.question and (answer := hand_in.counted_answers().get(step.id)):
            try:
                verdict = rules.judge(step, hand_in.student, answer)
                is_right = verdict.is_right
                notes += [f"Step {number}: {verdict.note}"] * bool(verdict.note)
            except (InputError, RecursionError) as error:
                is_right = False
                notes.append(f"Step {number}: {error}")
            said = answer.text
            if isinstance(step.question, s.Challenge):
                tried = answer.settings or {}
                said = ", ".join(f"{key}={tried.get(key)}" for key in step.controls)[:200]
            row.answers[step.id] = said, is_right
    return replace(row, note=" ".join(notes))


def mark_folder(rules: LessonRules, folder: Path, skip: Sequence[Path] = ()) -> Marks:
    """Subfolders are searched too. Of one student's hand-ins, the last saved counts."""
    if not folder.is_dir():
        raise InputError(f"There is no folder {str(folder)!r}; name the one with the hand-ins.")
    skipped, paths = {path.resolve() for path in skip}, []
    for seen, path in enumerate(folder.rglob("*")):
        if seen > MOST_FILES:
            raise InputError(f"{folder} holds over {MOST_FILES:,} files; choose a smaller folder.")
        if path.is_file() and not path.name.startswith(".") and path.resolve() not in skipped:
            paths.append(path)
    if not paths:
        raise InputError(f"There are no files in {str(folder)!r}; put the hand-ins there.")
    rows: list[Marked] = []
    for path in sorted(paths):
        report(len(rows) / len(paths))
        with listening(lambda *_: None):  # One answer's progress is not the folder's.
            rows.append(_mark_file(rules, path))
    usable = sorted((row for row in rows if not row.problem), key=lambda row: row.saved)
    latest = {student_key(row.student): row for row in usable}
    for index, row in enumerate(rows):
        if not row.problem and (kept := latest[student_key(row.student)]) is not row:
            problem = f"It is a duplicate: {kept.path.relative_to(folder).as_posix()} counts."
            rows[index] = Marked(row.path, row.student, problem=problem)
    rows.sort(key=lambda row: (bool(row.problem), student_key(row.student)))
    return Marks(rules.lesson, folder, rows)
