"""The typed statistic's settings, and which columns its formula reads."""

from functools import lru_cache
from typing import Any

from estimgui.formulas.errors import FormulaError
from estimgui.formulas.expression import parse
from estimgui.formulas.parser import read_tree
from estimgui.formulas.tree import CONSTANTS, Text, names_in, walk
from estimgui.formulas.vocabulary import Vocabulary, spelled
from estimgui.model.formula import Formula
from estimgui.model.settings import Settings
from estimgui.model.sources import ColumnsChoice
from estimgui.stats.resampling.statistics import Statistic
from estimgui.stats.resampling.typed_statistic import typed_statistic
from estimgui.text.messages import InputError

CUSTOM = "custom"
CHOSEN_COLUMNS = ("x", "y")
"""In a formula these stand for the columns in the two choosers. Other names are the table's."""
_CHOSEN = Vocabulary(samples=CHOSEN_COLUMNS, gives="statistic")
EXAMPLES = {
    "Coefficient of variation": "sd(x) / mean(x)",
    "Interquartile range": "quantile(x, 0.75) - quantile(x, 0.25)",
    "Geometric mean": "exp(mean(log(x)))",
    "Median absolute deviation": "median(abs(x - median(x)))",
    "Skewness": "mean((x - mean(x))^3) / sd(x)^3",
    "Ratio of two means": "mean(y) / mean(x)",
    "Median of paired differences": "median(y - x)",
}


def formula_setting() -> Formula:
    return Formula(
        EXAMPLES["Coefficient of variation"],
        "Formula",
        "One number from the sample. Use x and y for the chosen columns, or the columns' names.",
        _CHOSEN,
        EXAMPLES,
        columns=True,
        when=lambda s: s.statistic == CUSTOM,
    )


@lru_cache(maxsize=16)
def columns_read(text: str) -> tuple[str, ...]:
    """x and y come first. Controls depend on this, so it is worked out without the table."""
    try:
        names = parse(text, _CHOSEN).names
    except FormulaError:
        names = names_in(read_tree(text, None))
    others = [name for name in names if spelled(name) not in (*CONSTANTS, "n", *CHOSEN_COLUMNS)]
    return (*(name for name in CHOSEN_COLUMNS if name in names), *others)


@lru_cache(maxsize=16)
def statistic_of(text: str) -> Statistic:
    if any(isinstance(node, Text) for node in walk(read_tree(text, None))):
        raise InputError(
            "A typed statistic cannot compare text; use a column of 0 and 1, or keep one group "
            "with “Keep rows by”."
        )
    if not (names := columns_read(text)):
        raise InputError("The formula uses no column; summarise one, as in mean(x).")
    return typed_statistic(parse(text, Vocabulary(samples=names, gives="statistic")), names)


def named_columns(settings: Any) -> tuple[str, ...]:
    names = columns_read(settings.formula) if settings.statistic == CUSTOM else ()
    return tuple(name for name in names if name not in CHOSEN_COLUMNS)


class FormulaColumns(ColumnsChoice):
    """Always the columns that the formula names, so that rows with a gap in one are left out."""

    def check(self, value: object, settings: Settings, fit: bool) -> tuple[str, ...]:
        return named_columns(settings)
