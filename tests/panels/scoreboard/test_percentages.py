import json

import numpy as np
import pytest

import estimgui
from estimgui.scene.scene import panes
from estimgui.tables import edits
from estimgui.tables.reader import read_file
from estimgui.tables.table import Table
from estimgui.tables.writer import table_text

DATA = {"y": [1, 0, 1], "p": ["70%", "1%", 0.5]}
BRIER = (0.3**2 + 0.01**2 + 0.5**2) / 3


def scores(data=None, **settings):
    return estimgui.run("scoreboard", view="forecasts", data=data, **settings).quantities


def test_percentages_in_python_data_and_in_the_typed_table():
    assert scores(DATA)["brier"] == pytest.approx(BRIER)
    assert scores(typed=DATA)["rmse"] == pytest.approx(BRIER**0.5)


@pytest.mark.parametrize(
    "text", ["y,p\n1,70%\n0,1%\n1,50%\n", "y;p\n1;70,0 %\n0;1 %\n1;50 %\n1;\n"]
)
def test_percentages_in_a_file_survive_saving_and_export(tmp_path, text):
    (path := tmp_path / "forecasts.csv").write_text(text)
    table = read_file(path).table
    assert scores(table)["brier"] == pytest.approx(BRIER)
    assert scores(json.loads(json.dumps(table.to_columns())))["brier"] == pytest.approx(BRIER)
    path.write_text(table_text(table))
    assert scores(read_file(path).table)["brier"] == pytest.approx(BRIER)


def test_a_percentage_typed_into_the_data_table():
    table = Table.from_columns({"y": [1, 0, 1], "p": [0.2, "1%", "9%"]})
    for row, text in ((2, "0.5"), (0, "70%")):
        cell = edits.typed_cell(text, table.columns[1])
        table = edits.with_cells(table, [([row], table.names[1:])], cell)
    table = edits.without_rows(edits.with_row(table, 0), [0])
    assert scores(table)["brier"] == pytest.approx(BRIER)


def test_dragging_one_forecast_keeps_the_other_percentages(new_user):
    user = new_user("scoreboard").open("scoreboard", "forecasts", typed=DATA, event="")
    assert user.drag(0, (2, 0.5), (2, 0.8)).quantities["mae"] == pytest.approx(0.17, abs=0.005)


def test_a_very_bad_forecast_is_within_the_fitted_loss_axis(new_user):
    typed = {"y": [1, 0], "p": [0.01, 0.3]}
    user = new_user("scoreboard").open("scoreboard", "forecasts", typed=typed, event="")
    chart = next(pane for pane in panes(user.scene.layout) if pane.id == "costs")
    assert chart.y.span is None
    assert max(np.max(mark.y) for mark in chart.marks if mark.fit) == pytest.approx(np.log(100))
