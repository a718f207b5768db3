"""A scene as a picture for slides: PNG, or SVG and PDF with real vectors."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QPoint, QRect, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QWidget
from shiboken6 import delete

from estimgui.scene.scene import Scene
from estimgui.text.messages import InputError, Notice
from estimgui.ui.export.table_picture import paint_grid
from estimgui.ui.page.equations_view import EquationsView
from estimgui.ui.page.stage import Stage
from estimgui.ui.plot.canvas import Canvas
from estimgui.ui.theme import Theme
from estimgui.ui.widgets import box, plain_label, tint

KINDS = {"png": "PNG picture", "svg": "SVG drawing", "pdf": "PDF drawing"}
SLIDE = QSize(1280, 720)
SLIDE_TEXT = 1.25
PIXEL_RATIO = 2


def slide_writer(buffer: QBuffer, title: str) -> QPdfWriter:
    writer = QPdfWriter(buffer)
    writer.setResolution(96)
    writer.setTitle(title)
    size, exact = QSizeF(SLIDE) * (72 / 96), QPageSize.SizeMatchPolicy.ExactMatch
    writer.setPageSize(QPageSize(size, QPageSize.Unit.Point, "", exact))
    writer.setPageMargins(QMarginsF())
    return writer


@dataclass(frozen=True)
class Figure:
    scene: Scene
    title: str = ""
    notices: Sequence[Notice] = ()
    dark: bool = False

    def _paint(self, device: QPaintDevice) -> None:
        with QPainter(device) as painter:
            self.paint(painter, SLIDE)

    def paint(self, painter: QPainter, size: QSize) -> None:
        theme = Theme(self.dark, SLIDE_TEXT)
        sheet = QWidget()
        sheet.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        sheet.setFont(theme.font())
        tint(sheet, theme, "page")
        title, stage = plain_label(self.title, sheet), Stage(theme, None, sheet)
        title.setFont(theme.font(17, bold=True))
        title.setIndent(8)
        title.setVisible(bool(self.title))
        box(sheet, title, stage, margin=12, spacing=0).setStretch(1, 1)
        sheet.setFixedSize(size)
        sheet.show()
        try:
            stage.show_scene(self.scene, self.notices)
            for pane in stage.panes:
                pane.hide()
            sheet.render(painter, QPoint())
            # Painted directly: through `render`, SVG clips them in the wrong place.
            for pane in stage.panes:
                place = QRectF(pane.geometry().translated(stage.pos()))
                if isinstance(pane, Canvas):
                    painter.save()
                    painter.translate(place.topLeft())
                    pane.paint_chart(painter)
                    painter.restore()
                elif isinstance(pane, EquationsView):
                    pane.paint_lines(painter, place)
                elif pane.grid:
                    paint_grid(painter, pane.grid, place, theme)
        finally:
            delete(sheet)

    def image(self) -> QImage:
        image = QImage(SLIDE * PIXEL_RATIO, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(PIXEL_RATIO)
        self._paint(image)
        return image

    def encoded(self, suffix: str) -> bytes:
        buffer = QBuffer()
        buffer.open(QIODevice.OpenModeFlag.WriteOnly)
        match suffix.lower():
            case ".png":
                self.image().save(buffer, "PNG", 80)  # type: ignore[call-overload]
            case ".svg":
                drawing = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # Tiny cannot clip.
                drawing.setOutputDevice(buffer)
                drawing.setResolution(96)
                drawing.setSize(SLIDE)
                drawing.setViewBox(QRect(QPoint(), SLIDE))
                drawing.setTitle(self.title)
                drawing.setDescription(self.scene.sentence)
                self._paint(drawing)
                # Qt names one font, and a browser that lacks it would fall back to a serif.
                svg = bytes(buffer.data().data())
                return re.sub(rb'(<[^<>]* font-family="[^"]*)', rb"\1, Verdana, sans-serif", svg)
            case ".pdf":
                self._paint(slide_writer(buffer, self.title))
            case _:
                raise InputError(f"A figure is .png, .svg or .pdf, not {suffix!r}.")
        return bytes(buffer.data().data())
