from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QHelpEvent, QTextCursor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from estimgui.text.glossary import term_of_headline, terms
from estimgui.ui.page.headlines import HeadlineCard
from estimgui.ui.window.search_dialog import SearchDialog
from tests.driver import LEFT, PLAIN, wait_until


def point_at(user, widget, at):
    """What is explained once the pointer has rested there."""
    user.window.shell.explainer.hide()
    QApplication.sendEvent(widget, QHelpEvent(QEvent.Type.ToolTip, at, widget.mapToGlobal(at)))
    card = user.window.shell.explainer.card
    return card.text() if card.isVisible() else ""


def point_at_words(user, words):
    guide = user.window.page.guide
    cursor = QTextCursor(guide.document())
    cursor.setPosition(guide.toPlainText().index(words) + len(words) // 2)
    guide.setTextCursor(cursor)
    return point_at(user, guide.viewport(), guide.cursorRect(cursor).center())


def search(user, words):
    dialog = user.keys("Ctrl+F").dialog(SearchDialog)
    QTest.keyClicks(dialog.query, words)
    QTest.keyClick(dialog.query, Qt.Key.Key_Return)  # Perhaps before the index is ready.
    return user.finish_work()


def test_a_guide_explains_its_terms_symbols_and_formulas(user):
    user.open("ols", "ridge")
    wait_until(lambda: user.window.page.guide.is_complete)
    assert terms()["mean squared error"].text in point_at_words(user, "mean squared error")
    assert "λ: penalty" in point_at_words(user, "λ")
    assert "β: coefficient" in point_at_words(user, "\ufffc")
    assert point_at_words(user, "Try this") == ""


def test_a_legend_entry_is_explained_and_its_link_opens_the_view(user):
    chart = user.open("bayes", "posterior").pane()
    text = point_at(user, chart.viewport(), dict(chart.legend)["MLE"].center().toPoint())
    assert terms()["maximum likelihood estimate"].text in text
    card = user.window.shell.explainer.card
    QTest.mouseClick(card, LEFT, PLAIN, card.rect().bottomLeft() + QPoint(50, -17))
    assert user.settle().store.session.place == ("likelihood", "curve")
    assert not card.isVisible()


def test_a_focused_headline_is_explained_and_the_keyboard_follows_its_link(user):
    headline = user.open("ols", "ridge").keys("Tab").visible(HeadlineCard)[0]
    term = term_of_headline(headline.headline.id, ("ols", "ridge"))
    assert term.text in point_at(user, headline, headline.rect().center())
    user.window.shell.explainer.hide()
    headline.setFocus(Qt.FocusReason.TabFocusReason)
    assert user.window.shell.explainer.card.isVisible()
    QTest.keyClick(user.keys("Ctrl+I").dialog(SearchDialog).query, Qt.Key.Key_Return)
    assert user.finish_work().store.session.place == term.place


def test_search_opens_a_view_a_preset_and_a_lesson(new_user):
    user = search(new_user(None), "crlb")
    assert user.window.tabs.currentWidget().objectName() == "likelihood"
    assert user.store.session.view.id == "spread"
    session = search(user, "anscombe III").store.session
    (preset,) = (each for each in session.view.presets if "III" in each.label)
    assert session.settings == session.view.preset_settings[preset.id]
    attempt = search(user, "lesson bootstrap").window.shell.lessons.attempt
    assert "bootstrap" in attempt.rules.lesson.title.lower()
