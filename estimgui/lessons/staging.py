"""What a lesson step does to a scene: showing, covering, confining and taking a guess."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from estimgui.model.settings import Changes, Settings
from estimgui.scene import marks as m
from estimgui.scene.hiding import blanked
from estimgui.scene.scene import (
    Action,
    Grid,
    Headline,
    Play,
    Scene,
    map_panes,
    panes,
    pruned,
)
from estimgui.scene.values import flat
from estimgui.session.schema import GuessQuestion, Measured, Step
from estimgui.text.messages import InputError

Pane = m.Chart | Grid
Allows = Callable[[Callable[[], Changes]], bool]
"""Whether a gesture, tried out, changes only what it may."""


def headline_id(headline: Headline) -> str:
    """As a step's `shown` names it. A quantity may have the same name as a chart."""
    return f"headline:{headline.id}"


def part_ids(scene: Scene) -> list[str]:
    """What a step's `shown` can name."""
    headlines = [headline_id(each) for each in scene.headlines if each.id]
    return [*(pane.id for pane in panes(scene.layout)), *headlines]


def only_shown(scene: Scene, step: Step) -> Scene:
    """The chart of a guess always stays. If none of the named panes is there, all stay."""
    if step.hide_sentence:
        scene = replace(scene, findings=())
    if not step.shown:
        return scene
    guessed = [step.question.chart] if isinstance(step.question, GuessQuestion) else []
    return replace(
        scene,
        layout=pruned(scene.layout, [*step.shown, *guessed]) or scene.layout,
        headlines=[each for each in scene.headlines if headline_id(each) in step.shown],
    )


def _blank(pane: Pane, keeps_handles: bool) -> Pane:
    if isinstance(pane, m.Chart):
        handles = [mark for mark in pane.marks if keeps_handles and isinstance(mark, m.Handle)]
        return replace(blanked(pane, handles), hint=pane.hint * bool(handles))
    given = {0, *pane.editable}
    rows = [
        [text if column in given or not text else "?" for column, text in enumerate(row)]
        for row in (*pane.rows, pane.footer or ())
    ]
    return replace(pane, rows=rows[:-1], footer=rows[-1] or None)


def covered(scene: Scene, step: Step) -> Scene:
    """A covered chart keeps its axes, and a table its row names and what is typed in."""

    def cover(pane: Pane) -> Pane:
        return _blank(pane, keeps_handles=bool(step.controls)) if pane.id in step.covered else pane

    return replace(scene, layout=map_panes(scene.layout, cover))


def _restricted_mark(mark: m.Mark, allows: Allows) -> m.Mark:
    if isinstance(mark, m.Handle) and not allows(partial(mark.move, mark.x or 1, mark.y or 1)):
        if mark.x is None or mark.y is None:
            return m.Rule(
                mark.x, mark.y, role=mark.role, label=mark.label, line=mark.line, fit=mark.fit
            )
        return m.Points(mark.x, mark.y, role=mark.role, label=mark.label, fit=mark.fit)
    if isinstance(mark, m.Points) and mark.move and np.size(mark.x):
        x, y = (float(values[0]) for values in flat(mark.x, mark.y))
        if not allows(partial(mark.move, 0, x, y)):
            return replace(mark, move=None, remove=None)
    return mark


def _restricted(pane: Pane, allows: Allows) -> Pane:
    if isinstance(pane, Grid):
        if pane.edit and pane.rows and pane.editable:
            column = pane.editable[-1]
            if not allows(partial(pane.edit, 0, column, pane.rows[0][column])):
                return replace(pane, editable=(), edit=None, remove=None)
        return pane
    marks, line = [_restricted_mark(mark, allows) for mark in pane.marks], np.array([0.0, 1.0])
    click = pane.click if pane.click and allows(partial(pane.click, 1, 1)) else None
    stroke = pane.stroke if pane.stroke and allows(partial(pane.stroke, line, line)) else None
    is_whole = marks == list(pane.marks) and (click, stroke) == (pane.click, pane.stroke)
    return replace(pane, marks=marks, click=click, stroke=stroke, hint=pane.hint * is_whole)


