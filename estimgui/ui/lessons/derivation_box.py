"""The lines of a derivation, each typed in a formula box and marked by itself."""

from collections.abc import Sequence
from functools import partial
from itertools import zip_longest

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from estimgui.formulas.vocabulary import Vocabulary
from estimgui.lessons.judgement import Judgement
from estimgui.session import schema as s
from estimgui.ui.controls.formula_box import FormulaBox
from estimgui.ui.lessons.callout import Callout, paragraph
from estimgui.ui.prose.markdown import spoken_paragraphs
from estimgui.ui.theme import Theme
from estimgui.ui.widgets import box, plain_label


class DerivationBox(QWidget):
    submitted = Signal()
    edited = Signal()

    def __init__(
        self,
        question: s.Derivation,
        vocabulary: Vocabulary,
        typed: Sequence[str],
        theme: Theme,
        parent: QWidget,
    ) -> None:
        super().__init__(parent)
        self.boxes: list[FormulaBox] = []
        self.marks: list[Callout] = []
        of_sample = ["n", f"sum({vocabulary.samples[0]})"] if vocabulary.samples else []
        names = dict.fromkeys([*vocabulary.numbers, *of_sample])
        offered = plain_label(f"You can type: {', '.join(names)}", self, wrap=True)
        offered.setPalette(theme.palette(text="quiet"))
        column = box(self, offered, spacing=4)
        pairs = zip_longest(question.lines, typed[: len(question.lines)])
        for number, (line, text) in enumerate(pairs, 1):
            self.boxes.append(formula := FormulaBox(theme, self, optional=True))
            self.marks.append(mark := Callout(f"Feedback on line {number}", theme, self))
            formula.offer(f"Line {number}", vocabulary, {})
            formula.hide_label(" ".join([f"Line {number}:", *spoken_paragraphs(line.prompt)]))
            formula.set_text(text or "")
            formula.entry.setObjectName("answer")
            formula.entry.textChanged.connect(partial(mark.say, "", "edge"))
            formula.entry.textChanged.connect(self.edited)
            formula.entry.entered.connect(self.submitted)
            prompt = paragraph(f"Line {number}", f"**{number}.** {line.prompt}", theme, self)
            prompt.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # Tab leads to the next line's box.
            column.addSpacing(4)
            for widget in (prompt, formula, mark):
                column.addWidget(widget)

    def lines(self) -> tuple[str, ...]:
        return tuple(each.text[: s.LONGEST_LINE] for each in self.boxes)

    def mark(self, judged: Sequence[str], verdicts: Sequence[Judgement]) -> None:
        """A line that has been changed since it was judged gets no mark."""
        for now, mark, then, verdict in zip(
            self.lines(), self.marks, judged, verdicts, strict=False
        ):
            if now == then and verdict.is_right:
                mark.say("✓ This line is right.", "truth")
            elif now == then and verdict.is_right is False:
                mark.say(f"✗ This line is not right. {verdict.feedback}", "guess")

    def focus_first_empty(self) -> None:
        if "" in self.lines():
            self.boxes[self.lines().index("")].entry.setFocus()
