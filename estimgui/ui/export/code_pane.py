"""The pane that shows the view in sight as a script, and follows every change."""

from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QFontDatabase, QSyntaxHighlighter, QTextDocument
from PySide6.QtWidgets import QApplication, QButtonGroup, QDockWidget, QPlainTextEdit, QWidget

from estimgui.formulas.source import Language
from estimgui.model.sample import Sample
from estimgui.model.settings import Settings
from estimgui.model.view import Result, View
from estimgui.scripts.writing import SUFFIXES, script_files, script_of
from estimgui.session.atomic import write_together
from estimgui.text.messages import InputError
from estimgui.ui import dialogs
from estimgui.ui.overrides import overrides_qt
from estimgui.ui.runner import Runner
from estimgui.ui.store import Store
from estimgui.ui.widgets import Pill, box, button, plain_label
from estimgui.ui.window.main_window import MainWindow

_LANGUAGES: dict[Language, str] = {"python": "Python", "r": "R"}
_PAUSE_MS = 120


@overrides_qt
class _Comments(QSyntaxHighlighter):
    def __init__(self, document: QTextDocument, store: Store) -> None:
        super().__init__(document)
        self._store = store

    def highlightBlock(self, text: str) -> None:
        if text.startswith("#"):
            self.setFormat(0, len(text), self._store.display.theme.text_colour("estimate"))


class CodePane(QDockWidget):
    def __init__(self, window: MainWindow) -> None:
        super().__init__("Code", window)
        self._window, self._store, self._runner = window, window.store, Runner(self)
        self._language: Language = "python"
        self.setFeatures(QDockWidget.DockWidgetFeature.DockWidgetClosable)
        self.setWidget(body := QWidget(self))
        choices = QButtonGroup(self)
        for language, name in _LANGUAGES.items():
            choices.addButton(pill := Pill(name, body))
            pill.setChecked(language == self._language)
            pill.clicked.connect(lambda _=False, chosen=language: self._choose(chosen))
        self._copy, self._save = button("Copy", body, self.copy), button("Save…", body, self.save)
        self._reason = plain_label("", body, wrap=True)
        self._editor = editor = QPlainTextEdit(body)
        editor.setReadOnly(True)
        editor.setAccessibleName("The script")
        _Comments(editor.document(), self._store)
        bar = box(None, *choices.buttons(), None, self._copy, self._save, across=True)
        box(body, bar, self._reason, editor, margin=8)
        # A drag never waits for a script: it is written when the changes pause.
        self._pause = QTimer(self)
        self._pause.setSingleShot(True)
        self._pause.timeout.connect(self._refresh)
        window.output_shown.connect(self._follow)
        window.home_changed.connect(self._follow)
        self._store.display_changed.connect(self._follow)
        self.visibilityChanged.connect(self._follow)
        window.addDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, self)
        window.resizeDocks([self], [round(window.width() * 0.32)], Qt.Orientation.Horizontal)

    def _state(self) -> tuple[View[Settings], Settings, Sample, Result]:
        if self._store.display.hide_answer:
            raise InputError("The code is hidden while the answer is hidden.")
        if self._window.is_home:
            raise InputError("Open a tab to see its code.")
        page = self._window.page
        if not (output := page.output) or not page.is_settled():
            raise InputError("The code appears when the result is ready.")
        if output.problem or output.result is None:
            raise InputError(output.problem)
        return output.request.view, output.filled, output.sample, output.result

    def _name(self) -> str:
        return "-".join(self._store.session.place)

    def _choose(self, language: Language) -> None:
        self._language = language
        self._refresh()

    def _follow(self) -> None:
        if self._store.display.hide_answer:
            self._refresh()
        elif self.isVisible():
            self._pause.start(_PAUSE_MS)

    def _refresh(self) -> None:
        language = self._language
        stem = f"{self._name()}_{SUFFIXES[language]}"

        def write() -> str:
            return script_of(*state, language, stem).text(state[0].question)

        try:
            state = self._state()
        except InputError as error:
            self._refuse(error)
        else:
            self._runner.submit(write, self._show, self._refuse, wait=0.02)

    def _refuse(self, error: Exception) -> None:
        if isinstance(error, InputError):
            self._show("", str(error))
        else:
            self._show("")
            self._window.report_crash(error)

    def _show(self, code: str, reason: str = "") -> None:
        # The answer may have been hidden while the script was being written.
        code = "" if self._store.display.hide_answer else code
        theme, editor = self._store.display.theme, self._editor
        font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        font.setPixelSize(theme.px(12))
        editor.setFont(font)
        editor.setPalette(theme.table_palette())
        place = editor.verticalScrollBar().value()
        editor.setPlainText(code)
        editor.verticalScrollBar().setValue(place)
        if reason or code:
            self._reason.setText(reason)
            self._reason.setVisible(bool(reason))
        self._copy.setEnabled(bool(code))
        self._save.setEnabled(bool(code))

    def copy(self) -> None:
        """With all its data inline, since the clipboard holds no second file."""
        try:
            state = self._state()
            code = script_of(*state, self._language, None).text(state[0].question)
        except InputError as error:
            self._window.banner.warn(str(error))
        else:
            QApplication.clipboard().setText(code)
            self._window.banner.confirm("The script and its data are on the clipboard.")

    def save(self) -> None:
        def write(path: Path) -> None:
            try:
                files = script_files(*self._state(), path)
            except InputError as error:
                self._window.banner.warn(str(error))
            else:
                beside = files.keys() - {path}
                dialogs.confirm_replacing(self._window, beside, lambda: self._write(files))

        kinds = {SUFFIXES[self._language]: f"{_LANGUAGES[self._language]} script"}
        dialogs.choose_target(self._window, "Save script", self._name(), kinds, write)

    def _write(self, files: dict[Path, bytes]) -> None:
        try:
            write_together(files)
        except InputError as error:
            self._window.report_failure(error)
        else:
            self._window.banner.confirm(f"Saved {', '.join(path.name for path in files)}.")
