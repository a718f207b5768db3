import threading

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLabel, QPlainTextEdit, QTableView

from estimgui.panels import TITLES
from estimgui.tables.reader import read_text
from estimgui.ui.data.typing_in import NumbersDialog
from tests.driver import LEFT, PLAIN


def columns(user):
    return user.store.session.table.to_columns()


def test_nothing_changes_until_the_preview_is_accepted(user, paste):
    preview = paste("Our class\nx;y\n1,5;lost\n2;3\n4;5\n")
    assert user.store.session.table is None
    assert "3 rows, 2 columns" in preview.status.text()
    assert "'lost', in row 3" in preview.notes.toPlainText()
    assert user.control(QComboBox, "separator").currentText() == "Semicolon (found)"
    for kind in QAbstractButton, QComboBox, QPlainTextEdit, QTableView:
        assert all(each.accessibleName() for each in user.visible(kind, within=preview))
    QTest.keyClick(preview, Qt.Key.Key_Return)
    assert columns(user) == {"x": [1.5, 2, 4], "y": ["lost", 3, 5]}
    user.keys("Ctrl+Z")
    assert user.store.session.table is None


def test_a_doubtful_mark_is_asked_about(user, paste, read):
    preview = paste("x\ty\n1,250\t1\n2,375\t2\n")
    assert "1250 or 1.25" in preview.problem.text() and not preview.use.isEnabled()
    user.press("Decimal comma: it is 1.25", preview)
    user.press("Use this table", read())
    assert columns(user)["x"] == [1.25, 2.375]


def test_each_choice_can_be_changed(user, importer, read, tmp_path):
    (path := tmp_path / "a.csv").write_bytes("a,b\nРост;Вес\n1.250;07\n".encode("cp1251"))
    importer.open_file(path)
    choices = {"separator": ";", "decimal": ",", "header_row": "2", "encoding": "cp1251"}
    for key, value in [*choices.items(), ("column", "Вес"), ("type", "text")]:
        read()
        user.choose(key, value)
    user.press("Use this table", read())
    assert columns(user) == {"Рост": [1250], "Вес": ["07"]}


def test_a_failed_or_cancelled_import_leaves_the_work_alone(user, importer, paste, read, tmp_path):
    user.press("Use this table", paste("x\n1\n2\n"))
    before = user.store.session
    (path := tmp_path / "a.xlsx").write_bytes(b"PK\x03\x04")
    importer.open_file(path)
    assert read() is None and "not a table" in user.message
    user.press("Cancel", paste("y\n3\n4\n"))
    assert paste("") is None and "no text to paste" in user.message
    assert user.store.session is before


def test_reading_is_off_the_ui_thread_and_the_latest_import_wins(user, importer, read, monkeypatch):
    may_finish = threading.Event()

    def slow_read(*arguments, **keywords):
        assert threading.current_thread() is not threading.main_thread()
        may_finish.wait(10)
        return read_text(*arguments, **keywords)

    monkeypatch.setattr("estimgui.ui.data.importer.read_text", slow_read)
    importer.paste("first\n1\n")
    assert importer.preview.isVisible() and not importer.preview.use.isEnabled()
    importer.paste("second\n2\n")
    may_finish.set()
    user.press("Use this table", read())
    assert columns(user) == {"second": [2]}


def test_typing_a_list(user, importer):
    importer.type_numbers()
    (dialog,) = user.visible(NumbersDialog)
    QTest.keyClicks(dialog.text, "1,5")
    assert "two ways" in dialog.verdict.text() and not dialog.use.isEnabled()
    QTest.keyClicks(dialog.text, " 2,25 3")
    QTest.keyClicks(dialog.name, "mass")
    assert dialog.verdict.text() == "3 numbers, from 1.5 to 3."
    user.press("Use these numbers", dialog)
    assert columns(user) == {"mass": [1.5, 2.25, 3]}


def test_a_pasted_table_goes_through_every_tab(user, paste):
    generator = np.random.default_rng(1)
    lines = [
        f"{x / 10:.2f}\t{x + noise:.2f}\t{x + y:.2f}\t{['Yes', 'no', 'YES'][row % 3]}\t{row % 5}"
        for row, (x, noise, y) in enumerate(generator.uniform(1, 9, (30, 3)))
    ]
    text = "\n".join(["<b>x</b>\t=1+1\ty\tok\tteam", *lines]).replace(".", ",")
    user.press("Use this table", paste(text))
    names = set(user.store.session.table.names)
    bar = user.window.tabs.tabBar()
    for index, panel in enumerate(TITLES, 1):
        bar.setCurrentIndex(max(0, index - 1))  # scrolls the next tab into sight
        QTest.mouseClick(bar, LEFT, PLAIN, bar.tabRect(index).center())
        user.settle()
        assert (user.store.session.panel, user.settings.source) == (panel, "table")
        report = user.window.page.output.report()
        assert any(value is not None for value in report.quantities.values()), panel
        chosen = [v for v in report.settings.values() if isinstance(v, str | tuple | list)]
        assert names & {n for v in chosen for n in ([v] if isinstance(v, str) else v)}, panel
        marked_up = [label for label in user.visible(QLabel) if "<b>x</b>" in label.text()]
        assert all(label.textFormat() == Qt.TextFormat.PlainText for label in marked_up), panel


def test_each_question_is_answered_before_the_table_is_used(user, paste, read):
    preview = paste("a,b,c\n19,-99,1.2\n-99,4,<0.5\n21,5,\n20,7,3\n")
    assert "<0.5" not in preview.problem.text() and "'b'" in preview.problem.text()
    assert not preview.use.isEnabled()
    user.press("Keep -99 as a value", preview)
    user.press("Change my answers", read())
    user.press("Read -99 as missing", read())
    user.press("Use the limit", read())
    assert read().sheet.model().headerData(2, Qt.Orientation.Horizontal).endswith("1 missing")
    user.press("Use this table", read())
    expected = {"a": [19, None, 21, 20], "b": [None, 4, 5, 7], "c": [1.2, 0.5, None, 3]}
    assert columns(user) == expected


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("mass,length\n3,50\n4,52\n6,55\n5,51\n", ("ols", "columns")),
        ("mass\n3\n4\n6\n5\n", ("intervals", "formula")),
    ],
)
def test_a_table_from_home_opens_as_a_regression_or_an_interval(user, paste, text, place):
    user.open("scoreboard").keys("Alt+Home")
    user.press("Use this table", paste(text))
    assert user.store.session.place == place and user.quantities["n"] == 4
