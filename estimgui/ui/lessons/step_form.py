"""The form for writing one step."""

from msgspec.structs import replace
from PySide6.QtWidgets import QWidget

from estimgui.lessons.rules import look_up, quantity_names
from estimgui.model.settings import Settings, resolve
from estimgui.scene.marks import Chart
from estimgui.scene.output import ViewOutput
from estimgui.scene.scene import Grid, panes
from estimgui.session.schema import Step
from estimgui.text.numbers import show
from estimgui.ui.lessons.question_form import Form, QuestionForm, prose_text
from estimgui.ui.theme import Theme
from estimgui.ui.widgets import box, plain_label


def _quantities(output: ViewOutput) -> list[tuple[str, str]]:
    found = {} if output.problem else output.report().quantities
    values = {name: look_up(found, name) for name in quantity_names(found)}
    return [(k, f"{k} = {v if isinstance(v, str) else show(v, 4)}") for k, v in values.items()]


def _name(pane: Chart | Grid) -> str:
    return (
        f"“{pane.title}”" if pane.title else "the chart" if isinstance(pane, Chart) else "the table"
    )


def _charts(output: ViewOutput) -> list[tuple[str, str]]:
    shown = panes(output.scene.layout) if output.scene else ()
    titles = [pane.title for pane in shown if isinstance(pane, Chart)]
    return [(str(index), title or f"Chart {index + 1}") for index, title in enumerate(titles)]


class StepForm(Form):
    """`output` is that of the step's scene once its answer is revealed."""

    def __init__(
        self, step: Step, settings: Settings, output: ViewOutput, theme: Theme, parent: QWidget
    ) -> None:
        super().__init__(theme, parent)
        self._title = self.line("Step title", step.title)
        self._text = self.prose("Step text", step.text, 5, "Markdown, with formulas as $x^2$")
        self._controls = {
            key: self.tick(f"Show {key}", key in step.controls, resolve(each.label, settings))
            for key, each in settings.declared.items()
            if each.applies(settings) or key in step.controls
        }
        self._hide = self.tick("Hide the answer at first", step.hide_answer)
        shown = panes(output.scene.layout) if output.scene else ()
        self._covers = [
            self.tick(f"Cover {index + 1}", index in step.covered, f"and cover {_name(pane)}")
            for index, pane in enumerate(shown)
        ]
        covers = self.group(*self._covers)
        covers.setContentsMargins(theme.px(18), 0, 0, 0)
        covers.setVisible(step.hide_answer)
        self._hide.toggled.connect(covers.setVisible)
        self._question = QuestionForm(
            step.question, _quantities(output), _charts(output), theme, self
        )
        self._question.edited.connect(self.edited)
        self._solution = self.prose("Worked solution", step.solution, 3)
        moved = ", ".join(resolve(settings.declared[key].label, settings) for key in step.reveal)
        reveal = plain_label(f"Once it is answered, these change: {moved}.", self, wrap=True)
        reveal.setVisible(bool(moved))
        controls = self.group(*self._controls.values())
        box(
            self,
            self._heading("Title and text"),
            self._title,
            self._text,
            self._heading("Question"),
            self._question,
            self._solution,
            self._hide,
            covers,
            reveal,
            self._heading("Students may change"),
            controls,
            None,
        )

    def _heading(self, text: str) -> QWidget:
        label = plain_label(text, self)
        label.setFont(self.theme.font(bold=True))
        label.setContentsMargins(0, 6, 0, 0)
        return label

    def applied_to(self, step: Step) -> Step:
        return replace(
            step,
            title=self._title.text(),
            text=prose_text(self._text),
            controls=tuple(key for key, tick in self._controls.items() if tick.isChecked()),
            hide_answer=self._hide.isChecked(),
            covered=tuple(index for index, tick in enumerate(self._covers) if tick.isChecked()),
            question=self._question.question(),
            solution=prose_text(self._solution),
        )
