"""Known populations of one variable, of pairs or of two groups: their samples and true values."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from estimgui.stats.arrays import Floats
from estimgui.stats.families import FAMILIES
from estimgui.stats.progress import batches
from estimgui.stats.resampling.statistics import Statistic, StatisticOptions
from estimgui.stats.sampling.draws import uniform_samples
from estimgui.stats.sampling.populations import FamilyPopulation, draw_with_replacement
from estimgui.stats.sampling.samples import IndexedSamples, Summaries


def midpoints(count: int) -> Floats:
    return (np.arange(count) + 0.5) / count


@dataclass(frozen=True)
class FamilyMarginal(Summaries):
    """A family's member, moved along by `shift`. What it lacks is NaN."""

    member: FamilyPopulation
    shift: float = 0.0

    def at(self, uniforms: Floats) -> Floats:
        return self.member.sample(uniforms) + self.shift

    def mean(self) -> Floats:
        return np.asarray(np.array([self.member.mean], dtype=float) + self.shift)

    def variance(self) -> Floats:
        return np.array([self.member.variance], dtype=float)

    def scatter(self, other: Summaries) -> Floats:
        return self.variance() if other is self else other.scatter(self)

    def quantile(self, level: float) -> Floats:
        family, theta = self.member.family, self.member.theta
        if level < 1:
            return family.quantile(np.array([level]), theta) + self.shift
        # A family has a largest value only if its far quantiles have stopped growing.
        near, nearer = family.quantile(1 - np.array([1e-10, 1e-14]), theta)
        is_bounded = math.isclose(near, nearer, rel_tol=1e-8)
        return np.array([float(f"{nearer:.12g}") + self.shift if is_bounded else np.nan])

    def trimmed_mean(self, share: float) -> Floats:
        if share == 0:
            return self.mean()
        return np.array([self.at(share + (1 - 2 * share) * midpoints(20_000)).mean().round(8)])


@dataclass(frozen=True)
class _Response(FamilyMarginal):
    """The y of a pair. It has x's variance, and only its scatter is ever asked for."""

    correlation: float = 0.0

    def scatter(self, other: Summaries) -> Floats:
        return self.variance() * (1 if other is self else self.correlation)


