import csv
import json
import time

import pytest
from msgspec.structs import replace
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QInputDialog, QLabel, QLineEdit, QPlainTextEdit, QPushButton, QSlider

import estimgui
from estimgui.cli.main import main
from estimgui.lessons.attempt import Attempt
from estimgui.lessons.marking.marks import mark_hand_ins
from estimgui.lessons.marking.sheets import by_student
from estimgui.lessons.rules import LessonRules
from estimgui.panels import REGISTRY
from estimgui.session import files
from estimgui.session import schema as s
from estimgui.stats.progress import listening
from estimgui.ui.lessons.handout import compose
from estimgui.ui.lessons.marks.dialog import MarksDialog
from tests.lessons import student
from tests.lessons.student import room

SIMULATED = s.SavedScene(
    "bootstrap", REGISTRY.panel("bootstrap").views[0].id, {"source": "simulated"}
)
BOWL = s.SavedScene("descent", REGISTRY.panel("descent").views[0].id, {"rate": 0.1})
OPTIONS = (s.Option("Wider", feedback="No."), s.Option("Steadier", right=True))
LESSON = s.Lesson(
    format="estimgui",
    version=s.VERSION,
    id="homework",
    title="Homework",
    personal=True,
    steps=(
        s.Step("mean", "Mean", SIMULATED, question=s.NumberQuestion("It is?", "estimate", 1e-6)),
        s.Step("more", "More", SIMULATED, question=s.ChoiceQuestion("Then?", OPTIONS)),
        s.Step(
            "hunt",
            "Hunt",
            BOWL,
            controls=("rate",),
            question=s.Challenge("Arrive.", (s.Condition("position[0]", "=", 3),)),
        ),
        s.Step("why", "Why", BOWL, question=s.TextQuestion("Why?")),
    ),
)


def fill(user, name, text):
    field = next(iter(user.visible(QLineEdit, name) + user.visible(QPlainTextEdit, name)))
    field.selectAll()
    QTest.keyClicks(field, text)


def add_step(user, title, kind):
    user.keys("Ctrl+L").finish_work().choose("Kind of question", kind)
    fill(user, "Step title", title)
    fill(user, "Question", f"{title}, with $x^2$?")


