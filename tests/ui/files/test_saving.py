import os
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtWidgets import QMessageBox

from estimgui.session.atomic import write_whole
from estimgui.text.messages import InputError
from estimgui.ui.files.disk import home_folder
from estimgui.ui.files.open_document import Origin
from tests.driver import look_the_same, pixels, wait_until

WORKER = """
import sys
from PySide6.QtCore import QTimer
from estimgui import app
running = app.application()
def work():
    window = next(w for w in running.topLevelWidgets() if isinstance(w, app.Window))
    window.store.go(window.store.session.at("bayes"))
    window.store.change(successes=int(sys.argv[1]))
QTimer.singleShot(0, work)
app.main(None)
"""


def recovery_files():
    return list(home_folder().glob("recovery/*/work/unsaved.json"))


def answer(user, role):
    box = user.dialog(QMessageBox)
    user.press(box.button(role).text().replace("&", ""), within=box).finish_work()


def test_save_and_open_on_another_machine(new_user, tmp_path):
    monday = new_user("bayes").type("successes", "3").open("bootstrap").keys("Ctrl+R")
    assert "*" in monday.window.windowTitle()
    monday.keys("Ctrl+S").pick_file(tmp_path / "week 1.2")
    assert "*" not in monday.window.windowTitle()
    tuesday = new_user().open_file(tmp_path / "week 1.2.estim")
    assert tuesday.quantities == monday.quantities
    assert look_the_same(pixels(tuesday.pane()), pixels(monday.pane()))
    assert tuesday.open("bayes").settings.successes == 3
    assert tuesday.window.shell.preferences.recent == [str(tmp_path / "week 1.2.estim")]


def test_closing_with_unsaved_work_asks_first(new_user):
    user = new_user("bayes").type("successes", "3")
    assert not user.window.close()
    answer(user, QMessageBox.StandardButton.Cancel)
    assert user.window.isVisible()
    user.window.close()
    answer(user, QMessageBox.StandardButton.Discard)
    assert not user.window.isVisible()


def test_a_damaged_file_leaves_the_work_alone(new_user, tmp_path):
    (tmp_path / "bad.estim").write_text('{"format": "estimgui", "version": 9}')
    user = new_user("bayes").type("successes", "3").open_file(tmp_path / "bad.estim")
    assert "bad.estim" in user.message and "newer" in user.message
    assert user.settings.successes == 3


def test_a_failed_save_says_so_and_the_window_stays_open(new_user, tmp_path):
    user = new_user("bayes").type("successes", "3")
    user.window.shell.documents.work.origin = Origin(tmp_path / "unplugged" / "work.estim")
    user.window.close()
    answer(user, QMessageBox.StandardButton.Save)
    assert "Could not save work.estim" in user.message
    assert user.window.isVisible() and "*" in user.window.windowTitle()


@pytest.mark.skipif(sys.platform != "linux", reason="limits the size of files")
@pytest.mark.parametrize("size", [2_000, 200_000])
def test_a_full_disk_keeps_the_old_file(tmp_path, size):
    import resource

    (path := tmp_path / "work.estim").write_bytes(b"old")
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, usual[1]))
    try:
        with pytest.raises(InputError, match="Could not save"):
            write_whole(path, b"x" * size)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert path.read_bytes() == b"old"
    assert list(tmp_path.iterdir()) == [path]


def test_two_killed_copies_each_get_their_work_back(new_user):
    root, copies = Path(__file__).parents[3], []
    try:
        for successes in (1, 2):
            copies.append(
                subprocess.Popen([sys.executable, "-c", WORKER, str(successes)], cwd=root)
            )
            wait_until(lambda: len(recovery_files()) == len(copies), 60)
        bystander = new_user()
        assert not bystander.window.shell.documents.start(None)
    finally:
        for copy in copies:
            copy.kill()
            copy.wait()
    users = [new_user(), new_user()]
    for user in users:
        user.window.shell.documents.start(None)
        assert "unsaved work is back" in user.finish_work().message
    assert sorted(user.settings.successes for user in users) == [1, 2]
    users[0].window.close()
    answer(users[0], QMessageBox.StandardButton.Discard)
    assert len(recovery_files()) == 1


def test_it_works_with_no_home_folder(new_user, tmp_path, monkeypatch):
    (tmp_path / "a file").touch()
    monkeypatch.setenv("ESTIMGUI_HOME", os.fspath(tmp_path / "a file" / "home"))
    user = new_user("bayes")
    user.window.shell.documents.start(None)
    user.keys("Ctrl+Shift+D").type("successes", "3").keys("Ctrl+S").pick_file(tmp_path / "a")
    assert user.message == "Saved a.estim."


def test_an_administrator_sets_the_defaults(new_user, tmp_path):
    (tmp_path / "site").mkdir()
    (tmp_path / "site/preferences.json").write_text('{"theme": "dark", "text_scale": 1.2}')
    new_user().keys("Ctrl+Shift+D")
    theme = new_user().store.display.theme
    assert (theme.dark, theme.text_scale) == (False, 1.2)
