"""Taking figures, numbers and commands out of the window."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QPoint, Qt
from PySide6.QtWidgets import QApplication, QMenu

from estimgui.scene.hiding import AnswerHidden, AnswerHiddenByUser
from estimgui.scene.marks import Chart
from estimgui.scene.rows import in_full, long_sheet, pane_rows, view_sheets
from estimgui.scene.scene import Grid, Scene, map_panes, panes
from estimgui.session import commands
from estimgui.session.atomic import write_whole
from estimgui.session.state import Session
from estimgui.tables.writer import SPREADSHEET_KINDS, csv_bytes, table_text, xlsx_bytes
from estimgui.text.messages import InputError
from estimgui.ui import dialogs
from estimgui.ui.export.figure import KINDS, Figure
from estimgui.ui.plot.canvas import Canvas
from estimgui.ui.runner import Runner
from estimgui.ui.widgets import box, button
from estimgui.ui.window.main_window import MainWindow
from estimgui.ui.window.preferences import Preferences


class Exporter(QObject):
    """`pane` is the index of one chart or table, or None for the whole view."""

    def __init__(self, window: MainWindow, preferences: Preferences) -> None:
        super().__init__(window)
        self._window, self._preferences = window, preferences
        self._runner = Runner(self)

    def show_menu(self, pane: int, at: QPoint) -> None:
        menu = QMenu(self._window)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("&Copy this figure", partial(self.copy_figure, pane))
        menu.addAction("&Save this figure…", partial(self.save_figure, pane))
        menu.addAction("Show its &values", partial(self.show_values, pane))
        menu.popup(at)

    def _scene(self) -> Scene | None:
        """As it is on screen, with its ghosts and its axes."""
        page = self._window.page
        if page.stage.scene is None or not page.is_settled():
            self._window.banner.warn("There is no finished picture to take yet.")
            return None
        widgets = iter(page.stage.panes)

        def as_shown(pane: Chart | Grid) -> Chart | Grid:
            widget = next(widgets)
            if not (isinstance(widget, Canvas) and (chart := widget.chart)):
                return pane
            x, y = widget.frame.x.span, widget.frame.y.span
            return replace(chart, x=replace(chart.x, span=x), y=replace(chart.y, span=y))

        scene = page.stage.scene
        said = [AnswerHidden() if type(f) is AnswerHiddenByUser else f for f in scene.findings]
        return replace(scene, layout=map_panes(scene.layout, as_shown), findings=said)

    def figure(self, pane: int | None = None) -> Figure | None:
        store, page = self._window.store, self._window.page
        dark = store.display.theme.dark and not self._preferences.light_figures
        if (scene := self._scene()) is None:
            return None
        if pane is not None:
            return Figure(Scene(list(panes(scene.layout))[pane], (), ()), dark=dark)
        return Figure(scene, store.session.view.question, page.notices, dark)

    def _name(self) -> str:
        return "-".join(self._window.store.session.place)

    def _write(
        self, path: Path, encode: Callable[[], bytes], then: Callable[[], None] | None = None
    ) -> None:
        banner = self._window.banner
        self._runner.submit(
            lambda: write_whole(path, encode()),
            lambda _: then() if then else banner.confirm(f"Saved {path.name}."),
            self._window.report_failure,
            wait=1,
        )

    def copy_figure(self, pane: int | None = None) -> None:
        if figure := self.figure(pane):
            QApplication.clipboard().setImage(figure.image())
            self._window.banner.confirm("The figure is on the clipboard.")

    def save_figure(self, pane: int | None = None) -> None:
        if figure := self.figure(pane):

            def write(path: Path) -> None:
                self._write(path, partial(bytes, figure.encoded(path.suffix)))

            dialogs.choose_target(self._window, "Save figure", self._name(), KINDS, write)

    def save_numbers(self) -> None:
        output = self._window.page.output
        if (scene := self._scene()) and output:
            shown = in_full(scene, output)

            def encode(path: Path) -> bytes:
                sheets = view_sheets(output.report(), shown)
                is_csv = path.suffix.lower() == ".csv"
                return csv_bytes(*long_sheet(sheets)) if is_csv else xlsx_bytes(sheets)

            def write(path: Path) -> None:
                self._write(path, partial(encode, path))

            title = "Save numbers"
            dialogs.choose_target(self._window, title, self._name(), SPREADSHEET_KINDS, write)

    def show_values(self, pane: int | None = None) -> None:
        if scene := self._scene():
            widgets = self._window.page.stage.panes
            focused = next((i for i, each in enumerate(widgets) if each.hasFocus()), 0)
            chosen = list(panes(scene.layout))[focused if pane is None else pane]
            dialog = dialogs.new_dialog(self._window, f"Values: {chosen.title}", 640, 520)
            table = dialogs.sheet(chosen.title, *pane_rows(chosen), dialog)
            close = box(None, None, button("Close", dialog, dialog.close), across=True)
            box(dialog, table, close, margin=10)
            dialog.open()

    def copy_recipe(self, write: Callable[[Session, Path | None], str]) -> None:
        session, banner = self._window.store.session, self._window.banner

        def copy(data: Path | None) -> None:
            try:
                QApplication.clipboard().setText(write(session, data))
            except InputError as error:
                banner.warn(str(error))
            else:
                banner.confirm("Copied. It gives the numbers on screen.")

        if (table := session.table) and commands.needs_data_file(session):

            def save(path: Path) -> None:
                self._write(path, lambda: table_text(table).encode(), partial(copy, path))

            title, kinds = "Save the table for the command to read", {"tsv": "Tab-separated text"}
            dialogs.choose_target(self._window, title, "data", kinds, save)
        else:
            copy(None)
