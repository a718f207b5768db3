"""Writing a lesson in the window, and what is exported from it."""

import re
from xml.etree import ElementTree

import pytest
from msgspec.structs import replace
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QDialog,
    QLabel,
    QListWidget,
    QMenu,
    QPushButton,
    QTreeWidget,
)

from estimgui.lessons.practice.kinds import listed_kinds
from estimgui.lessons.rules import LessonRules
from estimgui.lessons.seen import output_of
from estimgui.panels import REGISTRY
from estimgui.session import files
from estimgui.session import schema as s
from estimgui.ui.lessons import handout, slides
from estimgui.ui.lessons.editor.fields import Form
from estimgui.ui.lessons.editor.preview import Preview
from estimgui.ui.lessons.editor.step_form import StepForm
from estimgui.ui.lessons.marks.dialog import MarksDialog
from estimgui.ui.page.headlines import HeadlineCard
from estimgui.ui.theme import Theme
from tests.driver import LEFT, PLAIN, wait_until
from tests.lessons import student
from tests.lessons.student import room
from tests.lessons.test_gate import DATA, LESSON
from tests.lessons.test_homework import add_step, fill, hand_in
from tests.lessons.written import written


def steps(user):
    return room(user).draft.lesson.steps


def preview(user):
    (shown,) = user.visible(Preview)
    wait_until(lambda: not shown.pause.isActive())
    user.finish_work().finish_work()
    return shown.prose.toPlainText(), shown.findings.text() * shown.findings.isVisible()


def tick_first_kind(user):
    tree = user.dialog(QDialog).findChild(QTreeWidget)
    tree.setCurrentItem(tree.topLevelItem(0).child(0))
    QTest.keyClick(tree, Qt.Key.Key_Space)
    return user


def test_the_form_gives_back_every_practice_kind_unchanged(qtbot):
    qtbot.addWidget(parent := Form(Theme(), None))
    for kind in listed_kinds().values():
        start = LessonRules(REGISTRY, kind.lesson).start(kind.step, "")
        form = StepForm(kind.step, start.settings, output_of(start), Theme(), parent)
        assert form.applied_to(kind.step) == kind.step


def test_a_practice_kind_is_written_previewed_and_reopened_with_a_fault(new_user, tmp_path):
    add_step(user := new_user("bootstrap"), "Sum", "number")
    user.press("Personal samples and random values").press("Named mistakes and limits")
    for name, text in {
        "Random value 1": "a",
        "Random value 1 from": "7",
        "Random value 1 to": "7",
        "Question": "Double <<a>>.",
        "Mistake 1": "Squared",
        "Mistake 1 formula": "a^2",
        "Points": "2,5",
    }.items():
        fill(user, name, text)
    fill(user.choose("Right answer", "="), "Formula for the answer", "2 * a")
    fill(user.press("Hints"), "Hint 1", "Add it to itself.")
    text, _ = preview(user)
    assert all(each in text for each in ("Double 7.", ": 14", "Squared: 49", "Add it to itself."))
    assert (steps(user)[0].question.points, len(steps(user)[0].values)) == (2.5, 1)
    fill(user, "Random value 1 to", "nonsense")
    assert "nonsense" in preview(user)[1]
    user.press("Save").pick_file(path := tmp_path / "kind.estim")
    assert steps(new_user().open_file(path)) == steps(user)


def test_a_derivation_and_a_checklist_are_written(user):
    add_step(user, "Score", "derivation")
    for name, text in {"Symbol 1": "p", "Line 1": "Differentiate", "Line 1 formula": "1/p"}.items():
        fill(user, name, text)
    fill(user, "Symbol 1 to", "0.9")
    question = steps(user)[0].question
    assert question.symbols == (s.Symbol("p", high=0.9),)
    assert question.lines == (s.DerivationLine("Differentiate", "1/p"),)
    fill(user.choose("Kind of question", "text").press("Checklist"), "Checklist item 1", "Units")
    assert steps(user)[0].question == s.TextQuestion(question.prompt, checklist=("Units",))


