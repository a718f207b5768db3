"""The row of tabs, in the largest letters with which all of them fit."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QFontMetrics, QResizeEvent
from PySide6.QtWidgets import QTabWidget, QWidget

from estimgui.ui.overrides import overrides_qt
from estimgui.ui.theme import Theme

LARGEST_TEXT, SMALL_TEXT, SMALLEST_TEXT = 16, 11, 10
WIDEST_PADDING, CLEAR_PADDING, NARROWEST_PADDING = 9, 7, 3


@overrides_qt
class TopicTabs(QTabWidget):
    def __init__(self, theme: Theme, parent: QWidget) -> None:
        super().__init__(parent)
        self._theme = theme
        self.setDocumentMode(True)
        self.setElideMode(Qt.TextElideMode.ElideNone)
        self.setUsesScrollButtons(True)
        self.setAccessibleName("Topics")
        self.tabBar().setAccessibleName("Topics")
        self.tabBar().setDrawBase(False)

    def apply_theme(self, theme: Theme) -> None:
        # The tab widget does not follow the application's font and palette.
        self._theme = theme
        self.setFont(theme.font())
        self.setPalette(theme.palette())
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()
        super().resizeEvent(event)

    def _fit(self) -> None:
        corner, font = self.cornerWidget(), QFont(self._theme.font())
        room = self.width() - (corner.sizeHint().width() if corner and not corner.isHidden() else 0)
        largest = max(SMALL_TEXT, min(self._theme.px(13), LARGEST_TEXT))
        for size in range(largest, SMALLEST_TEXT - 1, -1):
            font.setPixelSize(size)
            measure = QFontMetrics(font).horizontalAdvance
            words = sum(measure(self.tabText(index)) + 1 for index in range(self.count()))
            padding = (room - words) // (2 * max(1, self.count()))
            if padding >= (CLEAR_PADDING if size > SMALL_TEXT else NARROWEST_PADDING):
                break
        style = _style(self._theme, size, max(NARROWEST_PADDING, min(padding, WIDEST_PADDING)))
        if style != self.tabBar().styleSheet():
            self.tabBar().setStyleSheet(style)


def _style(theme: Theme, size: int, padding: int) -> str:
    colour = theme.hex
    return f"""
        QTabBar {{ background: {colour("side")}; font-size: {size}px; }}
        QTabBar::tab {{
            padding: 6px {padding}px 5px; color: {colour("quiet")}; border: none;
            border-bottom: 3px solid {colour("side")};
        }}
        QTabBar::tab:hover {{ color: {colour("ink")}; }}
        QTabBar::tab:selected {{
            color: {colour("accent")}; background: {colour("page")};
            border-bottom-color: {colour("accent")};
        }}
        QTabBar::tab:selected:focus {{ background: {colour("tint")}; }}
    """
