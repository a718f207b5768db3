"""A step's controls, which stand under its text so that the plots have the rest of the window."""

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QWidget

from estimgui.ui.controls.column import ControlColumn
from estimgui.ui.overrides import overrides_qt
from estimgui.ui.widgets import box, scrolling, tint
from estimgui.ui.window.main_window import MainWindow


@overrides_qt
class StepControls(QWidget):
    """It takes at most the share `most` of its parent."""

    def __init__(self, window: MainWindow, place: tuple[str, str], parent: QWidget) -> None:
        super().__init__(parent)
        self._window, self._store, self._place = window, window.store, place
        self.most = 0.45
        self._column: ControlColumn | None = None
        line = QWidget(self)
        line.setFixedHeight(1)
        tint(line, self._store.display.theme, "edge")
        self._area = scrolling(QWidget(), self)
        box(self, line, self._area, spacing=0)
        self.hide()
        parent.installEventFilter(self)
        window.output_shown.connect(self.refresh)
        window.home_changed.connect(self.refresh)
        self._store.changed.connect(self._follow_slow_change)

    def _follow_slow_change(self) -> None:
        if not self._window.is_settled():
            self.refresh()

    def refresh(self) -> None:
        store, window = self._store, self._window
        is_due = bool(store.display.only) and store.session.place == self._place
        if is_due := is_due and not window.is_home:
            if self._column is None:
                self._column = ControlColumn(store.session.view, store, window.page.animator, self)
                self._column.installEventFilter(self)
                self._area.setWidget(self._column)
            window.page.refresh_column(self._column)
        if self.isHidden() == is_due:
            self.setVisible(is_due)
            self.fit()

    def fit(self) -> None:
        if (column := self._column) and (parent := self.parentWidget()):
            wanted = max(column.heightForWidth(parent.width()), column.sizeHint().height())
            self.setFixedHeight(min(wanted + 1, round(parent.height() * self.most)))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.LayoutRequest, QEvent.Type.Resize):
            self.fit()
        return False
