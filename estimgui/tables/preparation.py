"""A prepared table keeps the table as read and its steps, so that either can be changed later."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from estimgui.tables.questions import UnansweredError
from estimgui.tables.steps import (
    Compute,
    CountsAsOne,
    Frequency,
    MissingCode,
    Reference,
    Sort,
    Step,
    Steps,
    Where,
)
from estimgui.tables.table import Table
from estimgui.text.messages import InputError


class StepError(InputError):
    def __init__(self, step: Step, cause: InputError) -> None:
        super().__init__(str(cause))
        self.step = step


def prepared(table: Table, steps: Steps, checked: Steps = ()) -> Table:
    """With these steps after those that it has. The `checked` ones are not new."""
    for step in steps:
        try:
            if step not in checked:
                step.check(table)
            made = step.apply(table)
        except UnansweredError:
            raise
        except InputError as error:
            raise StepError(step, error) from None
        table = replace(made, original=table.as_read, steps=(*table.steps, step))
    return table


def with_steps(table: Table, steps: Steps) -> Table:
    """With these steps in place of those that it has."""
    if steps[: len(table.steps)] == table.steps:
        return prepared(table, steps[len(table.steps) :])
    # Whoever removes a step that answered a question wants the cells as they are.
    return prepared(replace(table.as_read, questions=()), steps, table.steps)


def steps_with(table: Table, new: Step) -> Steps:
    """Its steps and a new one, which takes the place of any that it would overrule."""
    kept = tuple(step for step in table.steps if step != new and not _overrules(new, step))
    if isinstance(new, MissingCode):  # No formula may take the code for a number.
        place = next((i for i, s in enumerate(kept) if not isinstance(s, MissingCode)), len(kept))
        return (*kept[:place], new, *kept[place:])
    return table.steps if new in table.steps else (*kept, new)


def _overrules(new: Step, old: Step) -> bool:
    if isinstance(new, Reference | CountsAsOne) and isinstance(old, Reference | CountsAsOne):
        return new.column == old.column
    return isinstance(new, Sort) and isinstance(old, Sort)


def steps_from(
    missing: Iterable[object] = (),
    frequency: str | None = None,
    compute: Iterable[tuple[str, str]] = (),
    where: Iterable[str] = (),
    reference: Mapping[str, str] | None = None,
) -> Steps:
    """The steps that the flags, or the keywords of `estimgui.read`, ask for."""
    steps: list[Step] = []
    for given in map(str, missing):
        column, _, code = given.rpartition("=")
        is_named = bool(column.strip("<>"))  # <=5 is a code
        steps.append(MissingCode(code, (column,)) if is_named else MissingCode(given))
    if frequency is not None:
        steps.append(Frequency(frequency))
    steps += [Compute(name.strip().strip("`"), str(text).strip()) for name, text in compute]
    steps += map(Where, where)
    steps += [Reference(name, str(level)) for name, level in (reference or {}).items()]
    return tuple(steps)
