"""A scene with its answer hidden. No Qt."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from estimgui.scene.equations import Equations
from estimgui.scene.finding import Finding
from estimgui.scene.marks import Axis, Chart, Handle, Mark, Rule, Text
from estimgui.scene.ranges import fitted, needed
from estimgui.scene.scene import Grid, Headline, Scene, map_panes
from estimgui.scene.values import coordinates, is_answer, to_fit


class AnswerHidden(Finding):
    text = "The answer is hidden. What do you expect?"


class AnswerHiddenByUser(Finding):
    text = "The answer is hidden. What do you expect? F6 shows it."


class AnswerComesFirst(Finding):
    text = "What do you think? Your answer comes first."


def _blank_axis(chart: Chart, side: int) -> tuple[Axis, float]:
    """The axis with the range that its marks gave it, and its middle."""
    axis = (chart.x, chart.y)[side]
    low, high = fitted(axis, needed(axis, to_fit(chart, side)))
    ends = [10**at if axis.log else at for at in (low, (low + high) / 2, high)]
    return replace(axis, include=ends), ends[1]


def blanked(chart: Chart, kept: Sequence[Mark]) -> Chart:
    """With its axes as they were, and a note in place of all marks but those `kept`."""
    (x, across), (y, up) = _blank_axis(chart, 0), _blank_axis(chart, 1)
    note = Text(across, up, "Hidden for now", "centre", role="muted")
    return replace(chart, x=x, y=y, marks=[*kept, note])


def unknown(headline: Headline) -> Headline:
    return replace(headline, value="?", note=headline.note and " ")


def _is_line_across(mark: Mark) -> bool:
    return isinstance(mark, Rule | Handle) and None in (mark.x, mark.y)


def _with_marks(chart: Chart, kept: Sequence[Mark]) -> Chart:
    """An axis that only the removed marks gave a range keeps that range."""

    def axis(side: int) -> Axis:
        is_fitted = any(mark.fit and len(coordinates(mark)[side]) for mark in kept)
        return (chart.x, chart.y)[side] if is_fitted else _blank_axis(chart, side)[0]

    return (
        chart if len(kept) == len(chart.marks) else replace(chart, x=axis(0), y=axis(1), marks=kept)
    )


def without_answer(scene: Scene, *, by_user: bool = False) -> Scene:
    def hide(pane: Chart | Grid) -> Chart | Grid:
        if isinstance(pane, Chart):
            kept = [mark for mark in pane.marks if not is_answer(mark)]
            is_bare = len(kept) < len(pane.marks) and all(map(_is_line_across, kept))
            return blanked(pane, kept) if is_bare else _with_marks(pane, kept)
        is_typeset = isinstance(pane, Equations)  # where a line may have no answer
        rows = [
            [
                "?" if column in pane.answers and (text or not is_typeset) else text
                for column, text in enumerate(row)
            ]
            for row in (*pane.rows, pane.footer or ())
        ]
        return replace(pane, rows=rows[:-1], footer=rows[-1] or None)

    return replace(
        scene,
        layout=map_panes(scene.layout, hide),
        headlines=list(map(unknown, scene.headlines)),
        findings=[AnswerHiddenByUser() if by_user else AnswerHidden()],
        sliders={
            key: [replace(hint, landmark=None) for hint in hints]
            for key, hints in scene.sliders.items()
        },
    )


def _is_data(mark: Mark) -> bool:
    """One place in the data's colour, such as the MLE, is a summary of them."""
    xs, ys = coordinates(mark)
    return mark.role == "data" and any(map(np.ndim, (*xs, *ys)))


def without_readings(scene: Scene) -> Scene:
    """Pointing at a mark, or listening to it, gives no number unless the mark is the data."""

    def mute(pane: Chart | Grid) -> Chart | Grid:
        if not isinstance(pane, Chart):
            return pane
        marks = [mark if _is_data(mark) else replace(mark, readout="") for mark in pane.marks]
        return replace(pane, marks=marks, zooms=False)

    return replace(scene, layout=map_panes(scene.layout, mute))
