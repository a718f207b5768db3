"""Open, Save and Recent, and never losing unsaved work."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from estimgui.session import files
from estimgui.session.schema import HandIn, Lesson
from estimgui.session.state import History, Session
from estimgui.session.work import OpenedWork, opened
from estimgui.tables.options import SUFFIXES
from estimgui.text.messages import InputError
from estimgui.ui import dialogs
from estimgui.ui.files.disk import home_folder
from estimgui.ui.files.open_document import OpenDocument, Origin, Then, WorkFile
from estimgui.ui.files.recovery import Recovery, Unsaved
from estimgui.ui.files.restoring import Restorer
from estimgui.ui.files.saving import Saver, cause_of, commit_typing
from estimgui.ui.runner import Runner
from estimgui.ui.window.main_window import MainWindow
from estimgui.ui.window.preferences import Preferences

MOST_RECENT = 8
MOST_LISTED = 3
Loaded = OpenedWork | Lesson | HandIn


def _partly_opened(work: OpenedWork) -> str:
    listed = list(work.left_out[:MOST_LISTED])
    if more := len(work.left_out[MOST_LISTED:]):
        listed.append(f"The command “estimgui check” lists {more} more.")
    return " ".join(
        [
            "This work was saved by a newer estimgui."
            if work.is_newer_format
            else "This work has parts that this estimgui cannot use. It may be from a newer one.",
            *listed,
            "Saving makes a new file, so that the original stays as it is.",
        ]
    )


class Documents(QObject):
    """The work is always there; a lesson, while one is open, lies on top of it."""

    lesson_read = Signal(object, object)
    """A Lesson or HandIn, and its Origin."""
    table_chosen = Signal(object)
    lesson_dismissed = Signal()
    shutting_down = Signal()

    def __init__(self, window: MainWindow, preferences: Preferences) -> None:
        super().__init__(window)
        self._window, self._store, self._preferences = window, window.store, preferences
        self.work = WorkFile(window.store.history, Origin())
        self.lesson: OpenDocument | None = None
        self._may_close = False
        self._runner = Runner(self)
        self._saver = Saver(window)
        self._saver.saved.connect(self._notice_save)
        self.recovery = Recovery(self._unsaved, lambda: window.store.in_gesture, self)
        self.recovery.failed.connect(self._report_autosave)
        self.restorer = Restorer(window, self.recovery)
        self.restorer.read.connect(self._arrive)
        window.close_guards.append(self._guard_close)
        window.store.changed.connect(self.notice_change)
        self.notice_change()

    def _unsaved(self) -> Unsaved:
        both = {"work": self.work, "lesson": self.lesson}
        return {name: (d.label(), d.snapshot()) for name, d in both.items() if d and d.is_dirty}

    def notice_change(self) -> None:
        active = self.lesson or self.work
        name = path.stem if (path := active.origin.path) else active.file_name()
        title = f"{name}{'*' * active.is_dirty} – estimgui"
        if title != self._window.windowTitle():
            self._window.setWindowTitle(title)
        self.recovery.notice_change()

    def _notice_save(self, path: Path) -> None:
        self._remember(path)
        self.notice_change()
        self.recovery.save_in_background()

    def _report_autosave(self, error: Exception) -> None:
        self._window.banner.warn(
            f"Autosave cannot write to {home_folder()}. {cause_of(error)} "
            "Press Ctrl+S to save your changes in another folder.",
            is_lasting=True,
        )

    def keep_everything(self) -> None:
        """The computer is shutting down, and may not wait for an answer to a question."""
        commit_typing(self._window)
        self.shutting_down.emit()
        self.recovery.save_now()

    def start(self, path: Path | None) -> bool:
        """Open `path` or else restore a stopped run's work. Says whether there was either."""
        self.recovery.start()
        if path:
            self.open(path)
        return bool(path) or self.restorer.restore_abandoned()

    def new(self) -> None:
        registry = self._store.session.registry
        self._arrive(OpenedWork(Session(registry, next(iter(registry.titles)))), Origin())

    def choose_and_open(self) -> None:
        tables = " ".join(f"*{suffix}" for suffix in SUFFIXES)
        kinds = f"Work, lessons and tables (*{files.SUFFIX} {tables});;All files (*)"
        dialogs.choose_file(self._window, "Open", kinds, self.open)

    def open(self, path: Path, *, is_temporary: bool = False) -> None:
        if path.suffix.lower() != files.SUFFIX:
            self.table_chosen.emit(path)
            return
        registry = self._store.session.registry

        def read() -> tuple[Loaded, Path, str]:
            data = files.contents(path)
            return opened(registry, data), path.resolve(), files.digest(data)

        def arrive(found: tuple[Loaded, Path, str]) -> None:
            loaded, place, digest = found
            if not is_temporary:
                self._remember(path)
            # Answers are offered later, once it is known whose they should be.
            self.restorer.offer(
                lambda label: not label.lesson and label.is_of_file(place, digest),
                origin := Origin(place, digest),
                partial(self._arrive, loaded, origin),
            )

        def fail(error: Exception) -> None:
            if isinstance(error, InputError):
                self._window.banner.warn(f"Cannot open {path.name}. {error}")
            else:
                self._window.report_crash(error)

        self._saver.when_idle(partial(self._runner.submit, read, arrive, fail))

    def _arrive(self, loaded: Loaded, origin: Origin) -> None:
        if not isinstance(loaded, OpenedWork):
            self.lesson_read.emit(loaded, origin)
            return

        def replace() -> None:
            self.lesson_dismissed.emit()
            history = History(loaded.session)
            if loaded.is_whole:
                self.work = WorkFile(history, origin)
            else:
                name = f"{origin.path.stem} (copy)" if origin.path else "Untitled"
                self.work = WorkFile(history, Origin(), name)
            self._store.switch_history(history)
            if not loaded.is_whole:
                self._window.banner.warn(_partly_opened(loaded), is_lasting=True)
            elif origin.recovered:
                self.recovery.take(origin.recovered)
                self._window.banner.offer("Your unsaved work is back.", {"Start afresh": self.new})

        self.make_room(origin, replace, with_work=True)

    def make_room(self, origin: Origin, then: Then, *, with_work: bool = False) -> None:
        """Settle, before a document is shown. If that saves over its file, it is read again."""
        before = {each: each.origin for each in (self.lesson, self.work) if each}

        def go_on() -> None:
            written = [each.origin.path for each, old in before.items() if each.origin is not old]
            is_outdated = origin.path in written and not origin.recovered
            self.open(origin.path) if origin.path and is_outdated else then()

        self.settle(go_on, with_work=with_work)

    def settle(
        self, then: Then, *, with_work: bool = False, discarded: Sequence[OpenDocument] = ()
    ) -> None:
        """Offer to save the lesson, and go on unless the user cancels.

        It looks again after each save, since the user can type while a large file is written.
        """

        def look() -> None:
            if not commit_typing(self._window):
                return
            for each in (self.lesson, self.work if with_work else None):
                if each and each.is_dirty and each not in discarded:
                    again = partial(self.settle, then, with_work=with_work, discarded=discarded)
                    save = partial(self._saver.save, each, again, ask=False)
                    discard = partial(again, discarded=[*discarded, each])
                    dialogs.ask_to_save(self._window, each.noun, save, discard)
                    return
            then()

        self._saver.when_idle(look)

    def save(self, *, ask: bool = False, then: Then = lambda: None) -> None:
        if commit_typing(self._window):
            self._saver.save(self.lesson or self.work, then, ask)

    def _remember(self, path: Path) -> None:
        listed = [str(path.absolute()), *Preferences.load().recent, *self._preferences.recent]
        self._preferences.change(recent=list(dict.fromkeys(listed))[:MOST_RECENT])

    def _guard_close(self) -> bool:
        is_asking = True

        def allow() -> None:
            self._may_close = True
            if not is_asking:
                self._window.close()

        if not self._may_close:
            self.settle(allow, with_work=True)
        is_asking = False
        if self._may_close:
            self.recovery.finish()
        return self._may_close
