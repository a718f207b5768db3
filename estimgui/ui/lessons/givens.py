"""What a calculation needs and a figure does not show, as Markdown for handouts and slides."""

from estimgui.lessons.rules import LessonRules
from estimgui.lessons.student_copy import asked_for
from estimgui.model.evaluate import sample_table
from estimgui.model.settings import resolve
from estimgui.scene.output import ViewOutput
from estimgui.session import schema as s
from estimgui.text.messages import InputError
from estimgui.ui.prose.markdown import literal


def _cell(value: object) -> str:
    return literal(
        f"{value:.6g}" if isinstance(value, float) else "–" if value is None else str(value)
    )


def _data(output: ViewOutput, most_cells: int, across: int) -> str:
    """A line for each column, or a table where there are several to be read across."""
    try:
        columns = sample_table(output.filled, output.sample, output.result).to_columns()
    except InputError:  # The view has no single sample.
        return ""
    if (rows := len(next(iter(columns.values()), ()))) * len(columns) > most_cells:
        return f"The data have {rows:,} rows, too many to print. Open the lesson to work with them."
    if len(columns) == 1:
        ((name, values),) = columns.items()
        return f"**Data ({literal(name)}):** {', '.join(map(_cell, values))}"
    blocks = []
    for first in range(0, rows, across):
        numbers = range(first + 1, min(rows, first + across) + 1)
        lines = [["Row", *map(str, numbers)], ["---", *["--:"] * len(numbers)]]
        lines += [list(map(_cell, [k, *v[first : first + across]])) for k, v in columns.items()]
        blocks.append("\n".join(f"| {' | '.join(line)} |" for line in lines))
    return "\n\n".join(["**Data**", *blocks]) if blocks else ""


def givens(
    rules: LessonRules, step: s.Step, output: ViewOutput, most_cells: int, across: int
) -> tuple[str, str]:
    """The data, with `across` rows side by side, and the values of the step's controls."""
    if not isinstance(step.question, s.NumberQuestion) or step.feeds:
        return "", ""
    settings, shown = output.filled, set(step.controls) - asked_for(step, rules)
    values = [
        f"{literal(resolve(each.label, settings))}: {_cell(value)}"
        for key, each in settings.applying.items()
        if key in shown and type(value := settings.values()[key]) in (int, float)
    ]
    return _data(output, most_cells, across), "; ".join(values)
