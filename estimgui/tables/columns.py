"""A column of raw cells becomes numbers, words and gaps.

Cells are kept joined by NULs: that takes a tenth of the memory of separate strings, and one
call of a string method then works on a whole column.
"""

import math
import re
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import compress, islice
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from estimgui.stats.arrays import Floats
from estimgui.tables.cells import (
    CURRENCY,
    OTHER,
    Raw,
    is_gap,
    tidy,
    tidy_all,
    to_number,
    unguard,
)
from estimgui.tables.questions import ColumnNotice
from estimgui.tables.table import Column, Texts
from estimgui.text.numbers import count

_SWAP_MARKS = str.maketrans(".,", ",.")
_SHAPE = bytes.maketrans(b"23456789", b"11111111")
_POINT = bytes.maketrans(b",", b".")
_SIGN = re.compile(rf"%|{CURRENCY}|\[")
_LISTED = 10
_SAMPLED = 60


class RawColumn:
    def __init__(self, height: int = 0) -> None:
        """It starts with `height` empty cells."""
        self.height = height
        self._texts = ["\0" * (height - 1)] if height else []
        self._numbers: dict[int, Floats] = {}

    def add(self, cells: Sequence[Raw]) -> None:
        try:
            self._texts.append("\0".join(cells))  # type: ignore[arg-type]
        except TypeError:  # A workbook's numbers need no parsing.
            self._texts.append("\0".join([c if isinstance(c, str) else "" for c in cells]))
            numbers = [math.nan if isinstance(cell, str) else cell for cell in cells]
            self._numbers[self.height] = np.array(numbers)
        self.height += len(cells)

    @property
    def text(self) -> str:
        self._texts = ["\0".join(self._texts)]
        return self._texts[0]

    def numbers(self) -> Floats:
        """The cells that came as numbers; NaN elsewhere."""
        values = np.full(self.height, np.nan)
        for start, numbers in self._numbers.items():
            values[start : start + len(numbers)] = numbers
        return values

    def is_empty(self) -> bool:
        return not self._numbers and not re.search(r"[^\0\s]", self.text)

    def sample(self) -> list[str]:
        """Some of the first cells that hold text, gaps aside."""
        cells = (tidy(match[0]) for match in islice(re.finditer(r"[^\0]+", self.text), 1000))
        return list(islice((cell for cell in cells if not is_gap(cell)), _SAMPLED))

    @property
    def has_numbers(self) -> bool:
        return bool(self._numbers)

    def rewrite(self, cells: Iterable[str]) -> None:
        self._texts = ["\0".join(cells)]

    def keep(self, rows: NDArray[np.bool_]) -> None:
        self.rewrite(compress(self.text.split("\0"), rows.tolist()))
        self._numbers = {0: self.numbers()[rows]} if self._numbers else {}
        self.height = int(rows.sum())


def convert(
    name: str, raw: RawColumn, mark: str, kind: str | None, lines: NDArray[np.int64]
) -> tuple[Column, list[ColumnNotice]]:
    """`kind` forces "number" or "text"; `lines` holds each cell's row in the file."""
    values = raw.numbers()
    formatted = ""
    if kind == "text":
        cells = raw.text.split("\0")
        for row in np.flatnonzero(np.isfinite(values)).tolist():
            cells[row] = tidy(float(values[row]))
        values[:] = np.nan
    else:
        formatted = raw.text if _is_formatted(raw, mark) else ""
        found = _formatted_numbers(formatted, mark) if formatted else _plain_numbers(raw, mark)
        values = np.where(np.isfinite(values), values, found)
        if np.isfinite(values).all():
            column = Column(name, values, {}, _percentages(raw, values))
            return column, list(_format_notices(name, formatted, mark))
        cells = raw.text.split("\0")

    # Whatever is left is looked at once for each distinct cell.
    rows = np.flatnonzero(~np.isfinite(values))
    odd = Texts.at(rows, [cells[row] for row in rows.tolist()], raw.height)
    words = tidy_all(odd.words)
    if kind == "text":
        return Column(name, values, _texts(odd, words, among_numbers=False)), []
    if kind == "number":
        words = [word.removeprefix("'") for word in words]
    numbers = _formatted_numbers("\0".join(words), mark)
    values[rows] = numbers[odd.codes[rows]]
    is_formatted = np.isfinite(numbers)
    formatted = formatted or "\0".join(compress(words, is_formatted.tolist()))
    words = np.where(is_formatted, "", np.array(words, dtype=object)).tolist()

    if kind == "number" or np.isfinite(values).any():
        percentages = _percentages(raw, values)
        column = Column(name, values, _texts(odd, words, among_numbers=True), percentages)
        if column.is_numeric or kind == "number":
            notices = [*_left_out(column, lines), *_format_notices(name, formatted, mark)]
            return (column if column.is_numeric else Column(name, values, {}, percentages)), notices
    column = Column(name, values, _texts(odd, words, among_numbers=False))
    return column, list(_about_words(column))


def _percentages(raw: RawColumn, values: Floats) -> NDArray[np.bool_] | None:
    if "%" not in raw.text:
        return None
    has_sign = ["%" in cell for cell in raw.text.split("\0")]
    return np.asarray(np.isfinite(values) & np.array(has_sign))


def listed(rows: Iterable[int], total: int) -> str:
    """`row 4`, `rows 4 and 9`, `rows 1, 2, ... and 5 more`."""
    shown = [str(row) for row in islice(rows, _LISTED)]
    if total == 1:
        return f"row {shown[0]}"
    last = f"{total - _LISTED:,} more" if total > _LISTED else shown.pop()
    return f"rows {', '.join(shown)} and {last}"


