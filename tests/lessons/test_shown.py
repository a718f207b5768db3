"""A step that shows only some of its view."""

from msgspec.structs import replace
from PySide6.QtWidgets import QCheckBox

from estimgui.lessons.rules import LessonRules
from estimgui.lessons.staging import only_shown, part_ids
from estimgui.panels import REGISTRY
from estimgui.scene.scene import Grid, Headline, Scene, panes, row, stack
from estimgui.session.schema import SavedScene, Step
from estimgui.ui.lessons.handout import compose
from tests.lessons.student import room
from tests.lessons.test_player import LESSON


def test_what_is_unticked_leaves_the_lesson_and_its_handout(new_user):
    user = new_user("bayes").keys("Ctrl+L").finish_work()
    user.press("What students see and change")
    every = part_ids(user.scene)
    for key in (gone := ["weights", *every[3:]]):
        user.press(f"Include {key}")
    assert not user.visible(QCheckBox, "Include posterior")[0].isEnabled()
    lesson, kept = room(user).draft.lesson, [each for each in every if each not in gone]
    assert list(lesson.steps[0].shown) == kept
    user.press("Try as a student").finish_work()
    on_paper = compose(LessonRules(REGISTRY, lesson), "", with_answers=True).parts[1][1]
    for scene in (user.window.page.stage.scene, on_paper):
        assert part_ids(scene) == kept
        assert len(list(panes(scene.layout))) + len(scene.headlines) == len(kept)


def test_a_headline_and_a_table_of_one_name_are_chosen_apart():
    tables = [Grid(name, "", (), ()) for name in ("loss", "b", "c")]
    numbers = [Headline("", "1", id=name) for name in ("loss", "mle")]
    scene = Scene(stack(tables[0], row(*tables[1:]), weights=(2, 1)), numbers, ())
    step = Step("a", "", SavedScene("", "", {}), shown=("loss", "c", "headline:mle"))
    shown = only_shown(scene, step)
    assert part_ids(shown) == list(step.shown)
    assert (shown.layout.items, shown.layout.weights) == ([tables[0], tables[2]], [2, 1])


def test_a_handout_leaves_out_the_marks_for_a_number_that_an_earlier_step_hides():
    scene = SavedScene("likelihood", "curve", {})
    steps = Step("a", "", scene, hide_answer=True), Step("b", "", scene)
    for hides, lesson in (True, steps), (False, steps[1:]):
        rules = LessonRules(REGISTRY, replace(LESSON, steps=lesson))
        later = compose(rules, "", with_answers=False).parts[-1][1]
        labels = [mark.label for pane in panes(later.layout) for mark in getattr(pane, "marks", ())]
        assert ("MLE" in labels) != hides
