"""python -m tests.random_user ACTIONS [SEED] runs the random user for longer than the test does."""

import faulthandler
import gc
import logging
import os
import signal
import sys
import tempfile
import time
import traceback
import warnings
from collections import Counter
from pathlib import Path

from PySide6.QtCore import QThread, QTimer, qInstallMessageHandler
from PySide6.QtWidgets import (
    QApplication,
)

from estimgui.app import application, build_window
from estimgui.ui.window.garbage import collect_between_events
from tests.driver import Driver
from tests.random_user.user import CHECK_EVERY, RandomUser

REPORT_EVERY = 1000
SLOW_CPU_SECONDS = 3
STUCK_SECONDS = 300


def resident_megabytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * 4096 / 1e6


def census(window):
    gc.collect()
    qt = [window]
    for each in qt:  # The window would keep what findChildren returns, even once Qt deletes it.
        qt += each.children()
    return len(qt), Counter(type(each).__name__ for each in gc.get_objects())


def act_watched(monkey):
    """A slow action prints the stack of the busy thread every few seconds, even from inside Qt."""
    if monkey.done % CHECK_EVERY == 0:
        faulthandler.dump_traceback_later(STUCK_SECONDS, exit=True)
    signal.setitimer(signal.ITIMER_PROF, SLOW_CPU_SECONDS, SLOW_CPU_SECONDS)
    started = time.process_time()
    try:
        monkey.run(1)
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    if (taken := time.process_time() - started) > SLOW_CPU_SECONDS:
        place = monkey.user.store.session.place
        print(f"SLOW, {taken:.0f} s in {place} after {list(monkey.recent)[-4:]}", flush=True)


def leave_nested_loop():
    """The run has no event loop of its own, so any loop is one in which Qt waits for an answer."""
    if QThread.currentThread().loopLevel():
        waiting = QApplication.activePopupWidget() or QApplication.activeModalWidget()
        print(f"WAITING in a nested event loop for {waiting}", flush=True)
        if waiting:
            waiting.close()


def main(folder, actions, seed=1):
    """Reports each different fault once and goes on."""
    running, faults = application(), set()
    collect_between_events(running)
    faulthandler.enable()
    faulthandler.register(signal.SIGPROF, all_threads=False)
    warnings.simplefilter("error")
    warnings.filterwarnings("ignore", ".* is deprecated. Use files")
    user = Driver(build_window())
    monkey = RandomUser(user, seed, folder)

    def fault(text):
        if (kind := text.strip().splitlines()[-3:][0][:200]) not in faults:
            faults.add(kind)
            print(
                f"FAULT in {user.store.session.place} after {list(monkey.recent)}",
                user.settings,
                text,
                sep="\n",
                flush=True,
            )

    def raised(error):
        fault("".join(traceback.format_exception(error)))

    handler = logging.Handler()
    handler.emit = lambda record: raised(record.exc_info[1])
    logging.getLogger("estimgui").addHandler(handler)
    sys.excepthook = lambda _kind, error, _trace: raised(error)
    qInstallMessageHandler(lambda _kind, _where, text: "This plugin" in text or fault(text))
    user.window.show()
    watchdog = QTimer(running)
    watchdog.timeout.connect(leave_nested_loop)
    watchdog.start(10_000)
    before = Counter()
    for done in range(1, actions + 1):
        try:
            act_watched(monkey)
        except Exception as error:
            raised(error)
        if done % REPORT_EVERY == 0:
            qt, now = census(user.window)
            print(
                f"{done} actions, {done / time.process_time():.0f} a CPU second, "
                f"{monkey.compared} compared, {resident_megabytes():.0f} MB, {qt} QObjects, "
                f"{now.total()} Python objects; most new: {dict((now - before).most_common(4))}",
                flush=True,
            )
            before = now
    user.window.close_guards.clear()
    user.window.close()
    running.quit()
    print(f"{len(faults)} faults")
    return bool(faults)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["ESTIMGUI_HOME"] = f"{home}/home"
        sys.exit(main(Path(home), *map(int, sys.argv[1:])))
