"""Changes the user's table off the UI thread. Each change is one undo step."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import QObject, Signal

from estimgui.stats.progress import report
from estimgui.tables.first_look import MOST_LEVELS
from estimgui.tables.identifiers import is_identifier
from estimgui.tables.preparation import StepError, steps_with, with_steps
from estimgui.tables.steps import Step
from estimgui.tables.table import Table
from estimgui.text.messages import InputError
from estimgui.ui.runner import Runner
from estimgui.ui.store import Store

_CELLS_AT_ONCE = 100_000
_PATIENCE_SECONDS = 0.03


class Preparer(QObject):
    busy_changed = Signal()

    def __init__(self, store: Store, parent: QObject) -> None:
        super().__init__(parent)
        self._store, self._runner = store, Runner(self)

    @property
    def table(self) -> Table:
        return self._store.session.table or Table(())

    @property
    def is_busy(self) -> bool:
        return self._runner.is_busy

    def add(self, step: Step) -> None:
        if (steps := steps_with(self.table, step)) != self.table.steps:
            self.change(partial(with_steps, steps=steps), new=step)

    def change(
        self,
        make: Callable[[Table], Table],
        *,
        new: Step | None = None,
        renamed: Mapping[str, str] | None = None,
        then: Callable[[], object] | None = None,
        refuse: Callable[[str], object] | None = None,
    ) -> None:
        """`new` is the step that the user is looking at, so a refusal need not name it."""
        before, tell = self.table, refuse or self._store.refused.emit

        def done(table: Table) -> None:
            self.busy_changed.emit()
            if self.table is not before:  # Undo, or another table, came first.
                tell("The table changed in the meantime, so your change was not made.")
                return
            self._store.edit_table(table, renamed)
            if then:
                then()

        def failed(error: Exception) -> None:
            self.busy_changed.emit()
            if not isinstance(error, InputError):
                raise error
            if isinstance(error, StepError) and error.step != new:
                tell(f"Change or remove the step “{error.step.describe()}” first. {error}")
            else:
                tell(str(error))

        if self.is_busy:
            tell("The last change is still being made; try again in a moment.")
        elif max(t.rows * len(t.columns) for t in (before, before.as_read)) > _CELLS_AT_ONCE:
            self._runner.submit(
                lambda: ready_for_controls(make(before)), done, failed, wait=_PATIENCE_SECONDS
            )
            self.busy_changed.emit()
        else:
            try:
                table = make(before)
            except InputError as error:
                failed(error)
            else:
                done(table)


def ready_for_controls(table: Table) -> Table:
    """Columns remember what the controls ask of them, so the UI thread need not work it out."""
    for place, column in enumerate(table.columns):
        report(place / len(table.columns))
        _ = column.numbers, column.gaps, is_identifier(column)
        if not column.is_numeric and len(column.coded.words) <= MOST_LEVELS:
            _ = column.levels
    return table
