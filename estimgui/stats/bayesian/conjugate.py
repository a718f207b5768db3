"""Conjugate models. In each, θ is the mean of one observation and the total is sufficient."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np
from scipy.special import ndtr, ndtri

from estimgui.stats.arrays import Floats
from estimgui.stats.bayesian import conflict, predictive
from estimgui.stats.bayesian.distributions import (
    BetaDistribution,
    GammaDistribution,
    NormalDistribution,
    ParameterDistribution,
    Reals,
    StudentDistribution,
)
from estimgui.stats.bayesian.predictive import Count, Forecast
from estimgui.stats.families import FAMILIES, Family
from estimgui.stats.inference.critical_values import critical_z
from estimgui.stats.inference.proportion_intervals import Bounds, wald_bounds, wilson_bounds
from estimgui.stats.inference.textbook_intervals import chi2_bounds
from estimgui.text.messages import InputError
from estimgui.text.numbers import show

MOST_EVENTS = 1e11
_MOST_TERMS = 20_000


@dataclass(frozen=True)
class Conjugate(ABC):
    """`sigma` is the SD of one observation, for a model that `needs_sigma`.

    For a model that `estimates_sigma` it is the sample SD.
    """

    sigma: float = 1.0

    label: ClassVar[str]
    family: ClassVar[Family]
    prior_family: ClassVar[type[ParameterDistribution]]
    confidence_methods: ClassVar[Mapping[str, str]]
    """From id to name, the recommended one first."""
    score_interval_id: ClassVar[str] = "score"
    """The id under which the score interval is reported, where it has a name of its own."""
    needs_sigma: ClassVar[bool] = False
    estimates_sigma: ClassVar[bool] = False
    is_yes_no: ClassVar[bool] = False

    @abstractmethod
    def posterior(
        self, prior: ParameterDistribution, n: Reals, total: Reals
    ) -> ParameterDistribution: ...

    @abstractmethod
    def likelihood(self, n: int, total: Reals) -> ParameterDistribution:
        """The likelihood of n ≥ 1 observations, scaled to area 1."""

    @abstractmethod
    def prior_sample_size(self, prior: ParameterDistribution) -> float:
        """How many observations the prior counts for in the posterior mean."""

    @abstractmethod
    def conflict_p(self, prior: ParameterDistribution, n: int, total: float) -> float:
        """A proper prior's predictive probability of a total no more probable than this one."""

    @abstractmethod
    def confidence(self, method: str, n: int, totals: Floats, level: float) -> Bounds: ...

    @abstractmethod
    def total_given(self, theta: float, n: int) -> Forecast:
        """The distribution of the total of n observations when θ is known."""

    @abstractmethod
    def total_under(self, distribution: ParameterDistribution, n: int) -> Forecast:
        """The same averaged over a distribution of θ: the predictive distribution."""

    @abstractmethod
    def draw_totals(self, shares: Floats, thetas: Floats, n: int) -> Floats:
        """One total of n observations for each uniform share and its θ."""

    @abstractmethod
    def coverage(
        self, prior: ParameterDistribution, theta: float | None, method: str, n: int, level: float
    ) -> tuple[float | None, float | None]:
        """How often the central credible and the confidence interval hold θ, exactly.

        With `theta` None it is drawn from the prior. None: there are too many totals to sum.
        """

    def sample_posteriors(
        self, prior: ParameterDistribution, n: Reals, totals: Floats, sds: Floats
    ) -> ParameterDistribution:
        """One posterior for each sample. Only a model that estimates σ reads the sample SDs."""
        return self.posterior(prior, n, totals)

    def observations(self, shares: Floats, theta: float) -> Floats:
        return self.family.sample(shares, (theta, self.sigma) if self.needs_sigma else (theta,))

    def require_workable(self, total: float) -> None:
        if self.family.discrete and total > MOST_EVENTS:
            raise InputError(
                f"A total of {show(total)} events is past the limit of {show(MOST_EVENTS)}; "
                "use the normal model for counts this large."
            )


