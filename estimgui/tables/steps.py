"""The kinds of step that prepare a table. Each gives a new table, and alters none.

A new kind is a class with `apply` and `describe`, added to `Step`. msgspec saves and loads `Steps`.
"""

from dataclasses import replace

import msgspec
import numpy as np
from numpy.typing import NDArray

from estimgui.tables.cells import tidy, to_number
from estimgui.tables.questions import ColumnNotice, ReadingQuestion
from estimgui.tables.row_formulas import computed_column, formula_in, require_words
from estimgui.tables.table import MAX_ROWS, Table, check_size
from estimgui.text.messages import InputError, Notice
from estimgui.text.numbers import count
from estimgui.text.sentences import first_few

SHOWN_IN_VIEWS = ("rows_selected", "undefined_cells")
"""The notices of steps that a view repeats beside its result."""
_MOST_CELLS = 50_000_000


class _Step(msgspec.Struct, frozen=True, tag_field="step", forbid_unknown_fields=True):
    def check(self, table: Table) -> None:
        """Refuses a likely mistake in a new step. A later edit of a cell does not repeat this."""


class MissingCode(_Step, frozen=True, tag="missing"):
    """Cells that hold `code` become gaps: in `columns`, or everywhere if there are none."""

    code: str
    columns: tuple[str, ...] = ()

    def check(self, table: Table) -> None:
        if not self.code.strip():
            raise InputError("The missing code is empty; give one, such as -99.")

    def apply(self, table: Table) -> Table:
        code = tidy(self.code)
        number = to_number(code, ".")
        number = to_number(code, ",") if number is None else number
        names = {table.column(name).name for name in self.columns} or set(table.names)
        columns, notices = [], list(table.notices)
        for column in table.columns:
            found = np.zeros(table.rows, bool) if number is None else column.values == number
            if code in column.coded.words:
                found |= column.coded.codes == column.coded.words.index(code)
            if column.name not in names or not found.any():
                columns.append(column)
                continue
            columns.append(column.with_numbers(found, np.nan))
            cells = count(int(found.sum()), "cell")
            text = f"Column {column.name!r}: read {code} as missing, in {cells}."
            notices.append(ColumnNotice("missing_code", text, column.name))

        questions: list[ReadingQuestion] = []
        for question in table.questions:
            if not (question.cells and names.issuperset(question.columns)):
                questions.append(question)
            elif left := question.cells - {code, number}:
                questions.append(replace(question, cells=left))
        return replace(
            table, columns=tuple(columns), notices=tuple(notices), questions=tuple(questions)
        )

    def describe(self) -> str:
        if self.columns:
            return f"Treat {self.code} as missing in {', '.join(self.columns)}"
        return f"Treat {self.code} as missing in every column"


