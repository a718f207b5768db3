"""Dialogs that hand their answer to a callback, so that no event loop is ever nested."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

from PySide6.QtCore import (
    QAbstractTableModel,
    QFileInfo,
    QModelIndex,
    QPersistentModelIndex,
    QStandardPaths,
    Qt,
)
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QMessageBox,
    QPushButton,
    QTableView,
    QWidget,
)

from estimgui.text.numbers import show
from estimgui.ui.overrides import overrides_qt
from estimgui.ui.window.preferences import Preferences

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_DEVICE = re.compile(r"CON|PRN|AUX|NUL|(COM|LPT)[0-9¹²³]", re.IGNORECASE)


def new_dialog(parent: QWidget, title: str, width: int, height: int) -> QDialog:
    dialog = QDialog(parent)
    dialog.setWindowTitle(title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.resize(min(width, parent.width()), min(height, parent.height()))
    return dialog


def accept_or_cancel(dialog: QDialog, verb: str) -> tuple[QDialogButtonBox, QPushButton]:
    """The row of buttons, and the one that accepts."""
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel, dialog)
    accept = buttons.addButton(verb, QDialogButtonBox.ButtonRole.AcceptRole)
    accept.setDefault(True)
    for each in buttons.buttons():
        each.setAccessibleName(each.text())
    buttons.accepted.connect(dialog.accept)
    buttons.rejected.connect(dialog.reject)
    return buttons, accept


def _first_folder() -> Path:
    """The last one used, or Documents. The working directory may be a system folder."""
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    folders = (Preferences.load().last_folder, documents)
    return next((Path(each) for each in folders if each and QFileInfo(each).isDir()), Path.home())


def _file_dialog(parent: QWidget, title: str, chosen: Callable[[Path], object]) -> QFileDialog:
    def accept() -> None:
        path = Path(dialog.selectedFiles()[0])
        Preferences().change(last_folder=str(path.parent))
        chosen(path)

    dialog = QFileDialog(parent, title, str(_first_folder()))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.accepted.connect(accept)
    return dialog


def choose_file(parent: QWidget, title: str, kinds: str, chosen: Callable[[Path], object]) -> None:
    dialog = _file_dialog(parent, title, chosen)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.setNameFilter(kinds)
    dialog.open()


def choose_folder(parent: QWidget, title: str, chosen: Callable[[Path], object]) -> None:
    dialog = _file_dialog(parent, title, chosen)
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.open()


def choose_target(
    parent: QWidget,
    title: str,
    name: str,
    kinds: Mapping[str, str],
    chosen: Callable[[Path], object],
) -> None:
    """`kinds` maps each suffix, without its dot, to its description."""
    filters = {f"{words} (*.{suffix})": suffix for suffix, words in kinds.items()}

    def with_suffix(path: Path) -> None:
        # "week 1.2" has a suffix as far as Qt can tell. Nobody confirmed replacing the longer name.
        while path.suffix[1:].lower() not in map(str.lower, kinds):
            path = path.with_name(f"{path.name}.{dialog.defaultSuffix()}")
            path = path.with_name(f"{path.stem} copy") if path.exists() else path
        chosen(path)

    dialog = _file_dialog(parent, title, with_suffix)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilters(list(filters))
    dialog.setDefaultSuffix(next(iter(kinds)))
    dialog.filterSelected.connect(lambda text: dialog.setDefaultSuffix(filters[text]))
    dialog.selectFile(name)
    dialog.open()


def confirm_replacing(parent: QWidget, paths: Iterable[Path], write: Callable[[], object]) -> None:
    """For files that are written beside the one that the file dialog asked about."""
    if not (names := ", ".join(path.name for path in paths if path.exists())):
        write()
        return
    answer = QMessageBox.StandardButton
    words = f"Saving also replaces {names}. Do you want to replace it?"
    question = QMessageBox(
        QMessageBox.Icon.Warning, "estimgui", words, answer.Yes | answer.No, parent
    )
    question.setDefaultButton(answer.No)
    question.setTextFormat(Qt.TextFormat.PlainText)
    question.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    question.accepted.connect(write)
    question.open()


def ask_to_save(
    parent: QWidget, what: str, save: Callable[[], object], discard: Callable[[], object]
) -> None:
    answer = QMessageBox.StandardButton
    buttons = answer.Save | answer.Discard | answer.Cancel
    question = QMessageBox(
        QMessageBox.Icon.Question, "estimgui", f"Save {what} first?", buttons, parent
    )
    question.setTextFormat(Qt.TextFormat.PlainText)
    question.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    choices = {answer.Save.value: save, answer.Discard.value: discard}
    question.finished.connect(lambda chosen: choices.get(chosen, lambda: None)())
    question.open()


@overrides_qt
class _Cells(QAbstractTableModel):
    def __init__(
        self, header: Sequence[str], rows: Sequence[Sequence[object]], parent: QWidget
    ) -> None:
        super().__init__(parent)
        self._header, self._rows = header, rows

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self._rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self._header)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        if role != Qt.ItemDataRole.DisplayRole:
            return None
        cell = self._rows[index.row()][index.column()]
        return "" if cell is None else show(cell, 6) if isinstance(cell, float) else str(cell)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> str | None:
        is_title = orientation == Qt.Orientation.Horizontal and role == Qt.ItemDataRole.DisplayRole
        return self._header[section] if is_title else None


def sheet(
    name: str, header: Sequence[str], rows: Sequence[Sequence[object]], parent: QWidget
) -> QTableView:
    """A read-only table."""
    view = QTableView(parent)
    view.setAccessibleName(name)
    view.setModel(_Cells(header, rows, view))
    view.setTabKeyNavigation(False)
    view.setAlternatingRowColors(True)
    view.setWordWrap(False)
    view.verticalHeader().hide()
    view.horizontalHeader().setResizeContentsPrecision(50)
    view.horizontalHeader().setMaximumSectionSize(480)
    view.horizontalHeader().setStretchLastSection(True)
    view.resizeColumnsToContents()
    return view


def safe_name(words: str) -> str:
    """A file name that every system takes."""
    # Vowel signs are marks (M), not letters, and Persian spelling needs the joiners.
    kept = "".join(
        each
        for each in words
        if unicodedata.category(each)[0] in "LMN" or each in " ,()-_\u200c\u200d"
    )
    # File systems count bytes, and allow 255.
    name = kept.strip()[:80].encode()[:200].decode(errors="ignore").strip() or "Untitled"
    return f"{name}_" if _DEVICE.fullmatch(name) else name
