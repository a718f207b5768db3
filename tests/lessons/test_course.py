"""Every shipped lesson, played through the real widgets."""

import re

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QMenu

from estimgui.lessons.listing import listed_lessons
from estimgui.lessons.rules import LessonRules
from estimgui.panels import REGISTRY
from estimgui.scene.output import Request, compute_output
from estimgui.session import schema as s
from estimgui.ui.home.cards import NextCard
from estimgui.ui.lessons.course import Progress
from estimgui.ui.lessons.editor.fields import Form
from estimgui.ui.lessons.editor.step_form import StepForm
from estimgui.ui.prose.formulas import typeset
from estimgui.ui.prose.markdown import formulas_in
from tests.driver import LEFT, wait_until
from tests.lessons import student
from tests.lessons.student import room

COURSE = {each.path.stem[3:]: each.lesson for each in listed_lessons()}


def forecasts(user):
    for row, chance in enumerate(["97%", "3%", "0,97", "0.97", "99/100"]):
        user.edit_cell(2, row, 3, chance)


def two_more_heads(user):
    for _ in range(2):
        tail = min(user.pane(0).targets(), key=lambda target: target.pixel[0])
        user.trace(user.pane(0).viewport(), [tail.pixel, (user.pixel(0, 1, 0)[0], tail.pixel[1])])


def toggle(user, key):
    QTest.mouseClick(user.visible(QAbstractButton, key)[0], LEFT, pos=student.TICK)
    return user.settle()


# By lesson and step: for a challenge, how to meet it; for a number or a guess, its answer.
SOLUTIONS = {
    "forecasts": {"brier": 0.11, "disagree": forecasts, "honest": 0.3},
    "errors": {
        "rmse": 2,
        "negative": lambda u: u.edit_cell(2, 4, 2, "28"),
        "by-eye": lambda u: u.type("intercept", "2.1").type("slope", "0.6"),
    },
    "least-squares": {
        "bowl": lambda u: u.type("intercept", "46").type("slope", "5.8"),
        "slope": 46 / 10,
        "sum": 3 - 2,
        "ridge": lambda u: u.type("penalty", "0.02"),
    },
    "descent": {
        "step": 7 - 2 - 1,
        "overshoot": -2 + 9,
        "hunt": lambda u: u.type("rate", "0.31"),
        "fates": lambda u: u.type("rates", "0.8").type("rates", "1", 1).type("rates", "1.1", 2),
        "scale": lambda u: toggle(u, "standardize").type("rate", "0.5"),
    },
    "estimators": {"variance": 4 / 16, "halve": lambda u: u.type("n", "64"), "shrink": 0.8 / 1.8},
    "likelihood": {
        "climb": lambda u: u.type("guess", "0.7"),
        "die": 14 / 60,
        "more": lambda u: u.type("copies", "3"),
    },
    "information": {
        "moments": 5 / 20,
        "uniform": 2,
        "information": (0.21 / 10) ** 0.5,
        "wald": two_more_heads,
    },
    "losses": {"robust": lambda u: u.choose("noise", "laplace"), "boundary": 4.2},
    "bayes": {
        "compromise": 29 / 50,
        "flat": 8 / 12,
        "stubborn": lambda u: u.type("prior_a", "50").type("prior_b", "50"),
    },
    "shrinkage": {"lambda": 4 / 0.25, "lasso": lambda u: u.type("penalty", "27")},
    "bootstrap": {
        "centre": 1.2,
        "by-pairs": lambda u: toggle(u, "separately").type("resamples", "5000"),
        "maximum": 1 - (11 / 12) ** 12,
    },
    "bias-variance": {
        "best": lambda u: u.type("degree", "3"),
        "floor": 0.046 + 0.25,
        "data": lambda u: u.type("n", "55"),
    },
}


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


def answer(user, step, solution):
    """Wrongly, and then rightly."""
    match question := step.question:
        case s.ChoiceQuestion(options=options):
            for index in sorted(range(len(options)), key=lambda index: options[index].right):
                verdict = student.choose(user, index)
                assert verdict.startswith("Right." if options[index].right else "Not quite.")
        case s.NumberQuestion():
            assert student.type_number(user, f"{solution * 1.25:.4g}").startswith("Not quite.")
            assert user.store.display.hide_answer
            assert student.type_number(user, f"{solution:.4g}").startswith("Right.")
        case s.GuessQuestion():
            assert student.place_guess(user, question, solution).startswith("Right.")
            wrong = solution + 1.5 * question.tolerance
            assert student.type_number(user, f"{wrong:.4g}").startswith("Not quite.")
        case s.Challenge():
            assert not user.scene.actions
            assert student.check(user).startswith("Not yet.")
            solution(user)
            assert student.check(user).startswith("Right.")
        case s.TextQuestion():
            student.write(user, "So")
            user.press("Show the solution")


