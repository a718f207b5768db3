import json

import pytest

from estimgui.model import column_choice
from estimgui.panels import REGISTRY
from estimgui.session import files
from estimgui.session.state import Session
from estimgui.session.work import opened_work, work_of
from estimgui.tables.table import Table
from estimgui.text.messages import InputError

START = Session(REGISTRY, "bayes")
CHANGED = START.with_settings(START.settings.changed({"successes": 3, "trials": 4}))


def saved(session=CHANGED):
    return json.loads(files.encode(work_of(session)))


def opened(plain):
    return opened_work(REGISTRY, files.parse(json.dumps(plain).encode()))


def test_work_holds_only_the_views_that_were_used():
    scenes = work_of(CHANGED.at("ols", "cost")).scenes
    assert [(each.panel, each.view) for each in scenes] == [CHANGED.place, ("ols", "cost")]


def test_the_columns_in_use_outlive_a_new_rule_for_picking_them(monkeypatch):
    table = Table.from_columns({"a": [1, 5, 3], "b": [7, 9, 8]})
    plain = saved(Session(REGISTRY, "bootstrap").with_table(table))
    assert opened(plain).session.settings.x == ""
    monkeypatch.setattr(column_choice, "is_identifier", lambda column: column.name == "a")
    assert opened(plain).session.settings.x == "a"


@pytest.mark.parametrize(
    "add",
    [
        lambda work: work.update(novel=1),
        lambda work: work.update(panel="novel"),
        lambda work: work["views"].update(ols="novel"),
        lambda work: work["scenes"].append({"panel": "novel", "view": "a", "settings": {}}),
        lambda work: work["scenes"].append({"panel": "bayes", "view": "novel", "settings": {}}),
        lambda work: work["scenes"][0].update(novel=1),
        lambda work: work["scenes"][0]["settings"].update(novel=1),
        lambda work: work["scenes"][0]["settings"].update(model="novel"),
    ],
)
def test_what_is_unknown_is_named_and_the_rest_opens(add):
    add(plain := saved())
    work = opened(plain)
    assert len(work.left_out) == 1 and "'novel'" in work.left_out[0] and not work.is_whole
    assert work.session.settings == CHANGED.settings


def test_saving_newer_work_asks_for_a_new_name(user, tmp_path):
    (path := tmp_path / "new.estim").write_text(
        text := json.dumps(saved() | {"version": 3, "a": 1})
    )
    assert "newer" in user.open_file(path).message and "'a' was left out" in user.message
    user.type("successes", "2").keys("Ctrl+S").pick_file(tmp_path / "mine.estim")
    assert path.read_text() == text
    assert files.read(tmp_path / "mine.estim").scenes[0].settings["successes"] == 2


def test_a_byte_order_mark_is_not_damage():
    data = files.encode(work_of(CHANGED))
    assert files.decode(b"\xef\xbb\xbf" + data) == files.decode(data)


def test_a_table_without_columns_is_damage():
    plain = saved(START.with_table(Table.from_columns({"a": [1, 5, 3]})))
    plain["table"]["columns"] = {}
    with pytest.raises(InputError, match="no columns"):
        opened(plain)
