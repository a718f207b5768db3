import datetime
import tracemalloc
import zipfile

import openpyxl
import pytest
import xlsxwriter
import xlwt
from odf import opendocument, table, text

from estimgui.tables.options import ReadOptions
from estimgui.tables.reader import read_file
from estimgui.text.messages import InputError

ROWS = [
    ["Our survey"],
    [],
    [None, "name", 2021, "as text", "ok"],
    [None, "Anaïs", 1.234, "1,5", True],
    [None, "Bo", 1 / 3, "2,25", False],
    [None, "Cy", 776, 1.125, True],
    [None, "Di", "lost", "#N/A", True],
    [],
    ["Source: our class"],
]
EXPECTED = {
    "name": ["Anaïs", "Bo", "Cy", "Di"],
    "2021": [1.234, 1 / 3, 776, "lost"],
    "as text": [1.5, 2.25, 1.125, None],
    "ok": ["TRUE", "FALSE", "TRUE", "TRUE"],
}


def write_xlsx(path, sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return book


def write_xls(path, sheets):
    book = xlwt.Workbook()
    for name, rows in sheets.items():
        sheet = book.add_sheet(name)
        for r, row in enumerate(rows):
            for c, cell in enumerate(row):
                sheet.write(r, c, cell)
    book.save(path)
    return book


def ods_cell(value):
    if isinstance(value, bool):
        return table.TableCell(valuetype="boolean", booleanvalue=str(value).lower())
    if isinstance(value, int | float):
        return table.TableCell(valuetype="float", value=repr(value))
    cell = table.TableCell(valuetype="string") if value else table.TableCell()
    if value:
        cell.addElement(text.P(text=value))
    return cell


def write_ods(path, sheets):
    book = opendocument.OpenDocumentSpreadsheet()
    for name, rows in sheets.items():
        book.spreadsheet.addElement(sheet := table.Table(name=name))
        for row in rows:
            sheet.addElement(line := table.TableRow())
            for value in row or [None]:
                line.addElement(ods_cell(value))
    book.save(str(path))


@pytest.mark.parametrize("write", [write_xlsx, write_xls, write_ods])
def test_each_format_skips_the_cover_and_finds_the_table(tmp_path, write):
    path = tmp_path / "misnamed.csv"
    write(path, {"Empty": [], "Cover": [["Read me"]], "Data": ROWS, "More": [["x"], [1], [2]]})
    reading = read_file(path)
    assert reading.table.to_columns() == EXPECTED
    assert (reading.used.sheet, reading.used.header_row) == ("Data", 3)
    assert reading.lines.tolist() == [4, 5, 6, 7]
    assert "'More'" in next(n.text for n in reading.table.notices if n.id == "sheets")
    assert read_file(path, ReadOptions(sheet="More")).table.to_columns() == {"x": [1, 2]}
    with pytest.raises(InputError, match="choose from Empty, Cover, Data, More"):
        read_file(path, ReadOptions(sheet="data"))
    with pytest.raises(InputError, match="nothing to read"):
        read_file(path, ReadOptions(sheet="Empty"))


def test_dates_stay_text_and_numbers_can_be_made_text(tmp_path):
    path = tmp_path / "a.xlsx"
    write_xlsx(path, {"S": [["day", "id"], [datetime.date(2020, 1, 2), 7]]})
    read = read_file(path, ReadOptions(types={"id": "text"})).table
    assert read.to_columns() == {"day": ["2020-01-02"], "id": ["7"]}


def test_a_cell_in_the_far_corner_is_refused_before_it_fills_the_memory(tmp_path):
    path = tmp_path / "a.xlsx"
    book = write_xlsx(path, {"S": [["x"], [1]]})
    book["S"]["XFD1048576"].number_format = "0.0"
    book.save(path)
    assert read_file(path).table.rows == 1
    book["S"]["XFD1048576"] = 1
    book.save(path)
    with pytest.raises(InputError, match="row 1,048,576 and column 16,384"):
        read_file(path)


@pytest.mark.parametrize("value", [None, 1])
def test_repeated_ods_cells_count_only_if_they_hold_a_value(tmp_path, value):
    book = opendocument.OpenDocumentSpreadsheet()
    book.spreadsheet.addElement(sheet := table.Table(name="S"))
    for repeats, content in (2, 5), (90_000, value):
        sheet.addElement(row := table.TableRow(numberrowsrepeated=repeats))
        row.addElement(cell := ods_cell(content))
        cell.setAttribute("numbercolumnsrepeated", 1 if content == 5 else 1000)
    book.save(str(path := tmp_path / "a.ods"))
    if value:
        with pytest.raises(InputError, match="row 90,002 and column 1,000"):
            read_file(path)
    else:
        assert read_file(path).table.rows == 2


def test_a_workbook_that_unpacks_too_large_is_refused(tmp_path):
    path = tmp_path / "a.xlsx"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("xl/worksheets/sheet1.xml", "")
        archive.filelist[0].file_size = 600 * 2**20
    with pytest.raises(InputError, match="unpacks to 600 MB"):
        read_file(path)


@pytest.mark.parametrize("write", [write_xlsx, write_xls, write_ods])
def test_a_damaged_workbook_is_refused(tmp_path, write):
    path = tmp_path / "a.xlsx"
    write(path, {"Data": ROWS})
    path.write_bytes(path.read_bytes()[:900])
    with pytest.raises(InputError, match="not a table"):
        read_file(path)


def test_merged_cells_fill_their_range_and_errors_are_gaps(tmp_path):
    rows = [
        ["Our trial"],
        ["dose", "Before", None, "After", None],
        [None, "x", "y", "x", "y"],
        [5, 1.5, 2, 3, "#DIV/0!"],
        [None, 2.5, 7, 4, 6],
    ]
    book = write_xlsx(path := tmp_path / "a.xlsx", {"S": [[None, *row] for row in rows]})
    for span in "B1:F1", "B2:B3", "C2:D2", "E2:F2", "B4:B5":
        book["S"].merge_cells(span)
    book.save(path)
    assert read_file(path).table.to_columns() == {
        "dose": [5, 5],
        "Before x": [1.5, 2.5],
        "Before y": [2, 7],
        "After x": [3, 4],
        "After y": [None, 6],
    }


def test_hidden_rows_are_asked_about(tmp_path):
    rows = [["y"], [4], [600], [6]]
    book = write_xlsx(xlsx := tmp_path / "a.xlsx", {"Other": [], "R&D": rows})
    book["R&D"].row_dimensions[3].hidden = True
    book.save(xlsx)
    write_ods(ods := tmp_path / "a.ods", {"Other": [], "R&D": rows})
    book = opendocument.load(ods)
    book.getElementsByType(table.TableRow)[2].setAttribute("visibility", "filter")
    book.save(str(ods))
    book = write_xls(xls := tmp_path / "a.xls", {"Other": [], "R&D": rows})
    book.get_sheet(1).row(2).hidden = True
    book.save(xls)
    for path in xlsx, ods, xls:
        assert "hidden data in row 3" in read_file(path).table.questions[0].cause
        for answer, cells in ("drop", [4, 6]), ("keep", [4, 600, 6]):
            read = read_file(path, ReadOptions(answers={"hidden_rows": answer})).table
            assert (read.column("y").cells(), read.questions) == (cells, ())


def test_formulas_that_were_never_computed_are_named(tmp_path):
    rows = [["x", "y"], [1, "=A2*2"], [2, 7]]
    write_xlsx(empty := tmp_path / "a.xlsx", {"S": rows})
    with xlsxwriter.Workbook(zeros := tmp_path / "b.xlsx") as book:
        sheet = book.add_worksheet()
        for place, row in enumerate(rows):
            sheet.write_row(place, 0, row)
    for path in empty, zeros:
        read = read_file(path).table
        assert "never computed" in read.questions[0].cause
        assert read.column("y").cells() == [None, 7]


def test_a_password_is_named(tmp_path):
    path = tmp_path / "a.xlsx"
    path.write_bytes(b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"))
    with pytest.raises(InputError, match="password"):
        read_file(path)


def test_a_workbook_without_a_sheet_of_cells_is_refused(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "chart.xlsx") as book:
        chart = book.add_chart({"type": "line"})
        chart.add_series({"values": "=Chart1!$A$1:$A$2"})
        book.add_chartsheet().set_chart(chart)
    with pytest.raises(InputError, match="no sheet with cells"):
        read_file(path)


def test_a_row_number_of_5000_digits_is_refused(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "a.xlsx", "w") as archive:
        archive.writestr("xl/worksheets/1.xml", f'<row r="{"9" * 5000}"><c><v>1</v></c></row>')
    with pytest.raises(InputError, match="not a table"):
        read_file(path)


def test_an_xls_file_with_dates_merged_cells_and_a_stray_far_cell(tmp_path):
    book = write_xls(path := tmp_path / "a.xls", {"S": [["y", "dose", "day"], [4], [6]]})
    sheet = book.get_sheet(0)
    sheet.write_merge(1, 2, 1, 1, 5)
    for row, moment in (1, datetime.date(2020, 1, 2)), (2, datetime.time(9, 30)):
        sheet.write(row, 2, moment, xlwt.easyxf(num_format_str="yyyy-mm-dd hh:mm"))
    sheet.write(65_535, 255, "stray")
    book.save(path)
    tracemalloc.start()
    columns = read_file(path).table.to_columns()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert columns == {"y": [4, 6], "dose": [5, 5], "day": ["2020-01-02", "09:30:00"]}
    assert peak < 200e6
