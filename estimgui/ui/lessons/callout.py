"""The two kinds of text in a step: plain paragraphs, and remarks with a coloured stripe."""

from PySide6.QtWidgets import QWidget

from estimgui.ui.prose.markdown import Prose
from estimgui.ui.theme import Theme
from estimgui.ui.widgets import box, tint


def paragraph(name: str, markdown: str, theme: Theme, parent: QWidget) -> Prose:
    prose = Prose(theme, parent, grows=True)
    prose.setAccessibleName(name)
    prose.show_markdown(markdown)
    prose.setVisible(bool(markdown))
    return prose


class Callout(QWidget):
    """It is hidden while it is empty."""

    def __init__(self, name: str, theme: Theme, parent: QWidget) -> None:
        super().__init__(parent)
        self._theme, self._stripe = theme, QWidget(self)
        self._stripe.setFixedWidth(4)
        self.prose = Prose(theme, self, grows=True)
        self.prose.setAccessibleName(name)
        box(self, self._stripe, self.prose, across=True, spacing=8)
        self.hide()

    def say(self, markdown: str, colour: str) -> None:
        tint(self._stripe, self._theme, colour)
        self.prose.show_markdown(markdown)
        self.setVisible(bool(markdown))
