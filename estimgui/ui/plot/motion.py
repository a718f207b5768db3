"""Plays a scene's motion on a clear sheet over its charts. The numbers never wait for it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QAbstractAnimation, QPointF, QRectF, Qt, QVariantAnimation
from PySide6.QtGui import QHideEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from estimgui.model.settings import Settings
from estimgui.scene import marks as m
from estimgui.scene.motion import Motion, Places, SampleAnimation
from estimgui.stats.arrays import Floats
from estimgui.ui.overrides import overrides_qt
from estimgui.ui.plot.canvas import Canvas
from estimgui.ui.plot.painter import frame_rect
from estimgui.ui.theme import Theme

MOST_PLAYED = 10
"""More samples than this appear at once."""
FIRST_MILLISECONDS, FURTHER_MILLISECONDS = 2200, 150
TRAVEL, GATHER, FALL = (0.0, 0.42), (0.48, 0.68), (0.76, 0.98)
"""Shares of one animation. The eye rests in the gaps between them."""
_STAGGER = 0.4
"""The share of the travel over which the values set out, one after another."""


def _progress(share: float, phase: tuple[float, float]) -> float:
    return min(1.0, max(0.0, (share - phase[0]) / (phase[1] - phase[0])))


def _eased(share: Floats | float) -> Floats:
    share = np.clip(share, 0, 1)
    return np.asarray(share * share * (3 - 2 * share))


def _without_arrivals(marks: Sequence[m.Mark]) -> list[m.Mark]:
    """Points stay, out of sight, so that the legend holds still."""
    return [
        m.Points(np.nan, np.nan, role=mark.role, label=mark.label, hollow=mark.hollow, fit=False)
        if mark.arrives and isinstance(mark, m.Points)
        else mark
        for mark in marks
        if isinstance(mark, m.Points) or not mark.arrives
    ]


@overrides_qt
class MotionPlayer(QWidget):
    def __init__(self, theme: Theme, parent: QWidget) -> None:
        super().__init__(parent)
        self._theme = theme
        self._settings: Settings | None = None
        self._animations: list[SampleAnimation] = []
        self._charts: dict[str, tuple[Canvas, m.Chart]] = {}
        self._staged: tuple[int, bool] | None = None
        self.clock = QVariantAnimation(self)
        self.clock.setStartValue(0.0)
        self.clock.setEndValue(1.0)
        self.clock.valueChanged.connect(self._advance)
        self.clock.finished.connect(self.stop)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hide()

    @property
    def is_playing(self) -> bool:
        return self.clock.state() != QAbstractAnimation.State.Stopped

    def follow(
        self, motion: Motion | None, settings: Settings | None, panes: Sequence[QWidget]
    ) -> None:
        """`panes` have just been given the scene for `settings`. With no `motion`, none plays."""
        before, self._settings = self._settings, settings
        if not (motion and before and settings and type(before) is type(settings)):
            return
        first, last = before.values()[motion.key], settings.values()[motion.key]
        if not 0 < last - first <= MOST_PLAYED or before.changed({motion.key: last}) != settings:
            return
        animations = [motion.animation(index) for index in range(first, last)]
        charts = {
            pane.chart_id: (pane, pane.chart)
            for pane in panes
            if isinstance(pane, Canvas) and pane.chart and pane.isVisible() and not pane.zoom
        }
        # A lesson may leave out or cover a chart, and then nothing may be seen to arrive there.
        route = animations[0]
        is_open = {id for id, (_, chart) in charts.items() if any(k.arrives for k in chart.marks)}
        if route.source.chart in charts and {route.sample.chart, route.landing.chart} <= is_open:
            self._animations, self._charts = animations, charts
            self.clock.setDuration(
                FIRST_MILLISECONDS + FURTHER_MILLISECONDS * (len(animations) - 1)
            )
            self.setGeometry(panes[0].parentWidget().rect())  # type: ignore[union-attr]
            self.show()
            self.raise_()
            self.clock.start()
            self._advance()

    def stop(self) -> None:
        """The charts go straight to the scene's own picture."""
        if self._animations:
            charts, self._animations, self._charts, self._staged = self._charts, [], {}, None
            self.clock.stop()
            self.hide()
            for canvas, chart in charts.values():
                canvas.stand_in(chart)

    def hideEvent(self, event: QHideEvent) -> None:
        self.stop()

    def _now(self) -> tuple[int, float]:
        """Which animation is under way, and how much of it is done."""
        done = self.clock.currentTime() / self.clock.duration() * len(self._animations)
        index = min(int(done), len(self._animations) - 1)
        return index, done - index

    def _advance(self) -> None:
        if not self._animations:
            return
        if not all(canvas.isVisible() for canvas, _ in self._charts.values()):
            self.stop()
            return
        index, share = self._now()
        if (staged := (index, share >= TRAVEL[1])) != self._staged:
            self._staged, animation = staged, self._animations[index]
            for id, (canvas, chart) in self._charts.items():
                marks = [*_without_arrivals(chart.marks), *animation.earlier.get(id, ())]
                if id == animation.sample.chart:
                    marks += [replace(mark, label="") for mark in animation.arrived if staged[1]]
                    chart = replace(chart, title=animation.title)
                canvas.stand_in(replace(chart, marks=marks))
        self.update()

    def _pixels(self, places: Places) -> Floats:
        """Rows of x and y. What is off the chart stops just beyond its edge."""
        canvas = self._charts[places.chart][0]
        x, y = canvas.frame.x.clamped(places.x), canvas.frame.y.clamped(places.y)
        return np.column_stack(np.broadcast_arrays(x + canvas.x(), y + canvas.y()))

    def _meeting_point(self, animation: SampleAnimation) -> Floats:
        canvas = self._charts[animation.sample.chart][0]
        centre = frame_rect(canvas.frame).center()
        x = (
            centre.x()
            if animation.statistic is None
            else canvas.frame.x.clamped(animation.statistic)
        )
        return np.array([[x + canvas.x(), centre.y() + canvas.y()]])

    def dots(self) -> tuple[Floats, float]:
        """Where the moving dots are, and how far they have gathered into one, from 0 to 1."""
        index, share = self._now()
        animation = self._animations[index]
        source, sample = self._pixels(animation.source), self._pixels(animation.sample)
        if share < TRAVEL[1]:
            starts = np.linspace(0, _STAGGER, len(sample))[:, None]
            way = (_progress(share, TRAVEL) - starts) / (1 - _STAGGER)
            return (source + (sample - source) * _eased(way))[way[:, 0] >= 0], 0
        meeting, gathered = self._meeting_point(animation), float(_eased(_progress(share, GATHER)))
        if gathered < 1:
            return (sample + (meeting - sample) * gathered)[
                : len(sample) * bool(gathered)
            ], gathered
        fallen = _progress(share, FALL)
        way = np.array([_eased(fallen), fallen**2])  # It speeds up downwards, as things fall.
        return meeting + (self._pixels(animation.landing) - meeting) * way, 1

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._animations:
            return
        theme, (dots, gathered) = self._theme, self.dots()
        radius = (4.5 + 2.5 * gathered) * theme.line_scale**0.5
        own = self._animations[self._now()[0]].roles if gathered < 1 else ()
        usual: m.Role = "guess" if gathered else "data"
        shown = np.flatnonzero(np.isfinite(dots).all(axis=1)).tolist()
        dots = dots[shown]
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(theme.colour("page"), 1))
            for index, (x, y) in zip(shown, dots.tolist(), strict=True):
                painter.setBrush(theme.colour(own[index] if own else usual))
                painter.drawEllipse(QPointF(x, y), radius, radius)
            if gathered == 1 and len(self._animations) == 1 and len(dots):
                self._name(painter, QPointF(dots[0, 0], dots[0, 1] - radius))

    def _name(self, painter: QPainter, above: QPointF) -> None:
        name = self._animations[0].name
        painter.setFont(self._theme.font(13, bold=True))
        box = QRectF(painter.fontMetrics().boundingRect(name)).adjusted(-4, 0, 4, 0)
        box.moveCenter(above - QPointF(0, box.height() / 2 + 2))
        box.moveLeft(max(0, min(box.left(), self.width() - box.width())))
        painter.fillRect(box, self._theme.colour("page", 0.8))
        painter.setPen(self._theme.text_colour("guess"))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, name)
