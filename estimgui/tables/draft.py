"""Raw columns on their way to a table, with what there is to say and to ask about them."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from estimgui.stats.progress import report
from estimgui.tables import doubts
from estimgui.tables.affixes import strip_affixes
from estimgui.tables.columns import RawColumn, convert, listed
from estimgui.tables.decimals import decimal_marks
from estimgui.tables.options import ANSWERS, ReadOptions
from estimgui.tables.questions import ReadingAnswer, ReadingQuestion
from estimgui.tables.summaries import summary_rows
from estimgui.tables.table import Column, Table, check_size
from estimgui.text.messages import InputError, Notice
from estimgui.text.numbers import count

_LABELS = {"drop": "Leave them out", "keep": "Keep them as data", "missing": "Read them as missing"}


@dataclass
class Draft:
    raw: dict[str, RawColumn]
    lines: NDArray[np.int64]
    options: ReadOptions
    separator: str | None
    notices: list[Notice]
    questions: list[ReadingQuestion] = field(default_factory=list)
    marks: dict[str, str] = field(default_factory=dict)
    _columns: list[Column] = field(default_factory=list)
    _said: list[Notice] = field(default_factory=list)

    def __post_init__(self) -> None:
        check_size(len(self.lines), len(self.raw))
        for name in self.options.types.keys() - self.raw.keys():
            raise InputError(f"There is no column {name!r}; choose from {', '.join(self.raw)}.")

    def ask(self, option: str, lines: list[int], cause: str) -> str | None:
        """The answer about these rows of the file. Without one, the table carries the question."""
        if not lines or option in self.options.answers:
            return self.options.answers[option] if lines else None
        answers = tuple(ReadingAnswer(_LABELS[value], option, value) for value in ANSWERS[option])
        self.questions.append(
            ReadingQuestion(option, cause.format(rows=listed(lines, len(lines))), answers)
        )
        return None

    def drop(self, lines: list[int], notice: Notice) -> None:
        kept = ~np.isin(self.lines, lines)
        if not kept.any():
            raise InputError("No rows of data would be left; keep these rows instead.")
        for column in self.raw.values():
            column.keep(kept)
        self.lines = self.lines[kept]
        self.notices.append(notice)

    def convert(self) -> None:
        types, decimal, answers = self.options.types, self.options.decimal, self.options.answers
        parsed = {name: column for name, column in self.raw.items() if types.get(name) != "text"}
        for name, raw in parsed.items():
            self.notices += strip_affixes(name, raw)
        self.marks, self._said = ({}, []) if decimal else decimal_marks(parsed, self.separator)
        self._columns = []
        for name, raw in self.raw.items():
            mark = self.marks.setdefault(name, decimal or ".")
            column, said = convert(name, raw, mark, types.get(name), self.lines)
            column, about_limits = doubts.with_limits(column, mark, answers.get("limits"))
            self._columns.append(doubts.with_percentages(column, answers.get("percentages")))
            self._said += about_limits or said
            report(0.0)

    def drop_summaries(self) -> None:
        found = sorted(summary_rows(self._columns, self.lines).items())
        every = [int(self.lines[row]) for row, _ in found]
        sure = [int(self.lines[row]) for row, is_sure in found if is_sure]
        doubtful = sorted(set(every) - set(sure))
        cause = "The numbers in {rows} of the file may be totals or averages of other rows"
        self.ask("summary_rows", doubtful, cause)
        lines = {None: sure, "drop": every, "keep": []}[self.options.answers.get("summary_rows")]
        if lines:
            rows, where = count(len(lines), "row"), listed(lines, len(lines))
            self.drop(lines, Notice("notes", f"Left out {rows} of summaries: {where} of the file."))
            self.convert()  # Their labels and marks must not count.

    def table(self, name: str) -> Table:
        questions, answers = list(self.questions), self.options.answers
        for column in self._columns:
            questions += doubts.column_questions(column, self.marks[column.name], self.options)
        if "counts" not in answers:
            questions += doubts.frequency_questions(self._columns)
        return Table(tuple(self._columns), name, (*self.notices, *self._said), tuple(questions))
