"""The window's one source of truth: widgets ask it for changes, and redraw when it signals."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from estimgui.model.model_choice import with_suitable_model
from estimgui.model.settings import SEEDS, Changes
from estimgui.scene.scene import Scene
from estimgui.session.column_roles import (
    with_new_table,
    with_references_kept,
    with_roles_followed,
    with_roles_taken,
)
from estimgui.session.state import History, Session
from estimgui.tables.table import Table
from estimgui.text.messages import InputError
from estimgui.ui.screen_reader import announce
from estimgui.ui.theme import Theme

if TYPE_CHECKING:
    from estimgui.lessons.gate import Gate


@dataclass(frozen=True)
class Display:
    """How the work is shown. It is neither saved with the work nor undone."""

    theme: Theme
    controls: bool = True
    guide: bool | None = None
    """None shows it where there is room."""
    details: bool = False
    """Whether a view shows more than its main plot and numbers. A lesson decides for itself."""
    motion: bool = True
    hide_answer: bool = False
    lock_axes: bool = False
    ghost: tuple[tuple[str, str], Scene] | None = None
    only: frozenset[str] | None = None
    """The controls that a lesson step shows; None outside a lesson."""
    overlay: Callable[[Scene], Scene] | None = None
    """What a lesson adds to the scene."""


class Store(QObject):
    changed = Signal()
    display_changed = Signal()
    gesture_ended = Signal()
    interrupted = Signal()
    """The state jumped, so whatever was playing or sweeping should stop."""
    refused = Signal(str)
    pointed = Signal(object)
    """The observation under the pointer, or None, for every chart and table to highlight."""

    def __init__(self, session: Session, display: Display, parent: QObject | None) -> None:
        super().__init__(parent)
        self.history = History(session)
        self.display = display
        self.gate: Gate | None = None
        """Set while a copy for students is open."""
        self._gestures = 0
        self._gesture_has_step = False

    @property
    def session(self) -> Session:
        return self.history.present

    @property
    def in_gesture(self) -> bool:
        return self._gestures > 0

    def show(self, **changes: object) -> None:
        if self.gate and self.gate.hides_answer:
            changes["hide_answer"] = True
        self.display = replace(self.display, **changes)  # type: ignore[arg-type]
        self.display_changed.emit()

    def toggle_details(self) -> None:
        if self.display.only is None:
            self.show(details=not self.display.details)

    def begin_gesture(self) -> None:
        """Until it ends, axes hold still and all changes make one undo step."""
        self._gestures += 1

    def end_gesture(self) -> None:
        self._gestures -= 1
        if not self._gestures:
            self._gesture_has_step = False
            self.gesture_ended.emit()

    def attempt(self, make: Callable[[], Changes]) -> bool:
        """Change the settings in sight, moving values into range. Says whether any changed."""
        try:
            changes = self._with_model(make())
            if self.gate and not self.gate.allows_changes(self.session, changes):
                raise InputError(self.gate.refusal)
            settings = self.session.settings.changed(changes, fit=True)
        except InputError as error:
            self.refused.emit(str(error))
            return False
        if settings == self.session.settings:
            return False
        session = self.session.with_settings(with_references_kept(self.session, settings))
        if self.display.only is None:
            session = with_roles_followed(self.session, session)
        self.history.record(session, merge=self._gesture_has_step)
        self._gesture_has_step = self.in_gesture
        self.changed.emit()
        return True

    def _with_model(self, changes: Changes) -> Changes:
        """Editing or dragging values keeps the model, as does a lesson that chose it."""
        if "typed" in changes or self.display.only is not None:
            return changes
        return with_suitable_model(self.session.settings, changes, self.session.table)

    def change(self, **changes: object) -> bool:
        return self.attempt(lambda: changes)

    def enter(self, key: str, value: object) -> None:
        """A typed value: out of range, it is refused rather than moved."""
        settings = self.session.settings
        self.attempt(lambda: {key: settings.declared[key].check(value, settings, False)})

    def go(self, session: Session) -> None:
        if self.gate and not self.gate.allows_session(session):
            self.changed.emit()  # A tab or a chooser may have moved ahead of the session.
            self.refused.emit(self.gate.refusal)
        else:
            self._jump(lambda: self.history.record(session))

    def switch_history(self, history: History) -> None:
        self._jump(lambda: setattr(self, "history", history))

    def undo(self) -> None:
        self._jump(self.history.undo)

    def redo(self) -> None:
        self._jump(self.history.redo)

    def _jump(self, move: Callable[[], object]) -> None:
        self.interrupted.emit()
        self._gesture_has_step = False
        move()
        self.changed.emit()

    def reset(self) -> None:
        self.go(self.session.with_settings(self.session.view.defaults))

    def reseed(self) -> None:
        if self.session.settings.reseed_label():
            self.change(seed=(self.session.settings.seed + 1) % SEEDS)

    def use_table(self, table: Table, *, from_home: bool = False) -> None:
        self.go(self.session.with_table(table, from_home=from_home))
        if self.session.settings.values().get("source") != "table":
            self.refused.emit("No tab can use this table: it has no column of numbers or yes/no.")

    def edit_table(self, table: Table, renamed: Mapping[str, str] | None = None) -> None:
        self.go(with_new_table(self.session, table, renamed or {}))

    def go_to_view(self, view_id: str) -> None:
        self.go(with_roles_taken(self.session, self.session.with_view(view_id)))

    def announce(self, text: str) -> None:
        announce(self.parent(), text)
