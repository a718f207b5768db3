"""Refuse a small workbook that would fill the memory: a sheet is held as a full rectangle."""

import io
import re
import zipfile
from collections.abc import Iterator
from typing import IO

from estimgui.tables.sheet_markup import column_place
from estimgui.tables.table import MAX_COLUMNS
from estimgui.text.messages import InputError

_MAX_MEGABYTES = 500
_MAX_CELLS = 25_000_000
_BLOCK = 2**20
Extent = tuple[int, int]
"""The last row and the last column that hold a value."""


def check_unpacked(data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        megabytes = sum(entry.file_size for entry in archive.infolist()) / 2**20
        if megabytes > _MAX_MEGABYTES:
            raise InputError(
                f"The workbook unpacks to {megabytes:,.0f} MB and the limit is {_MAX_MEGABYTES} "
                "MB; save only the sheet that you need, as CSV."
            )
        for name in filter(
            re.compile(r"xl/worksheets/.*\.xml$|content\.xml").match, archive.namelist()
        ):
            with archive.open(name) as stream:
                for rows, columns in (_ods if name == "content.xml" else _xlsx)(stream):
                    if columns > MAX_COLUMNS or rows * columns > _MAX_CELLS:
                        raise InputError(
                            f"A sheet reaches row {rows:,} and column {columns:,}, which is too "
                            "large; delete any stray cells, or save only the table that you need."
                        )


def _pieces(stream: IO[bytes], tag: bytes) -> Iterator[bytes]:
    """Large blocks, cut only where the tag starts."""
    held: list[bytes] = []
    while block := stream.read(_BLOCK):
        before, found, after = block.rpartition(tag)
        if found:
            yield b"".join([*held, before])
            held = []
        held.append(found + after)
    yield b"".join(held)


def _xlsx(stream: IO[bytes]) -> Iterator[Extent]:
    """Columns up to Z are not looked for, since no sheet that narrow is too large."""
    rows = columns = 0
    for piece in _pieces(stream, b"<row "):
        for letters in set(re.findall(rb'<c r="([A-Z]{2,3})\d+"[^>/]*>', piece)):
            columns = max(columns, column_place(letters))
        last_value = max(piece.rfind(b"</v>"), piece.rfind(b"</is>"), 0)
        if row := re.match(rb'<row r="(\d+)"', piece[piece.rfind(b"<row ", 0, last_value) :]):
            rows = int(row[1])
        if last_value:
            yield rows, columns


def _ods(stream: IO[bytes]) -> Iterator[Extent]:
    """One element may stand for many equal rows or cells."""
    rows = columns = 0
    for piece in _pieces(stream, b"<table:table-row"):
        for row in piece.split(b"<table:table-row")[1:]:
            repeated = re.match(rb'[^>]*rows-repeated="(\d+)', row)
            rows += int(repeated[1]) if repeated else 1
            if (last_value := row.rfind(b"office:value-type")) >= 0:
                cells = row[: row.find(b">", last_value)]
                extra = sum(int(n) - 1 for n in re.findall(rb'columns-repeated="(\d+)', cells))
                columns = max(columns, cells.count(b"<table:table-cell") + extra)
                yield rows, columns
            if b"</table:table>" in row:
                rows = columns = 0