def confined(scene: Scene, settings: Settings, free: Collection[str]) -> Scene:
    """Without the drags and buttons that would change a setting that is not `free`."""
    before = settings.values()

    def allows(gesture: Callable[[], Changes]) -> bool:
        try:
            changes = gesture()
            after = settings.changed(changes, fit=True).values()
        except InputError:  # Only this trial was refused.
            return "typed" in free
        return any(key in free for key in changes) and all(
            key in free or not settings.declared[key].control or after[key] == before[key]
            for key in changes
        )

    def offers(action: Action | Play) -> bool:
        if isinstance(action, Play):
            return action.key in free
        return allows(partial(action.apply, settings))

    layout = map_panes(scene.layout, lambda pane: _restricted(pane, allows))
    return replace(scene, layout=layout, actions=list(filter(offers, scene.actions)))


def only_playing(scene: Scene, settings: Settings) -> Scene:
    """Play stays, with the buttons that move its setting. "Go to the best" solves a challenge."""
    played = {action.key for action in scene.actions if isinstance(action, Play)}

    def stays(action: Action | Play) -> bool:
        return isinstance(action, Play) or set(action.apply(settings)) <= played

    return replace(scene, actions=list(filter(stays, scene.actions)) if played else ())


def without_shortcuts(scene: Scene) -> Scene:
    """Without the buttons, and the ticks on sliders, that go straight to the best value."""
    sliders = {
        key: [replace(hint, landmark=None) for hint in hints]
        for key, hints in scene.sliders.items()
    }
    plays = [action for action in scene.actions if isinstance(action, Play)]
    return replace(scene, actions=plays, sliders=sliders)


def still(scene: Scene) -> Scene:
    """For paper, where nothing can be dragged."""

    def hold(pane: Pane) -> Pane:
        pane = _restricted(pane, lambda _: False)
        return replace(pane, hint="") if isinstance(pane, m.Chart) else pane

    return replace(scene, layout=map_panes(scene.layout, hold))


def with_answers(
    scene: Scene, question: Measured, given: Sequence[float], label: str, right: float | None
) -> Scene:
    """Answers, beside the right one, as lines across the question's chart."""

    def at(value: float) -> tuple[float | None, float | None]:
        return (value, None) if question.axis == "x" else (None, value)

    rules = [
        m.Rule(
            *at(value), role="theory", line="solid", weight="thick", label="" if index else label
        )
        for index, value in enumerate(given)
    ]
    if right is not None:
        rules.append(m.Rule(*at(right), role="truth", weight="thick", label="Right answer"))

    def change(pane: Pane) -> Pane:
        if not isinstance(pane, m.Chart) or pane.id != question.chart:
            return pane
        return replace(pane, marks=[*pane.marks, *rules])

    return replace(scene, layout=map_panes(scene.layout, change))


def with_guess(
    scene: Scene,
    question: GuessQuestion,
    guess: float | None,
    place: m.Move | None,
    *,
    slide: bool = True,
) -> Scene:
    """With `place`, the question's chart takes a click in place of its own gestures."""
    x, y = (guess, None) if question.axis == "x" else (None, guess)
    rule = m.Rule(x, y, role="theory", line="solid", weight="thick", label="Your answer", fit=False)

    def change(pane: Pane) -> Pane:
        if not isinstance(pane, m.Chart) or pane.id != question.chart:
            return pane
        if place:
            marks = [_restricted_mark(mark, lambda _: False) for mark in pane.marks]
            hint = "Click to answer"
            pane = replace(pane, marks=marks, click=place, slide=slide, stroke=None, hint=hint)
        return pane if guess is None else replace(pane, marks=[*pane.marks, rule])

    return replace(scene, layout=map_panes(scene.layout, change))
