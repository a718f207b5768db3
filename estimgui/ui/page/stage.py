"""The middle of a tab: the sentence, headline numbers, charts and tables, buttons and notices."""

from collections.abc import Sequence

from PySide6.QtCore import QPoint, QRect, QSize, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from estimgui.scene import marks as m
from estimgui.scene.equations import Equations
from estimgui.scene.ghost import ghost_marks
from estimgui.scene.scene import Grid, Scene, panes
from estimgui.text.messages import Notice
from estimgui.ui.overrides import overrides_qt
from estimgui.ui.page.caption import Caption
from estimgui.ui.page.equations_view import EquationsView
from estimgui.ui.page.headlines import HeadlineRow
from estimgui.ui.page.table_view import TableView
from estimgui.ui.page.tiling import above_same_axis, tiles
from estimgui.ui.plot.canvas import Canvas, Hold
from estimgui.ui.plot.chart_view import ChartView
from estimgui.ui.store import Store
from estimgui.ui.theme import Theme
from estimgui.ui.widgets import plain_label, tint

_MARGIN = 8
_USUAL_SENTENCE, _USUAL_NOTICE = 180, 150
"""In characters."""
PaneWidget = Canvas | TableView | EquationsView


@overrides_qt
class Stage(QWidget):
    """With no store it only shows, as in an exported figure. It places its parts by hand."""

    menu_requested = Signal(int, object)

    def __init__(self, theme: Theme, store: Store | None, parent: QWidget | None) -> None:
        super().__init__(parent)
        self._theme, self._store = theme, store
        self.scene: Scene | None = None
        self.panes: list[PaneWidget] = []
        self._charts: list[Canvas] = []
        self._grids: list[TableView | EquationsView] = []
        self._enlarged: Canvas | None = None
        self._pane_ids: list[tuple[str, type]] = []
        self._above: list[m.Chart] = []
        self.bar: QWidget | None = None
        self.toggle: QWidget | None = None
        """The Details button, which stands beside the notices."""
        self._heights = [0, 0, 0]
        self._cells: list[QRect] = []
        self._room = QRect()
        self._placed_for: object = None
        tint(self, theme, "page")
        self.headlines = HeadlineRow(theme, self)
        self.sentence = Caption(theme, "page", (16, 15, 14, 13), self)
        self.sentence.setObjectName("sentence")
        self.notices = Caption(theme, "note", (12, 11), self)
        self.notices.setObjectName("notices")
        self.notices.setIndent(6)
        self._empty = plain_label("", self, wrap=True)
        self._empty.setFont(theme.font(16))
        self._empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._empty.setMargin(40)

    def show_scene(
        self,
        scene: Scene | None,
        notices: Sequence[Notice] = (),
        problem: str = "",
        hold: Hold = "fit",
        ghost: Scene | None = None,
    ) -> None:
        self.scene = scene
        found = list(panes(scene.layout)) if scene else []
        self._choose_panes(found)
        self.headlines.show_headlines(scene.headlines if scene else ())
        self.sentence.setText(scene.sentence if scene else "")
        self._empty.setText("" if scene else problem)
        lines = [problem] * bool(problem and scene) + [notice.text for notice in notices]
        self.notices.setText(" ".join(lines))
        self._place(in_drag=hold == "drag")
        self._above = list(above_same_axis(scene.layout)) if scene else []
        pinned = {p.id: p for p in (panes(ghost.layout) if ghost else ()) if isinstance(p, m.Chart)}
        for widget, pane in zip(self.panes, found, strict=True):
            if isinstance(pane, Grid):
                widget.show_grid(pane)
            elif isinstance(widget, Canvas):
                widget.labels_x = widget is self._enlarged or pane not in self._above
                widget.show_chart(pane, hold, ghost_marks(pinned.get(pane.id), pane))

    def _choose_panes(self, found: Sequence[m.Chart | Grid]) -> None:
        chosen: list[PaneWidget] = []
        if (ids := [(pane.id, type(pane)) for pane in found]) == self._pane_ids:
            return
        # A chart keeps its widget, and so its locked axes, when Details brings or takes others.
        kept = {each.chart_id: each for each in self._charts if (each.chart_id, m.Chart) in ids}
        for pane in found:
            if isinstance(pane, m.Chart) and pane.id in kept:
                chosen.append(kept[pane.id])
                continue
            taken = [*chosen, *kept.values()]
            pool: Sequence[PaneWidget] = self._charts
            if isinstance(pane, Grid):
                kind = EquationsView if isinstance(pane, Equations) else TableView
                pool = [each for each in self._grids if isinstance(each, kind)]
            spare = next((widget for widget in pool if widget not in taken), None)
            chosen.append(spare or self._new_pane(pane))
        self.panes, self._pane_ids, self._enlarged = chosen, ids, None
        self._show_panes()

    def _show_panes(self) -> None:
        self._cells = []
        every: list[QWidget] = [*self._charts, *self._grids]
        for widget in every:
            widget.setVisible(widget in self.panes and self._enlarged in (None, widget))
            if isinstance(widget, ChartView):
                widget.buttons.offer_enlarging(len(self.panes) > 1, widget is self._enlarged)

    def _toggle_enlarged(self, chart: Canvas) -> None:
        self._enlarged = None if self._enlarged else chart
        chart.labels_x = bool(self._enlarged) or all(c.id != chart.chart_id for c in self._above)
        self._show_panes()
        self._place()

    def _new_pane(self, pane: m.Chart | Grid) -> PaneWidget:
        store, theme = self._store, self._theme
        widget: PaneWidget
        if isinstance(pane, Equations):
            self._grids.append(widget := EquationsView(theme, store, self))
        elif isinstance(pane, Grid):
            self._grids.append(widget := TableView(theme, store, self))
        else:
            self._charts.append(
                widget := ChartView(store, self) if store else Canvas(theme, self, exact=True)
            )
        if isinstance(widget, ChartView):
            widget.buttons.enlarge.clicked.connect(lambda: self._toggle_enlarged(widget))
        if store:
            widget.menu_requested.connect(
                lambda at: self.menu_requested.emit(self.panes.index(widget), at)
            )
        return widget

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place()

    def _place(self, *, in_drag: bool = False) -> None:
        """Text has its room in advance, and in a drag gives none back, so charts hold still."""
        width = self.width() - 2 * _MARGIN
        toggle = self.toggle.sizeHint() if self.toggle and not self.toggle.isHidden() else QSize()
        beside = width - (toggle.width() + _MARGIN if toggle.isValid() else 0)
        has_footer = toggle.isValid() or self.notices.text()
        wanted = [
            self.sentence.fit(width, _USUAL_SENTENCE) if self.sentence.text() else 0,
            self.headlines.wanted_height(),
            self.notices.fit(beside, _USUAL_NOTICE) if has_footer else 0,
        ]
        self._heights = list(map(max, wanted, self._heights)) if in_drag else wanted
        bar = self.bar.heightForWidth(beside) if self.bar and not self.bar.isHidden() else 0
        if (state := (self._heights, self.size(), toggle, bar)) != self._placed_for:
            self._placed_for, self._room = state, self._place_text(width, beside, toggle, bar)
        cells = list(tiles(self.scene.layout, self._room, self._theme)) if self.scene else []
        if cells != self._cells:
            self._cells = cells
            for pane, cell in zip(self.panes, cells, strict=True):
                pane.setGeometry(self._room if pane is self._enlarged else cell)
        for label in (self._empty, self.notices):
            if label.isHidden() == bool(label.text()):
                label.setVisible(bool(label.text()))

    def _place_text(self, width: int, beside: int, toggle: QSize, bar: int) -> QRect:
        """Returns the room that is left for the panes."""
        sentence, headlines, notices = self._heights
        self.sentence.setGeometry(_MARGIN, 2, width, sentence)
        top = sentence + 6 if sentence else 2
        self.headlines.setGeometry(_MARGIN, top, width, headlines)
        top += headlines + 4 if headlines else 0
        # Notices go above the buttons, which must stay under a mouse that clicks on.
        bottom = self.height() - 3
        if self.bar and bar:
            self.bar.setGeometry(_MARGIN, bottom - bar, beside, bar)
            bottom -= bar + 3
        self.notices.setGeometry(_MARGIN, bottom - notices, beside, notices)
        if self.toggle and toggle.isValid():
            corner = QPoint(_MARGIN + width - toggle.width(), self.height() - 5 - toggle.height())
            self.toggle.setGeometry(QRect(corner, toggle))
        bottom -= notices + 2
        room = QRect(2, top, self.width() - 4, max(60, bottom - top))
        self._empty.setGeometry(room)
        return room
