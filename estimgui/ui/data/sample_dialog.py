"""The sample of the view in sight, listed, and saved as a table with nothing else in it."""

from functools import partial
from pathlib import Path

from estimgui.session.atomic import write_whole
from estimgui.tables.table import Table
from estimgui.tables.writer import SPREADSHEET_KINDS, csv_bytes, xlsx_bytes
from estimgui.ui import dialogs
from estimgui.ui.data.sheet import TableSheet, size_of
from estimgui.ui.runner import Runner
from estimgui.ui.widgets import box, button, plain_label
from estimgui.ui.window.main_window import MainWindow


def list_sample(window: MainWindow, runner: Runner, table: Table) -> None:
    dialog = dialogs.new_dialog(window, "The sample of this view", 520, 520)
    sheet = TableSheet("The sample", dialog, is_editable=False)
    sheet.set_theme(window.store.display.theme)
    sheet.show_table(table)

    def write(path: Path) -> None:
        runner.submit(
            partial(_save, table, path),
            lambda _: window.banner.confirm(f"Saved {path.name}."),
            window.report_failure,
            wait=0.05,
        )

    def save() -> None:
        dialog.close()
        dialogs.choose_target(window, "Save the sample", "sample", SPREADSHEET_KINDS, write)

    def use() -> None:
        dialog.close()
        window.store.use_table(table)

    buttons = [
        button("Save as a table…", dialog, save),
        button("Use as my data", dialog, use),
        None,
        button("Close", dialog, dialog.close),
    ]
    size = plain_label(f"{size_of(table)}.", dialog)
    box(dialog, size, sheet, box(None, *buttons, across=True), margin=10)
    dialog.open()


def _save(table: Table, path: Path) -> None:
    rows = list(zip(*table.to_columns().values(), strict=True))
    is_csv = path.suffix.lower() == ".csv"
    write_whole(
        path,
        csv_bytes(table.names, rows) if is_csv else xlsx_bytes([("Sample", (table.names, rows))]),
    )
