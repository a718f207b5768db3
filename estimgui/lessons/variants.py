"""One student's variant of a step: its random values, and the scene that they feed."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from random import Random

import numpy as np

from estimgui.lessons.scope import (
    Computed,
    Names,
    Scope,
    Values,
    names_used,
    scene_names,
    without_index,
)
from estimgui.lessons.slots import filled_settings
from estimgui.model.evaluate import prepare
from estimgui.model.sources import DataSettings
from estimgui.session import scenes
from estimgui.session import schema as s
from estimgui.session.state import Session
from estimgui.tables.table import Table
from estimgui.text.messages import InputError

MOST_DRAWS = 1_000
MOST_SCENES = 100
LONGEST_LIST = 200


def _places(stream: str, among: int, count: int, distinct: bool) -> list[int]:
    """Only `random()` is promised to give the same numbers in every release of Python."""
    generator = Random(stream)
    if not distinct:
        return [int(generator.random() * among) for _ in range(count)]
    moved: dict[int, int] = {}
    places = []
    for first in range(count):  # A shuffle that stores only what it has moved.
        place = first + int(generator.random() * (among - first))
        places.append(moved.get(place, place))
        moved[place] = moved.get(first, first)
    return places


def _from_range(value: s.RangeValue, scope: Scope, stream: str) -> Computed:
    low, high, count = (
        scope.number(each) if isinstance(each, str) else each
        for each in (value.low, value.high, 1 if value.count is None else value.count)
    )
    if not (0 <= (steps := (high - low) / value.step) < 1e12):
        raise InputError(f"The range of “{value.name}” must run from a lower to a higher number.")
    among = math.floor(steps + 1e-9) + 1
    most = min(LONGEST_LIST, among) if value.distinct else LONGEST_LIST
    if not (1 <= count <= most and count == int(count)):
        raise InputError(f"The count of “{value.name}” must be a whole number from 1 to {most}.")
    places = _places(stream, among, int(count), value.distinct)
    drawn = [round(float(low + place * value.step), 12) for place in places]
    return drawn[0] if value.count is None else sorted(drawn) if value.sorted else drawn


def _draw(step: s.Step, stream: str) -> Values:
    """Each name has its own stream, so adding or removing a value changes no other."""
    drawn: dict[str, Computed] = {}
    chosen: dict[str, int] = {}
    for value in step.values:
        name, own = value.name, f"{stream}/{value.name}"
        if name in drawn or not name.isidentifier():
            raise InputError(f"“{name}” cannot name a value; use a new name, such as x or mean_a.")
        match value:
            case s.RangeValue():
                drawn[name] = _from_range(value, Scope(drawn), own)
            case s.DerivedValue():
                drawn[name] = Scope(drawn).value(value.formula)
            case s.ChoiceValue(options=options, follows=follows):
                place = chosen.get(follows) if follows else _places(own, len(options), 1, False)[0]
                if place is None or place >= len(options):
                    raise InputError(
                        f"“{name}” must follow an earlier choice with as many options."
                    )
                chosen[name], option = place, options[place]
                drawn[name] = list(option) if isinstance(option, tuple) else option
    return drawn


def _fed(step: s.Step, session: Session, values: Values) -> Session:
    if not step.feeds:
        return session
    changes = filled_settings(step.feeds, Scope(values))
    if "typed" in changes:
        changes["source"] = "typed"
    # The saved settings are given again, since a change would reset those that follow it.
    settings = type(session.settings)({**session.settings.values(), **changes})
    return session.with_settings(settings)


def _meets(conditions: list[str], scope: Scope) -> bool:
    return all(np.all(np.asarray(scope.value(each)) == 1) for each in conditions)


def variant(
    step: s.Step, session: Session, stream: str, quantities: Callable[[s.Step, Session], Names]
) -> tuple[Values, Session]:
    """Conditions on the values alone come first, since they need no scene."""
    own = {value.name for value in step.values}
    cheap = [c for c in step.requires if {without_index(n) for n in names_used(c)} <= own]
    costly, tried = [each for each in step.requires if each not in cheap], 0
    for number in range(MOST_DRAWS if step.values else 1):
        if not _meets(cheap, Scope(values := _draw(step, f"{stream}/{number}"))):
            continue
        fed = _fed(step, session, values)
        names = partial(scene_names, fed, partial(quantities, step, fed))
        if _meets(costly, Scope(values, names)):
            return values, fed
        if (tried := tried + 1) == MOST_SCENES:
            break
    raise InputError("The random values rarely meet the step's conditions; loosen the conditions.")


def subsampled(session: Session, size: int, stream: str) -> Session:
    """The scene on `size` of its table's rows, in their order, with the same columns in use."""
    settings = session.settings
    is_table = isinstance(settings, DataSettings) and settings.source != "simulated"
    table = settings.table(session.table) if isinstance(settings, DataSettings) else None
    if not (is_table and table):
        raise InputError("A subsample needs a scene that uses a table; remove it, or load one.")
    usable = prepare(settings, session.table)[1].rows
    if size > len(usable):
        raise InputError(f"The subsample must have at most the {len(usable)} rows that are in use.")
    # Rows with a gap are passed over, so that every student has as many values.
    drawn = np.array(_places(stream, table.rows, size + table.rows - len(usable), True))
    rows = np.sort(drawn[np.isin(drawn, usable)][:size])
    part = Table(tuple(column.take(rows) for column in table.columns), table.name)
    named = scenes.filled_in(settings, session.table).values()
    return replace(session, table=part).with_settings(type(settings)({**named, "source": "table"}))
