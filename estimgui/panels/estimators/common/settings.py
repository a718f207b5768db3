"""The population and the target, which the estimator views share."""

from typing import Any

from estimgui.formulas.vocabulary import Vocabulary
from estimgui.model.common.families import is_typed_family, parameter_choice
from estimgui.model.common.population import SamplingSource
from estimgui.model.common.simulation import sample_size_setting, samples_setting
from estimgui.model.fields import Choice, Integer, Scale
from estimgui.model.formula import Formula
from estimgui.model.sources import is_simulated
from estimgui.stats.families import FAMILIES
from estimgui.stats.sampling.estimators import TYPED_KEY, target_of
from estimgui.stats.sampling.populations import FamilyPopulation

MOST_SAMPLES = 100_000


def _targets(settings: Any) -> dict[str, str]:
    family = settings.model
    is_known = is_simulated(settings) and not family.is_typed
    has_mean = not is_known or family.mean(family.defaults) is not None
    options = {"mean": "The mean" if has_mean else "The centre", "variance": "The variance"}
    return options | {"parameter": "A parameter"} if is_simulated(settings) else options


def target_choice(default: str) -> Choice:
    return Choice(
        default,
        "Estimate",
        "The quantity that the estimators estimate.",
        _targets,
        follows=("source",),
        more=is_typed_family,
    )


def size_integer(default: int) -> Integer:
    scale = Scale((2, 500), (2, 10_000), log=True, why="one value shows no spread")
    return sample_size_setting(default, scale)


def samples_integer(default: int, fewest: int, most: int, *, more: bool = True) -> Integer:
    scale = Scale((fewest, most), (fewest, MOST_SAMPLES), log=True)
    return samples_setting(default, scale, more=more)


def _estimators(settings: Any) -> dict[str, str]:
    """Which estimators there are does not depend on the truth, nor on a table's values."""
    family = settings.model if settings.target == "parameter" else FAMILIES["normal"]
    if family.is_typed:
        return {"mle": "MLE"}
    index = settings.index if settings.target == "parameter" else 0
    target = target_of(FamilyPopulation(family, family.defaults), settings.target, index)
    return {key: estimator.label for key, estimator in target.distinct_estimators.items()}


def estimator_choice(*, more: bool = False) -> Choice:
    return Choice(
        lambda s: next(iter(_estimators(s))),
        "Estimator",
        "The rule that turns a sample into an estimate.",
        lambda s: _estimators(s) | {TYPED_KEY: "Type your own…"},
        follows=("target", "family", "parameter"),
        more=more,
    )


_EXAMPLES = {
    "Midrange": "(min(x) + max(x)) / 2",
    "Average of the quartiles": "(quantile(x, 0.25) + quantile(x, 0.75)) / 2",
    "Twice the mean": "2 mean(x)",
    "Mean with two added zeros": "sum(x) / (n + 2)",
    "Variance from the range": "((max(x) - min(x)) / 4)^2",
}


def estimator_formula(*, optional: bool = False) -> Formula:
    """An `optional` one joins the others once it is typed. Otherwise `estimator` chooses it."""
    return Formula(
        "" if optional else _EXAMPLES["Midrange"],
        "Your estimator",
        "A formula that turns the sample x into one number, such as (min(x) + max(x)) / 2.",
        Vocabulary(samples=("x",), gives="statistic"),
        _EXAMPLES,
        optional=optional,
        when=None if optional else lambda s: s.estimator == TYPED_KEY,
    )


class PopulationSettings(SamplingSource):
    target = target_choice("mean")
    parameter = parameter_choice(lambda s: s.target == "parameter")
    n = size_integer(10)
