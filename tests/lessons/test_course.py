"""Every shipped lesson, played through the real widgets."""

import re
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QMenu, QTextEdit

from estimgui.lessons.listing import listed_lessons, version1_lessons
from estimgui.lessons.rules import LessonRules
from estimgui.panels import REGISTRY
from estimgui.scene.output import Request, compute_output
from estimgui.scene.scene import Play
from estimgui.session import files
from estimgui.session import schema as s
from estimgui.session.scenes import seed_gives_another_sample
from estimgui.ui.home.cards import NextCard
from estimgui.ui.lessons.course import Progress
from estimgui.ui.lessons.editor.fields import Form
from estimgui.ui.lessons.editor.step_form import StepForm
from estimgui.ui.prose.formulas import typeset
from estimgui.ui.prose.markdown import formulas_in
from tests.driver import LEFT, wait_until
from tests.lessons import student
from tests.lessons.student import room

COURSE = {each.lesson.id: each.lesson for each in listed_lessons()}
VERSION1_PROGRESS = Path(__file__).parents[1] / "session/version1_course/progress.estim"


def course_menu(user):
    menu = next(each for each in user.window.findChildren(QMenu) if each.title() == "The &course")
    menu.popup(user.window.pos())
    return menu


def take(user, index):
    menu = course_menu(user)
    QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(menu.actions()[index]).center())
    return user.finish_work()


def progress(user):
    menu = course_menu(user)
    menu.hide()
    return [action.text().partition("\t")[2] for action in menu.actions()]


def set_control(user, key, value):
    if isinstance(value, bool):
        QTest.mouseClick(user.visible(QAbstractButton, key)[0], LEFT, pos=student.TICK)
    elif isinstance(value, int | float):
        user.type(key, str(value))
    elif isinstance(value, list) and all(isinstance(part, int | float) for part in value):
        for place, part in enumerate(value):
            user.type(key, str(part), place)
    else:  # Choosers, tables and formula boxes have tests of their own.
        user.store.go(user.store.session.with_settings(user.settings.changed({key: value})))
    user.settle()


def type_line(user, number, text):
    entry = room(user).playback.card.answer_box.derivation.boxes[number].entry
    entry.selectAll()
    QTest.keyClicks(entry, text)
    return student.check(user)


def answer(user, rules, step):
    """Wrongly, and then rightly, with the mistakes and the solution that the step holds."""
    match question := step.question:
        case s.ChoiceQuestion(options=options):
            for index in sorted(range(len(options)), key=lambda index: options[index].right):
                verdict = student.choose(user, index)
                assert verdict.startswith("Right." if options[index].right else "Not quite.")
        case s.NumberQuestion():
            assert question.mistakes, step.id
            for mistake, value in rules.mistakes(step, question, ""):
                verdict = student.type_number(user, f"{value:.6g}")
                assert mistake.feedback and not verdict.startswith("Right."), mistake.name
                assert user.store.display.hide_answer == step.hide_answer
            right = rules.right_number(step, question, "")
            assert student.type_number(user, f"{right:.6g}").startswith("Right.")
        case s.GuessQuestion():
            right = rules.right_number(step, question, "")
            assert student.place_guess(user, question, right).startswith("Right.")
            wrong = right + 1.5 * question.tolerance * (abs(right) if question.relative else 1)
            assert not student.type_number(user, f"{wrong:.6g}").startswith("Right.")
        case s.Derivation(lines=lines):
            for number, line in enumerate(lines):
                for wrong in [each.formula for each in line.mistakes] or [f"2*({line.key})"]:
                    assert type_line(user, number, wrong).startswith("Not quite."), wrong
                assert type_line(user, number, line.key).startswith("Right"), line.key
        case s.Challenge():
            assert student.check(user).startswith("Not yet.")
            solved = rules.solved(step, question, "").settings.plain()
            for key in question.solved_by or step.reveal:
                set_control(user, key, solved[key])
            assert student.check(user).startswith("Right."), step.id
        case s.TextQuestion():
            student.write(user, "So")
            user.press("Check my answer" if question.checklist else "Show the solution")


