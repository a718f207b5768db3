"""The files that marking writes."""

from pathlib import Path

from estimgui.lessons.marking.feedback import feedback_zip
from estimgui.lessons.marking.marks import Marks
from estimgui.lessons.marking.roster import Roster, Rows
from estimgui.lessons.marking.sheets import by_question, by_student
from estimgui.tables.writer import Sheet, csv_bytes, xlsx_bytes
from estimgui.text.messages import InputError


def output_paths(path: Path, has_roster: bool) -> dict[str, Path]:
    """By what each holds. A roster that is ready to upload is always CSV."""
    if path.suffix.lower() != ".csv":
        first, beside = "workbook", ["upload.csv"] * has_roster
    elif has_roster:
        first, beside = "upload", ["details.csv", "summary.csv"]
    else:
        first, beside = "details", ["summary.csv"]
    return {first: path} | {
        Path(end).stem: path.with_name(f"{path.stem}-{end}") for end in [*beside, "feedback.zip"]
    }


def outputs(marks: Marks, path: Path) -> dict[Path, bytes]:
    sheets: dict[str, Sheet] = {"By student": by_student(marks), "By question": by_question(marks)}
    upload = b""
    if marks.roster:
        rows = _filled(marks, marks.roster)
        sheets, upload = {"Roster": (rows[0], rows[1:])} | sheets, marks.roster.encoded(rows)
    makers = {
        "workbook": lambda: xlsx_bytes(sheets.items()),
        "upload": lambda: upload,
        "details": lambda: csv_bytes(*sheets["By student"]),
        "summary": lambda: csv_bytes(*sheets["By question"]),
        "feedback": lambda: feedback_zip(marks),
    }
    return {each: makers[kind]() for kind, each in output_paths(path, bool(marks.roster)).items()}


def _filled(marks: Marks, roster: Roster) -> Rows:
    if not marks.out_of:
        raise InputError("The lesson has no points, so it gives no grade; mark without the roster.")
    scores = {student.key: marks.score(student) for student in marks.students}
    shares = {key: score / marks.out_of for key, score in scores.items() if score is not None}
    return roster.filled(shares, {each.key: marks.comments(each) for each in marks.students})
