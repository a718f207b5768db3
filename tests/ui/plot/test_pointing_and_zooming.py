from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QMouseEvent, QNativeGestureEvent, QPointingDevice, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from estimgui.panels import REGISTRY
from estimgui.scene import marks as m
from estimgui.scene.scene import Grid, Scene, panes
from estimgui.scene.values import coordinates, flat, is_answer
from estimgui.ui.export.figure import Figure
from estimgui.ui.plot.painter import MarkPainter, frame_rect
from tests.driver import LEFT, MOVE, NONE, PLAIN, pixels

Key, SHIFT = Qt.Key, Qt.KeyboardModifier.ShiftModifier


def hover(widget, x, y):
    at = QPointF(x, y)
    event = QMouseEvent(MOVE, at, widget.mapToGlobal(at), NONE, NONE, PLAIN)
    QApplication.sendEvent(widget.viewport(), event)


def point_at(chart, x, y):
    hover(chart, chart.frame.x.pixel(x), chart.frame.y.pixel(y))
    return chart.reading and chart.reading.spoken


def wheel(chart, notches, at=None):
    at, phase = at or frame_rect(chart.frame).center(), Qt.ScrollPhase.NoScrollPhase
    event = QWheelEvent(at, at, QPoint(), QPoint(0, 120 * notches), NONE, PLAIN, phase, False)
    QApplication.sendEvent(chart.viewport(), event)


def colour_at(chart, x, y):
    at = round(chart.frame.x.pixel(x)), round(chart.frame.y.pixel(y))
    return chart.grab().toImage().pixelColor(*at)


@pytest.fixture
def user(new_user):
    return new_user("ols").open("ols", "hand")


@pytest.fixture
def plot(user):
    """Shows these marks on axes from 0 to 10."""

    def show(*marks, **options):
        chart = m.Chart("c", "", m.Axis("x", (0, 10)), m.Axis("y", (0, 10)), marks)
        user.window.page.stage.show_scene(Scene(replace(chart, **options), (), ()))
        return user.pane()

    return show


def test_pointing_names_each_kind_of_mark_and_gives_its_value(plot):
    chart = plot(
        m.Bars([1, 2], [2, 3], [4, 6], label="Counts"),
        m.Curve([5, 6, 7, 8, 9], [1, 2, 1, -np.inf, -np.inf], label="Fit"),
        m.Rule(x=9, label="Mean"),
        m.Segments(4, 7, 6, 7, label="Interval"),
        m.Points([2.5, 8], [3, 8], observations=np.array([0, 6])),
        m.Points(7, 5, readout="x", label="Dot"),
    )
    assert point_at(chart, 1.5, 2) == "Counts. x: 1 to 2. y: 4"
    assert point_at(chart, 5.9, 1.9) == "Fit. x: 6. y: 2"
    assert point_at(chart, 9, 3) == "Mean. x: 9"
    assert point_at(chart, 5, 7) == "Interval. x: 4 to 6. y: 7"
    assert point_at(chart, 2.5, 3) == "Row 1. x: 2.5. y: 3"
    assert point_at(chart, 8, 8) == "Row 7. x: 8. y: 8"
    assert point_at(chart, 7, 5) == "Dot. x: 7"
    assert point_at(chart, 1, 9) is None


def test_the_keyboard_reads_marks_and_their_parts(plot):
    chart = plot(m.Points([1, 2], [3, 4], label="Data"), m.Rule(y=5, label="Mean"))
    heard = []
    for key in (Key.Key_N, Key.Key_Right, Key.Key_N):
        QTest.keyClick(chart, key)
        heard.append(chart.reading.spoken)
    assert heard == ["Data. x: 1. y: 3", "Data. x: 2. y: 4", "Mean. y: 5"]


