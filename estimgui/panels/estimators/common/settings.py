"""The population and the target, which the estimator views share."""

from typing import Any

from estimgui.model.common.families import (
    family_choice,
    parameter_choice,
    parameter_index,
    truth_vector,
)
from estimgui.model.common.simulation import (
    sample_size_setting,
    samples_setting,
)
from estimgui.model.fields import Choice, Integer, Scale
from estimgui.model.sources import (
    ColumnChoice,
    DataSettings,
    example_choice,
    source_choice,
    typed_columns,
)
from estimgui.stats.families import FAMILIES
from estimgui.stats.sampling.estimators import target_of
from estimgui.stats.sampling.populations import FamilyPopulation

MOST_SAMPLES = 100_000


def _from_family(settings: Any) -> bool:
    return bool(settings.source == "simulated")


def _targets(settings: Any) -> dict[str, str]:
    family = FAMILIES[settings.family]
    has_mean = not _from_family(settings) or family.mean(family.defaults) is not None
    options = {"mean": "The mean" if has_mean else "The centre", "variance": "The variance"}
    return options | {"parameter": "A parameter"} if _from_family(settings) else options


def target_choice(default: str) -> Choice:
    return Choice(
        default,
        "Estimate",
        "The quantity that the estimators estimate.",
        _targets,
        follows=("source",),
    )


def size_integer(default: int) -> Integer:
    scale = Scale((2, 500), (2, 10_000), log=True, why="one value shows no spread")
    return sample_size_setting(default, scale)


def samples_integer(default: int, fewest: int, most: int, *, more: bool = True) -> Integer:
    scale = Scale((fewest, most), (fewest, MOST_SAMPLES), log=True)
    return samples_setting(default, scale, more=more)


def _estimators(settings: Any) -> dict[str, str]:
    """Which estimators there are does not depend on the truth, nor on a table's values."""
    family = FAMILIES[settings.family if settings.target == "parameter" else "normal"]
    index = settings.index if settings.target == "parameter" else 0
    target = target_of(FamilyPopulation(family, family.defaults), settings.target, index)
    return {key: estimator.label for key, estimator in target.distinct_estimators.items()}


def estimator_choice(*, more: bool = False) -> Choice:
    return Choice(
        lambda s: next(iter(_estimators(s))),
        "Estimator",
        "The rule that turns a sample into an estimate.",
        _estimators,
        follows=("target", "family", "parameter"),
        more=more,
    )


class PopulationSettings(DataSettings):
    source = source_choice(simulated="A family", label="Population")
    example = example_choice("strikes")
    typed = typed_columns({"x": [1, 1, 2, 2, 2, 3, 4, 6, 9, 20]})
    x = ColumnChoice(
        "",
        "Values",
        "This column is treated as the whole population.",
        more=lambda s: s.source == "typed",
    )
    family = family_choice("normal", when=_from_family)
    truth = truth_vector(_from_family)
    target = target_choice("mean")
    parameter = parameter_choice(lambda s: s.target == "parameter")
    n = size_integer(10)

    @property
    def index(self) -> int:
        return parameter_index(self)

    def reseed_label(self) -> str:
        return "New samples"
