"""Writing a lesson: its list of steps, and the form for the one that is chosen."""

import uuid
from collections.abc import Callable, Mapping, Sequence
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QListWidget, QSplitter, QWidget

from estimgui.lessons.practice.kinds import Kind
from estimgui.lessons.rules import LessonRules
from estimgui.lessons.seen import output_of
from estimgui.lessons.staging import part_ids
from estimgui.model.fields import Choice
from estimgui.model.settings import resolve
from estimgui.model.sources import DataSettings, Named
from estimgui.scene.output import ViewOutput
from estimgui.scene.scene import without_details
from estimgui.session import scenes
from estimgui.session.draft_history import DraftHistory
from estimgui.session.saved_tables import table_key
from estimgui.session.schema import MOST_STEPS, Challenge, GuessQuestion, Lesson, SavedTable, Step
from estimgui.session.state import Session
from estimgui.text.messages import InputError
from estimgui.ui.lessons.editor.fields import Form
from estimgui.ui.lessons.editor.key_picker import KeyPicker
from estimgui.ui.lessons.editor.preview import Preview
from estimgui.ui.lessons.editor.step_form import StepForm
from estimgui.ui.lessons.kind_chooser import choose_kinds
from estimgui.ui.lessons.text_fields import LineField, ProseField
from estimgui.ui.runner import Runner
from estimgui.ui.widgets import box, button, discard, plain_label, scrolling, tint
from estimgui.ui.window.main_window import MainWindow

_HOW = "Set up any tab as students should see it, then add it as a step."
_DIFFERS = "The scene in sight is not this step's scene."


def without_variation(lesson: Lesson) -> Lesson:
    """With the scenes as they were saved, which no faulty formula can stop from opening."""
    plain = (replace(s, values=(), requires=(), feeds={}, subsample=None) for s in lesson.steps)
    steps = (
        replace(s, reveal={k: v for k, v in s.reveal.items() if "<<" not in str(v)}) for s in plain
    )
    return replace(lesson, steps=tuple(steps))