def test_pointing_among_100000_points_finds_the_nearest_and_paints_no_mark_again(plot, monkeypatch):
    x, y = np.random.default_rng(1).uniform(0, 10, (2, 100_000))
    chart = plot(m.Points(x, y, observations=np.arange(len(x))))
    point_at(chart, 1, 1)
    before = pixels(chart)
    monkeypatch.setattr(MarkPainter, "paint", lambda *_: pytest.fail("painted again"))
    point_at(chart, x[777], y[777])
    assert chart.reading.observation == 777
    assert (pixels(chart) != before).any()


def test_an_observation_is_highlighted_in_both_directions(user):
    chart, table, sample = user.pane(0), user.pane(2).table, user.window.page.output.sample
    pointed = chart.theme.colour("pointed")

    def lit():
        rows = range(table.rowCount())
        return [row for row in rows if table.item(row, 0).background().color() == pointed]

    point_at(chart, sample["x"][2], sample["y"][2])
    assert lit() == [2]
    assert chart.viewport().cursor().shape() == Qt.CursorShape.SizeAllCursor
    QApplication.sendEvent(chart, QEvent(QEvent.Type.Leave))
    assert lit() == [] == chart.highlighted
    hover(table, *table.visualItemRect(table.item(1, 1)).center().toTuple())
    (point,) = [part for part in chart.highlighted if part.kind == "point"]
    assert point.ends[:2] == pytest.approx(user.pixel(0, sample["x"][1], sample["y"][1]))


def test_a_hidden_answer_cannot_be_pointed_at(user):
    best = next(k for k in user.pane(1).chart.marks if isinstance(k, m.Points) and is_answer(k))
    assert best.label in point_at(user.pane(1), best.x, best.y)
    chart = user.keys("F6").pane(1)
    assert best.label not in (point_at(chart, best.x, best.y) or "")
    for _ in chart.chart.marks:
        QTest.keyClick(chart, Key.Key_N)
        assert not is_answer(chart.reading.mark)


@pytest.mark.parametrize("panel", REGISTRY.titles)
def test_every_mark_that_names_observations_has_one_for_each_part(new_user, panel):
    user = new_user(panel)
    for view in REGISTRY.panel(panel).views:
        rows = user.open(panel, view.id).window.page.output.sample.rows
        for pane in panes(user.scene.layout):
            for mark in () if isinstance(pane, Grid) else pane.marks:
                if mark.observations is not None:
                    xs, ys = coordinates(mark)
                    assert len(flat(*xs, *ys)[0]) == len(mark.observations), view.id
                    assert np.isin(mark.observations, rows).all(), view.id


def test_the_wheel_zooms_about_the_mouse_until_the_button_resets_it(user):
    chart, settings = user.pane(), user.settings
    usual, at = chart.frame, frame_rect(chart.frame).center() + QPointF(40, 20)
    assert not chart.buttons.reset.isVisible()
    wheel(chart, 2, at)
    assert np.ptp(chart.frame.x.span) == pytest.approx(np.ptp(usual.x.span) / 1.25**2)
    assert chart.frame.x.pixel(usual.x.value(at.x())) == pytest.approx(at.x(), abs=2)
    zoomed = chart.frame.x.span
    assert user.settings == settings
    assert user.slide("slope", 0.3).pane().frame.x.span == zoomed
    user.press("Reset zoom")
    assert chart.zoom is None
    assert not chart.buttons.reset.isVisible()


def test_keys_and_pinching_zoom_within_limits_and_leave_categories_alone(plot):
    chart = plot(m.Points(1, 1), y=m.Axis("", categories=["a", "b"]))
    up = chart.frame.y.span
    QTest.keyClick(chart, Key.Key_Plus)
    assert chart.frame.x.span == pytest.approx((1, 9))
    QTest.keyClick(chart, Key.Key_Right, Qt.KeyboardModifier.ControlModifier)
    assert chart.frame.x.span == pytest.approx((1.8, 9.8))
    QTest.keyClick(chart, Key.Key_0)
    at, kind = frame_rect(chart.frame).center(), Qt.NativeGestureType.ZoomNativeGesture
    device = QPointingDevice.primaryPointingDevice()
    QApplication.sendEvent(
        chart.viewport(), QNativeGestureEvent(kind, device, 2, at, at, at, 1.0, QPointF())
    )
    assert chart.frame.x.span == pytest.approx((2.5, 7.5))
    for notches, width in ((99, 0.1), (-99, 100)):
        wheel(chart, notches)
        assert np.ptp(chart.frame.x.span) == pytest.approx(width)
    assert chart.frame.y.span == up


