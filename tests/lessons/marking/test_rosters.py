import zipfile

import pytest
from msgspec.structs import replace

from estimgui.lessons.judgement import Judgement
from estimgui.lessons.marking import hand_ins
from estimgui.lessons.marking.roster import read_roster
from estimgui.lessons.marking.senders import senders_of
from estimgui.lessons.marking.sheets import by_question
from estimgui.lessons.rules import LessonRules
from estimgui.session import schema as s
from tests.lessons.marking import classes
from tests.lessons.marking.classes import (
    RIGHT,
    WRONG,
    folder_of,
    hand_in,
    marked,
    marks_of,
    moodle_class,
    moodle_name,
    own_mean,
    read_csv,
    run,
    write_csv,
    zip_of,
)

CANVAS = [
    [
        "Student",
        "ID",
        "SIS User ID",
        "SIS Login ID",
        "Section",
        "Quiz (8)",
        "Week 3 (9)",
        "Final Score",
    ],
    ["", "", "", "", "", "", "Manual Posting", ""],
    ["    Points Possible", "", "", "", "", "5,00", "6,00", "(read only)"],
    ["Byron, Ada", "11", "0041", "ada", "A", "4,00", "", "80,00"],
    ["Chen, Bo", "12", "0042", "bo", "A", "", "", ""],
    ["Diaz, Cy", "13", "0043", "cy", "A", "", "", ""],
    ["Eng, Di", "14", "0044", "di", "A", "", "EX", ""],
]


def test_moodles_worksheet_comes_back_with_only_the_grades_changed(tmp_path, capsys):
    source, roster = moodle_class(tmp_path, 8)
    assert run(source, "--roster", roster) == 0
    before, after = read_csv(roster), read_csv(tmp_path / "marks.csv")
    assert [row.pop(5) for row in after][1:] == [
        "5.00",
        "2.50",
        "",
        "2.50",
        "",
        "2.50",
        "5.00",
        "2.50",
    ]
    assert after == [row[:5] + row[6:] for row in before]
    flagged = [line for line in capsys.readouterr().out.splitlines() if line.startswith("Check")]
    for line, words in zip(flagged, ["late", "damaged", "“007003x”", "No hand-in"], strict=True):
        assert words in line


def test_a_worksheet_in_german(tmp_path):
    source, roster = moodle_class(tmp_path, 2)
    header = "ID,Vollständiger Name,Matrikelnummer,E-Mail,Stand,Bewertung,Bestwertung,a,b,c,d"
    rows = [
        [f"Teilnehmer/in{row[0][-3:]}", *row[1:6], "10,00", *row[7:]]
        for row in read_csv(roster)[1:]
    ]
    assert run(source, "--roster", write_csv(roster, [header.split(","), *rows])) == 0
    assert [row[5] for row in read_csv(tmp_path / "marks.csv")] == ["Bewertung", "5,00", "2,50"]


def test_canvas_and_a_file_made_with_another_students_id(tmp_path, capsys):
    ada = hand_in("0041", mean=own_mean("0041"), more=RIGHT)
    contents = {
        "byronada_11_901_hw_2_3_.estim": ada,
        "chenbo_LATE_12_902_hw.estim": ada,
        "engdi_14_903_hw.estim": hand_in("di", more=RIGHT),
    }
    source = zip_of(tmp_path / "submissions.zip", contents)
    roster = write_csv(tmp_path / "grades.csv", CANVAS, ";")
    assert run(source, "--roster", roster) == 2
    assert "--assignment: 'Quiz (8)', 'Week 3 (9)'" in capsys.readouterr().err
    assert run(source, "--roster", roster, "--assignment", "week 3") == 0
    after = read_csv(tmp_path / "marks.csv", ";")
    assert [row.pop(6) for row in after][3:] == ["3,00", "3,00", "", "EX"]
    assert after == [row[:6] + row[7:] for row in CANVAS]
    notes = {row[-1]: row[4] for row in read_csv(tmp_path / "marks-details.csv")}
    assert "Chen, Bo handed in a file made with this student's id" in notes["Byron, Ada"]
    assert "the id of Byron, Ada" in notes["Chen, Bo"] and "late" in notes["Chen, Bo"]
    with zipfile.ZipFile(tmp_path / "marks-feedback.zip") as archive:
        assert "Ada" not in archive.read("chenbo_LATE_12_902_feedback.txt").decode()


def test_without_a_roster_one_id_from_two_senders_is_flagged_on_both(tmp_path):
    contents = {moodle_name(number): hand_in("ada", more=RIGHT) for number in (1, 2)}
    for score, note in marked(zip_of(tmp_path / "a.zip", contents)).values():
        assert score == "1" and "also typed by" in note


