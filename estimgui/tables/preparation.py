"""Steps that prepare a table for analysis. They give a new table, and never alter the one read.

A new kind of step is a class with `apply`, added to `Step`. msgspec saves and loads `Steps`.
"""

from collections.abc import Iterable
from dataclasses import replace

import msgspec
import numpy as np

from estimgui.tables.cells import tidy, to_number
from estimgui.tables.questions import ColumnNotice, Question
from estimgui.tables.table import MAX_ROWS, Column, Table, Texts
from estimgui.text.messages import InputError, Notice
from estimgui.text.numbers import count

_MOST_CELLS = 50_000_000


class _Step(msgspec.Struct, frozen=True, tag_field="step", forbid_unknown_fields=True):
    pass


class MissingCode(_Step, frozen=True, tag="missing"):
    """Cells that hold `code` become gaps: in `columns`, or everywhere if there are none."""

    code: str
    columns: tuple[str, ...] = ()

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
            columns.append(_with_gaps(column, found))
            cells = count(int(found.sum()), "cell")
            text = f"Column {column.name!r}: read {code} as missing, in {cells}."
            notices.append(ColumnNotice("missing_code", text, column.name))

        questions: list[Question] = []
        for question in table.questions:
            if not (question.cells and names.issuperset(question.columns)):
                questions.append(question)
            elif left := question.cells - {code, number}:
                questions.append(replace(question, cells=left))
        return Table(tuple(columns), table.name, tuple(notices), tuple(questions))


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
        columns = tuple(c.take(rows) for c in table.columns if c.name != self.column)
        text = f"Each row was repeated as often as {self.column!r} says: {count(len(rows), 'row')}."
        questions = tuple(question for question in table.questions if question.id != "frequency")
        return Table(columns, table.name, (*table.notices, Notice("frequency", text)), questions)


Step = MissingCode | Frequency
Steps = tuple[Step, ...]


def prepared(table: Table, steps: Steps) -> Table:
    for step in steps:
        table = step.apply(table)
    return table


def steps_from(missing: Iterable[object] = (), frequency: str | None = None) -> Steps:
    """The steps that the flags, or the keywords of `estimgui.read`, ask for."""
    steps: list[Step] = []
    for given in map(str, missing):
        column, _, code = given.rpartition("=")
        is_named = bool(column.strip("<>"))  # <=5 is a code
        steps.append(MissingCode(code, (column,)) if is_named else MissingCode(given))
    if frequency is not None:
        steps.append(Frequency(frequency))
    return tuple(steps)


def _with_gaps(column: Column, rows: np.typing.NDArray[np.bool_]) -> Column:
    return replace(
        column,
        values=np.where(rows, np.nan, column.values),
        texts=Texts(np.where(rows, np.int32(-1), column.coded.codes), column.coded.words),
        percentages=None if column.percentages is None else column.percentages & ~rows,
    )
