import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton, QWidget

from estimgui.formulas.vocabulary import Vocabulary
from estimgui.model.fields import Choice
from estimgui.model.formula import Formula
from estimgui.model.panel import Panel, Registry
from estimgui.model.settings import Settings
from estimgui.model.view import Preset, Result, View
from estimgui.session.state import Session
from estimgui.ui.controls import formula_box
from estimgui.ui.controls.column import ControlColumn
from estimgui.ui.controls.formula_box import FormulaBox
from estimgui.ui.page.animator import Animator
from estimgui.ui.runner import Runner
from estimgui.ui.store import Display, Store
from estimgui.ui.theme import Theme
from estimgui.ui.widgets import box
from tests.driver import LEFT, wait_until

CONTROL = Qt.KeyboardModifier.ControlModifier


class CurveSettings(Settings):
    letter = Choice("lambda", "Parameter", "Its name.", {"lambda": "λ", "b": "b"})
    curve = Formula(
        "lambda x",
        "Curve",
        "The true curve.",
        lambda settings: Vocabulary(("x", settings.letter)),
        examples={"Wave": "sin(x)", "Poisson": "λ^x exp(-λ) / x!"},
    )


VIEW = View(
    "curve", "Curve", "Which?", CurveSettings, lambda *_: Result(quantities={}), [Preset("a", "A")]
)


class OwnPanel(Panel):
    views = (VIEW,)


class Page(QWidget):
    def __init__(self, theme):
        super().__init__()
        registry = Registry({"own": "Own"}, lambda _: OwnPanel("own", ["curve"]))
        self.store = store = Store(Session(registry, "own"), Display(theme), self)
        self.column = ControlColumn(VIEW, store, Animator(store, lambda: True, self), self)
        box(self, self.column)
        self.setFixedWidth(250)
        QShortcut(QKeySequence.StandardKey.Undo, self, store.undo)
        store.changed.connect(self.refresh)
        self.refresh()
        self.box = self.findChild(FormulaBox)

    def refresh(self):
        self.column.refresh(self.store.session.settings, self.store.session.settings, None, {})

    @property
    def value(self):
        return self.store.session.settings.curve

    def key(self, key, *modifiers):
        QTest.keyClick(QApplication.activePopupWidget() or self.box.entry, key, *modifiers)

    def type(self, text, *, afresh=True):
        if afresh:
            self.key(Qt.Key.Key_A, CONTROL)
        for letter in text:
            self.key(letter)

    def press(self, name):
        (found,) = (b for b in self.findChildren(QPushButton) if b.accessibleName() == name)
        assert found.isVisible()
        QTest.mouseClick(found, LEFT)

    def drawn(self):
        wait_until(lambda: not self.box.findChild(Runner).is_busy)
        return self.box.picture.formula


@pytest.fixture
def page(qtbot, monkeypatch):
    monkeypatch.setattr(formula_box, "ACCEPT_MS", 0)
    monkeypatch.setattr(formula_box, "FINISH_MS", 60_000)
    made = Page(Theme())
    with qtbot.waitActive(made):
        made.show()
        made.activateWindow()
    made.box.entry.setFocus()
    yield made
    made.close()
    made.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def test_a_burst_of_typing_is_live_and_is_one_undo_step(page):
    page.type("2x")
    wait_until(lambda: page.value == "2x", 5)
    page.type(" + 1", afresh=False)
    page.key(Qt.Key.Key_Return)
    assert page.value == "2x + 1" and not page.store.in_gesture
    page.type("3x")
    wait_until(lambda: page.value == "3x", 5)
    for earlier in ("2x + 1", "lambda x"):
        page.key(Qt.Key.Key_Z, CONTROL)
        assert page.value == page.box.text == earlier and not page.store.in_gesture


def test_unfinished_text_keeps_the_last_picture_and_setting(page):
    before = page.drawn()
    assert before.svg and page.box.picture.accessibleDescription()
    page.type("(x +")
    assert page.drawn() == before and not page.box.picture.is_current
    assert not page.box.message.isVisible()
    page.store.change(seed=5)
    assert page.value == "lambda x" and page.box.text == "(x +"
    page.type("1)", afresh=False)
    assert page.drawn() != before and page.box.picture.is_current


def test_a_pause_points_at_the_fault_and_a_button_corrects_it(page, monkeypatch):
    monkeypatch.setattr(formula_box, "FINISH_MS", 10)
    page.type("2 epx(-x)")
    wait_until(page.box.message.isVisible, 5)
    assert [mark.cursor.selectedText() for mark in page.box.entry.extraSelections()] == ["epx"]
    assert "did you mean exp" in page.box.entry.accessibleDescription()
    page.press("Use exp")
    assert page.value == "2 exp(-x)" and not page.box.message.isVisible()


def test_names_are_completed(page):
    page.type("2la")
    page.key(Qt.Key.Key_Tab)
    page.type(" sq", afresh=False)
    page.key(Qt.Key.Key_Return)
    page.type("x)", afresh=False)
    page.key(Qt.Key.Key_Return)
    assert page.value == "2lambda sqrt(x)"


def test_escape_closes_the_list_and_tab_then_leaves_the_box(page):
    page.type("sq")
    assert page.box.entry.is_completing
    page.key(Qt.Key.Key_Escape)
    assert not page.box.entry.is_completing
    page.key(Qt.Key.Key_Tab)
    assert page.box.text == "sq" and page.focusWidget() is not page.box.entry


def test_an_example_replaces_the_text(page):
    page.press("Examples: Curve")
    menu = page.box.menu
    QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(menu.actions()[0]).center())
    assert page.value == page.box.text == "sin(x)" and not page.store.in_gesture


def test_a_draft_is_accepted_once_its_names_exist(page):
    page.type("b x")
    page.key(Qt.Key.Key_Return)
    assert page.box.message.isVisible()
    page.store.change(letter="b")
    wait_until(lambda: page.value == "b x", 5)
    assert not page.box.message.isVisible() and not page.store.in_gesture


def test_long_text_wraps_inside_the_column(page):
    height = page.box.entry.height()
    QApplication.clipboard().setText("x + 1/2x\n" * 12)
    page.key(Qt.Key.Key_V, CONTROL)
    page.key(Qt.Key.Key_Return)
    QApplication.processEvents()
    assert page.box.entry.height() > height and "\n" not in page.box.text
    assert page.column.minimumSizeHint().width() <= 250


def test_the_box_works_on_its_own(page):
    alone, accepted = FormulaBox(Theme(), page, optional=True), []
    alone.offer("Rows", Vocabulary(samples=("age",), gives="condition"), {})
    alone.accepted.connect(accepted.append)
    assert alone.finish()
    QTest.keyClicks(alone.entry, "age")
    assert not alone.finish()
    QTest.keyClicks(alone.entry, " > 40")
    assert alone.finish() and accepted == ["age > 40"]