def _plain_numbers(raw: RawColumn, mark: str) -> Floats:
    """float() of every cell, at C speed. What it cannot take is NaN, for a closer look later."""
    text = raw.text if mark == "." else raw.text.translate(_SWAP_MARKS)
    pending = map(float, text.replace("_", "?").split("\0"))  # float() would take 1_000
    values: list[float] = []
    failures = 0
    while len(values) < raw.height:
        try:
            values.extend(pending)
        except ValueError:
            values.append(math.nan)
            failures += 1
            if failures > 100 and failures * 2 > len(values):
                values += [math.nan] * (raw.height - len(values))
    return np.fromiter(values, float, raw.height)


def _is_formatted(raw: RawColumn, mark: str) -> bool:
    """Whether float() would refuse many of the column's numbers, judging by the first."""
    sample = raw.sample()
    formatted = (cell for cell in sample if cell.strip(f"0123456789+-eE{mark}"))
    return sum(to_number(cell, mark) is not None for cell in formatted) * 4 > len(sample)


def _formatted_numbers(joined: str, mark: str) -> Floats:
    """to_number() of each cell, or NaN. Cells that differ only in their digits are parsed once."""
    other_bytes = bytes(set(range(256)) - set(f"0123456789{mark}\0".encode()))

    def sign(shape: bytes) -> float:
        """NaN for no number, and 0 for one that is more than its digits and a sign."""
        number = to_number(tidy(shape.decode()), mark)
        if number is None:
            return math.nan
        bare = to_number(shape.translate(_POINT, other_bytes).decode(), ".")
        return math.copysign(1, number) if abs(number) == bare else 0

    data = joined.encode()  # Unlike text, bytes are translated quickly even if they hold a €.
    shapes = data.translate(_SHAPE).split(b"\0")
    signs = np.fromiter(map(cache(sign), shapes), float, len(shapes))
    numbers = signs.copy()
    is_simple = np.abs(signs) == 1
    figures = compress(data.translate(_POINT, other_bytes).split(b"\0"), is_simple.tolist())
    numbers[is_simple] *= np.fromiter(map(float, figures), float)
    if rows := np.flatnonzero(signs == 0).tolist():
        cells = joined.split("\0")
        numbers[rows] = [to_number(tidy(cells[row]), mark) for row in rows]
    return np.where(np.isfinite(numbers), numbers, np.nan)


def _texts(odd: Texts, words: list[str], *, among_numbers: bool) -> Texts:
    index: dict[str, int] = {}
    codes = np.full(len(words) + 1, -1, dtype=np.int32)
    for code, word in compress(enumerate(words), words):
        if not is_gap(word, among_numbers):
            codes[code] = index.setdefault(unguard(normalize("NFC", word)), len(index))
    return Texts(codes[odd.codes], list(index))


def _about_words(column: Column) -> Iterable[ColumnNotice]:
    name, words = column.name, column.coded.words[:50]
    measured = [word for word in words if re.fullmatch(r"[<>~≈]?-?[\d.,]+ ?[^\d\s]{0,5}", word)]
    if len(measured) >= max(3, 0.8 * len(words)) or np.isfinite(column.values).mean() > 0.2:
        example = (measured or words)[0][:30]
        text = f"Column {name!r} was read as text, because of cells such as {example!r}."
        yield ColumnNotice("read_as_text", text, name)
    first = {word.casefold(): word for word in reversed(words)}
    others = [word for word in words if word != first[word.casefold()]]
    if others and len(first) != 2 and len(words) < 50:
        pair = f"{first[others[0].casefold()]!r} and {others[0]!r}"
        yield ColumnNotice("spellings", f"Column {name!r}: {pair} count as different groups.", name)


def _left_out(column: Column, lines: NDArray[np.int64]) -> Iterable[ColumnNotice]:
    if total := len(column.texts):
        rows = np.flatnonzero(column.coded.codes >= 0)
        yield ColumnNotice(
            "text_left_out",
            f"Column {column.name!r}: left out {count(total, 'cell')} of text, such as "
            f"{column.texts[int(rows[0])][:30]!r}, in {listed(lines[rows], total)} of the file.",
            column.name,
        )


def _format_notices(name: str, joined: str, mark: str) -> Iterable[ColumnNotice]:
    """One example of each format that was removed from a number."""

    def first_with(pattern: str) -> list[str]:
        ends = (match.end() for match in re.finditer(pattern, joined))
        cells = (tidy(joined[joined.rfind("\0", 0, end) + 1 : end]) for end in ends)
        return list(islice((cell for cell in cells if to_number(cell, mark) is not None), 1))

    first = tidy_all(joined.split("\0", 1000)[:1000])
    found_signs = set(_SIGN.findall("\0".join(first)))
    signs = {sign: first_with(rf"{re.escape(sign)}[^\0]*") for sign in sorted(found_signs)}
    examples = {
        "signs_dropped": list(dict.fromkeys(cell for cells in signs.values() for cell in cells)),
        "thousands": first_with(rf"{re.escape(OTHER[mark])}[^\0]*"),
        "negatives": first_with(r"[-)] *(?![^\0])"),
    }
    for id, found in examples.items():
        if readings := " and ".join(f"{c} as {to_number(c, mark):.15g}" for c in found):
            text = f"Column {name!r}: read {readings}."
            if id == "signs_dropped" and "%" in readings:
                text += " Used as a forecast, a percentage is divided by 100."
            yield ColumnNotice(id, text, name)
