"""A lesson as a PDF to print, with or without its answers."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRectF, QSizeF, Qt
from PySide6.QtGui import (
    QImage,
    QPageLayout,
    QPageSize,
    QPainter,
    QPdfWriter,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
)

from estimgui.lessons import staging
from estimgui.lessons.rules import LessonRules
from estimgui.lessons.seen import output_of
from estimgui.scene.hiding import unknown, without_answer
from estimgui.scene.scene import Scene
from estimgui.session import schema as s
from estimgui.stats.progress import report
from estimgui.text.messages import InputError
from estimgui.ui.export.figure import Figure
from estimgui.ui.lessons.givens import givens
from estimgui.ui.lessons.step_text import question_markdown
from estimgui.ui.prose.formulas import TypesetFormula, typeset
from estimgui.ui.prose.markdown import (
    FormulaSource,
    SealedDocument,
    add_picture,
    formulas_in,
    literal,
    set_prose,
)
from estimgui.ui.theme import Theme

FIGURE = "\ue001"
RULED = "\\_" * 104
_PAPER = Theme(text_scale=0.92)
_FIGURE_SHARES = (0.86, 0.76, 0.66)
"""Of the page's width. A figure shrinks where that keeps its step on the page."""
_FOOT = 22


@dataclass(frozen=True)
class Handout:
    title: str
    parts: list[tuple[str, Scene | None]]
    """Markdown, and the figure that goes in it. A part is kept on one page where it fits."""
    formulas: dict[FormulaSource, TypesetFormula]
    new_page_at: int | None = None
    """The place of a part that starts a page."""


def typeset_all(texts: Iterable[str]) -> dict[FormulaSource, TypesetFormula]:
    return {each: typeset(*each) for markdown in texts for each in formulas_in(markdown)}


def _unanswered(scene: Scene, step: s.Step, secrets: set[tuple[str, str, str]]) -> Scene:
    """On paper every step is in sight at once, so `secrets` gathers the numbers to keep back."""
    numbers = [(step.scene.panel, each.id, each.value) for each in scene.headlines]
    if step.hide_answer:
        secrets.update(numbers)
        scene = staging.covered(without_answer(scene), step)
    elif not (secrets.isdisjoint(numbers) or isinstance(step.question, s.Measured)):
        pairs = zip(scene.headlines, numbers, strict=True)
        shown = [unknown(each) if number in secrets else each for each, number in pairs]
        scene = replace(without_answer(scene), headlines=shown, findings=())
    return replace(scene, findings=()) if step.question else scene


def compose(rules: LessonRules, student: str, with_answers: bool) -> Handout:
    """The slow half, safe on any thread."""
    lesson = rules.lesson
    if student and (problem := rules.sample_problem()):
        raise InputError(problem)
    byline = "With answers" if with_answers else "Name: " + (literal(student) or "\\_" * 50)
    parts: list[tuple[str, Scene | None]] = [(f"## {literal(lesson.title)}\n\n{byline}", None)]
    secrets: set[tuple[str, str, str]] = set()
    printed: dict[str, int] = {}
    for number, step in enumerate(lesson.steps, 1):
        report(number / len(lesson.steps))
        session = (rules.revealed if with_answers else rules.start)(step, student)
        output, filled = output_of(session), rules.filled(step, student)
        scene = output.scene
        lines = [f"### {number}. {literal(filled.title)}", filled.text.replace(FIGURE, "")]
        if scene:
            scene = scene if with_answers else _unanswered(scene, step, secrets)
            scene = staging.still(staging.only_shown(scene, step))
            lines.append(FIGURE)
            data, settings = givens(rules, step, output, most_cells=300, across=8)
            if data and (first := printed.setdefault(data, number)) != number:
                data = f"The data are those of step {first}."
            lines += [data, settings]
        lines += question_markdown(rules, step, student, with_answers, RULED)
        parts.append(("\n\n".join(filter(None, lines)), scene))
    return Handout(lesson.title, parts, typeset_all(markdown for markdown, _ in parts))


def paper_document(
    markdown: str,
    formulas: Mapping[FormulaSource, TypesetFormula],
    theme: Theme,
    width: int,
    image: QImage | None = None,
) -> QTextDocument:
    document = SealedDocument()
    document.setDefaultFont(theme.font())
    set_prose(document, markdown, formulas, theme, width - 10, 4)
    cursor, ink = QTextCursor(document), QTextCharFormat()
    ink.setForeground(theme.colour("ink"))  # Not the window's, which may be light on dark.
    cursor.select(QTextCursor.SelectionType.Document)
    cursor.mergeCharFormat(ink)
    if image and not (cursor := document.find(FIGURE)).isNull():
        add_picture(cursor, image)
    document.setTextWidth(width)
    return document


class _Pages:
    """Fills numbered pages from the top."""

    def __init__(self, writer: QPdfWriter, painter: QPainter, handout: Handout) -> None:
        self._writer, self._painter, self._handout = writer, painter, handout
        self._width, self._height = writer.width(), writer.height() - _FOOT
        self._number, self._used = 0, 0.0
        self.turn()

    def turn(self) -> None:
        if self._number:
            self._writer.newPage()
        self._number, self._used = self._number + 1, 0
        self._painter.setFont(_PAPER.font(11))
        self._painter.setPen(_PAPER.colour("quiet"))
        self._painter.drawText(
            QRectF(0, self._height, self._width, _FOOT),
            Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignBottom,
            f"{self._handout.title} · {self._number}",
        )

    def _draw(self, document: QTextDocument, top: float, height: float) -> None:
        self._painter.save()
        self._painter.translate(0, self._used - top)
        document.drawContents(self._painter, QRectF(0, top, self._width, height))
        self._painter.restore()
        self._used += height + 10

    def add(self, markdown: str, scene: Scene | None) -> None:
        image, versions = Figure(scene).image() if scene else None, []
        for share in _FIGURE_SHARES:
            if image:
                image.setDevicePixelRatio(image.width() / (self._width * share))
            document = paper_document(markdown, self._handout.formulas, _PAPER, self._width, image)
            if self._used + document.size().height() <= self._height:
                self._draw(document, 0, document.size().height())
                return
            versions.append(document)
        # It starts a page, and runs on to further ones if it has to.
        document, whole = versions[0], versions[0].size().height()
        document.setPageSize(QSizeF(self._width, self._height))
        for page in range(document.pageCount()):
            self.turn()
            self._draw(document, page * self._height, min(whole, self._height))


def pdf(handout: Handout) -> bytes:
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setResolution(96)
    writer.setTitle(handout.title)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF(18, 13, 18, 10), QPageLayout.Unit.Millimeter)
    with QPainter(writer) as painter:
        pages = _Pages(writer, painter, handout)
        for place, (markdown, scene) in enumerate(handout.parts):
            if place == handout.new_page_at:
                pages.turn()
            pages.add(markdown, scene)
    return bytes(buffer.data().data())
