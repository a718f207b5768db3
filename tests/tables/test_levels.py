import json

import pytest

from estimgui.session.files import decode, encode
from estimgui.session.saved_tables import saved_table, table_from
from estimgui.tables.edits import with_row
from estimgui.tables.table import Column


@pytest.mark.parametrize(
    "pair",
    [
        ("Unsuccessful", "Successful"),
        ("Disagree", "Agree"),
        ("nonsmoker", "Smoker"),
        ("man", "woman"),
    ],
)
def test_a_negated_word_is_0(pair):
    assert Column.from_cells("v", pair).levels == Column.from_cells("v", pair[::-1]).levels == pair


def test_a_table_saved_by_1_0_keeps_its_order():
    table = {"name": "t", "columns": {"v": ["Agree", "Disagree"], "w": ["no", "yes"]}}
    old = {"format": "estimgui", "version": 1, "kind": "work", "table": table, "scenes": []}
    work = decode(encode(decode(json.dumps({**old, "panel": "ols", "views": {}}).encode())))
    edited = with_row(table_from(work.table), 2)
    assert table_from(saved_table(edited)).column("v").levels == ("Agree", "Disagree")
    assert work.table.ones == {"v": "Disagree"}
