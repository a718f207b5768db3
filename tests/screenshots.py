"""Make the manual's pictures from the real window: python -m tests.screenshots"""

import os
import tempfile

from PySide6.QtGui import QImage

from estimgui import app
from estimgui.bundled import bundled
from estimgui.panels import TITLES
from tests.driver import Driver, wait_until


def main():
    app.application()
    user = Driver(app.build_window())
    user.store.show(details=True)
    user.window.show()
    (folder := bundled("docs/images")).mkdir(exist_ok=True)
    for panel in TITLES:
        user.open(panel)
        wait_until(lambda: user.window.page.guide.is_complete)
        picture = user.settle().window.grab().toImage().convertToFormat(QImage.Format.Format_RGB888)
        picture.save(str(folder / f"{panel}.png"), "PNG", 0)
    user.window.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["ESTIMGUI_HOME"] = home
        main()
