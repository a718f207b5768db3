"""Every form of one small table must read the same as the clean file."""

import pytest

from estimgui.tables.options import AmbiguousError, ReadOptions
from estimgui.tables.reader import read_file, read_text
from estimgui.text.messages import InputError

CLEAN = "name,mass,count\nAnaïs,1.5,1200\nBo,-0.435,7\nCé,12.25,30\n"
EXPECTED = {"name": ["Anaïs", "Bo", "Cé"], "mass": [1.5, -0.435, 12.25], "count": [1200, 7, 30]}
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")

SAME = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", " | "),
    "spaces": CLEAN.replace(",", "   "),
    "spaces and decimal commas": SEMICOLONS.replace(";", " "),
    "semicolons and decimal commas": SEMICOLONS,
    "tabs and decimal commas": SEMICOLONS.replace(";", "\t"),
    "quoted decimal commas": CLEAN.replace("1.5", '"1,5"')
    .replace("-0.435", '"-0,435"')
    .replace("12.25", '"12,25"'),
    "quoted thousands": CLEAN.replace("1200", '"1,200"'),
    "point thousands": SEMICOLONS.replace("1200", "1.200"),
    "space thousands": SEMICOLONS.replace("1200", "1\u202f200"),
    "swiss thousands": CLEAN.replace("1200", "1'200"),
    "excel hint": "sep=;\n" + SEMICOLONS,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "doubled cr": CLEAN.replace("\n", "\r\r\n"),
    "no last line end": CLEAN.strip(),
    "title": "Survey of 2020\n" + CLEAN,
    "title with commas": "Masses, counts, and names of the class\n\n" + CLEAN,
    "padded titles": "Survey,,\nMade by:,Jo,\n,,\n" + CLEAN,
    "preamble": "Year,2020\nSize,3\n\n" + CLEAN,
    "comments": "# made in 2020, by hand\n" + CLEAN.replace("Bo", "# checked\nBo"),
    "note": CLEAN + "Source: our class\n",
    "note with a number": CLEAN + "\nSource: our class, 2020\n",
    "padded notes": CLEAN + ",,\nNotes:,,\n1,estimated,\n",
    "total": CLEAN + "Total,13.315,1237\n",
    "second table": CLEAN + "\nplace,height,width\nA,1,2\n",
    "units": CLEAN.replace("Anaïs", ",(kg),(n)\nAnaïs"),
    "header again": CLEAN.replace("Bo", "name,mass,count\nBo"),
    "empty rows": "\n\n" + CLEAN.replace("\n", "\n,,\n\n"),
    "empty columns": "".join(f",{line.replace(',', ',,')},,\n" for line in CLEAN.splitlines()),
    "trailing separators": CLEAN.replace("\n", ",\n").replace("count,", "count"),
    "all quoted": "".join('"' + line.replace(",", '","') + '"\n' for line in CLEAN.splitlines()),
    "stray spaces": CLEAN.replace(",", " ,  ").replace("\n", "\xa0\n"),
    "unicode minus": CLEAN.replace("-", "−"),
    "currency": CLEAN.replace("1.5", "$1.5").replace("-0", "-$0").replace("12.25", "$ 12.25"),
    "euros": SEMICOLONS.replace("5;", "5 €;"),
    "accounting": CLEAN.replace("-0.435", "(0.435)"),
    "trailing minus": CLEAN.replace("-0.435", "0.435-"),
    "units in cells": SEMICOLONS.replace("5;", "5 kg;"),
    "full-width digits": CLEAN.replace("1.5", "１．５"),
    "decomposed accents": CLEAN.replace("é", "e\u0301"),
    "markdown": "".join(f"| {line.replace(',', ' | ')} |\n" for line in CLEAN.splitlines()).replace(
        "| Ana", "|---|--:|--:|\n| Ana"
    ),
    "markdown with short rules": "|name|mass|count|\n|-|:-:|-|\n"
    + "".join(f"|{line.replace(',', '|')}|\n" for line in CLEAN.splitlines()[1:]),
    "grid": "".join(f"+---+---+---+\n| {row.replace(',', ' | ')} |\n" for row in CLEAN.split()),
    "tabs typed to line up": CLEAN.replace(",", "\t").replace("Bo", "Bo\t"),
    "whole prices": SEMICOLONS.replace("1200", "1.200,-").replace(";7", ";7,– €"),
    "whole francs": CLEAN.replace("1200", "Fr. 1’200.–").replace(",7", ",7.-"),
    "whole rupees": CLEAN.replace("1200", "Rs. 1200/-"),
    "footnotes": CLEAN.replace("1200", "1200[4]").replace("1.5", "1.5[a][note 2]"),
    "german mean": SEMICOLONS + "Mittelwert;4,4;412\n",
    "maximum": CLEAN + "Maximum,12.25,1200\n",
    "exponents": SEMICOLONS.replace("1200", "1,2E+03").replace("1,5", "+15e-1"),
}


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "data.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_file(path, ReadOptions(**options))

    return read


