"""Which character separates the cells of a text file, and splitting its lines by it."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import takewhile

from estimgui.tables.cells import CURRENCY, UNIT, is_number, is_word
from estimgui.tables.options import AmbiguousError

_TOKEN = re.compile(r'"((?:[^"]|"")*)"(?!\S)|\'([^\']*)\'(?!\S)|([^ \t\n]+)')
_WIDE_GAP = re.compile(r"\s{2,}|\t")
_MEASURE = re.compile(rf"([-−]?[\d.,]+) ?({UNIT})\s*")
# Single letters are left out, since they are common names of columns.
_UNIT_NAME = re.compile(rf"(?![a-z]$|min$){UNIT}|%|{CURRENCY}")


def split(lines: Iterable[str], separator: str, width: int = 0) -> Iterator[list[str]]:
    """`width` is the usual number of cells in a line, which helps with spaces inside names."""
    if separator == " ":
        return (_split_at_spaces(line, width) for line in lines)
    return csv.reader(lines, delimiter=separator or "\0", skipinitialspace=True)


def usual_width(lines: list[str], separator: str) -> int:
    return _Trial.of(lines, separator).width


def with_header_alike(lines: list[str], separator: str, width: int) -> list[str]:
    """The first two lines. `x,y` above `1,5;2,5` becomes `x;y`."""
    if (
        len(lines) == 2
        and separator != ","
        and any(map(is_number, next(split(lines[1:], separator))))
    ):
        names = [name.strip() for name in lines[0].split(",")]
        if len(names) == width > 1 and all(is_word(n) and separator not in n for n in names):
            return [separator.join(names) + "\n", lines[1]]
    return lines


def detect(lines: list[str]) -> str:
    """The separator that leaves the most digits inside numbers, then the most even rows."""
    lines = [line for line in lines if line.strip()]
    lines = [line for line in lines if not re.match(r"#[# ]", line)] or lines
    lines = _without_unit(lines)
    single, spaces = _Trial.of(lines, ""), _Trial.of(lines, " ")
    soft = spaces if _is_spaced(spaces, single) else single
    trials = [_Trial.of(lines, mark) for mark in "\t;|," if any(mark in line for line in lines)]
    trials = [trial for trial in trials if trial.width > 1 and trial.digits >= single.digits / 2]
    if not trials:
        return soft.separator
    best = max(trials, key=lambda trial: (trial.digits, trial.even))
    if soft is spaces and best.is_even and len(spaces.rows[0]) == 1:
        return best.separator  # Spaces stand inside cells such as 5 Jan 2020, and part no names.
    if spaces.digits > 2 * best.digits and spaces.even > best.even and soft is spaces:
        return " "  # The other mark only stands inside a few words.
    if soft is spaces and spaces.digits >= best.digits and _is_inside_words(best, spaces):
        return " "
    if best.separator == ",":
        return _comma_or_decimals(best, soft)
    if (
        best.separator == "\t"
        and spaces.all_numbers > best.all_numbers
        and spaces.is_even
        and spaces.width >= best.width
    ):
        return " "  # Tabs and spaces are mixed.
    return best.separator


@dataclass(frozen=True)
class _Trial:
    separator: str
    rows: list[list[str]]
    numbers: list[list[str]]
    width: int

    @classmethod
    def of(cls, lines: list[str], separator: str) -> "_Trial":
        rows = list(split(lines, separator))
        numbers = [[cell for cell in row if is_number(cell)] for row in rows]
        body = [row for row, found in zip(rows, numbers, strict=True) if found]
        body = body if len(body) * 4 >= len(rows) else rows
        widths = Counter(len(row) for row in body if row)
        return cls(separator, rows, numbers, max(widths, key=lambda w: (widths[w], w), default=1))

    @property
    def digits(self) -> int:
        return sum(c.isdigit() for row in self.numbers for cell in row for c in cell)

    @property
    def even(self) -> int:
        return sum(len(row) == self.width for row in self.rows)

    @property
    def is_even(self) -> bool:
        return self.even == len(self.rows)

    @property
    def all_numbers(self) -> int:
        return sum(row == found for row, found in zip(self.rows, self.numbers, strict=True))

    @property
    def body(self) -> list[list[str]]:
        """The rows that are mostly numbers."""
        pairs = zip(self.rows, self.numbers, strict=True)
        return [row for row, found in pairs if len(found) > sum(map(is_word, row))]

    @property
    def header(self) -> list[str] | None:
        above = list(takewhile(lambda row: not is_number(row[0]), filter(None, self.rows)))
        return above[-1] if 0 < len(above) < len(self.rows) else None


def _split_at_spaces(line: str, width: int) -> list[str]:
    if '"' in line or "'" in line:
        return ["".join(groups).replace('""', '"') for groups in _TOKEN.findall(line)]
    cells = [cell for cell in line.strip().replace("\t", " ").split(" ") if cell]
    if width and len(cells) > width:
        if len(cells) == width + 1 and cells[0] == "#":
            return cells[1:]
        if len(aligned := _WIDE_GAP.split(line.strip())) == width:
            return aligned
    return cells


def _without_unit(lines: list[str]) -> list[str]:
    """In a column of cells like 70,5 kg the space parts nothing."""
    found = [_MEASURE.fullmatch(line) for line in lines]
    units = [match[2] for match in found if match]
    if len(set(units)) != 1 or len(units) < max(2, 0.8 * (len(lines) - 1)):
        return lines
    return [match[1] if match else line for match, line in zip(found, lines, strict=True)]


def _is_inside_words(mark: _Trial, spaces: _Trial) -> bool:
    """Whether spaces give even rows and the mark, which never stands beside one, does not."""
    edges = {end for row in spaces.rows for cell in row for end in (cell[:1], cell[-1:])}
    return spaces.is_even and not mark.is_even and mark.separator not in {*edges, "\t"}


def _is_spaced(spaces: _Trial, single: _Trial) -> bool:
    """Spaces also stand inside cells: New York, 1 234, 5 %, 12 kg."""
    if spaces.width == 1:
        return False
    if len(spaces.rows[0]) == 1 and spaces.even == len(spaces.rows) - 1:
        return spaces.digits > single.digits and all(is_number(r[-1]) for r in spaces.rows[1:])
    if spaces.digits > single.digits:
        return sum(map(bool, spaces.numbers)) > sum(map(bool, single.numbers)) or bool(spaces.body)
    if not spaces.digits:
        return spaces.is_even and len(spaces.rows) != 2
    if spaces.header is None and any(re.match(r"0\d", row[-1]) for row in spaces.body):
        return False
    even = all(len(row) == spaces.width for row in spaces.body)
    return even and spaces.all_numbers >= single.all_numbers


def _comma_or_decimals(commas: _Trial, soft: _Trial) -> str:
    """A line such as 1,5 is two cells or one number; the header and the other lines tell which."""
    if commas.is_even and any("," in cell for row in commas.numbers for cell in row):
        return ","  # The commas inside numbers are quoted.
    holding = [[cell for cell in row if re.search(r"\d,|,\s*[-\d]", cell)] for row in soft.rows]
    holding = [cells for cells in holding if cells]
    inside = [cells for cells in holding if all(map(is_number, cells))]
    if not inside or len(inside) < 0.7 * len(holding):
        is_better = commas.digits * 2 >= soft.digits or commas.is_even
        return "," if is_better else soft.separator
    if soft.separator == " " and (soft.digits, soft.even) >= (commas.digits, commas.even):
        return " "
    body, header = commas.body, commas.header
    padded = any(row[0] == "-0" or re.match(r"0\d", row[-1]) for row in body)
    if header is not None and len(header) == commas.width:
        worded = soft.header is not None and ", " in " ".join(soft.header)
        worded |= [bool(_UNIT_NAME.fullmatch(name.strip())) for name in header] == [False, True]
        # A longer line, such as 1,5,3, is not one number either, and is asked about later.
        if all(len(row) >= commas.width for row in body) and not worded and not padded:
            return ","
    elif header is not None or padded or any(len(row) != commas.width for row in body):
        return soft.separator
    raise AmbiguousError(
        f"The line {inside[0][0]} could be one number or {commas.width} columns",
        "separator",
        {"It is one number": soft.separator, f"It is {commas.width} columns": ","},
    )
