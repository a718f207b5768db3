"""The buttons of Home. Each is painted whole, so that it is one stop for the Tab key."""

from collections.abc import Callable
from html import escape
from typing import Any

from PySide6.QtCore import QEvent, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QFontMetrics, QImage, QKeyEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QPushButton, QSizePolicy, QWidget

from estimgui.model.view import View
from estimgui.scene.marks import Chart
from estimgui.ui.home.sections import Item
from estimgui.ui.overrides import overrides_qt
from estimgui.ui.theme import Theme

_WRAPPED = Qt.AlignmentFlag.AlignLeft.value | Qt.TextFlag.TextWordWrap.value
_CENTRED = _WRAPPED | Qt.AlignmentFlag.AlignVCenter.value
_PICTURE_HEIGHT = 84


@overrides_qt
class Card(QPushButton):
    def __init__(self, name: str, act: Callable[[], object], theme: Theme, parent: QWidget) -> None:
        super().__init__(parent)
        self.theme = theme
        self.setAccessibleName(name)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self.clicked.connect(lambda: act())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        elif event.key() == Qt.Key.Key_Space:
            super().keyPressEvent(event)
        else:
            event.ignore()  # The arrows are Home's.

    def text_height(self, text: str, width: int, pixels: int, *, bold: bool = False) -> int:
        metrics = QFontMetrics(self.theme.font(pixels, bold=bold))
        return metrics.boundingRect(QRect(0, 0, width, 0), _WRAPPED, text).height()

    def paint_background(
        self, painter: QPainter, fill: str | None, edge: str | None = None
    ) -> None:
        colour = self.theme.colour
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setBrush(colour(fill) if fill else Qt.BrushStyle.NoBrush)
        painter.setPen(colour(edge) if edge else Qt.PenStyle.NoPen)
        if self.hasFocus():
            painter.setPen(QPen(colour("ink"), 2))
        painter.drawRoundedRect(QRectF(self.rect()).adjusted(1.5, 1.5, -1.5, -1.5), 8, 8)

    def write(
        self, painter: QPainter, box: QRect, text: str, pixels: int, colour: str, bold: bool = False
    ) -> None:
        painter.setFont(self.theme.font(pixels, bold=bold))
        painter.setPen(self.theme.colour(colour))
        painter.drawText(box, _CENTRED, text)


@overrides_qt
class NextCard(Card):
    """The one filled button: the most likely thing to do next."""

    def __init__(
        self, verb: str, what: str, act: Callable[[], object], theme: Theme, parent: QWidget
    ) -> None:
        super().__init__(verb, act, theme, parent)
        self._verb, self._what = verb, what
        self.setAccessibleDescription(what)

    def heightForWidth(self, width: int) -> int:
        return self.theme.px(42) + self.text_height(self._what, width - self.theme.px(28), 12)

    def paintEvent(self, event: QPaintEvent) -> None:
        px = self.theme.px
        with QPainter(self) as painter:
            painter.setOpacity(0.88 if self.underMouse() else 1)
            self.paint_background(painter, "accent")
            inside = self.rect().adjusted(px(14), px(10), -px(14), -px(10))
            top = QRect(inside.topLeft(), QSize(inside.width(), px(20)))
            self.write(painter, top, self._verb, 15, "page", bold=True)
            self.write(painter, inside.adjusted(0, px(22), 0, 0), self._what, 12, "page")


