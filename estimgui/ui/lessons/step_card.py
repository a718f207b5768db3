"""One step of a lesson as the student sees it: its text, its question and the feedback."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from estimgui.lessons.attempt import Attempt
from estimgui.lessons.judgement import Judgement
from estimgui.lessons.rules import LessonRules
from estimgui.session import schema as s
from estimgui.session.state import Session
from estimgui.text.messages import InputError
from estimgui.text.numbers import show
from estimgui.text.typed_numbers import read_number
from estimgui.ui.lessons.answering import AnswerBox
from estimgui.ui.prose.markdown import Prose, spoken_paragraphs
from estimgui.ui.runner import Runner
from estimgui.ui.store import Store
from estimgui.ui.theme import Theme
from estimgui.ui.widgets import box, button, plain_label, tint


def _judge(
    rules: LessonRules, step: s.Step, student: str, answer: s.Answer, seen: Session | None
) -> tuple[Judgement, str]:
    """The verdict, and for a number what it should be."""
    if seen and isinstance(step.question, s.Measured):
        read_number(answer.text)  # Ask about any doubt while the student is still here.
    verdict, right = rules.judge(step, student, answer), ""
    if seen and not verdict.is_right and rules.answers_a_changed_scene(step, student, answer, seen):
        raise InputError(
            "That fits the scene as you have changed it, so it is not counted. The question is "
            "about the scene as it starts: F5 restores it."
        )
    if isinstance(step.question, s.Measured):
        right = f"The answer is {show(rules.right_number(step, step.question, student))}."
    return verdict, right


class _Callout(QWidget):
    """Prose with a coloured stripe beside it, hidden while it is empty."""

    def __init__(self, name: str, theme: Theme, parent: QWidget) -> None:
        super().__init__(parent)
        self.theme, self._stripe = theme, QWidget(self)
        self._stripe.setFixedWidth(4)
        self.prose = Prose(theme, self, grows=True)
        self.prose.setAccessibleName(name)
        box(self, self._stripe, self.prose, across=True, spacing=8)
        self.hide()

    def say(self, markdown: str, colour: str) -> None:
        tint(self._stripe, self.theme, colour)
        self.prose.show_markdown(markdown)
        self.setVisible(bool(markdown))


class StepCard(QWidget):
    answered = Signal()
    guessed = Signal()
    revealed = Signal()
    told = Signal(object)
    """The widget that has something new to read."""

    def __init__(self, attempt: Attempt, store: Store, runner: Runner, parent: QWidget) -> None:
        super().__init__(parent)
        self._attempt, self._store, self._runner = attempt, store, runner
        self._step = step = attempt.step
        self._right = ""
        theme = store.display.theme
        if not theme.projector:  # This is the text that is read most, so it is a size up.
            theme = replace(theme, text_scale=theme.text_scale * 1.08)
        self.theme = theme
        self.setFont(theme.font())
        earlier = attempt.answers.get(step.id)
        title = plain_label(step.title, self, wrap=True)
        title.setFont(theme.font(15, bold=True))
        self.heading = f"Step {attempt.index + 1} of {len(attempt.steps)}: {step.title}"
        self.text = self._prose(self.heading, step.text, self)
        column = box(self, title, self.text, margin=10, spacing=8)
        self.answer_box: AnswerBox | None = None
        if question := step.question:
            card = QWidget(self)
            tint(card, theme, "tint")
            filled = earlier or attempt.unchecked.get(step.id)
            self.answer_box = answers = AnswerBox(question, filled, store, card)
            answers.submitted.connect(self.check)
            answers.edited.connect(self._keep_answer)
            answers.guessed.connect(self.guessed)
            inside = box(card, self._prose("Question", question.prompt, card), answers, margin=8)
            if attempt.is_homework and isinstance(question, s.Measured | s.ChoiceQuestion):
                inside.addWidget(plain_label("Only your first answer is marked.", card, wrap=True))
            column.addWidget(card)
        self._verdict, self._solution = (_Callout(n, theme, self) for n in ("Feedback", "Solution"))
        self.feedback, self.solution = self._verdict.prose, self._solution.prose
        self._tell = button("Show the solution", self, self._ask_for_solution)
        for widget in (self._verdict, self._tell, self._solution):
            column.addWidget(widget)
        column.addStretch(1)
        is_unmarked = isinstance(question, s.TextQuestion | None)
        # In homework, free text comes before its model answer.
        self._offer_solution(is_unmarked and bool(earlier or not (question and attempt.student)))
        if earlier and not is_unmarked:
            self._submit(earlier, is_new=False)

    def _prose(self, name: str, markdown: str, parent: QWidget) -> Prose:
        prose = Prose(self.theme, parent, grows=True)
        prose.setAccessibleName(name)
        prose.show_markdown(markdown)
        prose.setVisible(bool(markdown))
        return prose

    def _offer_solution(self, is_due: bool) -> None:
        step = self._step
        holds_back = step.question or step.hide_answer or step.reveal
        has_more = bool(step.solution or (holds_back and step.id not in self._attempt.revealed))
        self._tell.setVisible(is_due and has_more and self._solution.isHidden())

    def _say(self, callout: _Callout, markdown: str, colour: str) -> None:
        callout.say(markdown, colour)
        self._store.announce(" ".join(spoken_paragraphs(markdown)))
        self.told.emit(callout)

    def _keep_answer(self) -> None:
        if self.answer_box:
            self._attempt.enter(self._step, self.answer_box.answer())
            if isinstance(self._step.question, s.TextQuestion):
                self._offer_solution(True)
            self.answered.emit()

    def check(self) -> None:
        scene = self._step.scene
        is_away = self._store.session.place != (scene.panel, scene.view)
        if is_away and isinstance(self._step.question, s.Challenge):
            self._refused(InputError("This challenge is on another tab: restore the scene first."))
        elif self.answer_box:
            self._submit(self.answer_box.answer(), is_new=True)

    def _submit(self, answer: s.Answer, is_new: bool) -> None:
        attempt = self._attempt
        seen = self._store.session if is_new else None
        work = partial(_judge, attempt.rules, self._step, attempt.student, answer, seen)
        self._runner.submit(work, partial(self._judged, answer, is_new), self._refused, wait=0.05)

    def _refused(self, error: Exception) -> None:
        if not isinstance(error, InputError):
            raise error
        self._say(self._verdict, str(error), "edge")

    def _judged(self, answer: s.Answer, is_new: bool, judged: tuple[Judgement, str]) -> None:
        (verdict, self._right), attempt, step = judged, self._attempt, self._step
        attempt.record(step, answer, verdict.is_right)
        is_challenge = isinstance(step.question, s.Challenge)
        is_guess = isinstance(step.question, s.GuessQuestion)
        # A prediction is shown up at once; a sum or a challenge deserves another go first.
        reveals = verdict.is_right or is_guess or isinstance(step.question, s.ChoiceQuestion)
        wrong = "**Not yet.**" if is_challenge else "**Not quite.**"
        words = ["**Right.**" if verdict.is_right else wrong, verdict.feedback]
        if self._right:
            words.append(self._right if reveals else "Try again, or look at the solution.")
        if attempt.is_homework and not is_challenge and attempt.answers[step.id] != answer:
            words.append("Your first answer is the one that is marked.")
        if (verdict.is_right or is_guess) and step.solution:
            self._solution.say(step.solution, "accent")
        # In homework a challenge counts whenever it is met, so its solution waits until then.
        is_offered = bool(step.solution) if reveals else not (is_challenge and attempt.is_homework)
        self._offer_solution(is_offered)
        self._say(
            self._verdict, " ".join(filter(None, words)), "truth" if verdict.is_right else "guess"
        )
        if is_new:
            self.answered.emit()
            if reveals:
                self.revealed.emit()

    def _ask_for_solution(self) -> None:
        self._solution.say(f"{self._right}\n\n{self._step.solution}".strip(), "accent")
        # The button is about to go, and a screen reader reads what takes the focus from it.
        self.solution.setFocus()
        self._tell.hide()
        self.told.emit(self._solution)
        self.revealed.emit()
