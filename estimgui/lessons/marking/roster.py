"""Moodle's grading worksheet and Canvas's gradebook: the class list, and the sheet filled in."""

import csv
import html
import io
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from estimgui.lessons.rules import student_key
from estimgui.session import files
from estimgui.tables.cells import guard_formula
from estimgui.text.messages import InputError

MOST_STUDENTS, LARGEST_ROSTER = 20_000, 20_000_000
_AMOUNT = re.compile(r"\d{1,9}([.,]\d{1,5})?")
_PARTICIPANT = re.compile(r"\D+(\d+)")
_ASSIGNMENT = re.compile(r"(.*) \(\d+\)", re.DOTALL)
_CANVAS_UNGRADED = ("EX", "N/A")
Rows = list[list[str]]


@dataclass(frozen=True)
class Member:
    """`ids` holds all that the student might type: a number, a login, an address or the name."""

    key: str
    name: str
    ids: tuple[str, ...]
    row: int
    is_late: bool = False


@dataclass(frozen=True)
class Roster:
    system: str
    rows: Rows
    separator: str
    members: list[Member]
    maximums: dict[int, str]
    """For each column that can take grades, its maximum as the sheet writes it."""
    column: int | None
    """The one to fill. None while that is in doubt."""

    @property
    def columns(self) -> dict[int, str]:
        return {place: self.rows[0][place] for place in self.maximums}

    def with_column(self, name: str) -> "Roster":
        """`name` is an assignment's title, with or without the number that Canvas adds."""
        found = [
            place
            for place, title in self.columns.items()
            if student_key(name) in map(student_key, (title, _ASSIGNMENT.sub(r"\1", title)))
        ]
        return replace(self, column=found[0] if len(found) == 1 else None)

    def filled(self, shares: Mapping[str, float], comments: Mapping[str, str]) -> Rows:
        """`shares` are from 0 to 1, by member. Every other cell stays as the system wrote it."""
        if self.column is None:
            raise InputError("Choose the assignment of the roster that takes these marks.")
        rows, written = [list(row) for row in self.rows], self.maximums[self.column]
        maximum, header = float(written.replace(",", ".")), rows[0]
        for member in self.members:
            row = rows[member.row]
            if member.key in shares and row[self.column] not in _CANVAS_UNGRADED:
                # Moodle skips a grade that rounding has taken above the maximum.
                grade = round(shares[member.key] * maximum, 2)
                text = written if grade > maximum else f"{grade:.2f}"
                row[self.column] = text.replace(".", ",") if "," in written else text
            if comments.get(member.key) and "Feedback comments" in header:
                text = html.escape(comments[member.key], quote=False).replace("\n", "<br>")
                row[header.index("Feedback comments")] = guard_formula(text)
        return rows

    def encoded(self, rows: Rows) -> bytes:
        text = io.StringIO()
        csv.writer(text, delimiter=self.separator).writerows(rows)
        return text.getvalue().encode("utf-8-sig")


def read_roster(path: Path, lesson_title: str) -> Roster:
    try:
        rows, separator = _read_rows(files.contents(path))
        roster = _canvas(rows, separator) or _moodle(rows, separator)
        if roster is None:
            raise InputError(
                "It is not Moodle's grading worksheet or Canvas's gradebook; export one as CSV."
            )
        if not roster.maximums:
            raise InputError("It has no maximum grade; give the assignment a number of points.")
        if len({member.key for member in roster.members}) < len(roster.members):
            raise InputError("It lists one student twice; export it again.")
    except InputError as error:
        raise InputError(f"Cannot use {path.name} as the roster. {error}") from None
    if len(roster.maximums) == 1:
        return replace(roster, column=next(iter(roster.maximums)))
    return roster.with_column(lesson_title)


def _read_rows(data: bytes) -> tuple[Rows, str]:
    if len(data) > LARGEST_ROSTER:
        raise InputError(f"It is over the {LARGEST_ROSTER // 10**6} MB limit.")
    try:
        text = data.decode("utf-8-sig")
        # The first title is a plain word, but later ones may hold any mark.
        separator = next(iter(re.findall(r"[,;\t]", text[:200])), ",")
        rows = [*filter(any, csv.reader(io.StringIO(text, newline=""), delimiter=separator))]
    except (UnicodeError, csv.Error):
        raise InputError("It is not CSV in UTF-8; use the file as it was exported.") from None
    if not 1 < len(rows) <= MOST_STUDENTS:
        raise InputError(f"It must list from 1 to {MOST_STUDENTS:,} students.")
    return [row + [""] * (len(rows[0]) - len(row)) for row in rows], separator


def _is_maximum(cell: str) -> bool:
    return bool(_AMOUNT.fullmatch(cell)) and float(cell.replace(",", ".")) > 0


def _ids(*cells: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, [*cells, *(each.split("@")[0] for each in cells)])))


def _canvas(rows: Rows, separator: str) -> Roster | None:
    header = rows[0]
    points = next((row for row in rows[1:3] if row[0].strip() == "Points Possible"), None)
    if points is None or "ID" not in header:
        return None
    number = header.index("ID")
    logins = [
        header.index(title)
        for title in ("SIS User ID", "SIS Login ID", "Integration ID")
        if title in header
    ]
    members = []
    for place, row in enumerate(rows):
        if row[number].isdecimal():
            name = ", ".join(row[:number])
            first_name_first = " ".join(reversed(name.split(", ")))
            ids = _ids(*(row[each] for each in logins), row[number], name, first_name_first)
            members.append(Member(f"Canvas {row[number]}", name, ids, place))
    maximums = {
        place: points[place]
        for place, title in enumerate(header)
        if _ASSIGNMENT.fullmatch(title) and _is_maximum(points[place])
    }
    return Roster("Canvas", rows, separator, members, maximums, None)


def _moodle(rows: Rows, separator: str) -> Roster | None:
    header, *body = rows
    numbers = [found[1] for row in body if (found := _PARTICIPANT.fullmatch(row[0]))]
    titles = [title.casefold() for title in header]
    if "maximum grade" in titles and "grade" in titles:
        found_at = [(titles.index("grade"), titles.index("maximum grade"))]
    else:
        # In every language, the grade is followed by a maximum that is the same in all rows.
        found_at = [
            (place - 1, place)
            for place in range(3, len(header) - 2)
            if len({row[place] for row in body}) == 1 and _is_maximum(body[0][place])
        ][-1:]
    if len(numbers) < len(body) or not (found_at or titles[0] == "identifier"):
        return None
    maximums = {grade: body[0][top] for grade, top in found_at if _is_maximum(body[0][top])}
    status = titles.index("status") if "status" in titles else None
    end = status or min(maximums, default=2) - 1
    members = [
        Member(
            f"Moodle {number}",
            row[1] if end > 1 else row[0],  # Anonymous marking leaves the names out.
            _ids(*row[2:end], *row[1:end][:1]),
            place,
            status is not None and bool(re.search(r"\blate\b", row[status])),
        )
        for place, (number, row) in enumerate(zip(numbers, body, strict=True), 1)
    ]
    return Roster("Moodle", rows, separator, members, maximums, None)
