import csv
import io

import openpyxl
import pytest

from estimgui.tables.writer import csv_bytes, xlsx_bytes

TEXTS = ["see;=6*7;end", "=1+1", 'a;"=1"', "a\n=1", "a; @b", "0012345", "12E3", "-1+2", "<r>&</r> "]


@pytest.mark.parametrize("separator", ",;")
def test_no_cell_is_a_formula_under_either_separator(separator):
    text = csv_bytes(["id", "answer"], [["a", each] for each in TEXTS]).decode("utf-8-sig")
    rows = csv.reader(io.StringIO(text, newline=""), delimiter=separator)
    assert not [cell for row in rows for cell in row if cell.lstrip(' "').startswith(tuple("=+-@"))]


def test_csv_keeps_numbers_and_ids():
    data = csv_bytes("abcde", [["0012345", "-0.444", "−2", 1.125, "12345"]])
    assert data.splitlines()[1] == b"'0012345,-0.444,-2,1.1250,12345"


def test_a_workbook_keeps_text_as_text_and_numbers_as_numbers():
    cells = [*TEXTS, -0.444, 1.125, None, 0]
    sheet = (["value"], [[cell] for cell in cells])
    book = openpyxl.load_workbook(io.BytesIO(xlsx_bytes([("a/b", sheet), ("A:B", sheet)])))
    assert book.sheetnames == ["a b", "A B 2"]
    assert [value for (value,) in book.active.values] == ["value", *cells]
    assert {cell.data_type for (cell,) in book.active.rows} == {"s", "n"}
