"""Settings that say where a view's data come from, and which columns it reads."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

from estimgui.model.fields import LONGEST_LIST, Choice
from estimgui.model.settings import Dependent, Setting, Settings
from estimgui.stats.arrays import Floats
from estimgui.tables.examples import examples, load_example
from estimgui.tables.table import Cell, Table
from estimgui.text.messages import InputError

TYPED_CELLS = 10 * LONGEST_LIST
ORIGIN = ("source", "example")
"""What a setting `follows` if it should start afresh with other data."""


@dataclass(frozen=True)
class TypedTable:
    """A small table that lives in the settings, and so compares by its cells."""

    columns: tuple[tuple[str, tuple[Cell, ...]], ...]

    @cached_property
    def table(self) -> Table:
        return Table.from_columns(dict(self.columns), "Typed")


def typed_table(columns: Mapping[str, Iterable[object]]) -> TypedTable:
    cells = Table.from_columns(columns).to_columns()
    return TypedTable(tuple((name, tuple(column)) for name, column in cells.items()))


class TypedTableSetting(Setting[TypedTable]):
    def check(self, value: object, settings: Settings, fit: bool) -> TypedTable:
        if isinstance(value, TypedTable):
            return value
        if not (
            isinstance(value, Mapping)
            and all(isinstance(c, Iterable) and not isinstance(c, str) for c in value.values())
            and sum(len(column) for column in value.values()) <= TYPED_CELLS
        ):
            raise self.refusal(value, settings)
        return typed_table(value)

    def describe(self, settings: Settings) -> str:
        return f'columns such as {{"x": [1, 2]}}, with at most {TYPED_CELLS:,} cells'

    def plain(self, value: TypedTable) -> object:
        return {name: list(cells) for name, cells in value.columns}


@dataclass(eq=False, kw_only=True)
class Named(Setting[Any]):
    """A setting that names part of a table; left empty, it is chosen to suit the table."""

    follows: tuple[str, ...] = ORIGIN

    def applies(self, settings: Settings) -> bool:
        return (
            isinstance(settings, DataSettings)
            and settings.uses_data()
            and super().applies(settings)
        )

    def is_shown(self, settings: Settings) -> bool:
        return super().is_shown(settings) and settings.values()["source"] != "simulated"

    def check(self, value: object, settings: Settings, fit: bool) -> Any:
        if type(value) is str:
            return value
        if isinstance(value, list | tuple) and len(value) == 1:
            value = value[0]
        if isinstance(value, bool) or not isinstance(value, str | int | float):
            raise self.refusal(value, settings)
        return str(value)

    def describe(self, settings: Settings) -> str:
        return "the name of one column"


@dataclass(eq=False, kw_only=True)
class ColumnSetting(Named):
    """Names one column or several, and says how their cells are read."""

    labels: bool = False
    """Read as text, for groups and row names."""
    keeps_gaps: bool = False
    """For labels that change no number: a row without one stays in the sample."""
    probabilities: bool = False
    """Read `70%` as 0.7."""
    factors: bool = False
    """Columns of text may be chosen too. Their numbers are places among their levels."""

    def names(self, settings: Settings) -> tuple[str, ...]:
        value = settings.values()[self.key]
        return (value,) if value and isinstance(value, str) else tuple(value)


@dataclass(eq=False, kw_only=True)
class ColumnChoice(ColumnSetting):
    """One column. Left empty, it is the first that no earlier Column took."""

    optional: bool = False
    """Left empty, it means no column."""
    last: bool = False
    """Choose from the right, as for a response."""
    classes: bool = False
    """With `last`: a final column of two words is the response, if only one column has numbers."""
    prefer: Callable[[Any, Floats], bool] | None = None
    """Given the settings and a column's numbers, whether it suits the view."""
    by_key: Dependent[bool] = False
    """Left empty, it is the column with this setting's own name, if the table has one."""


@dataclass(eq=False, kw_only=True)
class ColumnsChoice(ColumnSetting):
    """Several numeric columns. Left empty, they are the first `take` that no Column took."""

    take: int = 1
    most: int = 100

    def check(self, value: object, settings: Settings, fit: bool) -> tuple[str, ...]:
        items = value if isinstance(value, list | tuple) else [value] if value != "" else []
        names = tuple(Named.check(self, item, settings, fit) for item in items)
        if len(names) > self.most:
            raise self.refusal(value, settings)
        return names

    def describe(self, settings: Settings) -> str:
        return f"a list of at most {self.most} column names"


