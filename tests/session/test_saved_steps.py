from functools import partial

import pytest

from estimgui.panels import REGISTRY
from estimgui.session import files, scenes
from estimgui.session import schema as s
from estimgui.session.column_packs import ColumnPacks, read_packed
from estimgui.session.saved_tables import table_from, table_key
from estimgui.session.state import Session
from estimgui.session.work import opened, work_of
from estimgui.tables import steps
from estimgui.tables.preparation import prepared
from estimgui.tables.table import Table

CELLS = {
    "x": [1, -99, 4, 9, 16, 25, 36, 0],
    "g": [*"abcabcba"],
    "ok": ["no", "yes"] * 4,
    "k": [1] * 8,
}
STEPS = (
    steps.MissingCode("-99"),
    steps.Frequency("k"),
    steps.Compute("root", "sqrt(x)"),
    steps.Where("root > 1"),
    steps.LeaveOutRows((6,)),
    steps.LeaveOutGroup("g", "a"),
    steps.Reference("g", "c"),
    steps.CountsAsOne("ok", "no"),
    steps.Sort("x", descending=True),
)
TABLE = prepared(Table.from_columns(CELLS, "Trial"), STEPS)
SESSION = Session(REGISTRY, "bootstrap").with_table(TABLE)


def check(table):
    assert (table.steps, table.as_read.to_columns()) == (STEPS, CELLS)
    assert table.column("root").cells() == [5, 4, 2]
    assert table.column("g").levels == ("c", "b")
    assert table.column("ok").numbers.tolist() == [0, 1, 1]


def test_work_keeps_the_cells_as_read_and_every_kind_of_step():
    assert {type(step) for step in STEPS} == set(steps.Step.__args__)
    check(opened(REGISTRY, files.encode(work_of(SESSION))).session.table)


def test_so_does_a_recovery_copy(tmp_path):
    data = files.encode(work_of(SESSION), ColumnPacks(tmp_path).write)
    check(opened(REGISTRY, data, partial(read_packed, tmp_path)).session.table)


def test_so_does_a_lesson():
    scene, tables = scenes.scene_in_sight(SESSION)
    step = s.Step("one", "One", scene)
    lesson = s.Lesson(format="estimgui", version=2, id="a", title="A", steps=(step,), tables=tables)
    check(table_from(opened(REGISTRY, files.encode(lesson)).tables[scene.table]))


@pytest.mark.parametrize("kept", [0, 6, 7])
def test_other_steps_make_another_table_in_a_lesson(kept):
    assert table_key(prepared(TABLE.as_read, STEPS[:kept])) != table_key(TABLE)