def _new_id() -> str:
    return uuid.uuid4().hex[:8]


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
        self._start: Session | None = None
        self._title = self.line("Lesson title", draft.lesson.title)
        self._title.setFont(self.theme.font(bold=True))
        self._goal = self.prose("Lesson goal", draft.lesson.goal, 1, "The goal of the lesson")
        self._personal = self.tick("Give each student their own sample", draft.lesson.personal)
        self._waits = self.tick("Give no feedback until marking", draft.lesson.feedback_waits)
        ticks = self.group(self._personal, self._waits, across=True)
        steps, writing = self._steps_column(), self._writing_column()
        body = box(None, steps, writing, across=True, spacing=8)
        body.setStretch(1, 1)
        closing = box(None, *(button(k, self, act) for k, act in actions.items()), across=True)
        box(self, self._title, self._goal, ticks, body, closing, margin=8).setStretch(3, 1)
        self._list.currentRowChanged.connect(self._go_to)
        self.edited.connect(self._keep)
        self.refused.connect(self._store.refused)
        self._store.changed.connect(self._follow_undo)
        self._store.changed.connect(self._notice_scene)
        self._show_lesson()

    def _steps_column(self) -> QWidget:
        self._list = QListWidget(self)
        self._list.setAccessibleName("Steps")
        self._list.setWordWrap(True)
        self._list.setSpacing(2)
        self._list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._tools = self.group(
            self.group(
                button("Up", self, partial(self._move, -1)),
                button("Down", self, partial(self._move, 1)),
                across=True,
            ),
            self.group(
                button("Duplicate", self, self._duplicate),
                button("Delete", self, self._delete),
                across=True,
            ),
        )
        exercise = partial(choose_kinds, self._window, "Add", self._add_exercises)
        column = self.group(
            button("Add this scene as a step", self, self.add_step),
            button("Add exercises…", self, exercise),
            self._list,
            self._tools,
        )
        column.setFixedWidth(self.theme.px(178))
        return column

    def _writing_column(self) -> QWidget:
        tools = {
            "Replace its scene": (self._replace_scene, "The step opens on the scene in sight."),
            "Reveal this scene": (self._set_reveal, "Once answered, the step turns to it."),
            "Go back": (self.restore_scene, "Show the step's own scene again (F5)."),
        }
        buttons = [button(label, self, act) for label, (act, _) in tools.items()]
        for each, (_, tip) in zip(buttons, tools.values(), strict=True):
            each.setToolTip(tip)
        self._solves = button("Keep it as the challenge's solution", self, self._set_solution)
        self._differs = self.group(_DIFFERS, self.group(*buttons, across=True), self._solves)
        self._differs.setContentsMargins(6, 4, 6, 6)
        tint(self._differs, self.theme, "note")
        self._unreveal = button("Keep the scene as it is once answered", self, self._clear_reveal)
        self._how = plain_label(_HOW, self, wrap=True)
        content = QWidget(self)
        self._column = box(content, self._how, self._unreveal, None)
        self._column.setContentsMargins(0, 0, 4, 0)
        self.preview = Preview(self._window, self)
        splitter = QSplitter(Qt.Orientation.Vertical, self)
        splitter.setChildrenCollapsible(False)
        self._area = scrolling(content, self)
        splitter.addWidget(self._area)
        splitter.addWidget(self.preview)
        splitter.setSizes([690, 310])
        column = QWidget(self)
        box(column, self._differs, splitter).setStretch(1, 1)
        return column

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
        lesson = replace(
            self._draft.lesson,
            title=self._title.text(),
            goal=self._goal.text(),
            personal=self._personal.isChecked(),
            feedback_waits=self._waits.isChecked(),
            steps=tuple(steps),
        )
        self._draft.edit(lesson, merge=self._is_still_typing())
        self._shown = self._draft.lesson, row
        if steps:
            self.preview.show_step(self._alone(row))
            self._notice_scene()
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
            if self._goal.text() != lesson.goal:
                self._goal.setPlainText(lesson.goal)
            self._personal.setChecked(lesson.personal)
            self._waits.setChecked(lesson.feedback_waits)
            self._list.clear()
            self._list.addItems([f"{n}. {step.title}" for n, step in enumerate(lesson.steps, 1)])
            self._list.setCurrentRow(self._draft.chosen)
        self._how.setVisible(not lesson.steps)
        self._tools.setEnabled(bool(lesson.steps))
        self.preview.setVisible(bool(lesson.steps))
        self._show_step(keeps_focus)

    def _go_to(self, row: int) -> None:
        # The scene changes first, so that undo returns to the step that the old scene was for.
        self._store.go(self._scene_of(row))
        self._draft.chosen = row
        self._show_step()
        self._area.verticalScrollBar().setValue(0)

    def _show_step(self, keeps_focus: bool = False) -> None:
        self._runner.cancel()
        focused = self._form.focusWidget() if self._form and keeps_focus else None
        focus = focused.objectName() if focused and focused.hasFocus() else ""
        if self._form:
            discard(self._form)
        row = self._draft.chosen
        self._form, self._typing, self._shown = None, None, (self._draft.lesson, row)
        self._start = None
        self._unreveal.setVisible(any(step.reveal for step in self._steps[row : row + 1]))
        if not self._steps:
            self._notice_scene()
            return
        step = self._steps[row]
        start, told = self._sessions(row)
        self._start = start
        self._notice_scene()
        self.preview.show_step(self._alone(row))

        def show_form(output: ViewOutput) -> None:
            self._form = StepForm(step, start.settings, output, self.theme, self)
            self._form.edited.connect(self._keep)
            self._form.refused.connect(self.refused)
            KeyPicker(self._window, self._form)
            self._column.insertWidget(1, self._form)
            if focus and (field := self._form.findChild(QWidget, focus)):
                self._form.show()
                field.setFocus()
                if isinstance(field, ProseField):
                    field.moveCursor(QTextCursor.MoveOperation.End)
                elif isinstance(field, LineField):
                    field.end(False)

        work = partial(output_of, told)
        self._runner.submit(work, show_form, self._window.report_failure, wait=0.1)

    def _notice_scene(self) -> None:
        now, start, steps = self._store.session, self._start, self._draft.lesson.steps
        if not (start and steps):
            self._differs.hide()
            return
        is_same = (start.place, start.settings) == (now.place, now.settings)
        if is_same and start.table and now.table and start.table is not now.table:
            is_same = table_key(start.table) == table_key(now.table)
        self._differs.setVisible(not is_same)
        is_challenge = isinstance(steps[self._draft.chosen].question, Challenge)
        self._solves.setVisible(is_challenge and start.place == now.place)

    def _alone(self, row: int) -> Lesson:
        return self._draft.lesson.with_only(self._steps[row])

    def _sessions(self, row: int) -> tuple[Session, Session]:
        """The step's scene, and that after its answer. Both keep the whole table."""
        registry, lesson = self._store.session.registry, self._alone(row)
        try:
            step = replace(lesson.steps[0], subsample=None)
            rules = LessonRules(registry, lesson.with_only(step))
        except InputError:
            rules = LessonRules(registry, without_variation(lesson))
        (step,) = rules.lesson.steps
        return rules.start(step, ""), rules.revealed(step, "")

    def _scene_of(self, row: int) -> Session:
        return self._store.session.showing(self._sessions(row)[0])

    def restore_scene(self, *, is_step: bool = True) -> None:
        if self._steps:
            self._start = self._sessions(self._draft.chosen)[0]
            self._draft.record(self._store.session.showing(self._start), merge=not is_step)
            self._store.switch_history(self._draft)

    def add_step(self) -> None:
        session = self._store.session
        settings, (scene, tables) = session.settings, scenes.scene_in_sight(session)
        # Students keep to the step's data and method unless its writer says otherwise.
        controls = tuple(
            key
            for key, each in settings.declared.items()
            if each.is_shown(settings) and not resolve(each.more, settings)
            if not (isinstance(each, Named | Choice) or key in DataSettings.declared)
        )
        step = Step("", session.view.question, scene, controls=controls, shown=self._in_sight())
        self.add_steps([step], tables)

    def _in_sight(self) -> tuple[str, ...]:
        """Students see the Details only if the writer did, since they may hold an answer."""
        page = self._window.page
        scene = page.output.scene if page.output and page.is_settled() else None
        if not scene or self._store.display.details:
            return ()
        return tuple(part_ids(without_details(scene)))

    def add_steps(
        self, added: Sequence[Step], tables: Mapping[str, SavedTable], row: int | None = None
    ) -> None:
        """At `row`, or else at the end. Each gets an id of its own."""
        steps = self._steps
        if len(steps) + len(added) > MOST_STEPS:
            self._window.banner.warn(f"A lesson has at most {MOST_STEPS} steps; start another.")
            return
        row = len(steps) if row is None else row
        steps[row:row] = [replace(step, id=_new_id()) for step in added]
        self._set_steps(steps, row, tables)
        self.restore_scene(is_step=False)
        self._area.verticalScrollBar().setValue(0)

    def _duplicate(self) -> None:
        self.add_steps([self._steps[self._draft.chosen]], {}, self._draft.chosen + 1)

    def _add_exercises(self, kinds: Sequence[Kind], count: int) -> None:
        steps = [replace(kind.step, personal=True, same_values_as="") for kind in kinds]
        tables = {key: table for kind in kinds for key, table in kind.topic.tables.items()}
        self.add_steps([step for step in steps for _ in range(count)], tables)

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
            output = self._window.page.output
            parts = part_ids(output.scene) if output and output.scene else step.shown
            is_whole = set(step.shown) <= set(parts)
            return step if is_whole else replace(step, shown=self._in_sight())
        question = step.question
        if isinstance(question, GuessQuestion):
            question = replace(question, chart="")
        if isinstance(question, Challenge):
            question = replace(question, solved_by={})
        return replace(step, covered=(), shown=self._in_sight(), feeds={}, question=question)

    def _set_solution(self) -> None:
        step, now = self._steps[self._draft.chosen], self._store.session.settings.plain()
        assert isinstance(step.question, Challenge)
        solved = replace(step.question, solved_by={k: now[k] for k in step.controls if k in now})
        said = "The controls as they are now are the challenge's solution."
        self._change_step(replace(step, question=solved), {}, said)

    def _clear_reveal(self) -> None:
        step = replace(self._steps[self._draft.chosen], reveal={}, reveal_columns={})
        self._change_step(step, {}, "The step stays on its scene once answered.")

    def _set_reveal(self) -> None:
        session, step = self._store.session, self._steps[self._draft.chosen]
        if session.place != (step.scene.panel, step.scene.view):
            self._window.banner.warn("The scene to reveal has to be on the step's own view.")
            return
        start, now = self._sessions(self._draft.chosen)[0].settings, session.settings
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
