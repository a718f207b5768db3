"""Every registered view, by topic. Only what comes into sight is loaded and computed."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, QTimer
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QWidget

from estimgui.model.panel import Registry
from estimgui.model.view import View
from estimgui.scene.marks import Chart
from estimgui.scene.output import Request, compute_output
from estimgui.scene.scene import panes, without_details
from estimgui.session.state import Place
from estimgui.ui.home.cards import ViewCard
from estimgui.ui.overrides import overrides_qt
from estimgui.ui.runner import Runner
from estimgui.ui.theme import Theme
from estimgui.ui.widgets import plain_label

NARROWEST_CARD = 168
USUAL_CARD_HEIGHT = 160
Charts = dict[Place, Chart | None]


def main_chart(view: View[Any]) -> Chart | None:
    scene = compute_output(Request(view, view.defaults, None)).scene
    found = panes(without_details(scene).layout) if scene else ()
    return next((pane for pane in found if isinstance(pane, Chart)), None)


@overrides_qt
class ViewMap(QWidget):
    def __init__(
        self,
        registry: Registry,
        charts: Charts,
        go: Callable[[str, str], None],
        theme: Theme,
        parent: QWidget,
    ) -> None:
        """`charts` outlives the map, so that a new theme computes nothing again."""
        super().__init__(parent)
        self._registry, self._charts, self._go, self._theme = registry, charts, go, theme
        self._headings = {each: plain_label(title, self) for each, title in registry.titles.items()}
        for heading in self._headings.values():
            heading.setFont(theme.font(15, bold=True))
        self.cards: dict[str, list[ViewCard]] = {}
        self._runner = Runner(self)
        self._idle = QTimer(self)
        self._idle.setSingleShot(True)
        self._idle.setInterval(10)
        self._idle.timeout.connect(self._work)

    def paintEvent(self, event: QPaintEvent) -> None:
        # Being painted is the sign of the first frame, of scrolling and of coming back.
        if not self._idle.isActive():
            self._idle.start()

    def hideEvent(self, event: QEvent) -> None:
        self._idle.stop()
        self._runner.cancel()

    def resizeEvent(self, event: QEvent) -> None:
        self._arrange()

    def _work(self) -> None:
        """Names in sight, then pictures in sight, then the other names."""
        if self._runner.is_busy or not self.isVisible():
            return
        sight = self.visibleRegion().boundingRect()
        unloaded = [panel for panel in self._headings if panel not in self.cards]
        blank = [
            ((panel, card.view.id), card)
            for panel, cards in self.cards.items()
            for card in cards
            if (panel, card.view.id) not in self._charts and card.geometry().intersects(sight)
        ]
        if unloaded and (not blank or self._headings[unloaded[0]].y() < sight.bottom()):
            registry, panel = self._registry, unloaded[0]
            self._runner.submit(lambda: registry.panel(panel).views, partial(self._add, panel))
        elif blank:
            place, card = blank[0]
            keep = partial(self._keep, place, card)
            self._runner.submit(partial(main_chart, card.view), keep, partial(self._fail, keep))

    def _add(self, panel: str, views: Sequence[View[Any]]) -> None:
        advanced, go = self._registry.panel(panel).advanced, partial(self._go, panel)
        self.cards[panel] = [
            ViewCard(view, view.id in advanced, partial(go, view.id), self._theme, self)
            for view in views
        ]
        self._arrange()
        for card in self.cards[panel]:
            card.show_chart(self._charts.get((panel, card.view.id)))
            card.show()
        self._idle.start()

    def _keep(self, place: Place, card: ViewCard, chart: Chart | None) -> None:
        self._charts[place] = chart
        card.show_chart(chart)
        self._idle.start()

    def _fail(self, keep: Callable[[None], None], error: Exception) -> None:
        keep(None)  # Or it would be tried again at every frame.
        raise error

    def _arrange(self) -> None:
        px = self._theme.px
        margin, gap = px(22), px(8)
        room = self.width() - 2 * margin + gap
        columns = max(1, room // (px(NARROWEST_CARD) + gap))
        width, top = room // columns - gap, 0
        for panel, heading in self._headings.items():
            heading.setGeometry(margin + 2, top, room - gap, px(28))
            top += px(30)
            cards = self.cards.get(panel, [])
            for first in range(0, len(cards), columns):
                row = cards[first : first + columns]
                height = max(card.heightForWidth(width) for card in row)
                for column, card in enumerate(row):
                    card.setGeometry(margin + column * (width + gap), top, width, height)
                top += height + gap
            top += px(10) if cards else px(USUAL_CARD_HEIGHT + 18)
        self.setMinimumHeight(top)
