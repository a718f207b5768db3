"""Make the manual's pictures from the real window: python -m tests.screenshots"""

import os
import tempfile
from contextlib import contextmanager

from PIL import ImageQt

from estimgui import app
from estimgui.bundled import bundled
from estimgui.panels import TITLES
from estimgui.ui.home.view_map import ViewMap
from tests.driver import Driver, wait_until


@contextmanager
def first_time_user():
    with tempfile.TemporaryDirectory() as home:
        os.environ["ESTIMGUI_HOME"] = os.environ["ESTIMGUI_SITE"] = home
        app.application()
        user = Driver(app.build_window(None))
        user.window.show()
        user.window.resize(1280, 720)
        yield user
        user.window.close_guards.clear()
        user.window.close()


def photograph(user):
    return ImageQt.fromqpixmap(user.window.grab()).convert("RGB")


def save(user, name):
    picture = photograph(user).quantize(256)
    picture.save(bundled("docs/images") / f"{name}.png", optimize=True)


def is_home_drawn(user):
    (views,) = user.visible(ViewMap)
    cards = [card for row in views.cards.values() for card in row]
    in_sight = [card for card in cards if not card.visibleRegion().isEmpty()]
    return len(views.cards) == len(TITLES) and all(card.chart for card in in_sight)


def main():
    with first_time_user() as user:
        wait_until(lambda: is_home_drawn(user))
        save(user.finish_work(), "home")
        for panel in TITLES:
            user.open(panel)
            wait_until(lambda: user.window.page.guide.is_complete)
            save(user.finish_work(), panel)


if __name__ == "__main__":
    main()
