"""The middle of a tab: headline numbers, charts and tables, buttons, the sentence and notices."""

from collections.abc import Sequence

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLabel, QWidget

from estimgui.scene import marks as m
from estimgui.scene.ghost import ghost_marks
from estimgui.scene.scene import Grid, Scene, panes
from estimgui.text.messages import Notice
from estimgui.ui.overrides import overrides_qt
from estimgui.ui.page.headlines import HeadlineRow
from estimgui.ui.page.table_view import TableView
from estimgui.ui.page.tiling import above_same_axis, tiles
from estimgui.ui.plot.canvas import Canvas, Hold
from estimgui.ui.plot.chart_view import ChartView
from estimgui.ui.store import Store
from estimgui.ui.theme import Theme
from estimgui.ui.widgets import plain_label, tint

_MARGIN = 8


@overrides_qt
class Stage(QWidget):
    """With no store it only shows, as in an exported figure. It places its parts by hand."""

    menu_requested = Signal(int, object)

    def __init__(self, theme: Theme, store: Store | None, parent: QWidget | None) -> None:
        super().__init__(parent)
        self._theme, self._store = theme, store
        self.scene: Scene | None = None
        self.panes: list[Canvas | TableView] = []
        self._charts: list[Canvas] = []
        self._grids: list[TableView] = []
        self._enlarged: Canvas | None = None
        self._pane_ids: list[str] = []
        self._above: list[m.Chart] = []
        self.bar: QWidget | None = None
        self._heights = [0, 0, 0]
        self._cells: list[QRect] = []
        tint(self, theme, "page")
        self.headlines = HeadlineRow(theme, self)
        self.sentence = self._text("page", 14)
        self.sentence.setObjectName("sentence")
        self.notices = self._text("note", 12)
        self.notices.setObjectName("notices")
        self.notices.setMargin(4)
        self._empty = self._text("page", 16)
        self._empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._empty.setMargin(40)

    def _text(self, background: str, size: int) -> QLabel:
        label = plain_label("", self, wrap=True)
        label.setFont(self._theme.font(size))
        tint(label, self._theme, background)
        return label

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
        self._place(may_shrink=hold != "drag")
        self._above = list(above_same_axis(scene.layout)) if scene else []
        pinned = list(panes(ghost.layout)) if ghost else []
        for index, (widget, pane) in enumerate(zip(self.panes, found, strict=True)):
            if isinstance(pane, Grid):
                widget.show_grid(pane)
            elif isinstance(widget, Canvas):
                old = next((p for p in pinned[index : index + 1] if isinstance(p, m.Chart)), None)
                widget.labels_x = widget is self._enlarged or pane not in self._above
                widget.show_chart(pane, hold, ghost_marks(old, pane))

    def _choose_panes(self, found: Sequence[m.Chart | Grid]) -> None:
        chosen: list[Canvas | TableView] = []
        for pane in found:
            pool: list[Canvas] | list[TableView] = (
                self._grids if isinstance(pane, Grid) else self._charts
            )
            spare = next((widget for widget in pool if widget not in chosen), None)
            chosen.append(spare or self._new_pane(isinstance(pane, Grid)))
        ids = [pane.id for pane in found]
        if (chosen, ids) != (self.panes, self._pane_ids):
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
        self._place(may_shrink=True)

    def _new_pane(self, is_grid: bool) -> Canvas | TableView:
        store, theme = self._store, self._theme
        widget: Canvas | TableView
        if is_grid:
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
        self._place(may_shrink=True)

    def _place(self, may_shrink: bool) -> None:
        """In a drag no part gives back its room, so that the charts do not jump about."""
        width = self.width() - 2 * _MARGIN
        two_lines = 2 * self.sentence.fontMetrics().lineSpacing() + 4
        wanted = [
            self.headlines.wanted_height(),
            max(two_lines, self.sentence.heightForWidth(width)) if self.sentence.text() else 0,
            self.notices.heightForWidth(width) if self.notices.text() else 0,
        ]
        self._heights = wanted if may_shrink else list(map(max, wanted, self._heights))
        headlines, sentence, notices = self._heights
        bar = self.bar.sizeHint().height() if self.bar and not self.bar.isHidden() else 0
        self.headlines.setGeometry(_MARGIN, _MARGIN, width, headlines)
        # Notices go above the buttons, which must stay under a mouse that clicks on.
        bottom = self.height() - 3
        for widget, height in ((self.sentence, sentence), (self.bar, bar), (self.notices, notices)):
            if widget:
                widget.setGeometry(_MARGIN, bottom - height, width, height)
                bottom -= height + 3 * bool(height)
        top = headlines + _MARGIN + 4 if headlines else 0
        room = QRect(2, top, self.width() - 4, max(60, bottom - top))
        cells = list(tiles(self.scene.layout, room, self._theme)) if self.scene else []
        if cells != self._cells:
            self._cells = cells
            for pane, cell in zip(self.panes, cells, strict=True):
                pane.setGeometry(room if pane is self._enlarged else cell)
        self._empty.setGeometry(room)
        for label in (self._empty, self.notices):
            if label.isHidden() == bool(label.text()):
                label.setVisible(bool(label.text()))
