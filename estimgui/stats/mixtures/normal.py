"""A mixture of normal distributions, and the EM algorithm (Dempster, Laird and Rubin, 1977)."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from estimgui.stats.arrays import Floats
from estimgui.stats.progress import report

_LOG_ROOT_TWO_PI = math.log(2 * math.pi) / 2
SETTLED = 1e-5
"""EM has stopped once no weight, and no mean or SD in units of that SD, changes by this much."""
FEWEST_VALUES = 3
"""A component with fewer describes single values, whose likelihood can be as high as one likes."""


@dataclass(frozen=True, eq=False)
class Mixture:
    weights: Floats
    means: Floats
    sds: Floats

    def log_terms(self, x: Floats) -> Floats:
        """log(weight × density), components by values. Parameters may have leading axes."""
        z = (x - self.means[..., None]) / self.sds[..., None]
        heights = np.log(self.weights / self.sds) - _LOG_ROOT_TWO_PI
        terms: Floats = heights[..., None] - 0.5 * z * z
        return terms

    def e_step(self, x: Floats) -> tuple[Floats, Floats]:
        """The responsibilities, components by values, and the log-likelihood."""
        terms = self.log_terms(x)
        largest = np.maximum.reduce(terms, -2, keepdims=True)
        shares = np.exp(terms - largest)
        totals = np.add.reduce(shares, -2, keepdims=True)
        return shares / totals, np.add.reduce(np.log(totals) + largest, (-2, -1))

    def lower_bound(self, x: Floats, responsibilities: Floats) -> Floats:
        """Jensen's bound on the log-likelihood, which is exact at its own responsibilities."""
        logs = np.log(np.where(responsibilities > 0, responsibilities, 1))
        bound: Floats = (responsibilities * (self.log_terms(x) - logs)).sum(axis=(-2, -1))
        return bound

    def towards(self, other: "Mixture", shares: Floats) -> "Mixture":
        """A row for each share of the way. Weights and SDs move in logs, so they stay positive."""
        t = shares[:, None]
        weights = self.weights * (other.weights / self.weights) ** t
        return Mixture(
            weights / weights.sum(axis=1, keepdims=True),
            self.means + t * (other.means - self.means),
            self.sds * (other.sds / self.sds) ** t,
        )

    def distance(self, other: "Mixture") -> float:
        """The largest change of a parameter, relative to its component's weight or SD."""
        moves = abs(other.means - self.means) + abs(other.sds - self.sds)
        return float((moves / self.sds + abs(other.weights - self.weights) / self.weights).max())


def m_step(x: Floats, responsibilities: Floats) -> Mixture:
    counts = np.add.reduce(responsibilities, 1)
    means = responsibilities @ x / counts
    squares = np.vecdot(np.square(x - means[:, None]), responsibilities)
    return Mixture(counts / len(x), means, np.sqrt(squares / counts))


@dataclass(frozen=True)
class EmRun:
    """Item k is the mixture after k steps. After convergence, later steps repeat the last."""

    mixtures: list[Mixture]
    logliks: list[float]
    end: Literal["running", "converged", "collapsed", "emptied"]
    collapsed_at: float = math.nan
    """The value onto which a component would collapse in the next step."""

    @property
    def length(self) -> int:
        return len(self.mixtures) - 1

    @property
    def has_failed(self) -> bool:
        return self.end in ("collapsed", "emptied")


def run_em(x: Floats, start: Mixture, steps: int, tolerance: float = 1e-11) -> EmRun:
    """Make `steps` steps, or stop where the next would leave a component no width or no weight."""
    centre, narrow = float(x.mean()), 1e-6 * float(x.std())
    # Values far from 0 would lose their digits in every weighted mean.
    centred, now = x - centre, Mixture(start.weights, start.means - centre, start.sds)
    mixtures, logliks, change = [start], [], math.inf
    with np.errstate(all="ignore"):
        while True:
            responsibilities, loglik = now.e_step(centred)
            logliks.append(float(loglik))
            if change < tolerance or len(logliks) > steps:
                return EmRun(mixtures, logliks, "converged" if change < tolerance else "running")
            new = m_step(centred, responsibilities)
            if not new.weights.min() > 1e-100:
                return EmRun(mixtures, logliks, "emptied")
            if new.sds.min() < narrow:
                own = responsibilities[new.sds.argmin()]
                if np.ptp(centred[own > 1e-12 * own.max()]) == 0:
                    return EmRun(mixtures, logliks, "collapsed", float(x[own.argmax()]))
            # Measuring the change costs a third of a step, so it waits for a flat likelihood.
            is_flat = len(logliks) > 1 and logliks[-1] - logliks[-2] < tolerance * len(x)
            change, now = now.distance(new) if is_flat else math.inf, new
            mixtures.append(Mixture(new.weights, new.means + centre, new.sds))
            if len(mixtures) % 16 == 0 or len(x) > 10_000:
                report(len(logliks) / steps)


def equal_components(x: Floats, means: Floats) -> Mixture:
    count = len(means)
    return Mixture(np.full(count, 1 / count), means, np.full(count, x.std() / count))


def quantile_start(x: Floats, components: int) -> Mixture:
    """Equal components, with their means at evenly spaced quantiles of the distinct values."""
    return equal_components(
        x, np.quantile(np.unique(x), (np.arange(components) + 0.5) / components)
    )


def is_proper(mixture: Mixture, x: Floats) -> bool:
    return len(mixture.weights) == 1 or mixture.weights.min() * len(x) > FEWEST_VALUES - 0.5


def bic(loglik: float, components: int, n: int) -> float:
    """Each component has a mean and an SD, and all but one a free weight."""
    return (3 * components - 1) * math.log(n) - 2 * loglik
