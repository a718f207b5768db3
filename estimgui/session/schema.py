"""Version 1 of the `.estim` format, as typed records. docs/file-format.md describes it."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from estimgui.tables.table import Cell

VERSION = 1
MOST_STEPS = 500
Line = Annotated[str, Meta(max_length=1_000)]
LONGEST_PROSE = 50_000
Prose = Annotated[str, Meta(max_length=LONGEST_PROSE)]
Columns = dict[str, list[Cell]]


class Record(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    pass


class SavedTable(Record, frozen=True):
    name: str
    columns: Columns


class SavedScene(Record, frozen=True):
    """One view's state. `table` is a key of the file's tables; `sample` is what was simulated."""

    panel: Line
    view: Line
    settings: dict[str, Any]
    table: Line | None = None
    sample: Columns | None = None


class Option(Record, frozen=True):
    text: Line
    right: bool = False
    feedback: Prose = ""


class Condition(Record, frozen=True):
    quantity: Line
    test: Literal["<=", ">=", "="]
    value: float | Line


class Asked(Record, frozen=True, tag_field="kind"):
    prompt: Prose


class ChoiceQuestion(Asked, frozen=True, tag="choice"):
    options: Annotated[tuple[Option, ...], Meta(max_length=6)] = ()


class Measured(Asked, frozen=True):
    """`quantity` is a name, or one item of a list: `mle[0]`."""

    quantity: Line = ""
    tolerance: Annotated[float, Meta(ge=0)] = 0.01
    relative: bool = False


class NumberQuestion(Measured, frozen=True, tag="number"):
    pass


class GuessQuestion(Measured, frozen=True, tag="guess"):
    """`chart` counts the view's charts from 0."""

    chart: Annotated[int, Meta(ge=0)] = 0
    axis: Literal["x", "y"] = "x"


class Challenge(Asked, frozen=True, tag="challenge"):
    conditions: Annotated[tuple[Condition, ...], Meta(max_length=3)] = ()


class TextQuestion(Asked, frozen=True, tag="text"):
    pass


Question = ChoiceQuestion | NumberQuestion | GuessQuestion | Challenge | TextQuestion


class Step(Record, frozen=True):
    """`reveal` holds the settings that change once the question is answered.

    `covered` counts the charts and tables, from 0, that stay blank while the answer is hidden.
    """

    id: Line
    title: Line
    scene: SavedScene
    text: Prose = ""
    controls: tuple[Line, ...] = ()
    hide_answer: bool = False
    question: Question | None = None
    reveal: dict[str, Any] = {}
    solution: Prose = ""
    covered: tuple[int, ...] = ()


class Answer(Record, frozen=True):
    """What was typed or chosen, and for a challenge the settings that were put forward."""

    text: Prose = ""
    option: int | None = None
    settings: dict[str, Any] | None = None


class File(Record, frozen=True, tag_field="kind", kw_only=True):
    format: Literal["estimgui"]
    version: int


class Work(File, frozen=True, tag="work"):
    panel: Line
    views: dict[str, Line]
    scenes: Annotated[tuple[SavedScene, ...], Meta(max_length=1_000)]
    table: SavedTable | None = None


class Lesson(File, frozen=True, tag="lesson"):
    """A `personal` lesson gives each student a sample of their own."""

    id: Line
    title: Line
    steps: Annotated[tuple[Step, ...], Meta(max_length=MOST_STEPS)]
    personal: bool = False
    tables: dict[str, SavedTable] = {}


class HandIn(File, frozen=True, tag="handin"):
    """It carries its lesson so that it opens by itself. Marking does not use that copy."""

    lesson: Lesson
    student: Line = ""
    saved: Line = ""
    step: int = 0
    answers: dict[str, Answer] = {}
    revealed: tuple[Line, ...] = ()
    scenes: dict[str, SavedScene] = {}
    tables: dict[str, SavedTable] = {}


Document = Work | Lesson | HandIn
