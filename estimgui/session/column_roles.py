"""The outcome, predictor and group, which follow the user from one view to the others."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from estimgui.model.column_choice import candidates, has_preferred_columns
from estimgui.model.common.predictors import AboutPredictors, ReferenceLevels
from estimgui.model.model_choice import with_suitable_model
from estimgui.model.settings import Settings
from estimgui.model.sources import ColumnChoice, ColumnsChoice, Level, column_settings, reads_table
from estimgui.session.scenes import filled_in
from estimgui.session.state import Place, Session
from estimgui.tables.table import Table
from estimgui.text.messages import InputError


def with_roles_followed(before: Session, after: Session) -> Session:
    """After a change of settings, in which a new choice of column is passed on."""
    table, settings = after.table, after.settings
    if table is None or not (reads_table(before.settings) and reads_table(settings)):
        return with_roles_taken(before, after)
    if _roles(settings).items() <= _roles(before.settings).items():
        return after
    roles = _roles(filled_in(settings, table))
    followed = {place: _taking(each, roles, table) for place, each in _others(after).items()}
    return replace(after, changed={**after.changed, **followed})


def with_roles_taken(before: Session, after: Session) -> Session:
    """If the view in sight has just turned to the table, it takes the columns chosen elsewhere."""
    settings, earlier = after.settings, before.at(*after.place).settings
    if after.table is None or not reads_table(settings) or reads_table(earlier):
        return after
    chosen: dict[str, str] = {}
    for each in (*_others(after).values(), before.settings, settings):
        chosen |= _roles(each) if reads_table(each) else {}
    return after.with_settings(_taking(settings, chosen, after.table))


def _others(session: Session) -> dict[Place, Settings]:
    return {p: s for p, s in session.changed.items() if p != session.place and reads_table(s)}


def with_new_table(session: Session, table: Table, renamed: Mapping[str, str]) -> Session:
    """With its table edited. Views follow a renamed column, and let go of what is gone."""
    changed = dict(session.changed)
    for place, settings in session.changed.items():
        if reads_table(settings) and (names := _still_there(settings, table, renamed)):
            changed[place] = settings.with_values(names)
    return replace(session, table=table, changed=changed)


def _still_there(settings: Settings, table: Table, renamed: Mapping[str, str]) -> dict[str, object]:
    def now(name: str) -> str:
        return new if (new := renamed.get(name, name)) in table.names else ""

    values, names = settings.values(), dict[str, object]()
    for key, setting in settings.declared.items():
        if isinstance(setting, ColumnChoice):
            names[key] = now(values[key])
        elif isinstance(setting, ColumnsChoice):
            names[key] = tuple(filter(None, map(now, values[key])))
        elif isinstance(setting, AboutPredictors):
            pairs = setting.renamed(values[key], now)
            names[key] = tuple(
                pair for pair in pairs if not _names_lost_level(setting, pair, table)
            )
        elif isinstance(setting, Level) and values[key]:
            group = now(filled_in(settings, table).values()[setting.of])
            if not (group and values[key] in table.column(group).levels):
                names[key] = ""
    return {key: value for key, value in names.items() if value != values[key]}


def _names_lost_level(setting: AboutPredictors, pair: tuple[str, object], table: Table) -> bool:
    column, value = table.column(pair[0]), pair[1]
    is_level = isinstance(value, str) and len(setting.named_in(pair)) == 1
    return is_level and not column.is_numeric and value not in column.levels


def with_references_kept(before: Session, settings: Settings) -> Settings:
    """Dragging a point copies the table's cells into typed numbers, but not its steps."""
    table, values = before.table, settings.values()
    if not (table and reads_table(before.settings) and values.get("source") == "typed"):
        return settings
    for key, setting in settings.applying.items():
        if isinstance(setting, ReferenceLevels):
            used = [column for column in table.columns if column.name in values["x"]]
            if levels := {column.name: column.levels[0] for column in used if column.reference}:
                return settings.with_values({key: levels | dict(values[key])})
    return settings


def _keys(settings: Settings) -> dict[str, str]:
    """By role, the setting that holds it. A view of one column calls its outcome x."""
    columns = column_settings(settings)
    wanted = {"outcome": ("y", "x"), "predictor": ("x", "x1"), "group": ("group", "colour_by")}
    keys: dict[str, str] = {}
    for role, options in wanted.items():
        if free := [key for key in options if key in columns and key not in keys.values()]:
            keys[role] = free[0]
    return keys


def _roles(settings: Settings) -> dict[str, str]:
    columns = column_settings(settings)
    named = {role: columns[key].names(settings) for role, key in _keys(settings).items()}
    return {role: names[0] for role, names in named.items() if names}


def _taking(settings: Settings, roles: Mapping[str, str], table: Table) -> Settings:
    """A view keeps its own columns where it cannot use these, or has a model of several."""
    values, changes = settings.values(), dict[str, object]()
    for role, key in _keys(settings).items():
        setting, name = column_settings(settings)[key], roles.get(role, "")
        if len(setting.names(settings)) < 2 and name in candidates(table, setting):
            changes[key] = name
    # Another outcome would otherwise clear the model's reference levels.
    changes |= {
        k: values[k] for k, s in settings.declared.items() if isinstance(s, AboutPredictors)
    }
    with suppress(InputError):
        taken = settings.changed(changes, fit=True)
        if taken == settings or _repeats_a_column(taken):
            return settings
        taken = settings.changed(with_suitable_model(settings, changes, table), fit=True)
        if has_preferred_columns(taken, table) or not has_preferred_columns(settings, table):
            return taken
    return settings


def _repeats_a_column(settings: Settings) -> bool:
    numeric = (each for each in column_settings(settings).values() if not each.labels)
    names = [name for each in numeric for name in each.names(settings)]
    return len(set(names)) < len(names)