def rows_of(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def test_write_a_lesson_then_answer_it_then_mark_it(new_user, tmp_path):
    teacher = new_user("bayes")
    add_step(teacher, "Mean", "number")
    fill(teacher, "Lesson title", "Week 3")
    teacher.choose("Right answer", "posterior_mean")
    fill(teacher, "Tolerance", "1%")
    add_step(teacher, "Pull", "choice")
    fill(teacher, "Answer 1", "Towards the prior")
    fill(teacher, "Answer 2", "Away from it")
    fill(teacher, "Feedback 2", "It is an average of the two.")
    assert "Step 2: No answer is ticked" in teacher.press("Try as a student").finish_work().message
    teacher.press("Answer 1 is right").type("prior_b", "20").press(
        "Reveal this scene"
    ).finish_work()
    teacher.press("Up").finish_work()
    add_step(teacher.open("descent"), "Hunt", "challenge")
    teacher.choose("Goal 1", "verdict").choose("Test 1", "=")
    fill(teacher, "Value 1", "cycles")
    assert room(teacher.finish_work()).draft.lesson.steps[-1].question.conditions[0].label
    add_step(teacher, "Explain", "text")
    add_step(teacher, "Mistake", "text")
    teacher.press("Delete").finish_work().press("Give each student their own sample")
    teacher.press("Try as a student").finish_work()
    assert room(teacher).attempt.step.title == "Explain"
    teacher.menu("Start this lesson again").finish_work()
    assert student.choose(teacher, 0).startswith("Right")
    teacher.press("Leave the lesson").finish_work().press("Save").pick_file(tmp_path / "week3")
    teacher.menu("Export it with answers…").pick_file(tmp_path / "handout")
    assert (tmp_path / "handout.pdf").read_bytes().count(b"/Subtype /Image") >= 4

    (folder := tmp_path / "in").mkdir()
    ada = new_user("bayes").type("trials", "33").open_file(tmp_path / "week3.estim")
    student.give_id(ada, "Ada 1")
    assert "average of the two" in student.choose(ada, 1)
    assert ada.settings.prior_b == 20
    assert "first answer" in student.choose(ada, 0)
    assert "Type a number" in student.type_number(ada.keys("PgDown"), "about half")
    assert student.type_number(ada, "9/14").startswith("Right")
    assert student.check(ada.keys("PgDown")).startswith("Not yet")
    assert student.check(ada.type("rate", "1")).startswith("Right")
    assert ada.open("ols").visible(QSlider) and ada.keys("F5").store.session.panel == "descent"
    student.write(ada.keys("PgDown"), "=because")
    ada.keys("PgUp").type("rate", "0.3").keys("Ctrl+S").pick_file(folder / "ada")
    assert ada.press("Leave the lesson").settings.trials == 33

    teacher.menu("Mark hand-ins…").pick_file(tmp_path / "week3.estim").pick_file(folder)
    marks = teacher.dialog(MarksDialog)
    teacher.press("Save marks…", within=marks).pick_file(tmp_path / "marks.csv")
    (row,) = rows_of(tmp_path / "marks.csv")
    assert (row["Student"], row["Score"], row["Out of"]) == ("Ada 1", "2", "3")
    assert row["1. Pull: answer"] == "Away from it"
    assert row["4. Explain: answer"].endswith("=because") and row["4. Explain: answer"][0] != "="
    teacher.press("Open this hand-in", within=marks).finish_work()
    assert (room(teacher).attempt.index, teacher.settings.rate) == (2, 0.3)
    assert room(teacher).playback.card.feedback.toPlainText().startswith("Right")


def test_a_second_lesson_asks_once_who_you_are(user, tmp_path):
    (path := tmp_path / "lesson.estim").write_bytes(files.encode(LESSON))
    student.give_id(user.open_file(path), "Ada").press("Leave the lesson").finish_work()
    student.give_id(user.open_file(path), "Bo")
    assert not user.visible(QInputDialog)
    assert "Only your first answer is marked." in [label.text() for label in user.visible(QLabel)]


def test_a_number_for_a_changed_scene_is_not_counted(user, tmp_path):
    step = replace(LESSON.steps[0], controls=("n",))
    (path := tmp_path / "lesson.estim").write_bytes(files.encode(replace(LESSON, steps=(step,))))
    student.give_id(user.open_file(path), "Ada").type("n", "50")
    assert "not counted" in student.type_number(user, repr(user.quantities["estimate"]))
    assert not room(user).attempt.answers
    assert student.type_number(user, repr(own_mean("Ada"))).startswith("Right")


def test_a_handout_keeps_a_hidden_number_out_of_later_figures():
    first = replace(LESSON.steps[0], hide_answer=True)
    lesson = replace(LESSON, steps=(first, LESSON.steps[1]))

    def later_numbers(with_answers):
        parts = compose(LessonRules(REGISTRY, lesson), "", with_answers).parts
        return {headline.value for headline in parts[-1][1].headlines}

    assert later_numbers(False) == {"?"}
    assert "?" not in later_numbers(True)


def hand_in(folder, name, student_id, answers, lesson=LESSON):
    attempt = Attempt(LessonRules(REGISTRY, lesson), student_id)
    attempt.answers = answers
    (folder / name).write_bytes(files.encode(attempt.snapshot()()))


def own_mean(student_id):
    seed = LessonRules(REGISTRY, LESSON).start(LESSON.steps[0], student_id).settings.seed
    return estimgui.run("bootstrap", source="simulated", seed=seed).quantities["estimate"]


def test_each_student_has_a_sample_of_their_own():
    assert own_mean("S 17") == own_mean(" s17") != own_mean("s18")


def test_two_hundred_hand_ins(tmp_path, capsys):
    (tmp_path / "lesson.estim").write_bytes(files.encode(LESSON))
    expected = {}
    for number in range(200):
        name, copies, knows, finds = f"s{number:03}", number % 2, number % 3 > 0, number % 5 > 0
        answers = {
            "mean": s.Answer(repr(own_mean("s000" if copies else name)).replace(".", ",")),
            "more": s.Answer(OPTIONS[knows].text, int(knows)),
            "hunt": s.Answer(settings={"rate": 0.5} if finds else {"rate": 0.1, "start": [3]}),
            "why": s.Answer(f"Reason {number}"),
        }
        hand_in(tmp_path, f"{name}.estim", name, answers)
        expected[name] = str((not copies) + knows + finds), f"Reason {number}"
    words = [
        "mark",
        str(tmp_path / "lesson.estim"),
        str(tmp_path),
        "-o",
        str(tmp_path / "marks.csv"),
    ]
    assert main(words) == 0
    rows = rows_of(tmp_path / "marks.csv")
    assert {row["Student"]: (row["Score"], row["4. Why: answer"]) for row in rows} == expected
    summary = rows_of(tmp_path / "marks-summary.csv")
    assert [row["Right"] for row in summary] == ["100", "133", "160", ""]
    assert (summary[1]["Commonest wrong answer"], summary[1]["Times"]) == ("Wider", "67")
    assert "Marked 200 hand-ins" in capsys.readouterr().out


def test_files_that_cannot_count_each_get_a_row_with_the_reason(tmp_path):
    right = {"more": s.Answer("Steadier", 1)}
    hand_in(tmp_path, "b first.estim", "Bo", {})
    time.sleep(0.002)  # Hand-ins carry their time to the millisecond.
    hand_in(tmp_path, "a second.estim", "bo", right)
    hand_in(tmp_path, "other.estim", "Cy", right, replace(LESSON, id="other"))
    forged = replace(LESSON.steps[1], question=s.ChoiceQuestion("?", (s.Option("Wider", True),)))
    hand_in(
        tmp_path,
        "forged.estim",
        "Di",
        {"more": s.Answer("Wider", 0)},
        replace(LESSON, steps=(forged,)),
    )
    scored = json.loads((tmp_path / "forged.estim").read_bytes()) | {"score": 3}
    (tmp_path / "scored.estim").write_text(json.dumps(scored))
    (tmp_path / "cut.estim").write_bytes((tmp_path / "other.estim").read_bytes()[:200])
    (tmp_path / "essay.pdf").touch()
    (tmp_path / "blank.estim").write_bytes(files.encode(LESSON))
    shares = []
    with listening(lambda share, _: shares.append(share)):
        _, rows = by_student(mark_hand_ins(LessonRules(REGISTRY, LESSON), tmp_path))
    assert shares == [index / 8 for index in range(8)]
    found = {row[1]: (row[2], row[4]) for row in rows}
    assert found["a second.estim"][0] == 1 and "b first.estim" in found["a second.estim"][1]
    assert found.pop("forged.estim")[0] == 0
    for name, reason in {
        "b first.estim": "duplicate",
        "other.estim": "another lesson",
        "scored.estim": "damaged",
        "cut.estim": "damaged",
        "essay.pdf": "not an .estim",
        "blank.estim": "not a hand-in",
    }.items():
        assert found[name][0] is None and reason in found[name][1]


@pytest.mark.parametrize("markup", ["![x]({})", '<img src="{}">', "![x][a]\n\n[a]: {}"])
def test_a_lesson_loads_no_outside_file(user, tmp_path, markup):
    user.window.grab().save(str(picture := tmp_path / "outside.png"))
    step = s.Step("a", "A", BOWL, text=markup.format(picture))
    (tmp_path / "a.estim").write_bytes(files.encode(replace(LESSON, personal=False, steps=(step,))))
    user.open_file(tmp_path / "a.estim")
    shown = user.visible(type(room(user).playback.card.feedback), within=room(user).playback.card)[
        0
    ]
    assert "<img" not in shown.toHtml()


def test_an_unchecked_answer_waits_and_the_hand_in_names_its_gaps(user, tmp_path):
    (tmp_path / "lesson.estim").write_bytes(files.encode(LESSON))
    student.give_id(user.open_file(tmp_path / "lesson.estim"), "Eve")
    fill(user, "answer", "0,25")
    user.keys("PgDown").keys("PgUp")
    assert user.visible(QLineEdit, "answer")[0].text() == "0,25"
    assert "and the goal is 3." in student.check(user.keys("PgDown").keys("PgDown"))
    assert not any(each.text() == "Show the solution" for each in user.visible(QPushButton))
    student.write(user.keys("PgDown"), "Because")
    user.press("Save hand-in").pick_file(tmp_path / "eve")
    assert "no answer for step 2." in user.message
    assert files.read(tmp_path / "eve.estim").counted_answers()["mean"].text == "0,25"
