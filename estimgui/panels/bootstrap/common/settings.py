"""The settings that the bootstrap's views have in common."""

from collections.abc import Callable, Sequence
from typing import ClassVar, Self

import numpy as np

from estimgui.model.common.simulation import level_setting, sample_size_setting
from estimgui.model.fields import Choice, Integer, Number, Scale, Toggle
from estimgui.model.settings import Changes
from estimgui.model.sources import (
    ColumnChoice,
    DataSettings,
    Level,
    example_choice,
    source_choice,
    typed_columns,
)
from estimgui.panels.bootstrap.common.compute.formula import (
    CUSTOM,
    FormulaColumns,
    columns_read,
    formula_setting,
    named_columns,
    statistic_of,
)
from estimgui.stats.arrays import Floats
from estimgui.stats.families import FAMILIES
from estimgui.stats.resampling.intervals import METHODS
from estimgui.stats.resampling.sampling_plans import (
    FamilyMarginal,
    Independent,
    LinePairs,
    SamplingPlan,
)
from estimgui.stats.resampling.statistics import STATISTICS, Statistic, StatisticOptions
from estimgui.stats.sampling.populations import FamilyPopulation
from estimgui.tables.table import Table
from estimgui.text.sentences import capitalized

MOST_RESAMPLES = 1_000_000
_COLUMN_KEYS = ("x", "y", "group", "first", "second")
_TYPED: dict[str, Sequence[object]] = {
    "x": [2, 3, 5, 6, 8, 9, 12, 19],
    "y": [3, 5, 4, 8, 7, 11, 10, 16],
    "group": list("ABABABAB"),
    "success": [1, 0, 0, 1, 1, 0, 1, 1],
}


def _example_for(statistic: Statistic) -> str:
    by_layout = {"one": "air_conditioning", "pairs": "law_schools", "groups": "mice"}
    return "penguins" if statistic.binary else by_layout[statistic.layout]


def _families(settings: "BootstrapSettings") -> dict[str, str]:
    """Pairs need an x with a variance."""
    return {
        key: capitalized(family.label)
        for key, family in FAMILIES.items()
        if settings.chosen.layout != "pairs" or family.variance(family.defaults) is not None
    }


def _suits_x(settings: "BootstrapSettings", values: Floats) -> bool:
    if not (settings.chosen.binary or _grouped(settings)):
        return True
    is_binary = bool(((values == 0) | (values == 1)).all())
    return is_binary == settings.chosen.binary


def _simulated(
    suits: Callable[[Statistic], bool] = lambda _: True,
) -> Callable[["BootstrapSettings"], bool]:
    return lambda settings: settings.source == "simulated" and suits(settings.chosen)


def _takes_option(key: str) -> Callable[["BootstrapSettings"], bool]:
    return lambda settings: key in settings.chosen.option_keys


def _is_not_own(settings: DataSettings) -> bool:
    return settings.source != "table"


def _grouped(settings: "BootstrapSettings") -> bool:
    return settings.chosen.layout == "groups"


def size_setting(default: int, span: tuple[int, int] = (3, 200), always: bool = True) -> Integer:
    return sample_size_setting(
        default,
        Scale(span, (2, 10_000), log=True),
        lambda s: "Size n of each group" if _grouped(s) else "Sample size n",
        when=None if always else _simulated(),
    )


def resamples_setting(default: int, span: tuple[int, int], most: int = MOST_RESAMPLES) -> Integer:
    help_text = "How many resamples to draw from the sample, with replacement."
    return Integer(default, "Resamples B", help_text, Scale(span, (1, most), log=True))


def method_setting(more: bool) -> Choice:
    options = {key: capitalized(m.label) for key, m in METHODS.items()}
    help_text = "How the replicates become an interval. Studentized takes longer."
    return Choice("percentile", "Interval", help_text, options, more=more)


def bins_setting() -> Integer:
    help_text = "About how many bars the histogram has."
    return Integer(40, "Bins", help_text, Scale((10, 100), (2, 400)), more=True)


