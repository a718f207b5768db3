"""The immutable table that flows through every tab."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from estimgui.messages import InputError, Notice

Cell = float | str | None


@dataclass(frozen=True, eq=False)
class Column:
    """`values` is NaN wherever a cell holds no number; `texts` maps those rows to their text."""

    name: str
    values: NDArray[np.float64]
    texts: Mapping[int, str]

    @classmethod
    def from_cells(cls, name: str, cells: Iterable[object]) -> "Column":
        if isinstance(cells, np.ndarray) and cells.dtype.kind in "biuf":
            return cls(name, np.where(np.isfinite(cells), cells, np.nan).astype(float), {})
        listed = list(cells)
        texts = {row: cell for row, cell in enumerate(listed) if isinstance(cell, str) and cell}
        values = np.array([None if isinstance(c, str) else c for c in listed], dtype=float)
        return cls(name, np.where(np.isfinite(values), values, np.nan), texts)

    def cells(self) -> list[Cell]:
        """What `from_cells` takes, and JSON can hold."""
        return [
            self.texts.get(row) if math.isnan(value) else value
            for row, value in enumerate(self.values.tolist())
        ]

    @cached_property
    def is_numeric(self) -> bool:
        return int(np.isfinite(self.values).sum()) >= max(1, len(self.texts))

    @cached_property
    def labels(self) -> NDArray[np.object_]:
        """Every cell as text, for grouping; empty where the cell is missing."""
        return np.array(
            [c if isinstance(c, str) else "" if c is None else f"{c:.15g}" for c in self.cells()],
            dtype=object,
        )

    @cached_property
    def levels(self) -> tuple[str, ...]:
        """The distinct labels, in order. For a two-valued text column: what 0 and 1 stand for."""
        return tuple(sorted(set(self.labels) - {""}))

    @cached_property
    def numbers(self) -> NDArray[np.float64] | None:
        """The column as numbers, two-valued text as 0 and 1; None for other text."""
        if self.is_numeric:
            return self.values
        if len(self.levels) != 2:
            return None
        return np.where(self.labels == "", np.nan, self.labels == self.levels[1])


@dataclass(frozen=True, eq=False)
class Table:
    columns: tuple[Column, ...]
    name: str = ""
    notices: tuple[Notice, ...] = ()

    @classmethod
    def from_columns(cls, columns: Mapping[str, Iterable[object]], name: str = "") -> "Table":
        return cls(tuple(Column.from_cells(key, cells) for key, cells in columns.items()), name)

    def to_columns(self) -> dict[str, list[Cell]]:
        return {column.name: column.cells() for column in self.columns}

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    @property
    def rows(self) -> int:
        return len(self.columns[0].values) if self.columns else 0

    def column(self, name: str) -> Column:
        for column in self.columns:
            if column.name == name:
                return column
        raise InputError(f"There is no column {name!r}; choose from {', '.join(self.names)}.")
