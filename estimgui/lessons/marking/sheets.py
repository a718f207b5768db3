"""The marks as tables."""

import re
from collections import Counter

from estimgui.lessons.marking.judging import JudgedFile
from estimgui.lessons.marking.marks import Marks, Question
from estimgui.lessons.marking.students import Student
from estimgui.session import schema as s
from estimgui.tables.table import Cell
from estimgui.text.typed_numbers import typed_number

MarkSheet = tuple[list[str], list[list[Cell]]]


def by_student(marks: Marks) -> MarkSheet:
    """A row for each file and each missing student. Those with a marked hand-in come first."""
    header = ["Student", "File", "Score", "Out of", "Note"]
    for question in marks.questions:
        header += [f"{question.name}: mark"] * _has_mark(question) + [f"{question.name}: answer"]
    has_names = any(student.member or student.sender for student in marks.students)
    has_comments = any(map(marks.comments, marks.students))
    counted: list[list[Cell]] = []
    aside: list[list[Cell]] = []
    for student in marks.students:
        file = student.counted
        name: list[Cell] = [student.name if student.is_known else ""] if has_names else []
        comments: list[Cell] = [marks.comments(student)] if has_comments else []
        row = _counted_row(marks, student) + name + comments
        (counted if file and not file.problem else aside).append(row)
        for other in student.files[1:]:
            reason = other.problem or f"It is a duplicate: {student.files[0].name} counts."
            row = [other.typed_id, other.name, None, None, reason]
            aside.append(row + [None] * (len(header) - len(row)) + name + [None] * has_comments)
    return header + ["Name"] * has_names + ["Comments"] * has_comments, counted + aside


def _has_mark(question: Question) -> bool:
    return bool(question.points) or not question.is_free_text


def _counted_row(marks: Marks, student: Student) -> list[Cell]:
    listed_id = next(iter(student.member.ids if student.member else ()), "")
    file, score = student.counted or JudgedFile("", typed_id=listed_id), marks.score(student)
    out_of = marks.out_of if score is not None or marks.unmarked(student) else None
    cells: list[Cell] = [file.typed_id, file.name, score, out_of, marks.note(student)]
    given = file.given
    for question in marks.questions:
        cells += [marks.points(student, question)] * _has_mark(question)
        cells.append(_answer_cell(question.step, given.get(question.step.id, "")))
    return cells


def _answer_cell(step: s.Step, said: str) -> Cell:
    """A plain number is a number. Any other answer stays as it was typed."""
    is_plain = isinstance(step.question, s.Measured) and re.fullmatch(r"[-−]?\d+(\.\d+)?", said)
    number = typed_number(said) if is_plain else None
    return said if number is None else number


def by_question(marks: Marks) -> MarkSheet:
    marked, table = marks.marked(), list[list[Cell]]()
    for question in marks.questions:
        answers = [(each, each.files[0].answers[question.step.id].given) for each in marked]
        given = [(student, said) for student, said in answers if said is not None]
        right = sum(marks.is_right(student, question) for student, _ in given)
        wrong = Counter(
            _alike(question.step, said)
            for student, said in given
            if not (question.is_free_text or marks.is_right(student, question))
        )
        # Where students have different numbers, equal answers are a coincidence.
        keys = {each.files[0].answers[question.step.id].expected for each in marked}
        commonest = wrong.most_common(1)[0] if wrong and len(keys) == 1 else (None, None)
        mistakes = "; ".join(f"{name} ({n})" for name, n in marks.mistakes(question).most_common())
        is_marked = all(marks.points(each, question) is not None for each in marked)
        right_cell = right if _has_mark(question) and is_marked else None
        table.append([question.name, len(marked), len(given), right_cell, *commonest, mistakes])
    header = ["Question", "Students", "Answered", "Right", "Commonest wrong answer", "Times"]
    return [*header, "What went wrong"], table


def _alike(step: s.Step, said: str) -> str:
    number = typed_number(said) if isinstance(step.question, s.Measured) else None
    return said if number is None else f"{number:.4g}"
