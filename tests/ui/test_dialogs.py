from pathlib import Path

import pytest
from PySide6.QtCore import QPoint, QRegularExpression, QUrl
from PySide6.QtWidgets import QDialog, QFileDialog, QTextBrowser

from estimgui.ui.dialogs import safe_name
from estimgui.ui.window.help import show_manual


@pytest.mark.parametrize("title", ["हिन्दी पाठ", "สัปดาห์ที่ 3", "Week 3 (part 1)"])
def test_a_file_name_keeps_its_vowel_signs(title):
    assert safe_name(f"{title}?/") == title


def test_a_file_name_suits_every_system():
    assert [safe_name(each) for each in ("CON", "lpt1.", "?")] == ["CON_", "lpt1_", "Untitled"]
    assert len(safe_name("ป" * 100).encode()) <= 200


def test_file_dialogs_open_in_the_last_folder(new_user, tmp_path, monkeypatch):
    (system := tmp_path / "system32").mkdir()
    monkeypatch.chdir(system)
    user = new_user("bayes").keys("Ctrl+E")
    assert Path(user.dialog(QFileDialog).directory().path()) != system
    user.pick_file(tmp_path / "a.png")
    dialog = new_user("bayes").keys("Ctrl+O").dialog(QFileDialog)
    assert Path(dialog.directory().path()) == tmp_path
    dialog.reject()


def test_a_link_opens_the_manual_at_its_section(new_user):
    user = new_user("bayes")
    show_manual(user.window)
    text = user.dialog(QDialog).findChild(QTextBrowser)
    for link, heading in [
        ("teaching.md#writing-a-lesson", "Writing a lesson"),
        ("command-line.md", "Command line and Python"),
        ("deployment.md#building", "Building"),
    ]:
        text.anchorClicked.emit(QUrl(link))
        bottom = text.cursorForPosition(QPoint(30, text.viewport().height())).position()
        found = text.document().find(QRegularExpression(f"^{heading}$")).position()
        assert text.cursorForPosition(QPoint(0, 0)).position() <= found <= bottom
