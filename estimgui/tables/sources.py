"""The rows of a text file or of a workbook's sheet, before anything is made of them."""

import csv
import io
import re
import zipfile
import zlib
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import cast

from estimgui.tables import pasted, separators
from estimgui.tables.cells import Row, is_number, raw_cell
from estimgui.tables.options import ChoiceError, ReadOptions
from estimgui.tables.sheet_markup import Place, markup_of
from estimgui.tables.table import MAX_ROWS, check_size
from estimgui.tables.unpacked import check_unpacked
from estimgui.text.messages import InputError, Notice

MAX_BYTES = 100 * 2**20
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_NOT_A_TABLE = re.compile(
    r'(?i)\s*(<(!doctype|html|\?xml|table|meta)\b|%PDF|\{\\rtf|[\[\s]*\{\s*")'
)

_DAMAGE = (zipfile.BadZipFile, zlib.error, RuntimeError, ValueError, EOFError)


@dataclass(frozen=True)
class RawRows:
    rows: Iterator[Row]
    separator: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    notices: tuple[Notice, ...] = ()
    hidden: Collection[int] = ()
    uncomputed: Collection[int] = ()
    """These two hold rows of the sheet, from 1."""


def open_source(data: bytes, options: ReadOptions) -> RawRows:
    if data.startswith((_ZIP, _OLD_EXCEL)):
        return _open_workbook(data, options.sheet)
    if options.sheet is not None:
        raise InputError(f"This is a text file and has no sheet {options.sheet!r}; drop --sheet.")
    return _open_text(data, options.encoding or _encoding_of(data), options.separator)


def first_lines(start: bytes) -> str:
    """The start of a text file, as well as it can be shown; nothing for a workbook."""
    if start.startswith((_ZIP, _OLD_EXCEL)):
        return ""
    return "\n".join(start.decode(_encoding_of(start), "replace").splitlines()[:40])


def _encoding_of(data: bytes) -> str:
    import chardet

    # Unicode, and the code pages that Excel writes: a table has too few letters to tell more apart.
    likely = (
        *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
        *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp932", "cp949", "gb18030"),
    )
    found = chardet.detect(
        data.rstrip(b"\x1a"), max_bytes=MAX_BYTES, include_encodings=likely, compat_names=False
    )
    if found["encoding"] is None:
        raise _not_a_table()
    return "utf-8" if found["encoding"] == "utf-8-sig" else found["encoding"]


def _not_a_table() -> InputError:
    return InputError("This is not a table that can be read; save it as CSV, xlsx, xls or ods.")


def _open_text(data: bytes, encoding: str, separator: str | None) -> RawRows:
    # Counting line ends refuses a long file without reading it. Some room is left for titles.
    if (ends := data.count(b"\n")) > MAX_ROWS:
        check_size(ends - data.count(b"\n\n") - data.count(b"\n\r\n") - 1000, 0)
    lines: Iterator[str] = chain.from_iterable(_blocks_of_lines(data, encoding))
    head = list(islice(lines, 300))
    if head:
        head[0] = head[0].lstrip("\ufeff")
    if _NOT_A_TABLE.match("".join(head[:3])):
        raise _not_a_table()
    if head and (told := re.fullmatch(r'"?sep=(.)"?\s*', head[0])):  # Excel's own hint
        head[0], separator = "\n", told[1] if separator is None else separator
    if len(head) < 300 and not separator and (lists := pasted.as_named_lists(head)):
        return RawRows(iter(cast(list[Row], lists)), "", encoding)
    if len(head) < 300 and not separator and (found := pasted.as_list(head, separator == "")):
        cells, notices = found
        return RawRows(iter([[cell] for cell in cells]), "", encoding, notices=tuple(notices))
    head, lines, notices = pasted.undecorate(head, lines)
    sample, lines = _sample(head), chain(head, lines)
    if separator in (None, " ") and (edges := pasted.frame_edges(sample)):
        frame = cast(Iterator[Row], pasted.split_frame(lines, edges))
        return RawRows(frame, " ", encoding, notices=tuple(notices))
    try:
        separator = separators.detect(sample) if separator is None else separator
        width = separators.usual_width(sample, separator)
    except csv.Error as error:
        raise _open_quote(1) from error
    rows = chain.from_iterable(_blocks_of_rows(lines, separator, width, quoted=b'"' in data))
    return RawRows(cast(Iterator[Row], rows), separator, encoding, notices=tuple(notices))


