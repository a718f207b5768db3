"""Every kind of mark puts ink where its numbers say, and nowhere else, on screen and exported."""

from dataclasses import dataclass

import numpy as np
import pytest
from PySide6.QtCore import QByteArray, QPoint
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QWidget

from estimgui.scene import marks as m
from estimgui.scene.scene import Scene
from estimgui.ui.export.figure import SLIDE, Figure
from estimgui.ui.plot.canvas import Canvas
from estimgui.ui.theme import Theme

GRID = np.linspace(1, 9, 33)
FAINT = 8
"""The least change of a colour, out of 255, that counts as ink."""


@dataclass
class Example:
    """No example is symmetric, so a mirrored or transposed mark fails."""

    mark: m.Mark
    inked: list
    blank: list
    box: tuple
    """Left, right, bottom and top of all its ink."""


EXAMPLES = {
    m.Curve: Example(
        m.Curve([1, 3, 7], [2, 8, 6]), [(2, 5), (5, 7)], [(4, 4), (2, 7)], (1, 7, 2, 8)
    ),
    m.Bundle: Example(
        m.Bundle([1, 7], [[1, 3], [5, 8]]), [(4, 2), (4, 6.5)], [(4, 4), (7, 5.5)], (1, 7, 1, 8)
    ),
    m.Segments: Example(
        m.Segments([1, 5], [1, 2], [3, 7], [5, 8]), [(2, 3), (6, 5)], [(4, 3.5)], (1, 7, 1, 8)
    ),
    m.Rule: Example(m.Rule(x=3), [(3, 1), (3, 9)], [(7, 3)], (3, 3, 0, 10)),
    m.Points: Example(
        m.Points([1, 3, 7], [2, 8, 6]), [(1, 2), (3, 8), (7, 6)], [(2, 5), (5, 7)], (1, 7, 2, 8)
    ),
    m.Bars: Example(
        m.Bars([1, 5], [3, 7], [8, 4], [1, 2]),
        [(2, 1.5), (2, 7.5), (6, 3)],
        [(4, 3), (6, 5), (6, 1.5)],
        (1, 7, 1, 8),
    ),
    m.Squares: Example(m.Squares([1], [2], [5]), [(1.5, 3), (2, 4.5)], [(6, 3)], (1, None, 2, 5)),
    m.Band: Example(
        m.Band([1, 7], [4, 8], [1, 5]), [(2, 3), (6, 6)], [(2, 6), (6, 3)], (1, 7, 1, 8)
    ),
    m.Area: Example(m.Area([1, 7, 1], [1, 1, 8]), [(2, 2), (2, 6)], [(6, 6)], (1, 7, 1, 8)),
    m.HeatMap: Example(
        m.HeatMap(GRID, GRID, np.outer(GRID >= 6, GRID <= 3).astype(float)),
        [(2, 8)],
        [(2, 2), (8, 2), (8, 8)],
        (1, 3, 6, 9),
    ),
    m.Contours: Example(
        m.Contours(GRID, GRID, GRID[:, None] - GRID / 2, [3.1]),
        [(2, 4.1), (8, 7.1)],
        [(5, 4), (2, 7)],
        (1, 9, 3.6, 7.6),
    ),
    m.Text: Example(m.Text(3, 7, "H", "centre"), [(3, 7)], [(7, 3)], (3, 3, 7, 7)),
    m.Handle: Example(m.Handle("h", 3, 7, lambda x, y: {}), [(3, 7)], [(7, 3)], (3, 3, 7, 7)),
}
VARIANTS = {
    "horizontal rule": Example(m.Rule(y=3), [(1, 3), (9, 3)], [(3, 7)], (0, 10, 3, 3)),
    "gap in a curve": Example(
        m.Curve([1, 3, 4, 5, 7], [2, 8, np.nan, 8, 6]), [(2, 5), (6, 7)], [(4, 8)], (1, 7, 2, 8)
    ),
    "bar below its base": Example(m.Bars(1, 3, 2, 7), [(2, 3), (2, 6)], [(2, 8)], (1, 3, 2, 7)),
    "endless band": Example(
        m.Band([1, 3], np.inf, -np.inf), [(2, 0.5), (2, 9.5)], [(5, 5)], (1, 3, 0, 10)
    ),
    "density of points": Example(
        m.Points(np.tile([1, 7], 10_000), np.tile([2, 8], 10_000)),
        [(1, 2), (7, 8)],
        [(1, 8), (4, 5)],
        (1, 7, 2, 8),
    ),
}


