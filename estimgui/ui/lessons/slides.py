"""A lesson as 16:9 slides: each question on one, and its answer on the next."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from PySide6.QtCore import QBuffer, QIODevice, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QTextDocument

from estimgui.lessons import staging
from estimgui.lessons.rules import LessonRules
from estimgui.lessons.scope import names_used, without_index
from estimgui.lessons.seen import output_of, seen_by
from estimgui.scene.scene import Scene
from estimgui.session import schema as s
from estimgui.stats.progress import report
from estimgui.ui.export.figure import SLIDE, Figure, slide_writer
from estimgui.ui.lessons.givens import givens
from estimgui.ui.lessons.handout import paper_document, typeset_all
from estimgui.ui.lessons.step_text import question_markdown
from estimgui.ui.prose.formulas import TypesetFormula
from estimgui.ui.prose.markdown import FormulaSource
from estimgui.ui.theme import Theme

_MARGIN, _TOP, _FOOT = 36, 92, 34
_TEXT_WIDTH = 390
_TEXT_SCALES = (1.7, 1.55, 1.4, 1.25, 1.1)
_THEME = Theme()


@dataclass(frozen=True)
class DeckSlide:
    title: str
    markdown: str
    scene: Scene | None


@dataclass(frozen=True)
class Deck:
    title: str
    slides: list[DeckSlide]
    formulas: dict[FormulaSource, TypesetFormula]


def _is_about_the_scene(step: s.Step) -> bool:
    """Otherwise the question gives its own numbers, and the data would only crowd the slide."""
    if step.subsample or not (isinstance(step.question, s.Measured) and step.question.key):
        return True
    used = set(map(without_index, names_used(step.question.key)))
    return not used <= {value.name for value in step.values}


def _slides(rules: LessonRules, step: s.Step) -> list[DeckSlide]:
    filled, seen = rules.filled(step, ""), seen_by(rules, step, "")
    given: tuple[str, ...] = ()
    if seen and _is_about_the_scene(step):
        given = givens(rules, step, seen.output, most_cells=60, across=4)
    question = question_markdown(rules, step, "", with_answers=False)
    asked = "\n\n".join(filter(None, [filled.text, *given, *question]))
    slides = [DeckSlide(filled.title, asked, staging.still(seen.scene) if seen else None)]
    if step.question or step.hide_answer or step.reveal or step.solution:
        after = rules.revealed(step, "")
        if isinstance(step.question, s.Challenge):
            after = rules.solved(step, step.question, "")
        scene = output_of(after).scene
        told = question_markdown(rules, step, "", with_answers=True)
        words = "\n\n".join(told) or filled.text
        slides.append(
            DeckSlide(filled.title, words, scene and staging.still(staging.only_shown(scene, step)))
        )
    return slides


def compose(rules: LessonRules) -> Deck:
    """The slow half, safe on any thread."""
    slides = []
    for number, step in enumerate(rules.lesson.steps):
        report(number / len(rules.lesson.steps))
        slides += _slides(rules, step)
    return Deck(rules.lesson.title, slides, typeset_all(each.markdown for each in slides))


def _fitted(
    markdown: str, formulas: Mapping[FormulaSource, TypesetFormula], room: QRectF
) -> QTextDocument:
    """In the largest text that fits. Text that is too long for the smallest runs to more pages."""
    for scale in _TEXT_SCALES:
        theme = replace(_THEME, text_scale=scale)
        document = paper_document(markdown, formulas, theme, round(room.width()))
        if document.size().height() <= room.height():
            return document
    document.setPageSize(room.size())
    return document


def _write(painter: QPainter, text: str, box: QRectF, size: int, colour: str, flags: int) -> None:
    font, text = _THEME.fitted(text, round(box.width()), size, bold=size > 20)
    painter.setFont(font)
    painter.setPen(_THEME.colour(colour))
    painter.drawText(box, flags, text)


def pdf(deck: Deck) -> bytes:
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    writer, align = slide_writer(buffer, deck.title), Qt.AlignmentFlag
    inside = QRectF(_MARGIN, _TOP, SLIDE.width() - 2 * _MARGIN, SLIDE.height() - _TOP - _FOOT)
    heading = QRectF(_MARGIN, 16, inside.width(), 56)
    foot = QRectF(_MARGIN, inside.bottom(), inside.width(), _FOOT)
    with QPainter(writer) as painter:
        _write(painter, deck.title, inside.translated(0, -40), 52, "ink", align.AlignCenter)
        number = 1
        for slide in deck.slides:
            room = QRectF(inside)
            if slide.scene:
                room.setWidth(_TEXT_WIDTH if slide.markdown.strip() else 0)
            document = _fitted(slide.markdown, deck.formulas, room if room.width() else inside)
            for page in range(document.pageCount()):
                writer.newPage()
                number += 1
                _write(painter, slide.title, heading, 32, "ink", align.AlignVCenter)
                painter.fillRect(QRectF(_MARGIN, 74, inside.width(), 2), _THEME.colour("accent"))
                label, corner = f"{deck.title} · {number}", align.AlignRight | align.AlignVCenter
                _write(painter, label, foot, 13, "quiet", corner)
                painter.save()
                painter.translate(room.left(), room.top() - page * room.height())
                part = QRectF(0, page * room.height(), max(1, room.width()), room.height())
                document.drawContents(painter, part)
                painter.restore()
                if slide.scene:
                    painter.save()
                    painter.translate(room.right(), inside.top() - 10)
                    width = round(SLIDE.width() - room.right() - _MARGIN / 2)
                    Figure(slide.scene).paint(painter, QSize(width, round(inside.height()) + 14))
                    painter.restore()
    return bytes(buffer.data().data())