def test_a_drag_on_the_bar_of_a_coin_pans_and_only_a_click_adds_a_toss(new_user):
    user = new_user("likelihood").open("likelihood", "curve")
    index = [pane.id for pane in panes(user.scene.layout)].index("data")
    tosses = len(user.window.page.output.sample)
    user.drag(index, (1.25, 0.3), (1.25, 0.5))
    assert len(user.window.page.output.sample) == tosses
    assert user.pane(index).frame.y.span[0] == pytest.approx(-0.2, abs=0.01)
    user.drag(index, (1.25, 0.3))
    assert len(user.window.page.output.sample) == tosses + 1


def test_shift_pans_where_a_drag_means_something_else(user):
    chart, settings = user.pane(1), user.settings
    start = frame_rect(chart.frame).center().toPoint()
    QTest.mousePress(chart.viewport(), LEFT, SHIFT, start)
    QTest.mouseRelease(chart.viewport(), LEFT, SHIFT, start + QPoint(30, 0))
    assert chart.zoom
    assert user.settings == settings


def test_zoomed_out_a_curve_stops_where_the_view_stopped_calculating_it(plot):
    x = np.linspace(0, 10, 50)
    chart = plot(m.Curve(x, np.minimum(3 * x, 11), weight="thick"))
    wheel(chart, -3)
    assert colour_at(chart, 2, 6).lightness() < 180
    assert colour_at(chart, 7.3, 11) == colour_at(chart, 7.3, 13) != colour_at(chart, 7.3, 3)
    assert point_at(chart, 7.3, 11) is None


def test_a_plot_fills_the_stage_and_gives_it_back(user):
    chart, stage = user.pane(1), user.window.page.stage
    usual = chart.geometry()
    user.press("Enlarge this plot", within=chart)
    user.slide("slope", 0.3)
    assert [pane for pane in stage.panes if pane.isVisible()] == [chart]
    assert chart.width() > stage.width() - 10
    QTest.keyClick(chart, Key.Key_E)
    assert all(pane.isVisible() for pane in stage.panes)
    assert chart.width() == usual.width()


def test_locked_axes_show_a_button_that_unlocks_them(user):
    user.keys("F7").press("Unlock axes")
    assert not user.store.display.lock_axes
    assert not user.pane().buttons.unlock.isVisible()


def test_a_draggable_point_looks_like_a_handle_only_when_pointed_at(plot):
    chart = plot(m.Points([5], [5], move=lambda *_: {}))
    orange = chart.theme.colour("guess")
    assert colour_at(chart, 5, 5) != orange
    point_at(chart, 5, 5)
    assert colour_at(chart, 5, 5) == orange


@pytest.mark.parametrize("kind", ["rings", "grid"])
def test_bands_deepen_towards_the_minimum_and_stay_vectors(plot, kind):
    radii, turn, at = np.array([1, 4, 2.5]), np.linspace(0, 2 * np.pi, 40), np.linspace(0, 10, 30)
    chart = plot(
        m.Bundle(*(5 + np.outer(radii, f(turn)) for f in (np.cos, np.sin)), filled=True)
        if kind == "rings"
        else m.Contours(at, at, np.hypot(at - 5, at[:, None] - 5), radii, filled=True)
    )
    shades = [colour_at(chart, x, 5.1).lightness() for x in (5.1, 6.7, 8.3, 9.6)]
    assert (np.diff(shades) > 15).all()
    svg = Figure(Scene(chart.chart, (), ())).encoded(".svg").decode()
    assert chart.theme.hex("surface") in svg
    assert "<image" not in svg