def notices(reading):
    return {notice.id: notice.text for notice in reading.table.notices}


@pytest.mark.parametrize("form", SAME)
def test_each_form_reads_as_the_clean_file(read, form):
    assert read(SAME[form]).table.to_columns() == EXPECTED
    assert read_text(SAME[form]).table.to_columns() == EXPECTED


def test_percentages_keep_their_number_and_also_give_fractions(read):
    reading = read(CLEAN.replace("5,", "5%,"))
    mass = reading.table.column("mass")
    assert "signs_dropped" in notices(reading)
    assert mass.values.tolist() == EXPECTED["mass"]
    assert mass.fractions == pytest.approx([0.015, -0.00435, 0.1225])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_encodings(read, encoding):
    assert read(SAME["euros"].encode(encoding)).table.to_columns() == EXPECTED


def test_a_clean_file_has_no_notices_and_says_how_it_was_read(read):
    reading = read(SEMICOLONS)
    types = {"name": "text", "mass": "number", "count": "number"}
    assert reading.used == ReadOptions(None, 1, ";", ",", "utf-8", types)
    assert not reading.table.notices


@pytest.mark.parametrize("form", SAME)
def test_the_choices_made_read_the_same_when_given(read, form):
    used = read(SAME[form]).used
    assert read(SAME[form], **vars(used)).table.to_columns() == EXPECTED