@overrides_qt
class RowCard(Card):
    """A line of a list. A `number` stands in a ring, which is coloured by the results."""

    def __init__(
        self,
        item: Item,
        theme: Theme,
        parent: QWidget,
        number: int | None = None,
    ) -> None:
        super().__init__(item.text, item.act, theme, parent)
        self._item, self._number = item, number
        self._text = f"{item.text} (optional)" if item.is_optional else item.text
        self.setAccessibleDescription(" ".join([item.detail, *item.about]))
        self.setToolTip("".join(f"<p>{escape(each)}</p>" for each in (*item.about, item.detail)))
        self._indent = theme.px(8 if number is None else 36)

    def heightForWidth(self, width: int) -> int:
        text = self.text_height(self._text, width - self._indent - 4, 13)
        return max(self.theme.px(26), text + self.theme.px(6))

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = self.theme
        with QPainter(self) as painter:
            self.paint_background(painter, "tint" if self.underMouse() else None)
            self.write(painter, self.rect().adjusted(self._indent, 0, -4, 0), self._text, 13, "ink")
            if self._number is None:
                return
            side, start = theme.px(21), 90 * 16
            ring = QRectF(theme.px(7), (self.height() - side) / 2, side, side)
            painter.setPen(QPen(theme.colour("edge"), 1.2))
            painter.setBrush(theme.colour("page"))
            painter.drawEllipse(ring)
            solid = Qt.PenStyle.SolidLine
            for share, colour in self._item.results:
                painter.setPen(QPen(theme.colour(colour), 3, solid, Qt.PenCapStyle.FlatCap))
                painter.drawArc(ring, start, span := -round(360 * 16 * share))
                start += span
            painter.setFont(theme.font(10, bold=True))
            painter.setPen(theme.colour("quiet"))
            painter.drawText(ring, Qt.AlignmentFlag.AlignCenter, str(self._number))


@overrides_qt
class ViewCard(Card):
    def __init__(
        self,
        view: View[Any],
        is_advanced: bool,
        act: Callable[[], object],
        theme: Theme,
        parent: QWidget,
    ) -> None:
        super().__init__(view.label, act, theme, parent)
        self.view, self.is_advanced = view, is_advanced
        self.chart: Chart | None = None
        self._picture: QImage | None = None
        self.setObjectName(view.id)
        self.setAccessibleDescription(
            f"{view.question} This view is advanced." if is_advanced else view.question
        )

    def show_chart(self, chart: Chart | None) -> None:
        self.chart, self._picture = chart, None
        self.update()

    def _boxes(self, width: int) -> tuple[QRect, QRect, QRect]:
        """Of the picture, the name and the question."""
        px, view = self.theme.px, self.view
        left, room = px(10), width - 2 * px(10)
        picture = QRect(left, px(8), room, px(_PICTURE_HEIGHT))
        name_height = self.text_height(view.label, room, 12, bold=True)
        name = QRect(left, picture.bottom() + px(6), room, name_height)
        question_height = self.text_height(view.question, room, 11)
        return picture, name, QRect(left, name.bottom() + px(3), room, question_height)

    def heightForWidth(self, width: int) -> int:
        return self._boxes(width)[2].bottom() + self.theme.px(10)

    def resizeEvent(self, event: QEvent) -> None:
        self._picture = None

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, (picture, name, question) = self.theme, self._boxes(self.width())
        if self.chart and not self._picture:
            from estimgui.ui.plot.thumbnail import thumbnail  # It loads pyqtgraph.

            self._picture = thumbnail(self.chart, picture.size(), self.devicePixelRatioF(), theme)
        with QPainter(self) as painter:
            self.paint_background(painter, "page", "accent" if self.underMouse() else "edge")
            if self._picture:
                painter.drawImage(picture.topLeft(), self._picture)
            self.write(painter, name, self.view.label, 12, "ink", bold=True)
            self.write(painter, question, self.view.question, 11, "quiet")
            if self.is_advanced:
                painter.setFont(theme.font(10))
                width = painter.fontMetrics().horizontalAdvance("Advanced") + theme.px(12)
                tag = QRectF(self.width() - width - 6, 6, width, theme.px(17))
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(theme.colour("tint"))
                painter.drawRoundedRect(tag, 5, 5)
                painter.setPen(theme.colour("accent"))
                painter.drawText(tag, Qt.AlignmentFlag.AlignCenter, "Advanced")