@dataclass(eq=False, kw_only=True)
class Level(Named):
    """One value of the labels Column `of`. Left empty, it is the first that is still free."""

    of: str

    def __post_init__(self) -> None:
        self.follows = (*ORIGIN, self.of)

    def describe(self, settings: Settings) -> str:
        return "one value of the column"


def column_settings(settings: Settings) -> dict[str, ColumnSetting]:
    """Those that apply."""
    return {key: each for key, each in settings.applying.items() if isinstance(each, ColumnSetting)}


def named_keys(kind: type[Settings]) -> list[str]:
    return [key for key, each in kind.declared.items() if isinstance(each, Named)]


def reads_table(settings: Settings) -> bool:
    """Whether the view is turned to the user's own table."""
    return settings.values().get("source") == "table"


def source_choice(
    default: Dependent[str] = "simulated",
    *,
    simulated: str | None = "Simulated",
    label: str = "Data",
) -> Choice:
    """The `source` setting. `simulated` words that option, or None leaves it out."""
    options = {"simulated": simulated} if simulated else {}
    options |= {"typed": "Typed", "example": "Example", "table": "My data"}
    return Choice(
        default, label, "Where the numbers come from.", options, when=lambda s: s.uses_data()
    )


def _from(*sources: str) -> Callable[["DataSettings"], bool]:
    return lambda settings: settings.uses_data() and settings.source in sources


def example_choice(default: Dependent[str], follows: Sequence[str] = ()) -> Choice:
    """The `example` setting, opening on a data set that suits the view."""
    return Choice(
        default,
        "Data set",
        "A real data set that comes with the app.",
        lambda _: {name: example.title for name, example in examples().items()},
        when=_from("example"),
        follows=tuple(follows),
    )


def typed_columns(
    default: Dependent[Mapping[str, Iterable[object]]], follows: Sequence[str] = ()
) -> TypedTableSetting:
    """The `typed` setting, opening on these columns."""
    return TypedTableSetting(
        (lambda s: typed_table(default(s))) if callable(default) else typed_table(default),
        "Typed numbers",
        "Numbers that you typed or dragged.",
        when=_from("typed"),
        follows=tuple(follows),
    )


@dataclass(frozen=True)
class ModelRule:
    """How a view's model follows its data. `model_choice.py` applies it."""

    key: str
    """The Choice setting that holds the model."""
    column: str
    """The Column setting whose values the model describes."""
    suits: Callable[[Any, Floats], bool]
    """Given the settings and those values, whether the present model can stay."""
    measurements: str
    """The model to take otherwise, unless the values are of a kind named below."""
    yes_no: str | None = None
    counts: str | None = None
    implied: tuple[tuple[str, str], ...] = ()
    """A setting that only one model reads, and that model: to give it is to choose the model."""


class DataSettings(Settings):
    """Settings of a view that reads a table. Redeclare the first three to suit the view."""

    model_rule: ClassVar[ModelRule | None] = None

    source = source_choice()
    example = example_choice("penguins")
    typed = typed_columns({"x": [1, 2, 3, 4, 5], "y": [52, 56, 65, 68, 75]})
    filter_by = ColumnChoice(
        "",
        "Keep rows by",
        "Use only the rows of one group.",
        labels=True,
        optional=True,
        more=True,
        when=_from("typed", "example", "table"),
    )
    filter_value = Level(
        "",
        "Group to keep",
        "The rows to use.",
        of="filter_by",
        more=True,
        when=lambda s: s.filter_by,
    )

    def uses_data(self) -> bool:
        """Override where some settings need no data, to hide the data controls then."""
        return True

    def simulate(self) -> Table | None:
        """Override to give the simulated table, with a column for each Column, in their order."""
        return None

    def reseed_label(self) -> str | None:
        return "New sample" if _from("simulated")(self) else None

    def table(self, own: Table | None) -> Table | None:
        if not self.uses_data():
            return None
        if self.source == "simulated":
            return self.simulate()
        if self.source == "typed":
            return self.typed.table
        if self.source == "example":
            return load_example(self.example)
        if own is None:
            raise InputError("There are no data of your own yet: open or paste a table.")
        return own


def is_simulated(settings: DataSettings) -> bool:
    return settings.source == "simulated"
