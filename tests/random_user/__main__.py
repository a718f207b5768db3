"""python -m tests.random_user ACTIONS [SEED] runs the random user for longer than the test does."""

import faulthandler
import gc
import logging
import os
import sys
import tempfile
import traceback
import warnings
from pathlib import Path

from PySide6.QtCore import qInstallMessageHandler
from PySide6.QtWidgets import (
    QApplication,
)

from estimgui.app import build_window
from tests.driver import Driver
from tests.random_user.user import CHECK_EVERY, RandomUser

REPORT_EVERY = 500
STUCK_SECONDS = 90


def resident_megabytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * 4096 / 1e6


def main(folder, actions, seed=1):
    """Reports each different fault once and goes on."""
    application, faults = QApplication([]), set()
    faulthandler.enable()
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
    for done in range(CHECK_EVERY, actions + 1, CHECK_EVERY):
        faulthandler.dump_traceback_later(STUCK_SECONDS, exit=True)
        try:
            monkey.run(CHECK_EVERY)
        except Exception as error:
            raised(error)
        if done % REPORT_EVERY == 0:
            gc.collect()
            print(
                f"{done} actions, {monkey.compared} compared, {resident_megabytes():.0f} MB",
                flush=True,
            )
    user.window.close_guards.clear()
    user.window.close()
    application.quit()
    print(f"{len(faults)} faults")
    return bool(faults)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["ESTIMGUI_HOME"] = f"{home}/home"
        sys.exit(main(Path(home), *map(int, sys.argv[1:])))
