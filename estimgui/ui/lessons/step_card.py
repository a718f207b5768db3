"""One step of a lesson as the student sees it: its text, its question and the feedback."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from estimgui.lessons.attempt import Attempt
from estimgui.lessons.judgement import Judgement
from estimgui.lessons.number_answers import key_text, read_answer
from estimgui.lessons.rules import LessonRules
from estimgui.model.sources import DataSettings
from estimgui.session import schema as s
from estimgui.session.state import Session
from estimgui.text.messages import InputError
from estimgui.ui.lessons.answering import AnswerBox, Checklist
from estimgui.ui.lessons.callout import Callout, paragraph
from estimgui.ui.prose.markdown import spoken_paragraphs
from estimgui.ui.runner import Runner
from estimgui.ui.store import Store
from estimgui.ui.widgets import box, button, plain_label, tint

_FEEDBACK_WAITS = (
    "**Your answer is recorded.** You can change it until you hand in your work. "
    "Feedback comes after marking."
)


def _judge(
    rules: LessonRules, step: s.Step, student: str, answer: s.Answer, seen: Session | None
) -> Judgement:
    if seen and isinstance(step.question, s.Measured):
        read_answer(answer.text)  # Ask about any doubt while the student is still here.
    verdict = rules.judge(step, student, answer)
    # While feedback waits, this refusal would tell a student that the method is right.
    is_wrong = rules.gives_feedback and verdict.is_right is False
    if seen and is_wrong and rules.answers_a_changed_scene(step, student, answer, seen):
        raise InputError(
            "That fits the scene as you have changed it, so it is not counted. The question is "
            "about the scene as it starts: F5 restores it."
        )
    return verdict


def answer_sentence(rules: LessonRules, step: s.Step, student: str) -> str:
    """Empty unless the answer is a number."""
    if not isinstance(step.question, s.Measured):
        return ""
    right = rules.right_number(step, step.question, student)
    return f"The answer is {key_text(step.question, right)}."


def solution_of(filled: s.Step) -> str:
    """A derivation without a written solution shows its keys."""
    if isinstance(question := filled.question, s.Derivation) and not filled.solution:
        return "\n".join(f"{n}. `{line.key}`" for n, line in enumerate(question.lines, 1))
    return filled.solution


def _needs_sample(step: s.Step, start: Session) -> bool:
    """A number cannot be worked out from dots. Random values are written in the step's text."""
    settings = start.settings
    return (
        isinstance(step.question, s.NumberQuestion)
        and not step.feeds
        and isinstance(settings, DataSettings)
        and (settings.source == "simulated" or settings.table(start.table) is not None)
    )


def _lines_verdict(verdict: Judgement) -> str:
    for number, line in enumerate(verdict.lines, 1):
        if line.is_right is False:
            return f"Correct line {number}."
    number = [line.is_right for line in verdict.lines].index(None) + 1
    return f"**Right so far.** Now type line {number}."