class Frequency(_Step, frozen=True, tag="frequency"):
    """Each row is repeated as often as `column` says, and that column is taken out."""

    column: str

    def apply(self, table: Table) -> Table:
        table.require_answers([self.column], but="frequency")
        counts = table.column(self.column).values
        if len(table.columns) == 1:
            raise InputError(f"The table has only {self.column!r}; add the values that it counts.")
        for row in np.flatnonzero(~((counts >= 0) & (counts == np.floor(counts))))[:1]:
            raise InputError(
                f"Row {row + 1} of {self.column!r} is not a frequency; "
                "give a whole number, 0 or more, in every row."
            )
        most = min(MAX_ROWS, _MOST_CELLS // len(table.columns))
        if counts.max(initial=0) > most or not 0 < counts.sum() <= most:
            raise InputError(
                f"The frequencies in {self.column!r} must add up to between 1 and {most:,}; "
                "correct them, or use a part of the table."
            )
        rows = np.repeat(np.arange(table.rows), counts.astype(np.intp))
        columns = tuple(c for c in table.columns if c.name != self.column)
        text = f"Each row was repeated as often as {self.column!r} says: {count(len(rows), 'row')}."
        questions = tuple(question for question in table.questions if question.id != "frequency")
        rest = replace(table, columns=columns, questions=questions)
        return _taking(rest, rows, Notice("frequency", text))

    def describe(self) -> str:
        return f"Repeat each row as often as {self.column} says"


class Compute(_Step, frozen=True, tag="compute"):
    name: str
    formula: str

    def check(self, table: Table) -> None:
        require_words(table, formula_in(table, self.formula, "anything"))

    def apply(self, table: Table) -> Table:
        if not self.name:
            raise InputError("The new column needs a name; type one.")
        if self.name in table.names:
            raise InputError(f"Another column is named {self.name!r}; choose a different name.")
        check_size(0, len(table.columns) + 1)
        formula = formula_in(table, self.formula, "anything")
        column = computed_column(table, self.name, formula)
        undefined, notices = ~column.usable, table.notices
        for name in formula.names:
            undefined &= table.column(name).usable
        if undefined.any():
            rows = count(int(undefined.sum()), "row")
            text = f"{self.formula} is undefined or infinite in {rows}, so {self.name} has gaps."
            notices += (ColumnNotice("undefined_cells", text, self.name),)
        return replace(table, columns=(*table.columns, column), notices=notices)

    def describe(self) -> str:
        return f"Compute {self.name} = {self.formula}"


class Where(_Step, frozen=True, tag="where"):
    """A row is left out also where a gap leaves the condition open."""

    condition: str

    def check(self, table: Table) -> None:
        require_words(table, formula_in(table, self.condition, "condition"))

    def apply(self, table: Table) -> Table:
        formula = formula_in(table, self.condition, "condition")
        rows = np.flatnonzero(computed_column(table, "", formula).values == 1)
        if not len(rows):
            raise InputError(f"No row has {self.condition}; change the condition.")
        text = f"Only the rows with {self.condition} are used: {len(rows):,} of {table.rows:,}."
        return _taking(table, rows, Notice("rows_selected", text))

    def describe(self) -> str:
        return f"Keep the rows with {self.condition}"


class LeaveOutRows(_Step, frozen=True, tag="leave_out_rows"):
    """`rows` count from 0 in the table as read, so other steps cannot shift them."""

    rows: tuple[int, ...]

    def apply(self, table: Table) -> Table:
        kept = ~np.isin(table.rows_as_read, self.rows)
        text = f"You left out {count(int((~kept).sum()), 'row')} of the table."
        return _keeping(table, kept, text)

    def describe(self) -> str:
        listed = first_few([row + 1 for row in self.rows], 8)
        if len(self.rows) == 1:
            return f"Leave out row {listed} of the original table"
        return f"Leave out rows {listed} of the original table"


class _LevelStep(_Step, frozen=True):
    column: str
    level: str

    def check(self, table: Table) -> None:
        table.column(self.column).require_level(self.level)


class LeaveOutGroup(_LevelStep, frozen=True, tag="leave_out_group"):
    def apply(self, table: Table) -> Table:
        kept = table.column(self.column).labels != self.level
        rows = count(int((~kept).sum()), "row")
        text = f"The group “{self.level}” of {self.column} is left out ({rows})."
        return _keeping(table, kept, text)

    def describe(self) -> str:
        return f"Leave out the group “{self.level}” of {self.column}"


class Reference(_LevelStep, frozen=True, tag="reference"):
    """`level` comes first among the column's levels. Of two words, it counts as 0."""

    def apply(self, table: Table) -> Table:
        return _with_reference(table, self.column, self.level)

    def describe(self) -> str:
        return f"Use “{self.level}” as the reference level of {self.column}"


class CountsAsOne(_LevelStep, frozen=True, tag="counts_as_one"):
    def apply(self, table: Table) -> Table:
        column = table.column(self.column)
        others = [level for level in column.levels if level.casefold() != self.level.casefold()]
        if column.is_numeric or len(others) > 1:
            raise InputError(
                f"Column {self.column!r} does not hold just two words; "
                "choose a reference level for it instead."
            )
        return _with_reference(table, self.column, others[0]) if others else table

    def describe(self) -> str:
        return f"Count “{self.level}” as 1 in {self.column}"


class Sort(_Step, frozen=True, tag="sort"):
    """Gaps come last, and equal rows keep their order."""

    column: str
    descending: bool = False

    def apply(self, table: Table) -> Table:
        column = table.column(self.column)
        keys = column.values
        if not column.is_numeric:
            alphabet = np.argsort(np.array([level.casefold() for level in column.levels], object))
            keys = np.append(np.argsort(alphabet), np.nan)[column.level_indices]
        return _taking(table, np.argsort(-keys if self.descending else keys, kind="stable"))

    def describe(self) -> str:
        if self.descending:
            return f"Sort by {self.column}, in descending order"
        return f"Sort by {self.column}, in ascending order"


Step = (
    MissingCode | Frequency | Compute | Where | LeaveOutRows | LeaveOutGroup | Reference
    | CountsAsOne | Sort
)  # fmt: skip
Steps = tuple[Step, ...]


def _taking(table: Table, rows: NDArray[np.intp], *notices: Notice) -> Table:
    return replace(
        table,
        columns=tuple(column.take(rows) for column in table.columns),
        notices=(*table.notices, *notices),
        taken=table.rows_as_read[rows],
    )


def _keeping(table: Table, kept: NDArray[np.bool_], text: str) -> Table:
    if not kept.any():
        raise InputError("That would leave out every row; keep at least one.")
    if kept.all():
        return table
    return _taking(table, np.flatnonzero(kept), Notice("rows_selected", text))


def _with_reference(table: Table, name: str, level: str) -> Table:
    old = table.column(name)
    columns = (replace(old, reference=level) if c is old else c for c in table.columns)
    return replace(table, columns=tuple(columns))
