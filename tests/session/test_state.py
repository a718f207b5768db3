import pytest

from estimgui.model.evaluate import evaluate
from estimgui.panels import REGISTRY
from estimgui.session import state
from estimgui.session.state import History, Session
from estimgui.tables.table import Table

MARKS = Table.from_columns(
    {
        "id": [1, 2, 3, 4, 5],
        "hours": [1.5, 2, 3.25, 4, 5],
        "score": [52, 56, 65, 68, 75],
        "passed": ["no", "yes", "no", "yes", "yes"],
    }
)


@pytest.mark.parametrize("panel", REGISTRY.titles)
def test_a_table_lands_on_a_view_that_can_use_it(panel):
    session = Session(REGISTRY, panel).with_table(MARKS)
    used = evaluate(session.view, session.settings, MARKS).settings
    assert (session.panel, used["source"]) == (panel, "table")
    assert "id" not in used.values() and ["id"] not in used.values()


def test_a_new_table_forgets_the_old_columns():
    session = Session(REGISTRY, "bootstrap").with_table(MARKS)
    session = session.with_settings(session.settings.changed({"x": "score"}))
    session = session.with_table(Table.from_columns({"other": [1, 2, 6]}))
    assert evaluate(session.view, session.settings, session.table).quantities["estimate"] == 3


def test_changed_shared_settings_come_along_to_the_next_view():
    session = Session(REGISTRY, "bayes")
    assert not session.with_view("intervals").changed
    moved = session.with_settings(session.settings.changed({"prior_a": 9})).with_view("intervals")
    assert moved.settings.prior_a == 9


def test_undo_lets_go_of_old_tables_before_memory_runs_out(monkeypatch):
    monkeypatch.setattr(state, "UNDO_TABLE_CELLS", 25)
    history = History(Session(REGISTRY, "ols"))
    for value in range(6):
        history.record(Session(REGISTRY, "ols", table=Table.from_columns({"x": [value] * 10})))
    while history.can_undo:
        history.undo()
    assert history.present.table.column("x").cells()[0] == 3


def test_a_table_that_comes_along_to_another_view_gets_a_model_that_suits_it():
    counts = Table.from_columns({"calls": [2, 3, 1, 4, 2, 0, 3, 2, 5, 1]})
    moved = Session(REGISTRY, "bayes").with_table(counts).with_view("typed")
    assert moved.settings.family == "poisson"
    assert evaluate(moved.view, moved.settings, counts).quantities["mle"] == pytest.approx(2.3)