class StepCard(QWidget):
    answered = Signal()
    guessed = Signal()
    judged = Signal(object)
    """The verdict on a new answer."""
    revealed = Signal()
    sample_requested = Signal()
    told = Signal(object)
    """The widget that has something new to read."""

    def __init__(self, attempt: Attempt, store: Store, runner: Runner, parent: QWidget) -> None:
        super().__init__(parent)
        self._attempt, self._store, self._runner = attempt, store, runner
        self.step = attempt.step
        self._filled = step = attempt.rules.filled(attempt.step, attempt.student)
        self._gives_feedback = attempt.rules.gives_feedback
        self._is_solution_due = self._is_solved = False
        self._without_retry = ""
        """The feedback in sight, if it invites another try, without that invitation."""
        theme = store.display.theme
        if not theme.projector:  # This is the text that is read most, so it is a size up.
            theme = replace(theme, text_scale=theme.text_scale * 1.08)
        self.theme = theme
        self.setFont(theme.font())
        title = plain_label(step.title, self, wrap=True)
        title.setFont(theme.font(15, bold=True))
        self.heading = f"Step {attempt.index + 1} of {len(attempt.steps)}: {step.title}"
        self.text = paragraph(self.heading, step.text, theme, self)
        column = box(self, title, self.text, margin=10, spacing=8)
        if attempt.index == 0 and (goal := attempt.rules.lesson.goal):
            column.insertWidget(0, paragraph("Goal", f"**Goal.** {goal}", theme, self))
        self.answer_box: AnswerBox | None = None
        if question := step.question:
            column.addWidget(self._question_card(question))
        self._hints, self._verdict, self._solution = (
            Callout(name, theme, self) for name in ("Hints", "Feedback", "Solution")
        )
        self.hints, self.feedback = self._hints.prose, self._verdict.prose
        self.solution = self._solution.prose
        self._hint = button("Show a hint", self, self._take_hint)
        points = question.checklist if isinstance(question, s.TextQuestion) else ()
        self._checklist = Checklist(points, theme, self)
        label = "Check my answer" if points else "Show the solution"
        self._tell = button(label, self, self.show_solution)
        for widget in (self._verdict, self._hints, self._hint, self._tell, self._solution):
            column.addWidget(widget)
        column.addWidget(self._checklist)
        column.addStretch(1)
        self._resume()

    def _question_card(self, question: s.Question) -> QWidget:
        attempt, card = self._attempt, QWidget(self)
        tint(card, self.theme, "tint")
        self.answer_box = answers = AnswerBox(question, attempt, self._store, card)
        answers.submitted.connect(self.check)
        answers.edited.connect(self._keep_answer)
        answers.guessed.connect(self.guessed)
        prompt = paragraph("Question", question.prompt, self.theme, card)
        inside = box(card, prompt, answers, margin=8)
        if attempt.is_homework and _needs_sample(self.step, attempt.opening_scene()):
            inside.addWidget(button("Show the data", card, self.sample_requested.emit))
        has_one_try = isinstance(question, s.Measured | s.ChoiceQuestion | s.Derivation)
        if attempt.is_homework and has_one_try and self._gives_feedback:
            inside.addWidget(plain_label("Only your first answer is marked.", card, wrap=True))
        return card

    def _resume(self) -> None:
        attempt, question = self._attempt, self.step.question
        earlier = attempt.answers.get(self.step.id)
        is_unmarked = isinstance(question, s.TextQuestion | None)
        # In homework, free text comes before its model answer.
        self._is_solution_due = is_unmarked and bool(earlier or not (question and attempt.student))
        self._show_hints()
        if earlier and not is_unmarked:
            self._submit(earlier, is_new=False)

    @property
    def _hints_left(self) -> int:
        return max(0, len(self.step.hints) - self._attempt.hints.get(self.step.id, 0))

    def _offer_help(self) -> None:
        """Hints come before the solution, and the last hint leads to it."""
        step, attempt = self._filled, self._attempt
        is_open = step.id not in attempt.revealed and not self._is_solved
        has_hint = bool(self._hints_left) and is_open
        self._hint.setVisible(has_hint)
        holds_back = step.question or step.hide_answer or step.reveal
        has_more = bool(
            solution_of(step)
            or (holds_back and is_open)
            or (self._checklist.boxes and self._checklist.isHidden())
        )
        is_stuck = bool(step.hints) and not attempt.is_homework
        is_due = (self._is_solution_due or is_stuck) and not has_hint
        if isinstance(step.question, s.TextQuestion):
            is_due |= step.id in attempt.answers
        may_tell = self._gives_feedback or not step.question
        self._tell.setVisible(may_tell and is_due and has_more and self._solution.isHidden())

    def _show_hints(self) -> None:
        shown = self._filled.hints[: len(self.step.hints) - self._hints_left]
        lines = (f"**Hint {number}.** {text}" for number, text in enumerate(shown, 1))
        self._hints.say("\n\n".join(lines), "rival3")
        self._hint.setText(label := "Show another hint" if shown else "Show a hint")
        self._hint.setAccessibleName(label)
        self._offer_help()

    def _take_hint(self) -> None:
        hint = self._filled.hints[self._attempt.take_hint(self.step)]
        if not self._hints_left:  # The button is about to go, and would lose the focus.
            self._hints.show()
            self.hints.setFocus()
        self._show_hints()
        self._store.announce(" ".join(spoken_paragraphs(hint)))
        self.told.emit(self._hints)
        self.answered.emit()

    def _say(self, markdown: str, colour: str, unwritten: str = "") -> None:
        self._without_retry = ""
        self._verdict.say(markdown, colour)
        self._store.announce(" ".join(spoken_paragraphs(f"{markdown} {unwritten}")))
        self.told.emit(self._verdict)

    def _keep_answer(self) -> None:
        if self.answer_box:
            self._attempt.enter(self.step, self.answer_box.answer())
            if not self._gives_feedback:
                self._verdict.say("", "edge")
            self._offer_help()
            self.answered.emit()

    def check(self) -> None:
        scene = self.step.scene
        is_away = self._store.session.place != (scene.panel, scene.view)
        if is_away and isinstance(self.step.question, s.Challenge):
            self._refused(InputError("This challenge is on another tab: restore the scene first."))
        elif self.answer_box:
            self._submit(self.answer_box.answer(), is_new=True)

    def _submit(self, answer: s.Answer, is_new: bool) -> None:
        attempt = self._attempt
        seen = self._store.session if is_new else None
        work = partial(_judge, attempt.rules, self.step, attempt.student, answer, seen)
        self._runner.submit(work, partial(self._judged, answer, is_new), self._refused, wait=0.05)

    def _refused(self, error: Exception) -> None:
        if not isinstance(error, InputError):
            raise error
        self._say(str(error), "edge")

    def _judged(self, answer: s.Answer, is_new: bool, verdict: Judgement) -> None:
        assert self.answer_box
        if is_new:
            self._attempt.record(self.step, answer, verdict.is_right)
            if answer.lines:  # Lines that were corrected stay in their boxes.
                self._attempt.enter(self.step, self.answer_box.answer())
        # A prediction is shown up at once; a sum or a challenge deserves another go first.
        is_prediction = isinstance(self.step.question, s.GuessQuestion | s.ChoiceQuestion)
        reveals = self._gives_feedback and bool(verdict.is_right or is_prediction)
        if not self._gives_feedback:
            self._say(_FEEDBACK_WAITS, "accent")
        else:
            if lines := self.answer_box.derivation:
                lines.mark(answer.lines, verdict.lines)
                if is_new and verdict.is_right is None:
                    lines.focus_first_empty()
            self._give_feedback(answer, verdict, reveals)
        if is_new:
            self.answered.emit()
            self.judged.emit(verdict)
            if reveals:
                self.revealed.emit()

    def _give_feedback(self, answer: s.Answer, verdict: Judgement, reveals: bool) -> None:
        attempt, step = self._attempt, self._filled
        if verdict.is_right is None:
            self._say(_lines_verdict(verdict), "accent")
            return
        is_challenge = isinstance(step.question, s.Challenge)
        wrong = "**Not yet.**" if is_challenge else "**Not quite.**"
        words = ["**Right.**" if verdict.is_right else wrong]
        is_beside_line = bool(verdict.lines and not verdict.is_right)
        words.append(_lines_verdict(verdict) if is_beside_line else verdict.feedback)
        if reveals:
            words.append(answer_sentence(attempt.rules, self.step, attempt.student))
        if attempt.is_homework and not is_challenge and attempt.answers[step.id] != answer:
            words.append("Your first answer is the one that is marked.")
        if (verdict.is_right or isinstance(step.question, s.GuessQuestion)) and step.solution:
            self._solution.say(step.solution, "accent")
        self._is_solved = reveals
        # In homework a challenge counts whenever it is met, so its solution waits until then.
        self._is_solution_due = (
            bool(step.solution) if reveals else not (is_challenge and attempt.is_homework)
        )
        self._offer_help()
        colour, said = "truth" if verdict.is_right else "guess", " ".join(filter(None, words))
        is_open = not reveals and step.id not in attempt.revealed
        may_retry = is_open and isinstance(step.question, s.Measured)
        self._say(said + " Try again." * may_retry, colour, verdict.feedback * is_beside_line)
        self._without_retry = said * may_retry

    def show_solution(self) -> None:
        if self._without_retry:
            self._verdict.say(self._without_retry, "guess")
        right = answer_sentence(self._attempt.rules, self.step, self._attempt.student)
        right = "" if self._is_solved else right  # The verdict has said it.
        self._solution.say(f"{right}\n\n{solution_of(self._filled)}".strip(), "accent")
        self._checklist.setVisible(bool(self._checklist.boxes))
        # The button is about to go, and a screen reader reads what takes the focus from it.
        has_only_list = self._solution.isHidden() and self._checklist.boxes
        (self._checklist.boxes[0] if has_only_list else self.solution).setFocus()
        self._hint.hide()
        self._tell.hide()
        self.told.emit(self._checklist if has_only_list else self._solution)
        self.revealed.emit()
