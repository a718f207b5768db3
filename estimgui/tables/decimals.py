"""Which mark is the decimal one. It is settled for a whole column, never cell by cell."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice

from estimgui.tables.cells import OTHER, is_number, tidy, to_number
from estimgui.tables.columns import RawColumn
from estimgui.tables.options import AmbiguousError
from estimgui.text.messages import Notice

_ENOUGH = 100
# A mark can prove something only if it does not stand where a thousands separator could.
_TELLING = (
    r"(?:(?!\d{3}(?![\d.,eE]))|(?<![1-9].)(?<![1-9]\d.)(?<![1-9]\d\d.)"
    r"|(?<=\d{4}.)|(?<=[ '’\xa0\u202f]\d{3}.))"
)
_DOUBTFUL = r"\d{3}(?!\d)"
_WHOLE = r"\0[^\d\0.,]*\d{%s}[^\d\0.,]*\0"


@dataclass(frozen=True)
class _Evidence:
    """`proofs` are numbers with only one of the marks; `doubtful` ones differ between them."""

    proofs: dict[str, list[str]]
    doubtful: list[str]
    suggests_thousands: bool = False
    """1.125 beside a cell such as 776, or 1.400 beside any whole number."""

    @property
    def proven(self) -> str | None:
        """The mark that the column shows. A stray cell or two with the other are left out."""
        for mark, other in OTHER.items():
            mine, theirs = self.proofs[mark], self.proofs[other]
            agreeing = len(mine) + sum(mark in cell for cell in self.doubtful)
            against = sum(other in cell for cell in self.doubtful)
            shows_thousands = any(other in cell for cell in mine)
            if mine and agreeing >= 4 * len(theirs) and (shows_thousands or agreeing > against):
                return mark
        return None


def decimal_marks(
    columns: Mapping[str, RawColumn], separator: str | None
) -> tuple[dict[str, str], list[Notice]]:
    """Each column's mark, and a notice wherever only habit decided."""
    evidence = {name: _gather(column) for name, column in columns.items()}
    in_file = {own.proven for own in evidence.values() if own.proven}
    marks = {}
    notices: list[Notice] = []
    for name, own in evidence.items():
        marks[name] = mark = own.proven or _choose(name, own, in_file, separator)
        is_assumed = not in_file and separator != "," and any(mark in c for c in own.doubtful)
        if is_assumed and not notices:
            text = f"Read numbers such as {own.doubtful[0]} as decimals, not as thousands."
            notices.append(Notice("decimal_assumed", text))
    return marks, notices


def _gather(column: RawColumn) -> _Evidence:
    text, sample = column.text, column.sample()
    proofs: dict[str, list[str]] = {".": [], ",": []}
    present = [mark for mark in OTHER if mark in text]
    numbers = sum(map(is_number, sample))
    if not present or (numbers * 2 < len(sample) and not _has_many_numbers(column, present)):
        return _Evidence(proofs, [])
    for mark in present:
        for cell in _cells_with(mark, _TELLING, text):
            fits = [each for each in OTHER if to_number(cell, each) is not None]
            if len(fits) == 1:
                proofs[fits[0]].append(cell)
                if present == fits:
                    return _Evidence(proofs, [])
    found = (cell for mark in present for cell in _cells_with(mark, _DOUBTFUL, text))
    doubtful = [cell for cell in found if _is_doubtful(cell)]
    whole = _WHOLE % ("1,3" if any(cell.endswith("0") for cell in doubtful) else "3")
    return _Evidence(proofs, doubtful, bool(doubtful and re.search(whole, f"\0{text}\0")))


def _has_many_numbers(column: RawColumn, marks: list[str]) -> bool:
    """Whether a column that starts with words may turn out to be one of numbers."""
    cells = (cell for mark in marks for cell in _cells_with(mark, r"\d", column.text))
    return sum(map(is_number, cells)) >= min(_ENOUGH, column.height) / 2


def _is_doubtful(cell: str) -> bool:
    readings = {to_number(cell, mark) for mark in OTHER}
    return len(readings) == 2 and None not in readings


def _choose(name: str, own: _Evidence, in_file: set[str], separator: str | None) -> str:
    """The mark of a column that does not prove one, given those that the file's others prove."""
    points, commas = own.proofs["."], own.proofs[","]
    if not (points or commas or own.doubtful):
        return "," if in_file == {","} else "."
    if points and commas:
        raise AmbiguousError(
            f"Column {name!r} has both {points[0]} and {commas[0]}, so its decimal mark is unclear",
            "decimal",
            {f"Keep numbers like {points[0]}": ".", f"Keep numbers like {commas[0]}": ","},
        )
    if len(in_file) == 1 and not (points or commas):
        return min(in_file)
    if separator == "," and not commas and "," not in in_file:
        return "."
    usual = "," if separator == ";" else "."
    is_opposed = in_file or points or commas or own.suggests_thousands
    if not is_opposed and all(usual in cell for cell in own.doubtful):
        return usual
    cell = next((c for c in own.doubtful if ("." if commas else ",") in c), own.doubtful[0])
    point, comma = (f"{to_number(cell, mark):g}" for mark in OTHER)
    raise AmbiguousError(
        f"In column {name!r}, {cell} could mean {point} or {comma}",
        "decimal",
        {f"Decimal point: it is {point}": ".", f"Decimal comma: it is {comma}": ","},
    )


def _cells_with(mark: str, following: str, text: str) -> Iterator[str]:
    """The first cells in which the mark is followed by the pattern."""
    for match in islice(re.finditer(rf"{re.escape(mark)}{following}[^\0]*", text), _ENOUGH):
        yield tidy(text[text.rfind("\0", 0, match.start()) + 1 : match.end()])
