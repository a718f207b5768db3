"""Data that were typed in class, carried into the later steps of a lesson."""

from contextlib import suppress

from msgspec.structs import replace

from estimgui.lessons.rules import LessonRules
from estimgui.model.settings import Settings
from estimgui.model.sources import Named, TypedTable
from estimgui.session import scenes
from estimgui.session import schema as s
from estimgui.text.messages import InputError


def typed_data(settings: Settings) -> TypedTable | None:
    values = settings.values()
    return values["typed"] if values.get("source") == "typed" else None


def _data_of(settings: Settings) -> object:
    """None where there are none to replace: a simulation is about its known truth."""
    values = settings.values()
    return values["example"] if values.get("source") == "example" else typed_data(settings)


def _with_data(settings: Settings, data: TypedTable) -> Settings:
    old = typed_data(settings)
    has_same_columns = old is not None and dict(old.columns).keys() == dict(data.columns).keys()
    kept = {
        key: value
        for key, value in settings.plain().items()
        if has_same_columns or not isinstance(settings.declared[key], Named)
    }
    return type(settings)(kept | {"source": "typed", "typed": data}, fit=True)


def with_class_data(rules: LessonRules, index: int, data: TypedTable) -> LessonRules:
    """From that step on, `data` replace that step's data. Keys and slots follow them.

    A step that was written for other data keeps its own.
    """
    steps = list(rules.lesson.steps)
    replaced = _data_of(rules.start(steps[index], "").settings)
    for place, step in enumerate(steps[index:], index):
        start = rules.start(step, "")
        if replaced is None or step.feeds or _data_of(start.settings) != replaced:
            continue
        with suppress(InputError):  # This view, or this question, cannot use the new data.
            scene = scenes.saved_scene(start.with_settings(_with_data(start.settings, data)), None)
            changed = replace(step, scene=scene, subsample=None)
            if isinstance(question := step.question, s.Measured):
                alone = LessonRules(rules.registry, rules.lesson.with_only(changed))
                alone.right_number(changed, question, "")
            steps[place] = changed
    return LessonRules(rules.registry, replace(rules.lesson, steps=tuple(steps)))
