"""Presenting a lesson: one key leads from the question to its answer, and on to the next step."""

from collections import defaultdict
from contextlib import suppress
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from estimgui.lessons import staging
from estimgui.lessons.attempt import Attempt
from estimgui.lessons.class_data import typed_data, with_class_data
from estimgui.lessons.rules import LessonRules
from estimgui.model.settings import Changes
from estimgui.model.sources import TypedTable
from estimgui.scene.scene import Scene
from estimgui.session import schema as s
from estimgui.session.state import Session
from estimgui.text.messages import InputError
from estimgui.ui.lessons.answering import guess_text
from estimgui.ui.lessons.dock import Dock
from estimgui.ui.lessons.lecture.notes import SpeakerNotes
from estimgui.ui.lessons.lecture.slide import Slide, answer_text
from estimgui.ui.lessons.lecture.votes import Vote
from estimgui.ui.lessons.playback import Playback
from estimgui.ui.lessons.step_controls import StepControls
from estimgui.ui.theme import Theme
from estimgui.ui.widgets import Pill, box, discard, plain_label
from estimgui.ui.window.main_window import MainWindow
from estimgui.ui.window.presenting import Presenter

TEXT_SHARE = 0.238
"""Of the window's width. With the margins, the plots keep three quarters."""


class Lecture(Playback):
    """Nobody is asked who they are, and nothing is recorded."""

    def __init__(
        self, window: MainWindow, dock: Dock, presenter: Presenter, parent: QObject
    ) -> None:
        super().__init__(window, dock, parent)
        self._presenter, self._was_projector = presenter, False
        self.slide: Slide | None = None
        self.notes: SpeakerNotes | None = None
        self._votes: defaultdict[str, Vote] = defaultdict(Vote)
        self._as_written: LessonRules | None = None
        self._before_what_if: Session | None = None
        self._seen: TypedTable | None = None
        self._has_typed = False

    def present(self, rules: LessonRules, index: int) -> None:
        self._as_written, self._was_projector = rules, self._store.display.theme.projector
        self._votes.clear()
        self._presenter.set_projector(True)
        self._window.tabs.tabBar().hide()
        self.notes = SpeakerNotes(self._window)
        self.notes.setVisible(self.notes.has_own_screen)
        self.attempt = Attempt(rules)
        self.attempt.index = index
        self._enter_step(self.attempt)
        self._window.setFocus()  # Or the sentence takes it, and is projected in a frame.

    def end(self) -> None:
        super().end()
        if self.notes:
            discard(self.notes)
        self.slide = self.notes = self._before_what_if = None
        self._window.tabs.tabBar().show()
        self._presenter.set_projector(self._was_projector)

    def toggle_notes(self) -> None:
        if self.notes:
            self.notes.setVisible(self.notes.isHidden())

    def _has_reveal(self, attempt: Attempt) -> bool:
        step = attempt.step
        return bool(step.question or step.hide_answer or step.reveal or answer_text(attempt, step))

    def turn(self, steps: int) -> None:
        """One click onward or back: through the pages, the answer, and the steps."""
        if (attempt := self.attempt) is None:
            return
        is_revealed = attempt.step.id in attempt.revealed
        self._carry_class_data(attempt)
        if self._before_what_if:
            self.restore_scene()
        elif self.slide and self.slide.turn(steps):
            return
        elif steps > 0 and not is_revealed and self._has_reveal(attempt):
            self._show_answer(attempt)
        elif steps < 0 and is_revealed:
            attempt.revealed.remove(attempt.step.id)
            if attempt.step.reveal or isinstance(attempt.step.question, s.Challenge):
                attempt.sessions.pop(attempt.step.id, None)
            self._enter_step(attempt)
        elif attempt.index + steps == len(attempt.steps):
            self._window.banner.confirm("That was the last step.")
        else:
            super().turn(steps)

    def _show_answer(self, attempt: Attempt) -> None:
        step = attempt.step
        self._reveal()
        if isinstance(step.question, s.Challenge):
            self._store.go(attempt.rules.solved(step, step.question, ""))
        elif isinstance(step.question, s.Measured):  # Its answer is for the scene as it starts.
            self.restore_scene()
        self._has_typed = False
        self.show_step()

    def _enter_step(self, attempt: Attempt) -> None:
        self._before_what_if = None
        super()._enter_step(attempt)
        self._has_typed = False

    def _follow_scene(self) -> None:
        if attempt := self.attempt:
            data, scene = typed_data(self._store.session.settings), attempt.step.scene
            is_there = self._store.session.place == (scene.panel, scene.view)
            # A point that is dragged makes a point of its own, and is not the class's data.
            self._has_typed |= is_there and data != self._seen and not self._store.in_gesture
            self._seen = data if is_there else self._seen
        super()._follow_scene()

    def _carry_class_data(self, attempt: Attempt) -> None:
        data, opening = self._seen, attempt.opening_scene()
        if self._has_typed and data and data != typed_data(opening.settings):
            with suppress(InputError):  # They stay in this step, if the lesson cannot use them.
                self._use(attempt, with_class_data(attempt.rules, attempt.index, data))
            if self._before_what_if and attempt.opening_scene().settings != opening.settings:
                self._before_what_if = attempt.opening_scene()
        self._has_typed = False

    def _use(self, attempt: Attempt, rules: LessonRules) -> None:
        for old, new in zip(attempt.steps, rules.lesson.steps, strict=True):
            if old != new and old is not attempt.step:
                attempt.sessions.pop(old.id, None)
        attempt.rules = rules

    def _drop_class_data(self) -> None:
        if (attempt := self.attempt) and self._as_written:
            self._use(attempt, self._as_written)
            attempt.sessions.pop(attempt.step.id, None)
            self._enter_step(attempt)

    def toggle_what_if(self) -> None:
        if self._before_what_if:
            self.restore_scene()
        elif self.attempt:
            self._before_what_if = self._store.session
            self.show_step()

    def restore_scene(self) -> None:
        if (attempt := self.attempt) is None:
            return
        self._carry_class_data(attempt)
        before, self._before_what_if = self._before_what_if, None
        self._store.go(before or attempt.opening_scene())
        self._has_typed = False
        self.show_step()

    def show_step(self) -> None:
        if attempt := self.attempt:
            heading = f"Step {attempt.index + 1} of {len(attempt.steps)}"
            self._dock.show(heading, partial(self._panel, attempt), TEXT_SHARE)
            self._restage()
            if self.notes:
                self.notes.show_step(attempt)

    def _panel(self, attempt: Attempt, parent: QWidget) -> QWidget:
        panel, step, is_free = QWidget(parent), attempt.step, self._before_what_if is not None
        controls = StepControls(self._window, (step.scene.panel, step.scene.view), panel)
        onward = plain_label("", panel)
        onward.setPalette(self._store.display.theme.palette(text="quiet"))
        what_if = Pill("Return to the step (F5)" if is_free else "What if? (F12)", panel, 7)
        what_if.setCheckable(False)
        what_if.clicked.connect(self.toggle_what_if)
        for each in (onward, what_if):
            each.setFont(Theme().font(13))
        foot = box(None, onward, None, what_if, across=True, margin=6)
        if is_free:
            self.slide, controls.most = None, 0.93
            box(panel, controls, None, foot, spacing=0)
            return panel
        is_own = self._as_written and self._as_written.lesson.steps[attempt.index] == step
        drop, theme = None if is_own else self._drop_class_data, self._store.display.theme
        self.slide = slide = Slide(attempt, self._votes[step.id], drop, theme, panel)
        slide.voted.connect(self._restage)
        has_answer = step.id not in attempt.revealed and self._has_reveal(attempt)
        last = "" if attempt.index + 1 == len(attempt.steps) else "Page Down: next step"
        last = "Page Down: the answer" if has_answer else last
        slide.turned.connect(
            lambda: onward.setText(
                "Page Down: more" if slide.index + 1 < len(slide.pages) else last
            )
        )
        box(panel, slide, controls, foot, spacing=0).setStretch(0, 1)
        return panel

    def _read_step(self) -> None:
        if self.attempt:
            self._store.announce(self.attempt.rules.filled(self.attempt.step, "").title)

    def _controls(self, step: s.Step) -> frozenset[str] | None:
        own = super()._controls(step)
        is_free = self._before_what_if and own is not None
        return frozenset(self._store.session.settings.declared) if is_free else own

    def _holds_settings(self) -> bool:
        return self._before_what_if is None

    def _with_answers(self, scene: Scene, attempt: Attempt, is_open: bool) -> Scene:
        step = attempt.step
        if not isinstance(question := step.question, s.Measured) or self._before_what_if:
            return scene
        if is_open and isinstance(question, s.GuessQuestion):
            place = partial(self._call_out, question)
            scene = staging.with_guess(scene, question, None, place, slide=False)
        right = None if is_open else self._right_number(attempt, question)
        numbers = self._votes[step.id].numbers()
        return staging.with_answers(scene, question, numbers, "The class's answers", right)

    def _call_out(self, question: s.Measured, x: float, y: float) -> Changes:
        if self.slide:
            self.slide.call_out(guess_text(question, x, y))
        return {}
