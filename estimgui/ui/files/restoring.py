"""Which recovery copies the user is offered, and when. Only the user's choice removes one."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from estimgui.session.recovery_copies import Label, RecoveryCopy
from estimgui.text.messages import InputError
from estimgui.ui.files.open_document import Origin, Then
from estimgui.ui.files.questions import ask_to_restore
from estimgui.ui.files.recovery import HEARTBEAT_SECONDS, SILENT_SECONDS, Recovery
from estimgui.ui.runner import Runner
from estimgui.ui.window.main_window import MainWindow


def _origin_of(copy: RecoveryCopy, opened: Origin) -> Origin:
    label = copy.label
    if opened.path and label.is_of_file(opened.path, opened.digest):
        return Origin(opened.path, label.digest, copy)
    return Origin(Path(label.path) if label.path else None, label.digest, copy)


class Restorer(QObject):
    read = Signal(object, object)
    """What a copy holds, and its Origin."""

    def __init__(self, window: MainWindow, recovery: Recovery) -> None:
        super().__init__(window)
        self._window, self._recovery = window, recovery
        self._runner = Runner(self)

    def offer(self, matches: Callable[[Label], bool], opened: Origin, otherwise: Then) -> None:
        """For a document that is being opened. Whoever wrote the copy may still be running."""

        def ask(copies: Sequence[RecoveryCopy]) -> None:
            if not copies:
                otherwise()
                return
            copy, go_on = copies[0], partial(ask, copies[1:])

            def discard() -> None:
                copy.remove()
                go_on()

            restore = partial(self._restore, [copy], opened, go_on)
            ask_to_restore(self._window, copy, restore, discard, go_on)

        ask([copy for copy in self._recovery.copies() if matches(copy.label)])

    def restore_abandoned(self) -> bool:
        """At a start with no file named. Says whether there is anything to restore."""
        copies = self._recovery.copies()
        abandoned = [copy for copy in copies if self._recovery.is_abandoned(copy)]
        if running := {copy.run for copy in copies} - {copy.run for copy in abandoned}:
            # Another machine may have crashed a moment ago.
            wait = 1000 * (SILENT_SECONDS + 2 * HEARTBEAT_SECONDS)
            QTimer.singleShot(wait, self, partial(self._offer_late, running))
        self._restore_newest_run(abandoned)
        return bool(abandoned)

    def _offer_late(self, runs: set[Path]) -> None:
        copies = (copy for copy in self._recovery.copies() if copy.run in runs)
        if abandoned := list(filter(self._recovery.is_abandoned, copies)):
            self._window.banner.offer(
                "Another window has stopped with unsaved work.",
                {"Restore it": partial(self._restore_newest_run, abandoned)},
                is_lasting=True,
            )

    def _restore_newest_run(self, copies: Sequence[RecoveryCopy]) -> None:
        if copies:
            newest = [copy for copy in copies if copy.run == copies[0].run]
            older = partial(self._restore_newest_run, [c for c in copies if c not in newest])
            # The work comes first, because a lesson lies on top of it.
            self._restore(sorted(newest, key=lambda c: c.file, reverse=True), Origin(), older)

    def _restore(self, copies: Sequence[RecoveryCopy], opened: Origin, otherwise: Then) -> None:
        registry = self._window.store.session.registry

        def read(copy: RecoveryCopy) -> object:
            try:
                return copy.open(registry)
            except InputError as error:
                return error

        def arrive(found: list[object]) -> None:
            for copy, each in zip(copies, found, strict=True):
                if not isinstance(each, InputError):
                    self.read.emit(each, _origin_of(copy, opened))
            if all(isinstance(each, InputError) for each in found):
                otherwise()
                self._window.banner.offer(
                    f"Could not restore your unsaved work. {found[0]} It stays in {copies[0].run}.",
                    {"Discard it": copies[0].remove},
                    is_lasting=True,
                )

        self._runner.submit(lambda: list(map(read, copies)), arrive, self._window.report_crash)
