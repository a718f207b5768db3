"""Controls that a step asks for but does not give, and those that replace the data."""

import re
from collections.abc import Iterator
from contextlib import suppress

from estimgui.lessons.lint.giveaways import charts_of
from estimgui.lessons.lint.warning import LintWarning
from estimgui.lessons.seen import Seen
from estimgui.model.evaluate import prepare, sample_table
from estimgui.model.fields import Choice
from estimgui.model.settings import Settings, resolve
from estimgui.model.sources import ORIGIN
from estimgui.scene.marks import Chart, Handle, Points
from estimgui.scene.scene import Action
from estimgui.text.messages import InputError

_COMMAND = r"\b(?:press|tick|untick|choose|select|set|move|raise|lower|change|turn on|turn off)"
_DRAG = re.compile(r"\b(?:Drag|Move (?:left|right|up|down)|Click to see)\b")


def _asks_for(text: str, label: str) -> bool:
    """A label is named in italics or in quotation marks, or right after a verb such as "tick"."""
    name = re.escape(label)
    marked = rf"{_COMMAND}\b[^.?!\n]{{0,30}}[*“\"]{name}[*”\"]"
    return bool(re.search(rf"(?i:{marked})|(?i:{_COMMAND}) (?:the )?{name}(?!\w)", text))


def _can_be_moved(chart: Chart) -> bool:
    return bool(chart.click or chart.stroke) or any(
        isinstance(mark, Handle) or (isinstance(mark, Points) and mark.move) for mark in chart.marks
    )


def _missing(seen: Seen) -> Iterator[LintWarning]:
    settings, scene = seen.start.settings, seen.scene
    said = " ".join([seen.wording, scene.sentence, *(each.text for each in seen.output.notices)])
    labels = {k: resolve(each.label, settings) for k, each in settings.applying.items()}
    offered = {labels.get(key) for key in seen.step.controls} | {a.label for a in scene.actions}
    for label in [*labels.values(), *(action.label for action in seen.whole.actions)]:
        if label not in offered and _asks_for(said, label):
            text = f"The student is asked to use “{label}”, but the step hides or locks it."
            yield LintWarning("control_missing", text, label)
    for key in seen.step.controls:
        if key not in settings.applying and len(seen.step.controls) == 1:
            text = f"The control {key!r} does not apply to this scene, so it is hidden."
            yield LintWarning("control_missing", text, key)
    charts = charts_of(scene).values()
    for chart in charts:
        if chart.hint.startswith("Drag") and not _can_be_moved(chart):
            text = f"“{chart.title}” says “{chart.hint}”, but the step hides what is dragged."
            yield LintWarning("control_missing", text, chart.id)
    may_mean_slider = bool(seen.step.controls) and "slider" in said
    if _DRAG.search(said) and not (may_mean_slider or any(map(_can_be_moved, charts))):
        text = "The student is asked to move something on a plot, but the step locks it."
        yield LintWarning("control_missing", text)


def _data_in(seen: Seen, settings: Settings) -> object:
    with suppress(InputError):
        return list(sample_table(*prepare(settings, seen.start.table), None).to_columns().values())
    return None


def _replacing(seen: Seen) -> Iterator[LintWarning]:
    """A choice of which every option gives other data, such as a population, is about the data."""
    settings, controls = seen.start.settings, seen.step.controls
    if (data := _data_in(seen, settings)) is not None:
        for key in controls:
            if key in ORIGIN or not isinstance(choice := settings.declared[key], Choice):
                continue
            others = {
                label: _data_in(seen, settings.changed({key: option}, fit=True))
                for option, label in resolve(choice.options, settings).items()
                if option != settings.values()[key]
            }
            replacing = [label for label, other in others.items() if other not in (data, None)]
            if replacing and data in others.values():
                text = f"Choosing “{replacing[0]}” replaces the data; use typed data in this step."
                yield LintWarning("data_replaced", text, key)
    for action in seen.scene.actions:
        if isinstance(action, Action) and action.enabled and "typed" not in controls:
            source = action.apply(settings).get("source")
            if source and source != settings.values().get("source"):
                text = f"“{action.label}” replaces the step's data; use typed data in this step."
                yield LintWarning("data_replaced", text, "action")


def control_warnings(seen: Seen) -> Iterator[LintWarning]:
    yield from _missing(seen)
    yield from _replacing(seen)
