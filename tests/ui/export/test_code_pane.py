"""The code pane, with real keys and clicks."""

from PySide6.QtWidgets import QApplication, QPlainTextEdit

from tests.driver import wait_until


def opened(user):
    user.keys("Ctrl+U")
    (editor,) = user.visible(QPlainTextEdit, within=user.window.shell.code)
    wait_until(editor.toPlainText, 20)
    return editor


def test_the_code_follows_the_settings_and_the_language(user):
    editor = opened(user.open("bayes", "posterior"))
    assert "total = 7" in editor.toPlainText()
    user.type("successes", "4")
    wait_until(lambda: "total = 4" in editor.toPlainText(), 20)
    user.press("R", within=user.window.shell.code).finish_work()
    assert "total <- 4" in editor.toPlainText()
    user.open("bayes", "coverage")
    wait_until(lambda: not editor.toPlainText(), 20)
    user.keys("Ctrl+U")
    assert not editor.isVisible()


def test_nothing_shows_or_is_copied_while_the_answer_is_hidden(user):
    editor = opened(user.open("bayes", "posterior"))
    user.keys("F6")
    assert not editor.toPlainText()
    QApplication.clipboard().setText("before")
    user.window.shell.code.copy()
    assert QApplication.clipboard().text() == "before"
    user.keys("F6")
    wait_until(editor.toPlainText, 20)


def test_large_data_are_saved_beside_the_script_and_copied_inside_it(user, tmp_path):
    opened(user.open("ols", preset="factor"))
    pane = user.window.shell.code
    user.press("R", within=pane).finish_work()
    user.press("Copy", within=pane)
    assert "39.1" in QApplication.clipboard().text()
    user.press("Save…", within=pane).pick_file(tmp_path / "fit")
    assert "fit_R_data.csv" in (tmp_path / "fit.R").read_text()
    assert "39.1" in (tmp_path / "fit_R_data.csv").read_text()