@pytest.mark.parametrize("name", COURSE)
def test_wrong_answers_fail_and_right_ones_pass(user, name):
    index, steps = list(COURSE).index(name), COURSE[name].steps
    rules = LessonRules(REGISTRY, COURSE[name])
    take(user, index)
    for step in steps:
        assert room(user).attempt.step == step
        assert user.scene and not user.window.page.output.problem, step.id
        assert user.store.display.hide_answer == step.hide_answer
        answer(user, rules, step)
        assert not (step.question and user.store.display.hide_answer), step.id
        user.press("Finish" if step == steps[-1] else "Next").finish_work()
    assert not room(user).is_open()
    assert list(map(bool, progress(user))) == [each == name for each in COURSE]


@pytest.mark.parametrize("name", COURSE)
def test_a_lesson_has_a_goal_and_hints_and_builds_on_earlier_ones(name):
    lesson = COURSE[name]
    assert lesson.goal and name not in {each.lesson.id for each in version1_lessons()}
    assert not set(lesson.builds_on) & set(list(COURSE)[list(COURSE).index(name) :])
    assert sum(bool(step.question) for step in lesson.steps) >= 4
    for step in lesson.steps:
        if isinstance(step.question, s.NumberQuestion | s.Derivation | s.Challenge):
            assert step.hints and step.solution, step.id
        # A sample that is now drawn otherwise would turn into typed data here.
        assert not seed_gives_another_sample(REGISTRY, step.scene), step.id


@pytest.mark.parametrize(
    ("name", "step_id", "shown"),
    [
        ("gradient_descent", "momentum", "position[0]"),
        ("gradient_descent", "newton", "position[0]"),
        ("the_bootstrap", "basic", "basic_interval[1]"),
    ],
)
def test_a_calculation_by_hand_agrees_with_the_plot(name, step_id, shown):
    rules = LessonRules(REGISTRY, COURSE[name])
    step = next(each for each in COURSE[name].steps if each.id == step_id)
    found = rules.answered_scope(step, "").number(shown)
    assert rules.judge(step, "", s.Answer(repr(found))).is_right


def test_a_poll_that_is_too_small_is_not_right():
    rules = LessonRules(REGISTRY, COURSE["confidence_intervals"])
    step = next(each for each in rules.lesson.steps if each.id == "problem")
    right = [n for n in range(590, 610) if rules.judge(step, "", s.Answer(str(n))).is_right]
    assert right == [next(n for n in range(1, 999) if 1.96 * (0.25 / n) ** 0.5 <= 0.04)]


def test_a_right_option_does_not_stand_out():
    questions = [step.question for lesson in COURSE.values() for step in lesson.steps]
    choices = [each.options for each in questions if isinstance(each, s.ChoiceQuestion)]
    assert all(option.feedback for options in choices for option in options)
    by_length = [sorted(options, key=lambda option: len(option.text)) for options in choices]
    for order in (choices, by_length):
        for place in (0, 1, -1):
            assert sum(options[place].right for options in order) / len(order) <= 0.5


@pytest.mark.parametrize("name", COURSE)
def test_every_formula_typesets(name):
    rules = LessonRules(REGISTRY, COURSE[name])
    for step in (rules.filled(each, "") for each in COURSE[name].steps):
        prompt = step.question.prompt if step.question else ""
        for text in (step.text, step.solution, prompt, *step.hints):
            assert all(typeset(*source).svg for source in formulas_in(text)), step.id
            assert not re.search(r"[$\\]", re.sub(r"\$\$[^$]+\$\$|\$[^$]+\$", "", text)), step.id


