"""Small widgets in the app's style."""

from collections.abc import Callable
from functools import lru_cache

from PySide6.QtCore import QEvent, QRectF, QSize, Qt
from PySide6.QtGui import (
    QFocusEvent,
    QFont,
    QFontMetrics,
    QPainter,
    QPaintEvent,
    QPalette,
    QPen,
    QShowEvent,
)
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFrame,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QWidget,
)

from estimgui.ui.overrides import overrides_qt
from estimgui.ui.theme import Theme


def plain_label(text: str, parent: QWidget | None, *, wrap: bool = False) -> QLabel:
    """Qt would otherwise guess that a name such as `<b>x</b>` is markup."""
    label = QLabel(parent)
    label.setTextFormat(Qt.TextFormat.PlainText)
    label.setWordWrap(wrap)
    label.setText(text)
    return label


def button(text: str, parent: QWidget, clicked: Callable[[], object]) -> QPushButton:
    made = QPushButton(text, parent)
    made.setAutoDefault(False)
    made.setAccessibleName(text.replace("&", ""))
    made.clicked.connect(lambda: clicked())
    return made


def box(
    parent: QWidget | None,
    *items: QWidget | QLayout | None,
    across: bool = False,
    margin: int = 0,
    spacing: int = 6,
) -> QBoxLayout:
    """A row or column of `items`; None is a stretch."""
    direction = QBoxLayout.Direction
    layout = QBoxLayout(direction.LeftToRight if across else direction.TopToBottom, parent)
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QWidget):
            layout.addWidget(item)
        else:
            layout.addLayout(item)
    return layout


def scrolling(content: QWidget, parent: QWidget | None) -> QScrollArea:
    area = QScrollArea(parent)
    area.setWidget(content)
    area.setWidgetResizable(True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    return area


def tint(widget: QWidget, theme: Theme, background: str) -> None:
    widget.setPalette(theme.palette(background))
    widget.setAutoFillBackground(True)


def discard(widget: QWidget) -> None:
    widget.hide()
    widget.setEnabled(False)  # It must not act on the second half of a double click.
    widget.deleteLater()


@overrides_qt
class Chooser(QComboBox):
    """The wheel scrolls past it, and long options do not widen it."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(6)
        self.setMaxVisibleItems(20)
        self._options: list[tuple[str, str]] = []
        self._label = plain_label("", parent)
        self._label.hide()
        self._label.setBuddy(self)
        self.destroyed.connect(self._label.deleteLater)

    def showEvent(self, event: QShowEvent) -> None:
        # Qt looks for a label only among siblings, and a layout may have changed the parent.
        self._label.setParent(self.parentWidget())
        super().showEvent(event)

    def setAccessibleName(self, name: str) -> None:
        """On Linux, Qt gives the chosen option as the name, so only a label can say what it is."""
        super().setAccessibleName(name)
        self._label.setText(name.replace("&", "&&"))

    def offer(self, options: list[tuple[str, str]], current: str | None) -> None:
        """`options` are (value, label)."""
        if options != self._options:
            self._options = options
            self.clear()
            for value, label in options:
                self.addItem(label, value)
        self.setCurrentIndex(self.findData(current))

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(600, self.view().sizeHintForColumn(0) + 40))
        super().showPopup()

    def wheelEvent(self, event: QEvent) -> None:
        event.ignore()


@lru_cache(maxsize=256)
def _padded_size(text: str, font: QFont, padding: int) -> QSize:
    metrics = QFontMetrics(font)
    return QSize(metrics.horizontalAdvance(text) + 2 * padding, metrics.height() + padding)


@overrides_qt
class Pill(QPushButton):
    """A flat button that is filled while it is checked."""

    def __init__(self, text: str, parent: QWidget, padding: int = 10) -> None:
        super().__init__(text, parent)
        self._padding = padding
        self._shows_focus = False
        self.setCheckable(True)
        self.setAccessibleName(text)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def sizeHint(self) -> QSize:
        return _padded_size(self.text(), self.font(), self._padding)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def focusInEvent(self, event: QFocusEvent) -> None:
        reason = Qt.FocusReason
        self._shows_focus = event.reason() in (reason.TabFocusReason, reason.BacktabFocusReason)
        super().focusInEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        palette, role = self.palette(), QPalette.ColorRole
        shape = QRectF(self.rect()).adjusted(1, 1, -1, -1)
        fill = palette.color(role.Highlight)
        fill.setAlphaF(1 if self.isChecked() else 0.2 if self.underMouse() else 0.08)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            has_ring = self.hasFocus() and self._shows_focus
            painter.setPen(QPen(palette.color(role.Text), 2) if has_ring else Qt.PenStyle.NoPen)
            painter.setBrush(fill)
            painter.drawRoundedRect(shape, 6, 6)
            painter.setPen(palette.color(role.HighlightedText if self.isChecked() else role.Link))
            painter.drawText(shape, Qt.AlignmentFlag.AlignCenter, self.text())
