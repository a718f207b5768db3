"""Version 2 of the `.estim` format, as typed records. docs/file-format.md describes it."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from estimgui.tables.steps import Steps
from estimgui.tables.table import Cell

VERSION = 2
MOST_STEPS = 500
LONGEST_LINE = 1_000
ShortText = Annotated[str, Meta(max_length=LONGEST_LINE)]
LONGEST_PROSE = 50_000
LongText = Annotated[str, Meta(max_length=LONGEST_PROSE)]
Points = Annotated[float, Meta(ge=0, le=1_000)]
SavedColumns = dict[str, list[Cell]]


class Record(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    pass


class SavedTable(Record, frozen=True):
    name: str
    columns: Mapping[str, list[Cell]]
    ones: Mapping[str, str] = {}
    steps: Steps = ()


class SavedScene(Record, frozen=True):
    """One view's state. `table` is a key of the file's tables; `sample` is what was simulated.

    `columns` holds, by setting, the columns and groups in use where that setting is empty.
    """

    panel: ShortText
    view: ShortText
    settings: dict[str, Any]
    table: ShortText | None = None
    sample: SavedColumns | None = None
    columns: dict[str, Any] = {}


class Option(Record, frozen=True):
    text: ShortText
    right: bool = False
    feedback: LongText = ""


class Condition(Record, frozen=True):
    quantity: ShortText
    test: Literal["<=", ">=", "="]
    value: float | ShortText


class Scored(Record, frozen=True, kw_only=True):
    points: Points = 1.0


class Asked(Scored, frozen=True, tag_field="kind"):
    prompt: LongText


class ChoiceQuestion(Asked, frozen=True, tag="choice"):
    options: Annotated[tuple[Option, ...], Meta(max_length=6)] = ()


class Measured(Asked, frozen=True):
    """`quantity` is a name, or one item of a list: `mle[0]`."""

    quantity: ShortText = ""
    tolerance: Annotated[float, Meta(ge=0)] = 0.01
    relative: bool = False


class NumberQuestion(Measured, frozen=True, tag="number"):
    pass


class GuessQuestion(Measured, frozen=True, tag="guess"):
    """`chart` is the id of the chart that takes the click."""

    chart: ShortText = ""
    axis: Literal["x", "y"] = "x"


class Challenge(Asked, frozen=True, tag="challenge"):
    conditions: Annotated[tuple[Condition, ...], Meta(max_length=3)] = ()


class TextQuestion(Asked, frozen=True, tag="text", kw_only=True):
    points: Points = 0.0


Question = ChoiceQuestion | NumberQuestion | GuessQuestion | Challenge | TextQuestion


class Step(Record, frozen=True):
    """`reveal` holds the settings that change once the question is answered.

    `reveal_columns` is to the scene after that change what `columns` is to a saved scene.
    `covered` names the charts and tables that stay blank while the answer is hidden.
    `shown` names the charts, tables and headline numbers to show; empty, it means all.
    `unreadable` holds, by the editor's field, what was typed where a number is due.
    """

    id: ShortText
    title: ShortText
    scene: SavedScene
    text: LongText = ""
    controls: tuple[ShortText, ...] = ()
    hide_answer: bool = False
    question: Question | None = None
    reveal: dict[str, Any] = {}
    solution: LongText = ""
    covered: tuple[ShortText, ...] = ()
    shown: tuple[ShortText, ...] = ()
    reveal_columns: dict[str, Any] = {}
    unreadable: dict[ShortText, ShortText] = {}


class Answer(Record, frozen=True):
    """What was typed or chosen, and for a challenge the settings that were put forward."""

    text: LongText = ""
    option: int | None = None
    settings: dict[str, Any] | None = None
    columns: dict[str, Any] = {}


class File(Record, frozen=True, tag_field="kind", kw_only=True):
    format: Literal["estimgui"]
    version: int
    app_version: ShortText = ""
    """The release that wrote the file."""


class Work(File, frozen=True, tag="work"):
    panel: ShortText
    views: dict[str, ShortText]
    scenes: Annotated[tuple[SavedScene, ...], Meta(max_length=1_000)]
    table: SavedTable | None = None


class Lesson(File, frozen=True, tag="lesson"):
    """A `personal` lesson gives each student a sample of their own."""

    id: ShortText
    title: ShortText
    steps: Annotated[tuple[Step, ...], Meta(max_length=MOST_STEPS)]
    personal: bool = False
    tables: dict[str, SavedTable] = {}

    def is_same_edition(self, other: "Lesson") -> bool:
        return replace(self, app_version=other.app_version) == other


class HandIn(File, frozen=True, tag="handin"):
    """It carries its lesson so that it opens by itself. Marking does not use that copy."""

    lesson: Lesson
    student: ShortText = ""
    saved: ShortText = ""
    step: int = 0
    answers: dict[str, Answer] = {}
    revealed: tuple[ShortText, ...] = ()
    scenes: dict[str, SavedScene] = {}
    tables: dict[str, SavedTable] = {}
    unchecked: dict[str, Answer] = {}
    """By step, the number or choice that was in its box, if Check had not yet taken one."""

    def counted_answers(self) -> dict[str, Answer]:
        """What was in the box is the answer, unless a checked answer stands."""
        return self.unchecked | self.answers


Document = Work | Lesson | HandIn
