"""Version 1 to 2: panes by id, and everything that 1.0 left implicit written out."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from estimgui.session.migrations.version1.columns import picked_columns
from estimgui.session.migrations.version1.panes import TABLES, pane_ids
from estimgui.session.migrations.version1.settings import Values, all_changes, completed, declared
from estimgui.tables.examples import examples, is_shipped, load_example
from estimgui.tables.levels import by_word_lists
from estimgui.tables.table import Table
from estimgui.text.messages import InputError

Json = dict[str, Any]


def _place(scene: Json) -> str:
    return f"{scene['panel']}/{scene['view']}"


def _table(columns: Json) -> Table:
    """With each pair of words in the order that 1.0 gave it."""
    table = Table.from_columns(columns)
    pairs = {c.name: c.levels for c in table.columns if not c.is_numeric and c.numbers is not None}
    return table.with_ones(
        {name: pair[0] for name, pair in pairs.items() if by_word_lists(*pair) != pair}
    )


def _with_ones(saved: Json, table: Table) -> Json:
    ones = {column.name: column.one for column in table.columns if column.one}
    return {**saved, "ones": ones} if ones else saved


def _tables(document: Json) -> dict[str, Table]:
    saved = document.get("tables", {})
    return {key: _table(table["columns"]) for key, table in saved.items()}


def _data(scene: Json, values: Values, own: Table | None) -> Table | None:
    """The table that the view read. None if it was simulated, or if opening will refuse it."""
    with suppress(InputError):
        match values.get("source"):
            case "table":
                return own
            case "typed":
                return _table(values["typed"])
            case "example":
                name = values["example"]
                is_local = not (name in examples() and is_shipped(name))
                if is_local and scene.get("sample") and name == scene["settings"]["example"]:
                    return Table.from_columns(scene["sample"])
                return load_example(name)
    return None


def _picks(scene: Json, values: Values, own: Table | None) -> Json:
    table = _data(scene, values, own) if "source" in declared(_place(scene)) else None
    return picked_columns(_place(scene), values, table) if table else {}


def _scene(scene: Json, own: Table | None) -> Json:
    scene = {**scene, "settings": completed(_place(scene), scene["settings"])}
    return {**scene, "columns": _picks(scene, scene["settings"], own)}


def _step(step: Json, tables: Mapping[str, Table]) -> Json:
    own = tables.get(step["scene"].get("table"))
    scene = _scene(step["scene"], own)
    place, values = _place(scene), scene["settings"]
    ids = pane_ids(place, {**values, **scene["columns"]}, _data(scene, values, own))
    covered = [each for index, each in enumerate(ids) if index in step.get("covered", ())]
    step = {**step, "scene": scene, "covered": covered}
    if step.get("reveal"):
        reveal = all_changes(place, values, step["reveal"])
        step |= {"reveal": reveal, "reveal_columns": _picks(scene, {**values, **reveal}, own)}
    if (question := step.get("question")) and question["kind"] == "guess":
        charts = dict(enumerate(each for each in ids if each not in TABLES))
        step["question"] = {**question, "chart": charts.get(question.get("chart", 0), "")}
    return step


def _answers(hand_in: Json, lesson: Json) -> Json:
    scenes, tables = {step["id"]: step["scene"] for step in lesson["steps"]}, _tables(lesson)
    answers = dict(hand_in.get("answers", {}))
    for step_id, answer in answers.items():
        if answer.get("settings") is not None and (scene := scenes.get(step_id)):
            values = completed(_place(scene), answer["settings"])
            columns = _picks(scene, values, tables.get(scene.get("table")))
            answers[step_id] = {**answer, "settings": values, "columns": columns}
    return answers


def to_version_2(document: Json) -> Json:
    changes: Json = {"version": 2, "app_version": "1.0.0"}
    tables = _tables(document)
    if tables:
        changes["tables"] = {k: _with_ones(document["tables"][k], t) for k, t in tables.items()}
    match document["kind"]:
        case "work":
            own = _table(saved["columns"]) if (saved := document.get("table")) else None
            if own:
                changes["table"] = _with_ones(document["table"], own)
            changes["scenes"] = [_scene(scene, own) for scene in document["scenes"]]
        case "lesson":
            changes["steps"] = [_step(step, tables) for step in document["steps"]]
        case "handin":
            changes["lesson"] = lesson = to_version_2(document["lesson"])
            changes["answers"] = _answers(document, lesson)
            changes["scenes"] = {
                step_id: _scene(scene, tables.get(scene.get("table")))
                for step_id, scene in document.get("scenes", {}).items()
            }
    return {**document, **changes}
