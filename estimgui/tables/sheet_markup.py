"""What a sheet's XML says and calamine does not: hidden rows, and formulas without a value."""

import io
import re
import zipfile
from dataclasses import dataclass, field
from html import unescape

Place = tuple[int, int]
"""A row and a column, from 0."""
_FORMULA = rb'<c r="([A-Z]+)(\d+)"[^>/]*><f[ >/][^<]*(?:</f>)?'
_NO_VALUE = rb"(?:<v ?/>|<v></v>)?</c>"


@dataclass(frozen=True)
class Markup:
    hidden: set[int] = field(default_factory=set)
    uncomputed: list[Place] = field(default_factory=list)
    merged: list[tuple[Place, Place]] = field(default_factory=list)


def markup_of(data: bytes, sheet: str) -> Markup:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = set(archive.namelist())
        if "content.xml" in parts:
            return _ods(archive.read("content.xml"), sheet)
        if not parts >= {"xl/workbook.xml", "xl/_rels/workbook.xml.rels"}:
            return Markup()
        book = archive.read("xl/workbook.xml")
        key = _attribute(_tag(book, "name", sheet), r"\w+:id")
        target = _attribute(_tag(archive.read("xl/_rels/workbook.xml.rels"), "Id", key), "Target")
        path = target[1:] if target.startswith("/") else f"xl/{target}"
        if path not in parts:
            return Markup()
        return _xlsx(archive.read(path), b'fullCalcOnLoad="1"' in book)


def column_place(letters: bytes) -> int:
    """1 for column A."""
    return sum((code - 64) * 26**power for power, code in enumerate(reversed(letters)))


def _attribute(tag: bytes, name: str) -> str:
    found = re.search(rf'\s{name}="([^"]*)"', tag.decode(errors="replace"))
    return unescape(found[1]) if found else ""


def _tag(xml: bytes, attribute: str, value: str) -> bytes:
    tags = re.findall(rb"<(?:\w+:)?(?:sheet|Relationship) [^>]*>", xml)
    return next((tag for tag in tags if _attribute(tag, attribute) == value), b"")


def _xlsx(xml: bytes, is_stale: bool) -> Markup:
    def place(letters: bytes, row: bytes) -> Place:
        return int(row) - 1, column_place(letters) - 1

    tags = re.findall(rb'<row [^>]*hidden="(?:1|true)"[^>]*', xml) if b"hidden=" in xml else []
    hidden = {int(row) - 1 for tag in tags if (row := _attribute(tag, "r")).isdecimal()}
    cells = []
    if b"<f" in xml:
        # A formula that gives empty text was computed. Some writers put 0 for every formula.
        found = re.finditer(_FORMULA + _NO_VALUE, xml)
        cells = [match.groups() for match in found if b't="str"' not in match[0]]
        if is_stale and not re.search(_FORMULA + rb"<v>(?!0?<)", xml):
            cells += re.findall(_FORMULA + rb"<v>0<", xml)
    ranges = re.findall(rb'mergeCell ref="([A-Z]+)(\d+):([A-Z]+)(\d+)"', xml)
    merged = [(place(*each[:2]), place(*each[2:])) for each in ranges]
    return Markup(hidden, [place(*cell) for cell in cells], merged)


def _ods(xml: bytes, sheet: str) -> Markup:
    def number(tag: bytes, name: str) -> int:
        text = _attribute(tag, f"table:number-{name}")
        return int(text) if text.isdecimal() else 1

    hidden: set[int] = set()
    merged = []
    tables = xml.split(b"<table:table ")[1:] if re.search(rb"-spanned=|:visibility=", xml) else []
    named = (t for t in tables if _attribute(b" " + t[: t.find(b">")], "table:name") == sheet)
    row = 0
    for line in re.split(rb"<table:table-row(?=[ >/])", next(named, b""))[1:]:
        tag = line[: line.find(b">")]
        repeats, column = number(tag, "rows-repeated"), 0
        if _attribute(tag, "table:visibility") in ("collapse", "filter") and b"value-type" in line:
            hidden.update(range(row, row + repeats))
        for cell in re.findall(rb"<table:(?:covered-)?table-cell[^>]*", line * (b"-span" in line)):
            down, across = number(cell, "rows-spanned"), number(cell, "columns-spanned")
            if down * across > 1:
                merged.append(((row, column), (row + down - 1, column + across - 1)))
            column += number(cell, "columns-repeated")
        row += repeats
    return Markup(hidden, [], merged)
