"""What may be seen and changed while a copy for students is open. The window asks nothing else."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from estimgui.lessons import staging
from estimgui.lessons.attempt import Attempt
from estimgui.lessons.rules import LessonRules, free_settings
from estimgui.lessons.scope import look_up, quantity_names
from estimgui.lessons.seen import output_of
from estimgui.model.settings import Changes
from estimgui.scene import marks as m
from estimgui.scene.hiding import unknown, without_answer, without_readings
from estimgui.scene.scene import Grid, Headline, Scene, map_panes
from estimgui.session import schema as s
from estimgui.session.state import Session
from estimgui.text.messages import InputError

_NUMBER = re.compile(r"(?<![\w.])(\d[\d,]*)(?:\.(\d+))?(%)?")
_TELLING_DIGITS = 3
"""A number with fewer digits often equals a hidden one by chance."""


def _numbers(session: Session) -> set[tuple[str, float]]:
    """The quantities, and the headlines that show a function of one."""
    with suppress(InputError):
        found = (output := output_of(session)).report().quantities
        values = [(name, look_up(found, name)) for name in quantity_names(found)]
        derived = [each for each in output.scene.headlines if each.formula] if output.scene else []
        values += [(each.id, size) for each in derived for size, *_ in _written(each.value)]
        return {(name, abs(value)) for name, value in values if isinstance(value, float | int)}
    return set()


def _stays_hidden(step: s.Step, lesson: s.Lesson) -> bool:
    """A step without a question may still hide the answer to another on its view."""
    place = step.scene.panel, step.scene.view
    return step.hide_answer and any(
        each.question and (each.scene.panel, each.scene.view) == place for each in lesson.steps
    )


def _written(text: str) -> Iterator[tuple[float, float, int]]:
    """Each number's size, how far rounding may have moved it, and its significant digits."""
    for whole, decimals, percent in _NUMBER.findall(text):
        whole, unit = whole.replace(",", ""), 0.01 if percent else 1
        size, slack = float(f"{whole}.{decimals}"), 0.5001 * 10.0 ** -len(decimals)
        yield size * unit, slack * unit, len((whole + decimals).lstrip("0"))


class HiddenNumbers:
    """The numbers that a lesson's questions hide, which no other step may show either."""

    def __init__(self, rules: LessonRules, student: str) -> None:
        self._named: dict[tuple[str, str], list[float]] = {}
        for step in rules.lesson.steps:
            if _stays_hidden(step, rules.lesson):
                for name, size in _numbers(rules.start(step, student)):
                    key = step.scene.panel, name.partition("[")[0]
                    self._named.setdefault(key, []).append(size)
        self._sizes = np.sort([size for sizes in self._named.values() for size in sizes])

    def are_in(self, text: str) -> bool:
        return any(
            digits >= _TELLING_DIGITS
            and self._sizes.searchsorted(size - slack) < self._sizes.searchsorted(size + slack)
            for size, slack, digits in _written(text)
        )

    def _are_in_headline(self, headline: Headline, panel: str) -> bool:
        namesakes = self._named.get((panel, headline.id.partition("[")[0]), ())
        return self.are_in(f"{headline.value} {headline.note}") or any(
            abs(size - hidden) <= slack
            for size, slack, _ in _written(headline.value)
            for hidden in namesakes
        )

    def _without_text(self, pane: m.Chart | Grid) -> m.Chart | Grid:
        if isinstance(pane, m.Chart):
            return replace(
                pane,
                title=self._masked(pane.title),
                marks=[
                    replace(mark, label="") if self.are_in(mark.label) else mark
                    for mark in pane.marks
                    if not (isinstance(mark, m.Text) and self.are_in(mark.text))
                ],
            )

        def masked(row: Sequence[str], kept: Sequence[int] = ()) -> list[str]:
            return [text if at in kept else self._masked(text) for at, text in enumerate(row)]

        # A gap in the data would itself tell which value is the median.
        is_data = pane.observations is not None
        return replace(
            pane,
            title=self._masked(pane.title),
            rows=pane.rows if is_data else [masked(row, pane.editable) for row in pane.rows],
            footer=pane.footer and masked(pane.footer),
        )

    def _masked(self, text: str) -> str:
        return _NUMBER.sub(lambda number: "?" if self.are_in(number[0]) else number[0], text)

    def are_shown_by(self, scene: Scene, panel: str) -> bool:
        headlines = (self._are_in_headline(each, panel) for each in scene.headlines)
        return self.are_in(scene.sentence) or any(headlines)

    def taken_from(self, scene: Scene, panel: str) -> Scene:
        """Where one of them shows, so may the marks that stand for it."""
        if self.are_shown_by(scene, panel):
            headlines = [
                unknown(each) if self._are_in_headline(each, panel) else each
                for each in scene.headlines
            ]
            scene = without_readings(without_answer(scene))
            scene = replace(scene, headlines=headlines, findings=())
        return replace(scene, layout=map_panes(scene.layout, self._without_text))


class Gate:
    """Every change of the session, every scene and every command of the window passes it."""

    refusal = "That is switched off in homework. Leave the lesson to use it."

    def __init__(self, attempt: Attempt) -> None:
        self._attempt = attempt
        self._hidden = HiddenNumbers(attempt.rules, attempt.student)

    @property
    def hides_answer(self) -> bool:
        """Answering does not lift it, because a student can start again."""
        return _stays_hidden(self._attempt.step, self._attempt.rules.lesson)

    def allows_changes(self, session: Session, changes: Changes) -> bool:
        """Only the step's controls, and never to an automatic value, which is often the best."""
        step, settings = self._attempt.step, session.settings
        free, start = free_settings(step, settings), self._attempt.opening_scene().settings
        return all(
            (value is not None or start.values()[key] is None)
            if key in free
            else not settings.declared[key].control or value == settings.values()[key]
            for key, value in changes.items()
            if key in settings.declared
        )

    def allows_session(self, session: Session) -> bool:
        opening = self._attempt.opening_scene()
        return session.place == opening.place and session.holds_same_work(opening)

    def allows_text(self, text: str) -> bool:
        return not self._hidden.are_in(text)

    def shown(self, scene: Scene) -> Scene:
        step = self._attempt.step
        if self.hides_answer:
            scene = without_readings(scene)
        if step.question:
            scene = staging.without_shortcuts(scene)
        return self._hidden.taken_from(scene, step.scene.panel)