def studentized_setting() -> Toggle:
    help_text = "Also compute the studentized interval. It needs each resample's standard error."
    return Toggle(False, "Add studentized", help_text, more=True)


def _statistics(settings: "BootstrapSettings") -> dict[str, str]:
    options = {key: capitalized(statistic.label) for key, statistic in STATISTICS.items()}
    return options | ({CUSTOM: "Type your own"} if settings.takes_formula else {})


def _statistic(key: str, formula: str) -> Statistic:
    return statistic_of(formula) if key == CUSTOM else STATISTICS[key]


class BootstrapSettings(DataSettings):
    takes_formula: ClassVar[bool] = True

    source = source_choice("example")
    example = example_choice(lambda s: _example_for(s.chosen))
    typed = typed_columns(_TYPED)
    statistic = Choice(
        "mean",
        "Statistic",
        "What to compute from the sample, and from every resample.",
        _statistics,
    )
    formula = formula_setting()
    formula_columns = FormulaColumns(
        named_columns,
        "Columns in the formula",
        "The columns that the formula names.",
        when=lambda s: bool(named_columns(s)),
        control=False,
    )
    x = ColumnChoice(
        "",
        lambda s: "x" if s.chosen.layout == "pairs" or s.is_typed else "Values",
        "The column to resample.",
        prefer=_suits_x,
        when=lambda s: "x" in s.variables,
        by_key=lambda s: s.is_typed,
    )
    y = ColumnChoice(
        "",
        "y",
        "The column paired with x.",
        when=lambda s: "y" in s.variables,
        by_key=lambda s: s.is_typed,
    )
    group = ColumnChoice(
        "",
        "Groups",
        "The column that says which group a row is in.",
        labels=True,
        prefer=lambda _, values: len(np.unique(values)) == 2,
        when=_grouped,
    )
    first = Level(
        "",
        "First group",
        "The group to subtract from.",
        of="group",
        when=_grouped,
        more=_is_not_own,
    )
    second = Level(
        "", "Second group", "The group to subtract.", of="group", when=_grouped, more=_is_not_own
    )
    trim = Number(
        StatisticOptions.trim,
        "Share trimmed per end",
        "The share of values left out at the bottom, and again at the top.",
        Scale((0, 0.45), (0, 0.49)),
        when=_takes_option("trim"),
    )
    quantile = Number(
        StatisticOptions.quantile,
        "Quantile",
        "The share of values below it: 0.5 is the median.",
        Scale((0.05, 0.95), (0.001, 0.999)),
        when=_takes_option("quantile"),
    )
    lower_quantile = Number(
        StatisticOptions.lower_quantile,
        "Divided by quantile",
        "The quantile in the denominator of the ratio.",
        Scale((0.05, 0.95), (0.001, 0.999)),
        when=_takes_option("lower_quantile"),
    )
    family = Choice(
        "normal",
        "Population shape",
        "The distribution that samples are drawn from.",
        _families,
        when=_simulated(lambda statistic: not statistic.binary),
    )
    p = Number(
        0.3,
        "True proportion",
        "The share of ones in the population, or in group A.",
        Scale((0.01, 0.99), (0.001, 0.999)),
        when=_simulated(lambda statistic: statistic.binary),
    )
    second_p = Number(
        0.5,
        "Proportion in B",
        "The share of ones in group B's population.",
        Scale((0.01, 0.99), (0.001, 0.999)),
        when=_simulated(lambda statistic: statistic.binary and statistic.layout == "groups"),
    )
    gap = Number(
        1.0,
        "True difference",
        "How far group A's population lies above group B's.",
        Scale((-3, 3), (-1e6, 1e6)),
        when=_simulated(lambda statistic: not statistic.binary and statistic.layout == "groups"),
    )
    rho = Number(
        0.7,
        "True correlation",
        "The population's correlation, which is also its slope.",
        Scale((-0.99, 0.99), (-1, 1)),
        when=_simulated(lambda statistic: statistic.layout == "pairs"),
    )
    n = size_setting(20, always=False)
    resamples = resamples_setting(1000, (1, 10_000))
    separately = Toggle(
        False,
        "Resample x, y separately",
        "This is a common mistake. The correct method resamples whole pairs.",
        when=lambda s: s.chosen.layout == "pairs",
        more=lambda s: s.statistic == "custom",
    )
    level = level_setting(more=True)

    @property
    def chosen(self) -> Statistic:
        return _statistic(self.statistic, self.formula)

    @property
    def is_typed(self) -> bool:
        return self.statistic == CUSTOM

    @property
    def variables(self) -> tuple[str, ...]:
        """What the statistic reads: x, y, and any columns that its formula names."""
        if self.is_typed:
            return columns_read(self.formula)
        return ("x", "y") if self.chosen.layout == "pairs" else ("x",)

    def validate(self) -> None:
        _statistic(self.statistic, self.formula)

    @property
    def options(self) -> StatisticOptions:
        return StatisticOptions(**{key: getattr(self, key) for key in self.chosen.option_keys})

    @property
    def is_unpaired(self) -> bool:
        return self.separately and self.chosen.layout == "pairs"

    def picked(self, keys: Sequence[str]) -> tuple[object, ...]:
        """The values of those of `keys` that apply, as part of a cache key."""
        return tuple((key, getattr(self, key)) for key in keys if key in self.applying)

    def changed(self, changes: Changes, *, fit: bool = False) -> Self:
        """A statistic that needs other columns takes them, from an example that has them."""
        old = new = self.chosen
        text = BootstrapSettings.formula.check(changes.get("formula", self.formula), self, fit)
        if (key := str(changes.get("statistic", self.statistic))) in _statistics(self):
            new = _statistic(key, text)
        suited: dict[str, object] = {}
        if (old.layout, old.binary) != (new.layout, new.binary):
            if old.binary != new.binary or self.source == "simulated":
                suited |= dict.fromkeys(_COLUMN_KEYS, "")
            # A formula that names columns is about the table that is open.
            names_columns = key == CUSTOM and not set(columns_read(text)) <= {"x", "y"}
            if self.example == _example_for(old) != "penguins" and not names_columns:
                suited["example"] = _example_for(new)
            if new.layout == "pairs" and not self.model().variance() >= 0:
                suited["family"] = BootstrapSettings.family.default
        return super().changed({**suited, **changes}, fit=fit)

    def reseed_label(self) -> str | None:
        return super().reseed_label() or "New resamples"

    def model(self, shift: float = 0.0) -> FamilyMarginal:
        family = FAMILIES[self.family]
        return FamilyMarginal(FamilyPopulation(family, family.defaults), shift)

    def simulated_population(self) -> SamplingPlan:
        if self.chosen.layout == "pairs":
            return LinePairs(self.model(), self.rho)
        parts = [self.model(self.gap), self.model()] if _grouped(self) else [self.model()]
        if self.chosen.binary:
            shares = (self.p, self.second_p)[: len(parts)]
            parts = [FamilyMarginal(FamilyPopulation(FAMILIES["bernoulli"], (p,))) for p in shares]
        return Independent(*parts)

    def simulate(self) -> Table | None:
        drawn = [rows[0] for rows in self.simulated_population().draw(self.seed, range(1), self.n)]
        if _grouped(self):
            groups = ["A"] * self.n + ["B"] * self.n
            return Table.from_columns({"x": np.concatenate(drawn), "group": groups})
        return Table.from_columns(dict(zip("xy", drawn, strict=False)))


class KnownPopulationSettings(BootstrapSettings):
    """Views that need the truth. A table is treated as the population, and sampled from."""

    takes_formula = False

    source = source_choice(label="Population")
    example = example_choice("penguins")
    n = size_setting(30)
    missed = Number(
        0.0,
        "Share never sampled",
        "This share of the lowest values (of x, or of the first group) is never drawn.",
        Scale((0, 0.8), (0, 0.99)),
        more=True,
    )

    def reseed_label(self) -> str | None:
        return "New sample"

    def simulate(self) -> Table | None:
        return None