@pytest.mark.parametrize(
    "names",
    [
        ["hw_2026_03_ada.estim", "hw_2026_03_bo.estim"],
        ["ada_2026_03_hw.estim", "bo_2026_04_hw.estim"],
        ["week_3_1001_hw.estim", "week_3_1002_hw.estim"],
    ],
)
def test_students_own_file_names_are_not_taken_for_canvas(names):
    assert senders_of(names, False) == {}


def test_a_groups_number_is_not_taken_for_a_students(tmp_path):
    _, roster = moodle_class(tmp_path, 1)
    source = zip_of(tmp_path / "a.zip", {"Group B_500_assignsubmission_file/a.estim": hand_in("b")})
    assert run(source, "--roster", roster) == 0
    assert read_csv(tmp_path / "marks.csv") == read_csv(roster)


def test_a_mistyped_id_in_a_plain_folder_is_given_to_its_student(tmp_path):
    folder = folder_of(tmp_path, {"a.estim": hand_in("0O41", mean=own_mean("0O41"))})
    roster, marks = write_csv(tmp_path / "grades.csv", CANVAS), marks_of(folder)
    marks.use_roster(read_roster(roster, "Week 3"))
    assert "not in the roster" in marks.note(marks.students[0]) and len(marks.missing()) == 4
    marks.give(marks.files[0], "Canvas 11")
    assert run(folder, "--roster", roster, "--assignment", "Week 3 (9)") == 0
    assert read_csv(tmp_path / "marks.csv")[3][6] == "1,50"


def test_a_mark_belongs_to_its_answer_and_follows_the_lessons_points(tmp_path):
    folder = folder_of(tmp_path, {"a.estim": hand_in("ada", why=s.Answer("So."))})
    assert marked(folder)["a.estim"] == ("", "Step 3 has no mark yet.")
    one, other = marks_of(folder), marks_of(folder)
    one.decide(one.students[0], one.questions[2], 1.5, "")
    other.decide(other.students[0], other.questions[1], 1, "")
    assert marked(folder)["a.estim"][0] == "2.5"
    essay = replace(classes.ESSAY, question=s.TextQuestion("Why?", points=4.0))
    heavier = marks_of(folder, replace(classes.LESSON, steps=(essay,)))
    assert heavier.score(heavier.students[0]) == 3
    (folder / "a.estim").write_bytes(hand_in("ada", 2, why=s.Answer("No.")))
    score, note = marked(folder)["a.estim"]
    assert score == "" and "was for another answer" in note


def test_the_summary_counts_what_went_wrong(tmp_path, monkeypatch):
    monkeypatch.setattr(LessonRules, "judge", lambda *_: Judgement(False, mistake="Divided by n"))
    folder = folder_of(tmp_path, {f"{n}.estim": hand_in(n, more=WRONG) for n in "abc"})
    assert [row[-1] for row in by_question(marks_of(folder))[1]] == ["", "Divided by n (3)", ""]


def test_a_zips_limits_and_damage(tmp_path, monkeypatch, capsys):
    contents = {"a.estim": hand_in("ada"), "big.estim": b" " * 9_000, "__MACOSX/._a.estim": b""}
    source = zip_of(tmp_path / "a.zip", contents | {"../b.estim": hand_in("bo")})
    data = bytearray(source.read_bytes())
    data[60] ^= 255
    source.write_bytes(data)
    monkeypatch.setattr(hand_ins, "LARGEST_IN_ZIP", 8_000)
    rows = marked(source)
    assert "damaged" in rows.pop("a.estim")[1] and "limit" in rows.pop("big.estim")[1]
    assert rows == {"../b.estim": ("0", "")}
    for limit in ("LARGEST_UNPACKED", "MOST_FILES"):
        monkeypatch.setattr(hand_ins, limit, 2)
        assert run(source) == 2
    source.write_bytes(data[:100])
    assert run(source) == 2 and "download it again" in capsys.readouterr().err


@pytest.mark.parametrize("data", [b"", b"\xff\xfe", b"x,y\n1,2\n", b"Identifier,Scale\nP 1,Good\n"])
def test_another_sheet_is_refused_as_a_roster(tmp_path, capsys, data):
    (roster := tmp_path / "r.csv").write_bytes(data)
    assert run(folder_of(tmp_path, {"a.estim": hand_in("ada")}), "--roster", roster) == 2
    assert "Cannot use r.csv as the roster." in capsys.readouterr().err
