"""Answers that can be seen in a step's scene, without any statistics."""

import re
from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from estimgui.lessons.lint.answers import numbers_in
from estimgui.lessons.lint.warning import LintWarning
from estimgui.lessons.number_answers import margin_of
from estimgui.lessons.seen import Seen
from estimgui.scene.marks import Chart, Curve, Text
from estimgui.scene.ranges import fitted, needed
from estimgui.scene.scene import Scene, panes
from estimgui.scene.values import coordinates, flat, is_answer
from estimgui.session import schema as s
from estimgui.text.messages import InputError

_SMALL_WORDS = re.compile(r"\b(?:a|an|the|is|are|of|to|in|and|do|does|it|this|that|at|on|for)\b")
_SAME_CURVE = 0.06
"""The mean gap between two curves, as a share of the hidden one's height."""


def charts_of(scene: Scene) -> dict[str, Chart]:
    return {pane.id: pane for pane in panes(scene.layout) if isinstance(pane, Chart)}


def _phrases(text: str) -> set[tuple[str, ...]]:
    words = re.findall(r"\w+", _SMALL_WORDS.sub("", text.lower()))
    return set(zip(words, words[1:], words[2:], strict=False))


def _answered_in_words(seen: Seen) -> Iterator[LintWarning]:
    for asked in re.findall(r"\b(?:Why|What|Which|How|Where)\b[^.?!\n]*\?", seen.wording):
        for finding in seen.scene.findings:
            if _phrases(asked) & _phrases(finding.sentence):
                text = f"“{finding.sentence}” is on screen, and answers “{asked}”; hide the answer."
                yield LintWarning("answer_printed", text, asked)


def _printed(seen: Seen, question: s.Measured, key: float) -> Iterator[LintWarning]:
    texts = {each.label: each.value for each in seen.scene.headlines}
    for chart in charts_of(seen.scene).values():
        texts[chart.title] = " ".join(m.text for m in chart.marks if isinstance(m, Text))
    margin = min(margin_of(question, key), 0.01 * abs(key))
    for place, printed in texts.items():
        if any(abs(each - key) <= margin for each in numbers_in(printed)):
            text = f"The answer is printed in “{place}”; hide the answer, or do not show that part."
            yield LintWarning("answer_printed", text, place)


def _on_axis(seen: Seen, question: s.GuessQuestion, key: float) -> Iterator[LintWarning]:
    if not (chart := charts_of(seen.scene).get(question.chart)):
        return
    side = question.axis == "y"
    axis = (chart.x, chart.y)[side]
    placed = (array for mark in chart.marks if mark.fit for array in coordinates(mark)[side])
    low, high = fitted(axis, needed(axis, placed))
    middle = 10 ** ((low + high) / 2) if axis.log else (low + high) / 2
    if abs(middle - key) <= margin_of(question, key):
        text = "A click in the middle of the axis is right; move the answer or lower the tolerance."
        yield LintWarning("answer_in_middle", text)
    is_share = axis.span and not axis.log and abs(low) < 0.05 and abs(high - 1) < 0.05
    if is_share and question.lowest is None and question.highest is None:
        text = "The axis runs from 0 to 1, but any number is accepted; give the allowed range."
        yield LintWarning("impossible_accepted", text)


def _marked(seen: Seen) -> Iterator[LintWarning]:
    rules, step, start, question = seen.rules, seen.step, seen.start, seen.step.question

    def answers(key: str, value: float) -> bool:
        if isinstance(question, s.Measured):
            right = rules.right_number(step, question, seen.student)
            return abs(value - right) <= margin_of(question, right)
        if isinstance(question, s.Challenge):
            with suppress(InputError):
                moved = start.with_settings(start.settings.changed({key: value}))
                return not rules.shortfalls(step, question.conditions, seen.student, moved)
        return False

    for key in step.controls:
        for hint in seen.scene.sliders.get(key, ()):
            if hint.landmark and answers(key, hint.landmark[0]):
                text = f"The slider marks the answer as “{hint.landmark[1]}”; hide the answer."
                yield LintWarning("answer_marked", text, key)


def _follows(curve: Curve, hidden: Curve) -> bool:
    (x, y), (hidden_x, hidden_y) = flat(curve.x, curve.y), flat(hidden.x, hidden.y)
    if min(len(x), len(hidden_x)) < 3 or not np.all(np.diff(x) > 0):
        return False
    with np.errstate(invalid="ignore"):
        gap = np.abs(np.interp(hidden_x, x, y) - hidden_y).mean()
        return bool(gap < _SAME_CURVE * np.ptp(hidden_y))


def _drawn_twice(seen: Seen) -> Iterator[LintWarning]:
    whole = charts_of(seen.whole)
    for chart in charts_of(seen.scene).values():
        hidden = [m for m in whole[chart.id].marks if isinstance(m, Curve) and is_answer(m)]
        for curve in chart.marks:
            if isinstance(curve, Curve) and any(_follows(curve, each) for each in hidden):
                text = f"A curve in “{chart.title}” lies on the hidden one, and gives it away."
                yield LintWarning("answer_drawn", text, chart.id)


def giveaway_warnings(seen: Seen) -> Iterator[LintWarning]:
    yield from _answered_in_words(seen)
    yield from _marked(seen)
    if isinstance(question := seen.step.question, s.Measured):
        key = seen.rules.right_number(seen.step, question, seen.student)
        yield from _printed(seen, question, key)
        if isinstance(question, s.GuessQuestion):
            yield from _on_axis(seen, question, key)
    if seen.step.hide_answer and isinstance(question, s.Challenge | s.GuessQuestion):
        yield from _drawn_twice(seen)
