"""Hints, named mistakes, derivations, checklists and waiting feedback, through the real widgets."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QCheckBox, QLineEdit, QPlainTextEdit, QPushButton, QSlider

from estimgui.lessons.listing import CourseLesson
from estimgui.session import files
from estimgui.session import schema as s
from estimgui.ui.files.open_document import Origin
from estimgui.ui.lessons.course import Progress
from estimgui.ui.lessons.player import Player
from estimgui.ui.lessons.trail import StepButton
from tests.lessons import student
from tests.lessons.student import room
from tests.lessons.test_homework import BOWL, OPTIONS
from tests.lessons.written import student_copy
from tests.ui.files.copies import kill, let_minutes_pass, pause

SQUARE = s.Step(
    "square",
    "A square",
    BOWL,
    text="The **learning rate** is $\\eta$ = <<rate>>.",
    controls=("rate",),
    hide_answer=True,
    hints=("A square is a product.", "Multiply 3 by 3."),
    solution="It is <<answer>>.",
    question=s.NumberQuestion(
        "What is 3 squared?", key="9", mistakes=(s.Mistake("Doubled", "6", "You doubled 3."),)
    ),
)
DERIVE = s.Step(
    "derive",
    "Derive",
    BOWL,
    question=s.Derivation(
        "Find the estimate for $k$ heads in $n$ tosses.",
        symbols=(s.Symbol("p", 0.1, 0.9), s.Symbol("k", 1, 4), s.Symbol("n", 5, 9)),
        lines=(
            s.DerivationLine("The log-likelihood $\\ell(p)$", "k*log(p) + (n-k)*log(1-p)", "p"),
            s.DerivationLine(
                "The score",
                "k/p - (n-k)/(1-p)",
                mistakes=(s.Mistake("Sign", "k/p + (n-k)/(1-p)", "Use the chain rule."),),
            ),
            s.DerivationLine("The estimate", "k/n"),
        ),
    ),
)
LESSON = s.Lesson(
    format="estimgui",
    version=s.VERSION,
    id="player",
    title="Player",
    steps=(
        SQUARE,
        DERIVE,
        s.Step("why", "Why", BOWL, question=s.TextQuestion("Why?", checklist=("One.", "Two."))),
        s.Step("more", "More", BOWL, question=s.ChoiceQuestion("Then?", OPTIONS)),
    ),
)


def take(user, lesson=LESSON):
    room(user).take(CourseLesson(None, lesson))
    return user.finish_work()


def hand_out(user, lesson=LESSON):
    room(user).open(lesson, Origin())
    return user.finish_work()


def card(user):
    return room(user).playback.card


def offered(user):
    return [each.text() for each in user.visible(QPushButton, within=card(user))]


def trail(user):
    return [each.state for each in user.visible(StepButton)]


def type_line(user, index, text):
    entry = user.visible(QPlainTextEdit, "answer")[index]
    entry.selectAll()
    QTest.keyClicks(entry, text)
    entry.completer.popup().hide()


def lines(user):
    return [each.toPlainText() for each in user.visible(QPlainTextEdit, "answer")]


def marks(user):
    return [each.prose.toPlainText() for each in card(user).answer_box.derivation.marks]


def test_a_steps_controls_stand_under_its_text_and_the_plots_get_the_rest(user):
    (slider,) = take(user).visible(QSlider)
    stage = user.window.page.stage
    assert not user.window.page.isAncestorOf(slider) and stage.width() > 0.68 * user.window.width()
    assert user.slide("rate", 0.9).settings.rate > 0.1
    assert user.keys("F5").control(QLineEdit, "rate").text() == "0.1"
    assert not user.keys("PgDown").visible(QSlider)


def test_terms_and_symbols_in_a_step_are_explained(user):
    from estimgui.ui.window.mentions import spots

    found = spots(card(take(user)).text, user.store.session.place)
    assert any("learning rate" in each.title.lower() for spot in found for each in spot.mentions)


def test_a_mistake_is_named_and_hints_come_before_the_solution(user):
    assert "You doubled 3." in student.type_number(take(user), "2*3")
    assert offered(user) == ["Check", "Show a hint"] and trail(user)[0] == "wrong"
    assert "Multiply" not in card(user.press("Show a hint")).hints.toPlainText()
    assert offered(user.press("Show another hint")) == ["Check", "Show the solution"]
    assert user.store.display.hide_answer
    assert student.type_number(user, "(1 + 2)^2").startswith("Right.")
    assert card(user).solution.toPlainText() == "It is 9."
    student.choose(user.press("Step 4"), 0)
    assert trail(user) == ["right_after_hint", "open", "open", "wrong"]
    assert "Multiply" in card(user.press("Step 1").finish_work()).hints.toPlainText()
    user.menu("Leave the lesson").finish_work()
    assert Progress().tally(LESSON).sentences() == (
        "Questions answered: 2 of 4. Right: 0. Right after a hint: 1. Wrong: 1."
    )


def test_a_derivation_is_marked_line_by_line_and_unchecked_lines_are_kept(user, new_user):
    type_line(take(user).keys("PgDown"), 0, "log(p^k * (1-p)^(n-k)) + 7")
    assert student.check(user) == "Right so far. Now type line 2."
    type_line(user, 1, "k/p + (n-k)/(1-p)")
    assert student.check(user) == "Not quite. Correct line 2."
    assert marks(user) == [
        "✓ This line is right.",
        "✗ This line is not right. Use the chain rule.",
        "",
    ]
    type_line(user, 1, "(k - n*p)/(p*(1-p))")
    type_line(user, 2, "k/n")
    assert marks(user)[1] == ""
    typed = lines(user)
    assert user.visible(QPlainTextEdit, "answer")[1].accessibleName() == "Line 2: The score"
    user.window.close()
    counted = Progress().of(LESSON).counted_answers()["derive"].lines
    assert counted == (typed[0], "k/p + (n-k)/(1-p)", "k/n")
    assert lines(again := take(new_user())) == typed
    assert student.check(again) == "Right." and trail(again)[1] == "wrong"


def test_lines_and_hints_come_back_after_a_crash(new_user):
    first = new_user()
    first.window.shell.documents.start(None)
    type_line(hand_out(first).press("Show a hint").keys("PgDown"), 0, "k*log(p)")
    student.check(first)
    type_line(first, 1, "k/(")
    pause(first.window)
    first.finish_work()
    let_minutes_pass(kill(first.window))
    (again := new_user()).window.shell.documents.start(None)
    assert lines(again.finish_work().finish_work()) == ["k*log(p)", "k/(", ""]
    assert room(again).attempt.hints == {"square": 1}


def test_tab_leads_from_a_line_to_the_next(user):
    type_line(take(user).keys("PgDown"), 0, "k")
    first, second, _ = user.visible(QPlainTextEdit, "answer")
    first.setFocus()
    QTest.keyClick(first, Qt.Key.Key_Tab)
    assert user.window.focusWidget() is second


def test_nobody_is_asked_to_try_again_once_the_solution_is_shown(user):
    assert student.type_number(take(user), "6") == "Not quite. You doubled 3. Try again."
    user.press("Show a hint").press("Show another hint").press("Show the solution")
    assert card(user).feedback.toPlainText() == "Not quite. You doubled 3."
    assert student.type_number(user, "7") == "Not quite."


def test_a_message_covers_no_button_of_the_lesson(user):
    banner = user.window.banner
    for start in (partial(take, user), partial(room(user).practise, None)):
        start()
        banner.warn("That is switched off in homework.", is_lasting=True)
        for each in user.finish_work().visible(QPushButton, within=user.visible(Player)[0]):
            place = QRect(each.mapTo(user.window, QPoint()), each.size())
            assert not banner.geometry().intersects(place), each.text()


def test_leaving_a_lesson_leads_back_to_where_it_was_opened(new_user):
    user = take(new_user(None)).press("Leave the lesson").finish_work()
    assert user.window.is_home and not user.window.has_shown_view
    take(user.open("bayes")).press("Leave the lesson").finish_work()
    assert not user.window.is_home and user.store.session.panel == "bayes"


def test_free_text_ends_with_a_checklist(user):
    student.write(take(user).press("Step 3"), "Because")
    assert not user.visible(QCheckBox, within=card(user))
    ticks = user.press("Check my answer").press("Two.").visible(QCheckBox, within=card(user))
    assert [each.isChecked() for each in ticks] == [False, True]


def test_while_feedback_waits_nothing_is_told_and_the_last_answer_counts(user, tmp_path):
    hand_out(user, student_copy(replace(LESSON, feedback_waits=True)))
    told = []
    for text in ("6", "9"):
        user.control(QLineEdit, "answer").selectAll()
        QTest.keyClicks(user.control(QLineEdit, "answer"), text + "\r")
        told.append(card(user.finish_work()).feedback.toPlainText())
    assert told[0] == told[1] and told[0].startswith("Your answer is recorded.")
    user.press("Show a hint").press("Show another hint")
    assert offered(user) == ["Record my answer", "Show the data"] and user.store.display.hide_answer
    assert trail(user)[0] == "answered"
    QTest.keyClicks(user.control(QLineEdit, "answer"), ".5")
    assert trail(user)[0] == "answered"
    student.give_id(user.keys("Ctrl+S"), "Ada").pick_file(path := tmp_path / "ada.estim")
    assert files.read(path).counted_answers()["square"].text == "9.5"
    assert user.message == "Saved ada.estim. It has no answer for steps 2, 3, 4."
