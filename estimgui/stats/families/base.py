"""What every family of distributions can do."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from estimgui.stats.arrays import Bools, Floats, Ints
from estimgui.stats.sampling.sample_median import continuous_median, discrete_median
from estimgui.text.messages import InputError

Theta = Sequence[float]
Thetas = Sequence[float | Floats]
_SHARES = np.concatenate([[1e-4, 0.002], np.linspace(0.01, 0.99, 37), [0.998, 0.9999]])
FitMethod = Literal["mle", "moments"]


@dataclass(frozen=True)
class Parameter:
    """`usual` is a slider's reach, `simulable` where `sample` is sound, `limits` the theory's."""

    key: str
    symbol: str
    label: str
    default: float
    usual: tuple[float, float]
    limits: tuple[float, float] = (0.0, math.inf)
    simulable: tuple[float, float] = (1e-3, 1e5)

    @property
    def is_scale(self) -> bool:
        return self.limits == (0.0, math.inf)


class ExactMoments(NamedTuple):
    """An estimator's exact mean and variance.

    None: no formula is known. Infinity: the integral diverges. NaN: there is no such number.
    """

    mean: float | None = None
    variance: float | None = None


class LogLikelihoodSurface(NamedTuple):
    """One sample's log-likelihood, summarised so that it is quick at any sample size.

    `height(theta)` broadcasts. With two parameters, `conditional_mle(index, values)` is the best
    value of the other parameter at each of `values` for parameter `index`. With any number,
    `maximise({index: values, ...})` gives every parameter, with those not named at their best.
    `widths` say roughly how far each parameter can move before the height falls by a half.
    `is_best(index, points)` says of each row whether `maximise` really reached the top.
    """

    height: Callable[[Thetas], Floats]
    conditional_mle: Callable[[int, Floats], Floats] | None = None
    maximise: Callable[[Mapping[int, Floats]], tuple[Floats, ...]] | None = None
    widths: tuple[float, ...] | None = None
    is_best: Callable[[int, Floats], Bools] | None = None


class Family(ABC):
    """`theta` lists the parameters in the order of `parameters`."""

    key: str
    label: str
    parameters: tuple[Parameter, ...]
    support: str = "numbers"
    discrete = False
    moments_are_mle = False
    # Its fits, integrals and quantiles are numerical, so each takes milliseconds.
    is_typed = False
    # The summaries that, with n, fix the likelihood: see `sample_with_totals`.
    totals: tuple[str, ...] = ()
    totals_fix_values = False
    # Why a sample can have no maximum, or a maximum no curvature.
    no_maximum = "All values are equal, so the likelihood grows without limit."
    no_curvature = "The maximum is on the boundary of the possible values."

    @property
    def defaults(self) -> tuple[float, ...]:
        return tuple(parameter.default for parameter in self.parameters)

    @abstractmethod
    def log_density(self, x: Floats, theta: Thetas) -> Floats:
        """With every constant, for `x` that `allows` accepts. Broadcasts over x and theta."""

    @abstractmethod
    def quantile(self, u: Floats, theta: Theta) -> Floats: ...

    def sample(self, uniforms: Floats, theta: Theta) -> Floats:
        """Turn uniform draws into this family's: `quantile`, or a quicker close copy of it."""
        return self.quantile(uniforms, theta)

    @abstractmethod
    def mean(self, theta: Theta) -> float | None: ...

    @abstractmethod
    def variance(self, theta: Theta) -> float | None: ...

    @abstractmethod
    def kurtosis(self, theta: Theta) -> float | None:
        """The fourth central moment over the squared variance: 3 for a normal."""

    def median(self, theta: Theta) -> float:
        return float(self.quantile(np.array([0.5]), theta)[0])

    @abstractmethod
    def mle(self, samples: Floats) -> Floats:
        """Shape (samples, n) to (samples, parameters); NaN where there is no maximum."""

    @cached_property
    def is_identifiable(self) -> bool:
        """False if some change of the parameters leaves the distribution as it is."""
        return True

    def why_no_maximum(self, x: Floats) -> str:
        return self.no_maximum

    def drop_freedom(self, index: int) -> int:
        """Twice the profile's drop at the truth is χ² with this many degrees of freedom."""
        return 1

    def check_member(self, theta: Theta) -> None:  # noqa: B027
        """Refuse parameters, within their limits, that give no distribution."""

    def check_estimable(self, theta: Theta) -> None:  # noqa: B027
        """Also refuse a member from whose samples the parameters cannot be estimated."""

    def curve_points(self, theta: Theta, low: float, high: float) -> tuple[Floats, Floats]:
        """Values that resolve the density when it is drawn, and the ends of its support."""
        with np.errstate(all="ignore"):
            ends = np.zeros(0) if self.discrete else self.quantile(np.array([0.0, 1.0]), theta)
            return self.quantile(_SHARES, theta), ends

    def flat_top(self, x: Floats) -> tuple[float, float] | None:
        """The range over which the first parameter's MLE is not unique, if there is one."""
        return None

    def moments(self, samples: Floats) -> Floats | None:
        """The method of moments with divisor n, shaped like `mle`; None without moments."""
        return self.mle(samples) if self.moments_are_mle else None

    @cached_property
    def has_moment_estimates(self) -> bool:
        sample = self.quantile(np.array([0.1, 0.5, 0.9]), self.defaults)
        return self.moments(sample[None]) is not None

    @abstractmethod
    def surface(self, x: Floats) -> LogLikelihoodSurface:
        """For a sample that has a maximum."""

    @abstractmethod
    def information(self, theta: Theta) -> Floats | None:
        """I₁, the expected information in one observation; None if the family is not regular."""

    def observed_information(self, x: Floats, mle: Theta) -> Floats | None:
        """Minus the Hessian at an interior maximum. In an exponential family that is n·I₁."""
        information = self.information(mle)
        return None if information is None else len(x) * information

    def observed_informations(self, samples: Floats, mles: Floats) -> Floats | None:
        """A matrix for each row."""
        each = list(map(self.observed_information, samples, mles))
        return None if any(matrix is None for matrix in each) else np.array(each)

    def best_other(self, samples: Floats, index: int, value: float) -> Floats | None:
        """With two parameters: each row's MLE of the other, where parameter `index` is `value`."""
        return None

    def estimator_moments(
        self, method: FitMethod, index: int, n: int, theta: Theta
    ) -> ExactMoments:
        """How the method's estimate of one parameter is distributed over samples of n."""
        return ExactMoments()

    def unbiasing_factor(self, index: int, n: int) -> float | None:
        """What a biased MLE is multiplied by to remove its bias, where that is known."""
        return None

    def sample_with_totals(self, n: int, *totals: float) -> tuple[Floats, float]:
        """Values with these `totals`, and the totals' log-likelihood minus that of the values."""
        return np.full(n, totals[0] / n), 0.0

    def exact_coverage(
        self, index: int, n: int, theta: Theta, z: float, cutoff: float
    ) -> tuple[float | None, float] | None:
        """Of the Wald interval (± z SE) and the likelihood interval; None without a formula."""
        return None

    def unit_member(self, theta: Theta) -> tuple[tuple[float, ...], float, float]:
        """A shared member, and the shift and factor that take its draws to those of `theta`."""
        return tuple(theta), 0.0, 1.0

    def similar_member(self, theta: Theta) -> tuple[float, ...]:
        """A member whose intervals have nearly the same coverage, and that nearby ones share."""
        return tuple(float(f"{value:.2g}") for value in theta)

    def mean_moments(self, n: int, theta: Theta) -> ExactMoments:
        mean, variance = self.mean(theta), self.variance(theta)
        return ExactMoments(
            math.nan if mean is None else mean, math.inf if variance is None else variance / n
        )

    def median_moments(self, n: int, theta: Theta) -> ExactMoments:
        if not self.discrete:
            return ExactMoments(*continuous_median(lambda u: self.sample(u, theta), n))
        low, high = self.quantile(np.array([1e-14, 1 - 1e-14]), theta)
        values = np.arange(low, high + 1)
        return ExactMoments(*discrete_median(values, np.exp(self.log_density(values, theta)), n))

    def allows(self, x: Floats) -> Bools:
        """Which values some member of the family can produce."""
        return np.isfinite(x)

    def check(self, x: Floats, rows: Ints | None = None) -> None:
        """Refuse data outside the support. `rows` gives each value's table row, counted from 0."""
        outside = np.flatnonzero(~self.allows(x))
        if len(outside):
            first = outside[0]
            raise InputError(
                f"Row {(first if rows is None else rows[first]) + 1:,} holds {x[first]:.15g}, but "
                f"{self.label} data are {self.support}; change that value or choose another family."
            )


def mean_of(samples: Floats) -> Floats:
    """Each row's mean, as a column."""
    means: Floats = samples.mean(axis=-1, keepdims=True)
    return means


def unless_constant(samples: Floats, estimates: Floats) -> Floats:
    varies = (samples != samples[..., :1]).any(axis=-1, keepdims=True)
    return np.where(varies, estimates, np.nan)


def log_gap(ratio: float | Floats) -> Floats:
    """ratio − 1 − log(ratio): 0 at 1, and free of the cancellation in the terms it replaces."""
    with np.errstate(divide="ignore"):
        return np.asarray(ratio - 1 - np.log(ratio))


def log_gap_roots(gap: float) -> Floats:
    """The two ratios whose `log_gap` is `gap`, by Newton's method on their logs."""
    logs = np.array([-math.sqrt(2 * gap) - gap, math.log1p(math.sqrt(2 * gap) + gap)])
    for _ in range(6):
        logs -= (np.expm1(logs) - logs - gap) / np.expm1(logs)
    return np.asarray(np.exp(logs))
