import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QLineEdit, QMenu

from estimgui.tables.table import Table
from estimgui.ui.data import sheet as sheet_module
from estimgui.ui.data.pane import DataPane
from estimgui.ui.data.typing_in import RenameDialog
from tests.driver import LEFT, PLAIN

START = {"x": [1, 2, 3, 5], "y": [2, 1, 5, 4], "ok": ["yes", "no", "no", "yes"]}


class Hands:
    def __init__(self, user):
        self.user = user
        user.keys("Ctrl+D")
        (self.pane,) = user.visible(DataPane)
        self.sheet = self.pane.editor.sheet

    @property
    def columns(self):
        return self.user.store.session.table.to_columns()

    def click(self, row, column, modifier=PLAIN):
        at = self.sheet.visualRect(self.sheet.model().index(row, column)).center()
        self.sheet.setFocus()
        QTest.mouseClick(self.sheet.viewport(), LEFT, modifier, at)

    def type(self, text):
        QTest.keyClick(self.sheet, text[0])
        (editor,) = self.user.visible(QLineEdit, within=self.sheet)
        QTest.keyClicks(editor, text[1:])
        QTest.keyClick(editor, Qt.Key.Key_Return)
        self.user.finish_work()

    def column_menu(self, text):
        menu = self.pane.editor.findChild(QMenu)
        menu.popup(self.pane.mapToGlobal(self.pane.rect().center()))
        action = next(action for action in menu.actions() if action.text().startswith(text))
        QTest.mouseClick(menu, LEFT, PLAIN, menu.actionGeometry(action).center())
        self.user.settle()


@pytest.fixture
def hands(user):
    user.store.use_table(Table.from_columns(START, "<b>Mine</b>"))
    return Hands(user.settle())


def test_the_empty_pane_credits_the_examples_and_starts_from_one(user):
    hands = Hands(user)
    assert any("Gorman" in label.text() for label in user.visible(QLabel, within=hands.pane))
    user.press("Use Palmer penguins")
    assert hands.sheet.isVisible() and hands.sheet.model().rowCount() == 344
    user.keys("Ctrl+Z")
    assert not hands.sheet.isVisible()


def test_each_typed_cell_is_one_undo_step_and_enter_moves_down(user, hands):
    hands.click(0, 0)
    hands.type("0,435")
    hands.type("lost")
    assert hands.columns["x"] == [0.435, "lost", 3, 5]
    assert "1 cell of text" in hands.pane.summary.text()
    hands.type("1,250")
    assert "1250 or 1.25" in user.message
    user.keys("Ctrl+Z")
    assert hands.sheet.model().index(1, 0).data() == "2"
    assert hands.columns["x"] == [0.435, 2, 3, 5]


def test_rows_are_added_cleared_copied_and_removed(user, hands):
    hands.click(0, 1)
    user.press("Add row")
    hands.type("9")
    assert hands.columns["y"] == [2, 9, 1, 5, 4]
    hands.click(2, 1)
    hands.click(3, 2, Qt.KeyboardModifier.ShiftModifier)
    user.keys("Ctrl+C")
    assert QApplication.clipboard().text() == "y\tok\n1\tno\n5\tno\n"
    user.keys("Del")
    assert hands.columns["ok"] == ["yes", None, None, None, "yes"]
    user.press("Remove rows")
    assert hands.columns == {"x": [1, None, 5], "y": [2, 9, 4], "ok": ["yes", None, "yes"]}
    user.keys("Ctrl+A").press("Remove rows")
    assert "at least one row" in user.message


def test_views_follow_a_renamed_or_removed_column(user, hands):
    user.open("bootstrap", source="table", x="y")
    hands.click(0, 1)
    hands.column_menu("Rename")
    (dialog,) = user.visible(RenameDialog)
    QTest.keyClicks(dialog.name, "x")
    assert not dialog.use.isEnabled()
    QTest.keyClicks(dialog.name, "=1")
    user.press("Rename", dialog)
    assert (user.settings.x, user.quantities["estimate"]) == ("x=1", 3)
    hands.column_menu("Remove")
    assert user.quantities["estimate"] == 2.75
    hands.column_menu("Add")
    assert list(hands.columns) == ["x", "ok", "Column 3"]


def test_a_million_rows_cost_only_the_cells_in_sight(user, monkeypatch):
    hands, asked = Hands(user), []
    flags = sheet_module._Cells.flags
    monkeypatch.setattr(sheet_module._Cells, "flags", lambda *a: asked.append(1) or flags(*a))
    user.store.edit_table(Table.from_columns({"x": np.arange(1e6), "y": np.ones(10**6)}))
    hands.click(0, 0)
    user.keys("Ctrl+End")
    hands.type("7")
    user.keys("Ctrl+A")
    hands.sheet.grab()
    assert user.store.session.table.column("y").values[-1] == 7
    assert 0 < len(asked) < 5000
