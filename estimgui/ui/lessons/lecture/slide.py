"""One step as the class sees it: its text, the question with the vote, and then the answer."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from estimgui.lessons.attempt import Attempt
from estimgui.lessons.number_answers import judge_number
from estimgui.session import schema as s
from estimgui.text.typed_numbers import typed_number
from estimgui.ui.lessons.callout import Callout, paragraph
from estimgui.ui.lessons.lecture.pages import Pages
from estimgui.ui.lessons.lecture.votes import OptionRow, Vote
from estimgui.ui.lessons.step_card import answer_sentence, solution_of
from estimgui.ui.theme import Theme
from estimgui.ui.widgets import box, button, plain_label, tint

LONGEST_BLOCK = 320
"""In characters. More might not fit on one page."""
_BREAK = re.compile(r"\n\s*\n|(?<=[a-z)$][.?!]) (?=\**[A-Z])|\n(?=[-*] |\d+\. )")


def blocks_of(markdown: str) -> Iterator[str]:
    """Paragraphs, and a long one in parts. No formula, code or bold text is divided."""
    start = 0
    for gap in _BREAK.finditer(markdown):
        piece = markdown[start : gap.start()]
        is_paragraph = gap[0].count("\n") > 1
        signs = ("```", "$$") if is_paragraph else ("`", "$$", "$", "**")
        is_whole = not any(piece.count(sign) % 2 for sign in signs)
        if is_whole and (is_paragraph or len(piece) > LONGEST_BLOCK / 2):
            yield piece
            start = gap.end()
    yield markdown[start:]


def answer_text(attempt: Attempt, filled: s.Step) -> str:
    """What the reveal adds to the slide."""
    parts = [answer_sentence(attempt.rules, attempt.step, ""), solution_of(filled)]
    if isinstance(question := filled.question, s.ChoiceQuestion) and not filled.solution:
        parts += [option.feedback for option in question.options if option.right]
    elif isinstance(question, s.TextQuestion):
        parts += [f"- {point}" for point in question.checklist]
    return "\n\n".join(filter(None, parts))


class Slide(Pages):
    voted = Signal()

    def __init__(
        self,
        attempt: Attempt,
        vote: Vote,
        drop_class_data: Callable[[], None] | None,
        theme: Theme,
        parent: QWidget,
    ) -> None:
        """`drop_class_data` is given where data from class have replaced the step's own."""
        super().__init__(parent)
        self._theme = theme = replace(theme, text_scale=theme.text_scale * 0.93)
        self._attempt, self._vote = attempt, vote
        self.options: list[OptionRow] = []
        self._called_out: QLineEdit | None = None
        self.setFont(theme.font())
        step = attempt.rules.filled(attempt.step, "")
        self._is_revealed = is_revealed = step.id in attempt.revealed
        title = plain_label(step.title, self, wrap=True)
        title.setFont(theme.font(15, bold=True))
        self.add(title)
        if drop_class_data:
            note = "The plots show the class's data. The text was written for other data."
            undo = button("Use the lesson's data", self, drop_class_data)
            self.add(self._remark("Data", note, "guess"), undo)
        for text in filter(str.strip, blocks_of(step.text)):
            self.add(paragraph("Text", text, theme, self))
        asked = list(self._question(step.question)) if step.question else []
        answer = blocks_of(answer_text(attempt, step)) if is_revealed else ()
        told = [self._remark("Answer", text, "truth") for text in filter(str.strip, answer)]
        # The answer stands with the question and the vote. A choice shows it on its options.
        beside = 0 if self.options else 1
        if together := [*asked, *told[:beside]]:
            self.add(*together, is_in_sight=is_revealed)
        for remark in told[beside:]:
            self.add(remark)

    def _remark(self, name: str, markdown: str, colour: str) -> Callout:
        remark = Callout(name, self._theme, self)
        remark.say(markdown, colour)
        return remark

    def _question(self, question: s.Question) -> Iterator[QWidget]:
        lines = question.lines if isinstance(question, s.Derivation) else ()
        asked = [f"**{number}.** {line.prompt}" for number, line in enumerate(lines, 1)]
        for text in filter(str.strip, [*blocks_of(question.prompt), *asked]):
            tint(plate := QWidget(self), self._theme, "tint")
            box(plate, paragraph("Question", text, self._theme, plate), margin=6)
            yield plate
        if isinstance(question, s.ChoiceQuestion):
            for index, option in enumerate(question.options):
                is_right = self._is_revealed and option.right
                row = OptionRow(index, option.text, is_right, self._vote, self._theme, self)
                row.counted.connect(self._count_hands)
                self.options.append(row)
                yield row
        elif isinstance(question, s.Measured):
            self._called_out = entry = QLineEdit(self._vote.called_out, holder := QWidget(self))
            entry.setObjectName("votes")
            entry.setAccessibleName("The class's answers, with spaces between them")
            entry.setToolTip(entry.accessibleName())
            entry.setPlaceholderText("The class's answers")
            entry.textChanged.connect(self._count_numbers)
            self.tally = plain_label("", holder, wrap=True)
            box(holder, entry, self.tally, spacing=2)
            self._count_numbers(entry.text())
            yield holder

    def _count_hands(self) -> None:
        for row in self.options:
            row.refresh()

    def _count_numbers(self, text: str) -> None:
        self._vote.called_out, step, words = text, self._attempt.step, ""
        items = self._vote.items()
        if unread := [each for each in items if typed_number(each) is None]:
            words = f"“{unread[0][:12]}” is not a number. Put spaces between the answers."
        elif items and self._is_revealed and isinstance(question := step.question, s.Measured):
            right = self._attempt.rules.right_number(step, question, "")
            hits = sum(judge_number(each, question, right)[0] for each in items)
            words = f"Right answers: {hits} of {len(items)}."
        self.tally.setText(words)
        self.tally.setVisible(bool(words))
        self.voted.emit()

    def call_out(self, number: str) -> None:
        if self._called_out:
            self._called_out.setText(f"{self._called_out.text()} {number}".strip())
