"""Distributions over one parameter: the priors and posteriors of the conjugate models."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from estimgui.stats.arrays import Floats
from estimgui.stats.families import FAMILIES

Reals = float | Floats
Interval = tuple[float, float]

# Log odds of the lower tail's share, spread to bracket a root wherever it lies.
_TAIL_ODDS = np.array([-300, -100, -40, -20, -10, -5, -2, -1, 0, 1, 2, 5, 10, 20, 30.0])
_STRENGTHS = np.geomspace(1e-3, 1e7, 240)


@dataclass(frozen=True)
class ParameterDistribution(ABC):
    """With arrays for `a` and `b`, the methods that return arrays serve many distributions."""

    a: Reals
    b: Reals

    notation: ClassVar[str]
    support: ClassVar[Interval]

    @abstractmethod
    def log_density(self, theta: Reals) -> Floats:
        """For `theta` in the support."""

    @abstractmethod
    def cdf(self, theta: Reals) -> Floats: ...

    @abstractmethod
    def quantile(self, share: Reals) -> Floats: ...

    @abstractmethod
    def means(self) -> Reals: ...

    @property
    @abstractmethod
    def sd(self) -> float: ...

    @property
    @abstractmethod
    def mode(self) -> float | None:
        """None for a flat or U-shaped density."""

    @classmethod
    def through(cls, mean: float, height: float) -> Self:
        """The member with this mean whose density there is `height`. Only priors need it."""
        raise NotImplementedError

    @property
    def is_flat(self) -> bool:
        return False

    @property
    def has_mean(self) -> bool:
        """Where this is false, `mean` is only the centre of symmetry."""
        return True

    @property
    def scale(self) -> float:
        """A measure of width that is finite even where the SD is not."""
        return self.sd

    @property
    def mean(self) -> float:
        return float(self.means())

    @property
    def median(self) -> float:
        return float(self.quantile(0.5))

    def density(self, theta: ArrayLike) -> Floats:
        """Infinite at an edge where a shape is below 1."""
        with np.errstate(over="ignore"):
            return np.exp(self.log_density(np.asarray(theta, float)))

    def chance(self, low: float, high: float) -> float:
        return float(np.diff(self.cdf(np.clip([low, high], *self.support)))[0])

    def central_bounds(self, level: float) -> tuple[Floats, Floats]:
        return self.quantile((1 - level) / 2), self.quantile((1 + level) / 2)

    def central(self, level: float) -> Interval:
        low, high = self.central_bounds(level)
        return float(low), float(high)

    def highest_density(self, level: float) -> list[Interval]:
        """The shortest region with this probability: two pieces for a U shape, none if flat."""
        start, end = self.support
        if self.is_flat:
            return []
        if self.mode is None:
            low, high = self._level_ends(1 - level, -1)
            return [(start, low), (high, end)]
        if self.mode == start:
            return [(start, float(self.quantile(level)))]
        if self.mode == end:
            return [(float(self.quantile(1 - level)), end)]
        return [self._level_ends(level, 1)]

    def _level_ends(self, mass: float, bulge: int) -> Interval:
        """The interval of this mass with equally high ends, around a peak (1) or a trough (−1)."""

        def ends(log_odds: Floats) -> Floats:
            tail = (1 - mass) * special.expit(log_odds)
            return self.quantile(np.array([tail, np.minimum(tail + mass, 1)]))

        odds = _TAIL_ODDS
        for _ in range(4):
            low, high = np.clip(self.log_density(ends(odds)), -1e6, 1e6)
            tilt = bulge * (low - high)
            after = int(np.clip(np.count_nonzero(tilt < 0), 1, len(odds) - 1))
            pair = slice(after - 1, after + 1)
            root = np.interp(0, tilt[pair], odds[pair])
            odds = np.linspace(odds[after - 1], odds[after], 12)
        first, last = ends(np.asarray(root))
        return float(first), float(last)


def _strength_for(height: float, candidates: ParameterDistribution, mean: float) -> float:
    """The density at the mean rises steadily with the strength, so a table inverts it."""
    wanted = math.log(max(height, 1e-300))
    return math.exp(np.interp(wanted, candidates.log_density(mean), np.log(_STRENGTHS)))


class BetaDistribution(ParameterDistribution):
    notation = "Beta({}, {})"
    support = (0.0, 1.0)

    def log_density(self, theta: Reals) -> Floats:
        kernel = special.xlogy(self.a - 1, theta) + special.xlog1py(self.b - 1, -theta)
        return np.asarray(kernel - special.betaln(self.a, self.b))

    def cdf(self, theta: Reals) -> Floats:
        return np.asarray(special.betainc(self.a, self.b, theta))

    def quantile(self, share: Reals) -> Floats:
        return np.asarray(special.betaincinv(self.a, self.b, share))

    def means(self) -> Reals:
        return self.a / (self.a + self.b)

    @property
    def sd(self) -> float:
        strength = self.a + self.b
        return math.sqrt(self.a * self.b / (strength + 1)) / float(strength)

    @property
    def is_flat(self) -> bool:
        return bool(self.a == 1 and self.b == 1)

    @property
    def mode(self) -> float | None:
        if self.a > 1 and self.b > 1:
            return float((self.a - 1) / (self.a + self.b - 2))
        if self.is_flat or (self.a < 1 and self.b < 1):
            return None
        return float(self.a > self.b)

    @classmethod
    def through(cls, mean: float, height: float) -> Self:
        mean = min(max(mean, 1e-4), 1 - 1e-4)
        strength = _strength_for(height, cls(mean * _STRENGTHS, (1 - mean) * _STRENGTHS), mean)
        strength = max(strength, 0.5)
        return cls(mean * strength, (1 - mean) * strength)


class GammaDistribution(ParameterDistribution):
    """Shape `a` and rate `b`."""

    notation = "Gamma({}, rate {})"
    support = (0.0, math.inf)

    def log_density(self, theta: Reals) -> Floats:
        kernel = special.xlogy(self.a - 1, self.b * theta) - self.b * theta
        return np.asarray(kernel + np.log(self.b) - special.gammaln(self.a))

    def cdf(self, theta: Reals) -> Floats:
        return np.asarray(special.gammainc(self.a, self.b * theta))

    def quantile(self, share: Reals) -> Floats:
        return np.asarray(special.gammaincinv(self.a, np.minimum(share, 1 - 1e-16)) / self.b)

    def means(self) -> Reals:
        return self.a / self.b

    @property
    def sd(self) -> float:
        return math.sqrt(self.a) / float(self.b)

    @property
    def mode(self) -> float:
        return max(0.0, float((self.a - 1) / self.b))

    @classmethod
    def through(cls, mean: float, height: float) -> Self:
        mean = max(mean, 1e-3)
        shape = max(0.25, _strength_for(height, cls(_STRENGTHS, _STRENGTHS / mean), mean))
        return cls(shape, shape / mean)


class _Symmetric(ParameterDistribution):
    """One peak, at `a`."""

    support = (-math.inf, math.inf)

    def means(self) -> Reals:
        return self.a

    @property
    def mode(self) -> float:
        return self.mean

    def highest_density(self, level: float) -> list[Interval]:
        return [self.central(level)]


class NormalDistribution(_Symmetric):
    """Mean `a` and standard deviation `b`."""

    notation = "Normal({}, SD {})"

    def log_density(self, theta: Reals) -> Floats:
        return FAMILIES["normal"].log_density(np.asarray(theta), (self.a, self.b))

    def cdf(self, theta: Reals) -> Floats:
        return np.asarray(special.ndtr((theta - self.a) / self.b))

    def quantile(self, share: Reals) -> Floats:
        return np.asarray(self.a + self.b * special.ndtri(share))

    @property
    def sd(self) -> float:
        return float(self.b)

    @classmethod
    def through(cls, mean: float, height: float) -> Self:
        return cls(mean, 1 / (math.sqrt(math.tau) * max(height, 1e-300)))


@dataclass(frozen=True)
class StudentDistribution(_Symmetric):
    """Student's t with centre `a` and scale `b`."""

    df: Reals = 1.0

    notation = "t(centre {}, scale {})"

    def log_density(self, theta: Reals) -> Floats:
        z = (theta - self.a) / self.b
        kernel = -(self.df + 1) * np.log(np.hypot(1, z / np.sqrt(self.df)))
        return np.asarray(
            kernel - special.betaln(0.5, self.df / 2) - np.log(self.b * np.sqrt(self.df))
        )

    def cdf(self, theta: Reals) -> Floats:
        return np.asarray(special.stdtr(self.df, (theta - self.a) / self.b))

    def quantile(self, share: Reals) -> Floats:
        return np.asarray(self.a + self.b * special.stdtrit(self.df, share))

    @property
    def has_mean(self) -> bool:
        return bool(self.df > 1)

    @property
    def scale(self) -> float:
        return float(self.b)

    @property
    def sd(self) -> float:
        return self.scale * math.sqrt(self.df / (self.df - 2)) if self.df > 2 else math.inf


FLAT_PRIOR = NormalDistribution(0.0, math.inf)
"""The improper limit of ever wider normal priors. It counts for no observations."""