SHAPES = [
    ("1.5,2\n3,4\n", {"Column 1": [1.5, 3], "Column 2": [2, 4]}),
    ("1,5;2,5\n3,5;4\n", {"Column 1": [1.5, 3.5], "Column 2": [2.5, 4]}),
    ("a,1\nb,2\nc,3\n", {"Column 1": ["a", "b", "c"], "Column 2": [1, 2, 3]}),
    ("a,NA\nb,2\nc,3\n", {"Column 1": ["a", "b", "c"], "Column 2": [None, 2, 3]}),
    ("My data\n1.5,2,3\n3,4,5\n", {"Column 1": [1.5, 3], "Column 2": [2, 4], "Column 3": [3, 5]}),
    ("3\n1\n2\n", {"Column 1": [3, 1, 2]}),
    ("7", {"Column 1": [7]}),
    ("3 1 2.5", {"Column 1": [3, 1, 2.5]}),
    ("3,1,2,8\n", {"Column 1": [3, 1, 2, 8]}),
    ("yes\nno\nYes\n", {"Column 1": ["yes", "no", "Yes"]}),
    ("toss\nH\nT\nH\n", {"toss": ["H", "T", "H"]}),
    (",x\n0,5\n1,6\n", {"Column 1": [0, 1], "x": [5, 6]}),
    ('"x" "y"\n"1" 5 7\n"2" 6 8\n', {"Column 1": [1, 2], "x": [5, 6], "y": [7, 8]}),
    ("x\ty\nA\t5\t7\nB\t6\t8\n", {"Column 1": ["A", "B"], "x": [5, 6], "y": [7, 8]}),
    ("x,x,x (2)\n1,2,3\n", {"x": [1], "x (3)": [2], "x (2)": [3]}),
    ("state,2021\nA,1.5\nB,2\n", {"state": ["A", "B"], "2021": [1.5, 2]}),
    ("2019,2020\n1.5,2\n3,4\n", {"2019": [1.5, 3], "2020": [2, 4]}),
    ("dose,10,20\n1,5,6\n2,7,8\n", {"dose": [1, 2], "10": [5, 7], "20": [6, 8]}),
    (",0,1\n0,5.5,6\n1,7,8\n", {"Column 1": [0, 1], "0": [5.5, 7], "1": [6, 8]}),
    ("A,2019\nB,2020\nC,2018\n", {"Column 1": ["A", "B", "C"], "Column 2": [2019, 2020, 2018]}),
    ("Gewicht\n1,5\n2,25\n", {"Gewicht": [1.5, 2.25]}),
    ("1,5\n2,25\n3\n", {"Column 1": [1.5, 2.25, 3]}),
    ("Body mass\n1 234\n987\n", {"Body mass": [1234, 987]}),
    ("Body mass (kg)\n1.5\n2\n", {"Body mass (kg)": [1.5, 2]}),
    ("Weights, by hand\n\nw\n1.5\n2\n3\nSource: me, 2020\n", {"w": [1.5, 2, 3]}),
    ("x,y\n1,5\n2,25\n", {"x": [1, 2], "y": [5, 25]}),
    ("Smith, John\nx;y\n1,5;2\n2,5;3\n", {"x": [1.5, 2.5], "y": [2, 3]}),
    ("x,y\n1,5;2,5\n2,5;3\n", {"x": [1.5, 2.5], "y": [2.5, 3]}),
    ("x,y\n1,5 2,5\n2,5 3,5\n", {"x": [1.5, 2.5], "y": [2.5, 3.5]}),
    ("x, y\n1,5\t2,5\n2,5\t3\n", {"x": [1.5, 2.5], "y": [2.5, 3]}),
    ("x, y\n1, 5\n2, 25\n", {"x": [1, 2], "y": [5, 25]}),
    ("x y\n1 234\n2 345\n", {"x": [1, 2], "y": [234, 345]}),
    ("# x y\n1 2\n3 4\n", {"x": [1, 3], "y": [2, 4]}),
    ("#,x\n1,2\n3,4\n", {"#": [1, 3], "x": [2, 4]}),
    ("Body mass   Height\n1   2\n3   4\n", {"Body mass": [1, 3], "Height": [2, 4]}),
    ("city\nNew York\nOslo\nSan José\n", {"city": ["New York", "Oslo", "San José"]}),
    ("id\tok\nItem 1\tyes\nItem 2\tno\n", {"id": ["Item 1", "Item 2"], "ok": ["yes", "no"]}),
    ("tags,x\na;b,1\nc;d,2\n", {"tags": ["a;b", "c;d"], "x": [1, 2]}),
    ("who;x\nLi, J;1\nNg, K;2\n", {"who": ["Li, J", "Ng, K"], "x": [1, 2]}),
    ('x,"two\nlines"\n1,"a,\nb"\n2,c\n', {"x": [1, 2], "two lines": ["a,\nb", "c"]}),
    ("a;b\n0,125;1,250\n0,5;2,375\n", {"a": [0.125, 0.5], "b": [1.25, 2.375]}),
    ("a;b\n1,125;1,250\n", {"a": [1.125], "b": [1.25]}),
    ("a\tb\n1.125\t1.250\n", {"a": [1.125], "b": [1.25]}),
    ("a\tb\n1.5\t2,5\n3\t4\n", {"a": [1.5, 3], "b": [2.5, 4]}),
    ("a\n1,234,567\n2,345\n", {"a": [1234567, 2345]}),
    ("a;b\n1.234,5;1\n2.345;2\n", {"a": [1234.5, 2345], "b": [1, 2]}),
    ("x,y\n1,2\n3\n4,\n5.5,6\n", {"x": [1, 3, 4, 5.5], "y": [2, None, None, 6]}),
    ("who,x\nAl,1\nBo,2\nCy,\n", {"who": ["Al", "Bo", "Cy"], "x": [1, 2, None]}),
    ("who,x\nAl,absent\nBo,2\nCy,3\n", {"who": ["Al", "Bo", "Cy"], "x": ["absent", 2, 3]}),
    ("who,x\nAl,1\nBo,2\nCy,absent\n", {"who": ["Al", "Bo", "Cy"], "x": [1, 2, "absent"]}),
    ("x\nabout 1.5\n2\n3\n", {"x": ["about 1.5", 2, 3]}),
    ("Heights\nHeight\n2\n3\n", {"Height": [2, 3]}),
    ("x\n1\n2\n10²\n", {"x": [1, 2, "10²"]}),
    ("t,a\nms,-\n1,2\n", {"t": [1], "a": [2]}),
    ("x\n1\n2\n3\nTotal\n6\n", {"x": [1, 2, 3]}),
    ("1 2 3\n4 5 6\n7\n", {"Column 1": [1, 2, 3, 4, 5, 6, 7]}),
    ("H T H", {"Column 1": ["H", "T", "H"]}),
    ("5 000\n12 000\n", {"Column 1": [5000, 12000]}),
    ("Data\n1;2\n3;4\n", {"Column 1": [1, 3], "Column 2": [2, 4]}),
    ("Survey 2020\nx\ty\n1\t2\n3\t4\n", {"x": [1, 3], "y": [2, 4]}),
    ("Survey 2020\nx y\n1 2\n3 4\n", {"x": [1, 3], "y": [2, 4]}),
    ("x tag\n1.5 a;b\n2 a;b\n", {"x": [1.5, 2], "tag": ["a;b", "a;b"]}),
    ("x\n1\n2\nlost\n", {"x": [1, 2, "lost"]}),
    ("drug,x\nNone,1\n-,2\nNA,3\n", {"drug": ["None", "-", None], "x": [1, 2, 3]}),
    ("x\n1\n2\n3\n4\n1_0\ninf\n1e999\n", {"x": [1, 2, 3, 4, "1_0", "inf", "1e999"]}),
    ("d,x\n1.2.2020,1\n2020-03-04,2\n", {"d": ["1.2.2020", "2020-03-04"], "x": [1, 2]}),
    ("<b>x</b>,=1+1\n1,2\n", {"<b>x</b>": [1], "=1+1": [2]}),
    ('"x","g"\n"1",2.5,"a"\n"2",3,"b"\n', {"Column 1": [1, 2], "x": [2.5, 3], "g": ["a", "b"]}),
    ("x g\n0 2.5 a\n1 3 b\n", {"Column 1": [0, 1], "x": [2.5, 3], "g": ["a", "b"]}),
    ("x tag\n1 a,b\n2 a,b\n", {"x": [1, 2], "tag": ["a,b", "a,b"]}),
    ("g pets\nm cat;dog\nf dog\n", {"g": ["m", "f"], "pets": ["cat;dog", "dog"]}),
    ("x,day\n6,5 Jan 2020\n5,6 May 2021\n", {"x": [6, 5], "day": ["5 Jan 2020", "6 May 2021"]}),
    ('a,b\nA," $1,200.00 "\nB, $(5.00)\nC, $-  \n', {"a": ["A", "B", "C"], "b": [1200, -5, 0]}),
    ("Gewicht\n70,5 kg\n65,2 kg\n", {"Gewicht": [70.5, 65.2]}),
    ("Body mass\n12 kg\n13 kg\n", {"Body mass": [12, 13]}),
    ("12 kg\n13 kg\n14 kg\n", {"Column 1": [12, 13, 14]}),
    ("lb,kg\n11,5\n22,10\n", {"lb": [11, 22], "kg": [5, 10]}),
    ("who,x\nAl,5\nBo,9\nMax,8\n", {"who": ["Al", "Bo", "Max"], "x": [5, 9, 8]}),
    ("id,x\n1,5\n2,6\n3,7\nMean score,6\nN,3\n", {"id": [1, 2, 3], "x": [5, 6, 7]}),
    ("x,y\n1,\n2,\n", {"x": [1, 2], "y": [None, None]}),
]


