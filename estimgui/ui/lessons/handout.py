"""A lesson as a PDF to print, with or without its answers."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRectF, QSizeF
from PySide6.QtGui import QPageLayout, QPageSize, QPainter, QPdfWriter, QTextCharFormat, QTextCursor

from estimgui.messages import show
from estimgui.session import schema as s
from estimgui.session.lesson import LessonRules
from estimgui.stats.progress import report
from estimgui.ui.figure import Figure
from estimgui.ui.formulas import Formula, typeset
from estimgui.ui.lessons import staging
from estimgui.ui.outcome import Drawing, Request, without_answer, work_out
from estimgui.ui.prose import SealedDocument, Source, add_picture, formulas_in, set_prose
from estimgui.ui.scene import Scene
from estimgui.ui.theme import Theme

_FIGURE = "\ue001"
_RULED = "\\_" * 80


@dataclass(frozen=True)
class Handout:
    title: str
    markdown: str
    scenes: list[Scene]
    formulas: dict[Source, Formula]


def _literal(text: str) -> str:
    return re.sub(r"([^\w\s]|_)", lambda m: "\\" + m[1] if m[1].isascii() else m[1], text)


def _question(rules: LessonRules, step: s.Step, student: str, with_answers: bool) -> list[str]:
    question = step.question
    parts = [f"**Question.** {question.prompt}"] if question else []
    if isinstance(question, s.ChoiceQuestion):
        for option in question.options:
            box, why = (
                ("☑" if option.right else "☐", option.feedback) if with_answers else ("☐", "")
            )
            parts.append(f"{box} {_literal(option.text)}" + (f" — {why}" if why else ""))
    elif question and not with_answers:
        parts += ["\u00a0", _RULED] * (3 if isinstance(question, s.TextQuestion) else 1)
    elif isinstance(question, s.Measured):
        varies = " for the sample shown" if rules.lesson.personal else ""
        parts.append(f"**Answer{varies}:** {show(rules.right_number(step, question, student), 4)}")
    return parts + ([f"**Solution.** {step.solution}"] if with_answers and step.solution else [])


def compose(
    rules: LessonRules, student: str, with_answers: bool, load_drawing: Callable[[str], Drawing]
) -> Handout:
    """The slow half, safe on any thread."""
    lesson, scenes = rules.lesson, []
    parts = [f"# {_literal(lesson.title)}"]
    for number, step in enumerate(lesson.steps, 1):
        report(number / len(lesson.steps))
        session = (rules.revealed if with_answers else rules.start)(step, student)
        draw = load_drawing(session.panel).draws[session.view.id]
        scene = work_out(Request(session.view, session.settings, session.table), draw).scene
        parts += [f"### {number}. {_literal(step.title)}", step.text.replace(_FIGURE, "")]
        if scene:
            if step.hide_answer and not with_answers:
                scene = staging.covered(without_answer(scene), step)
            scenes.append(staging.still(scene))
            parts.append(_FIGURE)
        parts += _question(rules, step, student, with_answers)
    markdown = "\n\n".join(parts)
    return Handout(lesson.title, markdown, scenes, {f: typeset(*f) for f in formulas_in(markdown)})


def pdf(handout: Handout) -> bytes:
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setResolution(96)
    writer.setTitle(handout.title)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF(18, 16, 18, 16), QPageLayout.Unit.Millimeter)
    width, height, theme = writer.width(), writer.height(), Theme()
    document = SealedDocument()
    document.setDefaultFont(theme.font())
    set_prose(document, handout.markdown, handout.formulas, theme, width - 10, 4)
    cursor, ink = QTextCursor(document), QTextCharFormat()
    ink.setForeground(theme.colour("ink"))  # Not the window's, which may be light on dark.
    cursor.select(QTextCursor.SelectionType.Document)
    cursor.mergeCharFormat(ink)
    cursor.setPosition(0)
    for scene in handout.scenes:
        if not (cursor := document.find(_FIGURE, cursor)).isNull():
            image = Figure(scene).image()
            image.setDevicePixelRatio(image.width() / (width * 0.86))
            add_picture(cursor, image)
    document.setPageSize(QSizeF(width, height))
    with QPainter(writer) as painter:
        for page in range(document.pageCount()):
            if page:
                writer.newPage()
                painter.translate(0, -height)
            document.drawContents(painter, QRectF(0, page * height, width, height))
    return bytes(buffer.data().data())