@pytest.mark.parametrize("name", COURSE)
def test_wrong_answers_fail_and_right_ones_pass(user, name):
    index, steps = list(COURSE).index(name), COURSE[name].steps
    take(user, index)
    for step in steps:
        assert room(user).attempt.step == step
        assert user.scene and not user.window.page.output.problem, step.id
        assert user.store.display.hide_answer == step.hide_answer
        answer(user, step, SOLUTIONS[name].get(step.id))
        assert not user.store.display.hide_answer
        assert step.reveal.items() <= user.settings.plain().items()
        assert bool(room(user).playback.card.solution.toPlainText()) == bool(step.solution)
        user.press("Finish" if step == steps[-1] else "Next").finish_work()
    assert not room(user).is_open()
    assert progress(user) == ["✓" * (each == name) for each in COURSE]


def test_the_course_covers_every_tab_with_sound_lessons():
    steps = [step for lesson in COURSE.values() for step in lesson.steps]
    assert {step.scene.panel for step in steps} == set(REGISTRY.titles)
    for lesson in COURSE.values():
        rules = LessonRules(REGISTRY, lesson)
        assert rules.faults() == []
        assert sum(bool(step.question) for step in lesson.steps) >= 4
        for step in lesson.steps:
            # A sample that is now drawn otherwise would turn into typed data here.
            assert step.scene.settings.items() <= rules.start(step, "").settings.plain().items()


def test_a_right_option_does_not_stand_out():
    questions = [step.question for lesson in COURSE.values() for step in lesson.steps]
    choices = [each.options for each in questions if isinstance(each, s.ChoiceQuestion)]
    assert all(option.feedback for options in choices for option in options)
    by_length = [sorted(options, key=lambda option: len(option.text)) for options in choices]
    for order in (choices, by_length):
        for place in (0, 1, -1):
            assert 0.15 < sum(options[place].right for options in order) / len(order) < 0.5


@pytest.mark.parametrize("name", COURSE)
def test_every_formula_typesets(name):
    for step in COURSE[name].steps:
        for text in (step.text, step.solution, step.question.prompt if step.question else ""):
            assert all(typeset(*source).svg for source in formulas_in(text)), step.id
            assert not re.search(r"[$\\]", re.sub(r"\$\$[^$]+\$\$", "", text)), step.id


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


def test_the_first_start_offers_the_course_and_progress_outlives_the_window(new_user):
    first = new_user(None)
    wait_until(lambda: first.visible(NextCard))
    first.press("Start the course").finish_work().keys("PgDown")
    student.type_number(first, "11%")
    first.window.close()
    again = new_user()
    assert progress(again)[:2] == ["1 of 7", ""]
    assert room(take(again, 0)).playback.card.feedback.toPlainText().startswith("Right.")


def test_an_open_question_covers_its_answer_and_holds_its_data_still(user):
    take(user, 0).keys("PgDown")
    assert "0.11" not in user.pane(2).grid.footer
    assert user.pane(2).grid.rows[0][3:] == ["0.8", "?", "?", "?"]
    assert not user.pane(0).targets() and not user.scene.actions
    student.type_number(user, "0,11")
    assert "0.11" in user.pane(2).grid.footer
    assert user.pane(0).targets() and user.scene.actions


def test_an_essay_is_kept_as_it_is_typed_and_a_clicker_still_turns_the_page(user):
    take(user, 0)
    for _ in range(4):
        user.keys("PgDown")
    student.write(user, "Luck")
    wait_until(lambda: (kept := Progress().of(COURSE["forecasts"])) and "own" in kept.answers, 20)
    QTest.keyClick(student.essay(user), Qt.Key.Key_PageDown)
    assert room(user).attempt.step.id == "honest"
    assert student.essay(user.keys("PgUp")).toPlainText() == "Luck"