@pytest.mark.parametrize(("text", "expected"), SHAPES)
def test_shapes(text, expected):
    assert read_text(text).table.to_columns() == expected


@pytest.mark.parametrize(
    "gap",
    ["", "NA", "n/a", "#N/A", ".", "..", "NaN", "null", "None", "-", "—", "?", "***", "#DIV/0!"],
)
def test_gaps_are_missing_rather_than_text(gap):
    table = read_text(f"x,y\n{gap},1\n2,{gap}\n3,4\n{gap},5\n").table
    assert table.to_columns() == {"x": [None, 2, 3, None], "y": [1, None, 4, 5]}
    assert not table.notices


@pytest.mark.parametrize(
    ("text", "option", "readings"),
    [
        ("a\tb\n1,234\t1\n2,500\t2\n", "decimal", {".": [1234, 2500], ",": [1.234, 2.5]}),
        ("a;b\n1.234;1\n2.500;2\n", "decimal", {".": [1.234, 2.5], ",": [1234, 2500]}),
        ("a\n1.250\n776\n", "decimal", {".": [1.25, 776], ",": [1250, 776]}),
        ("a;b\n1,250;1\n776;2\n", "decimal", {".": [1250, 776], ",": [1.25, 776]}),
        ("a\n1.5\n2,5\n", "decimal", {".": [1.5, "2,5"], ",": ["1.5", 2.5]}),
        ("a\n1.234\n2.345\n3,5\n", "decimal", {".": [1.234, 2.345, "3,5"], ",": [1234, 2345, 3.5]}),
        ("1,5\n2,25\n", "separator", {"": [1.5, 2.25], ",": [1, 2]}),
        ("mass,kg\n1,05\n2,25\n", "separator", {"": [1.05, 2.25], ",": [1, 2]}),
        ("mass,kg\n1,5\n2,25\n", "separator", {"": [1.5, 2.25], ",": [1, 2]}),
        ("1,5, 2, 3\n", "separator", {"": [1.5, 2, 3], ",": [1, 5, 2, 3]}),
        ("mass, kg\n1,5\n2,25\n", "separator", {"": [1.5, 2.25], ",": [1, 2]}),
    ],
)
def test_what_is_ambiguous_is_asked_and_each_answer_is_obeyed(text, option, readings):
    with pytest.raises(AmbiguousError, match=f"--{option} comma") as caught:
        read_text(text)
    assert set(caught.value.answers.values()) == set(readings)
    for answer, cells in readings.items():
        assert read_text(text, ReadOptions(**{option: answer})).table.columns[0].cells() == cells