class _Counting(Conjugate):
    def coverage(
        self, prior: ParameterDistribution, theta: float | None, method: str, n: int, level: float
    ) -> tuple[float | None, float | None]:
        total = self.total_under(prior, n) if theta is None else self.total_given(theta, n)
        first, last = total.central(1 - 1e-10)
        if last - first > _MOST_TERMS:
            return level if theta is None else None, None
        edges = np.arange(first - 1, last + 1)
        totals, chances = edges[1:], np.diff(total.cdf(edges))
        posteriors = self.posterior(prior, n, totals)
        low, high = self.confidence(method, n, totals, level)
        if theta is None:
            return level, float(chances @ (posteriors.cdf(high) - posteriors.cdf(low)))
        credible = np.abs(posteriors.cdf(theta) - 0.5) <= level / 2
        return float(chances @ credible), float(chances @ ((low <= theta) & (theta <= high)))


class BetaBinomial(_Counting):
    label = "Beta-binomial (yes/no)"
    family = FAMILIES["bernoulli"]
    prior_family = BetaDistribution
    confidence_methods: ClassVar = {"score": "Wilson", "wald": "Wald"}
    score_interval_id = "wilson"
    is_yes_no = True

    def posterior(
        self, prior: ParameterDistribution, n: Reals, total: Reals
    ) -> ParameterDistribution:
        return BetaDistribution(prior.a + total, prior.b + (n - total))

    def likelihood(self, n: int, total: Reals) -> ParameterDistribution:
        return BetaDistribution(total + 1, n - total + 1)

    def prior_sample_size(self, prior: ParameterDistribution) -> float:
        return float(prior.a + prior.b)

    def conflict_p(self, prior: ParameterDistribution, n: int, total: float) -> float:
        return conflict.beta_binomial_conflict(n, round(total), float(prior.a), float(prior.b))

    def confidence(self, method: str, n: int, totals: Floats, level: float) -> Bounds:
        return (wald_bounds if method == "wald" else wilson_bounds)(totals, n, level)

    def total_given(self, theta: float, n: int) -> Count:
        return predictive.binomial(n, theta)

    def total_under(self, distribution: ParameterDistribution, n: int) -> Count:
        return predictive.beta_binomial(n, float(distribution.a), float(distribution.b))

    def draw_totals(self, shares: Floats, thetas: Floats, n: int) -> Floats:
        guesses = n * thetas + ndtri(shares) * np.sqrt(n * thetas * (1 - thetas))
        return predictive.draw_counts(
            shares, thetas, guesses, lambda k, theta: predictive.binomial_cdf(k, n, theta)
        )


class GammaPoisson(_Counting):
    label = "Gamma-Poisson (counts)"
    family = FAMILIES["poisson"]
    prior_family = GammaDistribution
    confidence_methods: ClassVar = {"score": "Score", "wald": "Wald"}

    def posterior(
        self, prior: ParameterDistribution, n: Reals, total: Reals
    ) -> ParameterDistribution:
        return GammaDistribution(prior.a + total, prior.b + n)

    def likelihood(self, n: int, total: Reals) -> ParameterDistribution:
        return GammaDistribution(total + 1, n)

    def prior_sample_size(self, prior: ParameterDistribution) -> float:
        return float(prior.b)

    def conflict_p(self, prior: ParameterDistribution, n: int, total: float) -> float:
        return conflict.negative_binomial_conflict(n, round(total), float(prior.a), float(prior.b))

    def confidence(self, method: str, n: int, totals: Floats, level: float) -> Bounds:
        z = critical_z(level)
        if method == "wald":
            margin = z * np.sqrt(totals)
            return np.maximum(totals - margin, 0) / n, (totals + margin) / n
        high = totals + z * z / 2 + z * np.sqrt(totals + z * z / 4)
        return totals**2 / high / n, high / n

    def total_given(self, theta: float, n: int) -> Count:
        self.require_workable(n * theta)
        return predictive.poisson(n * theta)

    def total_under(self, distribution: ParameterDistribution, n: int) -> Count:
        self.require_workable(n * distribution.mean)
        return predictive.negative_binomial(n, float(distribution.a), float(distribution.b))

    def draw_totals(self, shares: Floats, thetas: Floats, n: int) -> Floats:
        means = n * thetas
        self.require_workable(float(means.max()))
        guesses = means + ndtri(shares) * np.sqrt(means)
        return predictive.draw_counts(shares, means, guesses, predictive.poisson_cdf)