def kinds_of(base):
    for kind in base.__subclasses__():
        if kind.__module__.startswith("estimgui."):
            yield from (kind, *kinds_of(kind))


def chart_of(*marks):
    return m.Chart("chart", "", m.Axis("x", (0, 10)), m.Axis("y", (0, 10)), marks)


def colours(image):
    image = image.convertToFormat(QImage.Format.Format_RGB32)
    cells = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), image.width(), 4)
    return cells[..., :3].astype(np.int16)


@pytest.fixture(params=["window", "png", "svg"])
def ink_of(request, qtbot, monkeypatch):
    """From a mark to how much it changes each pixel, and the pixel of a place on the chart."""
    painted = {}
    paint_chart = Canvas.paint_chart

    def noting_the_frame(canvas, painter):
        painted.update(frame=canvas.frame, corner=canvas.mapTo(canvas.window(), QPoint()))
        paint_chart(canvas, painter)

    monkeypatch.setattr(Canvas, "paint_chart", noting_the_frame)
    if request.param == "window":
        qtbot.addWidget(holder := QWidget())
        canvas = Canvas(Theme(), holder)
        canvas.resize(640, 480)
        holder.show()

    def picture(chart):
        if request.param == "window":
            canvas.show_chart(chart, "fit")
            return holder.grab().toImage()
        figure = Figure(Scene(chart, [], ""))
        if request.param == "png":
            return figure.image().scaled(SLIDE)
        image = QImage(SLIDE, QImage.Format.Format_RGB32)
        image.fill("white")
        with QPainter(image) as painter:
            QSvgRenderer(QByteArray(figure.encoded(".svg"))).render(painter)
        return image

    def pixel(x, y):
        frame, corner = painted["frame"], painted["corner"]
        return round(corner.x() + float(frame.x.pixels(x))), round(
            corner.y() + float(frame.y.pixels(y))
        )

    def ink(mark):
        empty = colours(picture(chart_of()))
        change = np.abs(colours(picture(chart_of(mark))) - empty)
        if request.param == "svg":  # Qt writes clip paths, but its own reader ignores them.
            change[: pixel(0, 10)[1]] = change[pixel(0, 0)[1] :] = 0
        return np.maximum(np.maximum(change[..., 0], change[..., 1]), change[..., 2]), pixel

    return ink


def near(ink, pixel, reach=3):
    across, down = pixel
    return ink[down - reach : down + reach + 1, across - reach : across + reach + 1]


@pytest.mark.parametrize(
    "kind", [*kinds_of(m.Mark), *VARIANTS], ids=lambda kind: getattr(kind, "__name__", kind)
)
def test_ink_is_where_the_mark_is_and_nowhere_else(ink_of, kind):
    example = (EXAMPLES | VARIANTS).get(kind)
    assert example, f"Add an example of {kind} to EXAMPLES."
    ink, pixel = ink_of(example.mark)
    assert [at for at in example.inked if near(ink, pixel(*at)).max() < FAINT] == []
    assert [at for at in example.blank if near(ink, pixel(*at)).max() >= FAINT] == []
    left, right, bottom, top = example.box
    (x0, y0), (x1, y1) = pixel(left, bottom), pixel(right or left, top)
    if right is None:  # A square is as wide as it is high.
        x1 = x0 + y0 - y1
    down, across = np.nonzero(ink >= FAINT)
    assert [across.min(), across.max(), down.max(), down.min()] == pytest.approx(
        [x0, x1, y0, y1], abs=18
    )


def test_a_heat_map_is_deeper_where_it_is_higher_and_y_runs_upwards(ink_of):
    ink, pixel = ink_of(m.HeatMap(GRID, GRID, 3 * GRID[:, None] + GRID))
    rising = [(2.5, 2.5), (7.5, 2.5), (2.5, 7.5), (7.5, 7.5)]
    assert (np.diff([np.median(near(ink, pixel(*at))) for at in rising]) > FAINT / 2).all()
    (left, bottom), (right, top) = pixel(0, 0), pixel(10, 10)
    assert left < right and top < bottom
