"""Columns that can be read in more than one way. Each gives a question, or obeys its answer."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from estimgui.stats.arrays import Floats
from estimgui.tables.affixes import limit_of
from estimgui.tables.cells import to_number
from estimgui.tables.options import ReadOptions
from estimgui.tables.questions import ColumnNotice, ReadingAnswer, ReadingQuestion
from estimgui.tables.table import Column

_CODE = re.compile(r"-?(9+[6-9]|77+|88+)(\.9+)?|-[1789](\.9+)?")
_NINES = re.compile(r"-?99.*|-9.*|-1")
_HOLDS_NUMBER = re.compile(r"(?!\d+([-/.])\d+\1\d+).*\d")  # A date does not.
_FREQUENCY = re.compile(r"(?i)(freq|fréq|frec|häufig|effectif)\w*")
_COUNT = re.compile(r"(?i)counts?|tally|anzahl|[nf]|(number|no\.) of .*")


def with_limits(column: Column, mark: str, answer: str | None) -> tuple[Column, list[ColumnNotice]]:
    """Cells such as `<0.5` as the answer says."""
    if answer is None or not (limits := _limits(column, mark)):
        return column, []
    readings = {
        word: np.nan if answer == "missing" else limit / (2 if is_below and answer == "half" else 1)
        for word, (limit, is_below) in limits.items()
    }
    words, codes = column.coded.words, column.coded.codes
    rows = np.array([*(word in readings for word in words), False])[codes]
    numbers = np.array([*(readings.get(word, np.nan) for word in words), np.nan])[codes]
    word, value = next(iter(readings.items()))
    reading = "missing" if answer == "missing" else f"{value:g}"
    notice = ColumnNotice(
        "limits", f"Column {column.name!r}: read {word} as {reading}.", column.name
    )
    return column.with_numbers(rows, numbers), [notice]


def with_percentages(column: Column, answer: str | None) -> Column:
    """Bare numbers among percentages become percentages too."""
    if answer is None or not _mixes_percentages(column):
        return column
    factor = np.where(column.percentages, 1, 100 if answer == "fractions" else 1)  # type: ignore[arg-type]
    return replace(column, values=column.values * factor, percentages=np.isfinite(column.values))


def column_questions(column: Column, mark: str, options: ReadOptions) -> Iterator[ReadingQuestion]:
    name, about = column.name, (column.name,)
    if limits := _limits(column, mark):
        yield ReadingQuestion(
            "limits",
            f"Column {name!r} holds {next(iter(limits))}, which is a limit and not a value",
            (
                ReadingAnswer("Use the limit", "limits", "limit"),
                ReadingAnswer("Use half the limit for values below it", "limits", "half"),
                ReadingAnswer("Read these cells as missing", "limits", "missing"),
            ),
            about,
            frozenset(limits),
        )
    if not column.is_numeric:
        return
    odd = [
        word for word in _word_counts(column) if _HOLDS_NUMBER.match(word) and word not in limits
    ]
    if odd and "odd_cells" not in options.answers:
        yield ReadingQuestion(
            "odd_cells",
            f"Column {name!r} holds {odd[0][:30]!r}, which cannot be read as one number",
            (
                ReadingAnswer("Leave such cells out", "odd_cells", "missing"),
                ReadingAnswer("Read the column as text", "type", f"{name}=text"),
            ),
            about,
            frozenset(odd),
        )
    if _mixes_percentages(column):
        bare = column.values[~column.percentages & (np.abs(column.values) > 0)][0]  # type: ignore[operator]
        yield ReadingQuestion(
            "percentages",
            f"Column {name!r} has cells with % and cells without, such as {bare:g}",
            (
                ReadingAnswer(f"{bare:g} means {100 * bare:g}%", "percentages", "fractions"),
                ReadingAnswer(f"{bare:g} means {bare:g}%", "percentages", "percent"),
            ),
            about,
        )
    for code in sorted(
        set(_missing_codes(column.values)) - {to_number(k, ".") for k in options.keep}
    ):
        yield ReadingQuestion(
            "codes",
            f"Column {name!r} holds {code:.15g}, which may be a code for a missing value",
            (
                ReadingAnswer(f"Read {code:.15g} as missing", "missing", f"{name}={code:.15g}"),
                ReadingAnswer(f"Keep {code:.15g} as a value", "keep", f"{code:.15g}"),
            ),
            about,
            frozenset({code}),
        )


def frequency_questions(columns: Sequence[Column]) -> Iterator[ReadingQuestion]:
    """A last column that is named as a count, beside rows that all differ."""
    *others, last = columns
    is_named = _FREQUENCY.fullmatch(last.name) or (len(others) == 1 and _COUNT.fullmatch(last.name))
    counts = last.values
    if not (is_named and 0 < len(others) < 5 and 1 < len(counts) <= 1000):
        return
    is_counts = ((counts >= 0) & (counts == np.floor(counts))).all() and counts.max() > 1
    are_distinct = len(set(zip(*(column.labels for column in others), strict=True))) == len(counts)
    are_years = ((others[0].values >= 1500) & (others[0].values <= 2100)).all()
    if is_counts and are_distinct and not are_years:
        yield ReadingQuestion(
            "frequency",
            f"Column {last.name!r} may say how often each row occurs",
            (
                ReadingAnswer("Repeat each row that many times", "frequency", last.name),
                ReadingAnswer("Each row is one observation", "counts", "keep"),
            ),
            tuple(column.name for column in (columns if others[0].is_numeric else others)),
        )


def _word_counts(column: Column) -> dict[str, int]:
    counts = np.bincount(column.coded.codes + 1)[1:].tolist() if column.texts else []
    return {word: n for word, n in zip(column.coded.words, counts, strict=False) if n}


def _limits(column: Column, mark: str) -> dict[str, tuple[float, bool]]:
    """None in a column of groups, such as `<18`, `18-65` and `>65`."""
    if not column.texts or not (numbers := int(np.isfinite(column.values).sum())):
        return {}
    counts = _word_counts(column)
    found = {word: limit for word in counts if (limit := limit_of(word, mark))}
    others = sum(n for word, n in counts.items() if word not in found)
    return found if others <= numbers else {}


def _mixes_percentages(column: Column) -> bool:
    marked = column.percentages
    return marked is not None and bool(marked.any() and (np.abs(column.values[~marked]) > 0).any())


def _missing_codes(values: Floats) -> list[float]:
    """Values such as -99 or 999 at either end of a column, that stand far from all its others."""

    def is_code(value: float) -> bool:
        return bool(_CODE.fullmatch(f"{value:.15g}"))

    if not (is_code(np.nanmin(values)) or is_code(np.nanmax(values))):
        return []
    distinct, counts = np.unique(values[np.isfinite(values)], return_counts=True)
    start, stop = 0, len(distinct)
    while start < stop and distinct[start] < 0 and is_code(distinct[start]):
        start += 1
    while start < stop and is_code(distinct[stop - 1]):
        stop -= 1
    if counts[start:stop].sum() < 3:
        return []
    low, high = distinct[start], distinct[stop - 1]
    codes = []
    for place in (*range(start), *range(stop, len(distinct))):
        value = float(distinct[place])
        gap = max(low - value, value - high)
        is_far = gap > (high - low) * (0.5 if counts[place] > 2 else 2)
        is_lone_negative = low >= 0 and (value <= -9 or (value == -1 and low > 1 < counts[place]))
        if is_lone_negative or (is_far and abs(value) >= 9):
            codes.append(value)
    return codes if any(_NINES.fullmatch(f"{code:.15g}") for code in codes) else []
