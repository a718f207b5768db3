"""The course, or the topics for practice, as cards that say what each is and how it has gone."""

from PySide6.QtCore import QEvent, QRect, QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from estimgui.ui.home.cards import Card
from estimgui.ui.home.sections import Item, Section
from estimgui.ui.overrides import overrides_qt
from estimgui.ui.theme import Theme
from estimgui.ui.widgets import plain_label

NARROWEST_CARD = 280


@overrides_qt
class StudyCard(Card):
    def __init__(self, item: Item, number: int | None, theme: Theme, parent: QWidget) -> None:
        super().__init__(item.text, item.act, theme, parent)
        self._item = item
        title = f"{item.text} (optional)" if item.is_optional else item.text
        self._lines = [
            (f"{number}. {title}" if number else title, 14, "ink", True),
            *((text, 12, "quiet" if n else "ink", False) for n, text in enumerate(item.about)),
            (item.detail, 11, "quiet", False),
        ]
        self.setAccessibleDescription(" ".join(text for text, *_ in self._lines[1:]))

    def _boxes(self, width: int) -> list[QRect]:
        px, top, boxes = self.theme.px, self.theme.px(10), []
        for text, size, _, bold in self._lines:
            height = self.text_height(text, width - 2 * px(12), size, bold=bold)
            boxes.append(QRect(px(12), top, width - 2 * px(12), height))
            top += height + px(5)
        return boxes

    def heightForWidth(self, width: int) -> int:
        return self._boxes(width)[-1].bottom() + self.theme.px(24)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, boxes = self.theme, self._boxes(self.width())
        boxes[-1].moveBottom(self.height() - theme.px(24))
        bar = QRectF(boxes[-1].left(), self.height() - theme.px(18), boxes[-1].width(), theme.px(7))
        with QPainter(self) as painter:
            self.paint_background(painter, "page", "accent" if self.underMouse() else "edge")
            for place, line in zip(boxes, self._lines, strict=True):
                self.write(painter, place, *line)
            painter.fillRect(bar, theme.colour("grid"))
            whole = bar.width()
            for share, colour in self._item.results:
                bar.setWidth(whole * share)
                painter.fillRect(bar, theme.colour(colour))
                bar.moveLeft(bar.right())


@overrides_qt
class StudyPage(QWidget):
    def __init__(self, section: Section, theme: Theme, parent: QWidget) -> None:
        super().__init__(parent)
        self._theme = theme
        self._note = plain_label(section.note, self, wrap=True)
        self._cards = [
            StudyCard(item, number if section.is_numbered else None, theme, self)
            for number, item in enumerate(section.items, 1)
        ]

    def resizeEvent(self, event: QEvent) -> None:
        px = self._theme.px
        left, gap, room = px(24), px(10), self.width() - 2 * px(24)
        self._note.setGeometry(left, 0, room, top := self._note.heightForWidth(room))
        columns = max(1, (room + gap) // (px(NARROWEST_CARD) + gap))
        width = (room + gap) // columns - gap
        for first in range(0, len(self._cards), columns):
            row = self._cards[first : first + columns]
            height = max(card.heightForWidth(width) for card in row)
            for column, card in enumerate(row):
                card.setGeometry(left + column * (width + gap), top + gap, width, height)
            top += height + gap
        self.setMinimumHeight(top + left)
