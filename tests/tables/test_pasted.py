"""Lists and printouts, as they are copied from a page or a console."""

import pytest

from estimgui.tables.options import ReadOptions
from estimgui.tables.reader import read_text
from estimgui.text.messages import InputError

LISTS = [
    "c(98, 102, 110, 105, 99.5)",
    "[98,102,110,105,99.5]",
    "array([ 98. , 102. , 110. ,\n       105. ,  99.5])",
    "[1]  98.0 102.0 110.0\n[4] 105.0  99.5",
    "98, 102, 110, 105 and 99.5.",
    "98,0, 102,0, 110,0, 105,0, 99,5",
    "98; 102; 110;\n105; 99,5",
    "98 102 110 105\n99.5",
    "- 98\n- 102\n- 110\n- 105\n- 99.5",
    "•\t98\n•\t102\n•\t110\n•\t105\n•\t99.5",
]
FRAMES = {
    "pandas": "      x  n g\n0   1.5  4 a\n1  12.5  5 b\n",
    "a subset in R": "      x n g\n11  1.5 4 a\n25 12.5 5 b\n",
    "labels with spaces": "              x n g\nMazda RX4   1.5 4 a\nHornet 4 D 12.5 5 b\n",
    "prompts": "> head(d)\n     x n g\n1  1.5 4 a\n2 12.5 5 b\n> \n",
    "knitted": "##      x n g\n## 1  1.5 4 a\n## 2 12.5 5 b\n",
    "tibble": "# A tibble: 2 × 3\n      x     n g    \n  <dbl> <int> <chr>\n"
    "1   1.5     4 a    \n2  12.5     5 b    \n",
    "stata": "     +--------------+\n     |    x   n   g |\n     |--------------|\n"
    "  1. |  1.5   4   a |\n  2. | 12.5   5   b |\n     +--------------+\n",
}


def ids(text):
    return [notice.id for notice in read_text(text).table.notices]


@pytest.mark.parametrize("text", LISTS)
@pytest.mark.parametrize("name", ["", "Heights\n", "Heights:\n"])
def test_a_list_is_one_column(name, text):
    expected = {"Heights" if name else "Column 1": [98, 102, 110, 105, 99.5]}
    assert read_text(name + text).table.to_columns() == expected


@pytest.mark.parametrize("text", ["x <- c(1, 2, 3)", "x = [1, 2, 3]", "x: 1, 2, 3"])
def test_a_list_takes_the_name_before_it(text):
    assert read_text(text).table.to_columns() == {"x": [1, 2, 3]}


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("x, y, z\n1, 2, 3\n4, 5", [1, 4]),
        ("x,y,z\n1, 2, 3", [1]),
        ("1;2;3;\n4;5;6;7", [1, 4]),
        ("People\n1 411 750 123\n893 468", [1411750123, 893468]),
        ("-1\n-2", [-1, -2]),
        ("- 1\n2", [-1, 2]),
        ("+--\n-+-\n+--", ["+--", "-+-", "+--"]),
    ],
)
def test_what_only_resembles_a_list_or_a_rule_is_left_alone(text, first):
    assert read_text(text).table.columns[0].cells() == first


def test_dashes_read_as_bullets_are_reported():
    assert "bullets" in ids("- 1\n- 2\n")


@pytest.mark.parametrize("form", FRAMES)
@pytest.mark.parametrize("separator", [None, " "])
def test_a_printed_frame_keeps_each_name_above_its_cells(form, separator):
    columns = read_text(FRAMES[form], ReadOptions(separator=separator)).table.to_columns()
    del columns["Column 1"]
    assert columns == {"x": [1.5, 12.5], "n": [4, 5], "g": ["a", "b"]}


def test_a_printed_frame_may_have_spaces_in_names_and_cells():
    text = "   Body mass      city\n0        1.5  New York\n1       12.5      Oslo\n"
    expected = {"Column 1": [0, 1], "Body mass": [1.5, 12.5], "city": ["New York", "Oslo"]}
    assert read_text(text).table.to_columns() == expected


def test_a_printout_that_is_cut_short_says_so():
    assert "cut_short" in ids(FRAMES["pandas"] + "\n[100 rows x 3 columns]\n")
    assert "cut_short" in ids(FRAMES["tibble"] + "# ℹ 341 more rows\n")
    assert not ids(FRAMES["pandas"])


@pytest.mark.parametrize(
    "text",
    [
        "[[1.5 2. ]\n [2.5 3. ]\n [3.5 7. ]]",
        "array([[1.5, 2. ],\n       [2.5, 3. ],\n       [3.5, 7. ]])",
        "x,y;;\n1.5,2;;\n2.5,3;;\n3.5,7;;\n",
    ],
)
def test_brackets_and_semicolons_around_rows_are_dropped(text):
    assert list(read_text(text).table.to_columns().values()) == [[1.5, 2.5, 3.5], [2, 3, 7]]


def test_a_semicolon_after_a_lone_number_proves_a_decimal_comma():
    assert read_text("1,5;\n2,5;\n3,25;\n").table.columns[0].cells() == [1.5, 2.5, 3.25]


def test_a_long_bulleted_list_is_not_negative():
    text = "Scores\n" + "".join(f"- {score}\n" for score in range(1, 501))
    assert read_text(text).table.to_columns() == {"Scores": list(range(1, 501))}
    assert "bullets" in ids(text)


def test_a_printout_with_a_common_factor_is_refused():
    with pytest.raises(InputError, match=r"scales every number by 1\.0e\+03;"):
        read_text("   1.0e+03 *\n\n    1.2340    2.1000\n    0.5000    3.2000\n")
