import json
import math
import statistics

import pytest

import estimgui
from estimgui.cli.main import main
from estimgui.tables import steps as s
from estimgui.tables.preparation import prepared, with_steps
from estimgui.tables.table import Table
from estimgui.text.messages import InputError

TRIAL = {
    "age": [51, 30, None, 66, 45, 70],
    "crp": [2.0, 0, 4, -99, 8, 1],
    "arm": ["low", "High", "placebo", "low", None, "placebo"],
    "result": ["well", "ill", "ill", "well", "ill", "well"],
}


def after(*steps):
    return prepared(Table.from_columns(TRIAL), steps)


def test_flags_apply_codes_then_columns_then_conditions(tmp_path, capsys):
    (path := tmp_path / "t.csv").write_text("age,crp\n51,2\n30,3\n66,-99\n45,8\n70,1\n")
    flags = ["--where", "age > 40", "--compute", "z=crp - mean(crp)", "--missing=-99"]
    main(["table", str(path), "--json", *flags])
    table = json.loads(capsys.readouterr().out)
    assert table["rows"] == 4
    expected = statistics.mean([2, 8, 1]) - statistics.mean([2, 3, 8, 1])
    assert table["columns"][2]["mean"] == pytest.approx(expected)


def test_undefined_cells_are_gaps_and_a_view_says_so_once():
    table = estimgui.read(TRIAL, missing=-99, compute={"z": "ln(crp)"})
    assert table.column("z").cells() == [math.log(2), None, math.log(4), None, math.log(8), 0]
    notices = estimgui.run("bootstrap", data=table, x="z", resamples=200).notices
    (text,) = [notice.text for notice in notices if notice.id == "undefined_cells"]
    assert "in 1 row" in text


def test_a_gap_meets_no_condition_and_a_formula_may_give_words():
    assert after(s.Where('age > 40 and arm != "High"')).rows_as_read.tolist() == [0, 3, 5]
    made = after(s.Compute("band", 'if(age > 60, "old", "young")')).column("band")
    assert made.cells() == ["young", "young", None, "old", "young", "old"]


@pytest.mark.parametrize(
    ("step", "named"),
    [
        (s.Where('arm != "high"'), "High"),
        (s.Where("age > 100"), "No row"),
        (s.Where("age"), "not a condition"),
        (s.Compute("z", "ln(cpr)"), "cpr"),
        (s.Compute("age", "2age"), "Another column"),
        (s.Reference("arm", "none"), "placebo"),
        (s.CountsAsOne("arm", "low"), "two words"),
        (s.LeaveOutRows(tuple(range(6))), "every row"),
    ],
)
def test_a_mistake_is_named(step, named):
    with pytest.raises(InputError, match=named):
        after(step)


def test_a_row_is_left_out_by_its_place_in_the_original_whatever_came_before():
    table = after(s.Sort("age", descending=True), s.Where("crp > 0"), s.LeaveOutRows((0,)))
    assert table.column("age").cells() == [70, 45, None]
    assert with_steps(table, table.steps[2:]).column("age").cells() == TRIAL["age"][1:]
    assert table.as_read.to_columns() == TRIAL


def test_words_sort_by_the_alphabet_whatever_the_reference():
    table = after(s.Reference("arm", "placebo"), s.Sort("arm"))
    assert table.column("arm").cells() == ["High", "low", "low", "placebo", "placebo", None]
    assert table.column("arm").levels == ("placebo", "High", "low")


@pytest.mark.parametrize("word", ["ill", "well"])
def test_the_chosen_word_counts_as_one(word):
    table = after(s.CountsAsOne("result", word), s.LeaveOutGroup("arm", "High"))
    cells = TRIAL["result"][:1] + TRIAL["result"][2:]
    assert table.column("result").numbers.tolist() == [cell == word for cell in cells]
