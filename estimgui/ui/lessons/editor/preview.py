"""The step as a student will read it, and what is wrong with it, while it is being written."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from estimgui.lessons.checking import step_faults
from estimgui.lessons.lint.lesson import step_warnings
from estimgui.lessons.rules import LessonRules
from estimgui.model.panel import Registry
from estimgui.session import schema as s
from estimgui.text.messages import InputError
from estimgui.ui.lessons.step_text import help_markdown, question_markdown
from estimgui.ui.prose.markdown import Prose, literal
from estimgui.ui.runner import Runner
from estimgui.ui.widgets import box, button, plain_label, tint
from estimgui.ui.window.main_window import MainWindow

PAUSE_MS = 250
STUDENTS = 20
"""The lint tries so many variants here, and `estimgui check` many more."""
_MOST_FINDINGS = 3


def _markdown(registry: Registry, lesson: s.Lesson, student: str) -> str:
    (step,) = lesson.steps
    try:
        rules = LessonRules(registry, lesson)
        asked = question_markdown(rules, step, student, with_answers=True)
        text = [rules.filled(step, student).text, *asked, *help_markdown(rules, step, student)]
    except InputError:  # The findings say why.
        text = [step.text, step.question.prompt if step.question else ""]
    return "\n\n".join([f"**{literal(step.title)}**" * bool(step.title), *text])


def _findings(registry: Registry, lesson: s.Lesson) -> tuple[list[str], str]:
    """With their colour: faults stop the lesson, and warnings do not."""
    (step,) = lesson.steps
    if faults := step_faults(registry, lesson, step):
        return faults, "alarm"
    warnings = step_warnings(LessonRules(registry, lesson), step, STUDENTS)
    return [each.text for each in warnings], "note"


class Preview(QWidget):
    def __init__(self, window: MainWindow, parent: QWidget) -> None:
        super().__init__(parent)
        self._window, self._theme = window, window.store.display.theme
        self._lesson: s.Lesson | None = None
        self._variant = 0
        self._runner = Runner(self)
        self.pause = QTimer(self)
        self.pause.setSingleShot(True)
        self.pause.timeout.connect(self._refresh)
        tint(self, self._theme, "page")
        self.findings = plain_label("", self, wrap=True)
        self.findings.setMargin(5)
        self.findings.hide()
        self.prose = Prose(self._theme, self)
        self.prose.setAccessibleName("Preview")
        self.prose.document().setDocumentMargin(2)
        heading = plain_label("Preview, with the answer", self)
        heading.setPalette(self._theme.palette(text="quiet"))
        self._another = button("Another student", self, self._vary)
        bar = box(None, heading, None, self._another, across=True)
        box(self, self.findings, bar, self.prose, margin=6, spacing=3)

    def show_step(self, lesson: s.Lesson) -> None:
        """`lesson` has only that step."""
        (step,), self._lesson = lesson.steps, lesson
        self._another.setVisible(bool(step.values) or lesson.is_personal(step))
        self._runner.cancel()
        self.pause.start(PAUSE_MS)

    def _vary(self) -> None:
        self._variant += 1
        self._refresh()

    def _refresh(self) -> None:
        if not (lesson := self._lesson):
            return
        registry, fail = self._window.store.session.registry, self._window.report_failure

        def show(markdown: str) -> None:
            if lesson is self._lesson:
                self.prose.show_markdown(markdown, keep_place=True)
                self._runner.submit(partial(_findings, registry, lesson), self._show_findings, fail)

        student = f"student{self._variant}" * bool(self._variant)
        self._runner.submit(partial(_markdown, registry, lesson, student), show, fail)

    def _show_findings(self, found: tuple[list[str], str]) -> None:
        findings, colour = found
        tint(self.findings, self._theme, colour)
        self.findings.setText("\n".join(findings[:_MOST_FINDINGS]))
        self.findings.setVisible(bool(findings))
        # A splitter does not make room for wrapped text.
        needed = self.findings.heightForWidth(self.prose.width()) if findings else 0
        self.setMinimumHeight(min(needed + self._theme.px(120), self._window.height() // 3))