def test_one_cell_with_the_other_mark_is_left_out_rather_than_guessed():
    reading = read_text("x\ty\n" + "1.5\t1\n" * 9 + "0,435\t1\n")
    assert reading.table.columns[0].cells()[-1] == "0,435"
    assert "row 11" in notices(reading)["text_left_out"]


def test_the_deciding_cell_may_be_far_down():
    table = read_text("x\ty\n" + "1,250\t1\n" * 30_000 + "0,5\t1\n").table
    assert table.column("x").values[[0, -1]].tolist() == [1.25, 0.5]


def test_text_among_numbers_is_counted_by_its_rows_in_the_file():
    reading = read_text("Title\n\nx,y\n1,1\noops,2\n\n3,3\n<5,4\n5,5\n")
    assert "2 cells" in notices(reading)["text_left_out"]
    assert "rows 5 and 8" in notices(reading)["text_left_out"]


@pytest.mark.parametrize("text", ["x,y\n1,2\n1,234,5\n3,4\n5,6.5\n", "x y\n1 2\n5\n3 4\n5 6.5\n"])
def test_a_row_whose_cells_have_slid_is_left_out(text):
    reading = read_text(text)
    assert reading.table.to_columns() == {"x": [1, 3, 5], "y": [2, 4, 6.5]}
    assert "row 3" in notices(reading)["uneven_rows"]


@pytest.mark.parametrize(
    ("form", "id"),
    [("total", "notes"), ("title", "titles"),
     ("quoted thousands", "thousands"), ("accounting", "negatives"),
     ("second table", "second_table"), ("units in cells", "unit_dropped")],
)  # fmt: skip
def test_every_liberty_is_reported(form, id):
    assert id in notices(read_text(SAME[form]))


