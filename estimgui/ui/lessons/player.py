"""One step of a lesson, as the student sees it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QScrollArea, QWidget

from estimgui.messages import InputError, show
from estimgui.session import schema as s
from estimgui.session.attempt import Attempt
from estimgui.session.lesson import LessonRules, Verdict
from estimgui.ui.lessons.answering import AnswerBox
from estimgui.ui.prose import Prose
from estimgui.ui.runner import Runner
from estimgui.ui.store import Store
from estimgui.ui.widgets import box, button, plain_label, scrolling, tint


def _judge(rules: LessonRules, step: s.Step, student: str, answer: s.Answer) -> tuple[Verdict, str]:
    question = step.question
    right = (
        rules.right_number(step, question, student) if isinstance(question, s.Measured) else None
    )
    return rules.judge(step, student, answer), show(right, 4)


class StepCard(QWidget):
    answered = Signal()
    revealed = Signal()
    told = Signal(object)

    def __init__(self, attempt: Attempt, store: Store, runner: Runner, parent: QWidget) -> None:
        super().__init__(parent)
        self._attempt, self._store, self._runner = attempt, store, runner
        self._step = step = attempt.step
        self._right = ""
        theme, earlier = store.display.theme, attempt.answers.get(step.id)
        title = plain_label(step.title, self, wrap=True)
        title.setFont(theme.font(15, bold=True))
        column = box(self, title, margin=10, spacing=6)
        self._add_prose("Step", step.text, self)
        self.answer_box: AnswerBox | None = None
        if question := step.question:
            card = QWidget(self)
            tint(card, theme, "tint")
            inner = box(card, margin=8)
            column.addWidget(card)
            self._add_prose("Question", question.prompt, card)
            self.answer_box = AnswerBox(question, earlier, store, card)
            self.answer_box.submitted.connect(self.check)
            self.answer_box.edited.connect(self._keep_text)
            inner.addWidget(self.answer_box)
            if not isinstance(question, s.TextQuestion):
                inner.addWidget(button("Check", card, self.check))
        self.feedback = self._add_prose("Feedback", "", self)
        self._tell = button("Show the solution", self, self._show_solution)
        self._tell.setVisible(
            self._has_more_to_tell() and (question is None or earlier is not None)
        )
        column.addWidget(self._tell)
        self.solution = self._add_prose("Solution", "", self)
        column.addStretch(1)
        if earlier and question and not isinstance(question, s.TextQuestion):
            self._submit(earlier, is_new=False)

    def _add_prose(self, name: str, markdown: str, parent: QWidget) -> Prose:
        prose = Prose(self._store.display.theme, parent, grows=True)
        prose.setAccessibleName(name)
        prose.show_markdown(markdown)
        prose.setVisible(bool(markdown))
        if layout := parent.layout():
            layout.addWidget(prose)
        return prose

    def _has_more_to_tell(self) -> bool:
        step = self._step
        is_open = step.question is None or isinstance(step.question, s.TextQuestion)
        return bool(step.solution or (is_open and (step.hide_answer or step.reveal)))

    def _say(self, prose: Prose, markdown: str) -> None:
        prose.show_markdown(markdown)
        prose.setVisible(bool(markdown))
        self._store.announce(prose.toPlainText())
        self.told.emit(prose)

    def _keep_text(self) -> None:
        if self.answer_box:
            self._attempt.record(self._step, self.answer_box.answer(), None)
            self._tell.setVisible(self._has_more_to_tell() and self.solution.isHidden())
            self.answered.emit()

    def check(self) -> None:
        scene = self._step.scene
        is_away = self._store.session.place != (scene.panel, scene.view)
        if is_away and isinstance(self._step.question, s.Challenge):
            self._say(self.feedback, "This challenge is on another tab: restore the scene first.")
        elif self.answer_box:
            self._submit(self.answer_box.answer(), is_new=True)

    def _submit(self, answer: s.Answer, is_new: bool) -> None:
        attempt = self._attempt
        work = partial(_judge, attempt.rules, self._step, attempt.student, answer)
        self._runner.submit(work, partial(self._judged, answer, is_new), self._refused, wait=0.05)

    def _refused(self, error: Exception) -> None:
        if not isinstance(error, InputError):
            raise error
        self._say(self.feedback, str(error))

    def _judged(self, answer: s.Answer, is_new: bool, judged: tuple[Verdict, str]) -> None:
        verdict, right = judged
        step, question = self._step, self._step.question
        self._attempt.record(step, answer, verdict.is_right)
        is_challenge = isinstance(question, s.Challenge)
        # A prediction is shown up at once; a sum or a challenge deserves another go first.
        reveals = verdict.is_right or isinstance(question, s.ChoiceQuestion | s.GuessQuestion)
        words = (
            "**Right.**"
            if verdict.is_right
            else "**Not yet.**"
            if is_challenge
            else "**Not quite.**"
        )
        if isinstance(question, s.Measured):
            self._right = f"The answer is {right}."
            words += f" {self._right}" if reveals else " Try again, or look at the solution."
        if self._attempt.answers[step.id] != answer and self._attempt.student and not is_challenge:
            words += " Your first answer is the one that is marked."
        self._say(self.feedback, f"{words} {verdict.feedback}")
        self._tell.setVisible(
            self.solution.isHidden() and bool(step.solution or (self._right and not reveals))
        )
        if is_new:
            self.answered.emit()
            if reveals:
                self.revealed.emit()

    def _show_solution(self) -> None:
        self._tell.hide()
        self._say(self.solution, self._step.solution or self._right)
        self.revealed.emit()


class Player(QWidget):
    def __init__(
        self,
        card: StepCard,
        attempt: Attempt,
        turn: Callable[[int], None],
        restore: Callable[[], None],
        finish: tuple[str, Callable[[], None]],
        parent: QWidget,
    ) -> None:
        super().__init__(parent)
        is_last = attempt.index == len(attempt.steps) - 1
        back = button("Back", self, partial(turn, -1))
        back.setEnabled(attempt.index > 0)
        onward = (
            button(finish[0], self, finish[1])
            if is_last
            else button("Next", self, partial(turn, 1))
        )
        again = button("Restore scene", self, restore)
        area = scrolling(card, self)
        # Feedback arrives below the question, which may be below the fold.
        card.told.connect(partial(self._follow, area))
        buttons = box(None, back, again, onward, across=True, margin=8, spacing=4)
        box(self, area, buttons, spacing=0)

    def _follow(self, area: QScrollArea, widget: QWidget) -> None:
        QTimer.singleShot(50, widget, lambda: area.ensureWidgetVisible(widget, 0, 40))