def test_the_editor_holds_every_step_without_loss(user):
    for lesson in COURSE.values():
        rules = LessonRules(REGISTRY, lesson)
        for step in lesson.steps:
            told = rules.revealed(step, "")
            output = compute_output(Request(told.view, told.settings, None))
            start, theme = rules.start(step, "").settings, user.store.display.theme
            assert (
                StepForm(step, start, output, theme, Form(theme, user.window)).applied_to(step)
                == step
            )


def take_version1(user):
    room(user).take(version1_lessons()[0])
    return user.finish_work()


def test_a_double_click_finishes_a_lesson_once(user):
    lesson = take_version1(user).window.shell.lessons.attempt.rules.lesson
    for _ in lesson.steps[1:]:
        room(user).turn(1)
    finish = next(b for b in user.finish_work().visible(QAbstractButton) if b.text() == "Finish")
    for _ in range(2):
        QTest.mouseClick(finish, LEFT)
    assert not room(user).is_open() and "Next is" in user.message


def test_only_a_student_of_the_version_1_course_is_offered_it_with_their_answers(user):
    assert len(progress(user)) == len(COURSE)
    Progress().keep(files.read(VERSION1_PROGRESS))
    earlier = course_menu(user).actions()[-1].menu()
    assert len(earlier.actions()) == 12
    earlier.popup(user.window.pos())
    QTest.mouseClick(earlier, LEFT, pos=earlier.actionGeometry(earlier.actions()[0]).center())
    assert room(user.finish_work()).attempt.step.id == "brier"
    assert room(user).playback.card.feedback.toPlainText().startswith("Right.")


def test_the_first_start_offers_the_course_and_progress_outlives_the_window(new_user):
    first = new_user(None)
    wait_until(lambda: first.visible(NextCard))
    first.press("Start the course").finish_work().keys("PgDown")
    student.choose(first, 1)
    first.window.close()
    again = new_user()
    assert progress(again)[0].startswith("1 ") and not any(progress(again)[1:])
    assert room(take(again, 0)).playback.card.feedback.toPlainText().startswith("Right.")


def test_an_open_question_covers_its_answer_and_holds_its_data_still(user):
    take_version1(user).keys("PgDown")
    assert "0.11" not in user.pane(2).grid.footer
    assert user.pane(2).grid.rows[0][3:] == ["0.8", "?", "?", "?"]
    assert not user.pane(0).targets() and not user.scene.actions
    student.type_number(user, "0,11")
    assert "0.11" in user.pane(2).grid.footer
    assert user.pane(0).targets() and user.scene.actions


def test_an_essay_is_kept_as_it_is_typed_and_a_clicker_still_turns_the_page(user):
    take_version1(user)
    for _ in range(4):
        user.keys("PgDown")
    student.write(user, "Luck")
    wait_until(
        lambda: (kept := Progress().of(version1_lessons()[0].lesson)) and "own" in kept.answers, 20
    )
    QTest.keyClick(student.essay(user), Qt.Key.Key_PageDown)
    assert room(user).attempt.step.id == "honest"
    assert student.essay(user.keys("PgUp")).toPlainText() == "Luck"


def test_a_lesson_opens_with_its_goal_and_a_wrong_prediction_is_no_failure(user):
    lesson, card = COURSE["first_ideas"], room(take(user, 0)).playback.card
    assert any(lesson.goal in each.toPlainText() for each in card.findChildren(QTextEdit))
    assert not user.scene.sentence
    assert student.choose(user.keys("PgDown"), 0).startswith("Not quite.")
    assert student.choose(user.keys("PgDown").keys("PgDown"), 0).startswith("Not quite.")
    assert room(user).attempt.outcomes == {"parameter": "wrong"}
    assert "vary" in room(user).attempt.answers and not user.scene.sentence


def test_a_challenge_about_the_steps_keeps_step_and_play(user):
    take(user, list(COURSE).index("neural_network"))
    for _ in range(3):
        user.keys("PgDown").finish_work()
    before = user.settings.steps
    assert user.press("Step").finish_work().settings.steps == before + 1
    assert any(isinstance(action, Play) for action in user.scene.actions)
