"""Tables written in any dialect come back the same, or the reader asks."""

import csv
import io

from hypothesis import given, settings
from hypothesis import strategies as st

from estimgui.tables.options import AmbiguousError, ReadOptions
from estimgui.tables.reader import read_file, read_text
from estimgui.tables.table import Table
from estimgui.tables.writer import csv_bytes, table_text

seeded = settings(derandomize=True, max_examples=80, deadline=None, database=None)
NAMES = ["x", "Body mass", "größe", "a,b", "t (s)", 'say "hi"', "<b>x</b>", "=1+1", "p;q"]
WORDS = ["yes", "No", "Zoë", "New York", "Li, J", "a;b", '5" nail', "B2"]
rounded = st.builds(lambda n, d: n / 10**d, st.integers(-(10**7), 10**7), st.integers(0, 4))


@st.composite
def tables(draw, names, numbers, words):
    height = draw(st.integers(2, 7))
    columns = {}
    for name in draw(st.lists(names, min_size=1, max_size=4, unique=True)):
        kind = draw(st.sampled_from([numbers, words])) if columns else numbers
        first = [draw(kind), draw(kind)]
        columns[name] = first + [draw(kind | st.none()) for _ in range(height - 2)]
    return columns


def spell(cell, mark, grouped, minus, gap):
    if not isinstance(cell, float):
        return gap if cell is None else cell
    text = format(cell, ",.4f" if grouped else ".4f").rstrip("0").rstrip(".").replace("-", minus)
    return text if mark == "." else text.translate(str.maketrans(".,", ",."))


@seeded
@given(
    columns=tables(st.sampled_from(NAMES), rounded, st.sampled_from(WORDS)),
    separator=st.sampled_from(",;\t| "),
    style=st.tuples(
        st.sampled_from(".,"), st.booleans(), st.sampled_from("-−"), st.sampled_from(["NA", "."])
    ),
    ending=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    title=st.sampled_from(["", "Results of the class survey\n\n"]),
)
def test_dialects(tmp_path_factory, columns, separator, style, ending, encoding, title):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator=ending)
    writer.writerow(columns)
    rows = zip(*columns.values(), strict=True)
    writer.writerows([spell(cell, *style) for cell in row] for row in rows)
    content = title + text.getvalue()
    path = tmp_path_factory.getbasetemp() / "dialect.csv"
    path.write_bytes(
        (content.replace("−", "–") if encoding == "cp1252" else content).encode(encoding)
    )
    told = ReadOptions(separator=separator, decimal=style[0])
    assert read_file(path, told).table.to_columns() == columns
    try:
        found = read_file(path).table
    except AmbiguousError:
        return
    # Only habit can settle a file whose every mark could be a thousands separator, and it says so.
    if not {"decimal_assumed", "thousands"} & {notice.id for notice in found.notices}:
        assert found.to_columns() == columns


awkward = st.sampled_from([*WORDS, "12", "NA", "-", "=A1", "'=A1", "'tis", "a\tb", "two\nlines"])


@seeded
@given(
    tables(
        st.sampled_from([*NAMES, "2021", "1.5", "NA", "-x"]),
        rounded | st.floats(allow_nan=False, allow_infinity=False),
        awkward,
    )
)
def test_table_text_reads_back_identically(columns):
    assert read_text(table_text(Table.from_columns(columns))).table.to_columns() == columns


def test_csv_suits_excel_and_text_never_becomes_a_formula(tmp_path):
    header = ["=1+1", "größe", "note"]
    data = csv_bytes(
        header, [[-1.5, 3, "@cmd"], [0.1 + 0.2, float("nan"), "-a,b"], [1e-9, None, ""]]
    )
    assert data.decode() == (
        "\ufeff'=1+1,größe,note\r\n-1.5,3,'@cmd\r\n0.30000000000000004,,\"'-a,b\"\r\n1e-09,,\r\n"
    )
    (path := tmp_path / "a.csv").write_bytes(data)
    table = read_file(path).table
    assert list(table.names) == header
    assert table.column("note").cells() == ["@cmd", "-a,b", None]
