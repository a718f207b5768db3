"""Starting and killing copies of the app that share one home folder."""

import os
import time

from PySide6.QtCore import QEvent, QTimer
from PySide6.QtWidgets import QApplication, QMessageBox

from estimgui.ui.files.disk import home_folder
from estimgui.ui.runner import Runner
from tests.driver import wait_until


def finish_work(window):
    runners = window.findChildren(Runner)
    wait_until(lambda: not any(each.is_busy for each in runners), 20)


def pause(window):
    """The user stops for a few seconds, so whatever waits for that happens."""
    for timer in window.findChildren(QTimer):
        if timer.isActive() and timer.isSingleShot() and timer.parent() is not window.banner:
            timer.stop()
            timer.timeout.emit()
            finish_work(window)


def kill(window, *, elsewhere=False):
    """No code of the app runs. `elsewhere` leaves the lock as another machine would see it."""
    for timer in window.findChildren(QTimer):
        timer.stop()
    for runner in window.findChildren(Runner):
        runner.close()
    window.hide()
    window.blockSignals(True)
    run = window.shell.documents.recovery._run
    run.lock.unlock()
    if elsewhere:
        (run.folder / "lock").write_text("4242\npython\nlab-pc-17\nanother-machine\nanother-boot\n")
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    return run.folder


def let_minutes_pass(run):
    os.utime(run / "heartbeat", (past := time.time() - 300, past))


def copies_on_disk():
    return list(home_folder().glob("recovery/*/*/unsaved.json"))


def reply(user, label):
    box = user.dialog(QMessageBox)
    return user.press(label, within=box).finish_work().finish_work()
