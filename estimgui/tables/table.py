"""The immutable table that flows through every tab."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, SupportsFloat

import numpy as np
from numpy.typing import ArrayLike, NDArray

from estimgui.tables.cells import percentage
from estimgui.tables.levels import zero_then_one
from estimgui.tables.questions import ColumnNotice, ReadingQuestion, UnansweredError
from estimgui.text.messages import InputError, Notice
from estimgui.text.numbers import count

if TYPE_CHECKING:
    from estimgui.tables.steps import Steps

Cell = float | str | None

MAX_ROWS = 1_000_000
MAX_COLUMNS = 1_000

_PAIRS = (("no", "yes"), ("false", "true"), ("tails", "heads"), ("failure", "success"))


class Texts(Mapping[int, str]):
    """Row -> text, with each distinct text held once. `codes` is -1 where a row has none."""

    def __init__(self, codes: NDArray[np.int32], words: Sequence[str]) -> None:
        self.codes = codes
        self.words = words
        self._size = int(np.count_nonzero(codes >= 0))

    @classmethod
    def at(cls, rows: NDArray[np.intp], texts: Sequence[str], height: int) -> "Texts":
        index = {word: code for code, word in enumerate(dict.fromkeys(texts))}
        codes = np.full(height, -1, dtype=np.int32)
        codes[rows] = np.fromiter(map(index.__getitem__, texts), np.int32, len(texts))
        return cls(codes, list(index))

    def __getitem__(self, row: int) -> str:
        if not 0 <= row < len(self.codes) or self.codes[row] < 0:
            raise KeyError(row)
        return self.words[int(self.codes[row])]

    def __iter__(self) -> Iterator[int]:
        return iter(np.flatnonzero(self.codes >= 0).tolist())

    def __len__(self) -> int:
        return self._size


@dataclass(frozen=True, eq=False)
class Column:
    """`values` is NaN wherever a cell holds no number; `texts` maps those rows to their text."""

    name: str
    values: NDArray[np.float64]
    texts: Mapping[int, str]
    percentages: NDArray[np.bool_] | None = None
    """The rows that were written like `70%`. Their value is 70, and their fraction 0.7."""
    one: str | None = None
    """Which of two words counts as 1, where that is not left to the rule."""
    reference: str | None = None
    """The level that a step has put first."""

    @classmethod
    def from_cells(cls, name: str, cells: Iterable[object]) -> "Column":
        if isinstance(cells, np.ndarray) and hasattr(cells, "mask"):
            cells = cells.tolist()
        if isinstance(cells, str | bytes | Mapping) or not np.iterable(cells):
            raise InputError(f"Column {name!r} is not a list; give it as one, such as [1, 2, 3].")
        if hasattr(cells, "__array__"):
            array = np.asarray(cells)
            if array.ndim != 1:
                raise InputError(f"Column {name!r} has shape {array.shape}; give one cell a row.")
            if array.dtype.kind in "biuf":
                return cls(name, _finite(array.astype(float)), {})
        listed = [
            cell if cell is None or type(cell) in (float, str) else _plain(name, cell)
            for cell in cells
        ]
        values = _finite(np.array([None if isinstance(c, str) else c for c in listed], dtype=float))
        texts = {row: cell for row, cell in enumerate(listed) if isinstance(cell, str) and cell}
        percentages = np.zeros(len(listed), bool)
        for row in [row for row, text in texts.items() if "%" in text]:
            if (number := percentage(texts[row])) is not None:
                values[row], percentages[row] = number, True
                del texts[row]
        coded = _coded(texts, len(listed)) if texts else {}
        return cls(name, values, coded, percentages if percentages.any() else None)

    def take(self, rows: NDArray[np.bool_] | NDArray[np.intp]) -> "Column":
        return replace(
            self,
            values=self.values[rows],
            texts=Texts(self.coded.codes[rows], self.coded.words),
            percentages=None if self.percentages is None else self.percentages[rows],
        )

    def with_numbers(self, rows: NDArray[np.bool_], numbers: ArrayLike) -> "Column":
        """With plain numbers in these rows; NaN makes a gap."""
        return replace(
            self,
            values=np.where(rows, numbers, self.values),
            texts=Texts(np.where(rows, np.int32(-1), self.coded.codes), self.coded.words),
            percentages=None if self.percentages is None else self.percentages & ~rows,
        )

    def require_level(self, level: str) -> None:
        if level not in self.levels:
            offered = ", ".join(self.levels[:12])
            raise InputError(f"Column {self.name!r} has no {level!r}; choose from {offered}.")

    def cells(self) -> list[Cell]:
        """What `from_cells` takes, and JSON can hold."""
        cells = np.array([*self.coded.words, None], dtype=object)[self.coded.codes]
        filled = np.isfinite(self.values)
        cells[filled] = self.values[filled]
        if self.percentages is not None:
            cells[self.percentages] = [f"{v:.15g}%" for v in self.values[self.percentages].tolist()]
        return list(cells.tolist())

    @cached_property
    def fractions(self) -> NDArray[np.float64] | None:
        """`numbers`, with `70%` as 0.7."""
        if self.numbers is None or self.percentages is None:
            return self.numbers
        return np.where(self.percentages, self.numbers / 100, self.numbers)

    @cached_property
    def coded(self) -> Texts:
        """`texts` as arrays."""
        return self.texts if isinstance(self.texts, Texts) else _coded(self.texts, len(self.values))

    @cached_property
    def gaps(self) -> NDArray[np.bool_]:
        return np.asarray(np.isnan(self.values) & (self.coded.codes < 0))

    @property
    def usable(self) -> NDArray[np.bool_]:
        """The cells that an analysis can use: among numbers, text is a gap."""
        return np.isfinite(self.values) if self.is_numeric else ~self.gaps

    @cached_property
    def is_numeric(self) -> bool:
        needed = min(1, len(self.values))
        return int(np.isfinite(self.values).sum()) >= max(needed, len(self.texts))

    @property
    def is_percentages(self) -> bool:
        return self.percentages is not None and bool(
            self.percentages[np.isfinite(self.values)].all()
        )

    @property
    def is_factor(self) -> bool:
        """Words are groups, and so are numbers that were given a reference level."""
        return self.reference is not None or (bool(self.texts) and not self.is_numeric)

    @cached_property
    def labels(self) -> NDArray[np.object_]:
        """Every cell as text, for grouping; empty where the cell is missing."""
        levels, index = self._groups
        return np.array([*levels, ""], dtype=object)[index]

    @property
    def levels(self) -> tuple[str, ...]:
        """The distinct labels, in order. For a two-valued text column: what 0 and 1 stand for."""
        return self._groups[0]

    @property
    def level_indices(self) -> NDArray[np.intp]:
        """Each row's place in `levels`; -1 where the cell is missing."""
        return self._groups[1]

    @cached_property
    def level_codes(self) -> NDArray[np.float64]:
        """Each row's place among `levels`; NaN where the cell is missing."""
        return np.where(self.level_indices < 0, np.nan, self.level_indices)

    @cached_property
    def numbers(self) -> NDArray[np.float64] | None:
        """The column as numbers, two-valued text as 0 and 1; None for other text."""
        if self.is_numeric:
            return self.values
        if len(self._spellings) > 2:
            return None
        return self.level_codes if len(self.levels) == 2 else None

    @cached_property
    def _spellings(self) -> dict[str, str]:
        """The first spelling of each text, whatever its case; the search stops at three."""
        first: dict[str, str] = {}
        for code in np.flatnonzero(np.bincount(self.coded.codes + 1)[1:]):
            word = self.coded.words[int(code)]
            first.setdefault(word.casefold(), word)
            if len(first) > 2:
                break
        return first

    @cached_property
    def _groups(self) -> tuple[tuple[str, ...], NDArray[np.intp]]:
        """The levels, and each row's place among them (-1 where it is missing)."""
        codes, filled = self.coded.codes, np.isfinite(self.values)
        distinct, inverse = np.unique(self.values[filled] + 0.0, return_inverse=True)
        sign = "%" * self.is_percentages
        figures = [f"{value:.15g}{sign}" for value in distinct.tolist()]
        used = np.flatnonzero(np.bincount(codes[codes >= 0]))
        words = [self.coded.words[code] for code in used.tolist()]
        # Five yeses out of five are still answers to a question with two.
        pair = next((p for p in _PAIRS if self._spellings and self._spellings.keys() <= set(p)), ())
        spellings = {**{word: word for word in pair}, **self._spellings}
        if len(spellings) == 2 and not figures:
            words = [spellings[word.casefold()] for word in words]
            by_rule = zero_then_one(*spellings.values())
            levels = tuple(sorted(by_rule, key=lambda level: level == self.one))
        else:
            levels = tuple(dict.fromkeys([*figures, *sorted(words)]))
        if self.reference in levels:
            levels = tuple(sorted(levels, key=lambda level: level != self.reference))
        place = {level: index for index, level in enumerate(levels)}
        by_code = np.full(len(self.coded.words) + 1, -1)
        by_code[used] = [place[word] for word in words]
        index = by_code[codes]
        index[filled] = np.array([place[figure] for figure in figures], dtype=int)[inverse]
        return levels, index