def test_the_buttons_under_a_plot_are_whole_beside_the_editor(new_user):
    (user := new_user("likelihood", details=False)).window.resize(1280, 720)
    add_step(user, "Peak", "number")
    assert "no right answer" in preview(user)[1]
    buttons = user.visible(QPushButton, within=(bar := user.window.page.stage.bar))
    assert len(buttons) > 3
    for each in buttons:
        assert each.width() > each.fontMetrics().horizontalAdvance(each.text())
        assert bar.rect().contains(each.geometry())


def test_a_key_is_picked_on_screen(new_user):
    add_step(user := new_user("bootstrap"), "End", "number")
    cards = {card.headline.id: card for card in user.visible(HeadlineCard)}
    user.press("Pick on screen")
    QTest.mouseClick(cards["standard_error"], LEFT)
    assert steps(user)[0].question.quantity == "standard_error"
    user.press("Pick on screen")
    QTest.mouseClick(cards["percentile_interval"], LEFT)
    upper = (menu := user.dialog(QMenu)).actions()[1]
    assert "upper end" in upper.text()
    QTest.mouseClick(menu, LEFT, PLAIN, menu.actionGeometry(upper).center())
    assert steps(user)[0].question.quantity == "percentile_interval[1]"


def test_a_picked_likelihood_is_not_its_logarithm(new_user):
    add_step(user := new_user("likelihood"), "Tosses", "number")
    card = next(each for each in user.visible(HeadlineCard) if each.headline.id == "loglik")
    user.press("Pick on screen")
    QTest.mouseClick(card, LEFT)
    (step,), rules = steps(user), LessonRules(REGISTRY, room(user).draft.lesson)
    assert rules.right_number(step, step.question, "") == pytest.approx(0.5**10)


def test_duplicating_a_challenge_and_leaving_its_scene(new_user):
    def is_told():
        return any("not this step's scene" in label.text() for label in user.visible(QLabel))

    add_step(user := new_user("descent"), "Hunt", "challenge")
    first, second = steps(user.press("Duplicate").finish_work())
    assert first.id != second.id and replace(first, id=second.id) == second
    assert "rate" in first.controls and "start" not in first.controls
    assert not is_told()
    user.type("rate", "0.5").press("Keep it as the challenge's solution").finish_work()
    assert is_told() and steps(user)[1].question.solved_by["rate"] == 0.5
    assert user.press("Go back") and not is_told()


def test_exercises_reach_homework_a_worksheet_and_moodle(user, tmp_path):
    user.menu("Write a lesson").finish_work().press("Add exercises…")
    tick_first_kind(user).press("Add").finish_work()
    assert steps(user)[0].question == next(iter(listed_kinds().values())).step.question
    assert user.menu("Export for students…").message.startswith("First save your own file")
    user.pick_file(own := tmp_path / "own.estim")
    user.pick_file(shared := tmp_path / "shared.estim")
    copy = files.read(shared)
    assert (copy.id, copy.for_students) == (files.read(own).id, True)
    assert not (copy.steps[0].solution or copy.steps[0].question.key)
    assert student.give_id(user.open_file(shared), "Ada").store.gate
    user.press("Leave the lesson").finish_work()
    tick_first_kind(user.menu("Export a Moodle quiz…")).press("Export…").pick_file(tmp_path / "q")
    assert len(ElementTree.parse(tmp_path / "q.xml").findall("question[@type='numerical']")) == 1
    tick_first_kind(user.menu("Export a practice worksheet…")).press("Export…")
    user.pick_file(tmp_path / "w")
    assert (tmp_path / "w.pdf").read_bytes().startswith(b"%PDF")


