"""Endless practice: one exercise at a time, by hand, and then as a live scene on request."""

import secrets
import time
from collections.abc import Sequence
from typing import get_args

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from estimgui.lessons.attempt import Attempt
from estimgui.lessons.judgement import Judgement
from estimgui.lessons.practice.kinds import Kind, exercise, listed_kinds
from estimgui.lessons.practice.schedule import Mastery, PracticeLog, mastery, next_kind
from estimgui.session import schema as s
from estimgui.ui.files.disk import home_folder
from estimgui.ui.files.saving import cause_of
from estimgui.ui.lessons.dock import Dock
from estimgui.ui.lessons.playback import Playback
from estimgui.ui.lessons.player import Command, Player
from estimgui.ui.widgets import plain_label
from estimgui.ui.window.main_window import MainWindow


class Practice(Playback):
    def __init__(self, window: MainWindow, dock: Dock, parent: QObject) -> None:
        super().__init__(window, dock, parent)
        self.log = PracticeLog(home_folder() / "practice")
        self._kinds: Sequence[Kind] = ()
        self._title = self._mistake = ""
        self._is_recorded = self._shows_scene = False
        self._outcomes: list[s.Outcome] = []
        self._player: Player | None = None
        self.progressed.connect(self._follow_progress)
        window.closed.connect(self._record)
        window.home_changed.connect(self._make_way)

    def topics(self) -> list[Mastery]:
        return mastery(listed_kinds().values(), self.log.tries())

    def start(self, topic: str | None) -> None:
        """None mixes all topics."""
        self._kinds = [each for each in listed_kinds().values() if topic in (None, each.topic.id)]
        self._title = self._kinds[0].topic.title if topic else "A mix of all topics"
        self._outcomes = []
        self.turn(1)

    def turn(self, steps: int) -> None:
        if steps < 0:
            return
        self._record()
        seed = secrets.randbits(32)
        kind = next_kind(self._kinds, self.log.tries(), time.time(), seed)
        made = exercise(self._store.session.registry, kind, seed)
        self._mistake, self._is_recorded, self._shows_scene = "", False, False
        self.attempt = Attempt(made.rules, made.variant)
        self._enter_step(self.attempt)

    def end(self) -> None:
        self._record()
        self._player = None
        super().end()

    def _record(self) -> None:
        """An exercise that was only skipped does not count. Giving up counts as wrong."""
        if not (attempt := self.attempt) or self._is_recorded:
            return
        step = attempt.step
        if outcome := attempt.outcome(step) or ("wrong" if step.id in attempt.revealed else None):
            self._is_recorded = True
            self._outcomes.append(outcome)
            try:
                self.log.record(step.id, outcome, self._mistake)
            except OSError as error:
                where = f"Your practice cannot be written to {home_folder()}."
                self._window.banner.warn(f"{where} {cause_of(error)}", is_lasting=True)

    def _note_mistake(self, verdict: Judgement) -> None:
        self._mistake = self._mistake or verdict.mistake

    def _follow_progress(self) -> None:
        if (attempt := self.attempt) and self._player:
            if attempt.revealed:
                self._record()
            self._player.buttons[0].setEnabled(bool(attempt.answers or attempt.revealed))
            self._score.setText(self._score_so_far())

    def _score_so_far(self) -> str:
        if not self._outcomes:
            return "Work it out by hand. You can type a calculation as your answer."
        right, hinted, wrong = map(self._outcomes.count, get_args(s.Outcome))
        return f"Right: {right}. Right after a hint: {hinted}. Wrong: {wrong}."

    def show_step(self) -> None:
        if (attempt := self.attempt) is None:
            return

        def make(parent: QWidget) -> QWidget:
            card = self._new_card(attempt, parent)
            card.judged.connect(self._note_mistake)
            self._score = plain_label("", parent, wrap=True)
            self._score.setPalette(card.theme.palette(text="quiet"))
            self._score.setIndent(10)
            commands = (
                Command("Show me", self.show_me, "Opens the exercise as a live scene."),
                Command("Next exercise", lambda: self.turn(1), "Page Down"),
            )
            self._player = Player(self._window, self._score, card, commands, parent)
            return self._player

        self._runner.cancel()
        self._dock.show(f"Practice: {self._title}", make)
        self._dock.fill_window(not self._shows_scene)
        self._follow_progress()
        self._restage()
        if self.card and self.card.answer_box:
            self.card.answer_box.focus_entry()

    def show_me(self) -> None:
        if self.card and self.attempt:
            self._shows_scene = True
            self._dock.fill_window(False)
            self.card.show_solution()
            self.restore_scene()

    def _make_way(self) -> None:
        """The exercise must not cover Home, or another view, that was asked for."""
        if (attempt := self.attempt) and self.card:
            is_away = self._window.is_home or self._controls(attempt.step) is None
            self._dock.fill_window(not (is_away or self._shows_scene))

    def _follow_scene(self) -> None:
        super()._follow_scene()
        if not self._shows_scene:
            self._make_way()

    def _controls(self, step: s.Step) -> frozenset[str] | None:
        """The exercise's own numbers are the ones worth changing."""
        if (own := super()._controls(step)) is None:
            return None
        return (own or frozenset(step.feeds)) if self._shows_scene else frozenset()
