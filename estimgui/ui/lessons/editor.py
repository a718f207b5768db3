"""Writing a lesson: its list of steps, and the form for the one that is chosen."""

import uuid
from collections.abc import Callable, Mapping, Sequence
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QListWidget, QWidget

from estimgui.lessons.rules import LessonRules
from estimgui.model.settings import resolve
from estimgui.model.sources import DataSettings, Named
from estimgui.scene.output import Request, ViewOutput, compute_output
from estimgui.session import scenes
from estimgui.session.draft_history import DraftHistory
from estimgui.session.schema import MOST_STEPS, GuessQuestion, SavedTable, Step
from estimgui.session.state import Session
from estimgui.ui.lessons.question_form import Form
from estimgui.ui.lessons.step_form import StepForm
from estimgui.ui.lessons.text_fields import LineField, ProseField
from estimgui.ui.runner import Runner
from estimgui.ui.widgets import box, button, discard, plain_label, scrolling
from estimgui.ui.window.main_window import MainWindow

_HOW = "Set up any tab as students should see it, then add it as a step."


class LessonEditor(Form):
    changed = Signal()

    def __init__(
        self,
        draft: DraftHistory,
        window: MainWindow,
        actions: Mapping[str, Callable[[], object]],
        parent: QWidget,
    ) -> None:
        super().__init__(window.store.display.theme, parent)
        self._draft, self._window, self._store = draft, window, window.store
        self._runner = Runner(self)
        self._form: StepForm | None = None
        self._shown = draft.lesson, draft.chosen
        self._typing: tuple[QWidget, int, int] | None = None
        """The field that was last typed in, its length, and how that changed."""
        self._title = self.line("Lesson title", draft.lesson.title)
        self._personal = self.tick("Give each student their own sample", draft.lesson.personal)
        self._list = QListWidget(self)
        self._list.setAccessibleName("Steps")
        self._list.setFixedHeight(self.theme.px(92))
        self._list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._how = plain_label(_HOW, self, wrap=True)
        self._start: Session | None = None
        self._scene_tools = self.group(
            replace_scene := button("Replace its scene", self, self._replace_scene),
            set_reveal := button("Reveal this scene", self, self._set_reveal),
            across=True,
        )
        self._tools = self.group(
            self.group(
                button("Up", self, partial(self._move, -1)),
                button("Down", self, partial(self._move, 1)),
                button("Delete", self, self._delete),
                across=True,
            ),
            self._scene_tools,
        )
        replace_scene.setToolTip("The step opens on the scene now in sight")
        set_reveal.setToolTip(
            "Once the question is answered, the step turns to the scene now in sight"
        )
        self._title.setFont(self.theme.font(bold=True))
        add = button("Add this scene as a step", self, self.add_step)
        content = QWidget(self)
        self._column = box(
            content,
            self._title,
            self._personal,
            add,
            self._how,
            self._list,
            self._tools,
            None,
            margin=8,
        )
        closing = (button(label, self, act) for label, act in actions.items())
        box(self, scrolling(content, self), box(None, *closing, across=True, margin=8), spacing=0)
        self._list.currentRowChanged.connect(self._go_to)
        self.edited.connect(self._keep)
        self.refused.connect(self._store.refused)
        self._store.changed.connect(self._follow_undo)
        self._store.changed.connect(self._notice_scene)
        self._show_lesson()

    @property
    def _steps(self) -> list[Step]:
        return list(self._draft.lesson.steps)

    def _is_still_typing(self) -> bool:
        """Letters that are typed one after another, or deleted so, make one undo step."""
        field, last, self._typing = self.focusWidget(), self._typing, None
        if not isinstance(field, LineField | ProseField):
            return False
        length = len(field.text())
        change = length - last[1] if last and last[0] is field else 1
        self._typing = field, length, change
        return abs(change) == 1 and last == (field, length - change, change)

    def _keep(self) -> None:
        steps, row = self._steps, self._draft.chosen
        if self._form:
            steps[row] = self._form.applied_to(steps[row])
            self._list.item(row).setText(f"{row + 1}. {steps[row].title}")
        title, personal = self._title.text(), self._personal.isChecked()
        lesson = replace(self._draft.lesson, title=title, personal=personal, steps=tuple(steps))
        self._draft.edit(lesson, merge=self._is_still_typing())
        self._shown = self._draft.lesson, row
        self.changed.emit()

    def _set_steps(
        self, steps: Sequence[Step], row: int, tables: Mapping[str, SavedTable] | None = None
    ) -> None:
        known = {**self._draft.lesson.tables, **(tables or {})}
        used = {key: known[key] for step in steps if (key := step.scene.table)}
        self._draft.edit(replace(self._draft.lesson, steps=tuple(steps), tables=used))
        self._draft.chosen = max(0, row)
        self._show_lesson()
        self.changed.emit()

    def _follow_undo(self) -> None:
        lesson, chosen = self._shown
        if lesson is not self._draft.lesson or chosen != self._draft.chosen:
            self._show_lesson(keeps_focus=True)

    def _show_lesson(self, keeps_focus: bool = False) -> None:
        lesson = self._draft.lesson
        with QSignalBlocker(self), QSignalBlocker(self._list):
            self._title.setText(lesson.title)
            self._personal.setChecked(lesson.personal)
            self._list.clear()
            self._list.addItems([f"{n}. {step.title}" for n, step in enumerate(lesson.steps, 1)])
            self._list.setCurrentRow(self._draft.chosen)
        self._how.setVisible(not lesson.steps)
        for widget in (self._list, self._tools):
            widget.setVisible(bool(lesson.steps))
        self._show_step(keeps_focus)

    def _go_to(self, row: int) -> None:
        # The scene changes first, so that undo returns to the step that the old scene was for.
        self._store.go(self._scene_of(row))
        self._draft.chosen = row
        self._show_step()

    def _show_step(self, keeps_focus: bool = False) -> None:
        self._runner.cancel()
        focused = self._form.focusWidget() if self._form and keeps_focus else None
        focus = focused.objectName() if focused and focused.hasFocus() else ""
        if self._form:
            discard(self._form)
        row = self._draft.chosen
        self._form, self._typing, self._shown = None, None, (self._draft.lesson, row)
        if not self._steps:
            return
        step = self._steps[row]
        rules = self._rules(row)
        self._start = start = rules.start(step, "")
        self._notice_scene()
        told = rules.revealed(step, "")

        def show_form(output: ViewOutput) -> None:
            self._form = StepForm(step, start.settings, output, self.theme, self)
            self._form.edited.connect(self._keep)
            self._form.refused.connect(self.refused)
            self._column.insertWidget(self._column.count() - 1, self._form)
            if focus and (field := self._form.findChild(QWidget, focus)):
                self._form.show()
                field.setFocus()
                if isinstance(field, ProseField):
                    field.moveCursor(QTextCursor.MoveOperation.End)
                elif isinstance(field, LineField):
                    field.end(False)

        work = partial(compute_output, Request(told.view, told.settings, told.table))
        self._runner.submit(work, show_form, self._window.report_failure, wait=0.1)

    def _notice_scene(self) -> None:
        """The two buttons light up once the scene in sight is not the step's own."""
        now, start = self._store.session, self._start
        is_same = start and (start.place, start.settings) == (now.place, now.settings)
        has_reveal = any(step.reveal for step in self._steps[self._draft.chosen :][:1])
        self._scene_tools.setEnabled(not is_same or has_reveal or now.table is not None)

    def _rules(self, row: int) -> LessonRules:
        """For that step alone."""
        lesson = self._draft.lesson
        return LessonRules(
            self._store.session.registry, replace(lesson, steps=lesson.steps[row : row + 1])
        )

    def _scene_of(self, row: int) -> Session:
        return self._store.session.showing(self._rules(row).start(self._steps[row], ""))

    def restore_scene(self, *, is_step: bool = True) -> None:
        if self._steps:
            self._draft.record(self._scene_of(self._draft.chosen), merge=not is_step)
            self._store.switch_history(self._draft)

    def add_step(self) -> None:
        session, steps = self._store.session, self._steps
        if len(steps) >= MOST_STEPS:
            self._window.banner.warn(f"A lesson has at most {MOST_STEPS} steps; start another.")
            return
        settings, (scene, tables) = session.settings, scenes.scene_in_sight(session)
        # Students keep to the step's data unless its writer says otherwise.
        controls = tuple(
            key
            for key, each in settings.declared.items()
            if each.is_shown(settings) and not resolve(each.more, settings)
            if not (isinstance(each, Named) or key in DataSettings.declared)
        )
        step = Step(uuid.uuid4().hex[:8], session.view.question, scene, controls=controls)
        self._set_steps([*steps, step], len(steps), tables)

    def _move(self, offset: int) -> None:
        steps, row = self._steps, self._draft.chosen
        if 0 <= row + offset < len(steps):
            steps.insert(row + offset, steps.pop(row))
            self._set_steps(steps, row + offset)

    def _delete(self) -> None:
        steps, row = self._steps, self._draft.chosen
        gone = steps.pop(row)
        self._set_steps(steps, min(row, len(steps) - 1))
        self.restore_scene(is_step=False)
        self._window.banner.confirm(f"Deleted “{gone.title}”. Ctrl+Z brings it back.")

    def _change_step(self, step: Step, tables: Mapping[str, SavedTable], said: str) -> None:
        steps, row = self._steps, self._draft.chosen
        steps[row] = step
        self._set_steps(steps, row, tables)
        self._window.banner.confirm(said)

    def _replace_scene(self) -> None:
        session, step = self._store.session, self._steps[self._draft.chosen]
        scene, tables = scenes.scene_in_sight(session)
        controls = tuple(key for key in step.controls if key in session.settings.declared)
        said = "The step now opens on this scene, and stays on it once answered."
        step = replace(step, scene=scene, controls=controls, reveal={}, reveal_columns={})
        self._change_step(self._on_its_view(step, session), tables, said)

    def _on_its_view(self, step: Step, session: Session) -> Step:
        """The ids of one view's charts mean nothing in another."""
        if self._start and self._start.place == session.place:
            return step
        question = step.question
        if isinstance(question, GuessQuestion):
            question = replace(question, chart="")
        return replace(step, covered=(), shown=(), question=question)

    def _set_reveal(self) -> None:
        session, step = self._store.session, self._steps[self._draft.chosen]
        if session.place != (step.scene.panel, step.scene.view):
            self._window.banner.warn("The scene to reveal has to be on the step's own view.")
            return
        start, now = self._rules(self._draft.chosen).start(step, "").settings, session.settings
        moved = {k: v for k, v in now.plain().items() if now.values()[k] != start.values()[k]}
        # What follows a changed setting is written too, or it would take the default of the day.
        while following := {
            key: value
            for key, value in now.plain().items()
            if key not in moved and not moved.keys().isdisjoint(now.declared[key].follows)
        }:
            moved |= following
        reset = start.changed(moved, fit=True).values()
        moved |= {k: v for k, v in now.plain().items() if now.values()[k] != reset[k]}
        columns = scenes.picked_columns(now, session.table) if moved else {}
        step = replace(step, reveal=moved, reveal_columns=columns)
        self._change_step(step, {}, "Once answered, the step turns to this scene.")
