"""A column of raw cells becomes numbers, words and gaps.

Cells are kept joined by NULs: that takes a tenth of the memory of separate strings, and one
call of a string method then works on a whole column.
"""

import math
import re
from collections.abc import Iterable, Sequence
from itertools import compress, islice
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from estimgui.messages import Notice, count
from estimgui.tables.cells import (
    CURRENCY,
    OTHER,
    Raw,
    is_gap,
    is_number,
    tidy,
    tidy_all,
    to_number,
    unguard,
)
from estimgui.tables.table import Column, Texts

Floats = NDArray[np.float64]
_SWAP_MARKS = str.maketrans(".,", ",.")
_SHAPE = str.maketrans("23456789", "11111111")
_SIGN = re.compile(rf"%|{CURRENCY}")
_MEASURE = re.compile(r"(.*\d)(?: ([^\d\s.,]{1,8})|([cmkµn]?m|[mkµ]?g|m?s|m?l|min|lbs?|°[CF]?))")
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

    def drop_unit(self) -> str | None:
        """Turn `12 kg` into `12` if the column's cells all end in one unit, and return that."""
        measures = [_MEASURE.fullmatch(cell) for cell in self.sample()]
        units = [m[2] or m[3] for m in measures if m and is_number(m[1])]
        if len(set(units)) != 1 or len(units) < max(2, 0.8 * len(measures)):
            return None
        self._texts = [re.sub(rf"(?<=\d) ?{re.escape(units[0])} *(?=\0|$)", "", self.text)]
        return units[0]


def convert(
    name: str, raw: RawColumn, mark: str, kind: str | None, lines: NDArray[np.int64]
) -> tuple[Column, list[Notice]]:
    """`kind` forces "number" or "text"; `lines` holds each cell's row in the file."""
    values = raw.numbers()
    if kind == "text":
        cells = raw.text.split("\0")
        for row in np.flatnonzero(np.isfinite(values)).tolist():
            cells[row] = tidy(float(values[row]))
        values[:] = np.nan
    else:
        values = np.where(np.isfinite(values), values, _plain_numbers(raw, mark))
        if np.isfinite(values).all():
            return Column(name, values, {}), []
        cells = raw.text.split("\0")

    # Whatever is left is looked at once for each distinct cell.
    rows = np.flatnonzero(~np.isfinite(values))
    odd = Texts.at(rows, [cells[row] for row in rows.tolist()], raw.height)
    words = tidy_all(odd.words)
    if kind == "text":
        return Column(name, values, _texts(odd, words, among_numbers=False)), []
    if kind == "number":
        words = [word.removeprefix("'") for word in words]
    numbers = _dressed_numbers(words, mark)
    values[rows] = numbers[odd.codes[rows]]
    is_dressed = np.isfinite(numbers)
    dressed = list(compress(words, is_dressed.tolist()))
    words = np.where(is_dressed, "", np.array(words, dtype=object)).tolist()

    if kind == "number" or np.isfinite(values).any():
        column = Column(name, values, _texts(odd, words, among_numbers=True))
        if column.is_numeric or kind == "number":
            notices = [*_left_out(column, lines), *_undressed(name, dressed, mark)]
            return (column if column.is_numeric else Column(name, values, {})), notices
    column = Column(name, values, _texts(odd, words, among_numbers=False))
    return column, list(_about_words(column))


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


def _dressed_numbers(words: list[str], mark: str) -> Floats:
    """to_number() of each word, or NaN. Words that differ only in their digits are parsed once."""
    digits = re.compile(rf"[^0-9{mark}\0]+")

    def bare(text: str) -> str:
        return digits.sub("", text).replace(",", ".")

    def sign(shape: str) -> float:
        """NaN for no number, and 0 for one that is more than its digits and a sign."""
        number = to_number(shape, mark)
        if number is None:
            return math.nan
        return math.copysign(1, number) if abs(number) == to_number(bare(shape), ".") else 0

    joined = "\0".join(words)
    shapes = joined.translate(_SHAPE).split("\0")
    by_shape = {shape: sign(shape) for shape in set(shapes)}
    signs = np.fromiter(map(by_shape.__getitem__, shapes), float, len(words))
    numbers = signs.copy()
    if (simple := np.flatnonzero(np.abs(signs) == 1)).size:
        figures = bare(joined).split("\0")
        numbers[simple] *= [float(figures[code]) for code in simple.tolist()]
    for code in np.flatnonzero(signs == 0).tolist():
        numbers[code] = to_number(words[code], mark)
    return np.where(np.isfinite(numbers), numbers, np.nan)


def _texts(odd: Texts, words: list[str], *, among_numbers: bool) -> Texts:
    index: dict[str, int] = {}
    codes = np.full(len(words) + 1, -1, dtype=np.int32)
    for code, word in compress(enumerate(words), words):
        if not is_gap(word, among_numbers):
            codes[code] = index.setdefault(unguard(normalize("NFC", word)), len(index))
    return Texts(codes[odd.codes], list(index))


def _about_words(column: Column) -> Iterable[Notice]:
    name, words = column.name, column.coded.words[:50]
    measured = [word for word in words if re.fullmatch(r"[<>~≈]?-?[\d.,]+ ?[^\d\s]{0,5}", word)]
    if len(measured) >= max(3, 0.8 * len(words)) or np.isfinite(column.values).mean() > 0.2:
        example = (measured or words)[0][:30]
        text = f"Column {name!r} was read as text, because of cells such as {example!r}."
        yield Notice("read_as_text", text)
    first = {word.casefold(): word for word in reversed(words)}
    others = [word for word in words if word != first[word.casefold()]]
    if others and len(first) != 2 and len(words) < 50:
        pair = f"{first[others[0].casefold()]!r} and {others[0]!r}"
        yield Notice("spellings", f"Column {name!r}: {pair} count as different groups.")


def _left_out(column: Column, lines: NDArray[np.int64]) -> Iterable[Notice]:
    if total := len(column.texts):
        rows = np.flatnonzero(column.coded.codes >= 0)
        yield Notice(
            "text_left_out",
            f"Column {column.name!r}: left out {count(total, 'cell')} of text, such as "
            f"{column.texts[int(rows[0])][:30]!r}, in {listed(lines[rows], total)} of the file.",
        )


def _undressed(name: str, cells: list[str], mark: str) -> Iterable[Notice]:
    """One example of each liberty taken with a number."""
    joined = "\0".join([*cells, ""])

    def first_with(pattern: str) -> list[str]:
        match = re.search(pattern, joined)
        return [cells[joined.count("\0", 0, match.start())]] if match else []

    signs = {sign: cell for cell in cells[1000::-1] for sign in _SIGN.findall(cell)}
    examples = {
        "signs_dropped": signs.values(),
        "thousands": first_with(re.escape(OTHER[mark])),
        "negatives": first_with(r"[-)]\0"),
    }
    for id, found in examples.items():
        if readings := " and ".join(f"{c} as {to_number(c, mark):.15g}" for c in found):
            yield Notice(id, f"Column {name!r}: read {readings}.")
