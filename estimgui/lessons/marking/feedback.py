"""A feedback file for each student, in one zip that Moodle and Canvas can hand out."""

import io
import re
from zipfile import ZIP_DEFLATED, ZipFile

from estimgui.lessons.marking.marks import Marks, Question, points_text
from estimgui.lessons.marking.plain_text import plain_text
from estimgui.lessons.marking.students import Student
from estimgui.session import schema as s


def feedback_zip(marks: Marks) -> bytes:
    data = io.BytesIO()
    with ZipFile(data, "w", ZIP_DEFLATED) as archive:
        for number, student in enumerate(marks.students, 1):
            if student.files and student.is_known:
                text = feedback_text(marks, student).replace("\n", "\r\n")
                archive.writestr(_file_name(student, number), text.encode("utf-8-sig", "replace"))
    return data.getvalue()


def _file_name(student: Student, number: int) -> str:
    sender = student.files[0].sender
    if sender and student.member and sender.key != student.member.key:
        sender = None  # The teacher gave the file to another student than the one who sent it.
    start = sender.prefix if sender else f"{number:03} {student.name[:50]} "
    return re.sub(r'[\\/:*?"<>|\x00-\x1f]', "_", start) + "feedback.txt"


def feedback_text(marks: Marks, student: Student) -> str:
    """It leaves out the teacher's flags, which may name other students."""
    file, score = student.files[0], marks.score(student)
    lines = [marks.lesson.title, f"Feedback for {student.name}", _mark_line(score, marks.out_of)]
    lines += [f"Your file could not be marked. {file.problem}"] * bool(file.problem)
    lines += filter(None, [marks.decision(student, None).comment])
    parts = [_about_question(marks, student, each) for each in marks.questions if not file.problem]
    return "\n\n".join("\n".join(part) for part in [lines, *parts]) + "\n"


def _mark_line(points: float | None, out_of: float) -> str:
    if points is None:
        return "There is no mark yet."
    return f"Mark: {points_text(points)} out of {points_text(out_of)}"


def _about_question(marks: Marks, student: Student, question: Question) -> list[str]:
    answer = student.files[0].answers[question.step.id]
    decision = marks.decision(student, question)
    step, judgement = answer.step, answer.judgement
    assert step.question
    asked = map(plain_text, filter(None, [step.text, step.question.prompt]))
    lines = [f"{question.number}. {step.title}", *asked]
    lines.append("You gave no answer." if answer.given is None else f"Your answer: {answer.given}")
    if question.points:
        lines.append(_mark_line(marks.points(student, question), question.points))
    mistakes = step.question.mistakes if isinstance(step.question, s.Measured) else ()
    named = next((each.name for each in mistakes if each.name == judgement.mistake), "")
    told = plain_text(judgement.feedback) or named
    labelled = {
        "Expected answer": answer.expected,
        # The lesson's feedback would contradict a mark that the teacher changed.
        "Feedback": told if decision.points is None else "",
        "Your teacher's comment": decision.comment,
        "Solution": plain_text(step.solution),
    }
    return lines + [f"{label}: {text}" for label, text in labelled.items() if text]
