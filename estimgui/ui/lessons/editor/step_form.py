"""The form for writing one step."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace
from PySide6.QtWidgets import QCheckBox, QWidget

from estimgui.lessons.quantity_labels import labelled_quantities
from estimgui.lessons.staging import headline_id
from estimgui.model.settings import Settings, resolve
from estimgui.scene.marks import Chart
from estimgui.scene.output import ViewOutput
from estimgui.scene.scene import Grid, panes
from estimgui.session.schema import Step
from estimgui.ui.lessons.editor.fields import Form, number_within, optional, text_rows
from estimgui.ui.lessons.editor.formula_rows import feed_rows, value_rows
from estimgui.ui.lessons.editor.question_form import QuestionFields
from estimgui.ui.theme import Theme
from estimgui.ui.widgets import box, plain_label, tint

_PERSONAL = {"lesson": None, "own": True, "same": False}
_PERSONAL_LABELS = ("As in the rest of the lesson", "Each student's own", "The same for all")
_SLOTS = "Each student gets their own values. Write <<n>> or <<2*n>> in any text to show one."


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


def _ticked(ticks: Mapping[str, QCheckBox], before: tuple[str, ...]) -> tuple[str, ...]:
    now = tuple(key for key, tick in ticks.items() if tick.isChecked())
    return before if set(now) == set(before) else now


class StepForm(Form):
    """`output` is that of the step's scene once its answer is revealed."""

    def __init__(
        self, step: Step, settings: Settings, output: ViewOutput, theme: Theme, parent: Form
    ) -> None:
        super().__init__(theme, parent)
        self.unreadable, self.unfolded = dict(step.unreadable), parent.unfolded
        self._title = self.line("Step title", step.title)
        self._title.setFont(theme.font(bold=True))
        self._text = self.prose("Step text", step.text, 4, "Markdown, with formulas as $x^2$")
        self.quantities = labelled_quantities(output)
        self.asked = QuestionFields(self, step.question, self.quantities, _charts(output))
        self._problem = plain_label("", self, wrap=True)
        self._problem.setMargin(4)
        tint(self._problem, theme, "alarm")
        self._solution = self.prose("Worked solution", step.solution, 3)
        self._hide = self.tick("Hide the answer at first", step.hide_answer)
        self._hide_sentence = self.tick("Hide the sentence above the plot", step.hide_sentence)
        self._hints = text_rows(self, "Hint", step.hints, 6, "A hint, shown when asked for", 2)
        self._notes = self.prose("Speaker notes", step.notes, 4, "Only you see these")
        before = settings.plain()
        changing = (key for key, value in step.reveal.items() if value != before.get(key, value))
        moved = ", ".join(resolve(settings.declared[key].label, settings) for key in changing)
        reveal = plain_label(f"Once it is answered, these change: {moved}.", self, wrap=True)
        reveal.setVisible(bool(moved))
        box(
            self,
            self._title,
            self._text,
            self._problem,
            self.asked.widget,
            self._solution,
            self._hide,
            reveal,
            self.fold("Hints", self._hints),
            self.fold("What students see and change", *self._stage_fields(step, settings, output)),
            self.fold("Personal samples and random values", *self._random_fields(step, settings)),
            self.fold("Speaker notes", self._notes),
            None,
            spacing=5,
        )
        self._kind = self.asked.kind.currentData()
        self.applied_to(step)

    def _stage_fields(self, step: Step, settings: Settings, output: ViewOutput) -> list[QWidget]:
        labels = {
            key: resolve(each.label, settings)
            for key, each in settings.declared.items()
            if each.applies(settings) or key in step.controls
        }
        self._controls = {
            key: self.tick(f"Show {key}", key in step.controls, label)
            for key, label in _with_absent(labels, step.controls).items()
        }
        scene = output.scene
        pane_names = {pane.id: _name(pane) for pane in panes(scene.layout)} if scene else {}
        self._covers = {
            key: self.tick(f"Cover {key}", key in step.covered, name)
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
        covers = self.group(self._heading("Blank until they answer"), *self._covers.values())
        covers.setVisible(step.hide_answer)
        self._hide.toggled.connect(covers.setVisible)
        return [
            self.group(self._heading("Students see"), *self._shown.values()),
            self._hide_sentence,
            covers,
            self.group(self._heading("Students may change"), *self._controls.values()),
        ]

    def _random_fields(self, step: Step, settings: Settings) -> list[QWidget | str]:
        chosen = next(key for key, value in _PERSONAL.items() if value is step.personal)
        options = list(zip(_PERSONAL, _PERSONAL_LABELS, strict=True))
        self._personal = self.chooser("Sample", options, chosen)
        rows = optional(lambda text: int(number_within(2, 1e9, whole=True)(text)))
        self._subsample = self.typed("Rows drawn from the data", step.subsample, rows, "All rows")
        self._values = value_rows(self, step.values)
        self._requires = text_rows(self, "Requirement", step.requires, 20, "Such as k < n")
        labels = [(key, resolve(each.label, settings)) for key, each in settings.declared.items()]
        self._feeds = feed_rows(self, step.feeds, labels)
        return [
            self.group("Sample", self._personal, across=True),
            self.group("Rows drawn from the data", self._subsample.field, across=True),
            self._heading("Random values"),
            _SLOTS,
            self._values,
            self._heading("Draw them again until"),
            self._requires,
            self._heading("Settings that take them"),
            self._feeds,
        ]

    def _heading(self, text: str) -> QWidget:
        label = plain_label(text, self)
        label.setFont(self.theme.font(bold=True))
        label.setContentsMargins(0, 6, 0, 0)
        return label

    def _follow_fields(self) -> None:
        ticked = [tick for tick in self._pane_ticks if tick.isChecked()]
        for tick in self._pane_ticks:
            tick.setEnabled(ticked != [tick])
        before, self._kind = self._kind, self.asked.kind.currentData()
        if before != self._kind == "challenge":  # Starting at the goal would solve it.
            for key, tick in self._controls.items():
                tick.setChecked(tick.isChecked() and key.partition("_")[0] != "start")

    def applied_to(self, step: Step) -> Step:
        self._follow_fields()
        self.unreadable, self.problems = {}, []
        shown = _ticked(self._shown, step.shown)
        step = replace(
            step,
            title=self._title.text(),
            text=self._text.text(),
            controls=_ticked(self._controls, step.controls),
            hide_answer=self._hide.isChecked(),
            hide_sentence=self._hide_sentence.isChecked(),
            covered=_ticked(self._covers, step.covered),
            shown=() if shown != step.shown and len(shown) == len(self._shown) else shown,
            question=self.asked.question(),
            solution=self._solution.text(),
            hints=self._hints.records(),
            notes=self._notes.text(),
            personal=_PERSONAL[self._personal.currentData()],
            subsample=self._subsample.read(),
            values=self._values.records(),
            requires=self._requires.records(),
            feeds=dict(self._feeds.records()),
        )
        self._problem.setText(" ".join(self.problems[:1]))
        self._problem.setVisible(bool(self.problems))
        return replace(step, unreadable=self.unreadable)
