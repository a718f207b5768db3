"""Practice, from Home to the live scene."""

from PySide6.QtWidgets import QPushButton

from estimgui.lessons.practice.kinds import Exercise, listed_kinds
from estimgui.scene.marks import Chart, Rule
from estimgui.scene.scene import panes
from estimgui.ui.home.study_page import StudyCard
from tests.lessons import student
from tests.lessons.student import room


def in_sight(user):
    attempt = room(user).attempt
    return Exercise(listed_kinds()[attempt.step.id], attempt.rules, attempt.student)


def test_a_mistake_is_named_drawn_and_comes_back_and_home_shows_mastery(new_user):
    user = new_user(None).press("Practice").press("A mix of all topics").finish_work()
    while not in_sight(user).question.chart:
        user.keys("PgDown")
    first = in_sight(user)
    assert not user.window.tabs.isVisible()
    assert not next(b for b in user.visible(QPushButton) if b.text() == "Show me").isEnabled()
    mistake, value = first.mistakes[0]
    assert student.type_number(user, repr(value)).startswith("Not quite.")
    user.press("Show me").finish_work()
    chart = next(
        p for p in panes(user.scene.layout) if isinstance(p, Chart) and p.id == first.question.chart
    )
    drawn = {m.label: getattr(m, first.question.axis) for m in chart.marks if isinstance(m, Rule)}
    assert (drawn["Your answer"], drawn["Right answer"]) == (value, first.answer)
    assert user.window.page.stage.isVisible()
    for _ in range(2):
        assert in_sight(user.press("Next exercise")).kind != first.kind
        assert student.type_number(user, repr(in_sight(user).answer)).startswith("Right.")
    again = in_sight(user.press("Next exercise"))
    assert again.kind == first.kind and again.variant != first.variant
    tries = room(user).practice.log.tries()
    assert [(each.outcome, each.mistake) for each in tries] == [
        ("wrong", mistake.name),
        *[("right", "")] * 2,
    ]
    assert user.keys("Alt+Home").window.tabs.isVisible()
    user.window.close()
    later = new_user(None).press("Practice")
    assert "Tried: 3." in later.visible(StudyCard)[0].accessibleDescription()
