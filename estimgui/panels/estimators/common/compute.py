"""The population and the target, which the views share, and how their estimators score."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from estimgui.model.common.families import (
    family_choice,
    parameter_choice,
    parameter_index,
    truth_vector,
)
from estimgui.model.common.simulation import (
    NO_MONTE_CARLO_ERROR,
    sample_size_setting,
    samples_setting,
    table_population_notice,
)
from estimgui.model.fields import Choice, Integer, Scale
from estimgui.model.memo import Memo
from estimgui.model.sample import Sample
from estimgui.model.sources import (
    ColumnChoice,
    DataSettings,
    example_choice,
    source_choice,
    typed_columns,
)
from estimgui.stats.arrays import Floats
from estimgui.stats.families import FAMILIES, ExactMoments
from estimgui.stats.sampling.estimators import Target, target_of
from estimgui.stats.sampling.populations import FamilyPopulation, FinitePopulation
from estimgui.stats.sampling.repeated_sampling import (
    Score,
    SimulatedScore,
    exact_score,
    simulate,
    simulated_score,
)
from estimgui.text.messages import InputError, Notice
from estimgui.text.numbers import count, show

MOST_SAMPLES = 100_000
MOST_DRAWS = 200_000_000


def _from_family(settings: Any) -> bool:
    return bool(settings.source == "simulated")


def _targets(settings: Any) -> dict[str, str]:
    family = FAMILIES[settings.family]
    has_mean = not _from_family(settings) or family.mean(family.defaults) is not None
    options = {"mean": "The mean" if has_mean else "The centre", "variance": "The variance"}
    return options | {"parameter": "A parameter"} if _from_family(settings) else options


def target_choice(default: str) -> Choice:
    return Choice(default, "Estimate", "What the estimators aim at.", _targets, follows=("source",))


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


class ExperimentSettings(DataSettings):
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
        return parameter_index(self.family, self.parameter)

    def reseed_label(self) -> str:
        return "New samples"


@dataclass(frozen=True)
class Outcome:
    """One estimator at one size. `estimates` may run on past the samples that are scored."""

    label: str
    short_label: str
    estimates: Floats
    simulated: SimulatedScore
    exact: Score

    @property
    def mse(self) -> float:
        """The best figure there is."""
        return (self.simulated.score.mse if self.exact.mse is None else self.exact.mse) or 0.0


def scored(
    label: str,
    estimates: Floats,
    samples: int,
    moments: ExactMoments,
    truth: float,
    short_label: str = "",
) -> Outcome:
    exact = exact_score(moments, truth)
    return Outcome(
        label,
        short_label or label,
        estimates,
        simulated_score(estimates[:samples], truth, exact),
        exact,
    )


_tables: Memo[FinitePopulation] = Memo()


def _listed(sample: Sample) -> FinitePopulation:
    x = sample["x"]
    if len(x) < 2 or not x.max() - x.min() > 1e-50:
        held = f"only the value {show(x[0])}" if len(x) else "no values"
        raise InputError(
            f"Column {sample.name('x')!r} holds {held}; a population needs values that differ."
        )
    return FinitePopulation(x)


def aim(settings: ExperimentSettings, sample: Sample) -> Target:
    if _from_family(settings):
        member = FamilyPopulation(FAMILIES[settings.family], settings.truth)
        return target_of(member, settings.target, settings.index)
    return target_of(_tables.get(sample, lambda: _listed(sample)), settings.target)


_runs: Memo[list[dict[str, Outcome]]] = Memo()


def outcomes(
    target: Target,
    sizes: tuple[int, ...],
    samples: int,
    seed: int,
    *,
    only: str | None = None,
    at_least: int = 0,
) -> list[dict[str, Outcome]]:
    """For each size, every rival's outcome on the same samples, of which `at_least` are drawn."""
    if samples * max(sizes) > MOST_DRAWS:
        raise InputError(
            f"{samples:,} samples of {max(sizes):,} are too many draws; "
            f"take at most {MOST_DRAWS // max(sizes):,} samples."
        )

    def make() -> list[dict[str, Outcome]]:
        rivals = {only: target.estimators[only]} if only else target.distinct_estimators
        runs = simulate(target, list(rivals), sizes, max(samples, at_least), seed)
        return [
            {
                key: scored(
                    estimator.label,
                    estimates,
                    samples,
                    estimator.exact_moments(n),
                    target.truth,
                    estimator.short_label,
                )
                for (key, estimator), estimates in zip(rivals.items(), run, strict=True)
            }
            for n, run in zip(sizes, runs, strict=True)
        ]

    return _runs.get((target, sizes, samples, seed, only, at_least), make)


def outcome_quantities(key: str, outcome: Outcome) -> dict[str, object]:
    """An exact value that has no known formula is left out."""
    simulated = outcome.simulated
    found = vars(simulated.score) | {
        "standard_error": simulated.score.sd,
        "mean_error": simulated.mean_error,
        "variance_error": simulated.variance_error,
        "mse_error": simulated.mse_error,
    }
    exact = vars(outcome.exact) | {"standard_error": outcome.exact.sd}
    found |= {f"exact_{name}": v for name, v in exact.items() if v is not None}
    return {f"{key}.{name}": value for name, value in found.items()}


def quantities_of(target: Target, found: Mapping[str, Outcome], n: int) -> dict[str, object]:
    quantities: dict[str, object] = {"true_value": target.truth, "cramer_rao": target.bound(n)}
    by_estimator = {target.estimators[key]: outcome for key, outcome in found.items()}
    for key, estimator in target.estimators.items():
        quantities |= outcome_quantities(key, by_estimator[estimator])
    return quantities


def notices_of(target: Target, found: Mapping[str, Outcome], samples: int) -> list[Notice]:
    notices = []
    if isinstance(target.population, FinitePopulation):
        detail = "A table has no Cramér–Rao bound."
        notices.append(table_population_notice(len(target.population.ordered), detail))
    elif target.unit_bound is None:
        text = "There is no Cramér–Rao bound: the possible values depend on the parameter."
        notices.append(Notice("no_bound", text))
    if wild := [o.label for o in found.values() if o.exact.variance == math.inf]:
        text = f"{' and '.join(wild)}: the variance is infinite, so its simulation never settles."
        notices.append(Notice("infinite_variance", text))
    if missing := max(samples - outcome.simulated.count for outcome in found.values()):
        text = f"Left out {count(missing, 'sample')} for which the likelihood has no single peak."
        notices.append(Notice("no_estimate", text))
    if samples == 1:
        notices.append(Notice("one_sample", "One estimate has no spread yet. Draw more samples."))
    elif any(
        o.simulated.score.variance == 0 and o.simulated.mean_error != 0 for o in found.values()
    ):
        notices.append(NO_MONTE_CARLO_ERROR)
    return notices