class FiniteMarginal(Summaries):
    """Every member of a finite population, in the order given. Quantiles need them sorted."""

    def __init__(self, values: Floats) -> None:
        self.values, self._all = values, IndexedSamples.from_rows(values[None])

    def at(self, uniforms: Floats) -> Floats:
        return draw_with_replacement(self.values, uniforms)

    def mean(self) -> Floats:
        return self._all.mean()

    def variance(self) -> Floats:
        return self.scatter(self)

    def scatter(self, other: "FiniteMarginal") -> Floats:
        return self._all.scatter(other._all) / len(self.values)

    def quantile(self, level: float) -> Floats:
        """What a sample's quantile settles on; where that is a gap, the middle of the gap."""
        size = len(self.values)
        position = level * size
        below, above = math.ceil(position - 1e-9) - 1, math.floor(position + 1e-9)
        return np.array([self.values.take([below, above], mode="clip").mean()])

    def trimmed_mean(self, share: float) -> Floats:
        size = len(self.values)
        weights = np.diff(np.arange(size + 1).clip(share * size, (1 - share) * size))
        middle = self.values[size // 2]
        return np.array([middle + np.average(self.values - middle, weights=weights)])


_STANDARD_NORMAL = FamilyMarginal(FamilyPopulation(FAMILIES["normal"], (0.0, 1.0)))
_TABLE_SIZE = 65_536
_kept_uniforms = lru_cache(maxsize=8)(uniform_samples)  # a drag of the population reuses them

Marginal = FamilyMarginal | FiniteMarginal
_Lookup = Callable[[Marginal, Floats], Floats]


def _exactly(part: Marginal, uniforms: Floats) -> Floats:
    return part.at(uniforms)


@lru_cache(maxsize=4)
def _quantile_table(member: FamilyPopulation) -> FiniteMarginal:
    return FiniteMarginal(member.sample(midpoints(_TABLE_SIZE)))


def _from_table(part: Marginal, uniforms: Floats) -> Floats:
    """Four times as quick, and far inside simulation error unless samples are large."""
    if isinstance(part, FamilyMarginal) and not part.member.family.discrete:
        return _quantile_table(part.member).at(uniforms) + part.shift
    return part.at(uniforms)


class SamplingPlan(ABC):
    """With `missed`, sampling never reaches that share of the first variable's lowest values."""

    parts: Sequence[Marginal]

    @abstractmethod
    def _columns(self, at: _Lookup, first: Floats, second: Callable[[], Floats]) -> list[Floats]:
        """Every column, from one or two independent sets of uniform numbers."""

    def draw(
        self,
        seed: int,
        samples: range,
        n: int,
        missed: float = 0,
        stream: str = "population",
        at: _Lookup = _exactly,
        uniforms: Callable[[int, range, int, str], Floats] = uniform_samples,
    ) -> list[Floats]:
        """For each column, a row of `n` values a sample."""
        first = uniforms(seed, samples, n, stream)
        if missed:
            first = np.minimum(missed + (1 - missed) * first, 1 - 2.0**-53)
        return self._columns(at, first, lambda: uniforms(seed, samples, n, f"{stream}/2"))

    def truth(self, statistic: Statistic, options: StatisticOptions) -> float:
        return float(statistic.value(self.parts, options)[0])

    @abstractmethod
    def _reachable(self, first: Floats) -> Sequence[Marginal]:
        """The population whose first variable has just its quantiles at the levels `first`."""

    def selection_bias(
        self, statistic: Statistic, options: StatisticOptions, missed: float
    ) -> float:
        """About how far the true value moves when the share `missed` is left out."""
        if not missed or statistic.extreme:
            return 0.0
        levels = midpoints(4000)
        part, whole = (
            float(statistic.value(self._reachable(low + (1 - low) * levels), options)[0])
            for low in (missed, 0.0)
        )
        return 0.0 if math.isclose(part, whole, abs_tol=1e-12) else part - whole

    def exact_error(self, statistic: Statistic, n: int) -> float:
        """The standard error in fair samples; NaN where no formula holds for every population."""
        if not statistic.is_average:
            return math.nan
        return math.sqrt(sum(part.variance()[0] for part in self.parts) / n)

    def estimates(
        self, statistic: Statistic, options: StatisticOptions, samples: int, n: int, missed: float
    ) -> Floats:
        """The statistic in fresh samples: its sampling distribution, the same for every seed."""
        found, at = [], _from_table if n <= _TABLE_SIZE // 256 else _exactly
        for batch in batches(samples, n):
            columns = self.draw(0, batch, n, missed, "repeats", at, _kept_uniforms)
            if statistic.layout != "pairs" and not statistic.is_average:
                columns = [np.sort(rows) for rows in columns]
            found.append(
                statistic.value([IndexedSamples.from_rows(rows) for rows in columns], options)
            )
        return np.concatenate(found)


class Independent(SamplingPlan):
    """One variable, or two groups."""

    def __init__(self, *parts: Marginal) -> None:
        self.parts = parts

    def _columns(self, at: _Lookup, first: Floats, second: Callable[[], Floats]) -> list[Floats]:
        return [at(self.parts[0], first), *(at(part, second()) for part in self.parts[1:])]

    def _reachable(self, first: Floats) -> Sequence[Marginal]:
        return [FiniteMarginal(_from_table(self.parts[0], first)), *self.parts[1:]]


class FinitePairs(SamplingPlan):
    def __init__(self, x: Floats, y: Floats) -> None:
        order = np.argsort(x, kind="stable")
        self.parts = FiniteMarginal(x[order]), FiniteMarginal(y[order])

    def _columns(self, at: _Lookup, first: Floats, second: Callable[[], Floats]) -> list[Floats]:
        return [at(part, first) for part in self.parts]

    def _reachable(self, first: Floats) -> Sequence[Marginal]:
        return [FiniteMarginal(part.at(first)) for part in self.parts]


class LinePairs(SamplingPlan):
    """y = ρx + normal noise, scaled so that both the slope and the correlation are ρ."""

    def __init__(self, x: FamilyMarginal, correlation: float) -> None:
        self.parts = x, _Response(x.member, correlation=correlation)
        self._correlation = correlation
        self.noise_sd = math.sqrt((1 - correlation**2) * x.variance()[0])

    def _columns(self, at: _Lookup, first: Floats, second: Callable[[], Floats]) -> list[Floats]:
        x = at(self.parts[0], first)
        return [x, self._correlation * x + self.noise_sd * at(_STANDARD_NORMAL, second())]

    def _reachable(self, first: Floats) -> Sequence[Marginal]:
        # Each x twice, one SD above and below the line, gives the noise its exact moments.
        x = np.repeat(_from_table(self.parts[0], first), 2)
        noise = self.noise_sd * np.tile([-1, 1], len(first))
        return FiniteMarginal(x), FiniteMarginal(self._correlation * x + noise)
