"""The bias, variance and MSE of each estimator, simulated and exact."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from estimgui.model.common.families import NO_CRAMER_RAO_BOUND, true_member
from estimgui.model.common.simulation import (
    TOO_FEW_SAMPLES,
    table_population_notice,
)
from estimgui.model.formula import Formula
from estimgui.model.memo import Memo
from estimgui.model.sample import Sample
from estimgui.panels.estimators.common.settings import PopulationSettings
from estimgui.stats.arrays import Floats
from estimgui.stats.families import ExactMoments
from estimgui.stats.sampling.estimators import TYPED_KEY, Target, target_of, with_typed_estimator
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

MOST_DRAWS = 200_000_000


@dataclass(frozen=True)
class EstimatorPerformance:
    """One estimator at one size. `estimates` may run on past the samples that are scored."""

    label: str
    short_label: str
    estimates: Floats
    simulated: SimulatedScore
    exact: Score

    @property
    def mse(self) -> float:
        """Exact if a formula is known, and otherwise simulated."""
        return (self.simulated.score.mse if self.exact.mse is None else self.exact.mse) or 0.0


def scored(
    label: str,
    estimates: Floats,
    samples: int,
    moments: ExactMoments,
    truth: float,
    short_label: str = "",
) -> EstimatorPerformance:
    exact = exact_score(moments, truth)
    return EstimatorPerformance(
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


def estimation_target(settings: PopulationSettings, sample: Sample) -> Target:
    target, formula = _built_in_target(settings, sample), settings.applying.get("formula")
    if isinstance(formula, Formula) and settings.values()["formula"]:
        return with_typed_estimator(target, formula.read(settings))
    return target


def has_typed_density(target: Target) -> bool:
    """Its moments are numerical integrals, which may take a very heavy tail for an infinite one."""
    return isinstance(target.population, FamilyPopulation) and target.population.family.is_typed


def _built_in_target(settings: PopulationSettings, sample: Sample) -> Target:
    if settings.source == "simulated":
        return target_of(true_member(settings), settings.target, settings.index)
    return target_of(_tables.get(sample, lambda: _listed(sample)), settings.target)


_runs: Memo[list[dict[str, EstimatorPerformance]]] = Memo()


def performances(
    target: Target,
    sizes: tuple[int, ...],
    samples: int,
    seed: int,
    *,
    only: str | None = None,
    at_least: int = 0,
) -> list[dict[str, EstimatorPerformance]]:
    """For each size, every estimator on the same samples, of which `at_least` are drawn."""
    if samples * max(sizes) > MOST_DRAWS:
        raise InputError(
            f"{samples:,} samples of {max(sizes):,} are too many draws; "
            f"take at most {MOST_DRAWS // max(sizes):,} samples."
        )

    def make() -> list[dict[str, EstimatorPerformance]]:
        estimators = {only: target.estimators[only]} if only else target.distinct_estimators
        runs = simulate(target, list(estimators), sizes, max(samples, at_least), seed)
        if TYPED_KEY in estimators and np.isnan(runs[:, -1]).all():
            raise InputError("Your estimator is undefined for every sample; correct its formula.")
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
                for (key, estimator), estimates in zip(estimators.items(), run, strict=True)
            }
            for n, run in zip(sizes, runs, strict=True)
        ]

    return _runs.get((target, sizes, samples, seed, only, at_least), make)


def performance_quantities(key: str, performance: EstimatorPerformance) -> dict[str, object]:
    """An exact value that has no known formula is left out."""
    simulated = performance.simulated
    found = vars(simulated.score) | {
        "standard_error": simulated.score.sd,
        "mean_error": simulated.mean_error,
        "variance_error": simulated.variance_error,
        "mse_error": simulated.mse_error,
    }
    exact = vars(performance.exact) | {"standard_error": performance.exact.sd}
    found |= {f"exact_{name}": v for name, v in exact.items() if v is not None}
    return {f"{key}.{name}": value for name, value in found.items()}


def quantities_of(
    target: Target, found: Mapping[str, EstimatorPerformance], n: int
) -> dict[str, object]:
    quantities: dict[str, object] = {"true_value": target.truth, "cramer_rao": target.bound(n)}
    by_estimator = {target.estimators[key]: performance for key, performance in found.items()}
    for key, estimator in target.estimators.items():
        quantities |= performance_quantities(key, by_estimator[estimator])
    return quantities


def notices_of(
    target: Target, found: Mapping[str, EstimatorPerformance], samples: int
) -> list[Notice]:
    notices = []
    if isinstance(target.population, FinitePopulation):
        detail = "A table has no Cramér–Rao bound."
        notices.append(table_population_notice(len(target.population.ordered), detail))
    elif target.unit_bound is None:
        notices.append(NO_CRAMER_RAO_BOUND)
    if infinite := [f"“{o.label}”" for o in found.values() if o.exact.variance == math.inf]:
        text = "The variance of {} is infinite, so its simulated values do not converge."
        if has_typed_density(target):
            text = "A numerical calculation found no finite variance for {}."
        notices.append(Notice("infinite_variance", " ".join(map(text.format, infinite))))
    typed = target.estimators.get(TYPED_KEY)
    left_out = {each.label: samples - each.simulated.count for each in found.values()}
    if typed and (missing := left_out.pop(typed.label, 0)):
        text = f"Left out {count(missing, 'sample')} for which your estimator is undefined."
        notices.append(Notice("undefined_estimate", text))
    if missing := max(left_out.values(), default=0):
        text = (
            f"Left out {count(missing, 'sample')} for which the likelihood has no single maximum."
        )
        notices.append(Notice("no_estimate", text))
    if samples == 1:
        notices.append(Notice("one_sample", "One estimate has no spread yet. Draw more samples."))
    elif any(
        o.simulated.score.variance == 0 and o.simulated.mean_error != 0 for o in found.values()
    ):
        notices.append(TOO_FEW_SAMPLES)
    return notices