@dataclass(frozen=True, eq=False)
class Table:
    columns: tuple[Column, ...]
    name: str = ""
    notices: tuple[Notice, ...] = ()
    questions: tuple[ReadingQuestion, ...] = ()
    original: "Table | None" = None
    steps: "Steps" = ()
    """What made this table from `original`."""
    taken: NDArray[np.intp] | None = None
    """The rows of `original`, if a step has selected or reordered them."""

    @property
    def as_read(self) -> "Table":
        return self.original or self

    @property
    def rows_as_read(self) -> NDArray[np.intp]:
        return np.arange(self.rows) if self.taken is None else self.taken

    @classmethod
    def from_columns(cls, columns: Mapping[str, Iterable[object]], name: str = "") -> "Table":
        """From a dict of lists or arrays, or a pandas DataFrame."""
        if not hasattr(columns, "items"):
            raise InputError("The data have no column names; give them as {'x': [1, 2, 3]}.")
        made = tuple(Column.from_cells(str(key), cells) for key, cells in columns.items())
        table = cls(made, name)
        check_size(table.rows, len(made))
        for index, column in enumerate(made):
            if len(column.values) != table.rows:
                raise InputError(
                    f"Column {column.name!r} has {count(len(column.values), 'cell')} but "
                    f"{made[0].name!r} has {table.rows:,}; pad the shorter one with None."
                )
            if column.name in table.names[:index]:
                raise InputError(f"Two columns are named {column.name!r}; rename one of them.")
        return table

    def with_ones(self, ones: Mapping[str, str]) -> "Table":
        """`ones` gives, by column, the word that counts as 1."""
        columns = (replace(c, one=ones[c.name]) if c.name in ones else c for c in self.columns)
        return replace(self, columns=tuple(columns))

    def require_answers(self, names: Iterable[str], but: str = "") -> None:
        """Stop if a question about one of these columns is open, unless its id is `but`."""
        used = set(names)
        for question in self.questions:
            if question.id != but and not used.isdisjoint(question.columns or used):
                raise UnansweredError(question)

    def notices_in_brief(self) -> Iterator[Notice]:
        """At most three of each kind, and then how many columns have more."""
        for id in dict.fromkeys(notice.id for notice in self.notices):
            alike = [notice for notice in self.notices if notice.id == id]
            yield from alike[:3]
            if more := len(alike[3:]):
                yield Notice(id, f"There is a similar note for {count(more, 'more column')}.")

    def notices_about(self, names: Iterable[str]) -> list[Notice]:
        """The notices about the whole table, and about these columns."""
        used = set(names)
        return [
            Notice(notice.id, notice.text)
            for notice in self.notices
            if not isinstance(notice, ColumnNotice) or notice.column in used
        ]

    def to_columns(self) -> dict[str, list[Cell]]:
        return {column.name: column.cells() for column in self.columns}

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    @property
    def rows(self) -> int:
        return len(self.columns[0].values) if self.columns else 0

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return {column.name: column for column in reversed(self.columns)}

    def column(self, name: str) -> Column:
        if name in self._by_name:
            return self._by_name[name]
        raise InputError(f"There is no column {name!r}; choose from {', '.join(self.names)}.")


def check_size(rows: int, columns: int) -> None:
    if rows > MAX_ROWS:
        raise InputError(f"The table has more than {MAX_ROWS:,} rows; use a part of it.")
    if columns > MAX_COLUMNS:
        raise InputError(
            f"The table has {columns:,} columns and the limit is {MAX_COLUMNS:,}; "
            "keep only those that you need."
        )


def _finite(values: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.where(np.isfinite(values), values, np.nan)


def _coded(texts: Mapping[int, str], height: int) -> Texts:
    return Texts.at(np.fromiter(texts, np.intp, len(texts)), list(texts.values()), height)


def _plain(name: str, cell: object) -> Cell:
    """A number of any type as a float; a date or anything else with a plain name as text."""
    if isinstance(cell, str):
        return str(cell)
    if np.iterable(cell) or isinstance(cell, complex):
        raise InputError(f"Column {name!r} holds {cell!r:.40}; give one real number or word a row.")
    if isinstance(cell, SupportsFloat) and not isinstance(cell, np.datetime64 | np.timedelta64):
        try:
            return float(cell)
        except OverflowError:
            return math.nan
    return None if str(cell) in ("<NA>", "NaT") else str(cell)
