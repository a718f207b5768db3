"""A column of raw cells becomes numbers, words and gaps."""

import re
from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from estimgui.messages import Notice, count
from estimgui.tables.cells import CURRENCY, Raw, is_gap, tidy, to_number, unguard
from estimgui.tables.decimals import OTHER
from estimgui.tables.table import Column, Texts

_SWAP_MARKS = str.maketrans(".,", ",.")
_SIGN = re.compile(rf"%|{CURRENCY}")
_LISTED = 10


@dataclass
class RawColumn:
    """Cells as they arrive. Text is kept joined, in a tenth of the memory of separate strings."""

    _batches: list[str | Sequence[Raw]] = field(default_factory=list)

    @classmethod
    def empty(cls, height: int) -> "RawColumn":
        return cls(["\0" * (height - 1)] if height else [])

    def is_empty(self) -> bool:
        return not any(
            any(map(tidy, b.split("\0") if isinstance(b, str) else b)) for b in self._batches
        )

    def add(self, cells: Sequence[Raw]) -> None:
        try:
            self._batches.append("\0".join(cells))  # type: ignore[arg-type]
        except TypeError:  # a workbook's numbers
            self._batches.append(cells)

    def joined(self) -> str:
        """The cells that are text, with a NUL between them."""
        return "\0".join(
            batch if isinstance(batch, str) else "\0".join(c for c in batch if isinstance(c, str))
            for batch in self._batches
        )

    def cells(self, swap_marks: bool = False, every: int = 1) -> list[Raw]:
        table = _SWAP_MARKS if swap_marks else {}
        cells: list[Raw] = []
        for batch in self._batches[::every]:
            if isinstance(batch, str):
                cells += (batch.translate(table) if table else batch).split("\0")
            else:
                cells += [c.translate(table) if isinstance(c, str) else c for c in batch]
        return cells

    def sample(self) -> list[Raw]:
        return self.cells(every=max(1, len(self._batches) // 3))


def convert(
    name: str, raw: RawColumn, mark: str, kind: str | None, lines: NDArray[np.int64]
) -> tuple[Column, list[Notice]]:
    """`kind` forces "number" or "text"; `lines` holds each cell's row in the file."""
    cells = raw.cells(swap_marks=mark == ",")
    # float() would take 1_000 for a number.
    quick = kind != "text" and "_" not in raw.joined()
    values = _plain_numbers(cells) if quick else np.full(len(cells), np.nan)
    rows = np.flatnonzero(~np.isfinite(values))
    if not rows.size:
        return Column(name, values, {}), []

    # Whatever is left is looked at once for each distinct cell.
    cells = raw.cells() if mark == "," else cells
    odd = Texts.at(rows, [str(c) if isinstance(c := cells[row], str) else tidy(c)
                          for row in rows.tolist()], len(cells))  # fmt: skip
    words = [tidy(word) for word in odd.words]
    if kind == "number":
        words = [word.removeprefix("'") for word in words]
    numbers = [None if kind == "text" else to_number(word, mark) for word in words]
    values[rows] = np.array(numbers, dtype=float)[odd.codes[rows]]
    for row in rows.tolist() if not quick and kind != "text" else ():
        if not isinstance(cell := cells[row], str):
            values[row] = cell

    def worded(among_numbers: bool) -> Column:
        kept = [
            "" if number is not None or is_gap(word, among_numbers) else unguard(word)
            for word, number in zip(words, numbers, strict=True)
        ]
        index = {word: code for code, word in enumerate(dict.fromkeys(filter(None, kept)))}
        codes = np.array([*(index.get(word, -1) for word in kept), -1], dtype=np.int32)
        return Column(name, values, Texts(codes[odd.codes], list(index)))

    column = worded(among_numbers=True) if np.isfinite(values).any() or kind == "number" else None
    if column is None or not (column.is_numeric or kind == "number"):
        return _as_words(worded(among_numbers=False), kind)
    dressed = [word for word, number in zip(words, numbers, strict=True) if number is not None]
    notices = [*_left_out(column, lines), *_undressed(name, dressed, mark)]
    return (column if column.is_numeric else Column(name, values, {})), notices


def listed(rows: Iterable[int], total: int) -> str:
    """`row 4`, `rows 4 and 9`, `rows 1, 2, ... and 5 more`."""
    shown = [str(row) for row, _ in zip(rows, range(_LISTED), strict=False)]
    if total == 1:
        return f"row {shown[0]}"
    last = f"{total - _LISTED:,} more" if total > _LISTED else shown.pop()
    return f"rows {', '.join(shown)} and {last}"


def _plain_numbers(cells: list[Raw]) -> NDArray[np.float64]:
    """float() of every cell at C speed, with NaN where that fails or a column starts with words."""
    values = array("d")
    pending = map(float, cells)
    failures = 0
    while len(values) < len(cells):
        try:
            values.extend(pending)
        except ValueError:
            values.append(np.nan)
            failures += 1
            if failures == len(values) == 100 and all(isinstance(c, str) for c in cells):
                return np.full(len(cells), np.nan)
    return np.array(values)


def _as_words(column: Column, kind: str | None) -> tuple[Column, list[Notice]]:
    """A column of words. Say so if it looks meant for numbers."""
    first = column.coded.words[:20]
    measured = [word for word in first if re.fullmatch(r"[<>~≈]?-?[\d.,]+ ?[^\d\s]{0,5}", word)]
    if kind == "text" or len(measured) < max(3, len(first) * 0.8):
        return column, []
    text = f"Column {column.name!r} was read as text, because {measured[0]!r} is not a number."
    return column, [Notice("read_as_text", text)]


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
    signs = {sign: cell for cell in cells[1000::-1] for sign in _SIGN.findall(cell)}
    examples = {
        "signs_dropped": list(signs.values()),
        "thousands": [cell for cell in cells if OTHER[mark] in cell][:1],
        "brackets": [cell for cell in cells if cell.endswith(")")][:1],
    }
    for id, found in examples.items():
        if found:
            readings = " and ".join(f"{cell} as {to_number(cell, mark):.15g}" for cell in found)
            yield Notice(id, f"Column {name!r}: read {readings}.")
