"""Taking a lesson: keeps the window's scene and the lesson panel on the same step."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from estimgui.lessons import staging
from estimgui.lessons.attempt import Attempt
from estimgui.lessons.rules import free_settings
from estimgui.scene.hiding import AnswerComesFirst
from estimgui.scene.scene import Scene
from estimgui.session import schema as s
from estimgui.session.state import History
from estimgui.ui.lessons.dock import Dock
from estimgui.ui.lessons.player import Command, Player
from estimgui.ui.lessons.step_card import StepCard
from estimgui.ui.lessons.trail import Trail
from estimgui.ui.runner import Runner
from estimgui.ui.screen_reader import is_listening
from estimgui.ui.window.main_window import MainWindow


class Playback(QObject):
    progressed = Signal()
    """An answer was given, or the step turned."""

    def __init__(self, window: MainWindow, dock: Dock, parent: QObject) -> None:
        super().__init__(parent)
        self._window, self._store, self._dock = window, window.store, dock
        self.attempt: Attempt | None = None
        self.card: StepCard | None = None
        self._finish = Command("", lambda: None)
        """The last step's button."""
        self._runner = Runner(self)
        window.store.changed.connect(self._follow_scene)

    def begin(self, attempt: Attempt, finish: Command) -> None:
        self.attempt, self._finish = attempt, finish
        self._enter_step(attempt)

    def end(self) -> None:
        self._runner.cancel()
        self.attempt = self.card = None
        self._store.show(only=None, overlay=None, hide_answer=False)

    def turn(self, steps: int) -> None:
        if (attempt := self.attempt) and 0 <= attempt.index + steps < len(attempt.steps):
            attempt.index += steps
            self._enter_step(attempt)
            self.progressed.emit()

    def _enter_step(self, attempt: Attempt) -> None:
        step, self.card = attempt.step, None
        scene = attempt.sessions.get(step.id) or attempt.opening_scene()
        is_secret = step.id not in attempt.revealed
        # Axes that were locked for one scene would cut off the next.
        self._store.show(hide_answer=step.hide_answer and is_secret, lock_axes=False)
        self._store.switch_history(History(scene))
        self.show_step()
        self._read_step()

    def _read_step(self) -> None:
        """With a screen reader a step starts at its text, and Tab goes on to its question."""
        if self.card and is_listening() and self.card.text.isVisible():
            self.card.text.setFocus()
        elif self.card:
            self._store.announce(self.card.heading)

    def show_step(self) -> None:
        if (attempt := self.attempt) is None:
            return

        def make(parent: QWidget) -> QWidget:
            card = self._new_card(attempt, parent)
            trail = Trail(attempt, self.turn, card.theme, parent)
            card.answered.connect(trail.refresh)
            is_last = attempt.index == len(attempt.steps) - 1
            onward = Command("Next", partial(self.turn, 1), "Page Down")
            commands = (
                Command("Back", partial(self.turn, -1), "Page Up", attempt.index > 0),
                Command("Restore scene", self.restore_scene, "F5"),
                self._finish if is_last else onward,
            )
            return Player(self._window, trail, card, commands, parent)

        self._runner.cancel()
        parts = (attempt.rules.lesson.title, f"{attempt.index + 1} of {len(attempt.steps)}")
        self._dock.show(" · ".join(filter(None, [*parts, attempt.student])), make)
        self._restage()

    def _new_card(self, attempt: Attempt, parent: QWidget) -> StepCard:
        self.card = card = StepCard(attempt, self._store, self._runner, parent)
        card.answered.connect(self.progressed)
        card.revealed.connect(self._reveal)
        card.guessed.connect(self._restage)
        card.sample_requested.connect(self._window.sample_requested)
        return card

    def restore_scene(self) -> None:
        if self.attempt:
            self._store.go(self.attempt.opening_scene())

    def _controls(self, step: s.Step) -> frozenset[str] | None:
        """On a detour to another view, that view's own controls come back."""
        is_there = self._store.session.place == (step.scene.panel, step.scene.view)
        return frozenset(step.controls) if is_there else None

    def _follow_scene(self) -> None:
        if attempt := self.attempt:
            attempt.sessions[attempt.step.id] = self._store.session
            if self._controls(attempt.step) != self._store.display.only:
                self._restage()

    def _restage(self) -> None:
        if self.attempt:
            self._store.show(only=self._controls(self.attempt.step), overlay=self._staged)

    def _staged(self, scene: Scene) -> Scene:
        if not self.attempt or self._controls(step := self.attempt.step) is None:
            return scene
        scene = staging.only_shown(scene, step)
        if self._store.display.hide_answer:
            scene = staging.covered(scene, step)
        is_open = step.question is not None and step.id not in self.attempt.revealed
        if is_open and not (step.hide_answer or isinstance(step.question, s.Challenge)):
            scene = replace(scene, findings=[AnswerComesFirst()])
        is_held = is_open and not isinstance(step.question, s.TextQuestion)
        if self._store.gate or (is_held and self._holds_settings()):
            settings = self._store.session.settings
            scene = staging.confined(scene, settings, free_settings(step, settings))
            if isinstance(step.question, s.Challenge):
                scene = staging.only_playing(scene, settings)
        return self._with_answers(scene, self.attempt, is_open)

    def _with_answers(self, scene: Scene, attempt: Attempt, is_open: bool) -> Scene:
        """The student's number on the question's chart, and once it is told, the right one."""
        step, answers = attempt.step, self.card and self.card.answer_box
        if not (answers and isinstance(question := step.question, s.Measured)):
            return scene
        given = answers.number()
        if isinstance(question, s.GuessQuestion):
            return staging.with_guess(
                scene, question, given, answers.place_guess if is_open else None
            )
        if is_open or (right := self._right_number(attempt, question)) is None:
            return scene
        return staging.with_answers(
            scene, question, [] if given is None else [given], "Your answer", right
        )

    def _right_number(self, attempt: Attempt, question: s.Measured) -> float | None:
        """None in a scene that has been changed, where it would no longer be right."""
        is_as_asked = self._store.session.settings == attempt.opening_scene().settings
        if not (is_as_asked and attempt.rules.gives_feedback):
            return None
        return attempt.rules.right_number(attempt.step, question, attempt.student)

    def _holds_settings(self) -> bool:
        """Whether, while a question is open, only the step's controls may change the scene."""
        return True

    def _reveal(self) -> None:
        if (attempt := self.attempt) and attempt.step.id not in attempt.revealed:
            attempt.revealed.add(attempt.step.id)
            if attempt.step.reveal and not isinstance(attempt.step.question, s.Challenge):
                self.restore_scene()
            self._store.show(hide_answer=False)
            self.progressed.emit()
