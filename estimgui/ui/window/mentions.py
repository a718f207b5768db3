"""Where a headline, a legend or a text on screen mentions something in the glossary."""

from collections.abc import Iterator
from dataclasses import dataclass

from PySide6.QtCore import QRect
from PySide6.QtGui import QFont, QTextCursor
from PySide6.QtWidgets import QWidget

from estimgui.text.glossary import Place, term_of_headline
from estimgui.text.glossary.mentions import (
    SYMBOL,
    Mention,
    mentions_in_legend,
    mentions_of_symbols,
    mentions_of_term,
    symbols_in_formula,
)
from estimgui.ui.page.headlines import HeadlineCard
from estimgui.ui.plot.canvas import Canvas
from estimgui.ui.prose.markdown import LATEX, Prose


@dataclass(frozen=True)
class Spot:
    box: QRect
    """In the widget's own pixels."""
    mentions: list[Mention]


def _spans(prose: Prose, place: Place) -> Iterator[tuple[int, int, list[Mention]]]:
    block = prose.document().begin()
    while block.isValid():
        # Qt counts in UTF-16, so a character that takes two units is replaced by two.
        text = "".join(char if char <= "\uffff" else "  " for char in block.text())
        for run in block.textFormats() if not block.blockFormat().headingLevel() else ():
            first, length, shape = run.start, run.length, run.format  # type: ignore[attr-defined]
            start, words = block.position() + first, text[first : first + length]
            if shape.fontWeight() >= QFont.Weight.Bold.value:
                yield start, start + length, mentions_of_term(words, place)
            elif latex := shape.property(LATEX):
                yield start, start + length, mentions_of_symbols(symbols_in_formula(latex), place)
            else:
                for symbol in SYMBOL.finditer(words):
                    found = mentions_of_symbols([symbol[0]], place)
                    yield start + symbol.start(), start + symbol.end(), found
        block = block.next()


def _boxes(prose: Prose, start: int, end: int) -> Iterator[QRect]:
    """One for each line that the text is on."""
    cursor, lines = QTextCursor(prose.document()), dict[int, QRect]()
    for position in range(start, end + 1):
        cursor.setPosition(position)
        edge = prose.cursorRect(cursor).translated(prose.viewport().pos())
        lines[edge.top()] = lines.get(edge.top(), edge).united(edge)
    return (line.adjusted(-2, 0, 2, 0) for line in lines.values())


def spots(widget: QWidget, place: Place) -> list[Spot]:
    found = []
    if isinstance(widget, HeadlineCard):
        term = term_of_headline(widget.headline.id, place)
        found = [Spot(widget.rect(), [Mention(term)] if term else [])]
    elif isinstance(widget, Canvas):
        found = [Spot(box.toRect(), mentions_in_legend(text, place)) for text, box in widget.legend]
    elif isinstance(widget, Prose):
        found = [
            Spot(box, mentions)
            for start, end, mentions in _spans(widget, place)
            for box in _boxes(widget, start, end)
        ]
    return [spot for spot in found if spot.mentions]
