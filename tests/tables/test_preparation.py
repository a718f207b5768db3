import json

import msgspec
import numpy as np
import pytest

import estimgui
from estimgui.cli.main import main
from estimgui.tables.preparation import prepared, steps_from
from estimgui.tables.steps import Frequency, MissingCode, Steps
from estimgui.tables.table import Table

CELLS = {"x": [1, -99, 3, "lost"], "g": ["a", "b", "lost", "a"], "n": [2, 0, 1, 3]}


def test_steps_give_a_new_table_and_leave_the_one_read():
    table = Table.from_columns(CELLS)
    steps = MissingCode("-99.0"), MissingCode("lost", ("x",))
    assert prepared(table, steps).to_columns() == {**CELLS, "x": [1, None, 3, None]}
    repeated = prepared(table, (*steps, Frequency("n"))).to_columns()
    assert repeated == {"x": [1, 1, 3, None, None, None], "g": ["a", "a", "lost", "a", "a", "a"]}
    assert table.to_columns() == CELLS


def test_steps_survive_json():
    steps = steps_from([-99, "x=lost", "<=5"], "n")
    assert steps[1:] == (MissingCode("lost", ("x",)), MissingCode("<=5"), Frequency("n"))
    assert msgspec.json.decode(msgspec.json.encode(steps), type=Steps) == steps


@pytest.mark.parametrize("counts", [[1, -1], [1, 0.5], [1, None], [0, 0], [1e308, 1e308]])
def test_bad_frequencies_are_refused(counts):
    with pytest.raises(estimgui.InputError, match="frequenc"):
        estimgui.read({"x": [1, 2], "n": counts}, frequency="n")


def test_python_and_the_command_line_prepare_alike(tmp_path, capsys):
    (path := tmp_path / "a.csv").write_text("x;n\n1,5;2\n-99;4\n4;3\n")
    mean = np.average([1.5, 4], weights=[2, 3])
    table = estimgui.read(path, missing=-99, frequency="n", separator="semicolon")
    assert estimgui.run("likelihood", data=table, family="normal").quantities["mle"][0] == mean
    main(["table", str(path), "--missing", "-99", "--frequency", "n", "--json"])
    assert json.loads(capsys.readouterr().out)["columns"][0]["mean"] == mean
