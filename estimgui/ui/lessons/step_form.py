"""The form for writing one step."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace
from PySide6.QtWidgets import QCheckBox, QWidget

from estimgui.lessons.rules import look_up, quantity_names
from estimgui.lessons.staging import headline_id
from estimgui.model.settings import Settings, resolve
from estimgui.scene.marks import Chart
from estimgui.scene.output import ViewOutput
from estimgui.scene.scene import Grid, panes
from estimgui.session.schema import Step
from estimgui.text.numbers import show
from estimgui.ui.lessons.question_form import Form, QuestionForm
from estimgui.ui.theme import Theme
from estimgui.ui.widgets import box, plain_label


def _quantities(output: ViewOutput) -> tuple[list[tuple[str, str]], set[str]]:
    """Each with its label, and the names of those that are numbers."""
    found = {} if output.problem else output.report().quantities
    values = {name: look_up(found, name) for name in quantity_names(found)}
    labels = [(k, f"{k} = {v if isinstance(v, str) else show(v, 4)}") for k, v in values.items()]
    return labels, {name for name, value in values.items() if isinstance(value, float | int)}


def _name(pane: Chart | Grid) -> str:
    return (
        f"“{pane.title}”" if pane.title else "the chart" if isinstance(pane, Chart) else "the table"
    )


def _charts(output: ViewOutput) -> list[tuple[str, str]]:
    shown = panes(output.scene.layout) if output.scene else ()
    charts = enumerate((pane for pane in shown if isinstance(pane, Chart)), 1)
    return [(chart.id, chart.title or f"Chart {number}") for number, chart in charts]


def _with_absent(names: dict[str, str], named: Sequence[str]) -> dict[str, str]:
    """A step may name what its scene has only before the answer is revealed."""
    return names | {each: f"“{each}”" for each in named if each not in names}


def _ticked(ticks: Mapping[str, QCheckBox]) -> tuple[str, ...]:
    return tuple(key for key, tick in ticks.items() if tick.isChecked())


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
        scene = output.scene
        pane_names = {pane.id: _name(pane) for pane in panes(scene.layout)} if scene else {}
        self._covers = {
            key: self.tick(f"Cover {key}", key in step.covered, f"and cover {name}")
            for key, name in _with_absent(pane_names, step.covered).items()
        }
        numbers = {
            headline_id(each): f"the number “{each.label}”"
            for each in (scene.headlines if scene else ())
            if each.id
        }
        self._shown = {
            key: self.tick(f"Include {key}", not step.shown or key in step.shown, name)
            for key, name in _with_absent(pane_names | numbers, step.shown).items()
        }
        self._pane_ticks = [self._shown[key] for key in pane_names]
        self.edited.connect(self._keep_one_pane)
        self._keep_one_pane()
        covers = self.group(*self._covers.values())
        covers.setContentsMargins(theme.px(18), 0, 0, 0)
        covers.setVisible(step.hide_answer)
        self._hide.toggled.connect(covers.setVisible)
        self._question = QuestionForm(step, *_quantities(output), _charts(output), theme, self)
        self._question.edited.connect(self.edited)
        self._question.refused.connect(self.refused)
        self._solution = self.prose("Worked solution", step.solution, 3)
        before = settings.plain()
        changing = (key for key, value in step.reveal.items() if value != before[key])
        moved = ", ".join(resolve(settings.declared[key].label, settings) for key in changing)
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
            self._heading("Students see"),
            self.group(*self._shown.values()),
            self._heading("Students may change"),
            controls,
            None,
        )

    def _keep_one_pane(self) -> None:
        ticked = [tick for tick in self._pane_ticks if tick.isChecked()]
        for tick in self._pane_ticks:
            tick.setEnabled(ticked != [tick])

    def _heading(self, text: str) -> QWidget:
        label = plain_label(text, self)
        label.setFont(self.theme.font(bold=True))
        label.setContentsMargins(0, 6, 0, 0)
        return label

    def applied_to(self, step: Step) -> Step:
        shown = _ticked(self._shown)
        question = self._question.question()
        if question and step.question and type(question) is type(step.question):
            question = replace(question, points=step.question.points)
        return replace(
            step,
            title=self._title.text(),
            text=self._text.text(),
            controls=_ticked(self._controls),
            hide_answer=self._hide.isChecked(),
            covered=_ticked(self._covers),
            shown=() if len(shown) == len(self._shown) else shown,
            question=question,
            solution=self._solution.text(),
            unreadable=self._question.unreadable,
        )
