"""Which mark is the decimal one. It is settled for a whole column, never cell by cell."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from estimgui.tables.cells import Raw, is_number, is_word, tidy, to_number
from estimgui.tables.options import AmbiguousError

OTHER = {".": ",", ",": "."}
_ENOUGH = 200
_JOINT = "\0"
# Only a mark that is not followed by exactly three digits, or that has no thousands before it,
# or that has a second mark after it, can prove anything.
_TELLING = re.compile(r"[.,](?:(?!\d{3}(?![\d.,eE]))|(?<![1-9].)(?<![1-9]\d.)(?<![1-9]\d\d.)"
                      r"|(?<=\d{4}.)|(?<=[ '’\xa0\u202f]\d{3}.))")  # fmt: skip
_DOUBTFUL = re.compile(r"[.,]\d{3}(?!\d)")
_HUNDREDS = re.compile(r"(?:^|\0)[^\d\0.,]*\d{3}[^\d\0.,]*(?:\0|$)")


@dataclass(frozen=True)
class Evidence:
    """Cells that are numbers with only one of the marks, and those that differ between them."""

    proofs: dict[str, list[str]]
    doubtful: list[str]
    has_hundreds: bool
    mostly_words: bool

    @property
    def proven(self) -> str | None:
        """The mark that the column shows. A stray cell or two with the other are left out."""
        for mark, other in OTHER.items():
            mine, theirs = self.proofs[mark], self.proofs[other]
            agreeing = sum(mark in cell for cell in self.doubtful)
            against = len(self.doubtful) - agreeing
            grouped = any(other in cell for cell in mine)
            clear = len(mine) + agreeing >= 4 * len(theirs)
            if mine and clear and (grouped or len(mine) + agreeing > against):
                return mark
        return None


def gather(cells: Sequence[Raw], joined: str) -> Evidence:
    """`joined` is the column's text cells with a NUL between them."""
    proofs: dict[str, list[str]] = {".": [], ",": []}
    for cell in _cells_with(_TELLING, joined):
        marks = [mark for mark in OTHER if to_number(cell, mark) is not None]
        if len(marks) == 1:
            proofs[marks[0]].append(cell)
    doubtful = [
        cell
        for cell in _cells_with(_DOUBTFUL, joined)
        if None not in (readings := {to_number(cell, mark) for mark in OTHER}) and len(readings) > 1
    ]
    spread = cells[:: max(1, len(cells) // _ENOUGH)]
    mostly_words = sum(map(is_word, spread)) > sum(map(is_number, spread))
    has_hundreds = bool(doubtful and not any(proofs.values()) and _HUNDREDS.search(joined))
    return Evidence(proofs, doubtful, has_hundreds, mostly_words)


def choose(name: str, own: Evidence, in_file: set[str], separator: str | None) -> str:
    """The column's mark, given those that the file's columns prove."""
    if own.proven:
        return own.proven
    points, commas = own.proofs["."], own.proofs[","]
    if own.mostly_words or not (points or commas or own.doubtful):
        return "," if in_file == {","} else "."
    if points and commas:
        raise AmbiguousError(
            f"Column {name!r} has both {points[0]} and {commas[0]}, so its decimal mark is unclear",
            "decimal",
            {f"Keep numbers like {points[0]}": ".", f"Keep numbers like {commas[0]}": ","},
        )
    if len(in_file) == 1 and not own.proofs[OTHER[min(in_file)]]:
        return min(in_file)
    if separator == "," and not commas and "," not in in_file:
        return "."
    usual = "," if separator == ";" else "."
    unopposed = not (in_file or points or commas or own.has_hundreds)
    if unopposed and all(usual in cell for cell in own.doubtful):
        return usual
    cell = next((c for c in own.doubtful if OTHER["," if commas else "."] in c), own.doubtful[0])
    point, comma = (f"{to_number(cell, mark):g}" for mark in OTHER)
    raise AmbiguousError(
        f"In column {name!r}, {cell} could mean {point} or {comma}",
        "decimal",
        {f"It means {point}": ".", f"It means {comma}": ","},
    )


def _cells_with(pattern: re.Pattern[str], joined: str) -> Iterable[str]:
    """The first few hundred cells in which the pattern is found."""
    end = 0
    for _ in range(_ENOUGH):
        if not (match := pattern.search(joined, end)):
            return
        start = joined.rfind(_JOINT, 0, match.start()) + 1
        end = joined.find(_JOINT, match.start())
        end = len(joined) if end < 0 else end
        yield tidy(joined[start:end])
