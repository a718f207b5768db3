"""What a view shows at first, and how its plots hold still."""

from dataclasses import replace

from PySide6.QtCore import QSize, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QComboBox

from estimgui.panels import REGISTRY
from estimgui.scene.finding import Finding
from estimgui.scene.scene import panes
from estimgui.text.messages import Notice
from estimgui.ui.page.heading import Heading
from estimgui.ui.plot.canvas import Canvas


class Says(Finding):
    text = "{words}"
    words: str


def in_sight(scene):
    return [pane.id for pane in panes(scene.layout)], [each.id for each in scene.headlines]


def test_details_brings_the_rest_and_is_remembered(new_user):
    user = new_user("ols", details=False)
    stage = user.window.page.stage
    assert in_sight(user.scene) == (["fit"], ["guess_sse", "sse"])
    assert len(user.visible(Canvas)) == 1
    assert stage.sentence.y() < stage.headlines.y() < user.pane().y()
    assert in_sight(user.window.shell.exporter.figure().scene) == in_sight(user.scene)
    user.press("Details")
    assert in_sight(user.scene) == in_sight(user.window.page.output.scene)
    assert len(user.visible(Canvas)) == 2
    later = new_user("ols", details=False)
    assert len(later.visible(Canvas)) == 2
    assert len(later.keys("F4").visible(Canvas)) == 1


def test_a_lesson_is_not_narrowed_by_details(new_user):
    user = new_user("ols", details=False)
    user.store.show(only=frozenset())
    assert in_sight(user.scene) == in_sight(user.window.page.output.scene)
    assert "Details" not in [each.accessibleName() for each in user.visible(QAbstractButton)]


def test_a_chart_keeps_its_locked_axes_when_details_come(new_user):
    user = new_user("bootstrap", details=False).open("bootstrap", "truth").keys("F7")
    locked = user.pane().frame.x.span
    user.open("bootstrap", n=200).press("Details")
    assert (user.pane(1).chart.id, user.pane(1).frame.x.span) == ("distribution", locked)


def test_the_plot_holds_still_when_the_sentence_grows_or_a_notice_appears(new_user):
    user = new_user("ols", details=False)
    stage, scene, before = user.window.page.stage, user.scene, user.pane().geometry()
    notice = Notice("left_out", "Two rows were left out, because they have missing values. " * 2)
    for words, notices in (("It fits.", []), ("The line fits the data. " * 8, [notice])):
        stage.show_scene(replace(scene, findings=[Says(words)]), notices)
        assert user.pane().geometry() == before


def test_a_large_plot_holds_still_when_its_legend_moves_below_the_title(new_user):
    canvas = new_user("ols", details=False).pane()
    chart, tops = canvas.chart, set()
    for title in ("Short", "A title that leaves no room for a legend beside it, on this line"):
        canvas.show_chart(replace(chart, title=title), "fit")
        tops.add(canvas.frame.y.end)
    assert len(tops) == 1


def test_ten_views_with_long_names_become_a_list(user):
    first = user.store.session.view
    views = [replace(first, id=f"v{n}", label=f"Sampling distribution {n}") for n in range(10)]
    heading = Heading(views, user.store, user.window)
    heading.arrange(QSize(1280, 670), has_chooser=True)
    heading.resize(1280, 40)
    heading.show()
    (chooser,) = user.visible(QComboBox, within=heading)
    assert not user.visible(QAbstractButton, within=heading)
    assert chooser.width() >= chooser.sizeHint().width() and chooser.count() == 10


def test_the_projector_chooses_views_from_a_list(new_user):
    user = new_user("bayes")
    user.store.show(theme=replace(user.store.display.theme, projector=True))
    QTest.keyClick(user.settle().control(QComboBox, "view"), Qt.Key.Key_Down)
    assert user.store.session.view is REGISTRY.panel("bayes").views[1]


def test_the_guide_follows_the_model(new_user):
    user = new_user("losses")
    guide = user.window.page.guide
    assert "Normal noise gives" in guide.toPlainText()
    assert "Poisson counts" not in guide.toPlainText()
    user.choose("noise", "poisson")
    assert "Poisson counts" in guide.toPlainText()
    assert "Normal noise gives" not in guide.toPlainText()
