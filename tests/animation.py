"""Make the README's animation from the real window: python -m tests.animation"""

from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from estimgui.bundled import bundled
from estimgui.ui.controls.formula_box import FormulaBox
from tests.driver import MOVE, PRESS, RELEASE, mouse, wait_until
from tests.screenshots import first_time_user, photograph

SIZE = (960, 540)
KEY_MS, DRAG_MS, READ_MS = 80, 70, 1800


class Recording:
    def __init__(self, user):
        self.user, self.frames, self.durations = user, [], []

    def hold(self, milliseconds):
        self.frames.append(photograph(self.user).resize(SIZE, Image.Resampling.LANCZOS))
        self.durations.append(milliseconds)

    def open(self, *place, **settings):
        self.user.open(*place, **settings).finish_work()
        wait_until(lambda: self.user.window.page.guide.is_complete)
        self.hold(READ_MS)

    def type_formula(self, text):
        entry = self.user.visible(FormulaBox)[0].entry
        entry.setFocus()
        entry.selectAll()
        for key in text:
            QTest.keyClicks(entry, key)
            self.hold(KEY_MS)
        QTest.keyClick(entry, Qt.Key.Key_Return)
        self.user.finish_work()
        QTest.qWait(500)  # The box grows to fit the typeset formula.
        self.hold(READ_MS)

    def drag(self, name, shifts):
        """Move a handle sideways, to these distances in pixels from where it starts."""
        pane = self.user.pane()
        x, y = next(each.pixel for each in pane.targets() if each.name == name)
        mouse(pane.viewport(), PRESS, x, y)
        for shift in shifts:
            mouse(pane.viewport(), MOVE, x + shift, y)
            self.user.settle()
            self.hold(DRAG_MS)
        mouse(pane.viewport(), RELEASE, x + shifts[-1], y)
        self.user.settle()
        self.hold(READ_MS)

    def save(self, path):
        """With one palette for all frames, each stores only the pixels that changed."""
        stills = [f for f, ms in zip(self.frames, self.durations, strict=True) if ms == READ_MS]
        sheet = Image.new("RGB", (SIZE[0], SIZE[1] * len(stills)))
        for row, still in enumerate(stills):
            sheet.paste(still, (0, SIZE[1] * row))
        palette = sheet.quantize(255, Image.Quantize.FASTOCTREE)
        first, *rest = (f.quantize(palette=palette, dither=Image.Dither.NONE) for f in self.frames)
        first.save(path, save_all=True, append_images=rest, duration=self.durations, loop=0)


def main():
    with first_time_user() as user:
        film = Recording(user)
        film.open("losses", "typed", "huber", formula="e^2")
        film.type_formula("abs(e)")
        typed = {"target": "parameter", "estimator": "custom", "formula": "2 mean(x)"}
        film.open("estimators", "sampling", "typed_estimator", **typed)
        film.type_formula("max(x)")
        film.open("bayes", "posterior")
        film.drag("Prior", range(-12, -157, -12))
        film.save(bundled("docs/images") / "animation.gif")


if __name__ == "__main__":
    main()