def test_slides_ask_and_then_answer_with_vector_figures(user, tmp_path):
    deck = slides.compose(LessonRules(REGISTRY, LESSON))
    asked, told = deck.slides[:2]
    assert {each.value for each in asked.scene.headlines} == {"?"}
    assert "6.429" in told.markdown and "6.429" not in asked.markdown
    (path := tmp_path / "a.estim").write_bytes(
        files.encode(replace(LESSON, steps=LESSON.steps[1:2]))
    )
    user.open_file(path).menu("Export slides…").pick_file(tmp_path / "slides")
    pdf = (tmp_path / "slides.pdf").read_bytes()
    assert len(re.findall(rb"/MediaBox \[0 0 960\.0* 540\.0*\]", pdf)) == 3
    assert b"/Subtype /Image" not in pdf


def test_a_handout_prints_the_data_once():
    parts = handout.compose(LessonRules(REGISTRY, LESSON), "", with_answers=False).parts
    assert "2.1, 9.4, 4.4, 7.9, 3.3, 12.7, 5.2" in parts[1][0].replace("\\", "")
    assert "those of step 1" in parts[2][0]


def test_a_slide_lists_the_values_of_a_subsample():
    scene = {"panel": "bootstrap", "view": "resample", "settings": DATA}
    question = {"kind": "number", "prompt": "The mean?", "quantity": "estimate"}
    rules, step = written({"scene": scene, "subsample": 4, "question": question})
    listed = re.findall(r"\d+\.\d", slides.compose(rules).slides[0].markdown.replace("\\", ""))
    assert len(listed) == 4
    assert sum(map(float, listed)) / 4 == pytest.approx(rules.right_number(step, step.question, ""))


def test_a_slide_lists_no_data_that_its_question_does_not_use():
    scene = {"panel": "bootstrap", "view": "resample", "settings": DATA}
    rules, _ = written({"scene": scene, "question": {"kind": "number", "prompt": "?", "key": "9"}})
    assert "Data" not in slides.compose(rules).slides[0].markdown


def test_paper_has_a_key_that_is_right_and_no_automatic_setting_that_gives_it_away():
    scene = {"panel": "shrinkage", "view": "paths", "settings": {}}
    question = {"kind": "number", "prompt": "?", "key": "1000 * penalty", "tolerance": 0.01}
    rules, step = written({"scene": scene, "controls": ["penalty"], "question": question})
    asked, told = (handout.compose(rules, "", each).parts[1][0] for each in (False, True))
    assert "Penalty" not in asked
    key = told.partition("**Answer:** ")[2].replace(",", "")
    assert rules.judge(step, "", s.Answer(key)).is_right


def test_a_counted_mistake_opens_as_a_step(user, tmp_path):
    question = replace(LESSON.steps[0].question, mistakes=(s.Mistake("The sum", "7 * estimate"),))
    lesson = replace(LESSON, steps=(replace(LESSON.steps[0], question=question),))
    (path := tmp_path / "lesson.estim").write_bytes(files.encode(lesson))
    (folder := tmp_path / "in").mkdir()
    for name, answer in {"a": "45", "b": "45,0", "c": "6.43"}.items():
        hand_in(folder, f"{name}.estim", name, {"mean": s.Answer(answer)}, lesson)
    user.menu("Mark hand-ins…").pick_file(path).pick_file(folder)
    bar = user.dialog(MarksDialog).page.tabs.tabBar()
    QTest.mouseClick(bar, LEFT, PLAIN, bar.tabRect(bar.count() - 1).center())
    (listed,) = user.settle().visible(QListWidget)
    assert listed.item(0).text().startswith("2 of 3 · The sum")
    QTest.mouseClick(listed.viewport(), LEFT, PLAIN, QPoint(20, 10))
    assert "This mistake gives 45." in preview(user.finish_work())[0]
    assert user.quantities["estimate"] == pytest.approx(45 / 7)


def test_a_space_does_not_close_the_editor_that_just_opened(new_user):
    user = new_user("intervals")
    user.window.activateWindow()
    wait_until(user.window.isActiveWindow)
    next(w for w in user.visible(QAbstractButton) if w.text() == "Coverage").setFocus()
    user.keys("Ctrl+L").finish_work()
    (close,) = (w for w in user.visible(QAbstractButton) if w.text() == "✕")
    assert not close.hasFocus()
