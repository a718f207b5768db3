import datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from estimgui.tables import edits
from estimgui.tables.table import Column, Table
from estimgui.tables.typed import parse_list
from estimgui.text.messages import InputError


@pytest.mark.parametrize(
    ("zero", "one"),
    [
        ("no", "yes"), ("false", "true"), ("F", "T"), ("tails", "heads"), ("T", "H"),
        ("miss", "hit"), ("failure", "success"), ("died", "survived"), ("nein", "ja"),
        ("not cured", "cured"), ("control", "active"), ("female", "male"),
    ],
)  # fmt: skip
def test_two_valued_text_is_zero_and_one_in_any_case(zero, one):
    column = Column.from_cells("x", [one, zero, None, one.swapcase(), zero.swapcase()])
    np.testing.assert_array_equal(column.numbers, [1, 0, np.nan, 1, 0])
    assert column.levels == (zero, one)
    assert column.labels.tolist() == [one, zero, "", one, zero]


def test_a_column_with_only_one_of_the_two_answers():
    column = Column.from_cells("x", ["Yes", "YES"])
    assert (column.numbers.tolist(), column.levels) == ([1, 1], ("no", "Yes"))


def test_other_text_has_levels_but_no_numbers():
    column = Column.from_cells("x", ["b", "a", "c", "a"])
    assert (column.numbers, column.levels) == (None, ("a", "b", "c"))
    assert Column.from_cells("x", ["AA", "Aa", "aa"]).levels == ("AA", "Aa", "aa")


def test_numeric_levels_go_in_numeric_order():
    assert Column.from_cells("x", [10, 2, -0.0, 0, "lost"]).levels == ("0", "2", "10", "lost")


def test_pandas_and_numpy_inputs():
    frame = pd.DataFrame({
        "a": pd.array([1, None], dtype="Int64"),
        "b": pd.Categorical(["u", None]),
        "c": pd.to_datetime(["2020-01-02", None]),
        "d": pd.array([True, None], dtype="boolean"),
        7: [np.inf, 2.5],
    })  # fmt: skip
    assert Table.from_columns(frame).to_columns() == {
        "a": [1, None],
        "b": ["u", None],
        "c": ["2020-01-02 00:00:00", None],
        "d": [1, None],
        "7": [None, 2.5],
    }
    assert Column.from_cells("x", np.ma.array([1, 2], mask=[0, 1])).cells() == [1, None]
    cells = iter([Decimal("1.5"), np.str_("a"), datetime.date(2020, 1, 2), 10**400])
    assert Column.from_cells("x", cells).cells() == [1.5, "a", "2020-01-02", None]


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"x": [1, 2], "y": [1]}, "'y' has 1 cell but 'x' has 2"),
        ({"x": 5}, "not a list"),
        ({"x": "1 2"}, "not a list"),
        ({"x": np.ones((2, 2))}, "shape"),
        ({"x": [[1], [2]]}, "one real number"),
        ({"x": np.array([1j])}, "one real number"),
        ({1: [1], "1": [2]}, "Two columns"),
        ([1, 2], "no column names"),
        ({"x": np.zeros(1_000_001)}, "1,000,000 rows"),
    ],
)
def test_odd_columns_are_refused(columns, message):
    with pytest.raises(InputError, match=message):
        Table.from_columns(columns)


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("", []),
        ("1 2.5\n−3\t4e1", [1, 2.5, -3, 40]),
        ("1, 2, 3,", [1, 2, 3]),
        ("1,2,3", [1, 2, 3]),
        ("1.5,2.5", [1.5, 2.5]),
        ("1,2,3\n4,5", [1, 2, 3, 4, 5]),
        ("1,5 2,25 3", [1.5, 2.25, 3]),
        ("0,435; 1,250", [0.435, 1.25]),
        ("1,200.5 3,000", [1200.5, 3000]),
        ("1.250 776", [1.25, 776]),
        ("[1, 2]", [1, 2]),
        ("c(1,2,3)", [1, 2, 3]),
    ],
)
def test_typed_lists(text, numbers):
    assert parse_list(text) == numbers


@pytest.mark.parametrize(
    "text", ["1,5", "0,435", "1,234 2,500", "1,2, 3", "1,234,567", "1,000,2,000", "1.5 2,5"]
)
def test_a_typed_comma_with_two_readings_is_refused(text):
    with pytest.raises(InputError, match="two ways"):
        parse_list(text)


@pytest.mark.parametrize("word", ["abc", "nan", "1e999", "1..2"])
def test_a_typed_word_is_named(word):
    with pytest.raises(InputError, match=f"'{word}' is not a number"):
        parse_list(f"1 {word}")


def test_what_a_typed_cell_means():
    numbers, words = Table.from_columns({"x": [1], "who": ["Al"]}).columns
    typed = ["0,435", "1.250", "−2", "NA", "-", "lost"]
    meant = [0.435, 1.25, -2, None, None, "lost"]
    assert [edits.typed_cell(text, numbers) for text in typed] == meant
    assert [edits.typed_cell(text, words) for text in ("007", "-", "")] == ["007", "-", None]
    with pytest.raises(InputError, match=r"1250 or 1\.25"):
        edits.typed_cell("1,250", numbers)


def test_a_word_that_was_edited_away_is_no_longer_a_level():
    table = Table.from_columns({"ok": ["yes", "no", "yse"]})
    mended = edits.with_cells(table, [([2], table.names[:1])], "Yes")
    assert mended.column("ok").numbers.tolist() == [1, 0, 1]
    assert table.column("ok").numbers is None


def test_a_bare_number_typed_among_percentages_is_a_percentage():
    column = Column.from_cells("present", ["66%", None, "91%"])
    assert edits.typed_cell("75", column) == "75%"
    with pytest.raises(InputError, match=r"0\.5% or 50%"):
        edits.typed_cell("0.5", column)
