"""Version 2 of the `.estim` format, as typed records. See docs/file-format.md and lessons.md."""

from collections.abc import Mapping
from itertools import zip_longest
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
Formula = ShortText
Outcome = Literal["right", "right_after_hint", "wrong"]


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


class Value(Record, frozen=True, tag_field="kind"):
    name: ShortText


class RangeValue(Value, frozen=True, tag="range"):
    """One of `low`, `low + step`, … up to `high`; with a `count`, a list of them."""

    low: float | Formula
    high: float | Formula
    step: Annotated[float, Meta(gt=0)] = 1.0
    count: int | Formula | None = None
    distinct: bool = False
    sorted: bool = False


class ChoiceValue(Value, frozen=True, tag="choice"):
    """With `follows`, it takes the same place in its options as that earlier choice did."""

    options: Annotated[
        tuple[float | ShortText | tuple[float, ...], ...], Meta(min_length=1, max_length=100)
    ]
    follows: ShortText = ""


class DerivedValue(Value, frozen=True, tag="formula"):
    formula: Formula


RandomValue = RangeValue | ChoiceValue | DerivedValue


class Mistake(Record, frozen=True):
    name: ShortText
    formula: Formula
    feedback: LongText = ""


Mistakes = Annotated[tuple[Mistake, ...], Meta(max_length=12)]


class Condition(Record, frozen=True):
    """`quantity` may be a formula, and `value` a slot. `label` is what the step calls it."""

    quantity: Formula
    test: Literal["<=", ">=", "="]
    value: float | ShortText
    label: ShortText = ""
    feedback: LongText = ""


class Scored(Record, frozen=True, kw_only=True):
    points: Points = 1.0


class Asked(Scored, frozen=True, tag_field="kind"):
    prompt: LongText


class ChoiceQuestion(Asked, frozen=True, tag="choice"):
    options: Annotated[tuple[Option, ...], Meta(max_length=6)] = ()


class Measured(Asked, frozen=True):
    """The answer is the formula `key`, or else `quantity`: a name, or an item such as `mle[0]`.

    `chart` is the id of the chart on whose `axis` an answer is drawn, and that takes a guess.
    """

    quantity: ShortText = ""
    tolerance: Annotated[float, Meta(ge=0)] = 0.01
    relative: bool = False
    chart: ShortText = ""
    axis: Literal["x", "y"] = "x"
    key: Formula = ""
    mistakes: Mistakes = ()
    lowest: float | None = None
    highest: float | None = None


class NumberQuestion(Measured, frozen=True, tag="number"):
    pass


class GuessQuestion(Measured, frozen=True, tag="guess"):
    pass


class Challenge(Asked, frozen=True, tag="challenge"):
    conditions: Annotated[tuple[Condition, ...], Meta(max_length=3)] = ()
    solved_by: dict[str, Any] = {}
    """Values of the step's controls that meet the goal."""


class Symbol(Record, frozen=True):
    """A letter of a derivation, with the values that it can take, or the `formula` it is for."""

    name: ShortText
    low: float = 0.5
    high: float = 3.0
    whole: bool = False
    sample: bool = False
    formula: Formula = ""


class DerivationLine(Record, frozen=True):
    """With `up_to_constant_in`, terms without that symbol may be left out."""

    prompt: LongText
    key: Formula = ""
    up_to_constant_in: ShortText = ""
    mistakes: Mistakes = ()


class Derivation(Asked, frozen=True, tag="derivation"):
    symbols: Annotated[tuple[Symbol, ...], Meta(max_length=12)] = ()
    lines: Annotated[tuple[DerivationLine, ...], Meta(max_length=8)] = ()


class TextQuestion(Asked, frozen=True, tag="text", kw_only=True):
    points: Points = 0.0
    checklist: Annotated[tuple[ShortText, ...], Meta(max_length=12)] = ()


Question = ChoiceQuestion | NumberQuestion | GuessQuestion | Challenge | Derivation | TextQuestion


class Step(Record, frozen=True):
    """`reveal` holds the settings that change once the question is answered.

    `reveal_columns` is to the scene after that change what `columns` is to a saved scene.
    `covered` names the charts and tables that stay blank while the answer is hidden.
    `shown` names the charts, tables and headline numbers to show; empty, it means all.
    `hide_sentence` leaves out the view's own sentence, which may use terms not yet taught.
    `unreadable` holds, by the editor's field, what was typed where a number is due.
    `values` are drawn for each student until they meet what the step `requires`.
    `feeds` holds the settings that are filled from them.
    `personal` overrides the lesson's, and `subsample` is how many rows of a table a student gets.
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
    hide_sentence: bool = False
    reveal_columns: dict[str, Any] = {}
    unreadable: dict[ShortText, ShortText] = {}
    values: Annotated[tuple[RandomValue, ...], Meta(max_length=60)] = ()
    requires: Annotated[tuple[Formula, ...], Meta(max_length=20)] = ()
    same_values_as: ShortText = ""
    feeds: dict[str, Any] = {}
    hints: Annotated[tuple[LongText, ...], Meta(max_length=6)] = ()
    personal: bool | None = None
    subsample: Annotated[int, Meta(ge=2)] | None = None
    notes: LongText = ""


class Answer(Record, frozen=True):
    """What was typed or chosen, and for a challenge the settings that were put forward."""

    text: LongText = ""
    option: int | None = None
    settings: dict[str, Any] | None = None
    columns: dict[str, Any] = {}
    lines: Annotated[tuple[ShortText, ...], Meta(max_length=8)] = ()
    """Of a derivation; empty where a line has not been answered."""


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
    goal: LongText = ""
    builds_on: tuple[ShortText, ...] = ()
    optional: bool = False
    feedback_waits: bool = False
    for_students: bool = False
    """A copy without answers, which cannot judge."""

    def is_personal(self, step: Step) -> bool:
        return self.personal if step.personal is None else step.personal

    def with_only(self, step: Step) -> "Lesson":
        tables = {key: table for key, table in self.tables.items() if key == step.scene.table}
        return replace(self, steps=(step,), tables=tables)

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
    hints: dict[str, int] = {}
    outcomes: dict[str, Outcome] = {}
    """For the student's own progress. Marking never reads it."""

    def counted_answers(self) -> dict[str, Answer]:
        """What was in the box is the answer, unless a checked answer stands."""
        counted = self.unchecked | self.answers
        for step, typed in self.unchecked.items():
            if typed.lines:  # Each line of a derivation is an answer of its own.
                pairs = zip_longest(counted[step].lines, typed.lines, fillvalue="")
                counted[step] = Answer(lines=tuple(first or later for first, later in pairs))
        return counted


Document = Work | Lesson | HandIn
