"""The row of headline numbers."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QLabel, QWidget

from estimgui.scene.scene import Headline
from estimgui.ui.overrides import overrides_qt
from estimgui.ui.screen_reader import say_again, speak_as
from estimgui.ui.theme import Theme
from estimgui.ui.widgets import plain_label

_LINES = ((12, 4, 16), (20, 19, 26), (11, 44, 15))
"""Text size, top and height of the label, the value and the note."""


@overrides_qt
class HeadlineCard(QWidget):
    """Placed by hand, because a layout would be worked out again for every new number."""

    def __init__(self, theme: Theme, parent: QWidget) -> None:
        super().__init__(parent)
        self._theme = theme
        self.headline = Headline("", "", id="")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._labels = [plain_label("", self) for _ in _LINES]
        for label, colour in zip(self._labels, ("quiet", "ink", "quiet"), strict=True):
            label.setPalette(theme.palette(text=colour))
            label.setAutoFillBackground(True)
        speak_as(self, self._speech)

    def _speech(self) -> str:
        label, value, note = self.headline.label, self.headline.value, self.headline.note
        return f"{label}: {'hidden' if value == '?' else value}. {note}".strip()

    def show_headline(self, headline: Headline, refit: bool = False) -> None:
        before, self.headline = self.headline, headline
        if headline.role != before.role:
            self.update()
        texts = (headline.label, headline.value, headline.note)
        earlier = (before.label, before.value, before.note)
        if texts != earlier:
            say_again(self)
        for index, label in enumerate(self._labels):
            if refit or texts[index] != earlier[index]:
                self._write(label, texts[index], _LINES[index][0], bold=index == 1)

    def _write(self, label: QLabel, text: str, size: int, bold: bool) -> None:
        font, text = self._theme.fitted(text, label.width(), size, bold=bold)
        if font != label.font():
            label.setFont(font)
        label.setText(text)

    def resizeEvent(self, event: QResizeEvent) -> None:
        for label, (_, top, height) in zip(self._labels, _LINES, strict=True):
            label.setGeometry(10, self._theme.px(top), self.width() - 13, self._theme.px(height))
        self.show_headline(self.headline, refit=True)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), self._theme.colour("side"))
            stripe = self._theme.colour(self.headline.role or "edge")
            painter.fillRect(0, 0, 4, self.height(), stripe)
            if self.hasFocus():
                painter.setPen(QPen(self._theme.colour("ink"), 2))
                painter.drawRect(self.rect().adjusted(1, 1, -1, -1))


@overrides_qt
class HeadlineRow(QWidget):
    def __init__(self, theme: Theme, parent: QWidget) -> None:
        super().__init__(parent)
        self._theme = theme
        self._cards: list[HeadlineCard] = []
        self.headlines: Sequence[Headline] = ()

    def wanted_height(self) -> int:
        has_notes = any(headline.note for headline in self.headlines)
        return self._theme.px(62 if has_notes else 48) if self.headlines else 0

    def show_headlines(self, headlines: Sequence[Headline]) -> None:
        count_before, self.headlines = len(self.headlines), headlines
        self._cards += [HeadlineCard(self._theme, self) for _ in headlines[len(self._cards) :]]
        if len(headlines) != count_before:
            self._place()
        for card, headline in zip(self._cards, headlines, strict=False):
            card.show_headline(headline)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place()

    def _place(self) -> None:
        pitch = (self.width() + 6) // max(1, len(self.headlines))
        for index, card in enumerate(self._cards):
            card.setGeometry(index * pitch, 0, pitch - 6, self.height())
            card.setVisible(index < len(self.headlines))
