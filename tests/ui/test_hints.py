"""An instruction shows only where it can be followed, and moves no plot."""

from PySide6.QtWidgets import QLabel

from estimgui.lessons.staging import still
from estimgui.scene.scene import panes

TYPE_OVER = "Type over a value to change it"


def test_a_table_invites_typing_only_while_it_can_be_edited(user):
    def written():
        return [label.text() for label in user.visible(QLabel, within=user.window.page.stage)]

    assert TYPE_OVER in written()
    user.window.page.stage.show_scene(still(user.scene))
    assert TYPE_OVER not in written()


def test_the_invitation_to_click_is_not_a_title(user):
    chart = next(panes(user.open("scoreboard", "line").scene.layout))
    assert "click" in chart.hint
    assert "click" not in chart.title.lower()


def test_a_hint_that_follows_the_legend_does_not_move_the_plot(user):
    user.open("descent", preset="classes")
    tops = {user.slide("steps", share).pane().frame.y.end for share in (0, 0.5, 1)}
    assert len(tops) == 1
