"""The copy of a lesson that students get, with nothing in it that answers a question."""

from collections.abc import Iterator

import msgspec
from msgspec.structs import replace

from estimgui.formulas.vocabulary import spelled
from estimgui.lessons.rules import LessonRules
from estimgui.lessons.scope import names_used, without_index
from estimgui.lessons.slots import SLOT
from estimgui.model.column_choice import candidates
from estimgui.model.sources import column_settings
from estimgui.session import schema as s
from estimgui.session.saved_tables import saved_table
from estimgui.session.scenes import filled_in
from estimgui.tables.identifiers import is_identifier
from estimgui.tables.preparation import prepared
from estimgui.tables.steps import Reference
from estimgui.tables.table import Table


def _unanswered(question: s.Question | None) -> s.Question | None:
    match question:
        case s.ChoiceQuestion(options=options):
            return replace(question, options=tuple(s.Option(each.text) for each in options))
        case s.NumberQuestion() | s.GuessQuestion():
            return replace(question, quantity="", key="", mistakes=())
        case s.Challenge(conditions=conditions):
            goals = tuple(replace(each, feedback="") for each in conditions)
            return replace(question, conditions=goals, solved_by={})
        case s.Derivation(lines=lines):
            return replace(question, lines=tuple(s.DerivationLine(each.prompt) for each in lines))
        case s.TextQuestion():
            return replace(question, checklist=())
    return None


def _needed_values(step: s.Step) -> tuple[s.RandomValue, ...]:
    """A derived value that only the key or the solution used would give the working away."""
    visible = msgspec.json.encode(replace(step, values=())).decode().replace('\\"', '"')
    formulas = [*step.requires, *(slot["formula"] for slot in SLOT.finditer(visible))]
    if isinstance(step.question, s.Challenge):
        formulas += [each.quantity for each in step.question.conditions]
    kept: list[s.RandomValue] = []
    for value in reversed(step.values):
        used = {spelled(without_index(name)) for each in formulas for name in names_used(each)}
        is_needed = spelled(value.name) in used
        match value:
            case s.DerivedValue() if is_needed:
                formulas.append(value.formula)
            case s.RangeValue():
                formulas += [x for x in (value.low, value.high, value.count) if isinstance(x, str)]
            case s.ChoiceValue() if is_needed or not value.follows:
                formulas.append(value.follows)
            case _:
                continue
        kept.insert(0, value)
    return tuple(kept)


def _student_step(step: s.Step) -> s.Step:
    step = replace(step, question=_unanswered(step.question), solution="", notes="")
    if step.question:
        step = replace(step, reveal={}, reveal_columns={})
    return replace(step, values=_needed_values(step))


def _shows_a_reveal(step: s.Step, lesson: s.Lesson) -> bool:
    """Whether it opens on the scene that answers another step's question."""
    return any(
        other.question
        and other.id != step.id
        and (other.scene.panel, other.scene.view) == (step.scene.panel, step.scene.view)
        and other.scene.settings != step.scene.settings == other.scene.settings | other.reveal
        for other in lesson.steps
    )


def _opens_near(step: s.Step, other: s.Step) -> bool:
    """Whether the step's controls are enough to reach the other's scene."""
    own, theirs = step.scene, other.scene
    fixed = (own.settings.keys() | theirs.settings.keys()) - set(step.controls)
    return (own.panel, own.view, own.table) == (theirs.panel, theirs.view, theirs.table) and all(
        own.settings.get(key) == theirs.settings.get(key) for key in fixed
    )


def asked_for(step: s.Step, rules: LessonRules) -> set[str]:
    """A setting that is left automatic shows its quantity, such as the best penalty."""
    if not isinstance(question := step.question, s.Measured):
        return set()
    if not question.key:
        return {without_index(question.quantity)}
    # A setting that the teacher chose is a given of the calculation, and stays in sight.
    used = {without_index(name).removeprefix("setting.") for name in names_used(question.key)}
    settings = rules.start(step, "").settings.values()
    return {key for key, value in settings.items() if value is None and key in used}


def _safe_controls(step: s.Step, rules: LessonRules) -> tuple[str, ...]:
    """Without those that show an answer, or turn the scene into one that answers a prediction."""
    if isinstance(step.question, s.Challenge):
        return step.controls
    telling = {
        key
        for other in rules.lesson.steps
        if other.question and not isinstance(other.question, s.Challenge)
        if _opens_near(step, other)
        for key in (*other.reveal, *asked_for(other, rules))
    }
    return tuple(key for key in step.controls if key not in telling)


def _columns_needed(step: s.Step, rules: LessonRules, table: Table) -> Iterator[str]:
    """Those that the step uses, may draw at random, or offers in a control."""
    for value in step.values:
        if isinstance(value, s.ChoiceValue):
            yield from (each for each in value.options if isinstance(each, str))
    for session in rules.start(step, ""), rules.revealed(step, ""):
        settings = filled_in(session.settings, session.table)
        for key, setting in column_settings(settings).items():
            yield from setting.names(settings)
            if key in step.controls:
                yield from candidates(table, setting)


def _student_table(key: str, rules: LessonRules) -> s.SavedTable:
    """A class's own table names its students, so what identifies a row goes only where needed.

    It is saved as prepared, since preparation may name those columns, and leaves rows out.
    """
    table = rules.tables[key]
    steps = [step for step in rules.lesson.steps if step.scene.table == key]
    needed = {name for step in steps for name in _columns_needed(step, rules, table)}
    kept = tuple(c for c in table.columns if c.name in needed or not is_identifier(c))
    references = tuple(Reference(c.name, c.reference) for c in kept if c.reference is not None)
    return saved_table(prepared(Table(kept or table.columns, table.name), references, references))


def for_students(rules: LessonRules) -> s.Lesson:
    """Each student gets the same numbers from it as from the teacher's copy."""
    lesson = rules.lesson
    steps = (
        replace(
            step,
            hide_answer=step.hide_answer or _shows_a_reveal(step, lesson),
            controls=_safe_controls(step, rules),
        )
        for step in lesson.steps
    )
    used = {step.scene.table for step in lesson.steps}
    tables = {key: _student_table(key, rules) for key in lesson.tables if key in used}
    return replace(lesson, steps=tuple(map(_student_step, steps)), tables=tables, for_students=True)


def is_copy_of(taken: s.Lesson, rules: LessonRules) -> bool:
    """Whether a student who took `taken` saw this edition of the lesson."""
    return taken.is_same_edition(for_students(rules) if taken.for_students else rules.lesson)
