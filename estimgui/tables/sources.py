"""The rows of a text file or of a workbook's sheet, before anything is made of them."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import cast

from estimgui.tables import pasted, separators
from estimgui.tables.cells import Row, is_number
from estimgui.tables.options import ChoiceError, ReadOptions
from estimgui.tables.sheet_markup import Markup
from estimgui.tables.table import MAX_ROWS, check_size
from estimgui.tables.workbooks import NOT_A_TABLE, SIGNATURES, open_workbook
from estimgui.text.messages import InputError, Notice

MAX_BYTES = 100 * 2**20
_OTHER_FORMAT = re.compile(
    r'(?i)\s*(<(!doctype|html|\?xml|table|meta)\b|%PDF|\{\\rtf|[\[\s]*\{\s*")'
)


@dataclass(frozen=True)
class RawRows:
    rows: Iterator[Row]
    separator: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    notices: tuple[Notice, ...] = ()
    markup: Markup = field(default_factory=Markup)


def open_source(data: bytes, options: ReadOptions) -> RawRows:
    if data.startswith(SIGNATURES):
        sheet, names, rows, markup = open_workbook(data, options.sheet)
        return RawRows(rows, sheet=sheet, sheets=tuple(names), markup=markup)
    if options.sheet is not None:
        raise InputError(f"This is a text file and has no sheet {options.sheet!r}; drop --sheet.")
    return _open_text(data, options.encoding or _encoding_of(data), options.separator)


def first_lines(start: bytes) -> str:
    """The start of a text file, as well as it can be shown; nothing for a workbook."""
    if start.startswith(SIGNATURES):
        return ""
    return "\n".join(start.decode(_encoding_of(start), "replace").splitlines()[:40])


def _encoding_of(data: bytes) -> str:
    import chardet

    # Unicode, and the code pages that Excel writes: a table has too few letters to tell more apart.
    likely = (
        *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
        *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp932", "cp949", "gb18030"),
    )
    guesses = chardet.detect_all(
        data.rstrip(b"\x1a"), max_bytes=MAX_BYTES, include_encodings=likely, compat_names=False
    )
    # Western files are the most common, and ñ, ² or £ in a small one fits other pages as well.
    found = max(guesses, key=lambda g: g["confidence"] * (1.6 if g["encoding"] == "cp1252" else 1))
    if found["encoding"] is None:
        raise InputError(NOT_A_TABLE)
    return "utf-8" if found["encoding"] == "utf-8-sig" else found["encoding"]


def _open_text(data: bytes, encoding: str, separator: str | None) -> RawRows:
    # Counting line ends refuses a long file without reading it. Some room is left for titles.
    if (ends := data.count(b"\n")) > MAX_ROWS:
        check_size(ends - data.count(b"\n\n") - data.count(b"\n\r\n") - 1000, 0)
    lines: Iterator[str] = chain.from_iterable(_blocks_of_lines(data, encoding))
    head = list(islice(lines, 300))
    if head:
        head[0] = head[0].lstrip("\ufeff")
    if _OTHER_FORMAT.match("".join(head[:3])):
        raise InputError(NOT_A_TABLE)
    if head and (told := re.fullmatch(r'"?sep=(.)"?\s*', head[0])):  # Excel's own hint
        head[0], separator = "\n", told[1] if separator is None else separator
    if len(head) < 300 and not separator and (lists := pasted.as_named_lists(head)):
        return RawRows(iter(cast(list[Row], lists)), "", encoding)
    if len(head) < 300 and not separator and (found := pasted.as_list(head, separator == "")):
        cells, notices = found
        return RawRows(iter([[cell] for cell in cells]), "", encoding, notices=tuple(notices))
    head, lines, notices = pasted.undecorate(head, lines)
    sample = _sample(head)
    if separator in (None, " ") and (edges := pasted.frame_edges(sample)):
        frame = cast(Iterator[Row], pasted.split_frame(chain(head, lines), edges))
        return RawRows(frame, " ", encoding, notices=tuple(notices))
    try:
        separator = separators.detect(sample) if separator is None else separator
        width = separators.usual_width(sample, separator)
        head[:2] = separators.with_header_alike(head[:2], separator, width)
    except csv.Error as error:
        raise _open_quote(1) from error
    lines = chain(head, lines)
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
                raise InputError(NOT_A_TABLE)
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