class NormalNormal(Conjugate):
    label = "Normal, σ known"
    family = FAMILIES["normal"]
    prior_family = NormalDistribution
    confidence_methods: ClassVar = {"score": "z"}
    score_interval_id = "z"
    needs_sigma = True

    def posterior(
        self, prior: ParameterDistribution, n: Reals, total: Reals
    ) -> ParameterDistribution:
        prior_size = self.prior_sample_size(prior)
        return NormalDistribution(
            (prior_size * prior.a + total) / (prior_size + n), self.sigma / (prior_size + n) ** 0.5
        )

    def likelihood(self, n: int, total: Reals) -> ParameterDistribution:
        return NormalDistribution(total / n, self.sigma / math.sqrt(n))

    def prior_sample_size(self, prior: ParameterDistribution) -> float:
        return (self.sigma / prior.sd) ** 2

    def conflict_p(self, prior: ParameterDistribution, n: int, total: float) -> float:
        expected = self.total_under(prior, n)
        return float(2 * ndtr(-abs(total - expected.mean) / expected.sd))

    def confidence(self, method: str, n: int, totals: Floats, level: float) -> Bounds:
        return self.likelihood(n, totals).central_bounds(level)

    def total_given(self, theta: float, n: int) -> NormalDistribution:
        return NormalDistribution(n * theta, self.sigma * math.sqrt(n))

    def total_under(self, distribution: ParameterDistribution, n: int) -> ParameterDistribution:
        return NormalDistribution(
            n * distribution.mean, math.hypot(self.sigma * math.sqrt(n), n * distribution.sd)
        )

    def draw_totals(self, shares: Floats, thetas: Floats, n: int) -> Floats:
        return NormalDistribution(n * thetas, self.sigma * math.sqrt(n)).quantile(shares)

    def coverage(
        self, prior: ParameterDistribution, theta: float | None, method: str, n: int, level: float
    ) -> tuple[float | None, float | None]:
        if theta is None:
            return level, level
        prior_size = self.prior_sample_size(prior)
        # The posterior mean's error and the interval's half-width, both times prior_size + n.
        error = NormalDistribution(prior_size * (prior.mean - theta), self.sigma * math.sqrt(n))
        margin = critical_z(level) * self.sigma * math.sqrt(prior_size + n)
        return error.chance(-margin, margin), level


class NormalUnknownSigma(NormalNormal):
    """The reference prior p(μ, σ) ∝ 1/σ, which is the same at every scale and offset of the data.

    σ is integrated out, which leaves t distributions with n − 1 degrees of freedom (Gelman et al.,
    Bayesian Data Analysis, section 3.2). It needs two values that differ.
    """

    label = "Normal, σ unknown"
    confidence_methods: ClassVar = {"score": "t"}
    score_interval_id = "t"
    estimates_sigma = True

    def posterior(
        self, prior: ParameterDistribution, n: Reals, total: Reals
    ) -> ParameterDistribution:
        return _mean_posterior(n, total, self.sigma)

    def sample_posteriors(
        self, prior: ParameterDistribution, n: Reals, totals: Floats, sds: Floats
    ) -> ParameterDistribution:
        return _mean_posterior(n, totals, sds)

    def likelihood(self, n: int, total: Reals) -> ParameterDistribution:
        return _mean_posterior(n, total, self.sigma)

    def total_under(self, distribution: ParameterDistribution, n: int) -> ParameterDistribution:
        scale = math.hypot(self.sigma * math.sqrt(n), n * distribution.scale)
        return replace(distribution, a=n * distribution.mean, b=scale)

    def coverage(
        self, prior: ParameterDistribution, theta: float | None, method: str, n: int, level: float
    ) -> tuple[float | None, float | None]:
        return level, level

    def sigma_interval(self, n: int, level: float) -> tuple[float, float]:
        """The central credible interval for σ."""
        low, high = self.sigma * np.sqrt(chi2_bounds(1.0, n, level))
        return float(low), float(high)


def _mean_posterior(n: Reals, total: Reals, sd: Reals) -> StudentDistribution:
    return StudentDistribution(total / n, sd / n**0.5, n - 1)


CONJUGATES: dict[str, type[Conjugate]] = {
    "beta_binomial": BetaBinomial,
    "gamma_poisson": GammaPoisson,
    "normal_normal": NormalNormal,
    "normal_unknown_sigma": NormalUnknownSigma,
}
