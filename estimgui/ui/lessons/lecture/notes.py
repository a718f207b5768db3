"""The speaker's window: the step's notes, its answer, and what comes next."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from estimgui.lessons.attempt import Attempt
from estimgui.session import schema as s
from estimgui.ui.lessons.lecture.slide import answer_text
from estimgui.ui.prose.markdown import Prose, literal, plain_but_formulas
from estimgui.ui.theme import Theme
from estimgui.ui.widgets import box, tint
from estimgui.ui.window.main_window import MainWindow


class SpeakerNotes(QWidget):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window, Qt.WindowType.Window)
        theme = Theme(dark=window.store.display.theme.dark, text_scale=1.4)
        self.setWindowTitle("Speaker notes")
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.addActions(window.actions())  # The clicker works in either window.
        tint(self, theme, "page")
        self.prose = Prose(theme, self)
        self.prose.setAccessibleName("Speaker notes")
        box(self, self.prose, margin=12)
        self.resize(720, 560)
        here = window.screen()
        others = [each for each in here.virtualSiblings() if each is not here]
        self.has_own_screen = bool(others)
        if others:
            self.setGeometry(others[0].availableGeometry().adjusted(60, 60, -60, -60))

    def show_step(self, attempt: Attempt) -> None:
        step, number = attempt.rules.filled(attempt.step, ""), attempt.index + 1
        parts = [f"## Step {number} of {len(attempt.steps)}: {literal(step.title)}", step.notes]
        options = step.question.options if isinstance(step.question, s.ChoiceQuestion) else ()
        answer = [plain_but_formulas(each.text) for each in options if each.right]
        if any(answer := [*answer, answer_text(attempt, step)]):
            parts += ["### Answer", *answer]
        if number < len(attempt.steps):
            parts += ["### Next", literal(attempt.rules.filled(attempt.steps[number], "").title)]
        self.prose.show_markdown("\n\n".join(filter(None, parts)))