def test_a_short_row_is_kept_and_reported():
    assert "row 3 of" in notices(read_text("x,y,z\n1,2,3\n4,5\n6,7,8\nSource: us\n"))["short_rows"]


def test_oddities_deep_in_a_long_file():
    rows = "".join(f"{n},{n}.5\n" for n in range(25_000))
    table = read_text(f"x,y\n{rows}\n,\nx,y\n# more\n{rows}NA,lost\n{rows}Source: us\n").table
    assert table.rows == 75_001
    assert dict(table.column("y").texts) == {50_000: "lost"}
    assert table.column("y").values[-1] == 24_999.5


def test_a_long_column_of_amounts_keeps_its_odd_cells_apart():
    odd = ["($5.00)", "NA", "$ -", "1e3", "a, b-", "$1,2.5"]
    reading = read_text("x\ty\n" + "".join(f"{c}\t1\n" for c in ["$1,234.50"] * 200 + odd))
    assert reading.table.column("x").cells()[199:] == [1234.5, -5, None, 0, 1000, *odd[-2:]]
    assert "($5.00) as -5" in notices(reading)["negatives"]


def test_choices_override_detection(read):
    assert read("1,2\n3,4.5\n", header_row=1).table.names == ("1", "2")
    assert read("x,y\n3,4.5\n5,6\n", header_row=0).table.columns[0].cells() == ["x", 3, 5]
    assert read("a:b\n1:2\n", separator=":").table.names == ("a", "b")
    assert read("Рост\n1\n".encode("cp1251"), encoding="cp1251").table.names == ("Рост",)
    typed = read("id,x\n007,a\n08,b\n9,3\n", types={"id": "text", "x": "number"}).table
    assert typed.to_columns() == {"id": ["007", "08", "9"], "x": [None, None, 3]}


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("", {}, "nothing to read"),
        (" \n,,\n", {}, "nothing to read"),
        ("x,y\n", {}, "no rows of data"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", {}, "not a table"),
        (b"PK\x03\x04broken", {}, "not a table"),
        ("<html><table>", {}, "not a table"),
        ('[{"x": 1}]', {}, "not a table"),
        ('x,y\n1,"a\n2,b\n3,c\n', {}, "row 2 is never closed"),
        ("x,y\n1,5,2,5\n3,5,4,5\n", {}, "2 names but the rows have 4 cells, so decimal commas"),
        ("x,g\n1,5,a\n3,5,b\n", {}, "2 names but the rows have 3"),
        ("body mass height\n1 2\n3 4\n", {}, "quotes around names"),
        (CLEAN, {"header_row": 9}, "no row 9"),
        (CLEAN, {"header_row": -1}, "no row -1"),
        (CLEAN, {"encoding": "klingon"}, "no encoding 'klingon'"),
        (CLEAN, {"encoding": "ascii"}, "--encoding"),
        (CLEAN, {"sheet": "one"}, "no sheet 'one'"),
        (CLEAN, {"types": {"age": "text"}}, "no column 'age'"),
    ],
)
def test_refusals_name_the_cause(read, content, options, message):
    with pytest.raises(InputError, match=message):
        read(content, **options)


def test_limits(read, tmp_path):
    with pytest.raises(InputError, match="1,000,000 rows"):
        read("x\n" + "1\n" * 1_100_000)
    with pytest.raises(InputError, match="1,001 columns"):
        read(("1.5," * 1000 + "1\n") * 2)
    assert len(read(("1.5," * 999 + "1\n") * 2).table.columns) == 1000
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(101 * 2**20)
    with pytest.raises(InputError, match="100 MB"):
        read_file(tmp_path / "big.csv")
    with pytest.raises(InputError, match="Cannot open"):
        read_file(tmp_path / "absent.csv")


def test_a_file_with_only_a_byte_order_mark_is_refused(tmp_path):
    (path := tmp_path / "empty.csv").write_bytes("\ufeff".encode())
    with pytest.raises(InputError):
        read_file(path)


def test_a_table_far_down_the_file_is_found():
    assert read_text("\n" * 500 + "x\n1.5\n2\n").table.to_columns() == {"x": [1.5, 2]}
