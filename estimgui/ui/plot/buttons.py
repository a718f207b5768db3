"""The buttons on a chart: to enlarge it, and to undo a zoom or a lock."""

import numpy as np
from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QToolButton, QWidget

from estimgui.ui.plot import strokes
from estimgui.ui.theme import Theme


def _corners_icon(theme: Theme, inwards: bool) -> QIcon:
    pixmap = QPixmap(64, 64)
    pixmap.fill(Qt.GlobalColor.transparent)
    corner = np.array([[28, 10], [10, 10], [10, 28]] if inwards else [[10, 26], [26, 26], [26, 10]])
    with QPainter(pixmap) as painter:
        painter.setPen(strokes.pen(theme.colour("accent" if inwards else "quiet"), 7))
        for signs in ((1, 1), (1, -1), (-1, 1), (-1, -1)):
            painter.drawPolyline(strokes.polygon(32.0 + corner * signs))
    return QIcon(pixmap)


class ChartButtons:
    def __init__(self, theme: Theme, chart: QWidget) -> None:
        self._theme, self._chart = theme, chart
        self.enlarge = self._button("", "")
        self.enlarge.setAutoRaise(True)
        self.enlarge.setIconSize(QSize(theme.px(14), theme.px(14)))
        self.reset = self._button(
            "Reset zoom", "This plot is zoomed. Go back to its usual axes (0)."
        )
        self.unlock = self._button(
            "Unlock axes", "The axes are locked. Let them follow the data (F7)."
        )
        for button in (self.reset, self.unlock):
            button.setStyleSheet(
                f"QToolButton {{ background: {theme.hex('accent')}; color: {theme.hex('page')};"
                " border: none; border-radius: 4px; padding: 2px 4px; }"
            )

    def _button(self, text: str, tip: str) -> QToolButton:
        button = QToolButton(self._chart)
        button.setText(text)
        button.setAccessibleName(text)
        button.setToolTip(tip)
        button.setFont(self._theme.font(12))
        button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        button.hide()
        return button

    def offer_enlarging(self, is_possible: bool, is_enlarged: bool) -> None:
        name = "Show all the plots again" if is_enlarged else "Enlarge this plot"
        self.enlarge.setAccessibleName(name)
        self.enlarge.setToolTip(f"{name} (E)")
        self.enlarge.setIcon(_corners_icon(self._theme, is_enlarged))
        self.enlarge.setVisible(is_possible)

    def place(self, frame: QRectF, is_zoomed: bool, is_locked: bool) -> None:
        side = self._theme.px(22)
        self.enlarge.setGeometry(2, self._chart.height() - side - 1, side, side)
        # Below the row in which the knobs of upright handles stand.
        top = round(frame.top()) + 30
        for button, is_shown in ((self.reset, is_zoomed), (self.unlock, is_locked)):
            button.setVisible(is_shown)
            if is_shown:
                button.adjustSize()
                button.move(round(frame.right()) - button.width() - 4, top)
                top += button.height() + 3