def _sample(head: list[str]) -> list[str]:
    """Enough lines to judge by: fewer of them, and only their starts, if they are very long."""
    longest = max([1, *map(len, head)])
    return [line[:50_000] for line in head[: max(10, min(150, 10_000 // longest))]]


def _blocks_of_lines(data: bytes, encoding: str) -> Iterator[list[str]]:
    try:
        stream = io.TextIOWrapper(io.BytesIO(data), encoding)
        while lines := stream.readlines(2**16):
            if "\0" in "".join(lines):
                raise _not_a_table()
            yield lines
    except LookupError as error:
        raise InputError(f"There is no encoding {encoding!r}; try utf-8 or cp1252.") from error
    except UnicodeError as error:
        raise ChoiceError(
            f"The file is not {encoding} text", "name its encoding with --encoding"
        ) from error


def _blocks_of_rows(
    lines: Iterator[str], separator: str, width: int, quoted: bool
) -> Iterator[list[list[str]]]:
    rows = separators.split(lines, separator, width)
    done = 0
    try:
        while block := list(islice(rows, 200)):
            if quoted and "\n" in "".join(map("".join, block)):
                for number, row in enumerate(block, start=done + 1):
                    if _cell_holds_rows(row, separator, width):
                        raise _open_quote(number)
            done += len(block)
            yield block
    except csv.Error as error:
        raise _open_quote(done + 1) from error


def _cell_holds_rows(row: list[str], separator: str, width: int) -> bool:
    """Whether a cell of several lines is really rows of data behind a stray quotation mark."""
    inner = (line.split(separator or "\0") for cell in row for line in cell.split("\n")[1:])
    return any(len(cells) == width and any(map(is_number, cells)) for cells in inner)


def _open_quote(row: int) -> InputError:
    return InputError(
        f'A quotation mark (") in or below row {row} is never closed, or a cell there is far too '
        "long; correct it and try again."
    )


def _open_workbook(data: bytes, name: str | None) -> RawRows:
    import python_calamine as calamine

    try:
        if data.startswith(_OLD_EXCEL) and "EncryptedPackage".encode("utf-16-le") in data:
            raise calamine.PasswordError
        if data.startswith(_ZIP):
            check_unpacked(data)
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        tabs = [tab for tab in book.sheets_metadata if tab.typ == calamine.SheetTypeEnum.WorkSheet]
        names = tuple(tab.name for tab in tabs)
        if not names:
            raise InputError("The workbook has no sheet with cells; save the table as CSV.")
        if name is not None and name not in names:
            raise InputError(f"There is no sheet {name!r}; choose from {', '.join(names)}.")
        visible = [tab.name for tab in tabs if tab.visible == calamine.SheetVisibleEnum.Visible]
        sheets = []
        for candidate in [name] if name is not None else visible or names:
            sheet = book.get_sheet_by_name(candidate, load_merged_cells=False)
            check_size(sheet.height - 1000, sheet.width)
            sheets.append(sheet)
            # A cover sheet has words only.
            top = islice(sheet.iter_rows(), 100) if sheet.height else ()
            if sum(any(is_number(raw_cell(cell)) for cell in row) for row in top) > 1:
                break
        else:
            sheet = max(sheets, key=lambda sheet: sheet.height * sheet.width)
        markup = markup_of(data, sheet.name)
        merged = markup.merged
        if merged is None:
            merged = book.get_sheet_by_name(sheet.name, load_merged_cells=True).merged_cell_ranges
    except calamine.PasswordError as error:
        raise InputError("The workbook has a password; save a copy without one.") from error
    except InputError:
        raise
    except (calamine.CalamineError, *_DAMAGE) as error:
        raise _not_a_table() from error
    rows: Iterator[Row] = (
        [cell if type(cell) is float else raw_cell(cell) for cell in row]
        for row in (sheet.iter_rows() if sheet.height else ())
    )
    if sheet.start and (merged or markup.uncomputed):
        rows = iter(
            _with_gaps_and_merges(list(rows), sheet.start[1], merged or [], markup.uncomputed)
        )
    return RawRows(
        rows,
        sheet=sheet.name,
        sheets=names,
        hidden=[row + 1 for row in markup.hidden],
        uncomputed=[row + 1 for row, _ in markup.uncomputed],
    )


def _with_gaps_and_merges(
    rows: list[Row], left: int, merged: list[tuple[Place, Place]], uncomputed: list[Place]
) -> list[Row]:
    """Formulas without a value become gaps, and merged cells fill their range."""
    width = len(rows[0])
    for row, column in uncomputed:
        if row < len(rows) and 0 <= column - left < width:
            rows[row][column - left] = ""
    for (top, first), (bottom, last) in merged:
        if top >= len(rows) or not 0 <= first - left < width:
            continue
        span = slice(first - left, min(last - left + 1, width))
        is_title = last > first and sum(cell != "" for cell in rows[top]) == 1
        for cells in [] if is_title else rows[top : bottom + 1]:
            cells[span] = [rows[top][span.start]] * (span.stop - span.start)
    return rows
